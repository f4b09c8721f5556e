//! How a humanoid stands in its file: which way is up, which way it faces, and whether it rests in a neutral pose.
//!
//! A neutral pose is a symmetric standing one, such as an A-pose or a T-pose. A file of clips alone often rests in a
//! frame of its clip instead.

use std::cell::OnceCell;
use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Vec3};

use super::actor::Actor;
use super::placer::{Frame, Placer};
use crate::rig::humanoid::{Leg, LowerBody, Part, Roles};
use crate::rig::names::NamedSide;
use crate::rig::{UpAxis, apparent_up_axis};

pub(super) struct Stance<'a> {
    pub actor: &'a Actor<'a>,
    pub roles: Roles,
    pub body: LowerBody,
    pub up_axis: UpAxis,
    /// Standing up, as the clips do with `up_axis` up.
    pub rest: Frame,
    pub rests_in_neutral: bool,
    frames: OnceCell<Vec<Frame>>,
    /// Turns the rest pose to face +Z.
    pub to_forward: Mat3,
    /// From the hip joint to the ankle, when straight.
    pub leg_length: f32,
}

impl<'a> Stance<'a> {
    /// `None` unless the roles make a humanoid whose legs have a length.
    pub fn of(actor: &'a Actor<'a>, roles: Roles) -> Option<Self> {
        let body = roles.lower_body()?;
        let length_of =
            |leg: Leg| actor.rest.offset(leg.hip, leg.knee).length() + actor.rest.offset(leg.knee, leg.ankle).length();
        let leg_length = length_of(body.legs[0]).midpoint(length_of(body.legs[1]));
        if !leg_length.is_normal() {
            return None;
        }

        let is_a_frame = actor.skin.is_empty() && is_in_action(&actor.rest, &roles, body);
        let rests_in_neutral = is_symmetric(&actor.rest, &roles, body) && !is_a_frame;

        // A keyed armature may stand up a body that rests on its back.
        let set_axis = actor.skeleton.up_axis;
        let lies_down = rests_in_neutral && !is_upright(&actor.rest, body);
        let rest_axis = if lies_down { apparent_up_axis(actor.rig).unwrap_or(set_axis) } else { set_axis };
        let up_axis = if starts_upright(actor, body) { set_axis } else { rest_axis };
        let rest = Placer::new(actor.skeleton, rest_axis).frame;
        let to_forward = turn_to_forward(leftward(&rest, body), rests_in_neutral);
        let frames = OnceCell::new();
        Some(Self { actor, roles, body, up_axis, rest, rests_in_neutral, frames, to_forward, leg_length })
    }

    /// Some frames of its own clips. They are sampled on first use, since a target that rests in neutral needs none.
    pub fn frames(&self) -> &[Frame] {
        self.frames.get_or_init(|| self.actor.sample_frames(self.up_axis))
    }

    /// The frame in which this foot is likeliest to be flat on the floor: the one where its joints are lowest. `None`
    /// if it never comes down flat to a floor at zero.
    pub fn standing_frame(&self, leg: Leg) -> Option<&Frame> {
        /// As a share of the leg's length.
        const HIGHEST_ANKLE: f32 = 0.25;
        /// The way from the ankle to the toes of a flat foot drops by less than this share of its length.
        const STEEPEST_FOOT: f32 = 0.8;

        if self.rests_in_neutral {
            return Some(&self.rest);
        }
        let height = |frame: &Frame| frame.position(leg.ankle).y + frame.position(leg.toes.unwrap_or(leg.ankle)).y;
        let is_upright = |frame: &&Frame| frame.offset(leg.ankle, leg.knee).normalize_or_zero().y > 0.5;
        let upright = self.frames().iter().chain([&self.rest]).filter(is_upright);
        let lowest = upright.min_by(|a, b| height(a).total_cmp(&height(b)))?;
        let is_pointed =
            leg.toes.is_some_and(|toes| lowest.offset(toes, leg.ankle).normalize_or_zero().y > STEEPEST_FOOT);
        let is_down = lowest.position(leg.ankle).y < HIGHEST_ANKLE * self.leg_length;
        (is_down && !is_pointed).then_some(lowest)
    }
}

/// The way from the right hip joint to the left.
pub(super) fn leftward(frame: &Frame, body: LowerBody) -> Vec3 {
    frame.offset(body.legs[1].hip, body.legs[0].hip)
}

pub(super) fn between_hips(frame: &Frame, body: LowerBody) -> Vec3 {
    frame.position(body.legs[0].hip).midpoint(frame.position(body.legs[1].hip))
}

/// The way from between the ankles to between the hip joints.
pub(super) fn up_the_legs(frame: &Frame, body: LowerBody) -> Vec3 {
    let [left, right] = body.legs.map(|leg| frame.offset(leg.ankle, leg.hip));
    left.midpoint(right)
}

/// Whether each joint of the limbs is the mirror image of its twin.
pub(super) fn is_symmetric(frame: &Frame, roles: &Roles, body: LowerBody) -> bool {
    /// As a share of the legs' length.
    const MOST_DIFFERENCE: f32 = 0.05;

    let normal = leftward(frame, body).normalize_or(Vec3::X);
    let middle = between_hips(frame, body);
    let most_distance = MOST_DIFFERENCE * up_the_legs(frame, body).length();
    Part::LEG.into_iter().chain(Part::ARM).all(|part| match NamedSide::BOTH.map(|side| roles.get(part.on(side))) {
        [Some(left), Some(right)] => {
            (frame.position(left) - middle).reflect(normal).distance(frame.position(right) - middle) < most_distance
        }
        _ => true,
    })
}

/// Whether the knees or the elbows are well bent, or the arms hang, as in no pose that a skeleton is built in.
fn is_in_action(frame: &Frame, roles: &Roles, body: LowerBody) -> bool {
    const MOST_BEND_DEGREES: f32 = 50.0;
    const LEAST_ARM_RAISE_DEGREES: f32 = 20.0;

    let bones_of = |parts: [Part; 3]| {
        let [top, middle, end] = parts.map(|part| roles.get(part.on(NamedSide::Left)));
        Some([frame.offset(top?, middle?), frame.offset(middle?, end?)])
    };
    let is_bent = |[upper, lower]: [Vec3; 2]| upper.angle_between(lower).to_degrees() > MOST_BEND_DEGREES;
    let hangs =
        |[upper, _]: [Vec3; 2]| upper.angle_between(-up_the_legs(frame, body)).to_degrees() < LEAST_ARM_RAISE_DEGREES;
    bones_of(Part::LEG).is_some_and(is_bent) || bones_of(Part::ARM).is_some_and(|arm| is_bent(arm) || hangs(arm))
}

fn is_upright(frame: &Frame, body: LowerBody) -> bool {
    up_the_legs(frame, body).normalize_or_zero().y > std::f32::consts::FRAC_1_SQRT_2
}

/// Whether the rig's first clip starts on its feet, with the up axis that is set.
fn starts_upright(actor: &Actor, body: LowerBody) -> bool {
    let Some(clip) = actor.rig.clips.first() else { return false };
    is_upright(Placer::new(actor.skeleton, actor.skeleton.up_axis).play(clip, clip.start_seconds()), body)
}

/// The turn about Y that takes `leftward` to +X. It is rounded to a quarter turn, unless the pose is neutral and is
/// clearly not square to the world.
fn turn_to_forward(leftward: Vec3, is_neutral: bool) -> Mat3 {
    const MOST_ROUNDED_DEGREES: f32 = 10.0;

    let radians = leftward.z.atan2(leftward.x);
    let rounded = (radians / FRAC_PI_2).round() * FRAC_PI_2;
    let is_askew = is_neutral && (radians - rounded).abs().to_degrees() > MOST_ROUNDED_DEGREES;
    Mat3::from_rotation_y(if is_askew { radians } else { rounded })
}
