//! A file that a rig was read from, and whether it has changed since.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What shows that a file has changed, without reading it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stamp {
    byte_count: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// `None` for a file that is missing.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self { byte_count: metadata.len(), modified: metadata.modified().ok() })
    }
}

#[derive(Clone)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub stamp: Option<Stamp>,
}

impl SourceFile {
    /// Stamps a file. Do that before reading it, so that a save which lands during the read shows as a change.
    pub fn before_reading(path: &Path) -> Self {
        Self { path: path.to_owned(), stamp: Stamp::of(path) }
    }
}
