//! The range of motion: a crouch, a kick with each leg, tiptoe, a twist each way, and arms up.

use glam::{Vec3, vec3};

use super::posture::{Arm, Foot, Posture, eased};

/// From each posture to the next.
const STEP_SECONDS: f32 = 0.6;

const STANDING: Posture = Posture::STANDING;

const CROUCH: Posture = Posture {
    hips_offset: vec3(0.0, -0.38, -0.17),
    hips_degrees: vec3(26.0, 0.0, 0.0),
    spine_degrees: vec3(14.0, 0.0, 0.0),
    arms: [Arm { swing: 100.0, ..Arm::HANGING }; 2],
    ..STANDING
};

const ON_RIGHT_LEG: Posture = Posture {
    hips_offset: vec3(-0.07, -0.015, 0.0),
    feet: [Foot { offset: vec3(0.0, 0.3, 0.12), pitch: 25.0, toe_bend: 0.0 }, Foot::FLAT],
    arms: [Arm { raise: 30.0, elbow: 50.0, ..Arm::HANGING }; 2],
    ..STANDING
};

const KICK: Posture = Posture {
    hips_degrees: vec3(-12.0, 0.0, 0.0),
    spine_degrees: vec3(6.0, 0.0, 0.0),
    feet: [Foot { offset: vec3(0.0, 0.62, 0.84), pitch: -55.0, toe_bend: 0.0 }, Foot::FLAT],
    ..ON_RIGHT_LEG
};

const TIPTOE: Posture =
    Posture { hips_offset: vec3(0.0, 0.058, 0.07), feet: [Foot { pitch: 40.0, ..Foot::FLAT }; 2], ..STANDING };

const TWIST: Posture = Posture {
    hips_offset: vec3(0.0, -0.012, 0.0),
    hips_degrees: vec3(0.0, 18.0, 0.0),
    spine_degrees: vec3(0.0, 48.0, 0.0),
    arms: [Arm { raise: 50.0, elbow: 60.0, ..Arm::HANGING }; 2],
    ..STANDING
};

const ARMS_UP: Posture = Posture {
    spine_degrees: Vec3::new(-5.0, 0.0, 0.0),
    arms: [Arm { raise: 160.0, swing: 0.0, elbow: 8.0, curl: 4.0 }; 2],
    ..STANDING
};

fn postures() -> Vec<Posture> {
    let kick = [ON_RIGHT_LEG, KICK, ON_RIGHT_LEG, STANDING];
    let mut postures = vec![STANDING, CROUCH, STANDING];
    postures.extend(kick);
    postures.extend(kick.iter().map(Posture::mirrored));
    postures.extend([TIPTOE, STANDING, TWIST, TWIST.mirrored(), STANDING, ARMS_UP, ARMS_UP, STANDING]);
    postures
}

pub(super) fn seconds() -> f32 {
    STEP_SECONDS * (postures().len() - 1) as f32
}

/// The posture this far through the clip, from 0 to 1.
pub(super) fn posture(fraction: f32) -> Posture {
    let postures = postures();
    let steps = fraction * (postures.len() - 1) as f32;
    let index = (steps as usize).min(postures.len() - 2);
    postures[index].toward(&postures[index + 1], eased(0.0, 1.0, steps - index as f32))
}
