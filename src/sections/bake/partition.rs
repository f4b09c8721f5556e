//! Partitions one mesh, aiming first for few palettes and then for few duplicated vertices.
//!
//! A patch is a connected group of triangles that need the same bones.

use super::anneal::shorten_seams;
use super::assign::assign_patches;
use super::bone_sets::{BoneSet, sort_and_dedup};
use super::lower_bound::lower_bound;
use super::palettes::find_palettes;
use super::patches::Patches;

/// A mesh's patches, divided into sections. Sections are numbered in order of their first triangle.
pub(crate) struct Partition {
    /// The joints that each section uses. None is empty.
    pub palettes: Vec<BoneSet>,
    pub section_of_patch: Vec<u32>,
    /// No partition of the mesh has fewer sections.
    pub lower_bound: usize,
}

/// Divides the patches into sections of at most `palette_size` bones. No triangle may need more than that.
pub(crate) fn partition(patches: &Patches, palette_size: usize) -> Partition {
    debug_assert!(patches.largest_set_size() <= palette_size);

    let used_joints = patches.used_joints();
    if used_joints.len() <= palette_size {
        return Partition { palettes: vec![used_joints], section_of_patch: vec![0; patches.count()], lower_bound: 1 };
    }

    let lower_bound = lower_bound(&patches.maximal_sets, patches.joint_count, palette_size);
    let palettes = find_palettes(&patches.maximal_sets, patches.joint_count, palette_size, lower_bound);

    let borders_of_patch = patches.borders_of_each_patch();
    let assigned = assign_patches(patches, &borders_of_patch, &palettes);
    let mut section_of_patch = shorten_seams(patches, &borders_of_patch, assigned, palettes.len(), palette_size);

    let section_count = renumber_by_first_patch(&mut section_of_patch, palettes.len());
    let palettes = joints_of_sections(patches, &section_of_patch, section_count);
    Partition { palettes, section_of_patch, lower_bound }
}

/// Renumbers the sections in order of their first patch, and returns how many have any patch.
fn renumber_by_first_patch(section_of_patch: &mut [u32], old_count: usize) -> usize {
    let mut new_numbers: Vec<Option<u32>> = vec![None; old_count];
    let mut new_count = 0;
    for section in section_of_patch {
        let new_number = &mut new_numbers[*section as usize];
        if let Some(number) = *new_number {
            *section = number;
        } else {
            *new_number = Some(new_count);
            *section = new_count;
            new_count += 1;
        }
    }
    new_count as usize
}

/// The joints that each section's patches use.
fn joints_of_sections(patches: &Patches, section_of_patch: &[u32], section_count: usize) -> Vec<BoneSet> {
    let mut palettes = vec![BoneSet::new(); section_count];
    for (patch, &section) in section_of_patch.iter().enumerate() {
        palettes[section as usize].extend(patches.joints_of(patch));
    }
    for joints in &mut palettes {
        sort_and_dedup(joints);
    }
    palettes
}
