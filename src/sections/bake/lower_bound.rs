//! A lower bound on how many sections any partition needs.
//!
//! - A set is the bones that one triangle needs. Some palette must hold them all.
//! - A place is one entry of one palette. A bone that is in three sections takes three places.
//! - An exclusive group is a group of sets of which no two fit in one palette together.

use super::bone_sets::{BoneSet, sets_with_each_joint, union_of, union_size};

/// An exclusive group is grown from each of this many of the largest sets. Any group gives a true
/// bound, so this and [`MOST_CANDIDATES`] only trade tightness for time.
const MOST_STARTS: usize = 16;
/// Only this many of the largest sets are tried as further members of a group.
const MOST_CANDIDATES: usize = 400;

/// A number of sections that no partition can go under: the best of three arguments.
///
/// - Busiest bone: if some bone must be in `n` sections, there are at least `n` sections.
/// - Places: a bone takes a place in every section that it must be in, and a section has `palette_size` places.
/// - Exclusive sets: each member of an exclusive group needs a section of its own.
///
/// `sets` are largest first, and each fits a palette.
pub(super) fn lower_bound(sets: &[BoneSet], joint_count: usize, palette_size: usize) -> usize {
    debug_assert!(sets.is_sorted_by(|earlier, later| earlier.len() >= later.len()));
    debug_assert!(sets.iter().all(|set| set.len() <= palette_size));

    let mut by_busiest_bone = 0;
    let mut places_needed = 0;
    for set_indices in sets_with_each_joint(sets, joint_count).iter() {
        let sets_with_bone: Vec<&BoneSet> = set_indices.iter().map(|&set| &sets[set as usize]).collect();
        let section_count = sections_with_bone(&sets_with_bone, palette_size);
        by_busiest_bone = by_busiest_bone.max(section_count);
        places_needed += section_count;
    }
    let by_places = places_needed.div_ceil(palette_size);

    let all_sets: Vec<&BoneSet> = sets.iter().collect();
    let by_exclusive_sets = exclusive_group_size(&all_sets, palette_size);

    by_busiest_bone.max(by_places).max(by_exclusive_sets)
}

/// A lower bound on how many sections one bone is in, given all the sets that have that bone.
fn sections_with_bone(sets_with_bone: &[&BoneSet], palette_size: usize) -> usize {
    if sets_with_bone.is_empty() {
        return 0;
    }
    let bone_count = union_of(sets_with_bone.iter().copied()).len();
    if bone_count <= palette_size {
        return 1;
    }

    // The bone must share a palette with every other bone of its sets, and itself takes one place in each palette.
    let other_bones = bone_count - 1;
    let places_beside_bone = palette_size - 1;
    let by_other_bones = other_bones.div_ceil(places_beside_bone);

    let by_exclusive_sets = exclusive_group_size(sets_with_bone, palette_size);
    by_other_bones.max(by_exclusive_sets)
}

/// The size of the largest exclusive group that a greedy search finds. `sets` are largest first.
fn exclusive_group_size(sets: &[&BoneSet], palette_size: usize) -> usize {
    let starts = sets.iter().take(MOST_STARTS);
    starts.map(|start| grow_exclusive_group(start, sets, palette_size).len()).max().unwrap_or(0)
}

/// An exclusive group that begins with `start`. Each set in turn joins it if that set is too large to share a
/// palette with any one member. `sets` are largest first.
fn grow_exclusive_group<'a>(start: &'a BoneSet, sets: &[&'a BoneSet], palette_size: usize) -> Vec<&'a BoneSet> {
    let largest_size = sets[0].len();

    let mut group = vec![start];
    for &set in sets.iter().take(MOST_CANDIDATES) {
        // This set can share a palette with even the largest set, and so can the smaller sets after it.
        if set.len() + largest_size <= palette_size {
            break;
        }
        if group.iter().all(|member| union_size(member, set) > palette_size) {
            group.push(set);
        }
    }
    group
}

#[cfg(test)]
mod tests {
    use super::super::bone_sets::maximal_sets;
    use super::*;

    /// More joints than any test uses, so that every test also has joints that are in no set.
    const JOINT_COUNT: usize = 16;

    fn bound_of(sets: &[BoneSet], palette_size: usize) -> usize {
        lower_bound(&maximal_sets(sets, JOINT_COUNT), JOINT_COUNT, palette_size)
    }

    /// The true fewest sections, by trying every way to deal out the sets.
    fn optimum_of(sets: &[BoneSet], palette_size: usize) -> usize {
        let masks: Vec<u32> = sets.iter().map(|set| set.iter().map(|joint| 1 << joint).sum()).collect();
        let mut section_count = 1;
        while !can_deal(&masks, &mut vec![0; section_count], palette_size) {
            section_count += 1;
        }
        section_count
    }

    /// Whether each set can be added to some palette without overfilling it. Sets and palettes are bit masks, in
    /// which bit `j` stands for joint `j`.
    fn can_deal(sets: &[u32], palettes: &mut [u32], palette_size: usize) -> bool {
        let Some((set, other_sets)) = sets.split_first() else { return true };

        for palette in 0..palettes.len() {
            let joints_before = palettes[palette];
            palettes[palette] |= set;
            let fits = palettes[palette].count_ones() as usize <= palette_size;
            if fits && can_deal(other_sets, palettes, palette_size) {
                return true;
            }
            palettes[palette] = joints_before;

            // The palettes after an empty one are empty too, and would do no better.
            if joints_before == 0 {
                break;
            }
        }
        false
    }

    #[track_caller]
    fn assert_bound_is_exactly(expected: usize, sets: &[BoneSet], palette_size: usize) {
        assert_eq!(optimum_of(sets, palette_size), expected, "the optimum");
        assert_eq!(bound_of(sets, palette_size), expected, "the bound");
    }

    fn every_pair_of(bone_count: u32) -> Vec<BoneSet> {
        let mut pairs = Vec::new();
        for first in 0..bone_count {
            for second in first + 1..bone_count {
                pairs.push(vec![first, second]);
            }
        }
        pairs
    }

    /// Up to nine sets, of up to four of ten bones.
    fn random_sets(random: &mut fastrand::Rng, palette_size: usize) -> Vec<BoneSet> {
        let mut joints: Vec<u32> = (0..10).collect();
        let mut sets = Vec::new();
        for _ in 0..random.usize(1..=9) {
            random.shuffle(&mut joints);
            let size = random.usize(1..=palette_size.min(4));
            let mut set = joints[..size].to_vec();
            set.sort_unstable();
            sets.push(set);
        }
        sets
    }

    #[test]
    fn sets_that_just_fill_one_palette_need_one_section() {
        assert_bound_is_exactly(1, &[vec![0, 1, 2], vec![1, 2, 3]], 4);
    }

    #[test]
    fn every_bone_needs_a_place() {
        // Any two of these fit together, so only the count of places decides: ceil(7 / palette size).
        let single_bones: Vec<BoneSet> = (0..7).map(|joint| vec![joint]).collect();

        assert_bound_is_exactly(3, &single_bones, 3);
        assert_bound_is_exactly(1, &single_bones, 7);
        assert_bound_is_exactly(7, &single_bones, 1);
    }

    #[test]
    fn a_bone_needs_a_place_in_enough_sections_to_meet_all_its_partners() {
        // In a palette of 3 a bone meets two others, so with three or four partners it needs two places.
        // Four bones need ceil(8 / 3) = 3 sections, and five need ceil(10 / 3) = 4. Exclusive groups give only 2.
        assert_bound_is_exactly(3, &every_pair_of(4), 3);
        assert_bound_is_exactly(4, &every_pair_of(5), 3);
    }

    #[test]
    fn sets_that_cannot_share_a_palette_need_a_section_each() {
        // Two palettes of 3 have places for the six bones, but neither holds two of the pairs.
        assert_bound_is_exactly(3, &[vec![0, 1], vec![2, 3], vec![4, 5]], 3);
    }

    #[test]
    fn one_bones_sets_that_cannot_share_a_palette_need_a_section_each() {
        // Any two of bone 0's four sets have 7 bones between them, so palettes of 6 need 4 sections.
        // The other arguments give only 3:
        // - Bone 0 has 12 partners and meets 5 in a palette: ceil(12 / 5) = 3.
        // - Bone 0 takes 4 places and each partner takes 1: ceil(16 / 6) = 3.
        // - A group grown from all six sets takes in one of the first two sets. That set can share a
        //   palette with two of bone 0's sets, which shuts those two out: 1 + 2 = 3.
        let sets = [
            vec![1, 2, 4, 5],
            vec![7, 8, 10, 11],
            vec![0, 1, 2, 3],
            vec![0, 4, 5, 6],
            vec![0, 7, 8, 9],
            vec![0, 10, 11, 12],
        ];

        assert_bound_is_exactly(4, &sets, 6);
    }

    #[test]
    fn an_exclusive_group_is_sought_from_more_than_the_first_set() {
        // The first set fits a palette of 3 with either of the others, but those two do not fit together.
        let sets = [&vec![1, 2], &vec![0, 1], &vec![2, 3]];

        assert_eq!(exclusive_group_size(&sets, 3), 2);
    }

    #[test]
    fn the_bound_is_never_above_the_optimum_and_usually_equals_it() {
        const CASES: usize = 2000;
        let mut random = fastrand::Rng::with_seed(7);

        let mut exact_cases = 0;
        for _ in 0..CASES {
            let palette_size = random.usize(2..=6);
            let sets = random_sets(&mut random, palette_size);

            let bound = bound_of(&sets, palette_size);
            let optimum = optimum_of(&sets, palette_size);

            assert!(bound <= optimum, "{bound} is above {optimum} for {sets:?} in palettes of {palette_size}");
            if bound == optimum {
                exact_cases += 1;
            }
        }
        assert!(exact_cases >= CASES * 9 / 10, "the bound is exact in only {exact_cases} of {CASES} cases");
    }
}
