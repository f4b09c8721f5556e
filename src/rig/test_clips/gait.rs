//! The walk and the run. A planted foot moves back at one steady speed, so it does not slide on a moving ground.
//!
//! A phase says how far through a cycle of two steps a leg is, from 0 when its heel strikes to 1. The bare factors are
//! chosen by eye.

use std::f32::consts::{PI, TAU};

use glam::vec3;

use super::posture::{Arm, Foot, Posture, eased};

pub(super) struct Gait {
    /// Of one cycle.
    pub seconds: f32,
    /// The phase at which the toes leave the ground.
    lift_phase: f32,
    /// How far forward the foot is when it strikes, and when it lifts.
    strike_z: f32,
    lift_z: f32,
    strike_pitch: f32,
    lift_pitch: f32,
    /// How high the foot is carried.
    clearance: f32,
    /// The hips' mean drop, and how far they bob to each side of that.
    hips_drop: f32,
    bob: f32,
    /// The phase at which the hips are lowest.
    lowest_phase: f32,
    lean: f32,
    arm: Arm,
}

pub(super) const WALK: Gait = Gait {
    seconds: 1.1,
    lift_phase: 0.6,
    strike_z: 0.27,
    lift_z: -0.43,
    strike_pitch: -16.0,
    lift_pitch: 48.0,
    clearance: 0.045,
    hips_drop: 0.024,
    bob: 0.016,
    lowest_phase: 0.0,
    lean: 3.0,
    arm: Arm { swing: 18.0, elbow: 22.0, ..Arm::HANGING },
};

pub(super) const RUN: Gait = Gait {
    seconds: 0.7,
    lift_phase: 0.34,
    strike_z: 0.24,
    lift_z: -0.46,
    strike_pitch: -8.0,
    lift_pitch: 50.0,
    clearance: 0.22,
    hips_drop: 0.045,
    bob: 0.03,
    lowest_phase: 0.15,
    lean: 10.0,
    arm: Arm { raise: 16.0, swing: 34.0, elbow: 85.0, curl: 45.0 },
};

impl Gait {
    /// At the left leg's phase.
    pub fn posture(&self, phase: f32) -> Posture {
        let phases = [phase.fract(), (phase + 0.5).fract()];
        let drop = self.hips_drop + self.bob * (2.0 * TAU * (phase - self.lowest_phase)).cos();
        let sway = (TAU * phase).sin();
        // The hips turn with the leg that is ahead, and the shoulders against it.
        let twist = 0.25 * self.arm.swing * (TAU * phase).cos();

        Posture {
            hips_offset: vec3(0.015 * sway, -drop, 0.0),
            hips_degrees: vec3(0.5 * self.lean, -twist, 2.0 * sway),
            spine_degrees: vec3(0.5 * self.lean, 2.0 * twist, -2.5 * sway),
            feet: phases.map(|phase| self.foot(phase)),
            arms: phases.map(|phase| self.arm(phase)),
        }
    }

    fn foot(&self, phase: f32) -> Foot {
        let z_per_phase = (self.lift_z - self.strike_z) / self.lift_phase;
        let on_the_ground_z = self.strike_z + z_per_phase * phase;
        if phase <= self.lift_phase {
            let planted = phase / self.lift_phase;
            let pitch = self.strike_pitch * (1.0 - eased(0.0, 0.22, planted)) + self.lift_pitch * heel_rise(planted);
            return Foot { offset: vec3(0.0, 0.0, on_the_ground_z), pitch, toe_bend: 1.0 };
        }

        // In the air it gains one stride on the ground, so it leaves and lands at the ground's own speed.
        let carried = (phase - self.lift_phase) / (1.0 - self.lift_phase);
        let z = on_the_ground_z - z_per_phase * eased(0.0, 1.0, carried);
        let height = self.clearance * (PI * carried.powf(0.8)).sin().max(0.0);
        let follow_through = 0.3 * self.lift_pitch * (PI * (2.0 * carried).min(1.0)).sin();
        let pitch =
            self.lift_pitch + follow_through + (self.strike_pitch - self.lift_pitch) * eased(0.1, 0.95, carried);
        Foot { offset: vec3(0.0, height, z), pitch, toe_bend: 1.0 - eased(0.1, 0.8, carried) }
    }

    /// The arm is farthest back when the leg on its side strikes.
    fn arm(&self, phase: f32) -> Arm {
        let swing = -self.arm.swing * (TAU * phase).cos();
        Arm { swing: swing - 0.2 * self.arm.elbow, elbow: self.arm.elbow + 0.4 * swing, ..self.arm }
    }
}

/// How far the heel has risen, from 0 to 1, when this share of the foot's time on the ground has passed.
fn heel_rise(planted: f32) -> f32 {
    const START: f32 = 0.5;
    ((planted - START) / (1.0 - START)).max(0.0).powi(2)
}
