//! What a reader needs besides the bytes, and what it reports besides the rig.
//!
//! A side file is another file that the rig's file refers to, such as a buffer or a texture.

use std::borrow::Cow;
use std::path::Path;

use super::files;
use super::sniff::refuse_lfs_pointer;
use super::source_file::SourceFile;
use crate::warning::FileWarning;
use crate::{Progress, Result, Warning};

/// Without a limit, a fault that is in every item of a file would bury the other warnings.
const MOST_WARNINGS: usize = 200;

/// The reading of one rig's file.
pub(super) struct Reading<'a> {
    /// Where side files are looked for.
    folder: &'a Path,
    /// Readers check it between items, so that a long read can be cancelled.
    pub progress: &'a Progress,
    pub warnings: Vec<Warning>,
    /// The other files that were read.
    pub side_files: Vec<SourceFile>,
}

impl<'a> Reading<'a> {
    pub fn new(rig_path: &'a Path, progress: &'a Progress) -> Self {
        let folder = rig_path.parent().unwrap_or(Path::new(""));
        Self { folder, progress, warnings: Vec::new(), side_files: Vec::new() }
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

    /// The bytes as UTF-8, or as their byte-order mark says. Bytes that fit neither are replaced, with a warning.
    pub fn text<'b>(&mut self, bytes: &'b [u8]) -> Cow<'b, str> {
        let (text, _, has_replaced_bytes) = encoding_rs::UTF_8.decode(bytes);
        if has_replaced_bytes {
            self.warn(FileWarning::TextNotUtf8);
        }
        text
    }

    /// Reads a regular local file that the rig refers to.
    pub fn side_file(&mut self, reference: &str) -> Result<Vec<u8>> {
        let source = SourceFile::before_reading(&files::side_path(self.folder, reference)?);
        let bytes = files::read(&source.path)?;
        refuse_lfs_pointer(&bytes)?;
        self.side_files.push(source);
        Ok(bytes)
    }
}
