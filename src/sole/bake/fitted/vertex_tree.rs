//! Finds the lowest skinned vertices of a foot without skinning them all. Morph targets are ignored.
//!
//! - A bone's height row is the `Vec4` whose dot product with a point `(x, y, z, 1)` in that bone's space is the
//!   point's height.
//! - A vertex's weighted point on a bone is its position `(x, y, z, 1)` in that bone's space, times the bone's weight.
//!
//! A vertex's height is the sum, over the bones, of the height row dotted with the weighted point. That is linear
//! in the weighted points, so boxes round a cluster's weighted points, one box to a bone, bound the cluster's
//! heights in any pose. Four boxes or four vertices are tested at a time, one in each lane of a `Vec4`.

use std::array;
use std::ops::Range;

use glam::{Vec3, Vec4};

use crate::geometry::morton_order;
use crate::sole::bake::foot_mesh::FootMesh;

/// How many numbers a `Vec4` works on at once.
const LANES: usize = 4;

/// A branch has one child for each lane, so that all their boxes are tested at once.
const BRANCH_CHILDREN: usize = LANES;

/// A group has up to one vertex for each lane, so that they are all skinned at once.
const GROUP_VERTICES: usize = LANES;

/// A cluster of this many vertices or fewer is not split.
const LEAF_VERTICES: usize = 16;

/// Vertices are clustered by their dominant weight, in this many equal bands from 0 to 1.
const WEIGHT_BANDS: f32 = 4.0;

/// Some of a foot's vertices, in nested clusters.
pub(super) struct VertexTree {
    /// Ordered so that each cluster is a range.
    vertices: Vec<u32>,
    /// The root is last.
    nodes: Vec<Node>,
}

/// A vertex that a search found.
#[derive(Clone, Copy)]
pub(super) struct VertexHeight {
    pub vertex: u32,
    pub height: f32,
}

enum Node {
    Branch(Branch),
    Leaf(Vec<VertexGroup>),
}

struct Branch {
    /// Indices into the tree's nodes.
    children: [usize; BRANCH_CHILDREN],
    /// One for each bone that moves a vertex under the branch.
    boxes: Vec<BoneBoxes>,
}

/// For one bone, the box round each child's weighted points.
struct BoneBoxes {
    bone: usize,
    centres: FourVectors,
    half_sizes: FourVectors,
}

/// Up to four vertices, which are skinned together.
struct VertexGroup {
    /// A range of the tree's vertices.
    range: Range<usize>,
    /// One for each bone that moves any of them.
    bones: Vec<BoneWeightedPoints>,
}

/// For one bone, the weighted point of each vertex in a group.
struct BoneWeightedPoints {
    bone: usize,
    weighted_points: FourVectors,
}

/// Four vectors, stored by component, with one vector in each lane.
struct FourVectors {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    w: Vec4,
}

impl FourVectors {
    fn new(vectors: [Vec4; LANES]) -> Self {
        Self {
            x: Vec4::from_array(vectors.map(|vector| vector.x)),
            y: Vec4::from_array(vectors.map(|vector| vector.y)),
            z: Vec4::from_array(vectors.map(|vector| vector.z)),
            w: Vec4::from_array(vectors.map(|vector| vector.w)),
        }
    }

    /// The dot product of each of the four with `row`.
    fn dot(&self, row: Vec4) -> Vec4 {
        (self.x * row.x + self.y * row.y) + (self.z * row.z + self.w * row.w)
    }
}

impl VertexTree {
    /// A tree of some of the mesh's `vertices`. `rest_positions` has every vertex of the mesh, and only
    /// decides the clusters.
    pub fn new(mesh: &FootMesh, vertices: &[u32], rest_positions: &[Vec3]) -> Self {
        let positions: Vec<Vec3> = vertices.iter().map(|&vertex| rest_positions[vertex as usize]).collect();
        let mut ordered: Vec<u32> = morton_order(&positions).iter().map(|&index| vertices[index as usize]).collect();

        // Boxes are tight only where weights are alike. The sort is stable, so neighbours stay together.
        ordered.sort_by_key(|&vertex| {
            let dominant = mesh.dominant(vertex);
            let weight_band = (dominant.weight * WEIGHT_BANDS) as u32;
            (dominant.bone, weight_band)
        });

        let mut tree = Self { vertices: ordered, nodes: Vec::new() };
        tree.add_node(mesh, 0..vertices.len());
        tree
    }

    /// Adds the node for a range of the vertices, after all the nodes under it, and returns its index.
    fn add_node(&mut self, mesh: &FootMesh, range: Range<usize>) -> usize {
        let node = if range.len() <= LEAF_VERTICES {
            Node::Leaf(self.vertex_groups(mesh, range))
        } else {
            let quarters = quarters_in_whole_groups(&range);
            let bones = bones_moving(mesh, &self.vertices[range]);
            let boxes = bones.map(|bone| self.bone_boxes(mesh, bone, &quarters)).collect();
            let children = quarters.map(|quarter| self.add_node(mesh, quarter));
            Node::Branch(Branch { children, boxes })
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Cuts a range of the tree's vertices into the groups of a leaf.
    fn vertex_groups(&self, mesh: &FootMesh, range: Range<usize>) -> Vec<VertexGroup> {
        let mut groups = Vec::new();
        for start in range.clone().step_by(GROUP_VERTICES) {
            let end = range.end.min(start + GROUP_VERTICES);
            let vertices = &self.vertices[start..end];
            let bones =
                bones_moving(mesh, vertices).map(|bone| BoneWeightedPoints::new(mesh, bone, vertices)).collect();
            groups.push(VertexGroup { range: start..end, bones });
        }
        groups
    }

    /// For one bone, the box round the weighted points of each quarter of a branch's vertices.
    fn bone_boxes(&self, mesh: &FootMesh, bone: usize, quarters: &[Range<usize>; BRANCH_CHILDREN]) -> BoneBoxes {
        let mut centres = [Vec4::ZERO; BRANCH_CHILDREN];
        let mut half_sizes = [Vec4::ZERO; BRANCH_CHILDREN];
        for (lane, quarter) in quarters.iter().enumerate() {
            let mut low = Vec4::INFINITY;
            let mut high = Vec4::NEG_INFINITY;
            for &vertex in &self.vertices[quarter.clone()] {
                let point = weighted_point_on(mesh, vertex, bone);
                low = low.min(point);
                high = high.max(point);
            }
            centres[lane] = (low + high) / 2.0;
            half_sizes[lane] = (high - low) / 2.0;
        }
        BoneBoxes { bone, centres: FourVectors::new(centres), half_sizes: FourVectors::new(half_sizes) }
    }

    /// The least height of any vertex, or `f32::MAX` if the tree is empty.
    pub fn least_height(&self, height_rows: &[Vec4]) -> f32 {
        self.least_height_under(height_rows, f32::MAX)
    }

    /// The least height of any vertex, or `ceiling` if none is under it. A low ceiling makes the search quick.
    pub fn least_height_under(&self, height_rows: &[Vec4], ceiling: f32) -> f32 {
        let mut least = ceiling;
        self.search(self.root(), height_rows, &mut least, &mut |found, least| *least = found.height);
        least
    }

    /// The vertices under `ceiling`, with their heights.
    pub fn vertices_under(&self, height_rows: &[Vec4], mut ceiling: f32) -> Vec<VertexHeight> {
        let mut under = Vec::new();
        self.search(self.root(), height_rows, &mut ceiling, &mut |found, _| under.push(found));
        under
    }

    fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    /// Calls `visit` with each of the node's vertices that is lower than `ceiling`. `visit` is also given the
    /// ceiling, and may lower it to narrow the rest of the search.
    fn search(
        &self,
        node: usize,
        height_rows: &[Vec4],
        ceiling: &mut f32,
        visit: &mut impl FnMut(VertexHeight, &mut f32),
    ) {
        match &self.nodes[node] {
            Node::Branch(branch) => {
                let floors = branch.child_floors(height_rows);
                for lane in lanes_with_least_first(floors) {
                    if floors[lane] < *ceiling {
                        self.search(branch.children[lane], height_rows, ceiling, visit);
                    }
                }
            }
            Node::Leaf(groups) => {
                for group in groups {
                    self.search_group(group, height_rows, ceiling, visit);
                }
            }
        }
    }

    /// [`Self::search`], for one group of a leaf.
    #[inline]
    fn search_group(
        &self,
        group: &VertexGroup,
        height_rows: &[Vec4],
        ceiling: &mut f32,
        visit: &mut impl FnMut(VertexHeight, &mut f32),
    ) {
        let heights = group.heights(height_rows);
        let any_is_under = heights.cmplt(Vec4::splat(*ceiling)).any();
        if !any_is_under {
            return;
        }
        for (&vertex, height) in self.vertices[group.range.clone()].iter().zip(heights.to_array()) {
            if height < *ceiling {
                visit(VertexHeight { vertex, height }, ceiling);
            }
        }
    }
}

impl Branch {
    /// Each child's floor: a height that none of its vertices is under.
    fn child_floors(&self, height_rows: &[Vec4]) -> Vec4 {
        let floors_on_bone = |boxes: &BoneBoxes| {
            let row = height_rows[boxes.bone];
            // The box's lowest corner is half a size from its centre, against the row, along every axis.
            boxes.centres.dot(row) - boxes.half_sizes.dot(row.abs())
        };
        self.boxes.iter().map(floors_on_bone).sum()
    }
}

impl VertexGroup {
    /// The height of each of the vertices.
    fn heights(&self, height_rows: &[Vec4]) -> Vec4 {
        self.bones.iter().map(|on_bone| on_bone.weighted_points.dot(height_rows[on_bone.bone])).sum()
    }
}

impl BoneWeightedPoints {
    /// The weighted points of one to four `vertices` on a bone. The last vertex also fills any spare lanes.
    fn new(mesh: &FootMesh, bone: usize, vertices: &[u32]) -> Self {
        debug_assert!((1..=GROUP_VERTICES).contains(&vertices.len()));
        let last = vertices.len() - 1;
        let points = array::from_fn(|lane| weighted_point_on(mesh, vertices[lane.min(last)], bone));
        Self { bone, weighted_points: FourVectors::new(points) }
    }
}

/// A vertex's weighted point on a bone, which is zero if the bone does not move it.
fn weighted_point_on(mesh: &FootMesh, vertex: u32, bone: usize) -> Vec4 {
    let on_bone = mesh.influences(vertex).iter().filter(|influence| influence.bone as usize == bone);
    on_bone.map(|influence| influence.weighted_point()).sum()
}

/// The bones, ascending, that move any of the vertices.
fn bones_moving(mesh: &FootMesh, vertices: &[u32]) -> impl Iterator<Item = usize> + use<> {
    let mut is_used = vec![false; mesh.bones.len()];
    for &vertex in vertices {
        for influence in mesh.influences(vertex) {
            is_used[influence.bone as usize] = true;
        }
    }
    (0..is_used.len()).filter(move |&bone| is_used[bone])
}

/// Cuts a range into four nearly equal parts. The cuts fall between groups of [`GROUP_VERTICES`], so that only
/// the tree's last group can have spare lanes.
fn quarters_in_whole_groups(range: &Range<usize>) -> [Range<usize>; BRANCH_CHILDREN] {
    let group_count = range.len().div_ceil(GROUP_VERTICES);
    let start_of = |quarter: usize| {
        let groups_before = group_count * quarter / BRANCH_CHILDREN;
        range.end.min(range.start + groups_before * GROUP_VERTICES)
    };
    array::from_fn(|quarter| start_of(quarter)..start_of(quarter + 1))
}

/// Each of the four lanes once, starting with the lane whose floor is least, since that child is likely to lower
/// the ceiling soonest. The other three are not sorted.
fn lanes_with_least_first(floors: Vec4) -> impl Iterator<Item = usize> {
    let is_least = floors.cmpeq(Vec4::splat(floors.min_element()));
    // The mask has a bit for each lane, so its trailing zeros count up to the first least lane. If the floors
    // are NaN no bit is set and the count is 32, which `% LANES` turns into lane 0.
    let first = is_least.bitmask().trailing_zeros() as usize % LANES;
    // XOR with 0, 1, 2 and 3 gives `first` and then each other lane once: from 2 it gives 2, 3, 0, 1.
    (0..LANES).map(move |step| first ^ step)
}
