//! The built-in step: a clip that rolls the feet from heel to toe. It is made for any rig, so that a rig whose
//! clips do not move its feet still has something to be measured on.

use std::f32::consts::PI;

use glam::{Mat4, Quat, Vec3};

use super::tracked_foot::TrackedFoot;
use crate::rig::{Channel, Clip, FRAMES_PER_SECOND, Pose, Property, Rig};

const CLIP_NAME: &str = "heel to toe (built in)";

/// How the foot is pitched at one frame of the step. Toes down is positive.
#[derive(Clone, Copy)]
struct Key {
    frame: usize,
    ankle_degrees: f32,
    toe_degrees: f32,
}

/// The stages of a step. The frames between them are eased.
const STAGES: [Key; 6] = [
    // Heel strike.
    Key { frame: 0, ankle_degrees: -25.0, toe_degrees: 0.0 },
    // Flat, and held there.
    Key { frame: 8, ankle_degrees: 0.0, toe_degrees: 0.0 },
    Key { frame: 14, ankle_degrees: 0.0, toe_degrees: 0.0 },
    // Heel off, with the toes on the ground.
    Key { frame: 26, ankle_degrees: 45.0, toe_degrees: -45.0 },
    // Toe off.
    Key { frame: 32, ankle_degrees: 60.0, toe_degrees: -15.0 },
    // Back to heel strike.
    Key { frame: 45, ankle_degrees: -25.0, toe_degrees: 0.0 },
];

/// Makes the clip. It rolls every foot from heel to toe, and lifts the rig so that its lowest foot stays on the ground.
pub(super) fn clip(rig: &Rig, feet: &[TrackedFoot], forward: Vec3) -> Clip {
    let keys = key_for_every_frame();
    let seconds: Vec<f32> = keys.iter().map(|key| key.frame as f32 / FRAMES_PER_SECOND).collect();
    let ankle_degrees: Vec<f32> = keys.iter().map(|key| key.ankle_degrees).collect();
    let toe_degrees: Vec<f32> = keys.iter().map(|key| key.toe_degrees).collect();

    let rest = rig.rest_pose();
    let left = Vec3::Y.cross(forward);
    let mut channels = Vec::new();
    for foot in feet {
        channels.push(turn_channel(rig, &rest, foot.root.node, left, &seconds, &ankle_degrees));
    }
    for &toe in feet.iter().flat_map(|foot| &foot.toes) {
        channels.push(turn_channel(rig, &rest, toe, left, &seconds, &toe_degrees));
    }
    let mut step = Clip::new(CLIP_NAME.into(), channels);

    let lifts: Vec<f32> = seconds.iter().map(|&time| lift_to_floor(feet, &rig.pose(&step, time))).collect();
    for node in top_nodes_over(rig, feet) {
        step.channels.push(lift_channel(rig, node, &seconds, &lifts));
    }
    step
}

/// A key for every frame of the step. Between two stages the angles ease in and out, along half a cosine.
fn key_for_every_frame() -> Vec<Key> {
    let mut keys = vec![STAGES[0]];
    for (from, to) in STAGES.iter().zip(&STAGES[1..]) {
        let frame_count = to.frame - from.frame;
        for elapsed in 1..=frame_count {
            let eased = 0.5 - 0.5 * (PI * elapsed as f32 / frame_count as f32).cos();
            keys.push(Key {
                frame: from.frame + elapsed,
                ankle_degrees: from.ankle_degrees + eased * (to.ankle_degrees - from.ankle_degrees),
                toe_degrees: from.toe_degrees + eased * (to.toe_degrees - from.toe_degrees),
            });
        }
    }
    keys
}

/// A channel that turns a node from its rest rotation about a world axis, by `degrees[i]` at `seconds[i]`.
fn turn_channel(rig: &Rig, rest: &Pose, node: usize, world_axis: Vec3, seconds: &[f32], degrees: &[f32]) -> Channel {
    debug_assert_eq!(seconds.len(), degrees.len());
    let world_from_parent = match rig.skeleton.parent(node) {
        Some(parent) => rest.world_from_node[parent],
        None => Mat4::IDENTITY,
    };
    // Under a mirrored parent, the same turn goes the other way round.
    let handedness = world_from_parent.determinant().signum();
    let axis_in_parent = (world_from_parent.inverse().transform_vector3(world_axis) * handedness).normalize_or(Vec3::X);

    let rest_rotation = rig.skeleton.nodes[node].rest.rotation;
    let rotations =
        degrees.iter().map(|angle| Quat::from_axis_angle(axis_in_parent, angle.to_radians()) * rest_rotation);
    let values = rotations.flat_map(|rotation| rotation.to_array()).collect();
    Channel::linear(node, Property::Rotation, seconds.to_vec(), values)
}

/// A channel that raises a node with no parent from its rest position, by `lifts[i]` at `seconds[i]`.
fn lift_channel(rig: &Rig, node: usize, seconds: &[f32], lifts: &[f32]) -> Channel {
    debug_assert_eq!(seconds.len(), lifts.len());
    let rest_translation = rig.skeleton.nodes[node].rest.translation;
    let translations = lifts.iter().map(|&lift| rest_translation + Vec3::Y * lift);
    let values = translations.flat_map(|translation| translation.to_array()).collect();
    Channel::linear(node, Property::Translation, seconds.to_vec(), values)
}

/// How far the posed rig must rise for its lowest foot to be on the floor: the height of the lowest foot at rest.
fn lift_to_floor(feet: &[TrackedFoot], pose: &Pose) -> f32 {
    let floor_y = feet.iter().map(|foot| foot.rest.drawn_y).fold(f32::INFINITY, f32::min);
    let depth_under_floor = |foot: &TrackedFoot| floor_y - foot.mesh.drawn_height(&foot.mesh.pose(pose), Vec3::Y);
    feet.iter().map(depth_under_floor).reduce(f32::max).unwrap_or(0.0)
}

/// The nodes that have no parent and have a foot in their subtree.
fn top_nodes_over(rig: &Rig, feet: &[TrackedFoot]) -> Vec<usize> {
    let skeleton = &rig.skeleton;
    let holds_a_foot = |node: usize| feet.iter().any(|foot| skeleton.contains(node, foot.root.node));
    (0..skeleton.nodes.len()).filter(|&node| skeleton.parent(node).is_none() && holds_a_foot(node)).collect()
}
