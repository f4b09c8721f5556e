//! Lists the files of clips that a rig's settings name, or that are in their folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::formats::folders::{CLIP_EXTENSIONS, files_under};
use crate::formats::limits::CLIP_FILES;
use crate::formats::output::real_path;
use crate::formats::source_file::SourceFile;
use crate::formats::{LoadSettings, files};
use crate::problem::FileProblem;
use crate::{Error, Result};

/// A file of clips.
pub(super) struct Entry {
    pub path: PathBuf,
    /// Its path from the folder that was given, or else its name.
    pub name: PathBuf,
    /// What its clips are named after: the same without its extension, unless another file would then share it.
    pub stem: PathBuf,
    /// The index of that folder among the settings' clip files.
    pub folder: Option<usize>,
}

/// The files that the settings name, and those in their folders other than the rig's own.
pub(super) fn list_entries(
    settings: &LoadSettings,
    rig_path: &Path,
    sources: &mut Vec<SourceFile>,
) -> Result<Vec<Entry>> {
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
