//! Puts a bound sole on the ground.

use glam::{Mat4, Quat, Vec3};

use super::path::lineage;
use crate::sole::BoundSole;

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

/// A hip, a knee and an ankle, with the nodes that each of them carries.
#[derive(Clone, Debug)]
pub struct Leg {
    joints: [usize; 3],
    /// Each node under the hip, and the lowest of the three joints that it follows.
    carried: Vec<(usize, usize)>,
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

impl Leg {
    /// `skeleton` is each node's name and parent. `None` unless the ankle lies under the knee and
    /// the knee under the hip; there may be twist bones between them.
    pub fn new<'a>(
        skeleton: impl IntoIterator<Item = (&'a str, Option<usize>)>,
        hip: usize,
        knee: usize,
        ankle: usize,
    ) -> Option<Self> {
        let nodes: Vec<_> = skeleton.into_iter().collect();
        let joints = [hip, knee, ankle];
        let is_under = |upper: usize, lower: usize| {
            lower < nodes.len() && lineage(&nodes, lower).skip(1).any(|node| node == upper)
        };
        let follows =
            |node: usize| lineage(&nodes, node).find_map(|ancestor| joints.iter().position(|&joint| joint == ancestor));
        (is_under(knee, ankle) && is_under(hip, knee)).then(|| Self {
            joints,
            carried: (0..nodes.len()).filter_map(|node| Some((node, follows(node)?))).collect(),
        })
    }

    /// Bends the leg, in the plane that it is bent in, to bring the ankle as near to `target` as
    /// it reaches. The foot keeps its orientation.
    pub(crate) fn reach(&self, world_from_node: &mut [Mat4], target: Vec3) {
        let [hip, knee, ankle] = self.joints.map(|joint| world_from_node[joint].w_axis.truncate());
        let (thigh, shin) = (hip.distance(knee), knee.distance(ankle));
        let (Some(old_line), Some(line)) = ((ankle - hip).try_normalize(), (target - hip).try_normalize()) else {
            return;
        };
        if thigh * shin == 0.0 {
            return;
        }
        let span = hip.distance(target).max((thigh - shin).abs()).min(thigh + shin);
        let along = (span * span + thigh * thigh - shin * shin) / (2.0 * span);
        // A straight leg shows no plane, so it bends toward +Z, the way that glTF characters face.
        let bent = Some((knee - hip).reject_from_normalized(old_line)).filter(|bent| bent.length() > 1e-4 * thigh);
        let bend = bent.unwrap_or(Vec3::Z).reject_from_normalized(line).normalize_or(line.any_orthonormal_vector());
        let (new_knee, new_ankle) =
            (hip + line * along + bend * (thigh * thigh - along * along).max(0.0).sqrt(), hip + line * span);
        let moved = |[from, to]: [Vec3; 2], [new_from, new_to]: [Vec3; 2]| {
            let turn = turn_between(to - from, new_to - new_from);
            Mat4::from_rotation_translation(turn, new_from - turn * from)
        };
        let moves = [
            moved([hip, knee], [hip, new_knee]),
            moved([knee, ankle], [new_knee, new_ankle]),
            Mat4::from_translation(new_ankle - ankle),
        ];
        self.carried.iter().for_each(|&(node, joint)| world_from_node[node] = moves[joint] * world_from_node[node]);
    }
}

/// The shortest rotation between two directions. Unlike glam's, it does not round small ones to none.
fn turn_between(from: Vec3, to: Vec3) -> Quat {
    let axis = from.cross(to);
    Quat::from_axis_angle(
        axis.normalize_or(from.normalize_or(Vec3::X).any_orthonormal_vector()),
        axis.length().atan2(from.dot(to)),
    )
}

impl BoundSole {
    /// How far to move the foot along the unit vector `up` for its sole to rest on the ground.
    /// `None` if the foot has no lowest point, or the ground does not face along `up`.
    pub fn height_correction(&self, foot: usize, world_from_node: &[Mat4], ground: &Ground, up: Vec3) -> Option<f32> {
        let rise = ground.normal.dot(up);
        let lowest = self.lowest_point(foot, world_from_node, ground.normal).filter(|_| rise > 1e-3)?;
        Some(-ground.clearance(lowest) / rise)
    }

    /// Bends `leg` until the sole is within `tolerance` of the ground, moving the ankle along the
    /// ground's normal. It repeats because blended points move with the shin. `None`, with nothing
    /// moved, if the foot has no lowest point or there are too few matrices.
    pub fn solve_leg(
        &self,
        foot: usize,
        leg: &Leg,
        world_from_node: &mut [Mat4],
        ground: &Ground,
        tolerance: f32,
    ) -> Option<LegSolve> {
        /// Rigid points need two evaluations, and blended ones seldom over four.
        const MOST_EVALUATIONS: usize = 12;
        world_from_node.get(leg.carried.last()?.0)?;
        let mut last_gap = f32::INFINITY;
        let mut sole_evaluations = 0;
        loop {
            let gap = ground.clearance(self.lowest_point(foot, world_from_node, ground.normal)?);
            sole_evaluations += 1;
            let touches = gap.abs() <= tolerance;
            if touches || gap.abs() > 0.9 * last_gap.abs() || sole_evaluations == MOST_EVALUATIONS {
                return Some(LegSolve { touches, gap, sole_evaluations });
            }
            leg.reach(world_from_node, world_from_node[leg.joints[2]].w_axis.truncate() - ground.normal * gap);
            last_gap = gap;
        }
    }
}
