//! The `fitted` method: few real vertices that follow the drawn foot through clips, slopes and IK.
//!
//! Random poses and slopes are tried against the vertices chosen so far. Each that they fail
//! becomes a demand, met by any vertex that is low enough there, and the demands are covered.

use glam::{Vec3, Vec4};

use super::Baker;
use super::cover::Cover;
use super::foot_mesh::Kept;
use super::sampler::{Sampler, Trial};
use super::tracked_foot::TrackedFoot;
use super::vertex_tree::VertexTree;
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
const TOPPING_UP_POSES: usize = 4_000;
const HELD_OUT_POSES: usize = 2_000;
/// On a dense flat sole, only this many of the lowest vertices go into one demand.
const LARGEST_DEMAND: usize = 400;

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
        Ok(Kept::blended(self.cover.chosen().to_vec()))
    }
}

/// Loosening the tolerance overshoots a budget. What is left of it goes, a vertex at a time, to the
/// trial with the widest gap, for as long as that is over `tolerance`.
fn topped_up(
    kept: Kept,
    budget: usize,
    tolerance: f32,
    mut sampler: Sampler,
    all: &VertexTree,
    progress: &Progress,
) -> Result<Kept> {
    struct Miss {
        rows: Vec<Vec4>,
        lowest_vertex: u32,
        lowest_height: f32,
        gap: f32,
    }
    let (mesh, mut vertices, mut misses) = (&sampler.foot.mesh, kept.vertices, Vec::new());
    for _ in 0..TOPPING_UP_POSES {
        progress.check()?;
        sampler.next_pose();
        for _ in 0..TRIALS_PER_POSE {
            let trial = sampler.next_trial();
            let rows = sampler.rows(trial);
            let baked = vertices.iter().map(|&vertex| mesh.blended_height(vertex, rows)).fold(f32::MAX, f32::min);
            let lowest = all.under(rows, baked - tolerance).into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
            misses.extend(lowest.map(|(lowest_vertex, lowest_height)| Miss {
                rows: rows.to_vec(),
                lowest_vertex,
                lowest_height,
                gap: baked - lowest_height,
            }));
        }
    }
    while vertices.len() < budget
        && let Some(widest) = misses.iter().max_by(|a, b| a.gap.total_cmp(&b.gap))
    {
        let added = widest.lowest_vertex;
        vertices.push(added);
        misses.retain_mut(|miss| {
            miss.gap = miss.gap.min(mesh.blended_height(added, &miss.rows) - miss.lowest_height);
            miss.gap > tolerance && miss.lowest_vertex != added
        });
    }
    Ok(Kept::blended(vertices))
}

/// The kept vertices, and their worst error in world units on poses that did not choose them.
pub(super) fn fit(
    baker: &Baker,
    foot: &TrackedFoot,
    settings: &SoleSettings,
    progress: &Progress,
) -> Result<(Kept, f32)> {
    const CHOOSING_SEED: u64 = 1;
    const HELD_OUT_SEED: u64 = 2;
    const TOPPING_UP_SEED: u64 = 3;
    let mesh = &foot.mesh;
    let rest_positions = mesh.drawn_positions(&foot.rest.pose);
    let all = VertexTree::new(mesh, &mesh.vertices().collect::<Vec<_>>(), &rest_positions);
    let asked_tolerance = settings.tolerance_mm / baker.rig.mm_per_unit();
    let mut tolerance = asked_tolerance;
    let mut kept = loop {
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

    if let Some(budget) = settings.max_points.filter(|_| tolerance > asked_tolerance) {
        kept = topped_up(
            kept,
            budget,
            MARGIN * asked_tolerance,
            Sampler::new(baker, foot, settings, TOPPING_UP_SEED),
            &all,
            progress,
        )?;
    }
    let (mut sampler, mut worst) = (Sampler::new(baker, foot, settings, HELD_OUT_SEED), 0.0_f32);
    let chosen = VertexTree::new(mesh, &kept.vertices, &rest_positions);
    for _ in 0..HELD_OUT_POSES {
        progress.check()?;
        sampler.next_pose();
        for _ in 0..TRIALS_PER_POSE {
            let trial = sampler.next_trial();
            let rows = sampler.rows(trial);
            let baked = chosen.least_height(rows, f32::MAX);
            let drawn = if mesh.is_morphed() {
                mesh.drawn_height(&sampler.turned_pose(trial), trial.up())
            } else {
                all.least_height(rows, baked)
            };
            worst = worst.max((baked - drawn).abs());
        }
    }
    Ok((kept, worst))
}
