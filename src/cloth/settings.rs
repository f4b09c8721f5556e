//! What a person chooses about a garment: its meshes, and how it is simulated.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::problem::ClothProblem;

/// Which meshes make the garment.
///
/// A mesh is given by the name of one of the rig's meshes or primitives, or by a pattern that joins several.
/// [`project::cloth::study`](crate::project::cloth::study) also takes the path of a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct ClothSettings {
    /// The detailed mesh that is drawn.
    pub render: String,
    /// The coarse mesh that drives it. `None` makes a proxy from the render mesh.
    pub sim: Option<String>,
    /// The proxy's size. `None` gives 300 vertices, or the render mesh as it is if it has fewer.
    pub proxy_vertices: Option<usize>,
}

impl ClothSettings {
    /// The sizes that a proxy may be given.
    pub const PROXY_VERTICES: RangeInclusive<usize> = 3..=100_000;

    /// Settings for the render mesh of this name, on a proxy of the default size.
    pub fn new(render: impl Into<String>) -> Self {
        Self { render: render.into(), sim: None, proxy_vertices: None }
    }

    /// Fails if a setting is out of range, whatever the rig.
    pub(crate) fn check(&self) -> Result<()> {
        if self.proxy_vertices.is_some_and(|count| !Self::PROXY_VERTICES.contains(&count)) {
            return Err(ClothProblem::ProxySizeOutOfRange.into());
        }
        Ok(())
    }
}

/// How physics moves the simulated mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct SimSettings {
    /// The share of the garment's height, from the top, that is pinned to the rig.
    pub pinned_band: f32,
    /// The downward acceleration, in metres a second squared.
    pub gravity: f32,
    /// Whether capsules fitted to the bones push the cloth.
    pub collides: bool,
}

impl Default for SimSettings {
    fn default() -> Self {
        Self { pinned_band: 0.15, gravity: 9.81, collides: true }
    }
}
