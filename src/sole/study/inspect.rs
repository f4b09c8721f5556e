//! What the Sole view plots and maps: a bake's errors by setting, by time, by direction and by vertex.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::stance::Stance;
use crate::geometry::hull::convex_hull;
use crate::geometry::support::SupportTree;
use crate::rig::{Clip, Pose};
use crate::sole::bake::foot_mesh::Kept;
use crate::sole::bake::study::FootStudy;
use crate::sole::bake::{Baker, FootBake};
use crate::sole::{BoundSole, Method, SoleSettings};
use crate::{Progress, Result};

/// What one setting gives on one foot.
#[derive(Clone)]
pub(crate) struct Trial {
    pub settings: SoleSettings,
    pub points: usize,
    pub reduction_mm: Option<f32>,
    pub moving_mm: f32,
}

/// Real bakes across the range of a method's main setting, with the others as in `base`.
pub(crate) fn sweep(
    baker: &Baker,
    foot: usize,
    base: &SoleSettings,
    method: Method,
    progress: &Progress,
) -> Result<Vec<Trial>> {
    let base = SoleSettings { method, max_points: None, ..base.clone() };
    let with_tolerances = |tolerances: &[f32]| {
        tolerances.iter().map(|&tolerance_mm| SoleSettings { tolerance_mm, ..base.clone() }).collect()
    };
    let all: Vec<SoleSettings> = match method {
        Method::Directions => (1..=12)
            .flat_map(|power| [3 << power, 4 << power])
            .map(|directions| SoleSettings { directions, ..base.clone() })
            .collect(),
        Method::Certified => with_tolerances(&[16.0, 8.0, 4.0, 2.0, 1.0, 0.5, 0.25]),
        Method::Fitted => with_tolerances(&[16.0, 8.0, 4.0, 2.0, 1.0, 0.5]),
    };
    let mut trials = Vec::new();
    for settings in all {
        progress.check()?;
        let bake = baker.bake_foot(&baker.feet[foot], &settings, progress)?;
        trials.extend(bake.map(|bake| Trial {
            settings,
            points: bake.kept.vertices.len(),
            reduction_mm: bake.error.reduction_mm,
            moving_mm: bake.error.moving_mm(),
        }));
    }
    Ok(trials)
}

/// A foot's heights above the ground in one frame, in millimetres.
pub(crate) struct Heights {
    pub seconds: f32,
    pub drawn: f32,
    pub baked: f32,
    /// With every point that the method could have kept: what is left when the reduction is undone.
    pub unreduced: f32,
    /// What a fixed offset below the ankle gives.
    pub ankle_offset: f32,
    /// What an opened sole file gives.
    pub opened: Option<f32>,
    pub is_near_ground: bool,
}

pub(crate) fn heights_through(
    baker: &Baker,
    foot: &FootStudy,
    bake: &FootBake,
    opened: Option<&BoundSole>,
    clip: Option<&Clip>,
    stance: &Stance,
    progress: &Progress,
) -> Result<Vec<Heights>> {
    let (ground, mesh) = (baker.ground(stance), &foot.mesh);
    let (up, every_vertex) = (ground.normal(), Kept::new(mesh.vertices().collect(), true));
    let mm = |height: f32| (height + ground.clearance(Vec3::ZERO)) * baker.rig.mm_per_unit();
    let heights = |(seconds, pose): (f32, Pose)| {
        progress.check()?;
        let own = mesh.pose(&pose);
        let drawn = mesh.drawn_height(&own, up);
        let drawn_y = if up == Vec3::Y { drawn } else { mesh.drawn_height(&own, Vec3::Y) };
        Ok(Heights {
            seconds,
            drawn: mm(drawn),
            baked: mm(mesh.kept_height(&bake.kept, &own, up)),
            unreduced: mm(if bake.kept.blended {
                mesh.kept_height(&every_vertex, &own, up)
            } else {
                bake.measured.height(&own, up)
            }),
            ankle_offset: mm(pose.position(foot.root.node).dot(up) - foot.ankle_height()),
            opened: opened
                .and_then(|sole| sole.lowest_point(sole.foot_named(&foot.root.name)?, &pose.world_from_node, up))
                .map(|point| mm(point.dot(up))),
            is_near_ground: drawn_y <= foot.near_ground_y,
        })
    };
    baker.poses(clip, stance).map(heights).collect()
}

/// The error in one pose, for each ground tilt on a square grid.
pub(crate) struct DirectionMap {
    /// Row by row from the most uphill pitch; `None` outside the circle of [`Self::MOST_DEGREES`].
    pub mm: Vec<Option<f32>>,
    /// The tilt that the sole was made for.
    pub covered_degrees: f32,
    /// The worst error up to that tilt.
    pub worst_mm: f32,
}

impl DirectionMap {
    pub const CELLS: usize = 61;
    pub const MOST_DEGREES: f32 = 90.0;

    /// The `(roll, pitch)` at a cell's centre.
    pub fn tilt(cell: usize) -> Vec2 {
        let centre = |index: usize| ((index as f32 + 0.5) / Self::CELLS as f32 * 2.0 - 1.0) * Self::MOST_DEGREES;
        Vec2::new(centre(cell % Self::CELLS), -centre(cell / Self::CELLS))
    }

    /// Against the drawn foot, or with `reduction_only` against the unreduced points.
    pub fn new(
        baker: &Baker,
        foot: &FootStudy,
        bake: &FootBake,
        pose: &Pose,
        reduction_only: bool,
        covered_degrees: f32,
    ) -> Self {
        let (mesh, own, kept) = (&foot.mesh, foot.mesh.pose(pose), &bake.kept);
        let baked: Vec<Vec3> =
            kept.vertices.iter().map(|&vertex| mesh.baked_position(vertex, kept.blended, &own)).collect();
        let rigid = || {
            bake.measured
                .bones
                .iter()
                .flat_map(|bone| &bone.vertices)
                .map(|&vertex| mesh.baked_position(vertex, false, &own))
                .collect()
        };
        let truth = if reduction_only && !kept.blended { rigid() } else { mesh.drawn_positions(&own) };
        let (baked_tree, truth_tree) = (SupportTree::new(&baked), SupportTree::new(&truth));
        let error = |tilt: Vec2| {
            let up = baker.up_at(tilt);
            (baked[baked_tree.extreme(-up)] - truth[truth_tree.extreme(-up)]).dot(up).abs() * baker.rig.mm_per_unit()
        };
        let mm: Vec<Option<f32>> = (0..Self::CELLS * Self::CELLS)
            .map(Self::tilt)
            .map(|tilt| (tilt.length() <= Self::MOST_DEGREES).then(|| error(tilt)))
            .collect();
        let covered = (0..mm.len()).filter(|&cell| Self::is_within(cell, covered_degrees));
        Self { covered_degrees, worst_mm: covered.filter_map(|cell| mm[cell]).fold(0.0, f32::max), mm }
    }

    /// The middle cell is within any tilt.
    pub fn is_within(cell: usize, degrees: f32) -> bool {
        Self::tilt(cell).length() <= degrees + 1e-3
    }
}

/// For each vertex, the farthest that following its heaviest bone alone puts it from where it is
/// drawn, over the measured frames, in millimetres.
pub(crate) fn rigid_misfit(baker: &Baker, foot: &FootStudy, progress: &Progress) -> Result<Vec<f32>> {
    let mut worst = vec![0.0_f32; foot.mesh.vertex_count()];
    for frame in foot.frames() {
        progress.check()?;
        worst.par_iter_mut().zip(foot.mesh.drawn_positions(&frame.pose)).enumerate().with_min_len(8192).for_each(
            |(vertex, (worst, drawn))| {
                *worst = worst.max(
                    drawn.distance(foot.mesh.baked_position(vertex as u32, false, &frame.pose))
                        * baker.rig.mm_per_unit(),
                );
            },
        );
    }
    Ok(worst)
}

/// The hull of each bone's kept points, as indices into the kept vertices.
pub(crate) fn kept_hulls(foot: &FootStudy, kept: &Kept) -> Vec<[u32; 3]> {
    let dominant = |index: u32| foot.mesh.dominant(kept.vertices[index as usize]);
    let of_bone = |bone: u32| {
        let own: Vec<u32> = (0..kept.vertices.len() as u32).filter(|&index| dominant(index).bone == bone).collect();
        let hull = convex_hull(&own.iter().map(|&index| dominant(index).point).collect::<Vec<_>>());
        hull.triangles.into_iter().map(move |corners| corners.map(|corner| own[corner as usize]))
    };
    (0..foot.mesh.bones.len() as u32).flat_map(of_bone).collect()
}
