//! Why an OBJ file cannot be read.

use super::{Problem, Wording};
use crate::Error;

/// A fault in an OBJ file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ObjProblem {}

impl ObjProblem {
    pub(super) fn wording(&self) -> Wording {
        match *self {}
    }
}

impl From<ObjProblem> for Error {
    fn from(problem: ObjProblem) -> Self {
        Problem::Obj(problem).into()
    }
}
