//! Reading the files that the window opens. It is slow, so the window does it off the UI thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Result;
use crate::app::document::Document;
use crate::formats::unicode::decode_text;
use crate::formats::{LoadSettings, RigFile, SoleFile, files};
use crate::warning::ProgramWarning;

/// A file that has been read whole.
pub(super) enum Opened {
    NewRig {
        document: Arc<Document>,
        /// Why its remembered settings could not be used, if they could not.
        notice: Option<ProgramWarning>,
    },
    /// The open rig again, so that the cameras and the settings stay.
    SameRig(Arc<Document>),
    /// A sole to bind to the open rig.
    Sole { name: String, file: Box<SoleFile> },
}

/// Makes a path absolute, so that a rig's settings are remembered under one spelling of its path. A path whose folder
/// cannot be resolved is returned as it is.
pub(super) fn absolute_path(path: &Path) -> PathBuf {
    // Only the folder is resolved: a link to a rig is not followed, since the rig's side files lie beside the link.
    if let Some(folder) = folder_of(path)
        && let Ok(absolute_folder) = dunce::canonicalize(folder)
        && let Some(name) = path.file_name()
    {
        return absolute_folder.join(name);
    }
    path.to_owned()
}

/// The folder that holds `path`, which is the current one for a bare name.
fn folder_of(path: &Path) -> Option<&Path> {
    let folder = path.parent()?;
    let is_bare_name = folder.as_os_str().is_empty();
    Some(if is_bare_name { Path::new(".") } else { folder })
}

/// Reads the rig at `path`, or the built-in sample for `None`.
pub(super) fn read_rig(path: Option<&Path>, load: &LoadSettings) -> Result<Arc<Document>> {
    let file = match path {
        Some(path) => RigFile::open(path, load)?,
        None => RigFile::sample(load)?,
    };
    Ok(Arc::new(Document::new(Arc::new(file))))
}

pub(super) fn read_sole(path: &Path) -> Result<Opened> {
    let bytes = files::read(path).map_err(|error| error.in_file(path))?;
    let file = SoleFile::from_json(&bytes).map_err(|error| error.in_file(path))?;
    Ok(Opened::Sole { name: files::file_name(path), file: Box::new(file) })
}

/// Reads `path` as a rig, with its remembered load settings. If that fails, a sole file is read as a sole, and any
/// other file is tried again with the default load settings.
pub(super) fn read_rig_or_sole(path: Option<&Path>, remembered: &LoadSettings) -> Result<Opened> {
    let error = match read_rig(path, remembered) {
        Ok(document) => return Ok(Opened::NewRig { document, notice: None }),
        Err(error) => error,
    };

    if let Some(path) = path
        && is_sole_file(path)
    {
        return read_sole(path);
    }

    let defaults = LoadSettings::default();
    if *remembered == defaults {
        return Err(error);
    }
    let document = read_rig(path, &defaults)?;
    let notice = ProgramWarning::OpenedWithoutLoadSettings { error };
    Ok(Opened::NewRig { document, notice: Some(notice) })
}

/// Whether the file's text contains the sole format's name. A file that cannot be read does not.
fn is_sole_file(path: &Path) -> bool {
    /// Only this much is searched: 32 MiB, which is far more than any sole file and still quick to read.
    const LARGEST_SOLE_BYTES: usize = 32 * 1024 * 1024;

    let Ok(bytes) = files::read_start(path, LARGEST_SOLE_BYTES) else { return false };
    decode_text(&bytes).contains("\"rigscope.sole\"")
}
