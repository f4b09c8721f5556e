//! A skinned mesh made ready for partitioning, and why a palette may be too small for it.

use std::borrow::Cow;

use rayon::prelude::*;

use super::SectionSettings;
use super::bone_sets::BoneSets;
use crate::Error;
use crate::rig::{Influences, Mesh, Rig};
use crate::text::{counted, listed};

/// A skinned mesh under an influence limit, ready to be partitioned at any palette size.
pub(crate) struct Source<'a> {
    pub mesh: usize,
    pub influences: Cow<'a, Influences>,
    pub sets: BoneSets,
}

impl<'a> Source<'a> {
    /// Every skinned mesh of the rig.
    pub fn all(rig: &'a Rig, influence_limit: Option<usize>) -> Vec<Self> {
        let source = |(index, mesh): (usize, &'a Mesh)| {
            let limit = influence_limit.filter(|&limit| limit < mesh.influences.most_per_vertex());
            let influences =
                limit.map_or(Cow::Borrowed(&mesh.influences), |limit| Cow::Owned(mesh.influences.limited(limit)));
            Self { mesh: index, sets: BoneSets::new(&mesh.triangles, &influences, mesh.skin.joints.len()), influences }
        };
        rig.meshes.par_iter().enumerate().filter(|(_, mesh)| mesh.skinned).map(source).collect()
    }

    /// The smallest palette that holds every triangle.
    pub fn smallest_palette(sources: &[Self]) -> usize {
        sources.iter().map(|source| source.sets.largest()).max().unwrap_or(1)
    }
}

/// Why a palette cannot hold some triangles, and what would.
#[derive(Clone, Debug)]
pub(crate) struct PaletteTooSmall {
    pub palette: usize,
    pub smallest_palette: usize,
    /// The highest influence limit that lets every triangle through, if any does.
    pub influence_limit: Option<usize>,
    /// Each mesh's triangles that do not fit.
    pub triangles: Vec<(usize, Vec<u32>)>,
}

impl PaletteTooSmall {
    pub fn find(rig: &Rig, sources: &[Source], palette: usize) -> Option<Self> {
        let smallest_palette = Some(Source::smallest_palette(sources)).filter(|&smallest| smallest > palette)?;
        let most = sources.iter().map(|source| source.influences.most_per_vertex()).max().unwrap_or(1);
        let influence_limit = SectionSettings::INFLUENCES
            .rev()
            .filter(|&limit| limit < most)
            .find(|&limit| Source::smallest_palette(&Source::all(rig, Some(limit))) <= palette);
        let triangles = sources
            .iter()
            .map(|source| (source.mesh, source.sets.triangles_over(palette)))
            .filter(|(_, over)| !over.is_empty())
            .collect();
        Some(Self { palette, smallest_palette, influence_limit, triangles })
    }

    pub fn error(&self, rig: &Rig) -> Error {
        let count = counted(self.triangles.iter().map(|(_, over)| over.len()).sum(), "triangle");
        let meshes = listed(self.triangles.iter().map(|(mesh, _)| &rig.meshes[*mesh].label));
        let other_way = self.influence_limit.map_or("no influence limit would let them through".into(), |limit| {
            format!("an influence limit of {limit} would let them through")
        });
        Error::setting(
            format!("a palette of {} is too small for {count} of {meshes}", self.palette),
            format!("The smallest palette that works is {}; {other_way}.", self.smallest_palette),
        )
    }
}
