//! Why an FBX file cannot be read.

use super::{Problem, Wording};
use crate::Error;

/// A fault in an FBX file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FbxProblem {}

impl FbxProblem {
    pub(super) fn wording(&self) -> Wording {
        match *self {}
    }
}

impl From<FbxProblem> for Error {
    fn from(problem: FbxProblem) -> Self {
        Problem::Fbx(problem).into()
    }
}
