//! The gap between a sole and its drawn foot in one pose.
//!
//! The sole is the few points that a bake kept. The drawn foot is the mesh, skinned with all its weights and morphs.

use glam::Vec3;

use super::sole_study::BakedFoot;
use crate::sole::bake::foot_mesh::FootPose;

/// The lowest kept point against the lowest drawn vertex, in world space.
pub(crate) struct Gap {
    pub lowest_kept: Vec3,
    pub lowest_drawn: Vec3,
    /// The lowest kept point, moved along the ground's normal to the level of the lowest drawn vertex.
    pub kept_at_drawn_level: Vec3,
    /// The height of the lowest kept point above the lowest drawn vertex, so it is positive where the sole is too high.
    pub mm: f32,
}

impl BakedFoot<'_> {
    /// Measures the gap in this pose, along `up`, which is the ground's unit normal.
    pub fn gap(&self, pose: &FootPose, up: Vec3) -> Gap {
        debug_assert!(up.is_normalized());
        let mesh = &self.tracked.mesh;
        let lowest_kept = lowest(&mesh.kept_positions(&self.bake.kept, pose), up);
        let lowest_drawn = lowest(&mesh.drawn_positions(pose), up);

        let height = (lowest_kept - lowest_drawn).dot(up);
        Gap {
            lowest_kept,
            lowest_drawn,
            kept_at_drawn_level: lowest_kept - up * height,
            mm: height * self.baker.rig.mm_per_unit(),
        }
    }
}

/// The point that is lowest along `up`, or the origin if there are no points.
fn lowest(points: &[Vec3], up: Vec3) -> Vec3 {
    points.iter().copied().min_by(|a, b| a.dot(up).total_cmp(&b.dot(up))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sole::SoleSettings;
    use crate::sole::study::test_leg::{self, assert_near_mm};

    #[test]
    fn a_rigid_toe_dips_under_the_blended_one() {
        let study = test_leg::study(&SoleSettings::default());
        let rig = &study.baker().rig;
        let foot = study.baked_foot(0).unwrap();
        let toes_down = foot.tracked.mesh.pose(&rig.pose(&rig.clips[0], 1.0));

        let gap = foot.gap(&toes_down, Vec3::Y);

        // The rigid toe turns fully and the drawn toe only in part, so the sole is too low. Positions are in metres.
        assert_near_mm(gap.mm, -test_leg::worst_error_mm());
        assert_near_mm(1000.0 * gap.lowest_kept.y, -test_leg::rigid_toe_depth_mm(test_leg::END_DEGREES));
        assert!(gap.kept_at_drawn_level.abs_diff_eq(gap.lowest_kept.with_y(gap.lowest_drawn.y), 1e-6));
    }
}
