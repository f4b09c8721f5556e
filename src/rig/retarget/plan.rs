//! How each node of the target gets its motion from the source.

use glam::{Mat3, Vec3};

use super::contact::Contact;
use super::placer::Frame;
use crate::rig::{Skeleton, UpAxis};

/// One node of the source that moves one of the target.
#[derive(Clone, Copy)]
pub(super) struct Drive {
    pub source: usize,
    /// The target node's axes, in the source node's.
    pub source_from_target: Mat3,
    pub travel: Travel,
    /// Whether a keyed scale carries, as a change from the source's rest.
    pub carries_scale: bool,
}

/// What the source's translation does to a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Travel {
    /// Nothing.
    Kept,
    /// The node moves in its parent, by the source's change from its rest.
    InParent,
    /// The node moves in the world, by the source's change from its rest.
    InWorld,
    /// The node goes where the source's is.
    Placed,
}

/// A node that stays fixed to a leader which is not its parent.
#[derive(Clone, Copy)]
pub(super) struct Follower {
    pub node: usize,
    pub leader: usize,
    /// Whether it turns and scales with the leader too. If not, only its joint is held.
    pub is_rigid: bool,
}

/// Takes the source's world to the target's.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub turn: Mat3,
    /// The target's size over the source's.
    pub size_ratio: f32,
    pub source_origin: Vec3,
    pub target_origin: Vec3,
}

impl Placement {
    pub fn point(&self, in_source: Vec3) -> Vec3 {
        self.target_origin + self.vector(in_source - self.source_origin)
    }

    pub fn vector(&self, in_source: Vec3) -> Vec3 {
        self.size_ratio * (self.turn * in_source)
    }
}

/// A skeleton and its rest pose, in the world that a plan works in.
pub(super) struct World<'a> {
    pub skeleton: &'a Skeleton,
    pub up_axis: UpAxis,
    pub rest: Frame,
}

/// What becomes of the target's body in a clip that holds the source's where it rests.
#[derive(Clone, Copy)]
pub(super) enum StillBody {
    /// It stays where its own bones put it.
    Left,
    /// The same, if the clip keys no translation at all.
    PlacedIfKeyed,
    Placed,
}

pub(super) struct Plan<'a> {
    pub source: World<'a>,
    pub target: World<'a>,
    pub placement: Placement,
    /// By node of the target.
    pub drives: Vec<Option<Drive>>,
    /// Each comes after any that moves its leader.
    pub followers: Vec<Follower>,
    /// The source's node whose motion is the whole body's.
    pub source_hips: usize,
    pub still_body: StillBody,
    pub contact: Option<Contact>,
}

/// The [`Drive::source_from_target`] by which the target is at rest when the source is, given the turn between them.
pub(super) fn matching_rests(source_axes: Mat3, turn: Mat3, target_axes: Mat3) -> Mat3 {
    (turn * source_axes).transpose() * target_axes
}
