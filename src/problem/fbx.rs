//! Why an FBX file cannot be read.

use super::{Problem, Wording};
use crate::{Error, ErrorKind};

/// A fault in an FBX file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FbxProblem {
    /// The file ends too soon.
    CutShort,
    /// The records of a binary file are not closed.
    NoEndMarkers,
    /// The scene is empty.
    NoNodes,
    /// An index of a mesh is out of range.
    #[non_exhaustive]
    IndexOutOfRange {
        /// ufbx's own words.
        detail: String,
    },
    /// The scene needs too much memory, or is too deep.
    #[non_exhaustive]
    OverLimit {
        /// ufbx's own words.
        detail: String,
    },
    /// The file cannot be parsed.
    #[non_exhaustive]
    Damaged {
        /// ufbx's own words.
        detail: String,
    },
    /// A node's transform is infinite or not a number.
    #[non_exhaustive]
    TransformNotFinite {
        /// The node's name.
        node: String,
    },
    /// A bone's weights name a vertex that the mesh does not have.
    #[non_exhaustive]
    ClusterVertexOutOfRange {
        /// The bone's name.
        bone: String,
        /// The control point that they name.
        vertex: u32,
    },
    /// A skin has more joints than glTF can index.
    TooManyJoints,
}

impl FbxProblem {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::CutShort => Wording::broken("the FBX file is cut short"),
            Self::NoEndMarkers => Wording::new(
                ErrorKind::Broken,
                "the FBX file's records have no end markers, as in binary files written by assimp 5.2",
                "Export it as ASCII FBX or as glTF.",
            ),
            Self::NoNodes => Wording::broken("the FBX file holds no nodes, and may be cut short"),
            Self::IndexOutOfRange { detail } => {
                Wording::broken(format!("the FBX file has an index out of range ({detail})"))
            }
            Self::OverLimit { detail } => Wording::new(
                ErrorKind::OverLimit,
                format!("the FBX file is over a limit ({detail})"),
                "If the file is sound, export the character alone.",
            ),
            Self::Damaged { detail } => Wording::broken(format!(
                "the FBX file is damaged: it may be cut short, have an index out of range, \
                 or have a cycle of nodes ({detail})"
            )),
            Self::TransformNotFinite { node } => {
                Wording::broken(format!("node \"{node}\" has a transform that is not finite"))
            }
            Self::ClusterVertexOutOfRange { bone, vertex } => {
                Wording::broken(format!("the cluster of \"{bone}\" names vertex {vertex}, which is out of range"))
            }
            Self::TooManyJoints => Wording::broken("its skin has more than 65,535 joints"),
        }
    }
}

impl From<FbxProblem> for Error {
    fn from(problem: FbxProblem) -> Self {
        Problem::Fbx(problem).into()
    }
}
