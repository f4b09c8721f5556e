//! Reads one source of clips, and moves its clips onto the rig. A source is a file, or the test clips.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::entries::Entry;
use crate::formats::limits::{ADDED_KEYS, Budget};
use crate::formats::source_file::SourceFile;
use crate::formats::{AddedClips, LoadSettings, RigFile};
use crate::problem::{BoneMapProblem, FileProblem};
use crate::rig::retarget::Retargeter;
use crate::rig::test_clips::test_rig;
use crate::rig::{BonePair, Clip, Rig, UpAxis, apparent_up_axis};
use crate::warning::{FileWarning, RigWarning};
use crate::{Error, ErrorKind, Progress, Result, Warning};

/// What stands for a file's name, for the test clips.
pub(super) const TEST_CLIPS: &str = "test clips";

/// One source's clips, on the rig.
pub(super) struct Loaded {
    pub clips: Vec<Clip>,
    pub report: AddedClips,
    pub warnings: Vec<Warning>,
    pub sources: Vec<SourceFile>,
}

pub(super) fn in_clip_file(file: &str, warning: Warning) -> Warning {
    FileWarning::InClipFile { file: file.to_owned(), warning: Box::new(warning) }.into()
}

pub(super) struct Loader<'a> {
    retargeter: Retargeter<'a>,
    settings: &'a LoadSettings,
    /// The rows of the bone map's file.
    map_rows: &'a [BonePair],
    /// The clip bones of the rows that some source has had.
    found_clip_bones: Mutex<BTreeSet<&'a str>>,
    key_budget: Budget,
    progress: &'a Progress,
}

impl<'a> Loader<'a> {
    pub fn new(rig: &'a Rig, settings: &'a LoadSettings, map_rows: &'a [BonePair], progress: &'a Progress) -> Self {
        let retargeter = Retargeter::new(rig);
        let key_budget = Budget::new(ADDED_KEYS);
        Self { retargeter, settings, map_rows, found_clip_bones: Mutex::default(), key_budget, progress }
    }

    pub fn load_file(&self, entry: &Entry) -> Result<Loaded> {
        self.progress.check()?;
        let file = RigFile::open_with_progress(&entry.path, &LoadSettings::default(), self.progress)?;
        let warnings = file.typed_warnings().iter().filter(|warning| warning.is_about_motion()).cloned();
        let name = slashed(&entry.name);
        let warnings: Vec<Warning> = warnings.map(|warning| in_clip_file(&name, warning)).collect();
        let sources = file.sources().to_vec();

        let mut source = file.into_rig();
        if source.clips.is_empty() {
            return Err(FileProblem::NoClips.into());
        }
        // Clips are nearly always saved as their rig is, so they share its up axis unless they clearly have their own.
        if self.settings.up_axis != UpAxis::Y {
            let up_axis = apparent_up_axis(&source).unwrap_or(self.settings.up_axis);
            Arc::make_mut(&mut source).set_up_axis(up_axis);
        }

        let mut loaded = self.transfer(name, &source)?;
        loaded.sources = sources;
        loaded.warnings.splice(0..0, warnings);

        // A file's only clip is nearly always called "Take 001" or "mixamo.com", so the file's name says more.
        let stem = slashed(&entry.stem);
        for clip in &mut loaded.clips {
            clip.name = if source.clips.len() == 1 { stem.clone() } else { format!("{stem}/{}", clip.name) };
        }
        Ok(loaded)
    }

    /// `None`, with a warning, for a rig that they do not fit.
    pub fn load_test_clips(&self, warnings: &mut Vec<Warning>) -> Result<Option<Loaded>> {
        match self.transfer(TEST_CLIPS.to_owned(), &test_rig()) {
            Err(error) if error.kind() == ErrorKind::Setting => {
                warnings.push(RigWarning::NoTestClips.into());
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn transfer(&self, name: String, source: &Rig) -> Result<Loaded> {
        let mut transfer = self.retargeter.transfer(source, &self.rows_for(source), self.progress)?;
        let channels = transfer.clips.iter().flat_map(|clip| &clip.channels);
        self.key_budget.spend(channels.map(|channel| channel.seconds.len()).sum())?;

        let mut warnings = Vec::new();
        if !transfer.idle_clips.is_empty() {
            let clips = std::mem::take(&mut transfer.idle_clips);
            warnings.push(in_clip_file(&name, RigWarning::ClipsLeftOut { clips }.into()));
        }
        let report = AddedClips::new(name, source, &transfer);
        Ok(Loaded { clips: transfer.clips, report, warnings, sources: Vec::new() })
    }

    /// The bone map's rows if it is for this source's skeleton, which it is if the source has at least half of its clip
    /// bones. The settings' own rows come after them.
    fn rows_for(&self, source: &Rig) -> Vec<BonePair> {
        let is_in_source = |row: &&BonePair| row.clip_bone_in(&source.skeleton).is_some();
        let all_rows = self.map_rows.iter().chain(&self.settings.bone_pairs);
        let found: Vec<&'a str> = all_rows.filter(is_in_source).map(|row| row.clip.as_str()).collect();
        self.found_clip_bones.lock().unwrap_or_else(PoisonError::into_inner).extend(found);

        let named_count = self.map_rows.iter().filter(|row| !row.clip.is_empty()).count();
        let is_for_this_skeleton = 2 * self.map_rows.iter().filter(is_in_source).count() >= named_count;
        let map_rows = if is_for_this_skeleton { self.map_rows } else { &[] };
        [map_rows, &self.settings.bone_pairs].concat()
    }

    /// Fails if the bone map's file names a clip bone that no source had. The settings' own rows only get a warning,
    /// since the window keeps them while files come and go.
    pub fn check_clip_bones(&self, warnings: &mut Vec<Warning>) -> Result<()> {
        let found = self.found_clip_bones.lock().unwrap_or_else(PoisonError::into_inner);
        let missing_of = |rows: &[BonePair]| -> Vec<String> {
            let named = rows.iter().map(|row| &row.clip).filter(|bone| !bone.is_empty());
            named.filter(|bone| !found.contains(bone.as_str())).cloned().collect()
        };

        let bones = missing_of(self.map_rows);
        if let Some(path) = &self.settings.bone_map
            && !bones.is_empty()
        {
            return Err(Error::from(BoneMapProblem::ClipBonesMissing { bones }).in_file(path));
        }
        let bones = missing_of(&self.settings.bone_pairs);
        if !bones.is_empty() {
            warnings.push(RigWarning::BonePairsIdle { bones }.into());
        }
        Ok(())
    }
}

/// A relative path with `/` between its parts, on any system.
fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
