//! How vertices and triangles connect.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Bounds;

/// Lists of numbers, stored end to end.
#[derive(Clone, Debug)]
pub(crate) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// Gathers `(list, item)` pairs into `count` lists, keeping their order.
    pub fn gather(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0_u32; count + 1];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 1] += 1);
        (0..count).for_each(|list| starts[list + 1] += starts[list]);
        let (mut next, mut items) = (starts.clone(), vec![0; starts[count] as usize]);
        pairs.for_each(|(list, item)| {
            items[next[list as usize] as usize] = item;
            next[list as usize] += 1;
        });
        Self { starts, items }
    }

    /// For each label, the positions in `labels` that carry it.
    pub fn by_label(count: usize, labels: &[u32]) -> Self {
        Self::gather(count, labels.iter().copied().zip(0..))
    }

    /// For each vertex, the triangles that use it.
    pub fn triangles_at_vertices(vertex_count: usize, triangles: &[[u32; 3]]) -> Self {
        Self::gather(vertex_count, triangles.iter().zip(0..).flat_map(|(corners, t)| corners.map(|vertex| (vertex, t))))
    }

    pub fn get(&self, list: usize) -> &[u32] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.starts.len() - 1).map(|list| self.get(list))
    }
}

/// Disjoint sets of the numbers below a count.
pub(crate) struct Groups(Vec<u32>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn leader(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Each item's group, numbered in order of first appearance, and the number of groups.
    pub fn labels(mut self) -> (Vec<u32>, usize) {
        let (mut labels, mut count) = (Vec::with_capacity(self.0.len()), 0);
        for item in 0..self.0.len() as u32 {
            let leader = self.leader(item);
            labels.push(if leader == item { count } else { labels[leader as usize] });
            count += u32::from(leader == item);
        }
        (labels, count as usize)
    }
}

/// Each vertex's connected piece, and the number of pieces.
pub(crate) fn pieces(vertex_count: usize, triangles: &[[u32; 3]]) -> (Vec<u32>, usize) {
    let mut groups = Groups::new(vertex_count);
    for &[a, b, c] in triangles {
        groups.join(a, b);
        groups.join(a, c);
    }
    groups.labels()
}

/// A triangle's edges, in winding order.
pub(crate) fn edges_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Every edge once, lower vertex first.
pub(crate) fn unique_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut edges: Vec<[u32; 2]> =
        triangles.iter().flat_map(|&t| edges_of(t)).map(|[a, b]| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// Coincident vertices joined, in order of first appearance.
pub(crate) struct Weld {
    /// The welded vertex of each original one.
    pub welded_of: Vec<u32>,
    /// The first original vertex of each welded one.
    pub first_of: Vec<u32>,
}

impl Weld {
    /// Joins vertices within about a millionth of the mesh's size, the rounding that seams pick up.
    pub fn new(positions: &[Vec3]) -> Self {
        /// Cells are this many tolerances wide, so few points have to look in a second one.
        const CELL_TOLERANCES: f32 = 64.0;
        let bounds = Bounds::of(positions.iter().copied());
        let tolerance = (bounds.size().max_element() * 1e-6).max(f32::MIN_POSITIVE);
        let cell_of = |point: Vec3| ((point - bounds.min) / (tolerance * CELL_TOLERANCES) + 1.37).as_uvec3();
        let mut last_in_cell = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
        let mut earlier_in_cell: Vec<Option<u32>> = Vec::new();
        let mut weld = Self { welded_of: Vec::with_capacity(positions.len()), first_of: Vec::new() };
        for (&point, vertex) in positions.iter().zip(0..) {
            let (low, high) = (cell_of(point - tolerance), cell_of(point + tolerance));
            let cell_at =
                |corner: u32| [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { low[axis] } else { high[axis] });
            let twin = (0..if low == high { 1 } else { 8 }).find_map(|corner| {
                std::iter::successors(last_in_cell.get(&cell_at(corner)).copied(), |&welded: &u32| {
                    earlier_in_cell[welded as usize]
                })
                .find(|&welded| positions[weld.first_of[welded as usize] as usize].abs_diff_eq(point, tolerance))
            });
            weld.welded_of.push(twin.unwrap_or(weld.first_of.len() as u32));
            if twin.is_none() {
                earlier_in_cell.push(last_in_cell.insert(cell_of(point).to_array(), weld.first_of.len() as u32));
                weld.first_of.push(vertex);
            }
        }
        weld
    }

    /// The value at each welded vertex.
    pub fn pick<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.first_of.iter().map(|&vertex| values[vertex as usize]).collect()
    }

    /// The triangles over welded vertices, without those that collapsed.
    pub fn triangles(&self, triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
        let welded = triangles.iter().map(|corners| corners.map(|vertex| self.welded_of[vertex as usize]));
        welded.filter(|[a, b, c]| a != b && b != c && c != a).collect()
    }
}

/// Renumbers the triangles over the vertices that they use, in order of first use, and returns
/// the old number of each.
pub(crate) fn compact(triangles: &mut [[u32; 3]], vertex_count: usize) -> Vec<u32> {
    let (mut new_of, mut old_of) = (vec![u32::MAX; vertex_count], Vec::new());
    for vertex in triangles.as_flattened_mut() {
        if new_of[*vertex as usize] == u32::MAX {
            new_of[*vertex as usize] = old_of.len() as u32;
            old_of.push(*vertex);
        }
        *vertex = new_of[*vertex as usize];
    }
    old_of
}
