//! Finds the lowest skinned vertices of a foot without skinning them all.
//!
//! A vertex's height is linear in its weighted bone-local points, so a box round those, one to a
//! bone, bounds a whole cluster in any pose.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::foot_mesh::FootMesh;
use crate::geometry::support::morton_order;

const LEAF_VERTICES: usize = 8;

#[derive(Clone, Copy)]
struct BoneBox {
    centre: Vec4,
    half: Vec4,
    bone: usize,
}

struct Node {
    boxes: Range<usize>,
    vertices: Range<usize>,
    children: Option<[usize; 2]>,
}

pub(super) struct VertexTree<'a> {
    mesh: &'a FootMesh,
    vertices: Vec<u32>,
    /// The root is last.
    nodes: Vec<Node>,
    boxes: Vec<BoneBox>,
}

impl<'a> VertexTree<'a> {
    /// `rest_positions` has every vertex of the mesh, and only decides the clusters.
    pub fn new(mesh: &'a FootMesh, vertices: &[u32], rest_positions: &[Vec3]) -> Self {
        let order = morton_order(&vertices.iter().map(|&vertex| rest_positions[vertex as usize]).collect::<Vec<_>>());
        let mut vertices: Vec<u32> = order.iter().map(|&index| vertices[index as usize]).collect();
        // Boxes are tight only where weights are alike.
        vertices.sort_by_key(|&vertex| (mesh.dominant(vertex).bone, (mesh.dominant(vertex).weight * 4.0) as u32));
        let mut tree = Self { mesh, vertices, nodes: Vec::new(), boxes: Vec::new() };
        tree.build(0..tree.vertices.len());
        tree
    }

    fn build(&mut self, range: Range<usize>) -> usize {
        let middle = range.start.midpoint(range.end);
        let children =
            (range.len() > LEAF_VERTICES).then(|| [self.build(range.start..middle), self.build(middle..range.end)]);
        let mut extents = vec![(Vec4::INFINITY, Vec4::NEG_INFINITY, 0); self.mesh.bones.len()];
        for term in self.vertices[range.clone()].iter().flat_map(|&vertex| self.mesh.terms(vertex)) {
            let (low, high, users) = extents[term.bone as usize];
            extents[term.bone as usize] = (low.min(term.weighted()), high.max(term.weighted()), users + 1);
        }
        let first_box = self.boxes.len();
        for (bone, &(low, high, users)) in extents.iter().enumerate().filter(|(_, extent)| extent.2 > 0) {
            let (low, high) =
                if users == range.len() { (low, high) } else { (low.min(Vec4::ZERO), high.max(Vec4::ZERO)) };
            self.boxes.push(BoneBox { centre: (low + high) / 2.0, half: (high - low) / 2.0, bone });
        }
        self.nodes.push(Node { boxes: first_box..self.boxes.len(), vertices: range, children });
        self.nodes.len() - 1
    }

    fn floor_of(&self, node: usize, rows: &[Vec4]) -> f32 {
        self.boxes[self.nodes[node].boxes.clone()]
            .iter()
            .map(|b| rows[b.bone] * b.centre - rows[b.bone].abs() * b.half)
            .sum::<Vec4>()
            .element_sum()
    }

    /// Calls `found` with each vertex under `ceiling`; it returns the ceiling to go on with.
    fn search(&self, node: usize, rows: &[Vec4], ceiling: &mut f32, found: &mut impl FnMut(u32, f32) -> f32) {
        let Some([a, b]) = self.nodes[node].children else {
            for &vertex in &self.vertices[self.nodes[node].vertices.clone()] {
                let height = self.mesh.blended_height(vertex, rows);
                if height < *ceiling {
                    *ceiling = found(vertex, height);
                }
            }
            return;
        };
        let (a, b) = ((self.floor_of(a, rows), a), (self.floor_of(b, rows), b));
        for (floor, child) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
            if floor < *ceiling {
                self.search(child, rows, ceiling, found);
            }
        }
    }

    /// The least height of any vertex, or `ceiling` if none is under it.
    pub fn least_height(&self, rows: &[Vec4], mut ceiling: f32) -> f32 {
        self.search(self.nodes.len() - 1, rows, &mut ceiling, &mut |_, height| height);
        ceiling
    }

    /// The vertices under `ceiling`, with their heights.
    pub fn under(&self, rows: &[Vec4], ceiling: f32) -> Vec<(u32, f32)> {
        let mut under = Vec::new();
        self.search(self.nodes.len() - 1, rows, &mut { ceiling }, &mut |vertex, height| {
            under.push((vertex, height));
            ceiling
        });
        under
    }
}
