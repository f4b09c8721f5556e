//! Whether a clip bends a foot.
//!
//! A sole's error comes from the foot's bones moving against each other. A clip that holds a pose, or that carries the
//! foot about whole, tells no more of that than one frame would.

use glam::{Mat4, Vec3};

use super::tracked_foot::TrackedFoot;
use crate::rig::{Clip, Pose, Poser, Rig};
use crate::{Progress, Result};

/// A bone bends the foot if it moves the heel, the ankle or the toe by this fraction of the foot's length. A turn of
/// about 5 degrees does that, so an idle sway does not.
const LEAST_BEND_FRACTION: f32 = 0.08;

/// Whether, at any time in the clip, the ankle has turned or one of the foot's bones has moved against the ankle,
/// compared with the first frame.
pub(super) fn bends_foot(rig: &Rig, foot: &TrackedFoot, clip: &Clip, progress: &Progress) -> Result<bool> {
    let mut poser = Poser::of_nodes(&rig.skeleton, foot.mesh.nodes());
    let first = FirstFrame::new(foot, poser.at(Some(clip), clip.start_seconds()).clone());
    let shin = rig.skeleton.parent(foot.root.node);

    for seconds in clip.frame_seconds() {
        progress.check()?;
        let pose = poser.at(Some(clip), seconds);

        let moves_a_bone = foot.mesh.bones.iter().any(|&bone| first.is_bent_by(first.movement_of(bone, pose)));
        let turns_ankle = shin.is_some_and(|shin| first.is_bent_by(first.turn_of(shin, pose)));
        if moves_a_bone || turns_ankle {
            return Ok(true);
        }
    }
    Ok(false)
}

struct FirstFrame {
    pose: Pose,
    ankle: usize,
    /// The heel, the ankle and the toe, in world space.
    landmarks: [Vec3; 3],
    least_bend: f32,
}

impl FirstFrame {
    fn new(foot: &TrackedFoot, pose: Pose) -> Self {
        let foot_pose = foot.mesh.pose(&pose);
        let heel = foot.mesh.blended_position(foot.heel_vertex, &foot_pose);
        let toe = foot.mesh.blended_position(foot.toe_vertex, &foot_pose);
        let landmarks = [heel, foot_pose.ankle_position(), toe];
        Self { pose, ankle: foot.root.node, landmarks, least_bend: LEAST_BEND_FRACTION * heel.distance(toe) }
    }

    /// How a node has moved since the first frame, as seen with the ankle held where it was then.
    fn movement_of(&self, node: usize, pose: &Pose) -> Mat4 {
        let first = &self.pose.world_from_node;
        let now = &pose.world_from_node;
        first[self.ankle] * now[self.ankle].inverse() * now[node] * first[node].inverse()
    }

    /// The same movement, less whatever shifts the ankle. A foot may hang from the rig's root, and slide against it.
    fn turn_of(&self, node: usize, pose: &Pose) -> Mat4 {
        let movement = self.movement_of(node, pose);
        let ankle = self.pose.position(self.ankle);
        Mat4::from_translation(ankle - movement.transform_point3(ankle)) * movement
    }

    fn is_bent_by(&self, movement: Mat4) -> bool {
        self.landmarks.iter().any(|&point| movement.transform_point3(point).distance(point) > self.least_bend)
    }
}
