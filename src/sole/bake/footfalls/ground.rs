//! How the ground moves in a clip, and how fast the character travels over it.
//!
//! If the character travels, the ground is still, and feet that do not keep up with it slide. If it stays in place, the
//! ground has the one velocity that most of the low contacts agree on.

use glam::Vec3;

use super::contact::Tick;
use super::{FootInClip, NEAR_FLOOR, Setting};
use crate::geometry::part_way_up;
use crate::rig::FRAMES_PER_SECOND;

/// In rig heights a second. A slower ground is still.
const LEAST_SPEED: f32 = 0.04;
/// Two velocities agree within half of that, and this share of the speed.
const AGREEMENT_SHARE: f32 = 0.25;
/// A moving ground needs this share of the low contacts to agree with it.
const LEAST_AGREEING: f32 = 0.3;
/// A clip that floats by up to this share of the rig's height still has a ground.
const MOST_FLOAT: f32 = 0.1;
/// How many velocities are tried.
const MOST_CANDIDATES: usize = 200;
/// In rig heights a second. A character travels if it is faster than this, or than this share of its feet's speed.
const TRAVELLING_SPEED: f32 = 0.08;
const TRAVELLING_SHARE: f32 = 0.3;

/// In world units a second.
#[derive(Clone, Copy)]
pub(super) struct GroundMotion {
    /// Through the world.
    pub velocity: Vec3,
    /// Of the character over the ground.
    pub speed: f32,
}

pub(super) fn find(feet: &[FootInClip], hips: &[Vec3], ticks_by_foot: &[Vec<Tick>], setting: &Setting) -> GroundMotion {
    let own_speed = travelling_speed(feet, hips, setting);
    if let Some(velocity) = agreed_velocity(ticks_by_foot, setting)
        && velocity.length() >= LEAST_SPEED * setting.rig_height
        && own_speed < (TRAVELLING_SPEED * setting.rig_height).min(TRAVELLING_SHARE * velocity.length())
    {
        return GroundMotion { velocity, speed: velocity.length() };
    }
    GroundMotion { velocity: Vec3::ZERO, speed: own_speed }
}

/// Whether the clip ends with the feet placed as they began, apart from their travel.
pub(super) fn is_cycle(feet: &[FootInClip], setting: &Setting) -> bool {
    /// In rig heights. The last frame may fall up to a tick short of the clip's end.
    const MOST_GAP: f32 = 0.04;

    let last = feet[0].frames.len() - 1;
    let travel = middle_of_ankles(feet, last) - middle_of_ankles(feet, 0);
    feet.iter().all(|foot| {
        let moved = foot.frames[last].pose.ankle_position() - foot.frames[0].pose.ankle_position();
        moved.distance(travel) <= MOST_GAP * setting.rig_height
    })
}

/// The level point between the ankles in a frame.
fn middle_of_ankles(feet: &[FootInClip], frame: usize) -> Vec3 {
    let sum: Vec3 = feet.iter().map(|foot| foot.frames[frame].pose.ankle_position()).sum();
    sum.with_y(0.0) / feet.len() as f32
}

/// The character's mean speed through the world. It is zero for one that only shifts its weight.
fn travelling_speed(feet: &[FootInClip], hips: &[Vec3], setting: &Setting) -> f32 {
    /// In rig heights. Feet that get this far from the node over them do not hang from the hips.
    const MOST_STRAY: f32 = 0.4;
    /// In rig heights. A character whose feet stay within this has not travelled.
    const LEAST_TRAVEL: f32 = 0.06;
    /// The path is measured in legs of this long, so that swaying adds little to it.
    const LEG_SECONDS: f32 = 0.45;

    let frames = feet[0].frames;
    let ankles: Vec<Vec3> = (0..frames.len()).map(|frame| middle_of_ankles(feet, frame)).collect();
    if ankles.iter().all(|place| place.distance(ankles[0]) < LEAST_TRAVEL * setting.rig_height) {
        return 0.0;
    }

    let hips: Vec<Vec3> = hips.iter().map(|place| place.with_y(0.0)).collect();
    let stays_under_hips =
        |frame: usize| (ankles[frame] - hips[frame]).distance(ankles[0] - hips[0]) < MOST_STRAY * setting.rig_height;
    let path = if (0..frames.len()).all(stays_under_hips) { &hips } else { &ankles };

    let tick_count = frames.len() - 1;
    let has_left = path.iter().any(|place| place.distance(path[0]) >= 2.0 * LEAST_TRAVEL * setting.rig_height);
    let leg_count = if has_left { (tick_count / (LEG_SECONDS * FRAMES_PER_SECOND) as usize).max(1) } else { 1 };
    let corner = |leg: usize| path[leg * tick_count / leg_count];
    let length: f32 = (0..leg_count).map(|leg| corner(leg).distance(corner(leg + 1))).sum();
    length / (frames[tick_count].seconds - frames[0].seconds)
}

/// The median of the largest set of low contacts that move alike.
fn agreed_velocity(ticks_by_foot: &[Vec<Tick>], setting: &Setting) -> Option<Vec3> {
    let ticks = || ticks_by_foot.iter().flatten();
    let lowest_y = ticks().map(|tick| tick.y).reduce(f32::min)?;
    let level = lowest_y.clamp(setting.floor_y, setting.floor_y + MOST_FLOAT * setting.rig_height);
    let is_low = |tick: &&Tick| tick.y <= level + NEAR_FLOOR * setting.rig_height;
    let velocities: Vec<Vec3> = ticks().filter(is_low).map(|tick| tick.velocity).collect();

    let agreeing_with = |candidate: Vec3| {
        let reach = LEAST_SPEED / 2.0 * setting.rig_height + AGREEMENT_SHARE * candidate.length();
        velocities.iter().copied().filter(move |velocity| velocity.distance(candidate) <= reach)
    };
    let candidates = velocities.iter().step_by(velocities.len().div_ceil(MOST_CANDIDATES).max(1));
    let best = candidates.max_by_key(|&&candidate| agreeing_with(candidate).count())?;
    if (agreeing_with(*best).count() as f32) < LEAST_AGREEING * velocities.len() as f32 {
        return None;
    }

    let along =
        |axis: usize, share: f32| part_way_up(agreeing_with(*best).map(|velocity| velocity[axis]).collect(), share);
    let mut velocity = Vec3::new(along(0, 0.5)?, 0.0, along(2, 0.5)?);

    // Where a good part of the contacts go straight along an axis, so does the ground. A foot that drifts to one side
    // then counts as sliding, and does not turn the ground.
    let across = if velocity.x.abs() < velocity.z.abs() { 0 } else { 2 };
    velocity[across] = 0.0_f32.max(along(across, 0.25)?).min(along(across, 0.75)?);
    Some(velocity)
}
