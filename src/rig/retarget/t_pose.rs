//! The axes that a humanoid's bones would have in a T-pose: facing +Z, with its limbs straight, its palms down and its
//! feet flat. Two humanoids in that pose match bone for bone, whatever they rest in.
//!
//! A bone's turn is the world rotation that takes it from the pose that is known to the T-pose.

use glam::{Mat3, Mat4, Vec3};

use super::placer::Frame;
use super::stance::{Stance, between_hips, is_symmetric, leftward, up_the_legs};
use super::turns::{nearest_axis, quarter_turns, swung, twisted};
use crate::rig::humanoid::{Finger, Part, Role};
use crate::rig::names::NamedSide;

/// By node. `lent_axes` gives a node's T-pose axes in a skeleton that has the same axes. They stand in for an estimate,
/// where the file has no neutral pose.
pub(super) fn t_pose_axes(stance: &Stance, lent_axes: impl Fn(usize) -> Option<Mat3>) -> Vec<Mat3> {
    let bound = if stance.rests_in_neutral { None } else { bound_frame(stance) };
    let is_neutral = stance.rests_in_neutral || bound.is_some();
    let straightener = Straightener { stance, known: bound.as_ref().unwrap_or(&stance.rest), is_neutral };

    let lent_turn = |node: usize| {
        if is_neutral {
            return None;
        }
        Some(lent_axes(node)? * stance.rest.axes[node].transpose())
    };

    let skeleton = stance.actor.skeleton;
    let body_turn = straightener.body_turn();
    let mut turns: Vec<Option<Mat3>> = vec![None; skeleton.nodes.len()];
    for (role, node) in stance.roles.iter() {
        let parent = stance.roles.node_above(role);
        let inherited = parent.and_then(|parent| turns[parent]).unwrap_or(body_turn);
        let start = match lent_turn(node) {
            Some(turn) => Start { turn, is_trusted: true },
            None => Start { turn: inherited, is_trusted: is_neutral },
        };
        turns[node] = Some(straightener.turn_of(role, node, start));
    }

    let mut axes = straightener.known.axes.clone();
    for &node in skeleton.parents_first() {
        let of_parent = skeleton.parent(node).and_then(|parent| turns[parent]);
        let turn = turns[node].or(lent_turn(node)).or(of_parent).unwrap_or(body_turn);
        turns[node] = Some(turn);
        axes[node] = turn * axes[node];
    }
    axes
}

/// The pose that the largest skin was bound in, in that mesh's space, if it is symmetric.
fn bound_frame(stance: &Stance) -> Option<Frame> {
    let skeleton = stance.actor.skeleton;
    let rig = stance.actor.rig;
    let skins = rig.all_meshes().map(|mesh| &mesh.skin).chain(&rig.unused_skin);
    let of_the_legs = skins.filter(|skin| skin.joints.contains(&stance.body.legs[0].knee));
    let skin = of_the_legs.max_by_key(|skin| skin.joints.len())?;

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

/// A bone's turn before it is pointed.
#[derive(Clone, Copy)]
struct Start {
    turn: Mat3,
    /// Whether its twist is right, and for a bone of the trunk all of it.
    is_trusted: bool,
}

/// How a leg or an arm lies in the T-pose.
#[derive(Clone, Copy)]
struct LimbPose {
    roles: [Role; 3],
    along: Vec3,
    /// The way that its lower bone goes as it bends.
    bend: Vec3,
}

impl LimbPose {
    fn leg(side: NamedSide) -> Self {
        Self { roles: Part::LEG.map(|part| part.on(side)), along: Vec3::NEG_Y, bend: Vec3::NEG_Z }
    }

    fn arm(side: NamedSide) -> Self {
        Self { roles: Part::ARM.map(|part| part.on(side)), along: outward(side), bend: Vec3::Z }
    }
}

fn outward(side: NamedSide) -> Vec3 {
    if side == NamedSide::Left { Vec3::X } else { Vec3::NEG_X }
}

struct Straightener<'a> {
    stance: &'a Stance<'a>,
    known: &'a Frame,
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

        // The nearest joint of the trunk that is clearly above the hip joints is the one that a pose moves least.
        let trunk = [Part::Spine, Part::Chest, Part::Neck, Part::Head].map(|part| self.node(part.centre()));
        let mut ways_up =
            trunk.into_iter().flatten().map(|node| self.known.position(node) - between_hips(self.known, body));
        let up =
            ways_up.find(|way| way.length() > 0.1 * self.stance.leg_length).unwrap_or(up_the_legs(self.known, body));
        twisted(swung(Mat3::IDENTITY, leftward, Vec3::X), Vec3::X, up, Vec3::Y)
    }

    fn turn_of(&self, role: Role, node: usize, start: Start) -> Mat3 {
        let Some(side) = role.side else { return self.trunk_turn(role, node, start) };
        let outward = outward(side);
        match role.part {
            Part::UpperLeg => self.upper_bone_turn(node, start, LimbPose::leg(side)),
            Part::LowerLeg => self.pointed(node, start.turn, Part::Foot.on(side), Vec3::NEG_Y),
            Part::Foot | Part::Toes => self.flat(node, side).unwrap_or(start.turn),
            Part::UpperArm => self.upper_bone_turn(node, start, LimbPose::arm(side)),
            Part::LowerArm => self.pointed(node, start.turn, Part::Hand.on(side), outward),
            Part::Hand => self.palm_down(node, side, start.turn, outward),
            Part::Finger(finger, segment) => {
                let is_last = segment + 1 == Finger::SEGMENT_COUNT;
                let has_a_tip = self.stance.actor.skeleton.subtree(node).len() > 1;
                if is_last && (start.is_trusted || !has_a_tip) {
                    return start.turn;
                }
                let along = if finger == Finger::Thumb { outward + Vec3::Z } else { outward };
                self.pointed(node, start.turn, Part::Finger(finger, segment + 1).on(side), along)
            }
            _ => start.turn,
        }
    }

    fn trunk_turn(&self, role: Role, node: usize, start: Start) -> Mat3 {
        if start.is_trusted {
            return start.turn;
        }
        if role.part == Part::Hips {
            return self.squared(node, start.turn);
        }
        let upright = swung(start.turn, self.up_the_trunk(role, node), Vec3::Y);
        self.squared(node, upright)
    }

    /// The turn of a thigh or an upper arm. A twist that is not trusted comes from how the limb bends, or else from
    /// the bone's axes.
    fn upper_bone_turn(&self, node: usize, start: Start, limb: LimbPose) -> Mat3 {
        let [_, middle, _] = limb.roles;
        let turn = self.pointed(node, start.turn, middle, limb.along);
        if start.is_trusted {
            return turn;
        }
        if let Some(hinged) = self.hinged(turn, limb) {
            return hinged;
        }
        self.pointed(node, self.squared(node, turn), middle, limb.along)
    }

    /// `turn`, followed by the swing that points a bone along `to`. `next` is the role at the bone's far end.
    fn pointed(&self, node: usize, turn: Mat3, next: Role, to: Vec3) -> Mat3 {
        swung(turn, self.direction(node, next), to)
    }

    fn node(&self, role: Role) -> Option<usize> {
        self.stance.roles.get(role)
    }

    /// The way from a bone of the trunk to the next one. The head's is zero.
    fn up_the_trunk(&self, role: Role, node: usize) -> Vec3 {
        let next = self.stance.roles.iter().find(|&(other, _)| other.side.is_none() && other > role);
        next.map_or(Vec3::ZERO, |(_, next)| self.known.offset(node, next))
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

    /// In most skeletons the bones' axes lie along the body's in a T-pose, and the hips show whether this is one. If
    /// so, the turn is taken on to the nearest that leaves them so.
    fn squared(&self, node: usize, turn: Mat3) -> Mat3 {
        /// Of 10 degrees.
        const LEAST_COSINE: f32 = 0.985;

        let body = self.stance.body;
        let across_hips = self.known.axes[body.hips].transpose() * leftward(self.known, body).normalize_or_zero();
        if across_hips.abs().max_element() < LEAST_COSINE {
            return turn;
        }

        let turned = turn * self.known.axes[node];
        let likeness = |axes: &Mat3| {
            axes.x_axis.dot(turned.x_axis) + axes.y_axis.dot(turned.y_axis) + axes.z_axis.dot(turned.z_axis)
        };
        let candidates = quarter_turns().into_iter().map(|axes| axes * turned.determinant().signum());
        let nearest = candidates.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        nearest.map_or(turn, |axes| axes * self.known.axes[node].transpose())
    }

    /// Twists a limb's upper bone so that the limb bends as it should. `None` if its clips hardly bend it.
    fn hinged(&self, turn: Mat3, limb: LimbPose) -> Option<Mat3> {
        /// Of 15 degrees.
        const LEAST_SINE: f32 = 0.26;

        let [top, middle, end] = limb.roles.map(|role| self.node(role));
        let [top, middle, end] = [top?, middle?, end?];
        let bend_in_bone = |frame: &Frame| {
            let upper = frame.offset(top, middle).normalize_or_zero();
            frame.axes[top].transpose() * frame.offset(middle, end).normalize_or_zero().reject_from_normalized(upper)
        };
        let bends = self.stance.frames().iter().chain([self.known]).map(bend_in_bone);
        let usual_bend = bends.filter(|bend| bend.length() > LEAST_SINE).sum::<Vec3>().try_normalize()?;
        Some(twisted(turn, turn * self.known.offset(top, middle), self.known.axes[top] * usual_bend, limb.bend))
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
