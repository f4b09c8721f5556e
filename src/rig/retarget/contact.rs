//! Keeps a retargeted humanoid's feet as far from the floor as the source's are, to scale.
//!
//! The hips do most of it. They can suit only one foot, so the legs swing a little, and a foot that is longer or
//! shorter than the source's tilts less or more. A foot's tilt is the angle between its own up and the world's.

use glam::{Mat3, Vec3, Vec3Swizzles};

use super::followers::move_followers;
use super::placer::{Frame, Placer};
use super::plan::Plan;
use super::stance::between_hips;
use super::underfoot::Underfoot;
use crate::rig::humanoid::{Leg, LowerBody};

/// A thigh or a shin is swung no farther than this from the source's.
const MOST_SWING_DEGREES: f32 = 5.0;

/// Heights below are shares of the leg's length. A foot this far over the other has no say in the hips' height.
const LIFTED_HEIGHT: f32 = 0.08;

/// A foot that the source holds lower than this is tilted to reach the floor.
const PLANTED_HEIGHT: f32 = 0.04;

/// To do so it gains at most this much tilt.
const MOST_ADDED_DEGREES: f32 = 12.0;

/// A foot that digs into the floor loses at most this much.
const MOST_LOST_DEGREES: f32 = 40.0;

/// A foot with this tilt has half the say of a flat one, since its height then depends on its length.
const HALF_SAY_DEGREES: f32 = 10.0;

pub(super) struct Contact {
    pub source_body: LowerBody,
    pub target_body: LowerBody,
    pub source_feet: Underfoot,
    pub target_feet: Underfoot,
    /// The target's.
    pub leg_length: f32,
    /// For each node of the target, the way that is up in its own axes when it stands.
    pub standing_ups: Vec<Vec3>,
}

/// One frame's work. Each pair is the left foot's and the right's.
struct Footwork<'a, 'b> {
    contact: &'a Contact,
    plan: &'a Plan<'a>,
    target: &'a mut Placer<'b>,
    wanted_heights: [f32; 2],
}

impl Contact {
    /// Puts the target's hip joints over the source's, and its feet at their heights.
    pub fn keep(&self, plan: &Plan, source: &Frame, target: &mut Placer) {
        let wanted_heights = self.source_feet.heights(source).map(|height| plan.placement.size_ratio * height);
        let wanted_hips = plan.placement.point(between_hips(source, self.source_body));
        let mut footwork = Footwork { contact: self, plan, target, wanted_heights };

        footwork.level_feet();
        let step = wanted_hips - between_hips(&footwork.target.frame, self.target_body);
        footwork.move_hips(step.with_y(footwork.rise_for_planted_feet()));
        for foot in 0..2 {
            footwork.tilt_to_the_floor(foot);
        }
        footwork.move_hips(Vec3::Y * footwork.rise_out_of_the_floor());
    }
}

impl Footwork<'_, '_> {
    fn heights(&self) -> [f32; 2] {
        self.contact.target_feet.heights(&self.target.frame)
    }

    /// From 1 for the lower foot, or one that is about as low, to 0 for one that is lifted.
    fn nearness(&self, foot: usize) -> f32 {
        let lowest = self.wanted_heights[0].min(self.wanted_heights[1]).max(0.0);
        let lifted_share = (self.wanted_heights[foot] - lowest) / (LIFTED_HEIGHT * self.contact.leg_length);
        (2.0 * (1.0 - lifted_share)).clamp(0.0, 1.0)
    }

    fn up_of(&self, node: usize) -> Vec3 {
        self.target.frame.axes[node] * self.contact.standing_ups[node]
    }

    /// Swings the legs so that the feet differ in height as wanted.
    fn level_feet(&mut self) {
        let heights = self.heights();
        let left_rise = (self.wanted_heights[0] - heights[0]) - (self.wanted_heights[1] - heights[1]);

        // The least swings that do it are in proportion to each bone's lever: its length as seen from above. The
        // damping keeps upright legs, which no swing would help, from flicking about.
        let [left, right] = self.contact.target_body.legs;
        let bones = [bones_of(&self.target.frame, left), bones_of(&self.target.frame, right)];
        let lever_sum: f32 = bones.as_flattened().iter().map(|bone| bone.xz().length_squared()).sum();
        let damping = (0.05 * self.contact.leg_length).powi(2);
        let radians_per_lever = self.nearness(0) * self.nearness(1) * left_rise / (lever_sum + damping);

        self.swing_leg(left, radians_per_lever);
        self.swing_leg(right, -radians_per_lever);
    }

    /// Swings the thigh and the shin up, or down for a negative amount. The foot keeps its tilt.
    fn swing_leg(&mut self, leg: Leg, radians_per_lever: f32) {
        let most_radians = MOST_SWING_DEGREES.to_radians();
        let [thigh_swing, shin_swing] = bones_of(&self.target.frame, leg).map(|bone| {
            let radians = (radians_per_lever * bone.xz().length()).clamp(-most_radians, most_radians);
            toward_up(bone, radians)
        });

        let axes = &self.target.frame.axes;
        let wanted = [thigh_swing * axes[leg.hip], shin_swing * axes[leg.knee], axes[leg.ankle]];
        self.aim_all(&[leg.hip, leg.knee, leg.ankle], &wanted);
    }

    /// What the feet ask of the hips, each by its say.
    fn rise_for_planted_feet(&self) -> f32 {
        let heights = self.heights();
        let mut rise_sum = 0.0;
        let mut say_sum = 0.0;
        for (foot, leg) in self.contact.target_body.legs.into_iter().enumerate() {
            let tilt_degrees = self.up_of(leg.ankle).angle_between(Vec3::Y).to_degrees();
            let say = self.nearness(foot) / (1.0 + (tilt_degrees / HALF_SAY_DEGREES).powi(2));
            rise_sum += say * (self.wanted_heights[foot] - heights[foot]);
            say_sum += say;
        }
        rise_sum / say_sum
    }

    /// Flattens a foot that digs into the floor, or tilts a planted one further if it falls short.
    fn tilt_to_the_floor(&mut self, foot: usize) {
        const STEP_COUNT: usize = 3;
        /// The slope of the foot's height is taken over this much to each side, which smooths out its corners.
        const PROBE_RADIANS: f32 = 0.1;
        /// These two are shares of the leg's length. A tilt with less lever than this does little, and is used little.
        const DAMPING_LEVER: f32 = 0.03;
        const NEAR_ENOUGH: f32 = 1e-4;

        let wanted = self.wanted_heights[foot];
        let height = self.heights()[foot];
        let planted_share = (2.0 * (1.0 - wanted / (PLANTED_HEIGHT * self.contact.leg_length))).clamp(0.0, 1.0);
        let goal =
            if height < wanted { wanted.min(height.max(0.0)) } else { height + planted_share * (wanted - height) };
        if (goal - height).abs() < NEAR_ENOUGH * self.contact.leg_length {
            return;
        }

        let leg = self.contact.target_body.legs[foot];
        let nodes: Vec<usize> = [Some(leg.ankle), leg.toes].into_iter().flatten().collect();
        let tilted_axes: Vec<Mat3> = nodes.iter().map(|&node| self.target.frame.axes[node]).collect();
        let ups: Vec<Vec3> = nodes.iter().map(|&node| self.up_of(node)).collect();

        let tilt_radians = ups[0].angle_between(Vec3::Y).max(PROBE_RADIANS);
        let damping = (DAMPING_LEVER * self.contact.leg_length).powi(2);

        // The toes lose the same share of their own tilt.
        let mut height_when_flatter_by = |radians: f32| {
            let share = radians / tilt_radians;
            let flattened = |(axes, &up): (&Mat3, &Vec3)| toward_up(up, share * up.angle_between(Vec3::Y)) * *axes;
            self.aim_all(&nodes, &tilted_axes.iter().zip(&ups).map(flattened).collect::<Vec<Mat3>>());
            self.heights()[foot]
        };

        // Past its lowest angle a foot rises again. It has no lever there, and is left as it is.
        let rise = height_when_flatter_by(PROBE_RADIANS) - height_when_flatter_by(-PROBE_RADIANS);
        let lever = (rise / (2.0 * PROBE_RADIANS)).max(0.0);
        let most_lost_radians = MOST_LOST_DEGREES.to_radians().min(tilt_radians);
        let mut radians = 0.0;
        let mut shortfall = goal - height;
        for _ in 0..STEP_COUNT {
            radians += shortfall * lever / (lever * lever + damping);
            radians = radians.clamp(-MOST_ADDED_DEGREES.to_radians(), most_lost_radians);
            shortfall = goal - height_when_flatter_by(radians);
        }
    }

    /// How far the hips must rise for no foot to be deeper in the floor than the source's deepest.
    fn rise_out_of_the_floor(&self) -> f32 {
        let [left, right] = self.heights();
        let deepest_wanted = self.wanted_heights[0].min(self.wanted_heights[1]).min(0.0);
        (deepest_wanted - left.min(right)).max(0.0)
    }

    /// Gives each node its axes. Parents come first.
    fn aim_all(&mut self, nodes: &[usize], axes: &[Mat3]) {
        for (&node, &axes) in nodes.iter().zip(axes) {
            self.target.aim(node, axes);
            self.target.place_subtree(node);
        }
        move_followers(self.plan, self.target);
    }

    fn move_hips(&mut self, step: Vec3) {
        let hips = self.contact.target_body.hips;
        self.target.move_by(hips, step);
        self.target.place_subtree(hips);
        move_followers(self.plan, self.target);
    }
}

/// The thigh and the shin, each from its joint to the next.
fn bones_of(frame: &Frame, leg: Leg) -> [Vec3; 2] {
    [frame.offset(leg.hip, leg.knee), frame.offset(leg.knee, leg.ankle)]
}

/// The rotation that turns a direction toward +Y by this angle.
fn toward_up(direction: Vec3, radians: f32) -> Mat3 {
    direction.cross(Vec3::Y).try_normalize().map_or(Mat3::IDENTITY, |axis| Mat3::from_axis_angle(axis, radians))
}
