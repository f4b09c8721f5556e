//! What the Sections view's jobs make, ready to draw.

use std::sync::Arc;

use egui::Color32;
use rayon::prelude::*;

use super::SectionChoices;
use crate::app::document::Document;
use crate::app::scene::Surface;
use crate::app::ui::theme::{CATEGORIES, heat};
use crate::rig::Rig;
use crate::sections::colouring::Colouring;
use crate::sections::comparison::Comparison;
use crate::sections::influence_cost::{InfluenceCost, influence_cost};
use crate::sections::{PaletteTooSmall, Section, SectionSettings, SectionedSkin, Source};
use crate::{Progress, Result};

pub(super) struct Split {
    pub settings: SectionSettings,
    pub outcome: std::result::Result<Sectioned, PaletteTooSmall>,
}

pub(super) struct Sectioned {
    pub skin: SectionedSkin,
    pub colouring: Colouring,
    pub comparison: Comparison,
    /// One for each sectioned mesh, with joints that index each section's own palette.
    pub surfaces: Vec<Surface>,
}

/// The most bones that one mesh uses: a palette of this size splits nothing.
fn most_bones(sources: &[Source]) -> usize {
    sources.iter().map(|source| source.sets.used_joints().len()).max().unwrap_or(1)
}

pub(super) fn gather<T: Copy>(values: &[T], vertices: &[u32]) -> Arc<Vec<T>> {
    Arc::new(vertices.iter().map(|&vertex| values[vertex as usize]).collect())
}

impl Split {
    pub fn new(
        document: &Document,
        choices: SectionChoices,
        earlier: Option<&Self>,
        progress: &Progress,
    ) -> Result<Self> {
        let rig = document.file.rig();
        SectionSettings { palette: choices.palette.unwrap_or(1), influences: choices.influences }.check()?;
        let sources = Source::all(rig, choices.influences);
        // Small enough to really split the rig.
        let telling =
            || (most_bones(&sources) / 4).max(9).min(most_bones(&sources) - 1).max(Source::smallest_palette(&sources));
        let settings =
            SectionSettings { palette: choices.palette.unwrap_or_else(telling), influences: choices.influences };
        if let Some(too_small) = PaletteTooSmall::find(rig, &sources, settings.palette) {
            return Ok(Self { settings, outcome: Err(too_small) });
        }
        let skin = SectionedSkin::from_sources(rig, &sources, settings.palette, progress)?;
        let none = Colouring::default();
        let colouring = Colouring::new(
            rig,
            &skin,
            earlier.and_then(|split| split.outcome.as_ref().ok()).map_or(&none, |sectioned| &sectioned.colouring),
            CATEGORIES.len(),
        );
        let surfaces = skin.meshes().iter().map(|part| {
            let (source, vertices) = (&document.surfaces[part.source_mesh()], part.source_vertices());
            Surface {
                positions: gather(&source.positions, vertices),
                normals: gather(&source.normals, vertices),
                influences: Some(Arc::new(part.influences.clone())),
                triangles: Arc::new(part.indices().as_chunks().0.to_vec()),
            }
        });
        let comparison = Comparison::of_skin(&sources, settings.palette, &skin);
        Ok(Self { settings, outcome: Ok(Sectioned { surfaces: surfaces.collect(), colouring, comparison, skin }) })
    }

    /// Whether there are sections to export.
    pub fn has_sections(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|sectioned| sectioned.skin.section_count() > 0)
    }

    pub fn skin(&self, rig: &Rig) -> Result<&SectionedSkin> {
        self.outcome.as_ref().map(|sectioned| &sectioned.skin).map_err(|too_small| too_small.error(rig))
    }
}

impl Sectioned {
    /// Every section in order, with the index of its sectioned mesh.
    pub fn sections(&self) -> impl Iterator<Item = (usize, &Section)> {
        self.skin
            .meshes()
            .iter()
            .enumerate()
            .flat_map(|(part, mesh)| mesh.sections().iter().map(move |section| (part, section)))
    }

    pub fn colour(&self, section: usize) -> Color32 {
        CATEGORIES[self.colouring.colours[section]]
    }
}

/// Real partitions from the smallest palette that works to one that splits nothing.
pub(super) fn palette_curve(rig: &Rig, influences: Option<usize>, progress: &Progress) -> Result<Vec<Comparison>> {
    let sources = Source::all(rig, influences);
    let (smallest, most) = (Source::smallest_palette(&sources), most_bones(&sources));
    let larger = |size: usize| size + 1 + size / 16;
    let mut sizes: Vec<usize> =
        std::iter::successors(Some(smallest), |&size| (size < most).then(|| larger(size).min(most))).collect();
    // One more shows that the curve is flat from there, and gives a rig that never splits a line.
    sizes.push(larger(most));
    sizes.par_iter().map(|&palette| progress.check().map(|()| Comparison::new(&sources, palette))).collect()
}

/// An influence limit's cost, with a heat colour for each vertex of each mesh.
pub(super) struct Cost {
    pub measured: InfluenceCost,
    pub colours: Vec<Vec<Color32>>,
}

impl Cost {
    pub fn new(rig: &Rig, limit: usize, progress: &Progress) -> Result<Self> {
        let measured = influence_cost(rig, limit, progress)?;
        let colours = measured
            .vertex_mm
            .iter()
            .map(|mesh| mesh.iter().map(|mm| heat(mm / measured.worst.mm.max(0.001))).collect())
            .collect();
        Ok(Self { measured, colours })
    }
}
