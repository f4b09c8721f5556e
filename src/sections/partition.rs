//! Partitions one mesh: first the fewest palettes, then the fewest duplicated vertices.

use super::assign::assign;
use super::bone_sets::{BoneSet, BoneSets};
use super::lower_bound::lower_bound;
use super::palettes::fewest_palettes;

pub(crate) struct Partition {
    /// Each section's joints, ascending. None is empty.
    pub palettes: Vec<BoneSet>,
    pub section_of_patch: Vec<u32>,
    pub lower_bound: usize,
}

/// No triangle may need more than `palette` bones.
pub(crate) fn partition(sets: &BoneSets, palette: usize) -> Partition {
    if sets.used_joints().len() <= palette {
        return Partition {
            palettes: vec![sets.used_joints()],
            section_of_patch: vec![0; sets.set_of_patch.len()],
            lower_bound: 1,
        };
    }
    let lower_bound = lower_bound(sets, palette);
    let found = fewest_palettes(sets, palette, lower_bound);
    let assigned = assign(sets, &found, palette);

    // Sections are numbered in order of their first triangle, and list only the bones that they use.
    let (mut palettes, mut number_of): (Vec<BoneSet>, _) = (Vec::new(), vec![None; found.len()]);
    let mut section_of_patch = Vec::with_capacity(assigned.len());
    for (patch, &section) in assigned.iter().enumerate() {
        let number = *number_of[section as usize].get_or_insert_with(|| {
            palettes.push(Vec::new());
            palettes.len() - 1
        });
        palettes[number].extend(sets.bones_of_patch(patch));
        section_of_patch.push(number as u32);
    }
    for joints in &mut palettes {
        joints.sort_unstable();
        joints.dedup();
    }
    Partition { palettes, section_of_patch, lower_bound }
}

/// One palette size's result, beside the usual method's.
#[cfg(feature = "gui")]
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
#[cfg(feature = "gui")]
pub(crate) fn compare<'a>(meshes: impl Iterator<Item = &'a BoneSets>, palette: usize) -> Comparison {
    let mut total = Comparison { palette, ..Comparison::default() };
    for sets in meshes {
        let ours = partition(sets, palette);
        let (mut filled, mut section_of_patch): (Vec<BoneSet>, _) = (Vec::new(), Vec::new());
        for bones in (0..sets.set_of_patch.len()).map(|patch| sets.bones_of_patch(patch)) {
            let section = filled
                .iter()
                .position(|joints| super::bone_sets::union_size(joints, bones) <= palette)
                .unwrap_or(filled.len());
            filled.resize(filled.len().max(section + 1), Vec::new());
            filled[section].extend(bones);
            filled[section].sort_unstable();
            filled[section].dedup();
            section_of_patch.push(section as u32);
        }
        total.sections += ours.palettes.len();
        total.duplicated_vertices += super::assign::duplicated_vertices(sets, &ours.section_of_patch);
        total.lower_bound += ours.lower_bound;
        total.first_fit_sections += filled.len();
        total.first_fit_duplicated_vertices += super::assign::duplicated_vertices(sets, &section_of_patch);
    }
    total
}
