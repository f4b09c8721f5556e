//! Idle, walk and run, on the spot. Each foot follows a path and a roll, and the leg is solved to it.
//!
//! A *phase* says how far through a cycle of two steps the gait is, from 0 to 1. The bare factors in the poses are
//! chosen by eye.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use crate::curves::curve;
use crate::gaits::{GAITS, Gait};
use crate::glb::{Channel, Glb};
use crate::mesh::Mesh;
use crate::skeleton::{ARM_DROP_DEGREES, SEGMENTS_PER_FINGER, Side, Skeleton};

const FRAMES_PER_SECOND: f32 = 30.0;

/// How far the hips sway to each side.
const SWAY_METRES: f32 = 0.014;

/// How far the arms hang below level in the clips.
const MOVING_ARM_DROP_DEGREES: f32 = 73.0;

/// Adds a looping clip for each gait. `left_shoe` is used to keep both shoes on or above the ground.
pub fn add_clips(glb: &mut Glb, skeleton: &Skeleton, left_shoe: &Mesh) {
    for gait in &GAITS {
        let animator = Animator { skeleton, left_shoe, gait };
        let mut seconds = Vec::new();
        let mut poses = Vec::new();
        for frame in 0..=gait.frame_count {
            seconds.push([frame as f32 / FRAMES_PER_SECOND]);
            poses.push(animator.pose(frame as f32 / gait.frame_count as f32));
        }
        let times = glb.floats(&seconds);

        let hips_keys: Vec<[f32; 3]> = poses.iter().map(|pose| pose.hips_position.to_array()).collect();
        let values = glb.floats(&hips_keys);
        let mut channels = vec![Channel { node: skeleton.index("Hips"), path: "translation", times, values }];

        for bone in 0..skeleton.bones.len() {
            if poses.iter().all(|pose| pose.rotations[bone] == Quat::IDENTITY) {
                continue;
            }
            let keys: Vec<[f32; 4]> = poses.iter().map(|pose| pose.rotations[bone].normalize().to_array()).collect();
            channels.push(Channel { node: bone, path: "rotation", times, values: glb.floats(&keys) });
        }
        glb.add_clip(gait.name, &channels);
    }
}

struct Pose {
    hips_position: Vec3,
    /// Each bone's rotation in its parent.
    rotations: Vec<Quat>,
}

/// Poses the mannequin in one gait.
struct Animator<'a> {
    skeleton: &'a Skeleton,
    left_shoe: &'a Mesh,
    gait: &'a Gait,
}

impl Animator<'_> {
    /// The whole body's pose at `phase`, which is 0 when the left heel strikes.
    fn pose(&self, phase: f32) -> Pose {
        let sway = SWAY_METRES * (TAU * phase).sin();
        // The hips drop once in each step, which is twice in a cycle.
        let drop = curve(self.gait.hip_drop, (2.0 * phase).fract());
        let mut pose = Pose {
            hips_position: self.skeleton.head("Hips") + vec3(sway, -drop, 0.0),
            rotations: vec![Quat::IDENTITY; self.skeleton.bones.len()],
        };

        self.pose_trunk(&mut pose, phase);
        for side in Side::BOTH {
            // The right side is half a cycle behind the left.
            let own_phase = if side == Side::Left { phase.fract() } else { (phase + 0.5).fract() };
            self.pose_leg(&mut pose, side, own_phase);
            self.pose_arm(&mut pose, side, own_phase);
        }
        pose
    }

    /// Sets the rotation of the bone with this name.
    fn set(&self, pose: &mut Pose, bone: &str, rotation: Quat) {
        pose.rotations[self.skeleton.index(bone)] = rotation;
    }

    /// Leans and twists the trunk. The shoulders twist against the hips, and the neck turns back so that the head faces
    /// forward.
    fn pose_trunk(&self, pose: &mut Pose, phase: f32) {
        let lean_degrees = self.gait.lean_degrees;
        let twist = |share_of_arm_swing: f32| {
            let degrees = share_of_arm_swing * self.gait.arm_swing_degrees * (TAU * phase).cos();
            Quat::from_rotation_y(degrees.to_radians())
        };
        self.set(pose, "Hips", twist(-0.2) * pitch(lean_degrees * 0.5));
        self.set(pose, "Spine", twist(0.15) * pitch(lean_degrees * 0.5));
        self.set(pose, "Ribs", twist(0.15));
        self.set(pose, "Chest", twist(0.12));
        self.set(pose, "Neck", twist(-0.2) * pitch(-0.6 * lean_degrees));
    }

    /// Puts the foot where the gait has it at this leg's own `phase`, and bends the leg to reach it. The hips must be
    /// posed already.
    fn pose_leg(&self, pose: &mut Pose, side: Side, phase: f32) {
        let rest_hip = self.skeleton.head(&side.bone_name("Thigh"));
        let rest_knee = self.skeleton.head(&side.bone_name("Shin"));
        let rest_ankle = self.skeleton.head(&side.bone_name("Foot"));

        let world_from_hips = pose.rotations[self.skeleton.index("Hips")];
        let world_from_foot = pitch(curve(self.gait.foot_pitch_degrees, phase));
        let foot_from_toe = pitch(curve(self.gait.toe_pitch_degrees, phase));

        let hip = pose.hips_position + world_from_hips * (rest_hip - self.skeleton.head("Hips"));
        let ankle_y = self.ankle_height(world_from_foot, foot_from_toe) + curve(self.gait.clearance, phase);
        let ankle = vec3(rest_ankle.x, ankle_y, curve(self.gait.ankle_z, phase));
        let knee = knee_between(hip, ankle, rest_hip.distance(rest_knee), rest_knee.distance(rest_ankle));

        let world_from_thigh = aim(rest_knee - rest_hip, knee - hip);
        let world_from_shin = aim(rest_ankle - rest_knee, ankle - knee);
        self.set(pose, &side.bone_name("Thigh"), world_from_hips.inverse() * world_from_thigh);
        self.set(pose, &side.bone_name("Shin"), world_from_thigh.inverse() * world_from_shin);
        self.set(pose, &side.bone_name("Foot"), world_from_shin.inverse() * world_from_foot);
        self.set(pose, &side.bone_name("Toe"), foot_from_toe);
    }

    /// How far the ankle is above the shoe's lowest vertex at these angles.
    fn ankle_height(&self, world_from_foot: Quat, foot_from_toe: Quat) -> f32 {
        let toe_bone = self.skeleton.index("Toe.L");
        let ankle = self.skeleton.head("Foot.L");
        let ball = self.skeleton.head("Toe.L");

        let mut height = 0.0_f32;
        for (&point, influences) in self.left_shoe.positions.iter().zip(&self.left_shoe.influences) {
            let toe_influence = influences.iter().find(|influence| influence.bone == toe_bone);
            let toe_weight = toe_influence.map_or(0.0, |influence| influence.weight);
            let bent = point.lerp(ball + foot_from_toe * (point - ball), toe_weight);
            let from_ankle = world_from_foot * (bent - ankle);
            height = height.max(-from_ankle.y);
        }
        height
    }

    /// Swings the arm, bends its elbow and curls its fingers. The arm is farthest back at `phase` 0, when the leg on
    /// its side is forward.
    fn pose_arm(&self, pose: &mut Pose, side: Side, phase: f32) {
        let gait = self.gait;
        let lower = |degrees: f32| Quat::from_rotation_z(-side.sign() * degrees.to_radians());
        let swing = (TAU * phase).cos();

        let shoulder_pitch = pitch(gait.arm_swing_degrees * swing + 0.15 * gait.elbow_degrees);
        self.set(pose, &side.bone_name("UpperArm"), shoulder_pitch * lower(MOVING_ARM_DROP_DEGREES - ARM_DROP_DEGREES));

        // The hinge is the upright axis of a level arm, lowered as the arm is at rest.
        let elbow_hinge = lower(ARM_DROP_DEGREES) * Vec3::Y * -side.sign();
        let elbow_degrees = gait.elbow_degrees - 0.35 * gait.arm_swing_degrees * swing;
        self.set(pose, &side.bone_name("Forearm"), Quat::from_axis_angle(elbow_hinge, elbow_degrees.to_radians()));

        for finger in ["Index", "Middle", "Ring", "Little", "Thumb"] {
            let curl_share = if finger == "Thumb" { 0.3 } else { 1.0 };
            for segment in 1..=SEGMENTS_PER_FINGER {
                let bone = side.bone_name(&format!("{finger}{segment}"));
                self.set(pose, &bone, lower(gait.finger_curl_degrees * curl_share));
            }
        }
    }
}

/// Where the knee is, bent forward, by the law of cosines. A leg that cannot reach is straight.
fn knee_between(hip: Vec3, ankle: Vec3, thigh_length: f32, shin_length: f32) -> Vec3 {
    let axis = (ankle - hip).normalize();
    let forward = Vec3::Z.reject_from(axis).normalize();
    let span = hip.distance(ankle).min(thigh_length + shin_length);

    let along_axis = (span * span + thigh_length.powi(2) - shin_length.powi(2)) / (2.0 * span);
    let off_axis = (thigh_length.powi(2) - along_axis * along_axis).max(0.0).sqrt();
    hip + axis * along_axis + forward * off_axis
}

/// A rotation about X. A positive angle tips what points forward down, and what points up forward.
fn pitch(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

/// The shortest rotation from one direction to another.
fn aim(from: Vec3, to: Vec3) -> Quat {
    Quat::from_rotation_arc(from.normalize(), to.normalize())
}
