//! Compares the partition with first fit, the usual method.

use super::assign::duplicated_vertices;
use super::bone_sets::union_size;
use super::bone_sets::{BoneSet, BoneSets};
use super::partition::partition;

/// One palette size's result, beside the usual method's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Comparison {
    pub palette: usize,
    pub sections: usize,
    pub duplicated_vertices: usize,
    pub lower_bound: usize,
    pub first_fit_sections: usize,
    pub first_fit_duplicated_vertices: usize,
}

/// Sums over the meshes. First fit fills one section at a time with each triangle, in order, that still fits.
pub(crate) fn compare<'a>(meshes: impl Iterator<Item = &'a BoneSets>, palette: usize) -> Comparison {
    let mut total = Comparison { palette, ..Comparison::default() };
    for sets in meshes {
        let ours = partition(sets, palette);
        let (mut filled, mut section_of_patch): (Vec<BoneSet>, _) = (Vec::new(), Vec::new());
        for bones in (0..sets.set_of_patch.len()).map(|patch| sets.bones_of_patch(patch)) {
            let section = filled.iter().position(|joints| union_size(joints, bones) <= palette).unwrap_or(filled.len());
            filled.resize(filled.len().max(section + 1), Vec::new());
            filled[section].extend(bones);
            filled[section].sort_unstable();
            filled[section].dedup();
            section_of_patch.push(section as u32);
        }
        total.sections += ours.palettes.len();
        total.duplicated_vertices += duplicated_vertices(sets, &ours.section_of_patch);
        total.lower_bound += ours.lower_bound;
        total.first_fit_sections += filled.len();
        total.first_fit_duplicated_vertices += duplicated_vertices(sets, &section_of_patch);
    }
    total
}
