//! Simulates a garment through a clip with rapier's soft bodies. The whole clip is recorded, so
//! scrubbing always shows the same cloth.

use glam::{Quat, Vec3};
use rapier3d::prelude as physics;

use super::capsules::{Capsule, fit_capsules};
use crate::cloth::bake::garment::Garment;
use crate::geometry::Bounds;
use crate::geometry::topology::pieces;
use crate::rig::{Channel, Clip, Pose, Property, Rig};
use crate::{Error, Progress, Result};

const STEPS_PER_SECOND: f32 = 60.0;
/// The rig eases from rest into the clip's first frame for this long, and then holds it as long again.
const LEAD_IN_SECONDS: f32 = 0.5;
/// A cycle up to this long is run once unrecorded, so that the recording loops.
const LONGEST_WARM_UP_SECONDS: f32 = 2.5;
const PARTICLE_RADIUS_METRES: f32 = 0.012;
/// Stiff edges and soft bends make cloth; rapier's default makes rubber.
const EDGE_HERTZ: f32 = 600.0;
const BEND_HERTZ: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct SimSettings {
    /// The share of the garment's height, from the top, that is pinned to the rig.
    pub pinned_band: f32,
    /// In metres a second squared.
    pub gravity: f32,
    pub collides: bool,
}

impl Default for SimSettings {
    fn default() -> Self {
        Self { pinned_band: 0.15, gravity: 9.81, collides: true }
    }
}

/// The particles at every step of a clip.
pub(crate) struct Recording {
    start_seconds: f32,
    steps: Vec<Vec<Vec3>>,
    pub pinned: Vec<u32>,
    pub capsules: Vec<Capsule>,
}

impl Recording {
    pub fn particles_at(&self, seconds: f32) -> Vec<Vec3> {
        let step = ((seconds - self.start_seconds) * STEPS_PER_SECOND).clamp(0.0, (self.steps.len() - 1) as f32);
        self.steps[step.floor() as usize]
            .iter()
            .zip(&self.steps[step.ceil() as usize])
            .map(|(from, &to)| from.lerp(to, step.fract()))
            .collect()
    }
}

/// The top band of the garment. A piece that lies wholly below it is pinned along its own top, or it would fall.
fn pinned_particles(garment: &Garment, band: f32) -> Vec<u32> {
    let positions = &garment.map.sim_positions;
    let (piece_of, piece_count) = pieces(positions.len(), &garment.sim.triangles);
    let bounds = Bounds::by_label(piece_count, &piece_of, positions);
    let lower_edge = |bounds: Bounds| bounds.max.y - band * bounds.size().y - 1e-3 * bounds.size().length();
    let of_whole = lower_edge(Bounds::of(positions.iter().copied()));
    (0..positions.len() as u32)
        .filter(|&particle| {
            positions[particle as usize].y >= of_whole.min(lower_edge(bounds[piece_of[particle as usize] as usize]))
        })
        .collect()
}

/// From the rest pose at 0 s to the clip's first frame at 1 s.
fn lead_in(rig: &Rig, clip: &Clip) -> Clip {
    let channel = |channel: &Channel| {
        let rest = rig.skeleton.nodes[channel.node].rest;
        let from: Vec<f32> = match channel.property {
            Property::Translation => rest.translation.to_array().into(),
            Property::Rotation => rest.rotation.to_array().into(),
            Property::Scale => rest.scale.to_array().into(),
            Property::MorphWeights => return None,
        };
        let mut to = from.clone();
        channel.sample(clip.start_seconds(), &mut to);
        Some(Channel::linear(channel.node, channel.property, vec![0.0, 1.0], [from, to].concat()))
    };
    Clip::new(String::new(), clip.channels.iter().filter_map(channel).collect())
}

struct Simulation<'a> {
    garment: &'a Garment,
    world: physics::PhysicsWorld,
    cloth: physics::SoftBodyHandle,
    /// Each capsule's body, and the direction of its axis at rest.
    bodies: Vec<(physics::RigidBodyHandle, Vec3)>,
    metres_per_unit: f32,
    recording: Recording,
}

impl<'a> Simulation<'a> {
    fn new(garment: &'a Garment, settings: &SimSettings, is_garment: impl Fn(usize) -> bool) -> Result<Self> {
        let rig = &garment.rig;
        // The solver's settings suit a person, so a rig in the wrong units is simulated as one.
        let metres_per_unit =
            if crate::rig::findings::units_warning(rig).is_some() { 1.8 / rig.height() } else { rig.metres_per_unit };
        let pinned = pinned_particles(garment, settings.pinned_band);
        let capsules = if settings.collides {
            fit_capsules(garment, is_garment, PARTICLE_RADIUS_METRES / metres_per_unit)
        } else {
            Vec::new()
        };
        let mut world = physics::PhysicsWorld::new();
        world.gravity = Vec3::NEG_Y * settings.gravity;
        world.integration_parameters.dt = 1.0 / STEPS_PER_SECOND;

        let softness = |hertz: f32| physics::SpringCoefficients { natural_frequency: hertz, damping_ratio: 1.0 };
        let builder = physics::SoftBodyBuilder::trimesh(
            garment.map.sim_positions.iter().map(|&point| point * metres_per_unit).collect(),
            garment.sim.triangles.clone(),
        )
        .ok_or_else(|| Error::setting("the simulated mesh has no triangles", "Pick another mesh."))?
        .shape_matching(false)
        .material(physics::SoftBodyMaterial {
            edge_softness: softness(EDGE_HERTZ),
            bend_softness: softness(BEND_HERTZ),
            ..Default::default()
        })
        .particle_radius(PARTICLE_RADIUS_METRES)
        .surface_collider(physics::ColliderBuilder::ball(PARTICLE_RADIUS_METRES).friction(0.0))
        .linear_damping(1.0)
        .additional_solver_iterations(4)
        .can_sleep(false)
        .pinned_particles(pinned.iter().copied());
        let cloth = world.insert_soft_body(builder);
        let rest = rig.rest_pose();
        let add_body = |capsule: &Capsule| {
            let [from, to] = capsule.ends_in(&rest).map(|end| end * metres_per_unit);
            let shape = physics::ColliderBuilder::capsule_from_endpoints(
                (from - to) / 2.0,
                (to - from) / 2.0,
                capsule.radius * metres_per_unit,
            )
            .friction(0.0);
            (
                world
                    .insert(physics::RigidBodyBuilder::kinematic_position_based().translation(from.midpoint(to)), shape)
                    .0,
                (to - from).normalize_or(Vec3::Y),
            )
        };
        let bodies = capsules.iter().map(add_body).collect();
        Ok(Self {
            garment,
            world,
            cloth,
            bodies,
            metres_per_unit,
            recording: Recording { start_seconds: 0.0, steps: Vec::new(), pinned, capsules },
        })
    }

    /// Moves the pins and capsules to `pose`, and returns the particles in world units.
    fn step(&mut self, pose: &Pose) -> Vec<Vec3> {
        let skinned = self.garment.sim.posed_positions(pose);
        for &particle in &self.recording.pinned {
            self.world.soft_bodies[self.cloth]
                .set_particle_kinematic_target(particle as usize, skinned[particle as usize] * self.metres_per_unit);
        }
        for (capsule, &(body, rest_axis)) in self.recording.capsules.iter().zip(&self.bodies) {
            let [from, to] = capsule.ends_in(pose).map(|end| end * self.metres_per_unit);
            let turn = Quat::from_rotation_arc(rest_axis, (to - from).normalize_or(rest_axis));
            self.world.bodies[body].set_next_kinematic_position(physics::Pose::from_parts(from.midpoint(to), turn));
        }
        self.world.step();
        self.world.soft_bodies[self.cloth]
            .particle_positions()
            .map(|particle| particle / self.metres_per_unit)
            .collect()
    }
}

/// With no clip, the cloth settles on the rest pose. `is_garment` picks out the rig's meshes that
/// are the cloth itself, which it must not collide with.
pub(crate) fn simulate(
    garment: &Garment,
    clip: Option<&Clip>,
    settings: &SimSettings,
    is_garment: impl Fn(usize) -> bool,
    progress: &Progress,
) -> Result<Recording> {
    let still = Clip::new(String::new(), Vec::new());
    let (rig, clip) = (&garment.rig, clip.unwrap_or(&still));
    let (lead_in, start, length) =
        (lead_in(rig, clip), clip.start_seconds(), clip.end_seconds() - clip.start_seconds());
    let [first, last] =
        [start, clip.end_seconds()].map(|seconds| garment.sim.posed_positions(&rig.pose(clip, seconds)));
    let is_cycle =
        length <= LONGEST_WARM_UP_SECONDS && first.iter().zip(&last).all(|(a, &b)| a.distance(b) < 0.02 * rig.height());

    let lead_in_steps = (LEAD_IN_SECONDS * STEPS_PER_SECOND) as usize;
    let clip_steps = (length * STEPS_PER_SECOND - 1e-3).ceil().max(0.0) as usize;
    let eased = (1..=2 * lead_in_steps)
        .map(|step| (step as f32 / lead_in_steps as f32).min(1.0))
        .map(|u| (&lead_in, u * u * (3.0 - 2.0 * u)));
    let through_clip = || (1..=clip_steps).map(|step| (clip, start + step as f32 / STEPS_PER_SECOND));
    let script: Vec<(&Clip, f32)> = eased.chain(through_clip().filter(|_| is_cycle)).chain(through_clip()).collect();

    let mut simulation = Simulation::new(garment, settings, is_garment)?;
    let mut steps = Vec::with_capacity(clip_steps + 1);
    for (done, &(clip, seconds)) in script.iter().enumerate() {
        progress.report(done, script.len())?;
        let particles = simulation.step(&rig.pose(clip, seconds));
        if !particles.iter().all(|particle| particle.is_finite()) {
            return Err(Error::setting(
                "the simulation became unstable",
                "Use a smaller proxy, a wider pinned band, or no collisions.",
            ));
        }
        steps.extend((done + clip_steps + 1 >= script.len()).then_some(particles));
    }
    Ok(Recording { start_seconds: start, steps, ..simulation.recording })
}
