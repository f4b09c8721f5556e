//! What edits work on: the rig's batches, the bones that may be folded, and the clips that judge the result.

use std::sync::Arc;

use super::folds::FoldTree;
use super::merge::{merged, unmerged};
use crate::problem::SectionsProblem;
use crate::rig::sweep::Frames;
use crate::rig::{Pose, Rig};
use crate::sections::runtime::Batch;
use crate::sections::settings::SkinEdits;
use crate::text::matches_glob;
use crate::warning::SectionsWarning;
use crate::{Result, Warning};

/// All that some edits settle before any bone is folded.
#[derive(Debug)]
pub(crate) struct Scope {
    /// Every drawn primitive is in one, unless it is dropped.
    pub batches: Vec<Batch>,
    /// Ascending indices of the rig's meshes.
    pub dropped_meshes: Vec<usize>,
    pub is_merged: bool,
    /// The indices of the chosen clips.
    pub clips: Vec<usize>,
    pub warnings: Vec<Warning>,
    pub(super) bind_pose: Pose,
    pub(super) tree: FoldTree,
    /// By node.
    pub(super) is_kept: Vec<bool>,
}

impl Scope {
    /// Fails if the edits are out of range, drop every mesh, or choose clips and none is found.
    pub fn new(rig: &Rig, edits: &SkinEdits) -> Result<Arc<Self>> {
        edits.check()?;
        let mut warnings = Vec::new();
        let clips = chosen_clips(rig, edits.only_clips.as_deref(), &mut warnings)?;

        let mut is_kept = vec![false; rig.skeleton.nodes.len()];
        for node in nodes_matching(rig, &edits.kept_bones, &mut warnings) {
            is_kept[node] = true;
        }

        let bind_pose = rig.bind_pose();
        let dropped_meshes = dropped_meshes(rig, &edits.dropped_meshes, &mut warnings);
        if !rig.meshes.is_empty() && dropped_meshes.len() == rig.meshes.len() {
            return Err(SectionsProblem::EveryMeshDropped.into());
        }
        let meshes = (0..rig.meshes.len()).filter(|mesh| dropped_meshes.binary_search(mesh).is_err()).collect();
        let batches = if edits.merge { merged(rig, meshes, &bind_pose) } else { unmerged(meshes) };
        let tree = FoldTree::new(rig, &batches);
        Ok(Arc::new(Self {
            batches,
            dropped_meshes,
            is_merged: edits.merge,
            clips,
            warnings,
            bind_pose,
            tree,
            is_kept,
        }))
    }

    pub fn skinned_batches<'a>(&'a self, rig: &'a Rig) -> impl Iterator<Item = &'a Batch> {
        self.batches.iter().filter(|batch| batch.mesh(rig).skinned)
    }

    /// Whether a node is a holder that is neither protected nor the topmost.
    pub fn can_fold(&self, node: usize) -> bool {
        !self.is_kept[node] && self.tree.holder_above[node].is_some()
    }

    /// The rest pose, and each frame of the chosen clips.
    pub fn frames<'a>(&self, rig: &'a Rig) -> Frames<'a> {
        Frames::new(&rig.skeleton, &rig.clips, self.clips.iter().copied())
    }

    /// By node, whether a chosen clip moves it against its parent.
    pub fn moved_nodes(&self, rig: &Rig) -> Vec<bool> {
        let mut is_moved = vec![false; rig.skeleton.nodes.len()];
        for channel in self.clips.iter().flat_map(|&clip| &rig.clips[clip].channels) {
            is_moved[channel.node] = is_moved[channel.node] || rig.leaves_rest(channel);
        }
        is_moved
    }

    /// Whether a chosen clip moves any node. With no motion, every fold would seem to cost nothing.
    pub fn has_motion(&self, rig: &Rig) -> bool {
        self.moved_nodes(rig).contains(&true)
    }
}

fn chosen_clips(rig: &Rig, patterns: Option<&[String]>, warnings: &mut Vec<Warning>) -> Result<Vec<usize>> {
    let chosen = rig.clips_matching(patterns);
    let patterns = patterns.unwrap_or_default();
    if chosen.is_empty() && !patterns.is_empty() {
        let clips = rig.clips.iter().map(|clip| clip.name.clone()).collect();
        return Err(SectionsProblem::NoClipMatches { patterns: patterns.to_vec(), clips }.into());
    }
    for pattern in patterns.iter().filter(|pattern| !rig.has_clip_matching(pattern)) {
        warnings.push(SectionsWarning::NoClipMatches { pattern: pattern.clone() }.into());
    }
    Ok(chosen)
}

/// A mesh with morph targets stays, since the clips and expressions that name its weights would name nothing.
fn dropped_meshes(rig: &Rig, patterns: &[String], warnings: &mut Vec<Warning>) -> Vec<usize> {
    for pattern in patterns {
        if !rig.meshes.iter().any(|mesh| mesh.matches(pattern)) {
            warnings.push(SectionsWarning::NoMeshMatches { pattern: pattern.clone() }.into());
        }
    }

    let mut dropped = Vec::new();
    for (index, mesh) in rig.meshes.iter().enumerate() {
        if !mesh.matches_any(patterns) {
            continue;
        }
        if mesh.morphs.is_empty() {
            dropped.push(index);
        } else {
            warnings.push(SectionsWarning::MorphedMeshKept { mesh: mesh.label.clone() }.into());
        }
    }
    dropped
}

/// The nodes that any pattern names, with a warning for each pattern that names none.
pub(super) fn nodes_matching(rig: &Rig, patterns: &[String], warnings: &mut Vec<Warning>) -> Vec<usize> {
    let mut found = Vec::new();
    for pattern in patterns {
        let count_before = found.len();
        for (index, node) in rig.skeleton.nodes.iter().enumerate() {
            if *pattern == format!("#{index}") || matches_glob(pattern, &node.name) {
                found.push(index);
            }
        }
        if found.len() == count_before {
            warnings.push(SectionsWarning::NoBoneMatches { pattern: pattern.clone() }.into());
        }
    }
    found
}
