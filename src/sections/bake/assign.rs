//! Gives each patch an initial section, by flood fill, so that neighbours tend to share a section.
//!
//! A patch is a connected group of triangles that need the same bones. It fits a section whose palette has them
//! all. A border is the vertices at which some patches meet.

use std::collections::VecDeque;

use super::bone_sets::{BoneSet, is_subset};
use super::patches::Patches;
use crate::geometry::Lists;

/// The section of each patch, as an index into `palettes`. Every patch must fit some palette.
///
/// Each section in turn floods as far as it can from the patches that fit no other section. Then every
/// other patch floods in turn, with the section that has reached it or else the first that it fits.
pub(super) fn assign_patches(patches: &Patches, borders_of_patch: &Lists, palettes: &[BoneSet]) -> Vec<u32> {
    let mut fill = FloodFill {
        patches,
        borders_of_patch,
        sections_fitting_set: patches.sets.iter().map(|set| sections_that_hold(set, palettes)).collect(),
        section_of_patch: vec![None; patches.count()],
    };

    let mut forced_patches = Vec::new();
    let mut free_patches = Vec::new();
    for patch in 0..patches.count() {
        if let [only_section] = *fill.sections_fitting(patch) {
            fill.section_of_patch[patch] = Some(only_section);
            forced_patches.push(patch);
        } else {
            free_patches.push(patch);
        }
    }

    forced_patches.sort_by_key(|&patch| fill.section_of_patch[patch]);
    for patch in forced_patches {
        fill.flood_from(patch);
    }
    for patch in free_patches {
        fill.flood_from(patch);
    }

    debug_assert!(fill.section_of_patch.iter().all(Option::is_some));
    fill.section_of_patch.into_iter().flatten().collect()
}

fn sections_that_hold(set: &BoneSet, palettes: &[BoneSet]) -> Vec<u32> {
    let sections = 0..palettes.len() as u32;
    sections.filter(|&section| is_subset(set, &palettes[section as usize])).collect()
}

struct FloodFill<'a> {
    patches: &'a Patches,
    borders_of_patch: &'a Lists,
    /// For each of the mesh's distinct bone sets, the sections that hold it.
    sections_fitting_set: Vec<Vec<u32>>,
    section_of_patch: Vec<Option<u32>>,
}

impl FloodFill<'_> {
    fn sections_fitting(&self, patch: usize) -> &[u32] {
        let set = self.patches.set_of_patch[patch];
        &self.sections_fitting_set[set as usize]
    }

    /// Spreads the seed patch's section to every connected, unassigned patch that fits that section. A seed with
    /// no section first takes the lowest section that it fits.
    fn flood_from(&mut self, seed: usize) {
        let section = self.section_of_patch[seed].unwrap_or(self.sections_fitting(seed)[0]);
        self.section_of_patch[seed] = Some(section);

        let mut frontier = VecDeque::from([seed]);
        while let Some(patch) = frontier.pop_front() {
            for &border in self.borders_of_patch.get(patch) {
                for &neighbour in &self.patches.borders[border as usize].patches {
                    let neighbour = neighbour as usize;
                    let is_unassigned = self.section_of_patch[neighbour].is_none();
                    if is_unassigned && self.sections_fitting(neighbour).contains(&section) {
                        self.section_of_patch[neighbour] = Some(section);
                        frontier.push_back(neighbour);
                    }
                }
            }
        }
    }
}
