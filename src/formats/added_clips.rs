//! What became of one file of added clips.

use std::ops::Range;

use crate::rig::retarget::Transfer;
use crate::rig::{BonePair, ClipMatch, Rig};
use crate::text::{counted, grouped};

/// The clips that one file added to a rig, and how its bones were paired with the rig's.
#[derive(Clone, Debug)]
pub struct AddedClips {
    pub(crate) name: String,
    pub(crate) kind: ClipMatch,
    pub(crate) clips: Range<usize>,
    pub(crate) unmatched: Vec<String>,
    /// For each node of the rig, the file's node that moves it.
    pub(crate) source_of: Vec<Option<usize>>,
    /// The text that names each node of the file in a bone map.
    pub(crate) source_references: Vec<String>,
    /// The file's bones, parents first.
    pub(crate) source_bones: Vec<usize>,
}

impl AddedClips {
    /// It has no clips until it is told where they are in the rig.
    pub(super) fn new(name: String, source: &Rig, transfer: &Transfer) -> Self {
        Self {
            name,
            kind: transfer.kind,
            clips: 0..0,
            unmatched: transfer.unmatched.clone(),
            source_of: transfer.source_of.clone(),
            source_references: source.skeleton.references(),
            source_bones: source.skeleton.bones().collect(),
        }
    }

    /// The file's name, or its path from the folder that was given. The test clips' is `test clips`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the clips play exactly, or were retargeted.
    pub fn kind(&self) -> ClipMatch {
        self.kind
    }

    /// The clips' indices in the rig.
    pub fn clips(&self) -> Range<usize> {
        self.clips.clone()
    }

    /// The file's bones and morphed meshes whose motion does not reach the rig.
    pub fn unmatched(&self) -> &[String] {
        &self.unmatched
    }

    /// A row for each bone of `rig`, which must be the rig that the clips were added to.
    pub fn bone_map(&self, rig: &Rig) -> Vec<BonePair> {
        let references = rig.skeleton.references();
        rig.skeleton.bones().map(|bone| BonePair::new(&references[bone], self.source_reference(bone))).collect()
    }

    /// The file's bone that moves this node of the rig, or an empty text if none does.
    pub(crate) fn source_reference(&self, node: usize) -> &str {
        self.source_of.get(node).copied().flatten().map_or("", |source| &self.source_references[source])
    }

    /// How many clips there are, how they were moved, and how many bones they move.
    pub(crate) fn summary(&self, rig: &Rig) -> String {
        let moved_count = rig.skeleton.bones().filter(|&bone| self.source_of[bone].is_some()).count();
        let rig_bones = counted(rig.skeleton.bones().count(), "bone");
        let clips = counted(self.clips.len(), "clip");
        format!("{clips}, {}; {} of the rig's {rig_bones} matched", self.kind.label(), grouped(moved_count))
    }
}

/// More files than this are summed up, and left to `info` to list.
const MOST_FILES_LISTED: usize = 8;

/// A line for each file of clips, or one for them all.
pub(super) fn notes(added: &[AddedClips], rig: &Rig) -> Vec<String> {
    if added.len() <= MOST_FILES_LISTED {
        return added.iter().map(|added| format!("{}: {}", added.name(), added.summary(rig))).collect();
    }

    let retargeted_count = added.iter().filter(|added| added.kind() == ClipMatch::Retargeted).count();
    let same_count = added.len() - retargeted_count;
    let files = counted(added.len(), "clip file");
    vec![format!("{files}: {same_count} of the same skeleton, {retargeted_count} retargeted; `info` lists them")]
}
