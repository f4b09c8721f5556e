//! The study's results, with the buffers and colours that drawing them needs.

use std::sync::Arc;

use egui::Color32;

use crate::Result;
use crate::app::document::Document;
use crate::app::scene::Surface;
use crate::app::ui::theme::{CATEGORIES, heat};
use crate::rig::Rig;
use crate::sections::study::{Colouring, Comparison, PaletteTooSmall, Seams, Sectioned, Split};
use crate::sections::{InfluenceCost, Section, SectionSettings, SectionedMesh, SectionedSkin};

/// For each sectioned mesh, the heat colour of each vertex.
pub(super) type HeatMap = Vec<Arc<Vec<Color32>>>;

/// A [`Split`], ready to draw.
pub(super) struct DrawableSplit {
    pub settings: SectionSettings,
    pub outcome: std::result::Result<DrawableSkin, PaletteTooSmall>,
}

impl DrawableSplit {
    /// Prepares a split for drawing. The sections keep the colours that their triangles had in `earlier`, where
    /// they can.
    pub fn new(document: &Document, split: Split, earlier: Option<&Self>) -> Self {
        let earlier_skin = earlier.and_then(Self::drawable_skin);
        let outcome = split.outcome.map(|sectioned| DrawableSkin::new(document, sectioned, earlier_skin));
        Self { settings: split.settings, outcome }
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

    /// Colours each vertex by how far the influence limit moves it. The result is empty where the palette is too small.
    pub fn heat_map(&self, cost: &InfluenceCost) -> HeatMap {
        let Some(drawable) = self.drawable_skin() else { return Vec::new() };
        drawable.skin.meshes().iter().map(|mesh| heat_colours(mesh, cost)).collect()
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
}

/// A section, as the table lists it and the 3D view draws it.
pub(super) struct ListedSection<'a> {
    /// Counted through the whole skin, mesh after mesh.
    pub number: usize,
    /// An index into the skin's sectioned meshes.
    pub sectioned_mesh: usize,
    /// An index into the rig's meshes.
    pub source_mesh: usize,
    pub colour: Color32,
    pub section: &'a Section,
}

impl DrawableSkin {
    fn new(document: &Document, sectioned: Sectioned, earlier: Option<&Self>) -> Self {
        let Sectioned { skin, comparison } = sectioned;

        let seams = Seams::find(document.file.rig(), &skin);
        let earlier_colouring = earlier.map(|earlier| &earlier.colouring);
        let colouring = Colouring::new(&skin, &seams, earlier_colouring, CATEGORIES.len());
        let surfaces = skin.meshes().iter().map(|mesh| surface_of(document, mesh)).collect();
        Self { skin, comparison, seams, colouring, surfaces }
    }

    /// Every section, in order.
    pub fn sections(&self) -> Vec<ListedSection<'_>> {
        let mut listed = Vec::new();
        for (sectioned_mesh, mesh) in self.skin.meshes().iter().enumerate() {
            for section in mesh.sections() {
                let number = listed.len();
                let colour = CATEGORIES[self.colouring.colour_of_section[number]];
                listed.push(ListedSection { number, sectioned_mesh, source_mesh: mesh.source_mesh(), colour, section });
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
    let source = &document.surfaces[mesh.source_mesh()];
    let (triangles, _) = mesh.indices().as_chunks::<3>();
    Surface {
        positions: per_sectioned_vertex(mesh, &source.positions),
        normals: per_sectioned_vertex(mesh, &source.normals),
        influences: Some(Arc::new(mesh.influences.clone())),
        triangles: Arc::new(triangles.to_vec()),
    }
}

fn heat_colours(mesh: &SectionedMesh, cost: &InfluenceCost) -> Arc<Vec<Color32>> {
    let fractions_of_worst =
        mesh.source_vertices().iter().map(|&vertex| cost.heat(mesh.source_mesh(), vertex as usize));
    Arc::new(fractions_of_worst.map(heat).collect())
}
