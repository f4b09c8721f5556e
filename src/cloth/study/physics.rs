//! A garment in rapier: a soft body whose pins, and the capsules that it collides with, follow a pose.
//!
//! rapier works in metres. What goes in and comes out of here is in the rig's world units.
//!
//! Each vertex of the simulated mesh is a **particle**. A **pin** is a particle that is skinned, not simulated.

use glam::{Quat, Vec3};
use rapier3d::prelude as rapier;

use super::capsules::Capsule;
use crate::Result;
use crate::cloth::bake::garment::Garment;
use crate::problem::ClothProblem;
use crate::rig::findings::units_warning;
use crate::rig::{Pose, Rig};

pub(super) const STEPS_PER_SECOND: f32 = 60.0;
/// How far the cloth keeps from a capsule.
const PARTICLE_RADIUS_METRES: f32 = 0.012;
/// The natural frequencies of the springs along edges and across bends. Stiff edges and soft bends make cloth;
/// rapier's default makes rubber.
const EDGE_HERTZ: f32 = 600.0;
const BEND_HERTZ: f32 = 3.0;
/// Stands in for the drag of the air, so that a swing dies away.
const DAMPING_PER_SECOND: f32 = 1.0;
/// Added to rapier's own iterations, so that long chains of edges hold their length.
const EXTRA_SOLVER_ITERATIONS: usize = 4;
/// The height at which a rig in the wrong units is simulated.
const PERSON_HEIGHT_METRES: f32 = 1.8;

/// The size of the rig's world unit in the simulation. The solver's settings suit a person, so a rig of an
/// implausible height is simulated at a person's height.
fn simulated_metres_per_unit(rig: &Rig) -> f32 {
    if units_warning(rig).is_some() { PERSON_HEIGHT_METRES / rig.height() } else { rig.metres_per_unit }
}

/// How far the cloth keeps from a capsule, in the rig's world units.
pub(super) fn particle_radius(rig: &Rig) -> f32 {
    PARTICLE_RADIUS_METRES / simulated_metres_per_unit(rig)
}

/// The cloth in motion.
pub(super) struct Simulation<'a> {
    garment: &'a Garment,
    pinned: &'a [u32],
    metres_per_unit: f32,
    world: rapier::PhysicsWorld,
    cloth: rapier::SoftBodyHandle,
    capsule_bodies: Vec<CapsuleBody>,
}

/// A capsule as a rigid body, which the pose moves and the cloth cannot.
struct CapsuleBody {
    capsule: Capsule,
    handle: rapier::RigidBodyHandle,
    /// The unit direction of its axis in the rest pose, where the body has no rotation.
    rest_axis: Vec3,
}

impl<'a> Simulation<'a> {
    /// Sets up the cloth motionless, in the rest pose. `gravity` is downward, in metres a second squared.
    pub fn new(garment: &'a Garment, pinned: &'a [u32], capsules: &[Capsule], gravity: f32) -> Result<Self> {
        let metres_per_unit = simulated_metres_per_unit(&garment.rig);

        let mut world = rapier::PhysicsWorld::new();
        world.gravity = Vec3::NEG_Y * gravity;
        world.integration_parameters.dt = 1.0 / STEPS_PER_SECOND;
        let cloth = world.insert_soft_body(soft_body(garment, pinned, metres_per_unit)?);

        let mut simulation = Self { garment, pinned, metres_per_unit, world, cloth, capsule_bodies: Vec::new() };
        let rest = garment.rig.rest_pose();
        for &capsule in capsules {
            simulation.add_capsule(capsule, &rest);
        }
        Ok(simulation)
    }

    /// Adds a frictionless kinematic body for a capsule, where the rest pose puts it.
    fn add_capsule(&mut self, capsule: Capsule, rest: &Pose) {
        let [from, to] = capsule.ends_in(rest).map(|end| end * self.metres_per_unit);
        let radius = capsule.radius * self.metres_per_unit;

        let body = rapier::RigidBodyBuilder::kinematic_position_based().translation(from.midpoint(to));
        let shape = rapier::ColliderBuilder::capsule_from_endpoints((from - to) / 2.0, (to - from) / 2.0, radius);
        let (handle, _) = self.world.insert(body, shape.friction(0.0));

        let rest_axis = (to - from).normalize_or(Vec3::Y);
        self.capsule_bodies.push(CapsuleBody { capsule, handle, rest_axis });
    }

    /// Advances by one step, at the end of which the pins and the capsules are in `pose`.
    pub fn step(&mut self, pose: &Pose) {
        self.move_pins(pose);
        self.move_capsules(pose);
        self.world.step();
    }

    /// Aims each pin at its skinned position in `pose`, to arrive at the end of the next step.
    fn move_pins(&mut self, pose: &Pose) {
        let skinned = self.garment.sim.posed_positions(pose);
        let cloth = &mut self.world.soft_bodies[self.cloth];
        for &particle in self.pinned {
            let target = skinned[particle as usize] * self.metres_per_unit;
            cloth.set_particle_kinematic_target(particle as usize, target);
        }
    }

    /// Aims each capsule at its position and direction in `pose`. Its length and radius stay as at rest.
    fn move_capsules(&mut self, pose: &Pose) {
        for body in &self.capsule_bodies {
            let [from, to] = body.capsule.ends_in(pose).map(|end| end * self.metres_per_unit);
            let axis = (to - from).normalize_or(body.rest_axis);
            let rotation = Quat::from_rotation_arc(body.rest_axis, axis);
            let target = rapier::Pose::from_parts(from.midpoint(to), rotation);
            self.world.bodies[body.handle].set_next_kinematic_position(target);
        }
    }

    /// Where the particles are, in world units.
    pub fn particles(&self) -> Vec<Vec3> {
        let cloth = &self.world.soft_bodies[self.cloth];
        cloth.particle_positions().map(|metres| metres / self.metres_per_unit).collect()
    }
}

/// The simulated mesh at rest, as frictionless cloth.
fn soft_body(garment: &Garment, pinned: &[u32], metres_per_unit: f32) -> Result<rapier::SoftBodyBuilder> {
    let positions = garment.map.sim_positions.iter().map(|&position| position * metres_per_unit).collect();
    let Some(mesh) = rapier::SoftBodyBuilder::trimesh(positions, garment.sim.triangles.clone()) else {
        return Err(ClothProblem::SimMeshHasNoTriangles.into());
    };

    let material = rapier::SoftBodyMaterial {
        edge_softness: critically_damped(EDGE_HERTZ),
        bend_softness: critically_damped(BEND_HERTZ),
        ..Default::default()
    };
    Ok(mesh
        .shape_matching(false)
        .material(material)
        .particle_radius(PARTICLE_RADIUS_METRES)
        .surface_collider(rapier::ColliderBuilder::ball(PARTICLE_RADIUS_METRES).friction(0.0))
        .linear_damping(DAMPING_PER_SECOND)
        .additional_solver_iterations(EXTRA_SOLVER_ITERATIONS)
        .can_sleep(false)
        .pinned_particles(pinned.iter().copied()))
}

fn critically_damped(hertz: f32) -> rapier::SpringCoefficients<f32> {
    rapier::SpringCoefficients { natural_frequency: hertz, damping_ratio: 1.0 }
}
