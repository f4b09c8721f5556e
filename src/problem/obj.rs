//! Why an OBJ file cannot be read or written.

use super::{Problem, Wording};
use crate::{Error, ErrorKind};

/// A fault in an OBJ file, or in a mesh that is to be written as one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ObjProblem {
    /// A coordinate cannot be read.
    #[non_exhaustive]
    NotANumber {
        /// The word on the line.
        word: String,
    },
    /// A vertex, a normal or a UV lacks a coordinate.
    #[non_exhaustive]
    TooFewNumbers {
        /// How many the line has.
        found: usize,
        /// How many it needs.
        needed: usize,
    },
    /// A face is not a polygon.
    TooFewCorners,
    /// A line starts like a vertex or a face, and is neither.
    #[non_exhaustive]
    UnknownStatement {
        /// The word on the line.
        word: String,
    },
    /// A corner's index is zero, not a number, or before the start of its list.
    #[non_exhaustive]
    BadIndex {
        /// The word on the line.
        word: String,
    },
    /// A corner lacks its first index.
    #[non_exhaustive]
    CornerHasNoVertex {
        /// The word on the line.
        word: String,
    },
    /// A corner's index is past the end of its list.
    #[non_exhaustive]
    IndexPastEnd {
        /// How many `v` lines there are.
        position_count: usize,
        /// How many `vt` lines there are.
        uv_count: usize,
        /// How many `vn` lines there are.
        normal_count: usize,
    },
    /// The file has no `f` line.
    NoFaces,
    /// The pose to write moves a vertex to infinity, or to a place that is not a number.
    #[non_exhaustive]
    PoseNotFinite {
        /// The mesh's label.
        mesh: String,
    },
}

impl ObjProblem {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::NotANumber { word } => bad_line(format!("\"{word}\" is not a finite number with a decimal point")),
            Self::TooFewNumbers { found, needed } => {
                bad_line(format!("it has {found} of its {needed} numbers, and may be cut short"))
            }
            Self::TooFewCorners => bad_line("a face has fewer than three corners, and may be cut short"),
            Self::UnknownStatement { word } => bad_line(format!("\"{word}\" is not an OBJ statement")),
            Self::BadIndex { word } => bad_line(format!("the index in \"{word}\" is out of range")),
            Self::CornerHasNoVertex { word } => bad_line(format!("\"{word}\" names no vertex")),
            Self::IndexPastEnd { position_count, uv_count, normal_count } => bad_line(format!(
                "an index is out of range; \
                 there are {position_count} vertices, {uv_count} UVs and {normal_count} normals"
            )),
            Self::NoFaces => Wording::broken("the OBJ file has no faces, and may be cut short"),
            Self::PoseNotFinite { mesh } => {
                Wording::broken(format!("mesh \"{mesh}\" has positions that are not finite in this pose"))
            }
        }
    }
}

fn bad_line(cause: impl Into<String>) -> Wording {
    Wording::new(ErrorKind::Broken, cause, "Correct that line, or export the mesh again.")
}

impl From<ObjProblem> for Error {
    fn from(problem: ObjProblem) -> Self {
        Problem::Obj(problem).into()
    }
}
