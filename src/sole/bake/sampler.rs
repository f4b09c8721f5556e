//! Random poses, slopes and ankle turns for one foot.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3, Vec4};

use super::Baker;
use super::foot_mesh::FootPose;
use super::tracked_foot::TrackedFoot;
use crate::rig::{Clip, Poser};
use crate::sole::SoleSettings;

/// A slope and a further turn of the ankle, each as a rotation vector in radians.
#[derive(Clone, Copy, Default)]
pub(super) struct Trial {
    tilt: Vec3,
    turn: Vec3,
}

impl Trial {
    pub fn up(self) -> Vec3 {
        Quat::from_scaled_axis(self.tilt) * Vec3::Y
    }
}

/// Draws poses and trials for one foot.
pub(super) struct Sampler<'a> {
    pub foot: &'a TrackedFoot,
    poser: Poser<'a>,
    clips: Vec<&'a Clip>,
    /// The running total of the clips' lengths.
    clip_ends: Vec<f32>,
    in_foot: Vec<bool>,
    most_tilt: f32,
    most_turn: f32,
    pub random: Rng,
    /// The current pose, moved so that the ankle is at the origin.
    pose: FootPose,
    rows: Vec<Vec4>,
}

impl<'a> Sampler<'a> {
    pub fn new(baker: &'a Baker, foot: &'a TrackedFoot, settings: &SoleSettings, seed: u64) -> Self {
        let skeleton = &baker.rig.skeleton;
        let clips: Vec<&Clip> =
            baker.clips.iter().map(|&clip| &baker.rig.clips[clip]).chain([&*baker.built_in_step]).collect();
        let clip_ends = clips.iter().scan(0.0, |total, clip| {
            *total += clip.end_seconds() - clip.start_seconds();
            Some(*total)
        });
        Self {
            foot,
            poser: Poser::of_nodes(skeleton, foot.mesh.nodes()),
            clip_ends: clip_ends.collect(),
            clips,
            in_foot: foot.mesh.bones.iter().map(|&node| skeleton.contains(foot.root.node, node)).collect(),
            most_tilt: settings.max_tilt_degrees.to_radians(),
            most_turn: settings.max_ankle_degrees.to_radians(),
            random: Rng::with_seed(seed),
            pose: FootPose::default(),
            rows: Vec::new(),
        }
    }

    pub fn set_pose(&mut self, pose: FootPose) {
        self.pose = pose;
        let ankle = self.pose.world_from_bone[0].w_axis.with_w(0.0);
        self.pose.world_from_bone.iter_mut().for_each(|matrix| matrix.w_axis -= ankle);
    }

    /// Any time in any clip. Half the draws go by length and half by clip, so a short one is not missed.
    pub fn next_pose(&mut self) {
        let at = self.random.f32() * self.clip_ends[self.clips.len() - 1];
        let by_length = self.clip_ends.partition_point(|&end| end < at);
        let clip = self
            .clips
            .get(if self.random.bool() { by_length } else { self.random.usize(..=self.clips.len()) })
            .copied();
        let seconds = clip
            .map_or(0.0, |clip| clip.start_seconds() + self.random.f32() * (clip.end_seconds() - clip.start_seconds()));
        let pose = self.foot.mesh.pose(self.poser.at(clip, seconds));
        self.set_pose(pose);
    }

    fn direction(&mut self) -> Vec3 {
        let (y, (sin, cos)) = (2.0 * self.random.f32() - 1.0, (TAU * self.random.f32()).sin_cos());
        let radius = (1.0 - y * y).sqrt();
        Vec3::new(radius * cos, y, radius * sin)
    }

    /// A third of the angles are at the end of their range, where the worst cases usually are.
    pub fn next_trial(&mut self) -> Trial {
        let [tilt, turn] = [self.most_tilt, self.most_turn].map(|most| most * (1.5 * self.random.f32()).min(1.0));
        Trial { tilt: self.direction().with_y(0.0).normalize_or(Vec3::X) * tilt, turn: self.direction() * turn }
    }

    pub fn near(&mut self, trial: Trial) -> Trial {
        let step = 0.05 * self.random.f32();
        Trial {
            tilt: (trial.tilt + self.direction().with_y(0.0) * step).clamp_length_max(self.most_tilt),
            turn: (trial.turn + self.direction() * step).clamp_length_max(self.most_turn),
        }
    }

    /// The rows that give heights in the current pose. Turning the foot is turning `up` back.
    pub fn rows(&mut self, trial: Trial) -> &[Vec4] {
        let up = trial.up();
        let ups = [up, Quat::from_scaled_axis(-trial.turn) * up].map(|up| up.extend(0.0));
        self.rows.clear();
        self.rows.extend(
            self.pose
                .world_from_bone
                .iter()
                .zip(&self.in_foot)
                .map(|(matrix, &in_foot)| matrix.transpose() * ups[usize::from(in_foot)]),
        );
        &self.rows
    }

    pub fn turned_pose(&self, trial: Trial) -> FootPose {
        let (mut pose, turn) = (self.pose.clone(), Mat4::from_quat(Quat::from_scaled_axis(trial.turn)));
        pose.world_from_bone
            .iter_mut()
            .zip(&self.in_foot)
            .filter(|&(_, &in_foot)| in_foot)
            .for_each(|(matrix, _)| *matrix = turn * *matrix);
        pose
    }
}
