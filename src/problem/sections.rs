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
    /// The node to reattach under is not in the skeleton.
    #[non_exhaustive]
    NoSuchRoot {
        /// The index that was given.
        root: usize,
        /// How many nodes the skeleton has.
        node_count: usize,
    },
    /// The distance that folding may move a vertex is not from 0 to 100,000 mm.
    FoldDistanceOutOfRange,
    /// The patterns for meshes to drop match them all.
    EveryMeshDropped,
    /// No clip matches any of the patterns that choose the clips.
    #[non_exhaustive]
    NoClipMatches {
        /// The patterns that were given.
        patterns: Vec<String>,
        /// The names of the rig's clips.
        clips: Vec<String>,
    },
    /// No chosen clip moves the rig, so folds and influence limits cannot be ranked.
    NoMotionToFoldBy,
    /// The chosen clips have more frames than folding can keep for so many bones.
    #[non_exhaustive]
    TooManyFramesToFold {
        /// How many they have.
        frame_count: usize,
        /// How many can be kept.
        most_frames: usize,
    },
    /// Fewer draw calls are wanted than there are primitives.
    #[non_exhaustive]
    TooManyPrimitives {
        /// How many draw calls are wanted.
        draws: usize,
        /// How many primitives there are, after any merging.
        primitive_count: usize,
        /// How many there are once they are merged.
        merged_count: usize,
    },
    /// No influence limit and no folds give as few draw calls as are wanted.
    #[non_exhaustive]
    DrawsOutOfReach {
        /// How many are wanted.
        draws: usize,
        /// The palette size.
        palette: usize,
        /// How many one influence and every fold give. `None` if even then a triangle is too large for the palette.
        fewest_draws: Option<usize>,
        /// Whether some bones are protected from folding.
        has_kept_bones: bool,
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
            Self::NoSuchRoot { root, node_count } => Wording::setting(
                format!("the skin cannot be reattached under node {root}: the skeleton has {node_count}"),
                "Give the index of the character's top node.",
            ),
            Self::EveryMeshDropped => Wording::setting("every mesh is dropped", "Keep at least one."),
            Self::FoldDistanceOutOfRange => {
                Wording::setting("the fold distance is out of range", "Give a value from 0 to 100000 mm.")
            }
            Self::NoClipMatches { patterns, clips } => Wording::no_clip_matches(patterns, clips),
            Self::NoMotionToFoldBy => Wording::setting(
                "no chosen clip moves the rig, so every fold would seem to cost nothing",
                "Choose a clip that does, or add clips from a file or the test clips.",
            ),
            Self::TooManyFramesToFold { frame_count, most_frames } => Wording::setting(
                format!("the chosen clips have {}, too many to fold these bones by", counted(*frame_count, "frame")),
                format!("Choose clips with at most {} between them.", counted(*most_frames, "frame")),
            ),
            Self::TooManyPrimitives { draws, primitive_count, merged_count } => {
                too_many_primitives(*draws, *primitive_count, *merged_count)
            }
            Self::DrawsOutOfReach { draws, palette, fewest_draws, has_kept_bones } => {
                let utmost = match fewest_draws {
                    Some(fewest) => format!("still takes {fewest}"),
                    None => "still has triangles with more bones".to_owned(),
                };
                let wanted = counted(*draws, "draw");
                let remedy = if *has_kept_bones { "Protect fewer bones, or allow" } else { "Allow" };
                Wording::setting(
                    format!("nothing fits {wanted} at a palette of {palette}: one influence with every fold {utmost}"),
                    format!("{remedy} more draws or a larger palette."),
                )
            }
        }
    }
}

fn too_many_primitives(draws: usize, primitive_count: usize, merged_count: usize) -> Wording {
    let wanted = counted(draws, "draw");
    let cause = format!("nothing fits {wanted}: the rig has {primitive_count} primitives, and each takes a draw");
    let remedy = if merged_count <= draws {
        format!("Merge them, which leaves {merged_count}.")
    } else {
        format!("Merged, they take {merged_count}. Allow that many, or give them fewer materials with a texture atlas.")
    };
    Wording::setting(cause, remedy)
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
