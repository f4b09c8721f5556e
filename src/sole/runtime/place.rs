//! Puts a bound sole on the ground.
//!
//! The gap is the height of the sole's lowest point above the ground, along the ground's normal.

use glam::{Mat4, Vec3};

use super::bound::BoundSole;
use super::leg::Leg;

/// A ground is a wall unless the cosine between its normal and `up` is over this.
const LEAST_UPWARD_COSINE: f32 = 1e-3;

/// A leg solve stops after evaluating the sole this many times. Rigid points need two, and blended points seldom
/// over four.
const MOST_EVALUATIONS: usize = 12;

/// A step that leaves over this fraction of the gap shows that the leg cannot reach.
const STALLED_GAP_FRACTION: f32 = 0.9;

/// A ground plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    point: Vec3,
    normal: Vec3,
}

impl Ground {
    /// The plane through `point` that faces along `normal`, of any length but zero.
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        Self { point, normal: normal.normalize_or(Vec3::Y) }
    }

    /// The unit normal.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// How far `point` is above the plane, along its normal.
    pub fn clearance(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal)
    }
}

/// How a leg solve ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LegSolve {
    /// Whether the sole is within the tolerance of the ground. It is not when the leg cannot reach.
    pub touches: bool,
    /// The sole's remaining clearance; negative below the ground.
    pub gap: f32,
    /// How many times the sole was evaluated.
    pub sole_evaluations: usize,
}

impl BoundSole {
    /// How far to move the foot along the unit vector `up` for its sole to rest on the ground.
    /// `None` if the foot has no lowest point, or the ground does not face along `up`.
    pub fn height_correction(&self, foot: usize, world_from_node: &[Mat4], ground: &Ground, up: Vec3) -> Option<f32> {
        let cosine = ground.normal.dot(up);
        let faces_up = cosine > LEAST_UPWARD_COSINE;
        if !faces_up {
            return None;
        }
        let lowest = self.lowest_point(foot, world_from_node, ground.normal)?;
        Some(-ground.clearance(lowest) / cosine)
    }

    /// Bends `leg` until the sole is within `tolerance` of the ground, moving the ankle along the
    /// ground's normal. That takes several steps where blended points move with the shin. Returns `None`,
    /// with nothing moved, if the foot has no lowest point or there are too few matrices.
    pub fn solve_leg(
        &self,
        foot: usize,
        leg: &Leg,
        world_from_node: &mut [Mat4],
        ground: &Ground,
        tolerance: f32,
    ) -> Option<LegSolve> {
        if !leg.is_covered_by(world_from_node) {
            return None;
        }

        let mut previous_gap = f32::INFINITY;
        let mut sole_evaluations = 0;
        loop {
            let lowest = self.lowest_point(foot, world_from_node, ground.normal)?;
            let gap = ground.clearance(lowest);
            sole_evaluations += 1;

            let touches = gap.abs() <= tolerance;
            let has_stalled = gap.abs() > STALLED_GAP_FRACTION * previous_gap.abs();
            if touches || has_stalled || sole_evaluations == MOST_EVALUATIONS {
                return Some(LegSolve { touches, gap, sole_evaluations });
            }

            let target = leg.ankle_position(world_from_node) - ground.normal * gap;
            leg.reach(world_from_node, target);
            previous_gap = gap;
        }
    }
}
