//! Simulates a garment through a clip. The whole clip is recorded, so scrubbing always shows the same cloth.
//!
//! A **particle** is a vertex of the simulated mesh, and a **step** is one tick of the physics. The **lead-in** eases
//! the rig from its rest pose into the clip. A **cycle** is a clip that ends where it began.

use glam::Vec3;

use super::capsules::{Capsule, fit_capsules};
use super::physics::{STEPS_PER_SECOND, Simulation, particle_radius};
use crate::cloth::bake::garment::Garment;
use crate::cloth::settings::SimSettings;
use crate::geometry::Bounds;
use crate::geometry::topology::connected_pieces;
use crate::problem::ClothProblem;
use crate::rig::{Channel, Clip, Property, Rig};
use crate::{Progress, Result};

/// The rig eases from rest into the clip's first frame for this long, and then holds that frame for as long again.
const LEAD_IN_SECONDS: f32 = 0.5;
/// A cycle up to this long is run once unrecorded, so that the recording loops.
const LONGEST_WARM_UP_SECONDS: f32 = 2.5;
/// A clip is a cycle if the garment ends within this share of the rig's height from where it began.
const CYCLE_GAP_SHARE_OF_HEIGHT: f32 = 0.02;

/// The particles at every step of a clip, with the pins and the capsules that acted on them.
pub(crate) struct Recording {
    /// The clip's time at the first step.
    start_seconds: f32,
    /// Each step's particles, in world space. There is at least one step.
    steps: Vec<Vec<Vec3>>,
    /// The particles that follow the rig.
    pub pinned: Vec<u32>,
    pub capsules: Vec<Capsule>,
}

impl Recording {
    /// Runs the physics through `clip`, and records it. With no clip, the cloth drapes on the rest pose.
    /// `garment_meshes` are the rig's meshes that are the cloth itself, which it must not collide with.
    pub(super) fn simulate(
        garment: &Garment,
        garment_meshes: &[usize],
        clip: Option<&Clip>,
        settings: &SimSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let rig = &garment.rig;
        let still = Clip::new(String::new(), Vec::new());
        let clip = clip.unwrap_or(&still);
        let lead_in = lead_in_clip(rig, clip);
        let schedule = Schedule::new(garment, &lead_in, clip);

        let pinned = pinned_particles(garment, settings.pinned_band);
        let capsules =
            if settings.collides { fit_capsules(garment, garment_meshes, particle_radius(rig)) } else { Vec::new() };
        let mut simulation = Simulation::new(garment, &pinned, &capsules, settings.gravity)?;

        let mut steps = Vec::with_capacity(schedule.frames.len() - schedule.first_recorded);
        for (step, frame) in schedule.frames.iter().enumerate() {
            progress.report(step, schedule.frames.len())?;
            simulation.step(&rig.pose(frame.clip, frame.seconds));

            let particles = simulation.particles();
            if !particles.iter().all(|particle| particle.is_finite()) {
                return Err(ClothProblem::SimulationUnstable.into());
            }
            if step >= schedule.first_recorded {
                steps.push(particles);
            }
        }
        Ok(Self { start_seconds: clip.start_seconds(), steps, pinned, capsules })
    }

    /// The particles at a time in the clip: blended between steps, and held at the ends.
    pub fn particles_at(&self, seconds: f32) -> Vec<Vec3> {
        debug_assert!(!self.steps.is_empty());
        let last_step = (self.steps.len() - 1) as f32;
        let step = ((seconds - self.start_seconds) * STEPS_PER_SECOND).clamp(0.0, last_step);

        let before = &self.steps[step.floor() as usize];
        let after = &self.steps[step.ceil() as usize];
        before.iter().zip(after).map(|(from, &to)| from.lerp(to, step.fract())).collect()
    }
}

/// A clip at a time.
#[derive(Clone, Copy)]
struct Frame<'a> {
    clip: &'a Clip,
    seconds: f32,
}

/// Where the rig is at each step: the lead-in, then a warm-up if the clip is a short cycle, then the clip.
struct Schedule<'a> {
    frames: Vec<Frame<'a>>,
    /// The index in `frames` of the first step to record. It is the step just before the clip's last run, which
    /// leaves the cloth as it is at the clip's start.
    first_recorded: usize,
}

impl<'a> Schedule<'a> {
    fn new(garment: &Garment, lead_in: &'a Clip, clip: &'a Clip) -> Self {
        let clip_frames = clip_frames(clip);

        let mut frames = lead_in_frames(lead_in);
        if is_short_cycle(garment, clip) {
            frames.extend(&clip_frames);
        }
        let first_recorded = frames.len() - 1;
        frames.extend(&clip_frames);

        Self { frames, first_recorded }
    }
}

/// One frame for each step of easing through the lead-in clip, and then as many that hold its end.
fn lead_in_frames(lead_in: &Clip) -> Vec<Frame<'_>> {
    let easing_steps = (LEAD_IN_SECONDS * STEPS_PER_SECOND) as usize;

    let mut frames = Vec::new();
    for step in 1..=2 * easing_steps {
        let share = (step as f32 / easing_steps as f32).min(1.0);
        // The lead-in clip is 1 s long, so the eased share is also a time in it.
        let smoothstep = share * share * (3.0 - 2.0 * share);
        frames.push(Frame { clip: lead_in, seconds: smoothstep });
    }
    frames
}

/// A frame for each step after the clip's start, as far as its end.
fn clip_frames(clip: &Clip) -> Vec<Frame<'_>> {
    /// Keeps rounding from adding a step to a clip whose length is a whole number of steps.
    const SLACK_STEPS: f32 = 1e-3;

    let start_seconds = clip.start_seconds();
    let length_seconds = clip.end_seconds() - start_seconds;
    let step_count = (length_seconds * STEPS_PER_SECOND - SLACK_STEPS).ceil().max(0.0) as usize;
    (1..=step_count).map(|step| Frame { clip, seconds: start_seconds + step as f32 / STEPS_PER_SECOND }).collect()
}

/// Whether the clip leaves the garment where it found it, and is short enough to run twice.
fn is_short_cycle(garment: &Garment, clip: &Clip) -> bool {
    let rig = &garment.rig;
    let is_short = clip.end_seconds() - clip.start_seconds() <= LONGEST_WARM_UP_SECONDS;

    let at_start = garment.sim.posed_positions(&rig.pose(clip, clip.start_seconds()));
    let at_end = garment.sim.posed_positions(&rig.pose(clip, clip.end_seconds()));
    let widest_gap = CYCLE_GAP_SHARE_OF_HEIGHT * rig.height();
    is_short && at_start.iter().zip(&at_end).all(|(start, &end)| start.distance(end) < widest_gap)
}

/// A clip that goes from the rest pose at 0 s to the first frame of `clip` at 1 s. It leaves out morph weights.
fn lead_in_clip(rig: &Rig, clip: &Clip) -> Clip {
    let mut channels = Vec::new();
    for channel in &clip.channels {
        let rest = rig.skeleton.nodes[channel.node].rest;
        let at_rest = match channel.property {
            Property::Translation => rest.translation.to_array().to_vec(),
            Property::Rotation => rest.rotation.to_array().to_vec(),
            Property::Scale => rest.scale.to_array().to_vec(),
            Property::MorphWeights => continue,
        };
        let mut at_start = vec![0.0; at_rest.len()];
        channel.sample(clip.start_seconds(), &mut at_start);

        let key_values = [at_rest, at_start].concat();
        channels.push(Channel::linear(channel.node, channel.property, vec![0.0, 1.0], key_values));
    }
    Clip::new(String::new(), channels)
}

/// The particles in the top `band` of the garment's height, where `band` runs from 0 to 1. Those in the top `band` of
/// their own connected piece are pinned too, or a piece that hangs lower would fall.
fn pinned_particles(garment: &Garment, band: f32) -> Vec<u32> {
    let positions = &garment.map.sim_positions;
    let pieces = connected_pieces(positions.len(), &garment.sim.triangles);
    let piece_bounds = Bounds::by_label(pieces.count, &pieces.label_of, positions);
    let garment_band_bottom = bottom_of_band(Bounds::of(positions.iter().copied()), band);

    let mut pinned = Vec::new();
    for (particle, position) in positions.iter().enumerate() {
        let piece = pieces.label_of[particle] as usize;
        let piece_band_bottom = bottom_of_band(piece_bounds[piece], band);
        if position.y >= garment_band_bottom.min(piece_band_bottom) {
            pinned.push(particle as u32);
        }
    }
    pinned
}

/// The height at which the top `band` of a box ends.
fn bottom_of_band(bounds: Bounds, band: f32) -> f32 {
    /// Lowers the bottom by this share of the box's diagonal, so that a `band` of zero still holds a nearly level top
    /// row.
    const SLACK: f32 = 1e-3;

    let size = bounds.size();
    bounds.max.y - band * size.y - SLACK * size.length()
}
