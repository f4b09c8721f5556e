//! The rigid error: how far each vertex of the feet is from where it is drawn, if it follows only its dominant bone.

use rayon::prelude::*;

use crate::sole::bake::{Baker, TrackedFoot};
use crate::{Progress, Result};

/// Fewer vertices than this are not worth another thread.
const LEAST_VERTICES_PER_THREAD: usize = 8192;

/// The farthest that each vertex, as a rigid point, gets from where it is drawn, over the measured frames.
pub(crate) struct RigidError {
    /// By mesh, then by vertex. `None` for a vertex that is in no foot.
    pub mm_by_mesh: Vec<Vec<Option<f32>>>,
    pub worst_mm: f32,
}

impl RigidError {
    /// Measures every vertex of every foot, in each frame that the foot is measured on.
    pub fn measure(baker: &Baker, progress: &Progress) -> Result<Self> {
        let mut mm_by_mesh: Vec<_> = baker.rig.meshes.iter().map(|mesh| vec![None; mesh.vertex_count()]).collect();
        let mut worst_mm = 0.0_f32;
        for foot in &baker.feet {
            let mm_by_vertex = errors_of_foot(foot, baker.rig.mm_per_unit(), progress)?;
            for member in &foot.mesh.members {
                let error_mm = mm_by_vertex[member.vertex as usize];
                mm_by_mesh[member.mesh as usize][member.mesh_vertex as usize] = Some(error_mm);
                worst_mm = worst_mm.max(error_mm);
            }
        }
        Ok(Self { mm_by_mesh, worst_mm })
    }
}

/// The worst rigid error of each vertex over the foot's frames, indexed by the vertex's number in the foot.
fn errors_of_foot(foot: &TrackedFoot, mm_per_unit: f32, progress: &Progress) -> Result<Vec<f32>> {
    let mut mm_by_vertex = vec![0.0_f32; foot.mesh.vertex_count()];
    for frame in foot.frames() {
        progress.check()?;
        let drawn = foot.mesh.drawn_positions(&frame.pose);
        let vertices = mm_by_vertex.par_iter_mut().enumerate().with_min_len(LEAST_VERTICES_PER_THREAD);
        vertices.for_each(|(vertex, worst_mm)| {
            let rigid = foot.mesh.rigid_position(vertex as u32, &frame.pose);
            let error_mm = drawn[vertex].distance(rigid) * mm_per_unit;
            *worst_mm = worst_mm.max(error_mm);
        });
    }
    Ok(mm_by_vertex)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sole::SoleSettings;
    use crate::sole::study::test_leg::{self, assert_near_mm};

    #[test]
    fn the_toe_lags_by_the_shins_share_of_its_chord() {
        let study = test_leg::study(&SoleSettings::default());

        let error = RigidError::measure(study.baker(), &Progress::default()).unwrap();

        // The rigid toe swings around the ankle, and ends a chord of that circle from where it began. The drawn toe
        // falls short by the shin's weight times that chord.
        let toe_vertex = 0;
        let toe_radius_mm = 1000.0 * test_leg::TOE_LENGTH.hypot(test_leg::ANKLE_HEIGHT);
        let chord_mm = 2.0 * toe_radius_mm * (test_leg::END_DEGREES / 2.0).to_radians().sin();
        assert_near_mm(error.worst_mm, test_leg::SHIN_WEIGHT * chord_mm);
        assert_near_mm(error.mm_by_mesh[0][toe_vertex].unwrap(), error.worst_mm);
        assert_eq!(error.mm_by_mesh[0][test_leg::BODY_TRIANGLE[0] as usize], None);
    }
}
