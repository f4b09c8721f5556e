//! Warnings about a rig's weights and size.

use std::fmt;

use super::Warning;
use crate::text::counted;

/// A repair to a rig's weights, or a doubt about its units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RigWarning {
    /// Some vertices' weights did not sum to 1.
    #[non_exhaustive]
    WeightsNormalised {
        /// The mesh's label.
        mesh: String,
        /// How many vertices.
        vertex_count: usize,
    },
    /// Some skinned vertices have no weight.
    #[non_exhaustive]
    Unweighted {
        /// The mesh's label.
        mesh: String,
        /// How many vertices.
        vertex_count: usize,
    },
    /// The file has no triangles.
    NothingDrawn,
    /// The rig is too small or too large to be in metres.
    #[non_exhaustive]
    ImplausibleHeight {
        /// Its height at rest.
        metres: f32,
    },
}

impl fmt::Display for RigWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WeightsNormalised { mesh, vertex_count } => write!(
                out,
                "mesh \"{mesh}\" has {} with weights that do not sum to 1; they were normalised",
                counted(*vertex_count, "vertex")
            ),
            Self::Unweighted { mesh, vertex_count } => write!(
                out,
                "mesh \"{mesh}\" has {} with no weight; each follows its first listed joint",
                counted(*vertex_count, "vertex")
            ),
            Self::NothingDrawn => write!(out, "the file draws no triangles"),
            Self::ImplausibleHeight { metres } => write!(
                out,
                "the rig is {metres:.3} m tall, which suggests the wrong units; \
                 set a scale or a height so that millimetres mean something"
            ),
        }
    }
}

impl From<RigWarning> for Warning {
    fn from(warning: RigWarning) -> Self {
        Self::Rig(warning)
    }
}
