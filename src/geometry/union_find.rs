//! Sorts numbered items into sets, by joining them in pairs.

use super::lists::Lists;

/// Disjoint sets of the numbers below a count.
pub(crate) struct UnionFind {
    /// Each item's parent in its set's tree. The root is its own parent, and the set's lowest item.
    parents: Vec<u32>,
}

/// Which set each item is in. A set's label is its number; the sets are numbered in order of first appearance.
pub(crate) struct Labels {
    /// For each item, a label under `count`.
    pub label_of: Vec<u32>,
    /// How many sets there are.
    pub count: usize,
}

impl Labels {
    /// For each label, its items in ascending order.
    pub fn members(&self) -> Lists {
        Lists::by_label(self.count, &self.label_of)
    }
}

impl UnionFind {
    /// Each item starts in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// Merges the set that holds `a` with the set that holds `b`.
    pub fn join(&mut self, a: u32, b: u32) {
        let root_a = self.root(a);
        let root_b = self.root(b);
        self.parents[root_a.max(root_b) as usize] = root_a.min(root_b);
    }

    /// Numbers the sets, and labels each item with its set's number.
    pub fn into_labels(mut self) -> Labels {
        let mut label_of = Vec::with_capacity(self.parents.len());
        let mut count = 0;
        for item in 0..self.parents.len() as u32 {
            let root = self.root(item);
            debug_assert!(root <= item, "a root is labelled before the rest of its set");
            if root == item {
                label_of.push(count as u32);
                count += 1;
            } else {
                label_of.push(label_of[root as usize]);
            }
        }
        Labels { label_of, count }
    }

    /// The root of the set that holds `item`. On the way up it points items at their grandparents, so that later
    /// searches are short.
    fn root(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            let parent = self.parents[item as usize];
            let grandparent = self.parents[parent as usize];
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }
}
