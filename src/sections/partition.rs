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
