//! Where each node's vertices are in the rest pose: what finding feet reasons about.
//!
//! A node's own vertices are the drawn vertices that have it as their dominant bone. A subtree is a node and
//! everything under it. The midline is the upright plane between the character's left and right.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::geometry::Bounds;
use crate::geometry::topology::edges_of;
use crate::rig::names::side_in_name;
use crate::rig::{Mesh, Pose, Rig, Skeleton};
use crate::sole::{Side, Subject};

/// Two subtrees stand on one spot if they overlap, from above, by over this fraction of the smaller.
const SAME_SPOT_OVERLAP: f32 = 0.4;

/// Feet show which way the rig faces only if their centres lie ahead of their ankles by over this fraction of
/// their footprints.
const CLEAR_FACING_FRACTION: f32 = 0.1;

/// A subtree of this fraction of the character's height, or more, is the trunk and not a limb.
const TRUNK_HEIGHT: f32 = 0.75;

/// Within this fraction of the character's height from the midline, a node is on neither side.
pub(super) const MIDLINE_MARGIN: f32 = 0.005;
/// As a share of the character's height. A joint that is higher over its lowest vertex is a hock, and no ankle.
pub(super) const HIGHEST_ANKLE: f32 = 0.15;

/// Where an edge of the skin runs from one node's own vertices to another's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Join {
    pub from: usize,
    pub to: usize,
}

pub(super) struct Body<'a> {
    pub skeleton: &'a Skeleton,
    pub rest: Pose,
    /// For each node, the box round its own vertices.
    pub own_bounds: Vec<Bounds>,
    /// For each node, the box round its own vertices and those of its children that are not bones, such as rigid
    /// meshes.
    pub carried_bounds: Vec<Bounds>,
    /// For each node, the box round all the vertices of its subtree.
    pub subtree_bounds: Vec<Bounds>,
    pub subtree_vertex_count: Vec<usize>,
    /// The box round the character, without scenery that no bone moves.
    pub character_bounds: Bounds,
    /// For each join, in both directions, the height of the upper end of its lowest edge.
    pub lowest_joins: FxHashMap<Join, f32>,
}

impl<'a> Body<'a> {
    pub fn new(rig: &'a Rig, subject: &Subject) -> Self {
        let skeleton = &rig.skeleton;
        let rest = rig.rest_pose();

        let mut own_bounds = vec![Bounds::default(); skeleton.nodes.len()];
        let mut subtree_vertex_count = vec![0; skeleton.nodes.len()];
        let mut lowest_joins = FxHashMap::default();
        for mesh in rig.meshes.iter().filter(|mesh| !subject.excludes(mesh)) {
            let positions = mesh.posed_positions(&rest);
            add_joins(&mut lowest_joins, mesh, &positions);
            for vertex in mesh.drawn_vertices() {
                let node = mesh.dominant_node(vertex);
                own_bounds[node] = own_bounds[node].with(positions[vertex]);
                subtree_vertex_count[node] += 1;
            }
        }

        let mut subtree_bounds = own_bounds.clone();
        let mut carried_bounds = own_bounds.clone();
        for &node in skeleton.parents_first().iter().rev() {
            let Some(parent) = skeleton.parent(node) else {
                continue;
            };
            subtree_bounds[parent] = subtree_bounds[parent].union(subtree_bounds[node]);
            subtree_vertex_count[parent] += subtree_vertex_count[node];
            if !skeleton.nodes[node].is_bone {
                carried_bounds[parent] = carried_bounds[parent].union(own_bounds[node]);
            }
        }

        let mut character_bounds = Bounds::default();
        for bone in skeleton.bones() {
            character_bounds = character_bounds.union(subtree_bounds[bone]);
        }
        if character_bounds.is_empty() {
            character_bounds = rig.rest_bounds();
        }

        Self {
            skeleton,
            rest,
            own_bounds,
            carried_bounds,
            subtree_bounds,
            subtree_vertex_count,
            character_bounds,
            lowest_joins,
        }
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.skeleton.nodes.len()
    }

    pub fn name(&self, node: usize) -> &str {
        &self.skeleton.nodes[node].name
    }

    pub fn is_bone(&self, node: usize) -> bool {
        self.skeleton.nodes[node].is_bone
    }

    /// The node's origin in the rest pose.
    pub fn position(&self, node: usize) -> Vec3 {
        self.rest.position(node)
    }

    /// The middle of the box round a subtree.
    pub fn centre(&self, node: usize) -> Vec3 {
        self.subtree_bounds[node].centre()
    }

    /// The world height of a subtree's lowest vertex.
    pub fn lowest_y(&self, node: usize) -> f32 {
        self.subtree_bounds[node].min.y
    }

    /// A length as a fraction of the character's height.
    pub fn fraction_of_height(&self, length: f32) -> f32 {
        length / self.character_bounds.size().y.max(f32::MIN_POSITIVE)
    }

    /// How tall a subtree is, as a fraction of the character's height.
    pub fn relative_height(&self, node: usize) -> f32 {
        self.fraction_of_height(self.subtree_bounds[node].size().y)
    }

    /// How far a subtree is above the character's lowest point, as a fraction of the character's height.
    pub fn relative_altitude(&self, node: usize) -> f32 {
        self.fraction_of_height(self.lowest_y(node) - self.character_bounds.min.y)
    }

    /// A subtree's footprint: the length of the diagonal of its box, seen from above.
    pub fn footprint(&self, node: usize) -> f32 {
        self.subtree_bounds[node].size().xz().length()
    }

    /// Whether two subtrees stand on much the same spot, as the parts of one foot do. Nodes whose names give
    /// opposite sides never do.
    pub fn stand_on_one_spot(&self, first: usize, second: usize) -> bool {
        if let Some(first_side) = side_in_name(self.name(first))
            && let Some(second_side) = side_in_name(self.name(second))
            && first_side != second_side
        {
            return false;
        }

        let first = self.subtree_bounds[first];
        let second = self.subtree_bounds[second];
        let overlap = Bounds { min: first.min.max(second.min), max: first.max.min(second.max) };
        let smaller_area = area_from_above(first).min(area_from_above(second));
        area_from_above(overlap) > SAME_SPOT_OVERLAP * smaller_area
    }

    /// The level axis that the feet point along, since a foot lies ahead of its ankle. It is glTF's
    /// +Z unless they clearly say otherwise.
    pub fn facing(&self, feet: &[usize]) -> Vec3 {
        let mut ahead = Vec3::ZERO;
        let mut footprint_sum = 0.0;
        for &foot in feet {
            if self.subtree_vertex_count[foot] > 0 {
                ahead += self.centre(foot) - self.position(foot);
            }
            footprint_sum += self.footprint(foot);
        }

        let clear_distance = CLEAR_FACING_FRACTION * footprint_sum;
        // Z is the usual axis, so X is taken only if the feet point over twice as far along X.
        let is_mostly_along_x = ahead.x.abs() > clear_distance.max(2.0 * ahead.z.abs());
        if is_mostly_along_x {
            Vec3::X * ahead.x.signum()
        } else if ahead.z < -clear_distance {
            Vec3::NEG_Z
        } else {
            Vec3::Z
        }
    }

    /// Which side a node is on. The node's name decides, or else the name of the nearest ancestor in its limb
    /// that gives a side. Failing those, its position left or right of the midline decides.
    pub fn side_of(&self, node: usize, forward: Vec3) -> Side {
        let mut trunk = None;
        for ancestor in self.skeleton.lineage(node) {
            let is_in_limb = ancestor == node || self.relative_height(ancestor) < TRUNK_HEIGHT;
            if !is_in_limb {
                trunk = Some(ancestor);
                break;
            }
            if let Some(side) = side_in_name(self.name(ancestor)) {
                return side.into();
            }
        }

        let left = Vec3::Y.cross(forward);
        let leftward = self.fraction_of_height((self.centre(node) - self.midline_at(trunk)).dot(left));
        if leftward >= MIDLINE_MARGIN {
            Side::Left
        } else if leftward < -MIDLINE_MARGIN {
            Side::Right
        } else {
            Side::Centre
        }
    }

    /// A point on the midline. It is the position of `trunk`, the node that the limbs hang from, if that is a
    /// bone, since a held prop cannot shift it. Otherwise it is the middle of the character's box.
    pub fn midline_at(&self, trunk: Option<usize>) -> Vec3 {
        match trunk {
            Some(trunk) if self.is_bone(trunk) => self.position(trunk),
            _ => self.character_bounds.centre(),
        }
    }
}

fn add_joins(lowest_joins: &mut FxHashMap<Join, f32>, mesh: &Mesh, positions: &[Vec3]) {
    for edge in mesh.triangles.iter().flat_map(|&corners| edges_of(corners)) {
        let [from, to] = edge.map(|vertex| mesh.dominant_node(vertex as usize));
        if from == to {
            continue;
        }

        let [start, end] = edge.map(|vertex| positions[vertex as usize]);
        for join in [Join { from, to }, Join { from: to, to: from }] {
            let lowest_y = lowest_joins.entry(join).or_insert(f32::INFINITY);
            *lowest_y = lowest_y.min(start.y.max(end.y));
        }
    }
}

fn area_from_above(bounds: Bounds) -> f32 {
    bounds.size().xz().element_product()
}
