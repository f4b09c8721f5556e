//! Keeps a retargeted humanoid's feet as far from the floor as the source's are, to scale.

use glam::{Mat3, Vec3, Vec3Swizzles};

use super::placer::{Frame, Placer};
use super::underfoot::Underfoot;
use crate::rig::humanoid::{Leg, LowerBody};

/// A thigh or a shin is swung no farther than this from the source's, to bring its foot to its height.
const MOST_SWING_DEGREES: f32 = 4.5;

/// A foot has less say in the hips' height the farther it is over the other, and none from this share of the leg.
const LIFTED_SHARE: f32 = 0.08;

pub(super) struct Contact {
    pub source_body: LowerBody,
    pub target_body: LowerBody,
    pub source_feet: Underfoot,
    pub target_feet: Underfoot,
    /// The target's.
    pub leg_length: f32,
}

impl Contact {
    /// Swings the legs so that the feet differ in height as wanted. The hips then have one error to take up.
    pub fn level_feet(&self, target: &mut Placer, wanted_heights: [f32; 2]) {
        let heights = self.target_feet.heights(&target.frame);
        let left_over_right = wanted_heights[0] - wanted_heights[1];
        let say = (1.0 - left_over_right.abs() / (LIFTED_SHARE * self.leg_length)).max(0.0);
        let left_rise = left_over_right - (heights[0] - heights[1]);

        // The least swings that do it are in proportion to each bone's lever: its length as seen from above. The
        // damping keeps upright legs, which no swing would help, from flicking about.
        let levers = self.target_body.legs.map(|leg| bones_of(&target.frame, leg).map(|bone| bone.xz().length()));
        let damping = (0.05 * self.leg_length).powi(2);
        let lever_sum: f32 = levers.as_flattened().iter().map(|lever| lever * lever).sum();
        let radians_per_lever = say.sqrt() * left_rise / (lever_sum + damping);

        let [left, right] = self.target_body.legs;
        swing_leg(target, left, radians_per_lever);
        swing_leg(target, right, -radians_per_lever);
    }

    /// How far the hips must rise for the lower foot to be as high as wanted.
    pub fn rise_of_hips(&self, target: &Frame, wanted_heights: [f32; 2]) -> f32 {
        let [left, right] = self.target_feet.heights(target);
        wanted_heights[0].min(wanted_heights[1]) - left.min(right)
    }
}

/// The thigh and the shin, each from its joint to the next.
fn bones_of(frame: &Frame, leg: Leg) -> [Vec3; 2] {
    [frame.offset(leg.hip, leg.knee), frame.offset(leg.knee, leg.ankle)]
}

/// Swings the thigh and the shin up, or down for a negative amount. The foot keeps its tilt.
fn swing_leg(target: &mut Placer, leg: Leg, radians_per_lever: f32) {
    let most_radians = MOST_SWING_DEGREES.to_radians();
    let [thigh_swing, shin_swing] = bones_of(&target.frame, leg).map(|bone| {
        let radians = (radians_per_lever * bone.xz().length()).clamp(-most_radians, most_radians);
        bone.cross(Vec3::Y).try_normalize().map_or(Mat3::IDENTITY, |axis| Mat3::from_axis_angle(axis, radians))
    });

    let axes = &target.frame.axes;
    let wanted = [thigh_swing * axes[leg.hip], shin_swing * axes[leg.knee], axes[leg.ankle]];
    for (node, axes) in [leg.hip, leg.knee, leg.ankle].into_iter().zip(wanted) {
        target.aim(node, axes);
        target.place_subtree(node);
    }
}
