//! Warnings about skin sections.

use std::fmt;

use super::Warning;

/// Something that limits what the sections' figures cover.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SectionsWarning {
    /// The rig has no skin to split.
    NoSkinnedMesh,
    /// The influence limit's cost was measured over no motion.
    CostAtRestOnly,
}

impl fmt::Display for SectionsWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSkinnedMesh => write!(out, "the rig has no skinned mesh, so there is nothing to split"),
            Self::CostAtRestOnly => write!(
                out,
                "the rig has no clips, so the influence limit's cost is of the rest pose alone; add some with --clips"
            ),
        }
    }
}

impl From<SectionsWarning> for Warning {
    fn from(warning: SectionsWarning) -> Self {
        Self::Sections(warning)
    }
}
