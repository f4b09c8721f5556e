//! A sole's error in one pose, for each tilt of the ground.
//!
//! A tilt is covered if the sole was made for it. A fitted sole covers the tilts up to its maximum, and the other
//! methods cover every tilt.

use glam::Vec3;

use super::sole_study::BakedFoot;
use super::stance::Tilt;
use crate::geometry::support::SupportTree;
use crate::rig::Pose;
use crate::sole::Method;
use crate::sole::bake::foot_mesh::FootPose;

/// A cell may be this far past the covered tilt and still count, so that rounding cannot leave out the middle cell of a
/// sole that covers only level ground.
const ROUNDING_DEGREES: f32 = 1e-3;

/// What the kept points are compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference {
    /// The fully skinned foot, which gives the whole error.
    DrawnFoot,
    /// All the rigid points, which gives the reduction error alone. A sole of blended points is compared with the drawn
    /// foot even so.
    UnreducedPoints,
}

/// The error on a square grid of rolls and pitches.
pub(crate) struct TiltMap {
    /// Row by row, from the greatest pitch to the least, and within a row from the least roll to the greatest. A cell
    /// is `None` if it is more than [`Self::MOST_DEGREES`] from level.
    pub cells: Vec<Option<TiltCell>>,
    /// The steepest tilt that the sole was made for.
    pub covered_degrees: f32,
    /// The worst error up to that tilt.
    pub worst_mm: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct TiltCell {
    /// At the cell's centre.
    pub tilt: Tilt,
    pub error_mm: f32,
    /// Whether the sole was made for this tilt.
    pub is_covered: bool,
}

impl TiltMap {
    /// This gives a cell about every 3 degrees. It is odd, so that the middle cell is level ground.
    pub const CELLS_PER_SIDE: usize = 61;
    pub const MOST_DEGREES: f32 = 90.0;

    /// Measures, for each tilt, the difference in height between the lowest kept point and the lowest reference point.
    pub fn new(foot: BakedFoot, pose: &Pose, reference: Reference) -> Self {
        let is_fitted = foot.settings.method == Method::Fitted;
        let covered_degrees = if is_fitted { foot.settings.max_tilt_degrees } else { Self::MOST_DEGREES };

        let foot_pose = foot.tracked.mesh.pose(pose);
        let kept_points = PointSet::new(foot.tracked.mesh.kept_positions(&foot.bake.kept, &foot_pose));
        let reference_points = PointSet::new(reference_positions(foot, &foot_pose, reference));

        let mut cells = Vec::new();
        for tilt in cell_centres() {
            let degrees = tilt.degrees_from_level();
            if degrees > Self::MOST_DEGREES {
                cells.push(None);
                continue;
            }
            let up = foot.baker.ground_normal(tilt);
            let gap = (kept_points.lowest(up) - reference_points.lowest(up)).dot(up);
            let error_mm = gap.abs() * foot.baker.rig.mm_per_unit();
            cells.push(Some(TiltCell { tilt, error_mm, is_covered: degrees <= covered_degrees + ROUNDING_DEGREES }));
        }

        let covered_cells = cells.iter().flatten().filter(|cell| cell.is_covered);
        let worst_mm = covered_cells.map(|cell| cell.error_mm).fold(0.0, f32::max);
        Self { cells, covered_degrees, worst_mm }
    }
}

/// The tilt at the centre of each cell, in the order of [`TiltMap::cells`].
fn cell_centres() -> impl Iterator<Item = Tilt> {
    const SIDE: usize = TiltMap::CELLS_PER_SIDE;
    let degrees_at = |index: usize| {
        let share_of_side = (index as f32 + 0.5) / SIDE as f32;
        (share_of_side * 2.0 - 1.0) * TiltMap::MOST_DEGREES
    };
    (0..SIDE * SIDE)
        .map(move |cell| Tilt { roll_degrees: degrees_at(cell % SIDE), pitch_degrees: -degrees_at(cell / SIDE) })
}

/// The world positions of the points that the kept points are compared with.
fn reference_positions(foot: BakedFoot, pose: &FootPose, reference: Reference) -> Vec<Vec3> {
    let mesh = &foot.tracked.mesh;
    if reference == Reference::DrawnFoot || foot.bake.kept.blended {
        return mesh.drawn_positions(pose);
    }
    let rigid_vertices = foot.bake.rigid_points.bones.iter().flat_map(|bone| &bone.vertices);
    rigid_vertices.map(|&vertex| mesh.rigid_position(vertex, pose)).collect()
}

/// Points with a search tree, which quickly finds the lowest point along any direction.
struct PointSet {
    points: Vec<Vec3>,
    tree: SupportTree,
}

impl PointSet {
    fn new(points: Vec<Vec3>) -> Self {
        debug_assert!(!points.is_empty());
        Self { tree: SupportTree::new(&points), points }
    }

    fn lowest(&self, up: Vec3) -> Vec3 {
        self.points[self.tree.extreme(-up)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sole::SoleSettings;
    use crate::sole::study::test_leg::{self, assert_near_mm};

    fn map_at_end_of_clip(settings: &SoleSettings, reference: Reference) -> TiltMap {
        let study = test_leg::study(settings);
        let rig = &study.baker().rig;
        TiltMap::new(study.baked_foot(0).unwrap(), &rig.pose(&rig.clips[0], 1.0), reference)
    }

    #[test]
    fn the_middle_cell_is_the_skinned_error_on_level_ground() {
        let map = map_at_end_of_clip(&SoleSettings::default(), Reference::DrawnFoot);

        let middle = map.cells[map.cells.len() / 2].unwrap();
        let corner = map.cells[0];
        assert_eq!(middle.tilt, Tilt::LEVEL);
        assert_near_mm(middle.error_mm, test_leg::worst_error_mm());
        assert!(corner.is_none());
    }

    #[test]
    fn the_corners_of_a_box_have_no_reduction_error_at_any_tilt() {
        let map = map_at_end_of_clip(&SoleSettings::default(), Reference::UnreducedPoints);

        assert_near_mm(map.worst_mm, 0.0);
    }

    #[test]
    fn a_sole_fitted_to_level_ground_covers_only_the_middle_cell() {
        let level_only = SoleSettings { method: Method::Fitted, max_tilt_degrees: 0.0, ..SoleSettings::default() };

        let map = map_at_end_of_clip(&level_only, Reference::DrawnFoot);

        assert_eq!(map.cells.iter().flatten().filter(|cell| cell.is_covered).count(), 1);
    }
}
