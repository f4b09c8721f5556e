//! What is known of each of the two rigs that a clip moves between.

use super::placer::{Frame, Placer};
use crate::rig::carried_skin::CarriedSkin;
use crate::rig::humanoid::{Roles, find_roles};
use crate::rig::{Rig, Skeleton, UpAxis};

pub(super) struct Actor<'a> {
    pub rig: &'a Rig,
    pub skeleton: &'a Skeleton,
    pub skin: CarriedSkin,
    /// Empty unless it is a humanoid.
    pub roles: Roles,
    pub rest: Frame,
}

impl<'a> Actor<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        let skin = CarriedSkin::of(rig);
        let roles = find_roles(rig, &skin);
        let rest = Placer::new(&rig.skeleton, rig.skeleton.up_axis).frame;
        Self { rig, skeleton: &rig.skeleton, skin, roles, rest }
    }

    pub fn is_bone(&self, node: usize) -> bool {
        self.skeleton.nodes[node].is_bone
    }

    /// Some frames spread through the rig's clips, with this axis of the file up.
    pub fn sample_frames(&self, up_axis: UpAxis) -> Vec<Frame> {
        const MOST_FRAMES: usize = 120;
        /// This keeps the frames of a very large skeleton within about 100 MB.
        const MOST_NODES_IN_ALL_FRAMES: usize = 1_000_000;

        let frame_count = MOST_FRAMES.min(MOST_NODES_IN_ALL_FRAMES / self.skeleton.nodes.len().max(1));
        let clips = &self.rig.clips[..self.rig.clips.len().min(frame_count / 4)];
        let mut placer = Placer::new(self.skeleton, up_axis);
        let mut frames = Vec::new();
        for clip in clips {
            let count = frame_count / clips.len();
            let step_seconds = clip.length_seconds() / count as f32;
            for index in 0..count {
                frames.push(placer.play(clip, clip.start_seconds() + index as f32 * step_seconds).clone());
            }
        }
        frames
    }
}
