//! The one error type: what went wrong, in which file, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::problem::{Problem, Wording};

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
    problem: Box<Problem>,
    file: Option<PathBuf>,
    wording: Wording,
}

impl Error {
    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        if self.file.is_none() {
            self.file = Some(path.to_owned());
        }
        self
    }

    /// Names the item that holds the fault, ahead of the cause.
    pub(crate) fn within(mut self, item: impl fmt::Display) -> Self {
        self.wording.cause = format!("{item}: {}", self.wording.cause);
        self
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.wording.kind
    }

    /// Exactly what went wrong, with its data.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The file that the failure is about, if it is about one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// What is wrong, without the file or the remedy.
    pub fn cause(&self) -> &str {
        &self.wording.cause
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let wording = problem.wording();
        Self { problem: Box::new(problem), file: None, wording }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(out, "{}: ", file.display())?;
        }
        write!(out, "{}. {}", self.wording.cause, self.wording.remedy)
    }
}
