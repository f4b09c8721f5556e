//! A pose of the test humanoid, as an animator would give it, and the bones' transforms that make it.
//!
//! Angles are in degrees. A limb is described as if it were the left one, and is mirrored for the right.

use glam::{EulerRot, Quat, Vec3, vec3};

use super::body::{BALL, Body, HEEL, HIPS, joint_of, on_side};
use crate::rig::Transform;
use crate::rig::humanoid::Part;
use crate::rig::names::NamedSide;

#[derive(Clone, Copy)]
pub(super) struct Posture {
    /// From where the hips rest.
    pub hips_offset: Vec3,
    /// About X, Y and Z: leaning forward, turning left and leaning right.
    pub hips_degrees: Vec3,
    /// The same, shared out along the spine.
    pub spine_degrees: Vec3,
    /// The left, and then the right.
    pub feet: [Foot; 2],
    pub arms: [Arm; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Foot {
    /// From where the foot rests, before it is pitched.
    pub offset: Vec3,
    /// A positive pitch lifts the heel about the ball, and a negative one lifts the toes about the heel.
    pub pitch: f32,
    /// From 1 for toes that stay level under a lifted heel, to 0 for toes in line with the foot.
    pub toe_bend: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    /// Out to the side, from 0 when hanging to 180 overhead.
    pub raise: f32,
    /// Forward.
    pub swing: f32,
    pub elbow: f32,
    /// At each joint of a finger.
    pub curl: f32,
}

impl Foot {
    pub const FLAT: Self = Self { offset: Vec3::ZERO, pitch: 0.0, toe_bend: 1.0 };
}

impl Arm {
    pub const HANGING: Self = Self { raise: 13.0, swing: 0.0, elbow: 14.0, curl: 15.0 };
}

impl Posture {
    pub const STANDING: Self = Self {
        hips_offset: vec3(0.0, -0.003, 0.0),
        hips_degrees: Vec3::ZERO,
        spine_degrees: Vec3::ZERO,
        feet: [Foot::FLAT; 2],
        arms: [Arm::HANGING; 2],
    };

    /// The posture that is this fraction of the way to another.
    pub fn toward(&self, other: &Self, fraction: f32) -> Self {
        let mix = |from: f32, to: f32| from + fraction * (to - from);
        let mix_feet = |from: Foot, to: Foot| Foot {
            offset: from.offset.lerp(to.offset, fraction),
            pitch: mix(from.pitch, to.pitch),
            toe_bend: mix(from.toe_bend, to.toe_bend),
        };
        let mix_arms = |from: Arm, to: Arm| Arm {
            raise: mix(from.raise, to.raise),
            swing: mix(from.swing, to.swing),
            elbow: mix(from.elbow, to.elbow),
            curl: mix(from.curl, to.curl),
        };
        Self {
            hips_offset: self.hips_offset.lerp(other.hips_offset, fraction),
            hips_degrees: self.hips_degrees.lerp(other.hips_degrees, fraction),
            spine_degrees: self.spine_degrees.lerp(other.spine_degrees, fraction),
            feet: [0, 1].map(|index| mix_feet(self.feet[index], other.feet[index])),
            arms: [0, 1].map(|index| mix_arms(self.arms[index], other.arms[index])),
        }
    }

    /// By node.
    pub fn local_transforms(&self, body: &Body) -> Vec<Transform> {
        let mut locals: Vec<Transform> = body.skeleton.nodes.iter().map(|node| node.rest).collect();
        locals[HIPS].translation += self.hips_offset;
        for (role, node) in body.roles.iter() {
            locals[node].rotation = match role.side {
                None => self.trunk_rotation(role.part),
                Some(NamedSide::Left) => self.limb_rotation(role.part),
                Some(NamedSide::Right) => mirrored(self.mirrored().limb_rotation(role.part)),
            };
        }
        locals
    }

    /// The same posture with its sides changed.
    pub fn mirrored(&self) -> Self {
        let flip = vec3(1.0, -1.0, -1.0);
        Self {
            hips_offset: on_side(self.hips_offset, Some(NamedSide::Right)),
            hips_degrees: self.hips_degrees * flip,
            spine_degrees: self.spine_degrees * flip,
            feet: [self.feet[1], self.feet[0]],
            arms: [self.arms[1], self.arms[0]],
        }
    }

    fn trunk_rotation(&self, part: Part) -> Quat {
        /// The neck and the head each undo this share of the trunk's turn, to keep looking ahead.
        const STEADYING: f32 = 0.3;

        match part {
            Part::Hips => rotation_of(self.hips_degrees),
            Part::Neck | Part::Head => rotation_of(-STEADYING * (self.hips_degrees + self.spine_degrees)),
            _ => rotation_of(self.spine_degrees / Part::SPINE.len() as f32),
        }
    }

    /// For a bone of the left side.
    fn limb_rotation(&self, part: Part) -> Quat {
        let arm = self.arms[0];
        // The collar bone takes a share of an arm's rise over the shoulder.
        let shrug = 0.25 * (arm.raise - 90.0).max(0.0);
        match part {
            Part::Shoulder => rotation_of(Vec3::Z * shrug),
            Part::UpperArm => rotation_of(vec3(-arm.swing, 0.0, arm.raise - 90.0 - shrug)),
            Part::LowerArm => rotation_of(Vec3::NEG_Y * arm.elbow),
            Part::Finger(..) => rotation_of(Vec3::NEG_Z * arm.curl),
            Part::Toes => rotation_of(Vec3::NEG_X * self.feet[0].toe_bend * self.feet[0].pitch.max(0.0)),
            Part::UpperLeg => rotation_of(self.hips_degrees).inverse() * self.leg_in_world()[0],
            Part::LowerLeg => self.leg_in_world()[0].inverse() * self.leg_in_world()[1],
            Part::Foot => self.leg_in_world()[1].inverse() * self.leg_in_world()[2],
            _ => Quat::IDENTITY,
        }
    }

    /// The world rotations of the left thigh, shin and foot. The knee bends forward, and a leg that cannot reach is
    /// straight.
    fn leg_in_world(&self) -> [Quat; 3] {
        let [hips, rest_hip, rest_knee, rest_ankle] =
            [Part::Hips, Part::UpperLeg, Part::LowerLeg, Part::Foot].map(|part| joint_of(part).unwrap_or_default());
        let foot = self.feet[0];
        let world_from_foot = rotation_of(Vec3::X * foot.pitch);
        let pivot = if foot.pitch > 0.0 { BALL } else { HEEL };

        let ankle = foot.offset + pivot + world_from_foot * (rest_ankle - pivot);
        let hip = hips + self.hips_offset + rotation_of(self.hips_degrees) * (rest_hip - hips);
        let reach = ankle - hip;

        // The thigh and the shin are equally long, so each leaves the line from hip to ankle by the same angle.
        let bend_radians = (0.5 * reach.length() / rest_hip.distance(rest_knee)).min(1.0).acos();
        let along_reach = Quat::from_rotation_arc(Vec3::NEG_Y, reach.normalize());
        [
            along_reach * Quat::from_rotation_x(-bend_radians),
            along_reach * Quat::from_rotation_x(bend_radians),
            world_from_foot,
        ]
    }
}

/// About Z, then X, then Y.
fn rotation_of(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// The rotation as seen in a mirror between left and right.
fn mirrored(rotation: Quat) -> Quat {
    Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

/// Eases from 0 where `x` is `from` to 1 where it is `to`.
pub(super) fn eased(from: f32, to: f32, x: f32) -> f32 {
    let fraction = ((x - from) / (to - from)).clamp(0.0, 1.0);
    0.5 - 0.5 * (std::f32::consts::PI * fraction).cos()
}
