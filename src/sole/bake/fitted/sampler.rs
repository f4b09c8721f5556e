//! Random poses, slopes and ankle turns for one foot.
//!
//! A trial is a slope of the ground and a turn of the ankle, applied to a pose. A bone's height row is the `Vec4`
//! whose dot product with a point `(x, y, z, 1)` in that bone's space is the point's height.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3, Vec4};

use crate::rig::{Clip, Moment, Poser, Rig, Skeleton};
use crate::sole::SoleSettings;
use crate::sole::bake::foot_mesh::{FootPose, height_row};
use crate::sole::bake::tracked_foot::TrackedFoot;

/// Posing costs far more than a trial does, so each pose is used for this many.
pub(super) const TRIALS_PER_POSE: usize = 12;

/// An angle is drawn from this many times its range and then clamped. That puts a third of the angles at the end
/// of the range, where the worst cases usually are.
const ANGLE_OVERSHOOT: f32 = 1.5;

/// The share of poses that blend two frames, as a game does between clips.
const BLENDED_SHARE: f32 = 0.3;
/// The share of poses whose toes are bent, and their limit as a multiple of the ankle's.
const BENT_TOE_SHARE: f32 = 0.35;
const TOE_BEND_PER_ANKLE_TURN: f32 = 1.5;

/// The most that [`Sampler::trial_near`] changes a trial's slope or turn by.
const NEARBY_RADIANS: f32 = 0.05;

/// A slope and a further turn of the ankle, each as a rotation vector in radians.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    ground_tilt: Vec3,
    ankle_turn: Vec3,
}

impl Trial {
    /// The pose as it is, on level ground.
    pub const LEVEL: Self = Self { ground_tilt: Vec3::ZERO, ankle_turn: Vec3::ZERO };

    /// The ground's normal.
    pub fn up(self) -> Vec3 {
        Quat::from_scaled_axis(self.ground_tilt) * Vec3::Y
    }
}

/// Draws poses and trials for one foot. It holds a current pose, which trials apply to.
pub(super) struct Sampler<'a> {
    pub foot: &'a TrackedFoot,
    pub random: Rng,
    skeleton: &'a Skeleton,
    poser: Poser<'a>,
    clips: &'a [&'a Clip],
    /// When each clip would end, if all were played one after another.
    running_end_seconds: Vec<f32>,
    /// For each of the foot's bones, whether it is part of the foot. The others are above the foot.
    turns_with_ankle: Vec<bool>,
    max_tilt_radians: f32,
    max_turn_radians: f32,
    /// The current pose, moved so that the ankle is at the origin.
    pose: FootPose,
    /// The buffer that [`Self::height_rows`] fills.
    height_rows: Vec<Vec4>,
}

impl<'a> Sampler<'a> {
    /// There is no current pose until [`Self::set_pose`] or [`Self::next_pose`].
    pub fn new(rig: &'a Rig, foot: &'a TrackedFoot, clips: &'a [&'a Clip], settings: &SoleSettings, seed: u64) -> Self {
        debug_assert!(!clips.is_empty());
        let mut running_end_seconds = Vec::new();
        let mut total_seconds = 0.0;
        for clip in clips {
            total_seconds += clip.length_seconds();
            running_end_seconds.push(total_seconds);
        }

        let skeleton = &rig.skeleton;
        Self {
            foot,
            random: Rng::with_seed(seed),
            skeleton,
            poser: Poser::of_nodes(skeleton, foot.mesh.nodes()),
            clips,
            running_end_seconds,
            turns_with_ankle: foot.mesh.bones.iter().map(|&node| foot.root.contains(skeleton, node)).collect(),
            max_tilt_radians: settings.max_tilt_degrees.to_radians(),
            max_turn_radians: settings.max_ankle_degrees.to_radians(),
            pose: FootPose::default(),
            height_rows: Vec::new(),
        }
    }

    /// Makes `pose` the current pose, moved so that the ankle is at the origin and trials turn the foot about it.
    pub fn set_pose(&mut self, mut pose: FootPose) {
        let ankle = pose.ankle_position().extend(0.0);
        for world_from_bone in &mut pose.world_from_bone {
            world_from_bone.w_axis -= ankle;
        }
        self.pose = pose;
    }

    /// Makes the current pose a random one: any time in any clip, or the rest pose, or a blend of two of those. Its
    /// toes may be bent further.
    pub fn next_pose(&mut self) {
        let first = self.random_moment();
        let rig_pose = if self.random.f32() < BLENDED_SHARE {
            let second = self.random_moment();
            self.poser.between(first, second, self.random.f32())
        } else {
            self.poser.at(first.clip, first.seconds)
        };

        let mut pose = self.foot.mesh.pose(rig_pose);
        if self.random.f32() < BENT_TOE_SHARE {
            let sign = if self.random.bool() { 1.0 } else { -1.0 };
            let radians = sign * self.random_angle(TOE_BEND_PER_ANKLE_TURN * self.max_turn_radians);
            self.bend_toes(&mut pose, radians);
        }
        self.set_pose(pose);
    }

    fn random_moment(&mut self) -> Moment<'a> {
        let clip = self.random_clip();
        let seconds = clip.map_or(0.0, |clip| clip.seconds_at_share(self.random.f32()));
        Moment { clip, seconds }
    }

    fn bend_toes(&self, pose: &mut FootPose, radians: f32) {
        let bones = &self.foot.mesh.bones;
        let rotation = Quat::from_axis_angle(self.foot.sideways(pose), radians);
        for toe in (0..bones.len()).filter(|&bone| self.foot.toes.contains(&bones[bone])) {
            let pivot = pose.world_from_bone[toe].w_axis.truncate();
            let bent_from_world = Mat4::from_rotation_translation(rotation, pivot - rotation * pivot);
            for (world_from_bone, &node) in pose.world_from_bone.iter_mut().zip(bones) {
                if self.skeleton.contains(bones[toe], node) {
                    *world_from_bone = bent_from_world * *world_from_bone;
                }
            }
        }
    }

    /// Picks a clip, or `None` for the rest pose. Half the draws pick a clip in proportion to its length. The
    /// other half pick evenly among the clips and the rest pose, so that a short clip is not missed.
    fn random_clip(&mut self) -> Option<&'a Clip> {
        let clip_count = self.clips.len();
        let total_seconds = self.running_end_seconds[clip_count - 1];
        let running_seconds = self.random.f32() * total_seconds;

        let goes_by_length = self.random.bool();
        let index = if goes_by_length {
            self.running_end_seconds.partition_point(|&end| end < running_seconds)
        } else {
            // One past the last clip stands for the rest pose.
            self.random.usize(..=clip_count)
        };
        self.clips.get(index).copied()
    }

    /// A random slope and turn within the settings' limits.
    pub fn next_trial(&mut self) -> Trial {
        let tilt_radians = self.random_angle(self.max_tilt_radians);
        let turn_radians = self.random_angle(self.max_turn_radians);
        let tilt_axis = self.random_direction().with_y(0.0).normalize_or(Vec3::X);
        let turn_axis = self.random_direction();
        Trial { ground_tilt: tilt_axis * tilt_radians, ankle_turn: turn_axis * turn_radians }
    }

    /// A small random step away from `trial`, still within the settings' limits.
    pub fn trial_near(&mut self, trial: Trial) -> Trial {
        let step_radians = NEARBY_RADIANS * self.random.f32();
        let tilt_step = self.random_direction().with_y(0.0) * step_radians;
        let turn_step = self.random_direction() * step_radians;
        Trial {
            ground_tilt: (trial.ground_tilt + tilt_step).clamp_length_max(self.max_tilt_radians),
            ankle_turn: (trial.ankle_turn + turn_step).clamp_length_max(self.max_turn_radians),
        }
    }

    /// A random angle from 0 to `max_radians`, with extra odds of the maximum: see [`ANGLE_OVERSHOOT`].
    fn random_angle(&mut self, max_radians: f32) -> f32 {
        let fraction = (ANGLE_OVERSHOOT * self.random.f32()).min(1.0);
        max_radians * fraction
    }

    /// A random direction, uniform over the unit sphere.
    fn random_direction(&mut self) -> Vec3 {
        let y = 2.0 * self.random.f32() - 1.0;
        let (sin, cos) = (TAU * self.random.f32()).sin_cos();
        let radius = (1.0 - y * y).sqrt();
        Vec3::new(radius * cos, y, radius * sin)
    }

    /// Each bone's [`height_row`] for a trial in the current pose.
    pub fn height_rows(&mut self, trial: Trial) -> &[Vec4] {
        debug_assert_eq!(self.pose.world_from_bone.len(), self.turns_with_ankle.len(), "there is a current pose");
        // Turning the foot gives the same heights as turning `up` the other way, which is cheaper.
        let up = trial.up();
        let up_turned_back = Quat::from_scaled_axis(-trial.ankle_turn) * up;

        self.height_rows.clear();
        for (world_from_bone, &turns) in self.pose.world_from_bone.iter().zip(&self.turns_with_ankle) {
            let bone_up = if turns { up_turned_back } else { up };
            self.height_rows.push(height_row(world_from_bone, bone_up));
        }
        &self.height_rows
    }

    /// The current pose with the trial's turn of the ankle.
    pub fn turned_pose(&self, trial: Trial) -> FootPose {
        let turn = Mat4::from_quat(Quat::from_scaled_axis(trial.ankle_turn));
        let mut pose = self.pose.clone();
        for (world_from_bone, &turns) in pose.world_from_bone.iter_mut().zip(&self.turns_with_ankle) {
            if turns {
                *world_from_bone = turn * *world_from_bone;
            }
        }
        pose
    }
}
