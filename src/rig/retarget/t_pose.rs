//! The axes that a humanoid's bones would have in a T-pose: facing +Z, with its limbs straight, its palms down and its
//! feet flat. Two humanoids in that pose match bone for bone, whatever they rest in.
//!
//! A bone's turn is the world rotation that takes it from the pose that is known to the T-pose.

use glam::{Mat3, Mat4, Vec3};

use super::placer::Frame;
use super::stance::{Stance, between_hips, is_symmetric, leftward, up_the_legs};
use super::turns::{nearest_axis, swung, twisted};
use crate::rig::humanoid::{Finger, Part, Role};
use crate::rig::names::NamedSide;

/// By node.
pub(super) fn t_pose_axes(stance: &Stance) -> Vec<Mat3> {
    let bound = if stance.rests_in_neutral { None } else { bound_frame(stance) };
    let is_neutral = stance.rests_in_neutral || bound.is_some();
    let straightener = Straightener { stance, known: bound.as_ref().unwrap_or(&stance.rest), is_neutral };

    let skeleton = stance.actor.skeleton;
    let body_turn = straightener.body_turn();
    let mut turns: Vec<Option<Mat3>> = vec![None; skeleton.nodes.len()];
    for (role, node) in stance.roles.iter() {
        let parent = stance.roles.present_parent(role).and_then(|parent| stance.roles.get(parent));
        let inherited = parent.and_then(|parent| turns[parent]).unwrap_or(body_turn);
        turns[node] = Some(straightener.turn_of(role, node, inherited));
    }

    let mut axes = straightener.known.axes.clone();
    for &node in skeleton.parents_first() {
        let of_parent = skeleton.parent(node).and_then(|parent| turns[parent]);
        let turn = turns[node].or(of_parent).unwrap_or(body_turn);
        turns[node] = Some(turn);
        axes[node] = turn * axes[node];
    }
    axes
}

/// The pose that the largest skin was bound in, in that mesh's space, if it is symmetric.
fn bound_frame(stance: &Stance) -> Option<Frame> {
    let skeleton = stance.actor.skeleton;
    let skinned = stance.actor.rig.all_meshes().filter(|mesh| mesh.skin.joints.contains(&stance.body.legs[0].knee));
    let skin = &skinned.max_by_key(|mesh| mesh.skin.joints.len())?.skin;

    let mut mesh_from_joint: Vec<Option<Mat4>> = vec![None; skeleton.nodes.len()];
    for (&node, joint_from_mesh) in skin.joints.iter().zip(&skin.joint_from_mesh) {
        mesh_from_joint[node] = Some(joint_from_mesh.inverse()).filter(Mat4::is_finite);
    }

    let mut frame = stance.rest.clone();
    for &node in skeleton.parents_first() {
        let of_parent = skeleton.parent(node).map_or(Mat4::IDENTITY, |parent| frame.pose.world_from_node[parent]);
        let matrix = mesh_from_joint[node].unwrap_or(of_parent * skeleton.nodes[node].parent_from_rest());
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate().try_normalize());
        frame.pose.world_from_node[node] = matrix;
        frame.axes[node] = Mat3::from_cols(x?, y?, z?);
    }
    is_symmetric(&frame, &stance.roles, stance.body).then_some(frame)
}

struct Straightener<'a> {
    stance: &'a Stance<'a>,
    known: &'a Frame,
    /// If so, the trunk and the feet are as they should be already.
    is_neutral: bool,
}

impl Straightener<'_> {
    /// Stands the body up, facing +Z.
    fn body_turn(&self) -> Mat3 {
        let body = self.stance.body;
        let leftward = leftward(self.known, body);
        if self.is_neutral {
            let upright = swung(Mat3::IDENTITY, nearest_axis(up_the_legs(self.known, body)), Vec3::Y);
            return twisted(upright, Vec3::Y, leftward, Vec3::X);
        }

        let above = [Part::Chest, Part::Neck, Part::Head].into_iter().find_map(|part| self.node(part.centre()));
        let up = above
            .map_or(up_the_legs(self.known, body), |node| self.known.position(node) - between_hips(self.known, body));
        twisted(swung(Mat3::IDENTITY, leftward, Vec3::X), Vec3::X, up, Vec3::Y)
    }

    fn turn_of(&self, role: Role, node: usize, inherited: Mat3) -> Mat3 {
        let Some(side) = role.side else {
            let is_as_it_should_be = self.is_neutral || role.part == Part::Neck;
            return if is_as_it_should_be { inherited } else { self.squared(node, inherited) };
        };

        let outward = if side == NamedSide::Left { Vec3::X } else { Vec3::NEG_X };
        let pointing = |next: Part, to: Vec3| swung(inherited, self.direction(node, next.on(side)), to);
        match role.part {
            Part::UpperLeg => self.hinged(pointing(Part::LowerLeg, Vec3::NEG_Y), Part::LEG, side, Vec3::NEG_Z),
            Part::LowerLeg => pointing(Part::Foot, Vec3::NEG_Y),
            Part::Foot | Part::Toes => self.flat(node, side).unwrap_or(inherited),
            Part::UpperArm => self.hinged(pointing(Part::LowerArm, outward), Part::ARM, side, Vec3::Z),
            Part::LowerArm => pointing(Part::Hand, outward),
            Part::Hand => self.palm_down(node, side, inherited, outward),
            Part::Finger(_, segment) if segment + 1 == Finger::SEGMENT_COUNT => inherited,
            Part::Finger(Finger::Thumb, segment) => {
                pointing(Part::Finger(Finger::Thumb, segment + 1), outward + Vec3::Z)
            }
            Part::Finger(finger, segment) => pointing(Part::Finger(finger, segment + 1), outward),
            _ => inherited,
        }
    }

    fn node(&self, role: Role) -> Option<usize> {
        self.stance.roles.get(role)
    }

    /// The way that a bone points: to the next role's joint, or else to its children, or else to its skin.
    fn direction(&self, node: usize, next: Role) -> Vec3 {
        if let Some(next) = self.node(next) {
            return self.known.offset(node, next);
        }
        let actor = self.stance.actor;
        let below = actor.skeleton.subtree(node).iter().filter(|&&other| actor.is_bone(other));
        let to_children: Vec3 = below.map(|&other| self.known.offset(node, other)).sum();
        let to_skin = actor.skin.centre(node, &self.known.pose).map(|centre| centre - self.known.position(node));
        to_children.try_normalize().or(to_skin).unwrap_or(Vec3::ZERO)
    }

    /// A trunk bone's axes nearly always lie along the body's, so a turn that leaves them near the world's is taken
    /// the rest of the way.
    fn squared(&self, node: usize, turn: Mat3) -> Mat3 {
        /// Of 30 degrees.
        const LEAST_COSINE: f32 = 0.866;

        let turned = turn * self.known.axes[node];
        let columns = [turned.x_axis, turned.y_axis, turned.z_axis];
        if columns.iter().any(|&column| nearest_axis(column).dot(column) < LEAST_COSINE) {
            return turn;
        }
        let [x, y, z] = columns.map(nearest_axis);
        Mat3::from_cols(x, y, z) * self.known.axes[node].transpose()
    }

    /// Twists a limb's upper bone so that the limb bends toward `bend`, as it does where it is bent most. In a neutral
    /// pose the twist is right already.
    fn hinged(&self, turn: Mat3, parts: [Part; 3], side: NamedSide, bend: Vec3) -> Mat3 {
        /// Of 15 degrees.
        const LEAST_SINE: f32 = 0.26;

        let [Some(top), Some(middle), Some(end)] = parts.map(|part| self.node(part.on(side))) else { return turn };
        if self.is_neutral {
            return turn;
        }
        let bend_in_bone = |frame: &Frame| {
            let upper = frame.offset(top, middle).normalize_or_zero();
            frame.axes[top].transpose() * frame.offset(middle, end).normalize_or_zero().reject_from_normalized(upper)
        };
        let bends = self.stance.frames.iter().chain([self.known]).map(bend_in_bone);
        match bends.max_by(|a, b| a.length().total_cmp(&b.length())).filter(|most| most.length() > LEAST_SINE) {
            Some(most) => twisted(turn, turn * self.known.offset(top, middle), self.known.axes[top] * most, bend),
            None => turn,
        }
    }

    /// The turn of a foot or its toes that leaves them as they are when they stand.
    fn flat(&self, node: usize, side: NamedSide) -> Option<Mat3> {
        if self.is_neutral {
            return Some(self.body_turn());
        }
        let leg = self.stance.body.legs.into_iter().find(|leg| leg.side == side)?;
        let standing = self.stance.standing_frame(leg)?;
        let forward = match leg.toes {
            Some(toes) => standing.offset(leg.ankle, toes),
            None => leftward(standing, self.stance.body).cross(Vec3::Y),
        };
        let to_forward = twisted(Mat3::IDENTITY, Vec3::Y, forward, Vec3::Z);
        Some(to_forward * standing.axes[node] * self.known.axes[node].transpose())
    }

    /// Points the knuckles outward, with the index finger in front. A hand with no fingers stays as its forearm has it.
    fn palm_down(&self, hand: usize, side: NamedSide, turn: Mat3, outward: Vec3) -> Mat3 {
        let knuckle_of = |&finger: &Finger| self.node(Part::Finger(finger, 0).on(side));
        let knuckles: Vec<usize> = Finger::ALL[1..].iter().filter_map(knuckle_of).collect();
        let [first, .., last] = knuckles[..] else { return turn };

        let along: Vec3 = knuckles.iter().map(|&knuckle| self.known.offset(hand, knuckle)).sum();
        twisted(swung(turn, along, outward), outward, self.known.offset(last, first), Vec3::Z)
    }
}
