//! Many short lists of numbers in two allocations, as adjacency is usually kept.

/// Lists of numbers, stored end to end.
#[derive(Clone, Debug)]
pub(crate) struct Lists {
    /// Where each list starts in `items`, and then where the last one ends.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// Gathers `(list, item)` pairs into `count` lists, keeping their order.
    pub fn gather(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        // Each list's length is counted in the slot after its own. `for_each` is used for speed: it runs the
        // callers' nested iterators as plain nested loops, which `for` does not.
        let mut starts = vec![0_u32; count + 1];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 1] += 1);

        // A running total turns the lengths into starts.
        for list in 0..count {
            starts[list + 1] += starts[list];
        }

        let mut next_slot = starts.clone();
        let mut items = vec![0; starts[count] as usize];
        pairs.for_each(|(list, item)| {
            let slot = &mut next_slot[list as usize];
            items[*slot as usize] = item;
            *slot += 1;
        });
        Self { starts, items }
    }

    /// For each label under `count`, the indices in `labels` that hold that label.
    pub fn by_label(count: usize, labels: &[u32]) -> Self {
        Self::gather(count, labels.iter().copied().zip(0..))
    }

    /// For each vertex, the triangles that use it.
    pub fn triangles_at_vertices(vertex_count: usize, triangles: &[[u32; 3]]) -> Self {
        let numbered = triangles.iter().zip(0..);
        let uses = numbered.flat_map(|(corners, triangle)| corners.map(|vertex| (vertex, triangle)));
        Self::gather(vertex_count, uses)
    }

    pub fn get(&self, list: usize) -> &[u32] {
        let start = self.starts[list] as usize;
        let end = self.starts[list + 1] as usize;
        &self.items[start..end]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        let count = self.starts.len() - 1;
        (0..count).map(|list| self.get(list))
    }
}
