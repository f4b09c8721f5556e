//! Finds the lowest skinned vertices of a foot without skinning them all.
//!
//! A vertex's height is linear in its weighted bone-local points, so a box round those, one to a
//! bone, bounds a whole cluster in any pose. Four boxes or four vertices are tested at a time.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::foot_mesh::FootMesh;
use crate::geometry::support::morton_order;

const LEAF_VERTICES: usize = 16;

/// One bone's share of four boxes or four vertices: their x, y, z and w, one to a lane.
struct Lanes {
    bone: usize,
    values: [Vec4; 4],
}

impl Lanes {
    fn new(bone: usize, four: [Vec4; 4]) -> Self {
        Self { bone, values: [0, 1, 2, 3].map(|axis| Vec4::from_array(four.map(|value| value[axis]))) }
    }

    fn dot(&self, row: Vec4) -> Vec4 {
        (self.values[0] * row.x + self.values[1] * row.y) + (self.values[2] * row.z + self.values[3] * row.w)
    }
}

enum Node {
    /// Four children, and their centres and half sizes by bone.
    Branch([usize; 4], Vec<[Lanes; 2]>),
    /// Runs of up to four vertices.
    Leaf(Vec<(Range<usize>, Vec<Lanes>)>),
}

pub(super) struct VertexTree {
    vertices: Vec<u32>,
    /// The root is last.
    nodes: Vec<Node>,
}

/// A vertex's weighted point on a bone, which is zero if the bone does not move it.
fn share(mesh: &FootMesh, vertex: u32, bone: usize) -> Vec4 {
    mesh.terms(vertex).iter().filter(|term| term.bone as usize == bone).map(|term| term.weighted()).sum()
}

fn bones_of(mesh: &FootMesh, vertices: &[u32]) -> impl Iterator<Item = usize> + use<> {
    let mut is_used = vec![false; mesh.bones.len()];
    vertices.iter().flat_map(|&vertex| mesh.terms(vertex)).for_each(|term| is_used[term.bone as usize] = true);
    (0..is_used.len()).filter(move |&bone| is_used[bone])
}

impl VertexTree {
    /// `rest_positions` has every vertex of the mesh, and only decides the clusters.
    pub fn new(mesh: &FootMesh, vertices: &[u32], rest_positions: &[Vec3]) -> Self {
        let order = morton_order(&vertices.iter().map(|&vertex| rest_positions[vertex as usize]).collect::<Vec<_>>());
        let mut vertices: Vec<u32> = order.iter().map(|&index| vertices[index as usize]).collect();
        // Boxes are tight only where weights are alike.
        vertices.sort_by_key(|&vertex| (mesh.dominant(vertex).bone, (mesh.dominant(vertex).weight * 4.0) as u32));
        let mut tree = Self { vertices, nodes: Vec::new() };
        tree.build(mesh, 0..tree.vertices.len());
        tree
    }

    fn build(&mut self, mesh: &FootMesh, range: Range<usize>) -> usize {
        let node = if range.len() <= LEAF_VERTICES {
            let run = |start: usize| {
                let own = &self.vertices[start..range.end.min(start + 4)];
                let lanes = bones_of(mesh, own).map(|bone| {
                    Lanes::new(bone, [0, 1, 2, 3].map(|lane| share(mesh, own[lane.min(own.len() - 1)], bone)))
                });
                (start..start + own.len(), lanes.collect())
            };
            Node::Leaf(range.clone().step_by(4).map(run).collect())
        } else {
            // Quarters, in whole runs of four.
            let cut = |quarter: usize| range.end.min(range.start + range.len().div_ceil(4) * quarter / 4 * 4);
            let parts = [0, 1, 2, 3].map(|quarter| cut(quarter)..cut(quarter + 1));
            let boxes = bones_of(mesh, &self.vertices[range.clone()]).map(|bone| {
                let shares = |part: &Range<usize>| {
                    self.vertices[part.clone()].iter().map(move |&vertex| share(mesh, vertex, bone))
                };
                let extents = parts.each_ref().map(|part| {
                    shares(part).fold((Vec4::INFINITY, Vec4::NEG_INFINITY), |(low, high), share| {
                        (low.min(share), high.max(share))
                    })
                });
                [
                    Lanes::new(bone, extents.map(|(low, high)| (low + high) / 2.0)),
                    Lanes::new(bone, extents.map(|(low, high)| (high - low) / 2.0)),
                ]
            });
            let boxes = boxes.collect();
            Node::Branch(parts.map(|part| self.build(mesh, part)), boxes)
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Calls `found` with each vertex under `ceiling`; it returns the ceiling to go on with.
    fn search(&self, node: usize, rows: &[Vec4], ceiling: &mut f32, found: &mut impl FnMut(u32, f32) -> f32) {
        match &self.nodes[node] {
            Node::Leaf(runs) => {
                for (range, lanes) in runs {
                    let heights: Vec4 = lanes.iter().map(|lanes| lanes.dot(rows[lanes.bone])).sum();
                    if heights.cmplt(Vec4::splat(*ceiling)).any() {
                        for (&vertex, height) in self.vertices[range.clone()].iter().zip(heights.to_array()) {
                            *ceiling = if height < *ceiling { found(vertex, height) } else { *ceiling };
                        }
                    }
                }
            }
            Node::Branch(children, boxes) => {
                let floors: Vec4 = boxes
                    .iter()
                    .map(|[centres, halves]| centres.dot(rows[centres.bone]) - halves.dot(rows[halves.bone].abs()))
                    .sum();
                let lowest = floors.cmpeq(Vec4::splat(floors.min_element())).bitmask().trailing_zeros() as usize;
                for lane in (0..4).map(|turn| (lowest ^ turn) & 3) {
                    if floors[lane] < *ceiling {
                        self.search(children[lane], rows, ceiling, found);
                    }
                }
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
