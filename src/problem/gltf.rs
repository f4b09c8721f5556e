//! Why a glTF file cannot be read or written.

use super::{Problem, Wording};
use crate::Error;

/// A fault in a glTF, GLB or VRM file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GltfProblem {}

impl GltfProblem {
    pub(super) fn wording(&self) -> Wording {
        match *self {}
    }
}

impl From<GltfProblem> for Error {
    fn from(problem: GltfProblem) -> Self {
        Problem::Gltf(problem).into()
    }
}
