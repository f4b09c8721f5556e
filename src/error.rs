//! The one error type: what went wrong, in which file, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// The class of an [`Error`], for callers that react to some failures and not to others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused to read or write a file, or to open a window.
    Io,
    /// The input contradicts its own format.
    Broken,
    /// The input is in a format or version that is not read.
    Unsupported,
    /// The input is over one of the stated limits.
    OverLimit,
    /// A setting is out of range, or does not suit this rig.
    Setting,
    /// The work was cancelled.
    Cancelled,
}

/// A failure. It displays as the file, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Error {
    kind: ErrorKind,
    file: Option<PathBuf>,
    cause: String,
    remedy: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind, file: None, cause: cause.into(), remedy: remedy.into() }
    }

    pub(crate) fn broken(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Broken, cause, "Export or copy the file again.")
    }

    pub(crate) fn setting(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setting, cause, remedy)
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.file.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Names the item that holds the fault, ahead of the cause.
    pub(crate) fn within(mut self, item: impl fmt::Display) -> Self {
        self.cause = format!("{item}: {}", self.cause);
        self
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What is wrong, without the file or the remedy.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(out, "{}: ", file.display())?;
        }
        write!(out, "{}. {}", self.cause, self.remedy)
    }
}
