//! What a reader needs besides the bytes, and what it reports besides the rig.
//!
//! A side file is another file that the rig's file refers to, such as a buffer or a texture.

use std::path::{Path, PathBuf};

use super::files;
use super::sniff::refuse_lfs_pointer;
use crate::warning::FileWarning;
use crate::{Result, Warning};

/// Without a limit, a fault that is in every item of a file would bury the other warnings.
const MOST_WARNINGS: usize = 200;

/// The reading of one rig's file.
pub(super) struct Reading<'a> {
    /// Where side files are looked for.
    folder: &'a Path,
    pub warnings: Vec<Warning>,
    /// The other files that were read.
    pub side_files: Vec<PathBuf>,
}

impl<'a> Reading<'a> {
    pub fn new(rig_path: &'a Path) -> Self {
        let folder = rig_path.parent().unwrap_or(Path::new(""));
        Self { folder, warnings: Vec::new(), side_files: Vec::new() }
    }

    /// Records a warning, unless it is a repeat. Past [`MOST_WARNINGS`], one last warning says that there are more.
    pub fn warn(&mut self, warning: impl Into<Warning>) {
        let warning = warning.into();
        if self.warnings.len() == MOST_WARNINGS {
            self.warnings.push(FileWarning::MoreNotListed.into());
        } else if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Reads a regular local file that the rig refers to.
    pub fn side_file(&mut self, reference: &str) -> Result<Vec<u8>> {
        let path = files::side_path(self.folder, reference)?;
        let bytes = files::read(&path)?;
        refuse_lfs_pointer(&bytes)?;
        self.side_files.push(path);
        Ok(bytes)
    }
}
