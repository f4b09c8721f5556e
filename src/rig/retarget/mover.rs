//! Moves the clips of one source, and tells which of their motion reaches the target.

use super::ClipMatch;
use super::actor::Actor;
use super::keys::solve_channels;
use super::plan::Plan;
use crate::problem::{FileProblem, RigProblem};
use crate::rig::{Channel, Clip, Property};
use crate::{Error, Progress, Result};

/// With no plan, only morph weights carry.
pub(super) struct Mover<'a> {
    source: &'a Actor<'a>,
    target: &'a Actor<'a>,
    plan: Option<&'a Plan<'a>>,
    /// For each node of the source, its namesake in the target.
    namesakes: Vec<Option<usize>>,
    /// For each node of the source, whether its motion reaches the target.
    is_carried: Vec<bool>,
    /// The same, for the target's skin.
    reaches_skin: Vec<bool>,
}

impl<'a> Mover<'a> {
    pub fn new(source: &'a Actor, target: &'a Actor, plan: Option<&'a Plan<'a>>, by_name: &[Option<usize>]) -> Self {
        let node_count = source.skeleton.nodes.len();
        let mut namesakes = vec![None; node_count];
        let mut is_carried = vec![false; node_count];
        let mut reaches_skin = vec![false; node_count];
        for (node, &namesake) in by_name.iter().enumerate() {
            if let Some(source_node) = namesake {
                namesakes[source_node] = Some(node);
            }
            if let Some(plan) = plan
                && let Some(drive) = plan.drives[node]
            {
                let leads_skin =
                    || plan.followers.iter().any(|follower| target.skeleton.contains(node, follower.leader));
                is_carried[drive.source] = true;
                reaches_skin[drive.source] |= target.skin.is_moved_by(node) || leads_skin();
            }
        }

        // Motion is carried in world space, so a node moves the target through any node under it.
        for &node in source.skeleton.parents_first().iter().rev() {
            if let Some(parent) = source.skeleton.parent(node) {
                is_carried[parent] |= is_carried[node];
                reaches_skin[parent] |= reaches_skin[node];
            }
        }
        Self { source, target, plan, namesakes, is_carried, reaches_skin }
    }

    pub fn moves_skin(&self, clip: &Clip) -> bool {
        clip.channels.iter().any(|channel| match channel.property {
            Property::MorphWeights => self.morphed_node(channel).is_some(),
            _ => self.reaches_skin[channel.node],
        })
    }

    /// The target's node for a channel of morph weights: a namesake with as many morph targets.
    fn morphed_node(&self, channel: &Channel) -> Option<usize> {
        let node = self.namesakes[channel.node]?;
        let mut meshes = self.target.rig.all_meshes();
        meshes.any(|mesh| mesh.node == node && mesh.morphs.len() == channel.width()).then_some(node)
    }

    pub fn move_clip(&self, clip: &Clip, kind: ClipMatch, progress: &Progress) -> Result<Clip> {
        let mut channels = Vec::new();
        if let Some(plan) = self.plan {
            channels = solve_channels(plan, clip, progress)
                .map_err(|error| error.within(format_args!("clip \"{}\"", clip.name)))?;
        }
        for channel in clip.channels.iter().filter(|channel| channel.property == Property::MorphWeights) {
            channels.extend(self.morphed_node(channel).map(|node| Channel { node, ..channel.clone() }));
        }

        let mut moved = clip.with_channels(channels);
        moved.is_retargeted |= kind == ClipMatch::Retargeted;
        Ok(moved)
    }

    pub fn unmatched(&self) -> Vec<String> {
        self.labels_of_keyed(|channel| match channel.property {
            _ if !channel.moves() => false,
            Property::MorphWeights => self.morphed_node(channel).is_none(),
            _ => self.source.is_bone(channel.node) && !self.is_carried[channel.node],
        })
    }

    /// The labels of the source's nodes that have such a channel, in the file's order.
    fn labels_of_keyed(&self, is_wanted: impl Fn(&Channel) -> bool) -> Vec<String> {
        let channels = self.source.rig.clips.iter().flat_map(|clip| &clip.channels);
        let mut nodes: Vec<usize> = channels.filter(|channel| is_wanted(channel)).map(|channel| channel.node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes.into_iter().map(|node| self.source.skeleton.label(node)).collect()
    }

    /// Why no clip moves the target's skin.
    pub fn refusal(&self) -> Error {
        let bones = self.labels_of_keyed(|channel| self.source.is_bone(channel.node));
        if self.plan.is_some() || bones.is_empty() {
            return RigProblem::ClipsMoveNoSkin { nodes: self.labels_of_keyed(|_| true) }.into();
        }

        let matched_count = self.source.skeleton.bones().filter(|&bone| self.namesakes[bone].is_some()).count();
        let [is_clip_humanoid, is_rig_humanoid] =
            [self.source, self.target].map(|actor| actor.roles.lower_body().is_some());
        if matched_count == 0 {
            return FileProblem::NoBonesMatch { bones }.into();
        }
        let bone_count = self.source.skeleton.bones().count();
        RigProblem::OtherCreature { matched_count, bone_count, is_clip_humanoid, is_rig_humanoid }.into()
    }
}
