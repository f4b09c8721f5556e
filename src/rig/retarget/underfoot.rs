//! How far each foot of a humanoid is over its floor.
//!
//! A foot's marks are the points that are watched: the outermost of its drawn vertices or, with no skin, its joints.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};

use super::placer::Frame;
use super::plan::Follower;
use super::stance::Stance;
use crate::geometry::support::SupportTree;
use crate::rig::humanoid::Leg;
use crate::rig::skin_point;

/// With no standing frame to tell, an ankle is taken to stand this share of the leg's length over the floor.
const USUAL_ANKLE_HEIGHT: f32 = 0.1;
/// The same, for the joints of the toes.
const USUAL_TOE_HEIGHT: f32 = 0.02;

pub(super) struct Underfoot {
    /// The left foot's, and then the right's.
    marks: [Vec<Mark>; 2],
    pub floor_y: f32,
}

struct Mark {
    /// The mark is at the sum of these.
    shares: Vec<Share>,
    /// How far over the floor it is when the foot stands.
    standing_height: f32,
}

struct Share {
    node: usize,
    weight: f32,
    /// In the node's space.
    point: Vec3,
}

impl Mark {
    fn y(&self, frame: &Frame) -> f32 {
        let y_of =
            |share: &Share| share.weight * frame.pose.world_from_node[share.node].transform_point3(share.point).y;
        self.shares.iter().map(y_of).sum::<f32>() - self.standing_height
    }
}

impl Underfoot {
    /// The floor is where the rig stands at rest.
    pub fn of(stance: &Stance, followers: &[Follower]) -> Self {
        let drawn = stance.body.legs.map(|leg| drawn_marks(stance, leg, followers));
        if drawn.iter().all(|marks| !marks.is_empty()) {
            let floor_y = drawn.iter().flatten().map(|mark| mark.y(&stance.rest)).fold(f32::INFINITY, f32::min);
            return Self { marks: drawn, floor_y };
        }

        let mut floor_y = 0.0;
        if stance.rests_in_neutral {
            let ankle_y = stance.rest.position(stance.body.legs[0].ankle).y;
            floor_y = ankle_y - USUAL_ANKLE_HEIGHT * stance.leg_length;
        }
        Self { marks: stance.body.legs.map(|leg| joint_marks(stance, leg, floor_y)), floor_y }
    }

    /// Takes zero for the floor, if the rig's clips come nearer to that than to where it rests. Motion capture often
    /// rests with its hips at the origin.
    pub fn with_floor_of_clips(mut self, stance: &Stance) -> Self {
        /// As a share of the leg's length. Heights that are nearer than this are one floor.
        const SAME_FLOOR: f32 = 0.08;

        // A quarter of the frames may have a toe under the floor.
        let mut heights: Vec<f32> =
            stance.frames().iter().map(|frame| self.heights(frame)).map(|[left, right]| left.min(right)).collect();
        heights.sort_by(f32::total_cmp);
        let Some(&lowest) = heights.get(heights.len() / 4) else { return self };
        let lowest_y = self.floor_y + lowest;
        let is_near = |height: f32| height.abs() < SAME_FLOOR * stance.leg_length;
        if !is_near(self.floor_y) && !is_near(lowest) && lowest_y.abs() < lowest.abs() {
            // With no skin, the feet's heights are known only relative to each other.
            self.floor_y = if stance.actor.skin.is_empty() && is_near(lowest_y) { lowest_y } else { 0.0 };
        }
        self
    }

    /// The left foot's height over the floor, and then the right's.
    pub fn heights(&self, frame: &Frame) -> [f32; 2] {
        let lowest_y = |marks: &Vec<Mark>| marks.iter().map(|mark| mark.y(frame)).fold(f32::INFINITY, f32::min);
        self.marks.each_ref().map(|marks| lowest_y(marks) - self.floor_y)
    }
}

/// The nodes that move with a foot: those under its ankle and its toes, and under any node that follows those.
fn foot_nodes(stance: &Stance, leg: Leg, followers: &[Follower]) -> Vec<bool> {
    let skeleton = stance.actor.skeleton;
    let mut is_of_foot = vec![false; skeleton.nodes.len()];
    let mut roots: Vec<usize> = [Some(leg.ankle), leg.toes].into_iter().flatten().collect();
    for follower in followers {
        if roots.iter().any(|&root| skeleton.contains(root, follower.leader)) {
            roots.push(follower.node);
        }
    }
    for &node in roots.iter().flat_map(|&root| skeleton.subtree(root)) {
        is_of_foot[node] = true;
    }
    is_of_foot
}

/// A drawn vertex, and where it is at rest.
#[derive(Clone, Copy)]
struct RestingVertex {
    mesh: usize,
    vertex: usize,
    position: Vec3,
}

/// The outermost vertices on each of the foot's bones.
fn drawn_marks(stance: &Stance, leg: Leg, followers: &[Follower]) -> Vec<Mark> {
    let meshes = &stance.actor.rig.meshes;
    let is_of_foot = foot_nodes(stance, leg, followers);

    let mut vertices_by_bone = BTreeMap::<usize, Vec<RestingVertex>>::new();
    for (index, mesh) in meshes.iter().enumerate() {
        let palette = mesh.skin.palette(&stance.rest.pose);
        for vertex in mesh.drawn_vertices().filter(|&vertex| is_of_foot[mesh.dominant_node(vertex)]) {
            let position = skin_point(mesh.positions[vertex], mesh.influences.of(vertex), &palette);
            let resting = RestingVertex { mesh: index, vertex, position };
            vertices_by_bone.entry(mesh.dominant_node(vertex)).or_default().push(resting);
        }
    }

    let mut marks = Vec::new();
    for RestingVertex { mesh, vertex, .. } in vertices_by_bone.values().flat_map(|vertices| outermost(vertices)) {
        let mesh = &meshes[mesh];
        let mut shares = Vec::new();
        for influence in mesh.influences.of(vertex) {
            let point = mesh.skin.joint_from_mesh[influence.joint as usize].transform_point3(mesh.positions[vertex]);
            shares.push(Share { node: mesh.node_of(influence), weight: influence.weight, point });
        }
        marks.push(Mark { shares, standing_height: 0.0 });
    }
    marks
}

/// The vertices that are farthest along some direction to a point on a cube's surface.
fn outermost(vertices: &[RestingVertex]) -> Vec<RestingVertex> {
    /// Steps from the cube's middle to a face. Its 386 directions find a foot's lowest point to about 2 mm.
    const STEPS: i32 = 4;

    let positions: Vec<Vec3> = vertices.iter().map(|vertex| vertex.position).collect();
    let tree = SupportTree::new(&positions);

    let mut kept = Vec::new();
    for x in -STEPS..=STEPS {
        for y in -STEPS..=STEPS {
            for z in -STEPS..=STEPS {
                let point = IVec3::new(x, y, z);
                if point.abs().max_element() == STEPS {
                    kept.push(tree.extreme(point.as_vec3()));
                }
            }
        }
    }
    kept.sort_unstable();
    kept.dedup();
    kept.into_iter().map(|index| vertices[index]).collect()
}

fn joint_marks(stance: &Stance, leg: Leg, floor_y: f32) -> Vec<Mark> {
    let standing = stance.standing_frame(leg);
    let is_of_foot = foot_nodes(stance, leg, &[]);

    let mut marks = Vec::new();
    for node in (0..is_of_foot.len()).filter(|&node| is_of_foot[node]) {
        let usual_share = if node == leg.ankle { USUAL_ANKLE_HEIGHT } else { USUAL_TOE_HEIGHT };
        let standing_height =
            standing.map_or(usual_share * stance.leg_length, |frame| frame.position(node).y - floor_y);
        marks.push(Mark { shares: vec![Share { node, weight: 1.0, point: Vec3::ZERO }], standing_height });
    }
    marks
}
