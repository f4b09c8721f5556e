//! Warnings about skin sections.

use std::fmt;

use super::Warning;
use crate::text::{counted, listed};

/// Something that limits what the sections' figures cover.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SectionsWarning {
    /// The rig has no skin to split.
    NoSkinnedMesh,
    /// The cost of the influence limit or of the folds was measured over no motion.
    CostAtRestOnly,
    /// One of the patterns that choose the clips matches none.
    #[non_exhaustive]
    NoClipMatches {
        /// The pattern.
        pattern: String,
    },
    /// A pattern for bones to fold or to protect matches none.
    #[non_exhaustive]
    NoBoneMatches {
        /// The pattern.
        pattern: String,
    },
    /// A pattern for meshes to drop matches none.
    #[non_exhaustive]
    NoMeshMatches {
        /// The pattern.
        pattern: String,
    },
    /// A mesh that was to be dropped has morph targets, and stays.
    #[non_exhaustive]
    MorphedMeshKept {
        /// Its label.
        mesh: String,
    },
    /// A pattern for bones to fold matches only bones that cannot be.
    #[non_exhaustive]
    CannotFold {
        /// The pattern.
        pattern: String,
    },
    /// Folded bones that no chosen clip moves, so that the cost says nothing of them.
    #[non_exhaustive]
    StillBonesFolded {
        /// Their names.
        bones: Vec<String>,
    },
    /// The skeleton has more bones than the chosen target allows.
    #[non_exhaustive]
    SkeletonOverTarget {
        /// The target's name.
        target: &'static str,
        /// How many bones the skeleton has.
        bone_count: usize,
        /// How many the target allows.
        most_bones: usize,
    },
    /// The rig takes more draw calls than the chosen target allows.
    #[non_exhaustive]
    DrawsOverTarget {
        /// The target's name.
        target: &'static str,
        /// How many the rig takes.
        draw_count: usize,
        /// How many the target allows.
        most_draws: usize,
    },
}

impl fmt::Display for SectionsWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSkinnedMesh => write!(out, "the rig has no skinned mesh, so there is nothing to split"),
            Self::CostAtRestOnly => {
                write!(out, "no clip is measured, so the cost is of the rest pose alone; add some with --clips")
            }
            Self::NoClipMatches { pattern } => write!(out, "no clip matches \"{pattern}\""),
            Self::NoBoneMatches { pattern } => write!(out, "no bone matches \"{pattern}\""),
            Self::NoMeshMatches { pattern } => write!(out, "no mesh matches \"{pattern}\""),
            Self::MorphedMeshKept { mesh } => {
                write!(out, "\"{mesh}\" is not dropped, since clips may key its morph targets; remove it in the source")
            }
            Self::CannotFold { pattern } => write!(
                out,
                "\"{pattern}\" is not folded: it is protected, or has no weight, or has no bone above it to take that"
            ),
            Self::StillBonesFolded { bones } => write!(
                out,
                "{} folded that no chosen clip moves: {}. Protect any that the game moves by itself",
                counted(bones.len(), "bone"),
                listed(bones)
            ),
            Self::SkeletonOverTarget { target, bone_count, most_bones } => write!(
                out,
                "the skeleton has {bone_count} bones, and \"{target}\" allows {most_bones}. Folded bones stay in \
                 it, so delete them from the export"
            ),
            Self::DrawsOverTarget { target, draw_count, most_draws } => write!(
                out,
                "the rig takes {draw_count} draws, and \"{target}\" allows {most_draws}; try --merge and --draws \
                 {most_draws}"
            ),
        }
    }
}

impl From<SectionsWarning> for Warning {
    fn from(warning: SectionsWarning) -> Self {
        Self::Sections(warning)
    }
}
