//! Why a skin cannot be split or reattached.

use super::{Problem, Wording};
use crate::Error;
use crate::text::{counted, listed};

/// Settings or parts that make no skin sections.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SectionsProblem {
    /// The palette size is not from 1 to 65535.
    #[non_exhaustive]
    PaletteOutOfRange {
        /// The size that was given.
        palette: usize,
    },
    /// The influence limit is not from 1 to 8.
    #[non_exhaustive]
    InfluenceLimitOutOfRange {
        /// The limit that was given.
        limit: usize,
    },
    /// Some triangles need more bones than the palette holds.
    #[non_exhaustive]
    PaletteTooSmall {
        /// The size that was given.
        palette: usize,
        /// How many triangles do not fit.
        triangle_count: usize,
        /// The labels of the meshes that have them.
        meshes: Vec<String>,
        /// The smallest palette that holds every triangle.
        smallest_palette: usize,
        /// The highest influence limit under which every triangle fits, if there is one.
        influence_limit: Option<usize>,
    },
    /// A bone's bind matrix has no inverse.
    #[non_exhaustive]
    SingularBindMatrix {
        /// The bone's name.
        bone: String,
    },
    /// A section has no room for another bone.
    #[non_exhaustive]
    PaletteFull {
        /// The name of the bone that does not fit.
        bone: String,
        /// How many bones the section holds.
        palette: usize,
    },
    /// The other skeleton does not have each of the skin's bones exactly once.
    #[non_exhaustive]
    CannotReattach {
        /// The bones that it lacks, sorted by name.
        missing: Vec<String>,
        /// The bones whose name several of its nodes have, sorted by name.
        ambiguous: Vec<String>,
    },
}

impl SectionsProblem {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::PaletteOutOfRange { .. } => {
                Wording::setting("the palette size is out of range", "Give a value from 1 to 65535.")
            }
            Self::InfluenceLimitOutOfRange { .. } => {
                Wording::setting("the influence limit is out of range", "Give a value from 1 to 8.")
            }
            Self::PaletteTooSmall { palette, triangle_count, meshes, smallest_palette, influence_limit } => {
                let triangles = counted(*triangle_count, "triangle");
                let other_remedy = match influence_limit {
                    Some(limit) => format!("an influence limit of {limit} would let them through"),
                    None => "no influence limit would let them through".to_owned(),
                };
                Wording::setting(
                    format!("a palette of {palette} is too small for {triangles} of {}", listed(meshes)),
                    format!("The smallest palette that works is {smallest_palette}; {other_remedy}."),
                )
            }
            Self::SingularBindMatrix { bone } => Wording::setting(
                format!("the bind matrix of bone \"{bone}\" cannot be inverted"),
                "Bind with a scale that is not zero.",
            ),
            Self::PaletteFull { bone, palette } => Wording::setting(
                format!("bone \"{bone}\" does not fit: the palette is full at {palette}"),
                "Start another section.",
            ),
            Self::CannotReattach { missing, ambiguous } => Wording::setting(
                format!("the skin cannot be reattached; {}", unmatched_bones(missing, ambiguous)),
                "Use a skeleton that has each of its bones once.",
            ),
        }
    }
}

/// Names every bone, however many there are, and leaves out a list that is empty.
fn unmatched_bones(missing: &[String], ambiguous: &[String]) -> String {
    let mut clauses = Vec::new();
    if !missing.is_empty() {
        clauses.push(format!("missing bones: {}", missing.join(", ")));
    }
    if !ambiguous.is_empty() {
        clauses.push(format!("ambiguous bones: {}", ambiguous.join(", ")));
    }
    clauses.join("; ")
}

impl From<SectionsProblem> for Error {
    fn from(problem: SectionsProblem) -> Self {
        Problem::Sections(problem).into()
    }
}
