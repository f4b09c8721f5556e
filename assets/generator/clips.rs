//! Idle, walk and run, on the spot. Each foot follows a path and a roll, and the leg is solved to it.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use crate::glb::Glb;
use crate::skeleton::{ARM_DROP_DEGREES, Skeleton};
use crate::{Part, curve};

type Knots = &'static [(f32, f32)];

/// Curves are by the share of a cycle since the heel struck. Angles are in degrees, toes down.
struct Gait {
    name: &'static str,
    frames: usize,
    ankle_z: Knots,
    clearance: Knots,
    foot_pitch: Knots,
    toe_pitch: Knots,
    /// By the share of a step, which is half a cycle.
    hip_drop: Knots,
    lean: f32,
    arm_swing: f32,
    elbow: f32,
    finger_curl: f32,
}

const LEVEL: Knots = &[(0.0, 0.0), (1.0, 0.0)];

const GAITS: [Gait; 3] = [
    Gait {
        name: "Idle",
        frames: 90,
        ankle_z: &[(0.0, -0.02), (1.0, -0.02)],
        clearance: LEVEL,
        foot_pitch: &[(0.0, 0.0), (0.1, 0.0), (0.25, 9.0), (0.4, 0.0), (1.0, 0.0)],
        toe_pitch: &[(0.0, 0.0), (0.1, 0.0), (0.25, -9.0), (0.4, 0.0), (1.0, 0.0)],
        hip_drop: &[(0.0, 0.004), (0.5, 0.008), (1.0, 0.004)],
        lean: 0.0,
        arm_swing: 2.0,
        elbow: 12.0,
        finger_curl: 14.0,
    },
    Gait {
        name: "Walk",
        frames: 36,
        ankle_z: &[(0.0, 0.25), (0.12, 0.15), (0.4, -0.17), (0.6, -0.33), (0.8, 0.0), (0.96, 0.255), (1.0, 0.25)],
        clearance: &[(0.0, 0.0), (0.6, 0.0), (0.72, 0.04), (0.86, 0.025), (1.0, 0.0)],
        foot_pitch: &[(0.0, -20.0), (0.12, 0.0), (0.34, 0.0), (0.52, 28.0), (0.64, 55.0), (0.84, 8.0), (1.0, -20.0)],
        toe_pitch: &[(0.0, -4.0), (0.12, 0.0), (0.34, 0.0), (0.52, -28.0), (0.6, -40.0), (0.76, -4.0), (1.0, -4.0)],
        hip_drop: &[(0.0, 0.036), (0.1, 0.038), (0.55, 0.008), (1.0, 0.036)],
        lean: 3.0,
        arm_swing: 20.0,
        elbow: 20.0,
        finger_curl: 18.0,
    },
    Gait {
        name: "Run",
        frames: 22,
        ankle_z: &[(0.0, 0.24), (0.1, 0.06), (0.36, -0.4), (0.5, -0.46), (0.72, -0.06), (0.92, 0.29), (1.0, 0.24)],
        clearance: &[(0.0, 0.0), (0.36, 0.0), (0.58, 0.22), (0.8, 0.13), (1.0, 0.0)],
        foot_pitch: &[(0.0, -14.0), (0.08, 0.0), (0.17, 0.0), (0.36, 50.0), (0.55, 88.0), (0.8, 24.0), (1.0, -14.0)],
        toe_pitch: &[(0.0, -6.0), (0.08, 0.0), (0.17, 0.0), (0.35, -46.0), (0.5, -4.0), (1.0, -6.0)],
        hip_drop: &[(0.0, 0.045), (0.3, 0.075), (0.82, 0.026), (1.0, 0.045)],
        lean: 9.0,
        arm_swing: 36.0,
        elbow: 82.0,
        finger_curl: 48.0,
    },
];

fn pitch(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

/// How far the ankle is above the shoe's lowest vertex at these angles.
fn ankle_height(skeleton: &Skeleton, left_shoe: &Part, foot: Quat, toe: Quat) -> f32 {
    let toe_bone = skeleton.index("Toe.L");
    let (ankle, ball) = (skeleton.bones[skeleton.index("Foot.L")].head, skeleton.bones[toe_bone].head);
    let depth = |(&point, weights): (&Vec3, &Vec<(usize, f32)>)| {
        let on_toe = weights.iter().find(|entry| entry.0 == toe_bone).map_or(0.0, |entry| entry.1);
        -(foot * (point.lerp(ball + toe * (point - ball), on_toe) - ankle)).y
    };
    left_shoe.positions.iter().zip(&left_shoe.weights).map(depth).fold(0.0, f32::max)
}

/// The hips' position, and every bone's local rotation.
fn pose(skeleton: &Skeleton, left_shoe: &Part, gait: &Gait, phase: f32) -> (Vec3, Vec<Quat>) {
    let mut turns = vec![Quat::IDENTITY; skeleton.bones.len()];
    let head = |name: &str| skeleton.bones[skeleton.index(name)].head;
    let twist = |share: f32| Quat::from_rotation_y((share * gait.arm_swing * (TAU * phase).cos()).to_radians());
    let hips = head("Hips") + vec3(0.014 * (TAU * phase).sin(), -curve(gait.hip_drop, (2.0 * phase).fract()), 0.0);
    let hips_turn = twist(-0.2) * pitch(gait.lean * 0.5);
    for (bone, turn) in [
        ("Hips", hips_turn),
        ("Spine", twist(0.15) * pitch(gait.lean * 0.5)),
        ("Ribs", twist(0.15)),
        ("Chest", twist(0.12)),
        ("Neck", twist(-0.2) * pitch(-0.6 * gait.lean)),
    ] {
        turns[skeleton.index(bone)] = turn;
    }
    for (side, sign, phase) in [("L", 1.0, phase.fract()), ("R", -1.0, (phase + 0.5).fract())] {
        let name = |part: &str| format!("{part}.{side}");
        let mut set = |part: &str, turn: Quat| turns[skeleton.index(&name(part))] = turn;
        let (foot, toe) = (pitch(curve(gait.foot_pitch, phase)), pitch(curve(gait.toe_pitch, phase)));
        let [rest_hip, rest_knee, rest_ankle] = ["Thigh", "Shin", "Foot"].map(|part| head(&name(part)));
        let hip = hips + hips_turn * (rest_hip - head("Hips"));
        let ankle = vec3(
            rest_ankle.x,
            ankle_height(skeleton, left_shoe, foot, toe) + curve(gait.clearance, phase),
            curve(gait.ankle_z, phase),
        );
        let (thigh_length, shin_length, line) =
            (rest_hip.distance(rest_knee), rest_knee.distance(rest_ankle), (ankle - hip).normalize());
        let span = hip.distance(ankle).min(thigh_length + shin_length);
        let along = (span * span + thigh_length.powi(2) - shin_length.powi(2)) / (2.0 * span);
        let knee = hip
            + line * along
            + Vec3::Z.reject_from(line).normalize() * (thigh_length.powi(2) - along * along).max(0.0).sqrt();
        let aim = |from: Vec3, to: Vec3| Quat::from_rotation_arc(from.normalize(), to.normalize());
        let (thigh, shin) = (aim(rest_knee - rest_hip, knee - hip), aim(rest_ankle - rest_knee, ankle - knee));
        set("Thigh", hips_turn.inverse() * thigh);
        set("Shin", thigh.inverse() * shin);
        set("Foot", shin.inverse() * foot);
        set("Toe", toe);

        let roll = |degrees: f32| Quat::from_rotation_z(-sign * degrees.to_radians());
        let swing = (TAU * phase).cos();
        set("UpperArm", pitch(gait.arm_swing * swing + 0.15 * gait.elbow) * roll(73.0 - ARM_DROP_DEGREES));
        let hinge = roll(ARM_DROP_DEGREES) * Vec3::Y * -sign;
        set("Forearm", Quat::from_axis_angle(hinge, (gait.elbow - 0.35 * gait.arm_swing * swing).to_radians()));
        for (finger, segment) in ["Index", "Middle", "Ring", "Little", "Thumb"]
            .into_iter()
            .flat_map(|finger| (1..=3).map(move |segment| (finger, segment)))
        {
            set(&format!("{finger}{segment}"), roll(gait.finger_curl * if finger == "Thumb" { 0.3 } else { 1.0 }));
        }
    }
    (hips, turns)
}

pub fn add_clips(glb: &mut Glb, skeleton: &Skeleton, left_shoe: &Part) {
    for gait in &GAITS {
        let poses: Vec<_> =
            (0..=gait.frames).map(|frame| pose(skeleton, left_shoe, gait, frame as f32 / gait.frames as f32)).collect();
        let seconds = glb.floats(&(0..=gait.frames).map(|frame| [frame as f32 / 30.0]).collect::<Vec<_>>());
        let mut channels = vec![(
            skeleton.index("Hips"),
            "translation",
            seconds,
            glb.floats(&poses.iter().map(|pose| pose.0.to_array()).collect::<Vec<_>>()),
        )];
        for bone in (0..skeleton.bones.len()).filter(|&bone| poses.iter().any(|pose| pose.1[bone] != Quat::IDENTITY)) {
            channels.push((
                bone,
                "rotation",
                seconds,
                glb.floats(&poses.iter().map(|pose| pose.1[bone].normalize().to_array()).collect::<Vec<_>>()),
            ));
        }
        glb.clip(gait.name, &channels);
    }
}
