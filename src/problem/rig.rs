//! Why a rig cannot be built, or a part of it found.

use super::{Problem, Wording};
use crate::Error;
use crate::text::listed;

/// A fault in a rig's structure, or a name that it does not have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RigProblem {
    /// A node is its own ancestor.
    #[non_exhaustive]
    NodeCycle {
        /// The index of a node on the cycle.
        node: usize,
        /// That node's name.
        name: String,
    },
    /// No node has this name or index.
    #[non_exhaustive]
    NoSuchBone {
        /// The name or `#index` that was given.
        reference: String,
    },
    /// Several nodes have this name.
    #[non_exhaustive]
    AmbiguousBone {
        /// The name that was given.
        name: String,
        /// The nodes that have it.
        nodes: Vec<usize>,
    },
    /// No clip has this name or index.
    #[non_exhaustive]
    NoSuchClip {
        /// The name or index that was given.
        reference: String,
        /// The names of the rig's clips.
        clips: Vec<String>,
    },
    /// Several files have a clip of this name.
    #[non_exhaustive]
    AmbiguousClip {
        /// The name that was given.
        name: String,
        /// The whole names of those clips.
        clips: Vec<String>,
    },
    /// Added clips animate nothing that moves the rig's skin.
    #[non_exhaustive]
    ClipsMoveNoSkin {
        /// The nodes that they animate.
        nodes: Vec<String>,
    },
    /// Added clips are for another skeleton, and the two are not both humanoids.
    #[non_exhaustive]
    OtherCreature {
        /// How many of the clips' bones match the rig's by name.
        matched_count: usize,
        /// How many bones the clips' file has.
        bone_count: usize,
        /// Whether the clips' skeleton is a humanoid.
        is_clip_humanoid: bool,
        /// Whether the rig is one.
        is_rig_humanoid: bool,
    },
}

impl RigProblem {
    pub(super) fn wording(&self) -> Wording {
        match self {
            Self::NodeCycle { node, name } => {
                Wording::broken(format!("node {node} \"{name}\" is its own ancestor: the nodes form a cycle"))
            }
            Self::NoSuchBone { reference } => Wording::setting(
                format!("there is no bone \"{reference}\""),
                "`rigscope info` lists the bones; give a name, or # and an index.",
            ),
            Self::AmbiguousBone { name, nodes } => Wording::setting(
                format!("{} nodes are called \"{name}\"", nodes.len()),
                format!("Give one of {}.", listed(nodes.iter().map(|node| format!("#{node}")))),
            ),
            Self::NoSuchClip { reference, clips } => Wording::setting(
                format!("there is no clip \"{reference}\""),
                format!("Give a name or an index from 0. The clips are: {}.", listed(clips)),
            ),
            Self::AmbiguousClip { name, clips } => Wording::setting(
                format!("{} clips are called \"{name}\"", clips.len()),
                format!("Give one of {}.", listed(clips)),
            ),
            Self::ClipsMoveNoSkin { nodes } if nodes.is_empty() => Wording::setting(
                "its clips move none of the rig's skin: they animate no node or morph target",
                "Export the clips with the skeleton's own bones baked.",
            ),
            Self::ClipsMoveNoSkin { nodes } => Wording::setting(
                format!("its clips move none of the rig's skin: they animate only {}", listed(nodes)),
                "Export the clips with the skeleton's own bones baked, or pair the bones in a bone map.",
            ),
            Self::OtherCreature { matched_count, bone_count, is_clip_humanoid, is_rig_humanoid } => {
                let not_humanoid = match (is_clip_humanoid, is_rig_humanoid) {
                    (false, true) => "it is not a humanoid, as the rig is",
                    (true, false) => "it is a humanoid, which the rig is not",
                    _ => "neither is a humanoid",
                };
                Wording::setting(
                    format!(
                        "its skeleton is not the rig's ({matched_count} of its {bone_count} bones match by name), \
                         and {not_humanoid}"
                    ),
                    "Use clips made for this creature, or pair the bones in a bone map. \
                     A humanoid has an upright trunk on two legs, each with a knee and an ankle.",
                )
            }
        }
    }
}

impl From<RigProblem> for Error {
    fn from(problem: RigProblem) -> Self {
        Problem::Rig(problem).into()
    }
}
