//! Moves clips from another file onto a rig with the same bones.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3};

use super::node_matching::match_nodes;
use super::plain_scales::{PlainScales, UnevenScale};
use super::{Channel, Clip, Pose, Property, Rig, Transform};

/// Clips for the target rig.
pub(crate) struct Retargeted {
    pub clips: Vec<Clip>,
    /// The names of the source's nodes that lost a channel: they match no node of the target, or one with a different
    /// number of morph targets.
    pub unmatched: Vec<String>,
    /// How many nodes of the target the clips animate.
    pub matched_count: usize,
}

/// Converts every clip of `source` to animate `target`, matching their nodes by name. Units and axes above the
/// matched bones may differ between the files; the bones' own axes must agree.
pub(crate) fn retarget(source: &Rig, target: &Rig) -> Retargeted {
    let plain_source = if target.skeleton.inherits_plainly() { with_plain_scales(source) } else { None };
    let source = plain_source.as_ref().unwrap_or(source);

    let pair = RigPair::new(source, target);
    let mut clips = Vec::new();
    let mut unmatched_source_nodes = BTreeSet::new();
    let mut matched_target_nodes = BTreeSet::new();

    for clip in &source.clips {
        let mut channels = Vec::new();
        let held_rotations = pair.held_rotations(clip);
        for channel in clip.channels.iter().chain(&held_rotations) {
            if let Some(moved) = pair.move_channel(channel) {
                matched_target_nodes.insert(moved.node);
                channels.push(moved);
            } else {
                unmatched_source_nodes.insert(channel.node);
            }
        }
        clips.push(clip.with_channels(channels));
    }

    let unmatched = unmatched_source_nodes.into_iter().map(|node| source.skeleton.label(node)).collect();
    Retargeted { clips, unmatched, matched_count: matched_target_nodes.len() }
}

/// The rig's skeleton and clips with plain inheritance of scale, if they need rewriting for that.
fn with_plain_scales(rig: &Rig) -> Option<Rig> {
    let PlainScales { nodes, clips } = PlainScales::of(rig, UnevenScale::Fold)?;
    let mut skeleton = rig.skeleton.clone();
    skeleton.nodes = nodes;
    Some(Rig::new(skeleton, Vec::new(), clips))
}

/// The rig that the clips come from, the rig that they go to, and which nodes are the same.
struct RigPair<'a> {
    source: &'a Rig,
    target: &'a Rig,
    source_rest: Pose,
    target_rest: Pose,
    /// For each node of the source, its match in the target.
    target_node_of: Vec<Option<usize>>,
}

impl<'a> RigPair<'a> {
    fn new(source: &'a Rig, target: &'a Rig) -> Self {
        Self {
            source,
            target,
            source_rest: source.rest_pose(),
            target_rest: target.rest_pose(),
            target_node_of: match_nodes(&source.skeleton, &target.skeleton),
        }
    }

    /// A one-key channel for each matched bone that the clip does not rotate. It holds the bone at the source's rest
    /// rotation, which may differ from the target's.
    fn held_rotations(&self, clip: &Clip) -> Vec<Channel> {
        let rotations = clip.channels.iter().filter(|channel| channel.property == Property::Rotation);
        let turned_nodes: BTreeSet<usize> = rotations.map(|channel| channel.node).collect();

        let mut held = Vec::new();
        for bone in self.source.skeleton.bones() {
            if self.target_node_of[bone].is_some() && !turned_nodes.contains(&bone) {
                let rotation = self.source.skeleton.nodes[bone].rest.rotation;
                let values = rotation.to_array().to_vec();
                held.push(Channel::linear(bone, Property::Rotation, vec![clip.start_seconds()], values));
            }
        }
        held
    }

    /// Converts a channel of the source to animate the target. `None` if its node has no match, or if it sets morph
    /// weights and the matching node has a different number of morph targets.
    fn move_channel(&self, channel: &Channel) -> Option<Channel> {
        let node = self.target_node_of[channel.node]?;
        if channel.property == Property::MorphWeights {
            let has_the_same_morphs =
                self.target.all_meshes().any(|mesh| mesh.node == node && mesh.morphs.len() == channel.width());
            if !has_the_same_morphs {
                return None;
            }
        }

        let mut moved = Channel { node, ..channel.clone() };
        convert_keys(&mut moved, self.target_from_source(channel.node, node));
        Some(moved)
    }

    /// The matrix from the space of the source node's parent to that of the target node's parent, both at rest. It is
    /// the identity if the target's parent cannot be inverted.
    fn target_from_source(&self, source_node: usize, target_node: usize) -> Mat4 {
        let source_parent = self.source.skeleton.parent(source_node);
        let world_from_source = self.source.skeleton.world_from_parent(&self.source_rest, source_node);
        let world_from_target = self.target.skeleton.world_from_parent(&self.target_rest, target_node);

        let target_from_source = world_from_target.inverse() * world_from_source;
        if !target_from_source.is_finite() {
            return Mat4::IDENTITY;
        }

        // Under a matched bone the axes agree already, and only the units may differ. A uniform scale is
        // the cube root of the determinant.
        let is_under_a_matched_bone = source_parent
            .is_some_and(|parent| self.source.skeleton.nodes[parent].is_bone && self.target_node_of[parent].is_some());
        if is_under_a_matched_bone {
            let scale = target_from_source.determinant().abs().cbrt();
            return Mat4::from_scale(Vec3::splat(scale));
        }
        target_from_source
    }
}

/// Rewrites a channel's translations or rotations in the target's space.
fn convert_keys(channel: &mut Channel, target_from_source: Mat4) {
    match channel.property {
        Property::Translation => {
            for (index, value) in channel.values.chunks_mut(3).enumerate() {
                // A tangent is a direction, which the matrix's translation must not move.
                let w = if channel.interpolation.is_tangent(index) { 0.0 } else { 1.0 };
                let converted = target_from_source * Vec3::from_slice(value).extend(w);
                converted.truncate().write_to_slice(value);
            }
        }
        Property::Rotation => {
            let turn = Transform::from_matrix(target_from_source).rotation;
            for value in channel.values.chunks_mut(4) {
                let converted = turn * Quat::from_slice(value);
                converted.write_to_slice(value);
            }
        }
        Property::Scale | Property::MorphWeights => {}
    }
}
