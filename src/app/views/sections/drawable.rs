//! The study's results, with the buffers and colours that drawing them needs.

use std::ops::Range;
use std::sync::Arc;

use egui::Color32;

use crate::app::document::Document;
use crate::app::scene::Surface;
use crate::app::ui::theme::CATEGORIES;
use crate::app::ui::widgets::HeatRange;
use crate::rig::{Influences, Rig};
use crate::sections::edit::{Recipe, reasons_apart};
use crate::sections::study::{Colouring, Comparison, PaletteTooSmall, Seams, Sectioned, Split};
use crate::sections::{InfluenceCost, Section, SectionSettings, SectionedMesh, SectionedSkin};
use crate::{Result, Warning};

pub(super) struct HeatMap {
    /// For each sectioned mesh, the colour of each vertex.
    pub colours: Vec<Arc<Vec<Color32>>>,
    /// In millimetres.
    pub range: HeatRange,
}

/// A [`Split`], ready to draw.
pub(super) struct DrawableSplit {
    pub settings: SectionSettings,
    pub recipe: Recipe,
    /// The most bones that one mesh uses.
    pub most_bones: usize,
    pub warnings: Vec<Warning>,
    /// A sentence for each mesh that merging left apart from others of its material.
    pub unmerged_notes: Vec<String>,
    pub outcome: std::result::Result<DrawableSkin, PaletteTooSmall>,
}

impl DrawableSplit {
    /// Prepares a split for drawing. The sections keep the colours that their triangles had in `earlier`, where
    /// they can.
    pub fn new(document: &Document, recipe: Recipe, split: Split, earlier: Option<&Self>) -> Self {
        let earlier_skin = earlier.and_then(Self::drawable_skin);
        let outcome = split.outcome.map(|sectioned| DrawableSkin::new(document, &recipe, sectioned, earlier_skin));

        let rig = document.file.rig();
        let mut unmerged_notes = Vec::new();
        if recipe.scope.is_merged {
            for (batch, apart) in recipe.scope.batches.iter().zip(reasons_apart(rig, &recipe.scope.batches)) {
                let label = &rig.meshes[batch.host].label;
                unmerged_notes.extend(apart.map(|apart| format!("{label} stays apart: {apart}.")));
            }
        }

        let warnings = recipe.warnings(rig);
        Self { settings: split.settings, recipe, most_bones: split.most_bones, warnings, unmerged_notes, outcome }
    }

    /// The skin to draw. `None` where the palette is too small.
    pub fn drawable_skin(&self) -> Option<&DrawableSkin> {
        self.outcome.as_ref().ok()
    }

    /// Whether there are sections to export.
    pub fn has_sections(&self) -> bool {
        self.drawable_skin().is_some_and(|drawable| drawable.skin.section_count() > 0)
    }

    /// The skin to export, or the error of a palette that is too small.
    pub fn skin(&self, rig: &Rig) -> Result<&SectionedSkin> {
        match &self.outcome {
            Ok(drawable) => Ok(&drawable.skin),
            Err(too_small) => Err(too_small.error(rig)),
        }
    }

    /// Colours each vertex by how far it is moved. The result is empty where the palette is too small.
    pub fn heat_map(&self, cost: &InfluenceCost, held_top_mm: Option<f32>) -> HeatMap {
        let range = HeatRange::new(held_top_mm, cost.worst().mm);
        let meshes = self.drawable_skin().map_or(&[][..], |drawable| drawable.skin.meshes());
        HeatMap { colours: meshes.iter().map(|mesh| heat_colours(mesh, cost, range)).collect(), range }
    }
}

/// A sectioned skin with its seams, colours and vertex buffers.
pub(super) struct DrawableSkin {
    pub skin: SectionedSkin,
    pub comparison: Comparison,
    pub seams: Seams,
    colouring: Colouring,
    /// One for each sectioned mesh, with joints that index each section's own palette.
    pub surfaces: Vec<Surface>,
    /// For each sectioned mesh, its batch's own influences. Empty if the recipe changes none.
    pub influences_before: Vec<Arc<Influences>>,
    /// For each section, its triangles by the rig's mesh that they came from.
    pub runs_of_section: Vec<Vec<Run>>,
    pub weighted_bone_count: usize,
}

/// Consecutive triangles of a sectioned mesh that came from one of the rig's meshes.
pub(super) struct Run {
    pub mesh: usize,
    pub triangles: Range<usize>,
}

/// A section, as the table lists it and the 3D view draws it.
pub(super) struct ListedSection<'a> {
    /// Counted through the whole skin, mesh after mesh.
    pub number: usize,
    /// An index into the skin's sectioned meshes.
    pub sectioned_mesh: usize,
    pub colour: Color32,
    pub section: &'a Section,
}

impl DrawableSkin {
    fn new(document: &Document, recipe: &Recipe, sectioned: Sectioned, earlier: Option<&Self>) -> Self {
        let Sectioned { skin, comparison } = sectioned;

        let seams = Seams::find(document.file.rig(), &skin);
        let earlier_colouring = earlier.map(|earlier| &earlier.colouring);
        let colouring = Colouring::new(&skin, &seams, earlier_colouring, CATEGORIES.len());
        let surfaces = skin.meshes().iter().map(|mesh| surface_of(document, mesh)).collect();

        let rig = document.file.rig();
        let changed_meshes = skin.meshes().iter().filter(|_| recipe.changes_weights());
        let influences_before = changed_meshes.map(|mesh| Arc::new(own_influences(rig, mesh))).collect();

        let mut runs_of_section = Vec::new();
        for mesh in skin.meshes() {
            runs_of_section.extend(mesh.sections().iter().map(|section| runs_of(mesh, section)));
        }

        let weighted_bone_count = skin.weighted_bone_count();
        Self { skin, comparison, seams, colouring, surfaces, influences_before, runs_of_section, weighted_bone_count }
    }

    /// Every section, in order.
    pub fn sections(&self) -> Vec<ListedSection<'_>> {
        let mut listed = Vec::new();
        for (sectioned_mesh, mesh) in self.skin.meshes().iter().enumerate() {
            for section in mesh.sections() {
                let number = listed.len();
                let colour = CATEGORIES[self.colouring.colour_of_section[number]];
                listed.push(ListedSection { number, sectioned_mesh, colour, section });
            }
        }
        listed
    }
}

/// Takes a value for each of the source mesh's vertices, and gives one for each of the sectioned mesh's.
pub(super) fn per_sectioned_vertex<T: Copy>(mesh: &SectionedMesh, source_values: &[T]) -> Arc<Vec<T>> {
    let values = mesh.source_vertices().iter().map(|&vertex| source_values[vertex as usize]);
    Arc::new(values.collect())
}

/// The buffers for drawing a sectioned mesh, copied from those of its source mesh.
fn surface_of(document: &Document, mesh: &SectionedMesh) -> Surface {
    let positions = &mesh.batch.mesh(document.file.rig()).positions;
    let merged_normals = mesh.batch.merged.as_ref().and_then(|merged| merged.mesh.normals.as_ref());
    let normals = merged_normals.unwrap_or(&document.surfaces[mesh.source_mesh()].normals);
    let (triangles, _) = mesh.indices().as_chunks::<3>();
    Surface {
        positions: per_sectioned_vertex(mesh, positions),
        normals: per_sectioned_vertex(mesh, normals),
        influences: Some(Arc::new(mesh.influences.clone())),
        triangles: Arc::new(triangles.to_vec()),
    }
}

fn own_influences(rig: &Rig, mesh: &SectionedMesh) -> Influences {
    let source = &mesh.batch.mesh(rig).influences;
    let mut influences = Influences::default();
    for &vertex in mesh.source_vertices() {
        influences.push_exact(source.of(vertex as usize).iter().copied());
    }
    influences
}

fn runs_of(mesh: &SectionedMesh, section: &Section) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for triangle in section.triangles() {
        let first_corner = mesh.source_vertices()[mesh.indices()[3 * triangle] as usize];
        let source_mesh = mesh.batch.source_of(first_corner as usize).mesh;
        match runs.last_mut() {
            Some(run) if run.mesh == source_mesh => run.triangles.end += 1,
            _ => runs.push(Run { mesh: source_mesh, triangles: triangle..triangle + 1 }),
        }
    }
    runs
}

fn heat_colours(mesh: &SectionedMesh, cost: &InfluenceCost, range: HeatRange) -> Arc<Vec<Color32>> {
    let moved_mm = mesh.source_vertices().iter().map(|&vertex| cost.mm_of_vertex(&mesh.batch, vertex as usize));
    Arc::new(moved_mm.map(|mm| range.colour_of(mm)).collect())
}
