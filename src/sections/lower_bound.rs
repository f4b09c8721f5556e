//! How many sections any partition needs.

use super::bone_sets::{BoneSet, BoneSets, union_size};

/// The better of two arguments. Sets of which no two fit together need a section each. And each
/// bone is in as many sections as its own sets need, while a section has only `palette` places.
pub(super) fn lower_bound(sets: &BoneSets, palette: usize) -> usize {
    let mut sets_with: Vec<Vec<&BoneSet>> = vec![Vec::new(); sets.joint_count];
    for set in &sets.maximal {
        set.iter().for_each(|&joint| sets_with[joint as usize].push(set));
    }
    let sections_holding = |own: &Vec<&BoneSet>| {
        let mut together: Vec<u32> = own.iter().flat_map(|set| set.iter().copied()).collect();
        together.sort_unstable();
        together.dedup();
        if together.len() <= palette {
            1
        } else {
            (together.len() - 1).div_ceil(palette - 1).max(mutually_exclusive(own, palette))
        }
    };
    let per_bone: Vec<usize> = sets_with.iter().filter(|own| !own.is_empty()).map(sections_holding).collect();
    let by_places = per_bone.iter().sum::<usize>().div_ceil(palette);
    per_bone
        .into_iter()
        .fold(by_places, usize::max)
        .max(mutually_exclusive(&sets.maximal.iter().collect::<Vec<_>>(), palette))
}

/// The size of a large group of sets of which no two fit in one palette. `sets` are largest first.
fn mutually_exclusive(sets: &[&BoneSet], palette: usize) -> usize {
    const STARTS: usize = 16;
    const CONSIDERED: usize = 400;
    let group_from = |&start: &&BoneSet| {
        let mut group = vec![start];
        for &set in sets.iter().take(CONSIDERED).take_while(|set| set.len() + sets[0].len() > palette) {
            if group.iter().all(|member| union_size(member, set) > palette) {
                group.push(set);
            }
        }
        group.len()
    };
    sets.iter().take(STARTS).map(group_from).max().unwrap_or(0)
}
