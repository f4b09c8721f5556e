//! Sets of bones, as sorted lists of joints.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::geometry::Lists;

/// Joints of one skin, ascending, each once.
pub(crate) type BoneSet = Vec<u32>;

/// Makes any list of joints a [`BoneSet`].
pub(crate) fn sort_and_dedup(joints: &mut Vec<u32>) {
    joints.sort_unstable();
    joints.dedup();
}

/// The joints that are in any of the sets.
pub(super) fn union_of<'a>(sets: impl IntoIterator<Item = &'a BoneSet>) -> BoneSet {
    let mut joints = sets.into_iter().flatten().copied().collect();
    sort_and_dedup(&mut joints);
    joints
}

/// How many joints are in either of two [`BoneSet`]s.
pub(crate) fn union_size(first: &[u32], second: &[u32]) -> usize {
    let only_in_second = second.iter().filter(|joint| first.binary_search(joint).is_err()).count();
    first.len() + only_in_second
}

/// Whether every joint of `small` is in `large`. Both are [`BoneSet`]s.
pub(super) fn is_subset(small: &[u32], large: &[u32]) -> bool {
    small.iter().all(|joint| large.binary_search(joint).is_ok())
}

/// For each joint, the indices of the sets that have it, ascending.
pub(super) fn sets_with_each_joint(sets: &[BoneSet], joint_count: usize) -> Lists {
    let numbered_sets = sets.iter().enumerate();
    let memberships = numbered_sets.flat_map(|(index, set)| set.iter().map(move |&joint| (joint, index as u32)));
    Lists::gather(joint_count, memberships)
}

/// The sets that are not a subset of any other, largest first.
pub(super) fn maximal_sets(sets: &[BoneSet], joint_count: usize) -> Vec<BoneSet> {
    let mut largest_first: Vec<&BoneSet> = sets.iter().collect();
    largest_first.sort_by_key(|set| Reverse(set.len()));

    let mut maximal: Vec<BoneSet> = Vec::new();
    let mut maximal_with_joint: Vec<Vec<usize>> = vec![Vec::new(); joint_count];
    for set in largest_first {
        // A superset is listed under every joint of `set`, so it is enough to search the shortest of those lists.
        let lists = set.iter().map(|&joint| maximal_with_joint[joint as usize].as_slice());
        let candidates = lists.min_by_key(|list| list.len()).unwrap_or_default();
        if candidates.iter().any(|&candidate| is_subset(set, &maximal[candidate])) {
            continue;
        }

        for &joint in set {
            maximal_with_joint[joint as usize].push(maximal.len());
        }
        maximal.push(set.clone());
    }
    maximal
}

/// Numbers distinct sets, in order of first appearance.
#[derive(Default)]
pub(super) struct DistinctSets {
    pub sets: Vec<BoneSet>,
    number_of_set: FxHashMap<BoneSet, u32>,
}

impl DistinctSets {
    /// Returns the set's index in `sets`, adding it unless it is there already.
    pub fn insert(&mut self, set: &[u32]) -> u32 {
        debug_assert!(set.is_sorted());
        if let Some(&number) = self.number_of_set.get(set) {
            return number;
        }

        let number = self.sets.len() as u32;
        self.number_of_set.insert(set.to_vec(), number);
        self.sets.push(set.to_vec());
        number
    }
}
