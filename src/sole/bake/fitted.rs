//! The `fitted` method: few real vertices that follow the drawn foot through clips, slopes and IK.
//!
//! Random poses and slopes are tried against the vertices chosen so far. Each that they fail
//! becomes a demand, met by any vertex that is low enough there, and the demands are covered.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3, Vec4};

use super::Baker;
use super::cover::Cover;
use super::foot_mesh::{FootPose, Kept};
use super::study::FootStudy;
use super::vertex_tree::VertexTree;
use crate::rig::{Clip, Poser};
use crate::sole::SoleSettings;
use crate::{Progress, Result};

/// Demands are set at this share of the tolerance; the rest is for the poses between those tried.
const MARGIN: f32 = 0.88;
/// A trial whose gap is over this share of the tolerance is near a worse one, which is looked for.
const SUSPICIOUS: f32 = 0.7;
const CLIMB_STEPS: usize = 10;
const TRIALS_PER_POSE: usize = 12;
/// While choosing, the cover may be rearranged. While confirming it only grows, so it settles.
const CHOOSING_POSES: usize = 14_000;
const CONFIRMING_POSES: usize = 14_000;
const HELD_OUT_POSES: usize = 2_000;
/// On a dense flat sole, only this many of the lowest vertices go into one demand.
const LARGEST_DEMAND: usize = 400;

/// A slope and a further turn of the ankle, each as a rotation vector in radians.
#[derive(Clone, Copy, Default)]
struct Trial {
    tilt: Vec3,
    turn: Vec3,
}

impl Trial {
    fn up(self) -> Vec3 {
        Quat::from_scaled_axis(self.tilt) * Vec3::Y
    }
}

/// Draws poses and trials for one foot.
struct Sampler<'a> {
    foot: &'a FootStudy,
    poser: Poser<'a>,
    clips: Vec<&'a Clip>,
    /// The running total of the clips' lengths.
    clip_ends: Vec<f32>,
    in_foot: Vec<bool>,
    most_tilt: f32,
    most_turn: f32,
    random: Rng,
    /// The current pose, moved so that the ankle is at the origin.
    pose: FootPose,
    rows: Vec<Vec4>,
}

impl<'a> Sampler<'a> {
    fn new(baker: &'a Baker, foot: &'a FootStudy, settings: &SoleSettings, seed: u64) -> Self {
        let skeleton = &baker.rig.skeleton;
        let clips: Vec<&Clip> =
            baker.clips.iter().map(|&clip| &baker.rig.clips[clip]).chain([&*baker.heel_to_toe]).collect();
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

    fn set_pose(&mut self, pose: FootPose) {
        self.pose = pose;
        let ankle = self.pose.world_from_bone[0].w_axis.with_w(0.0);
        self.pose.world_from_bone.iter_mut().for_each(|matrix| matrix.w_axis -= ankle);
    }

    /// Any time in any clip. Half the draws go by length and half by clip, so a short one is not missed.
    fn next_pose(&mut self) {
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
    fn next_trial(&mut self) -> Trial {
        let [tilt, turn] = [self.most_tilt, self.most_turn].map(|most| most * (1.5 * self.random.f32()).min(1.0));
        Trial { tilt: self.direction().with_y(0.0).normalize_or(Vec3::X) * tilt, turn: self.direction() * turn }
    }

    fn near(&mut self, trial: Trial) -> Trial {
        let step = 0.05 * self.random.f32();
        Trial {
            tilt: (trial.tilt + self.direction().with_y(0.0) * step).clamp_length_max(self.most_tilt),
            turn: (trial.turn + self.direction() * step).clamp_length_max(self.most_turn),
        }
    }

    /// The rows that give heights in the current pose. Turning the foot is turning `up` back.
    fn rows(&mut self, trial: Trial) -> &[Vec4] {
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

    fn turned_pose(&self, trial: Trial) -> FootPose {
        let (mut pose, turn) = (self.pose.clone(), Mat4::from_quat(Quat::from_scaled_axis(trial.turn)));
        pose.world_from_bone
            .iter_mut()
            .zip(&self.in_foot)
            .filter(|&(_, &in_foot)| in_foot)
            .for_each(|(matrix, _)| *matrix = turn * *matrix);
        pose
    }
}

struct Fit<'a> {
    sampler: Sampler<'a>,
    rest_positions: &'a [Vec3],
    all: &'a VertexTree,
    chosen: VertexTree,
    cover: Cover,
    tolerance: f32,
}

impl Fit<'_> {
    /// How far the chosen vertices are above the lowest, or zero if that is not over `least`.
    fn gap(&mut self, trial: Trial, least: f32) -> f32 {
        let rows = self.sampler.rows(trial);
        let chosen_height = self.chosen.least_height(rows, f32::MAX);
        let lowest = self.all.least_height(rows, chosen_height - least);
        if lowest < chosen_height - least { chosen_height - lowest } else { 0.0 }
    }

    fn demand(&mut self, trial: Trial) {
        let rows = self.sampler.rows(trial);
        let ceiling = self.all.least_height(rows, f32::MAX) + MARGIN * self.tolerance;
        let mut low = self.all.under(rows, ceiling.next_up());
        if low.len() > LARGEST_DEMAND {
            low.select_nth_unstable_by(LARGEST_DEMAND, |a, b| a.1.total_cmp(&b.1));
        }
        self.cover.demand(low.iter().take(LARGEST_DEMAND).map(|&(vertex, _)| vertex).collect());
    }

    /// Tries one trial, climbs toward a worse one if it comes close to failing, and records a failure.
    fn try_trial(&mut self, mut trial: Trial) {
        let mut gap = self.gap(trial, SUSPICIOUS * self.tolerance);
        for _ in 0..if gap > 0.0 { CLIMB_STEPS } else { 0 } {
            let nearby = self.sampler.near(trial);
            if let worse @ f32::MIN_POSITIVE.. = self.gap(nearby, gap) {
                (trial, gap) = (nearby, worse);
            }
        }
        if gap > MARGIN * self.tolerance {
            self.demand(trial);
        }
    }

    fn settle(&mut self, swaps: usize) {
        if swaps == 0 {
            self.cover.complete()
        } else {
            self.cover.shrink(swaps, &mut self.sampler.random)
        }
        self.chosen = VertexTree::new(&self.sampler.foot.mesh, self.cover.chosen(), self.rest_positions);
    }

    /// The frames that the skinned error is measured on are tried exactly.
    fn try_level_frames(&mut self) {
        for frame in self.sampler.foot.frames() {
            self.sampler.set_pose(frame.pose.clone());
            if self.cover.chosen().is_empty() || self.gap(Trial::default(), MARGIN * self.tolerance) > 0.0 {
                self.demand(Trial::default());
                self.settle(0);
            }
        }
    }

    fn run(mut self, progress: &Progress) -> Result<Kept> {
        self.try_level_frames();
        for pose in 0..CHOOSING_POSES + CONFIRMING_POSES {
            progress.report(pose, CHOOSING_POSES + CONFIRMING_POSES)?;
            self.sampler.next_pose();
            for _ in 0..TRIALS_PER_POSE {
                let trial = self.sampler.next_trial();
                self.try_trial(trial);
            }
            let batch = 30 + self.cover.chosen().len() / 2;
            match self.cover.unmet_count() {
                unmet if pose < CHOOSING_POSES && unmet >= batch => self.settle(8 * batch),
                1.. if pose >= CHOOSING_POSES => self.settle(0),
                _ => {}
            }
        }
        self.try_level_frames();
        Ok(Kept::new(self.cover.chosen().to_vec(), true))
    }
}

/// The kept vertices, and their worst error in world units on poses that did not choose them.
pub(super) fn fit(
    baker: &Baker,
    foot: &FootStudy,
    settings: &SoleSettings,
    progress: &Progress,
) -> Result<(Kept, f32)> {
    const CHOOSING_SEED: u64 = 1;
    const HELD_OUT_SEED: u64 = 2;
    let mesh = &foot.mesh;
    let rest_positions = mesh.drawn_positions(&foot.rest.pose);
    let all = VertexTree::new(mesh, &mesh.vertices().collect::<Vec<_>>(), &rest_positions);
    let mut tolerance = settings.tolerance_mm / baker.rig.mm_per_unit();
    let kept = loop {
        let (sampler, chosen) =
            (Sampler::new(baker, foot, settings, CHOOSING_SEED), VertexTree::new(mesh, &[], &rest_positions));
        let kept = Fit {
            sampler,
            rest_positions: &rest_positions,
            all: &all,
            chosen,
            cover: Cover::new(mesh.vertex_count()),
            tolerance,
        }
        .run(progress)?;
        match settings.max_points.filter(|&budget| kept.vertices.len() > budget && tolerance.is_finite()) {
            // On a smooth foot the count goes as one over the tolerance, and on a coarse one more slowly.
            Some(budget) => tolerance *= (kept.vertices.len() as f32 / budget as f32).powf(1.2).max(1.25),
            None => break kept,
        }
    };

    let (mut sampler, mut worst) = (Sampler::new(baker, foot, settings, HELD_OUT_SEED), 0.0_f32);
    let chosen = VertexTree::new(mesh, &kept.vertices, &rest_positions);
    for _ in 0..HELD_OUT_POSES {
        progress.check()?;
        sampler.next_pose();
        for _ in 0..TRIALS_PER_POSE {
            let trial = sampler.next_trial();
            let baked = chosen.least_height(sampler.rows(trial), f32::MAX);
            let drawn = if mesh.is_morphed() {
                mesh.drawn_height(&sampler.turned_pose(trial), trial.up())
            } else {
                all.least_height(&sampler.rows, baked)
            };
            worst = worst.max((baked - drawn).abs());
        }
    }
    Ok((kept, worst))
}
