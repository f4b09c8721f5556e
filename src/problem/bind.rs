//! Why a bone of a sole was not found in a live skeleton.

use std::fmt;

/// A bone path that did not resolve to one node. The points that need that bone are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindProblem {
    /// The stored path.
    pub path: String,
    /// The nodes that match it equally well; empty when none does.
    pub candidates: Vec<usize>,
}

impl fmt::Display for BindProblem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.candidates.as_slice() {
            [] => write!(out, "no node matches \"{}\"", self.path),
            nodes => write!(out, "\"{}\" is ambiguous: nodes {nodes:?} all match it", self.path),
        }
    }
}
