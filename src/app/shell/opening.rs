//! Opening files off the UI thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Result;
use crate::app::document::Document;
use crate::formats::unicode::decode_text;
use crate::formats::{LoadSettings, RigFile, SoleFile, files};

pub(crate) enum Opened {
    /// With a notice, if its remembered settings could not be used.
    Rig(Arc<Document>, Option<String>),
    Sole(String, Box<SoleFile>),
}

/// The one spelling of a path that settings are remembered under.
pub(crate) fn settled(path: &Path) -> PathBuf {
    // A link is not followed, since the rig's side files lie beside the link.
    let folder = path.parent().map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
    folder
        .and_then(|folder| Some(dunce::canonicalize(folder).ok()?.join(path.file_name()?)))
        .unwrap_or_else(|| path.to_owned())
}

pub(crate) fn open_sole(path: &Path) -> Result<Opened> {
    let sole = files::read(path).and_then(|bytes| SoleFile::from_json(&bytes)).map_err(|error| error.in_file(path))?;
    Ok(Opened::Sole(files::file_name(path), Box::new(sole)))
}

/// `None` is the sample.
pub(crate) fn open_rig(path: Option<&Path>, load: &LoadSettings) -> Result<Arc<Document>> {
    Ok(Arc::new(Document::new(Arc::new(path.map_or_else(|| RigFile::sample(load), |path| RigFile::open(path, load))?))))
}

/// Opens a rig with its remembered settings or, if those no longer work, without. A sole file opens as one.
pub(crate) fn open_any(path: Option<&Path>, remembered: &LoadSettings) -> Result<Opened> {
    /// Far over any sole, and small enough to read on the off chance.
    const LARGEST_SOLE_BYTES: usize = 32 << 20;
    let is_sole = |path: &&Path| {
        files::read_start(path, LARGEST_SOLE_BYTES).is_ok_and(|bytes| decode_text(&bytes).contains("\"rigscope.sole\""))
    };
    open_rig(path, remembered).map(|document| Opened::Rig(document, None)).or_else(|error| match path.filter(is_sole) {
        Some(sole) => open_sole(sole),
        None if *remembered == LoadSettings::default() => Err(error),
        None => Ok(Opened::Rig(
            open_rig(path, &LoadSettings::default())?,
            Some(format!("the rig was opened without its added clips and size. {error}")),
        )),
    })
}
