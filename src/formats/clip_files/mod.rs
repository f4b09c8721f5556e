//! Reads the files and folders of clips that a rig is opened with, and moves their clips onto it.

mod entries;
mod loader;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use self::entries::{Entry, list_entries};
use self::loader::{Loaded, Loader, TEST_CLIPS, in_clip_file};
use super::reading::Reading;
use super::source_file::SourceFile;
use super::{AddedClips, LoadSettings, bone_map, files};
use crate::problem::BoneMapProblem;
use crate::rig::{BonePair, Clip, Rig};
use crate::warning::FileWarning;
use crate::{ErrorKind, Progress, Result, Warning};

/// All that the settings add to a rig.
#[derive(Default)]
pub(super) struct Additions {
    pub clips: Vec<Clip>,
    pub reports: Vec<AddedClips>,
    pub warnings: Vec<Warning>,
    /// The files and folders that were read.
    pub sources: Vec<SourceFile>,
}

/// Reads the clip files in parallel, and adds the test clips if they are asked for. A file in a folder that cannot be
/// used is passed over with a warning, unless that leaves the folder with none.
pub(super) fn load(rig: &Rig, rig_path: &Path, settings: &LoadSettings, progress: &Progress) -> Result<Additions> {
    let mut additions = Additions::default();
    let mut map_rows = Vec::new();
    if let Some(path) = &settings.bone_map {
        map_rows = read_bone_map(path, rig, &mut additions).map_err(|error| error.in_file(path))?;
    }
    check_rig_bones(&settings.bone_pairs, rig)?;
    if settings.clip_files.is_empty() && !settings.test_clips {
        return Ok(additions);
    }

    let entries = list_entries(settings, rig_path, &mut additions.sources)?;
    let loader = Loader::new(rig, settings, &map_rows, progress);
    let done_count = AtomicUsize::new(0);
    let load_and_report = |entry: &Entry| {
        let loaded = loader.load_file(entry).map_err(|error| error.in_file(&entry.path));
        progress.report(done_count.fetch_add(1, Relaxed) + 1, entries.len()).and(loaded)
    };
    let results: Vec<Result<Loaded>> = entries.par_iter().with_max_len(1).map(load_and_report).collect();
    let test_clips = if settings.test_clips { loader.load_test_clips(&mut additions.warnings)? } else { None };

    // A misspelt bone is the likelier cause of a file's failure, but a file that was not read has shown no bones.
    if results.iter().all(|result| result.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Setting)) {
        loader.check_clip_bones(&mut additions.warnings)?;
    }
    refuse_failures(&entries, &results)?;

    for (entry, result) in entries.iter().zip(results) {
        match result {
            Ok(loaded) => additions.take(loaded, rig),
            Err(error) => {
                additions.sources.push(SourceFile::before_reading(&entry.path));
                additions.warnings.push(FileWarning::ClipFilePassedOver { error }.into());
            }
        }
    }
    if let Some(loaded) = test_clips {
        additions.take(loaded, rig);
    }
    additions.warn_of_unmatched_bones();
    Ok(additions)
}

impl Additions {
    fn take(&mut self, mut loaded: Loaded, rig: &Rig) {
        let first_clip = rig.clips.len() + self.clips.len();
        loaded.report.clips = first_clip..first_clip + loaded.clips.len();
        self.clips.append(&mut loaded.clips);
        self.reports.push(loaded.report);
        self.warnings.append(&mut loaded.warnings);
        self.sources.append(&mut loaded.sources);
    }

    /// Gives one warning for all the files that lose the same bones. The test clips' fingers are no loss.
    fn warn_of_unmatched_bones(&mut self) {
        let files = || self.reports.iter().filter(|report| report.name != TEST_CLIPS);
        let mut warned_of = BTreeSet::new();
        for report in files() {
            if !report.unmatched.is_empty() && warned_of.insert(&report.unmatched) {
                let other_file_count = files().filter(|other| other.unmatched == report.unmatched).count() - 1;
                let bones = report.unmatched.clone();
                let warning = FileWarning::ClipBonesUnmatched { file: report.name.clone(), bones, other_file_count };
                self.warnings.push(warning.into());
            }
        }
    }
}

fn read_bone_map(path: &Path, rig: &Rig, additions: &mut Additions) -> Result<Vec<BonePair>> {
    additions.sources.push(SourceFile::before_reading(path));
    let progress = Progress::default();
    let mut reading = Reading::new(path, &progress);
    let rows = bone_map::read(&reading.text(&files::read(path)?))?;
    for warning in reading.warnings {
        additions.warnings.push(in_clip_file(&files::file_name(path), warning));
    }
    check_rig_bones(&rows, rig)?;
    Ok(rows)
}

fn check_rig_bones(rows: &[BonePair], rig: &Rig) -> Result<()> {
    for row in rows {
        rig.skeleton.find(&row.rig).map_err(|error| BoneMapProblem::RigBoneMissing { error: Box::new(error) })?;
    }
    Ok(())
}

/// Fails on the first failure that is not merely one file's among others that worked in its folder.
fn refuse_failures(entries: &[Entry], results: &[Result<Loaded>]) -> Result<()> {
    let outcomes = || entries.iter().zip(results.iter());
    let working_folders: BTreeSet<usize> =
        outcomes().filter(|(_, result)| result.is_ok()).filter_map(|(entry, _)| entry.folder).collect();

    for (entry, result) in outcomes() {
        let Err(error) = result else { continue };
        let has_working_folder = entry.folder.is_some_and(|folder| working_folders.contains(&folder));
        if !has_working_folder || error.kind() == ErrorKind::Cancelled {
            return Err(error.clone());
        }
    }
    Ok(())
}
