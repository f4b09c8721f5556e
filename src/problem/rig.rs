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
        }
    }
}

impl From<RigProblem> for Error {
    fn from(problem: RigProblem) -> Self {
        Problem::Rig(problem).into()
    }
}
