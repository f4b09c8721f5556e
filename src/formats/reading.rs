//! What a reader needs besides the bytes, and what it reports besides the rig.

use std::path::{Path, PathBuf};

use super::files;
use crate::{Result, Warning};

pub(super) struct Reading<'a> {
    pub folder: &'a Path,
    pub warnings: Vec<Warning>,
    pub side_files: Vec<PathBuf>,
}

impl Reading<'_> {
    pub fn warn(&mut self, warning: impl Into<Warning>) {
        let warning = warning.into();
        /// A file with the same fault in every item would otherwise bury the rest.
        const MOST_WARNINGS: usize = 200;
        match self.warnings.len() {
            MOST_WARNINGS => self.warnings.push("there are more warnings, which are not listed".to_owned().into()),
            count if count < MOST_WARNINGS && !self.warnings.contains(&warning) => self.warnings.push(warning),
            _ => {}
        }
    }

    /// Reads a regular local file that the rig refers to.
    pub fn side_file(&mut self, reference: &str) -> Result<Vec<u8>> {
        let path = files::side_path(self.folder, reference)?;
        let bytes = files::read(&path)?;
        super::sniff::refuse_lfs_pointer(&bytes)?;
        self.side_files.push(path);
        Ok(bytes)
    }
}
