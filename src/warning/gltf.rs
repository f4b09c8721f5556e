//! Warnings from reading and writing glTF.

use std::fmt;

use super::Warning;

/// Something that was repaired, approximated or left out of a glTF, GLB or VRM file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GltfWarning {}

impl fmt::Display for GltfWarning {
    fn fmt(&self, _out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl From<GltfWarning> for Warning {
    fn from(warning: GltfWarning) -> Self {
        Self::Gltf(warning)
    }
}
