//! The built-in step: a clip that rolls the feet from heel to toe. It is made for any rig, so that a rig whose
//! clips do not move its feet still has something to be measured on.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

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
    let loose_toe_degrees: Vec<f32> = keys.iter().map(|key| key.ankle_degrees + key.toe_degrees).collect();

    let rest = rig.rest_pose();
    let left = Vec3::Y.cross(forward);
    let mut channels = Vec::new();
    for foot in feet {
        channels.push(turn_channel(rig, &rest, foot.root.node, left, &seconds, &ankle_degrees));

        // A branch does not follow the ankle by itself.
        let ankle = rest.position(foot.root.node);
        for &branch in &foot.root.branches {
            let degrees = if foot.toes.contains(&branch) { &loose_toe_degrees } else { &ankle_degrees };
            channels.push(turn_channel(rig, &rest, branch, left, &seconds, degrees));

            let offset = rest.position(branch) - ankle;
            let shift_at = |angle: &f32| Quat::from_axis_angle(left, angle.to_radians()) * offset - offset;
            let shifts: Vec<Vec3> = ankle_degrees.iter().map(shift_at).collect();
            channels.push(shift_channel(rig, &rest, branch, &seconds, &shifts));
        }
    }
    for foot in feet {
        for &toe in foot.toes.iter().filter(|toe| !foot.root.branches.contains(toe)) {
            channels.push(turn_channel(rig, &rest, toe, left, &seconds, &toe_degrees));
        }
    }
    let mut step = Clip::new(CLIP_NAME.into(), channels);

    let lifts: Vec<Vec3> = seconds.iter().map(|&time| Vec3::Y * lift_to_floor(feet, &rig.pose(&step, time))).collect();
    for node in top_nodes_over(rig, feet) {
        let lift = shift_channel(rig, &rest, node, &seconds, &lifts);
        add_shift(rig, &mut step, lift);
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
    let world_from_parent = rig.skeleton.world_from_parent(rest, node);
    // Under a mirrored parent, the same turn goes the other way round.
    let handedness = world_from_parent.determinant().signum();
    let axis_in_parent = (world_from_parent.inverse().transform_vector3(world_axis) * handedness).normalize_or(Vec3::X);

    let rest_rotation = rig.skeleton.nodes[node].rest.rotation;
    let rotations =
        degrees.iter().map(|angle| Quat::from_axis_angle(axis_in_parent, angle.to_radians()) * rest_rotation);
    let values = rotations.flat_map(|rotation| rotation.to_array()).collect();
    Channel::linear(node, Property::Rotation, seconds.to_vec(), values)
}

/// A channel that moves a node from its rest position, by the world vector `shifts[i]` at `seconds[i]`.
fn shift_channel(rig: &Rig, rest: &Pose, node: usize, seconds: &[f32], shifts: &[Vec3]) -> Channel {
    debug_assert_eq!(seconds.len(), shifts.len());
    let parent_from_world = rig.skeleton.world_from_parent(rest, node).inverse();
    let rest_translation = rig.skeleton.nodes[node].rest.translation;

    let mut values = Vec::new();
    for &shift in shifts {
        let in_parent = parent_from_world.transform_vector3(shift);
        // A parent with a scale of zero cannot pass on a shift.
        let translation = if in_parent.is_finite() { rest_translation + in_parent } else { rest_translation };
        values.extend(translation.to_array());
    }
    Channel::linear(node, Property::Translation, seconds.to_vec(), values)
}

/// Adds a [`shift_channel`] to the step. If the step shifts that node already, the two shifts add up.
fn add_shift(rig: &Rig, step: &mut Clip, shift: Channel) {
    let is_same_target = |channel: &&mut Channel| channel.node == shift.node && channel.property == shift.property;
    let Some(earlier) = step.channels.iter_mut().find(is_same_target) else {
        step.channels.push(shift);
        return;
    };

    let rest_translation = rig.skeleton.nodes[shift.node].rest.translation;
    for (index, value) in earlier.values.iter_mut().enumerate() {
        *value += shift.values[index] - rest_translation[index % 3];
    }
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
    let holds_a_foot =
        |node: usize| feet.iter().flat_map(|foot| foot.root.tops()).any(|top| skeleton.contains(node, top));
    (0..skeleton.nodes.len()).filter(|&node| skeleton.parent(node).is_none() && holds_a_foot(node)).collect()
}
