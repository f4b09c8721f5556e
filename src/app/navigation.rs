//! The ways to move the camera, for whatever must name them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Whose habits the mouse follows in the 3D view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Navigation {
    Blender,
    Maya,
    /// Scrolling orbits. Only macOS says whether a scroll comes from a trackpad, so elsewhere a person has to.
    Trackpad,
    /// Also what a name from a later version is read as.
    #[default]
    #[serde(other)]
    Simple,
}

/// A side of the character to look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Front,
    /// The character's own left.
    Left,
    Top,
    Below,
}

impl Side {
    /// The direction from a character that faces `forward` to the camera.
    pub fn toward_eye(self, forward: Vec3) -> Vec3 {
        match self {
            Self::Front => forward,
            Self::Left => Vec3::Y.cross(forward),
            Self::Top => Vec3::Y,
            Self::Below => Vec3::NEG_Y,
        }
    }
}
