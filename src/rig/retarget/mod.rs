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
mod mover;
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
use self::mover::Mover;
use self::pairing::{Pairing, pair, pairs_by_name};
use super::plain_scales::{PlainScales, UnevenScale};
use super::{Clip, Rig};
use crate::{Progress, Result};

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
