//! The numbers that make an idle, a walk and a run.

use crate::curves::Knot;

/// One cycle of two steps. Lengths are in metres. A curve's x is the *phase* of one leg: how far through the cycle it
/// is, from 0 when its heel strikes to 1.
pub struct Gait {
    pub name: &'static str,
    /// The length of a cycle.
    pub frame_count: usize,
    /// How far forward the ankle is.
    pub ankle_z: &'static [Knot],
    /// The height of the shoe's lowest vertex.
    pub clearance: &'static [Knot],
    /// Positive is toes down.
    pub foot_pitch_degrees: &'static [Knot],
    /// The toe's pitch against the foot. Positive is toes down.
    pub toe_pitch_degrees: &'static [Knot],
    /// How far the hips are under their rest height. Its x runs from 0 to 1 over one step, which is half a cycle.
    pub hip_drop: &'static [Knot],
    /// The trunk's forward lean.
    pub lean_degrees: f32,
    /// How far an arm swings to each side of its middle position.
    pub arm_swing_degrees: f32,
    /// The elbow's mean bend.
    pub elbow_degrees: f32,
    /// The bend at each joint of a finger.
    pub finger_curl_degrees: f32,
}

/// A curve that is zero throughout.
const LEVEL: &[Knot] = &[[0.0, 0.0], [1.0, 0.0]];

pub const GAITS: [Gait; 3] = [
    Gait {
        name: "Idle",
        frame_count: 90,
        ankle_z: &[[0.0, -0.02], [1.0, -0.02]],
        clearance: LEVEL,
        foot_pitch_degrees: &[[0.0, 0.0], [0.1, 0.0], [0.25, 9.0], [0.4, 0.0], [1.0, 0.0]],
        toe_pitch_degrees: &[[0.0, 0.0], [0.1, 0.0], [0.25, -9.0], [0.4, 0.0], [1.0, 0.0]],
        hip_drop: &[[0.0, 0.004], [0.5, 0.008], [1.0, 0.004]],
        lean_degrees: 0.0,
        arm_swing_degrees: 2.0,
        elbow_degrees: 12.0,
        finger_curl_degrees: 14.0,
    },
    Gait {
        name: "Walk",
        frame_count: 36,
        ankle_z: &[[0.0, 0.25], [0.12, 0.15], [0.4, -0.17], [0.6, -0.33], [0.8, 0.0], [0.96, 0.255], [1.0, 0.25]],
        clearance: &[[0.0, 0.0], [0.6, 0.0], [0.72, 0.04], [0.86, 0.025], [1.0, 0.0]],
        foot_pitch_degrees: &[
            [0.0, -20.0],
            [0.12, 0.0],
            [0.34, 0.0],
            [0.52, 28.0],
            [0.64, 55.0],
            [0.84, 8.0],
            [1.0, -20.0],
        ],
        toe_pitch_degrees: &[
            [0.0, -4.0],
            [0.12, 0.0],
            [0.34, 0.0],
            [0.52, -28.0],
            [0.6, -40.0],
            [0.76, -4.0],
            [1.0, -4.0],
        ],
        hip_drop: &[[0.0, 0.036], [0.1, 0.038], [0.55, 0.008], [1.0, 0.036]],
        lean_degrees: 3.0,
        arm_swing_degrees: 20.0,
        elbow_degrees: 20.0,
        finger_curl_degrees: 18.0,
    },
    Gait {
        name: "Run",
        frame_count: 22,
        ankle_z: &[[0.0, 0.24], [0.1, 0.06], [0.36, -0.4], [0.5, -0.46], [0.72, -0.06], [0.92, 0.29], [1.0, 0.24]],
        clearance: &[[0.0, 0.0], [0.36, 0.0], [0.58, 0.22], [0.8, 0.13], [1.0, 0.0]],
        foot_pitch_degrees: &[
            [0.0, -14.0],
            [0.08, 0.0],
            [0.17, 0.0],
            [0.36, 50.0],
            [0.55, 88.0],
            [0.8, 24.0],
            [1.0, -14.0],
        ],
        toe_pitch_degrees: &[[0.0, -6.0], [0.08, 0.0], [0.17, 0.0], [0.35, -46.0], [0.5, -4.0], [1.0, -6.0]],
        hip_drop: &[[0.0, 0.045], [0.3, 0.075], [0.82, 0.026], [1.0, 0.045]],
        lean_degrees: 9.0,
        arm_swing_degrees: 36.0,
        elbow_degrees: 82.0,
        finger_curl_degrees: 48.0,
    },
];
