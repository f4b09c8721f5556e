//! Why a sole file cannot be read.

use super::{Problem, Wording};
use crate::Error;

/// A fault in a sole file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SoleFileProblem {}

impl SoleFileProblem {
    pub(super) fn wording(&self) -> Wording {
        match *self {}
    }
}

impl From<SoleFileProblem> for Error {
    fn from(problem: SoleFileProblem) -> Self {
        Problem::SoleFile(problem).into()
    }
}
