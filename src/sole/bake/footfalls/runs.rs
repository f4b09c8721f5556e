//! Finds the runs of ticks in which each foot is planted.
//!
//! The test of stillness is generous, so that a foot which skates is still planted, and its slide is reported. So is a
//! foot that **bears** the body, however fast it skids: it is on the floor, and no foot there is much slower. Each run
//! is then trimmed of the ticks in which the foot is landing or leaving.

use std::ops::Range;

use super::Setting;
use super::contact::Tick;
use super::ground::GroundMotion;
use crate::geometry::part_way_up;

// Speeds are in rig heights a second, and lengths in rig heights.
/// A foot is nearly still under this speed, and this share of the ground speed.
const STILL_SPEED: f32 = 0.1;
const STILL_SHARE: f32 = 0.5;
/// A foot is on the floor up to this far over it.
const ON_FLOOR: f32 = 0.005;
/// A foot that bears the body is no more than this many times as fast as the slowest.
const BEARING_RATIO: f32 = 1.2;
/// A tick at the end of a run is landing or leaving if the foot is this far over the floor, its height changes faster
/// than this, and it is this many times as fast as it usually is when planted, and this much more.
const OFF_FLOOR: f32 = 0.0002;
const LEVEL_SPEED: f32 = 0.005;
const TRIMMED_RATIO: f32 = 2.0;
const TRIMMED_SPEED: f32 = 0.03;
/// Two runs are one if no more ticks than this lie between them, and the foot stays near the floor.
const LONGEST_SLIP: usize = 2;
/// Under this ground speed they are also one if the foot lifts by no more than this between them.
const STANDING_SPEED: f32 = 0.05;
const NO_LIFT: f32 = 0.001;
/// Over this ground speed, a foot may be planted for a single tick. In a walk, that is a swing turning back.
const RUNNING_SPEED: f32 = 1.0;

/// For each foot, its runs in order. Every foot has the same number of ticks.
pub(super) fn planted_runs(
    ticks_by_foot: &[Vec<Tick>],
    ground: GroundMotion,
    setting: &Setting,
) -> Vec<Vec<Range<usize>>> {
    let judge = Judge { ticks_by_foot, ground, setting };
    ticks_by_foot.iter().map(|ticks| judge.trimmed(ticks, judge.untrimmed_runs(ticks))).collect()
}

struct Judge<'a> {
    ticks_by_foot: &'a [Vec<Tick>],
    ground: GroundMotion,
    setting: &'a Setting,
}

impl Judge<'_> {
    /// Against the ground, in rig heights a second.
    fn speed_of(&self, tick: &Tick) -> f32 {
        tick.velocity.distance(self.ground.velocity).hypot(tick.rising_speed) / self.setting.rig_height
    }

    fn ground_speed(&self) -> f32 {
        self.ground.speed / self.setting.rig_height
    }

    fn is_on_floor(&self, tick: &Tick) -> bool {
        self.setting.is_near_floor(tick.y) && self.reaches_floor(tick)
    }

    /// Whether it is on the floor, or any depth under it.
    fn reaches_floor(&self, tick: &Tick) -> bool {
        tick.y <= self.setting.floor_y + ON_FLOOR * self.setting.rig_height
    }

    fn is_still(&self, tick: &Tick) -> bool {
        self.setting.is_near_floor(tick.y) && self.speed_of(tick) <= STILL_SPEED + STILL_SHARE * self.ground_speed()
    }

    fn bears(&self, ticks: &[Tick], index: usize) -> bool {
        let own = &ticks[index];
        let is_relieved_by = |other: &Tick| {
            self.is_still(other)
                || (self.reaches_floor(other) && BEARING_RATIO * self.speed_of(other) < self.speed_of(own))
        };
        self.is_on_floor(own) && !self.ticks_by_foot.iter().any(|ticks| is_relieved_by(&ticks[index]))
    }

    /// Whether a foot only slips in the ticks between two of its runs. `before` is the last tick of the first.
    fn only_slips(&self, before: &Tick, between: &[Tick]) -> bool {
        let highest_y = before.y.max(self.setting.floor_y) + NO_LIFT * self.setting.rig_height;
        let is_dragged = self.ground_speed() < STANDING_SPEED && between.iter().all(|tick| tick.y <= highest_y);
        (between.len() <= LONGEST_SLIP || is_dragged) && between.iter().all(|tick| self.setting.is_near_floor(tick.y))
    }

    fn untrimmed_runs(&self, ticks: &[Tick]) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for index in (0..ticks.len()).filter(|&index| self.is_still(&ticks[index]) || self.bears(ticks, index)) {
            match runs.last_mut() {
                Some(run) if self.only_slips(&ticks[run.end - 1], &ticks[run.end..index]) => run.end = index + 1,
                _ => runs.push(index..index + 1),
            }
        }
        runs
    }

    fn trimmed(&self, ticks: &[Tick], mut runs: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let speeds = runs.iter().flat_map(|run| &ticks[run.clone()]).map(|tick| self.speed_of(tick));
        let usual_speed = part_way_up(speeds.collect(), 0.4).unwrap_or(0.0);
        let is_passing = |tick: &Tick| {
            let is_level = tick.rising_speed.abs() <= LEVEL_SPEED * self.setting.rig_height;
            let is_off_floor = tick.y > self.setting.floor_y + OFF_FLOOR * self.setting.rig_height;
            is_off_floor && !is_level && self.speed_of(tick) > TRIMMED_RATIO * usual_speed + TRIMMED_SPEED
        };

        for run in &mut runs {
            run.start += ticks[run.clone()].iter().take_while(|tick| is_passing(tick)).count();
            run.end -= ticks[run.clone()].iter().rev().take_while(|tick| is_passing(tick)).count();
        }

        // A run at either end of the clip may have been cut short.
        let may_be_brief =
            |run: &Range<usize>| self.ground_speed() > RUNNING_SPEED || run.start == 0 || run.end == ticks.len();
        runs.retain(|run| {
            run.len() > 1 || (run.len() == 1 && may_be_brief(run) && self.is_on_floor(&ticks[run.start]))
        });
        runs
    }
}
