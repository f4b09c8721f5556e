//! The test humanoid's skeleton. Its bones are named for their roles, and their axes are the world's.

use glam::{Quat, Vec3, vec3};

use crate::rig::humanoid::{Finger, Part, Role, Roles};
use crate::rig::names::NamedSide;
use crate::rig::{Node, Skeleton, Transform};

/// The hips' node.
pub(super) const HIPS: usize = 0;

/// The points on the floor that the left foot rolls over.
pub(super) const HEEL: Vec3 = vec3(0.09, 0.0, -0.055);
pub(super) const BALL: Vec3 = vec3(0.09, 0.0, 0.13);

/// Where a part starts at rest, on the left if it has a side. `None` for the parts that this body lacks.
pub(super) fn joint_of(part: Part) -> Option<Vec3> {
    Some(match part {
        Part::Root | Part::Finger(Finger::Thumb, _) => return None,
        Part::Hips => vec3(0.0, 0.97, 0.0),
        Part::Spine => vec3(0.0, 1.06, 0.0),
        Part::Chest => vec3(0.0, 1.18, 0.0),
        Part::UpperChest => vec3(0.0, 1.31, 0.0),
        Part::Neck => vec3(0.0, 1.49, 0.0),
        Part::Head => vec3(0.0, 1.6, 0.0),
        Part::UpperLeg => vec3(0.09, 0.92, 0.0),
        Part::LowerLeg => vec3(0.09, 0.5, 0.0),
        Part::Foot => vec3(0.09, 0.08, 0.0),
        Part::Toes => BALL,
        Part::Shoulder => vec3(0.03, 1.44, 0.0),
        Part::UpperArm => vec3(0.18, 1.44, 0.0),
        Part::LowerArm => vec3(0.46, 1.44, 0.0),
        Part::Hand => vec3(0.71, 1.44, 0.0),
        Part::Finger(finger, segment) => vec3(0.8 + 0.03 * segment as f32, 1.44, 0.05 - 0.02 * finger as usize as f32),
    })
}

/// A point of the left side, on this side.
pub(super) fn on_side(point: Vec3, side: Option<NamedSide>) -> Vec3 {
    if side == Some(NamedSide::Right) { point.with_x(-point.x) } else { point }
}

pub(super) struct Body {
    pub skeleton: Skeleton,
    pub roles: Roles,
}

impl Body {
    pub fn new() -> Self {
        let mut nodes: Vec<Node> = Vec::new();
        let mut joints: Vec<Vec3> = Vec::new();
        let mut add_bone = |name: String, parent: Option<usize>, joint: Vec3| {
            let translation = joint - parent.map_or(Vec3::ZERO, |parent| joints[parent]);
            let rest = Transform { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE };
            nodes.push(Node { is_bone: true, ..Node::new(name, parent, rest) });
            joints.push(joint);
            nodes.len() - 1
        };

        let mut roles = Roles::default();
        for role in Role::of_the_body() {
            let Some(joint) = joint_of(role.part) else { continue };
            let parent = role.parent().and_then(|parent| roles.get(parent));
            let node = add_bone(role.name(), parent, on_side(joint, role.side));
            roles.offer(role, Some(node));

            // With no skin, only joints tell how far a foot is from the floor.
            if role.part == Part::Foot {
                add_bone(format!("{}Heel", role.name()), Some(node), on_side(HEEL, role.side));
            }
        }

        let skeleton = Skeleton::new(nodes).expect("each parent was added before its children");
        Self { skeleton, roles }
    }
}
