//! One foot followed through its clips, and the skinned error of any points kept from it.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;
use rayon::prelude::*;

use super::foot_mesh::{FootMesh, FootPose, Kept};
use super::rigid::RigidPoints;
use crate::rig::{Clip, Poser, Rig};
use crate::sole::FootError;
use crate::sole::feet::FootRoot;
use crate::{Error, Progress, Result};

/// A frame is near the ground when the drawn foot is within this share of the rig's height of
/// where it stands at rest, or lower.
const NEAR_GROUND_SHARE: f32 = 0.02;

/// The drawn foot at one moment.
#[derive(Clone)]
pub(crate) struct Frame {
    pub seconds: f32,
    pub pose: FootPose,
    pub drawn_y: f32,
}

pub(crate) struct TrackedFoot {
    pub root: FootRoot,
    pub mesh: FootMesh,
    pub rest: Frame,
    /// The frames of each chosen clip, by clip index.
    pub tracks: Vec<(usize, Vec<Frame>)>,
    /// The frames of the built-in motion, where no chosen clip moves the foot.
    pub built_in_step: Vec<Frame>,
    #[deprecated(note = "use built_in_step")]
    pub heel_to_toe: Vec<Frame>,
    /// The bones that bend the front of the foot.
    pub toes: Vec<usize>,
    /// The vertices farthest down and back, and down and forward.
    pub heel_and_toe: [u32; 2],
    pub near_ground_y: f32,
    mm_per_unit: f32,
    /// The rigid points at the last minimum weight asked for.
    rigid_points: Mutex<Option<(f32, Arc<RigidPoints>)>>,
}

/// Many files carry a take that only holds a pose, or moves other bones. It measures no more than one frame would.
fn holds_still(frames: &[Frame]) -> bool {
    /// Rounding in baked keys, as a share of a matrix's largest entry.
    const NOISE: f32 = 1e-5;
    frames.iter().all(|frame| {
        frame.pose.world_from_bone.iter().zip(&frames[0].pose.world_from_bone).all(|(now, first)| {
            now.abs_diff_eq(*first, NOISE * first.abs().to_cols_array().into_iter().fold(0.0, f32::max))
        })
    })
}

impl TrackedFoot {
    /// `mesh` must have vertices.
    pub(super) fn new(rig: &Rig, root: FootRoot, mesh: FootMesh, forward: Vec3) -> Self {
        let (skeleton, rest_pose) = (&rig.skeleton, rig.rest_pose());
        let pose = mesh.pose(&rest_pose);
        let rest = Frame { seconds: 0.0, drawn_y: mesh.drawn_height(&pose, Vec3::Y), pose };
        let positions = mesh.drawn_positions(&rest.pose);
        let farthest = |along: Vec3| {
            mesh.vertices()
                .max_by(|&a, &b| positions[a as usize].dot(along).total_cmp(&positions[b as usize].dot(along)))
                .unwrap_or(0)
        };
        let heel_and_toe = [farthest(-forward - Vec3::Y), farthest(forward - Vec3::Y)];
        let length = positions[heel_and_toe[0] as usize].distance(positions[heel_and_toe[1] as usize]);
        let ahead = |&node: &usize| {
            let from_ankle = (rest_pose.position(node) - rest_pose.position(root.node)).dot(forward);
            skeleton.nodes[node].is_bone && skeleton.contains(root.node, node) && from_ankle > 0.08 * length
        };
        let bending: Vec<usize> = mesh.bones.iter().copied().filter(ahead).collect();
        let toes = bending
            .iter()
            .copied()
            .filter(|&node| !bending.iter().any(|&other| other != node && skeleton.contains(other, node)))
            .collect();
        let near_ground_y = rest.drawn_y + NEAR_GROUND_SHARE * rig.height();
        Self {
            root,
            mesh,
            rest,
            tracks: Vec::new(),
            built_in_step: Vec::new(),
            heel_to_toe: Vec::new(),
            toes,
            heel_and_toe,
            near_ground_y,
            mm_per_unit: rig.mm_per_unit(),
            rigid_points: Mutex::default(),
        }
    }

    /// Evaluates the drawn foot in every frame of the chosen clips.
    pub(super) fn follow(
        &mut self,
        rig: &Rig,
        clips: &[usize],
        built_in_step: &Clip,
        progress: &Progress,
    ) -> Result<()> {
        let poser = Poser::of_nodes(&rig.skeleton, self.mesh.nodes());
        let track = |clip: &Clip| -> Result<Vec<Frame>> {
            let frame = |poser: &mut Poser, seconds: f32| {
                progress.check()?;
                let pose = self.mesh.pose(poser.at(Some(clip), seconds));
                let drawn_y = self.mesh.drawn_height(&pose, Vec3::Y);
                if !drawn_y.is_finite() {
                    return Err(Error::broken(format!(
                        "clip \"{}\" puts the foot at a place that is not finite at {seconds} s",
                        clip.name
                    )));
                }
                Ok(Frame { seconds, pose, drawn_y })
            };
            clip.frame_seconds()
                .collect::<Vec<_>>()
                .into_par_iter()
                .with_min_len(8)
                .map_with(poser.clone(), frame)
                .collect()
        };
        let tracks: Vec<(usize, Vec<Frame>)> =
            clips.par_iter().map(|&clip| Ok((clip, track(&rig.clips[clip])?))).collect::<Result<_>>()?;
        let built_in =
            if tracks.iter().all(|(_, frames)| holds_still(frames)) { track(built_in_step)? } else { Vec::new() };
        self.heel_to_toe = built_in.clone();
        (self.tracks, self.built_in_step) = (tracks, built_in);
        Ok(())
    }

    /// The rest pose, the chosen clips and, where none moves the foot, the built-in motion.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        [&self.rest].into_iter().chain(self.tracks.iter().flat_map(|(_, frames)| frames)).chain(&self.built_in_step)
    }

    /// The root's height above the drawn sole at rest.
    pub fn ankle_height(&self) -> f32 {
        self.rest.pose.world_from_bone[0].w_axis.y - self.rest.drawn_y
    }

    pub fn rigid_points(&self, min_dominant_weight: f32) -> Arc<RigidPoints> {
        let mut last = self.rigid_points.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, rigid_points)) = last.as_ref().filter(|(weight, _)| *weight == min_dominant_weight) {
            return Arc::clone(rigid_points);
        }
        let mut rigid_points = RigidPoints::new(&self.mesh, &self.rest.pose, min_dominant_weight);
        rigid_points.weights_error_mm = self.mm_per_unit
            * self
                .frames()
                .map(|frame| (rigid_points.height(&frame.pose, Vec3::Y) - frame.drawn_y).abs())
                .fold(0.0, f32::max);
        Arc::clone(&last.insert((min_dominant_weight, Arc::new(rigid_points))).1)
    }

    /// How far the kept points are from the drawn foot in one frame, on level ground.
    pub fn error_mm(&self, kept: &Kept, frame: &Frame) -> f32 {
        (self.mesh.kept_height(kept, &frame.pose, Vec3::Y) - frame.drawn_y).abs() * self.mm_per_unit
    }

    pub(super) fn skinned_error(&self, rig: &Rig, kept: &Kept) -> FootError {
        let at_rest_mm = self.error_mm(kept, &self.rest);
        let mut error =
            FootError { skinned_mm: at_rest_mm, skinned_near_ground_mm: at_rest_mm, ..FootError::default() };
        for (clip, frame) in
            self.tracks.iter().flat_map(|(clip, frames)| frames.iter().map(move |frame| (*clip, frame)))
        {
            let mm = self.error_mm(kept, frame);
            if mm > error.skinned_mm {
                (error.skinned_mm, error.worst_clip_index, error.worst_time) = (mm, Some(clip), Some(frame.seconds));
            }
            if frame.drawn_y <= self.near_ground_y {
                error.skinned_near_ground_mm = error.skinned_near_ground_mm.max(mm);
            }
        }
        error.worst_clip = error.worst_clip_index.map(|clip| rig.clips[clip].name.clone());
        error.heel_to_toe_mm = self.built_in_step.iter().map(|frame| self.error_mm(kept, frame)).reduce(f32::max);
        error
    }
}
