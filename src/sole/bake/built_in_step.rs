//! A built-in step, so that a rig with no clips has something to be measured on.

use glam::{Quat, Vec3};

use super::tracked_foot::TrackedFoot;
use crate::rig::{Channel, Clip, FRAMES_PER_SECOND, Property, Rig};

/// The frame, the ankle's angle and the toes' angle, in degrees with the toes down as positive:
/// heel strike, flat, heel off with the toes on the ground, toe off, and back.
const STAGES: [(usize, f32, f32); 6] =
    [(0, -25.0, 0.0), (8, 0.0, 0.0), (14, 0.0, 0.0), (26, 45.0, -45.0), (32, 60.0, -15.0), (45, -25.0, 0.0)];

/// Rolls every foot from heel to toe, and lifts the rig so that it stays on the ground.
pub(super) fn clip(rig: &Rig, feet: &[TrackedFoot], forward: Vec3) -> Clip {
    let (skeleton, rest) = (&rig.skeleton, rig.rest_pose());
    let mut angles = vec![(STAGES[0].1, STAGES[0].2)];
    for pair in STAGES.windows(2) {
        let [(start, ankle, toes), (end, next_ankle, next_toes)] = [pair[0], pair[1]];
        let eased =
            (1..=end - start).map(|step| 0.5 - 0.5 * (std::f32::consts::PI * step as f32 / (end - start) as f32).cos());
        angles.extend(eased.map(|u| (ankle + u * (next_ankle - ankle), toes + u * (next_toes - toes))));
    }
    let seconds: Vec<f32> = (0..angles.len()).map(|frame| frame as f32 / FRAMES_PER_SECOND).collect();
    let pitch = |node: usize, degrees_of: fn(&(f32, f32)) -> f32| {
        let world_from_parent =
            skeleton.parent(node).map_or(glam::Mat4::IDENTITY, |parent| rest.world_from_node[parent]);
        let axis = (world_from_parent.inverse().transform_vector3(Vec3::Y.cross(forward))
            * world_from_parent.determinant().signum())
        .normalize_or(Vec3::X);
        let keys = angles.iter().flat_map(|angles| {
            (Quat::from_axis_angle(axis, degrees_of(angles).to_radians()) * skeleton.nodes[node].rest.rotation)
                .to_array()
        });
        Channel::linear(node, Property::Rotation, seconds.clone(), keys.collect())
    };
    let ankles = feet.iter().map(|foot| pitch(foot.root.node, |angles| angles.0));
    let toes = feet.iter().flat_map(|foot| &foot.toes).map(|&toe| pitch(toe, |angles| angles.1));
    let mut rolling = Clip::new("heel to toe (built in)".into(), ankles.chain(toes).collect());

    let floor = feet.iter().map(|foot| foot.rest.drawn_y).fold(f32::INFINITY, f32::min);
    let lift_at = |&seconds: &f32| {
        let pose = rig.pose(&rolling, seconds);
        feet.iter()
            .map(|foot| floor - foot.mesh.drawn_height(&foot.mesh.pose(&pose), Vec3::Y))
            .reduce(f32::max)
            .unwrap_or(0.0)
    };
    let lifts: Vec<f32> = seconds.iter().map(lift_at).collect();
    let holds_a_foot = |&node: &usize| {
        skeleton.parent(node).is_none() && feet.iter().any(|foot| skeleton.contains(node, foot.root.node))
    };
    for top in (0..skeleton.nodes.len()).filter(holds_a_foot) {
        let keys = lifts.iter().flat_map(|&lift| (skeleton.nodes[top].rest.translation + Vec3::Y * lift).to_array());
        rolling.channels.push(Channel::linear(top, Property::Translation, seconds.clone(), keys.collect()));
    }
    rolling
}
