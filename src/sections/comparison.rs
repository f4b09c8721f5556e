//! Compares the partition with first fit, the usual method.

use super::assign::duplicated_vertices;
use super::bone_sets::{BoneSet, union_size};
use super::partition::partition;
use super::{SectionedSkin, Source};

/// One palette size's result beside first fit's, summed over the meshes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub palette: usize,
    pub sections: usize,
    pub duplicated_vertices: usize,
    pub lower_bound: usize,
    pub first_fit_sections: usize,
    pub first_fit_duplicated_vertices: usize,
}

impl Comparison {
    /// Of a skin that was made from `sources` at this palette size.
    pub fn of_skin(sources: &[Source], palette: usize, skin: &SectionedSkin) -> Self {
        Self {
            sections: skin.section_count(),
            duplicated_vertices: skin.duplicated_vertex_count(),
            lower_bound: skin.least_section_count(),
            ..Self::first_fit(sources, palette)
        }
    }

    /// The same figures, without building the sectioned meshes.
    pub fn new(sources: &[Source], palette: usize) -> Self {
        let mut total = Self::first_fit(sources, palette);
        for Source { sets, .. } in sources {
            let ours = partition(sets, palette);
            total.sections += ours.palettes.len();
            total.duplicated_vertices += duplicated_vertices(sets, &ours.section_of_patch);
            total.lower_bound += ours.lower_bound;
        }
        total
    }

    /// Fills one section at a time with each triangle, in order, that still fits.
    fn first_fit(sources: &[Source], palette: usize) -> Self {
        let mut total = Self { palette, ..Self::default() };
        for Source { sets, .. } in sources {
            let (mut filled, mut section_of_patch): (Vec<BoneSet>, _) = (Vec::new(), Vec::new());
            for bones in (0..sets.set_of_patch.len()).map(|patch| sets.bones_of_patch(patch)) {
                let section =
                    filled.iter().position(|joints| union_size(joints, bones) <= palette).unwrap_or(filled.len());
                filled.resize(filled.len().max(section + 1), Vec::new());
                filled[section].extend(bones);
                filled[section].sort_unstable();
                filled[section].dedup();
                section_of_patch.push(section as u32);
            }
            total.first_fit_sections += filled.len();
            total.first_fit_duplicated_vertices += duplicated_vertices(sets, &section_of_patch);
        }
        total
    }
}
