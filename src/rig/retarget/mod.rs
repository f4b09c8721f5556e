//! Moves clips from another file onto a rig: exactly between copies of one skeleton, and by role between humanoids.
//!
//! The source is the clips' own rig, and the target is the rig that they go to. `pairing` makes a plan, which `solver`
//! follows for each frame in world space.

mod actor;
mod bone_map;
mod by_pairs;
mod by_role;
mod contact;
mod followers;
mod keys;
mod likeness;
mod pairing;
mod placer;
mod plan;
mod solver;
mod stance;
mod t_pose;
mod turns;
mod underfoot;

use rayon::prelude::*;
use serde::Serialize;

use self::actor::Actor;
pub use self::bone_map::BonePair;
use self::pairing::{Pairing, pair, pairs_by_name};
use self::plan::Plan;
use super::plain_scales::{PlainScales, UnevenScale};
use super::{Channel, Clip, Property, Rig};
use crate::problem::{FileProblem, RigProblem};
use crate::{Error, Progress, Result};

/// How a file's clips were moved onto a rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ClipMatch {
    /// The rig moves exactly as the file's own skeleton does.
    SameSkeleton,
    /// The skeletons differ, so the motion is adapted to the rig.
    Retargeted,
}

impl ClipMatch {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::SameSkeleton => "same skeleton",
            Self::Retargeted => "retargeted",
        }
    }
}

/// One file's clips, on the target.
pub(crate) struct Transfer {
    pub clips: Vec<Clip>,
    pub kind: ClipMatch,
    /// For each node of the target, the source's node that moves it.
    pub source_of: Vec<Option<usize>>,
    /// The labels of the source's bones and morphed meshes whose motion is lost.
    pub unmatched: Vec<String>,
    /// The names of the clips that were left out, since they move none of the target's skin.
    pub idle_clips: Vec<String>,
}

/// A rig that clips are moved onto.
pub(crate) struct Retargeter<'a> {
    target: Actor<'a>,
}

impl<'a> Retargeter<'a> {
    pub fn new(target: &'a Rig) -> Self {
        Self { target: Actor::new(target) }
    }

    pub fn is_humanoid(&self) -> bool {
        self.target.roles.lower_body().is_some()
    }

    /// Moves every clip of `source`. The rows of `bone_map` override the pairs that are found, and later rows earlier
    /// ones. Fails if the skeletons cannot be paired, or no clip moves any of the target's skin.
    pub fn transfer(&self, source: &Rig, bone_map: &[BonePair], progress: &Progress) -> Result<Transfer> {
        let target = &self.target;
        let plain_source = if target.skeleton.inherits_plainly() { with_plain_scales(source) } else { None };
        let source = &Actor::new(plain_source.as_ref().unwrap_or(source));

        let corrections = bone_map::corrections(bone_map, source.skeleton, target.skeleton)?;
        let by_name = pairs_by_name(source, target);
        let pairing = pair(source, target, &by_name, &corrections);
        let mover = Mover::new(source, target, pairing.as_ref().map(|pairing| &pairing.plan), &by_name);
        let kind = pairing.as_ref().map_or(ClipMatch::SameSkeleton, |Pairing { kind, .. }| *kind);

        let (moving, idle): (Vec<&Clip>, Vec<&Clip>) = source.rig.clips.iter().partition(|clip| mover.moves_skin(clip));
        if moving.is_empty() {
            return Err(mover.refusal());
        }
        let clips = moving.par_iter().map(|clip| mover.move_clip(clip, kind, progress)).collect::<Result<_>>()?;

        let mut source_of = vec![None; by_name.len()];
        if let Some(Pairing { plan, .. }) = &pairing {
            source_of = plan.drives.iter().map(|drive| drive.map(|drive| drive.source)).collect();
        }
        let idle_clips = idle.into_iter().map(|clip| clip.name.clone()).collect();
        Ok(Transfer { clips, kind, source_of, unmatched: mover.unmatched(), idle_clips })
    }
}

/// The rig with plain inheritance of scale, if it needs rewriting for that.
fn with_plain_scales(rig: &Rig) -> Option<Rig> {
    let PlainScales { nodes, clips } = PlainScales::of(rig, UnevenScale::Fold)?;
    let mut plain = rig.clone();
    plain.skeleton.nodes = nodes;
    plain.clips = clips;
    Some(plain)
}

/// Moves the clips of one source. With no plan, only morph weights carry.
struct Mover<'a> {
    source: &'a Actor<'a>,
    target: &'a Actor<'a>,
    plan: Option<&'a Plan>,
    /// For each node of the source, its namesake in the target.
    namesakes: Vec<Option<usize>>,
    /// For each node of the source, whether its motion reaches the target.
    is_carried: Vec<bool>,
    /// The same, for the target's skin.
    reaches_skin: Vec<bool>,
}

impl<'a> Mover<'a> {
    fn new(source: &'a Actor, target: &'a Actor, plan: Option<&'a Plan>, by_name: &[Option<usize>]) -> Self {
        let node_count = source.skeleton.nodes.len();
        let mut namesakes = vec![None; node_count];
        let mut is_carried = vec![false; node_count];
        let mut reaches_skin = vec![false; node_count];
        for node in 0..by_name.len() {
            if let Some(source_node) = by_name[node] {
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

    fn moves_skin(&self, clip: &Clip) -> bool {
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

    fn move_clip(&self, clip: &Clip, kind: ClipMatch, progress: &Progress) -> Result<Clip> {
        let mut channels = Vec::new();
        if let Some(plan) = self.plan {
            channels = keys::solve_channels(plan, [self.source.skeleton, self.target.skeleton], clip, progress)
                .map_err(|error| error.within(format_args!("clip \"{}\"", clip.name)))?;
        }
        for channel in clip.channels.iter().filter(|channel| channel.property == Property::MorphWeights) {
            channels.extend(self.morphed_node(channel).map(|node| Channel { node, ..channel.clone() }));
        }

        let mut moved = clip.with_channels(channels);
        moved.is_retargeted |= kind == ClipMatch::Retargeted;
        Ok(moved)
    }

    fn unmatched(&self) -> Vec<String> {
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
    fn refusal(&self) -> Error {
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
