//! For the study's tests: one leg with a box for a foot, whose every measure follows from arithmetic.
//!
//! The rig is 1.8 m tall, faces +Z and stands on y = 0. Lengths are in metres. Its only clip tips the toes down,
//! evenly over one second.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

use super::SoleStudy;
use crate::Progress;
use crate::rig::{Channel, Clip, Influence, Influences, Mesh, Node, Property, Rig, Skeleton, Skin, Transform};
use crate::sole::{FootChoice, SoleSettings, Subject};

pub const ANKLE_HEIGHT: f32 = 0.08;
/// How far the box reaches ahead of the ankle.
pub const TOE_LENGTH: f32 = 0.2;
/// The share of the box's weight that is on the shin; the rest is on the foot.
pub const SHIN_WEIGHT: f32 = 0.4;
/// The ankle's turn at the end of the clip.
pub const END_DEGREES: f32 = 30.0;

/// A vertex inside the box. The box's corners are vertices 0 to 7, both in the mesh and in the foot.
pub const INNER_VERTEX: u32 = 8;
/// Another vertex inside the box. Its heaviest weight is under one half, so the default settings drop it.
pub const LIGHT_VERTEX: u32 = 9;
/// The only triangle that is not on the foot.
pub const BODY_TRIANGLE: [u32; 3] = [10, 11, 12];
const FOOT_TRIANGLES: [[u32; 3]; 4] = [[0, 1, 2], [3, 4, 5], [5, 6, 7], [7, INNER_VERTEX, LIGHT_VERTEX]];

/// Each node is the child of the one before it, and is the skin's joint of the same index.
const NODE_NAMES: [&str; 3] = ["thigh", "shin", "foot"];
const NODE_POSITIONS: [Vec3; 3] =
    [Vec3::new(0.0, 0.9, 0.0), Vec3::new(0.0, 0.5, 0.03), Vec3::new(0.0, ANKLE_HEIGHT, 0.0)];
const THIGH: u32 = 0;
const SHIN: u32 = 1;
const FOOT: u32 = 2;

pub fn rig() -> Arc<Rig> {
    let end_rotation = Quat::from_rotation_x(END_DEGREES.to_radians());
    let keys = [Quat::IDENTITY.to_array(), end_rotation.to_array()].concat();
    let channel = Channel::linear(FOOT as usize, Property::Rotation, vec![0.0, 1.0], keys);
    let clip = Clip::new("toes down".into(), vec![channel]);
    Arc::new(Rig::new(skeleton(), vec![mesh()], vec![clip]))
}

/// The one foot, as `left`.
pub fn subject() -> Subject {
    Subject { find_feet: false, feet: vec![FootChoice::new("left", "foot")], ..Subject::default() }
}

pub fn study(settings: &SoleSettings) -> SoleStudy {
    SoleStudy::run(&rig(), &subject(), settings, &Progress::default()).unwrap()
}

/// A study with the default settings and no clip, so that the foot is measured on the built-in step.
pub fn study_at_rest() -> SoleStudy {
    let no_clips = Subject { only_clips: Some(Vec::new()), ..subject() };
    SoleStudy::run(&rig(), &no_clips, &SoleSettings::default(), &Progress::default()).unwrap()
}

/// How far under the floor a rigid point on the box's front bottom edge is, with the toes down by this much.
pub fn rigid_toe_depth_mm(degrees: f32) -> f32 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    // After the turn, the edge is `ANKLE_HEIGHT * cos + TOE_LENGTH * sin` below the ankle.
    1000.0 * (ANKLE_HEIGHT * cos + TOE_LENGTH * sin - ANKLE_HEIGHT)
}

/// The skinned error of the rigid points at the end of the clip. The shin does not move, so the drawn toe is above the
/// rigid toe by the shin's weight times the rigid toe's depth.
pub fn worst_error_mm() -> f32 {
    SHIN_WEIGHT * rigid_toe_depth_mm(END_DEGREES)
}

/// Asserts that two lengths agree to 0.005 mm, which allows for rounding in `f32`.
#[track_caller]
pub fn assert_near_mm(actual_mm: f32, expected_mm: f32) {
    assert!((actual_mm - expected_mm).abs() < 0.005, "{actual_mm} mm is not {expected_mm} mm");
}

fn skeleton() -> Skeleton {
    let mut nodes = Vec::new();
    let mut parent_position = Vec3::ZERO;
    for (index, position) in NODE_POSITIONS.into_iter().enumerate() {
        let rest = Transform { translation: position - parent_position, rotation: Quat::IDENTITY, scale: Vec3::ONE };
        nodes.push(Node { is_bone: true, ..Node::new(NODE_NAMES[index].into(), index.checked_sub(1), rest) });
        parent_position = position;
    }
    Skeleton::new(nodes).unwrap()
}

/// The box's eight corners, then [`INNER_VERTEX`] and [`LIGHT_VERTEX`], then the corners of [`BODY_TRIANGLE`].
fn mesh() -> Mesh {
    let mut positions = Vec::new();
    let mut influences = Influences::default();
    let mut add_vertex = |position: Vec3, weights: &[Influence]| {
        positions.push(position);
        influences.push(weights.iter().copied(), THIGH);
    };
    let on = |joint, weight| Influence { joint, weight };

    let box_weights = [on(FOOT, 1.0 - SHIN_WEIGHT), on(SHIN, SHIN_WEIGHT)];
    for z in [TOE_LENGTH, -0.06] {
        for y in [0.0, 0.1] {
            for x in [-0.05, 0.05] {
                add_vertex(Vec3::new(x, y, z), &box_weights);
            }
        }
    }
    add_vertex(Vec3::new(0.0, 0.05, 0.05), &box_weights);
    add_vertex(Vec3::new(0.0, 0.05, 0.0), &[on(FOOT, 0.4), on(SHIN, 0.3), on(THIGH, 0.3)]);
    for corner in [Vec3::new(-0.2, 0.9, 0.0), Vec3::new(0.2, 0.9, 0.0), Vec3::new(0.0, 1.8, 0.0)] {
        add_vertex(corner, &[on(THIGH, 1.0)]);
    }

    let mut triangles = FOOT_TRIANGLES.to_vec();
    triangles.push(BODY_TRIANGLE);
    let joint_from_mesh = NODE_POSITIONS.iter().map(|&position| Mat4::from_translation(-position)).collect();
    let skin = Arc::new(Skin { joints: (0..NODE_NAMES.len()).collect(), joint_from_mesh });
    Mesh { label: "Leg".into(), positions, triangles, skinned: true, skin, influences, ..Mesh::default() }
}
