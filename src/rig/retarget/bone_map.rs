//! A person's say in which bone of a clip moves which bone of the rig.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::rig::Skeleton;
use crate::rig::names::without_namespace;

/// One row of a bone map. Each bone is given by its name, or by `#` and its index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BonePair {
    /// The rig's bone.
    pub rig: String,
    /// The bone of the clip's file that moves it. If this is empty, none does.
    pub clip: String,
}

impl BonePair {
    /// A row by which `clip` moves `rig`.
    pub fn new(rig: impl Into<String>, clip: impl Into<String>) -> Self {
        Self { rig: rig.into(), clip: clip.into() }
    }

    /// The row's bone in a file of clips, which may have it under another namespace.
    pub(crate) fn clip_bone_in(&self, source: &Skeleton) -> Option<usize> {
        if self.clip.is_empty() {
            return None;
        }
        let is_namesake = |&bone: &usize| without_namespace(&source.nodes[bone].name) == without_namespace(&self.clip);
        source.find(&self.clip).ok().or_else(|| source.bones().find(is_namesake))
    }
}

/// As `RIG=CLIP`.
impl fmt::Display for BonePair {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.rig, self.clip)
    }
}

/// A row, as nodes.
#[derive(Clone, Copy)]
pub(super) struct Correction {
    pub target: usize,
    pub source: Option<usize>,
}

/// The rows that apply to this source: those whose clip bone it has, and those with none. Fails on a bone that the
/// target lacks.
pub(super) fn corrections(pairs: &[BonePair], source: &Skeleton, target: &Skeleton) -> Result<Vec<Correction>> {
    let mut corrections = Vec::new();
    for pair in pairs {
        let correction = Correction { target: target.find(&pair.rig)?, source: pair.clip_bone_in(source) };
        if correction.source.is_some() || pair.clip.is_empty() {
            corrections.retain(|earlier: &Correction| earlier.target != correction.target);
            corrections.push(correction);
        }
    }
    Ok(corrections)
}
