//! Reads the files and folders of clips that a rig is opened with, and moves their clips onto it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::folders::{CLIP_EXTENSIONS, files_under};
use super::limits::{ADDED_KEYS, Budget, CLIP_FILES};
use super::output::real_path;
use super::reading::Reading;
use super::source_file::SourceFile;
use super::{AddedClips, LoadSettings, RigFile, bone_map, files};
use crate::problem::{BoneMapProblem, FileProblem};
use crate::rig::retarget::Retargeter;
use crate::rig::test_clips::test_rig;
use crate::rig::{BonePair, Clip, Rig, UpAxis, apparent_up_axis};
use crate::warning::{FileWarning, RigWarning};
use crate::{Error, ErrorKind, Progress, Result, Warning};

/// What stands for a file's name, for the test clips.
const TEST_CLIPS: &str = "test clips";

/// All that the settings add to a rig.
#[derive(Default)]
pub(super) struct Additions {
    pub clips: Vec<Clip>,
    pub reports: Vec<AddedClips>,
    pub warnings: Vec<Warning>,
    /// The files and folders that were read.
    pub sources: Vec<SourceFile>,
}

/// A file of clips.
struct Entry {
    path: PathBuf,
    /// Its path from the folder that was given, or else its name.
    name: PathBuf,
    /// What its clips are named after: the same without its extension, unless another file would then share it.
    stem: PathBuf,
    /// The index of that folder among the settings' clip files.
    folder: Option<usize>,
}

/// One source's clips, on the rig.
struct Loaded {
    clips: Vec<Clip>,
    report: AddedClips,
    warnings: Vec<Warning>,
    sources: Vec<SourceFile>,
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
    let loader = Loader {
        retargeter: Retargeter::new(rig),
        settings,
        map_rows: &map_rows,
        found_clip_bones: Default::default(),
        key_budget: Budget::new(ADDED_KEYS),
        progress,
    };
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

/// The files that the settings name, and those in their folders other than the rig's own.
fn list_entries(settings: &LoadSettings, rig_path: &Path, sources: &mut Vec<SourceFile>) -> Result<Vec<Entry>> {
    let real_rig_path = real_path(rig_path);
    let mut entries = Vec::new();
    for (index, given) in settings.clip_files.iter().enumerate() {
        if !given.is_dir() {
            let name = PathBuf::from(files::file_name(given));
            entries.push(Entry { path: given.clone(), stem: name.with_extension(""), name, folder: None });
            continue;
        }

        let mut paths = files_under(given, &CLIP_EXTENSIONS)?;
        paths.retain(|path| real_path(path) != real_rig_path);
        if paths.is_empty() {
            return Err(Error::from(FileProblem::FolderHasNoClips).in_file(given));
        }
        CLIP_FILES.check(entries.len() + paths.len()).map_err(|error| error.in_file(given))?;
        let mut count_by_stem = HashMap::<PathBuf, usize>::new();
        for path in &paths {
            *count_by_stem.entry(path.with_extension("")).or_default() += 1;
        }
        for path in paths {
            let name = path.strip_prefix(given).unwrap_or(&path).to_owned();
            let stem = if count_by_stem[&path.with_extension("")] > 1 { name.clone() } else { name.with_extension("") };
            entries.push(Entry { path, name, stem, folder: Some(index) });
        }
        sources.push(SourceFile::before_reading(given));
    }
    Ok(entries)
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

fn in_clip_file(file: &str, warning: Warning) -> Warning {
    FileWarning::InClipFile { file: file.to_owned(), warning: Box::new(warning) }.into()
}

struct Loader<'a> {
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
    fn load_file(&self, entry: &Entry) -> Result<Loaded> {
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
    fn load_test_clips(&self, warnings: &mut Vec<Warning>) -> Result<Option<Loaded>> {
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
    fn check_clip_bones(&self, warnings: &mut Vec<Warning>) -> Result<()> {
        let found = self.found_clip_bones.lock().unwrap_or_else(PoisonError::into_inner);
        let missing_of = |rows: &[BonePair]| -> Vec<String> {
            let named = rows.iter().map(|row| &row.clip).filter(|bone| !bone.is_empty());
            named.filter(|bone| !found.contains(bone.as_str())).cloned().collect()
        };

        let bones = missing_of(self.map_rows);
        if let Some(path) = self.settings.bone_map.as_ref().filter(|_| !bones.is_empty()) {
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
