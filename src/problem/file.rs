//! Why a file cannot be read or written, whatever its format.

use super::{Problem, Wording};
use crate::Error;

/// A file that is missing, of the wrong kind, too large, or of no use here.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FileProblem {}

impl FileProblem {
    pub(super) fn wording(&self) -> Wording {
        match *self {}
    }
}

impl From<FileProblem> for Error {
    fn from(problem: FileProblem) -> Self {
        Problem::File(problem).into()
    }
}
