//! Everything that the crate warns of, as data.
//!
//! Each area has an enum, and its `Display` is the only place where its warnings are worded.

mod cloth;
mod file;
mod gltf;
mod program;
mod rig;
mod sections;
mod sole;

use std::fmt;

pub use cloth::ClothWarning;
pub use file::FileWarning;
pub use gltf::GltfWarning;
pub use program::ProgramWarning;
pub use rig::RigWarning;
pub use sections::SectionsWarning;
pub use sole::{FootDoubt, SoleWarning};

/// A repair, an approximation or a limit on a result, by area. It displays as a clause in lower case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// A file, whatever its format.
    File(FileWarning),
    /// A glTF, GLB or VRM file.
    Gltf(GltfWarning),
    /// A rig's weights and size.
    Rig(RigWarning),
    /// Feet and their soles.
    Sole(SoleWarning),
    /// Skin sections.
    Sections(SectionsWarning),
    /// A garment and its map.
    Cloth(ClothWarning),
    /// The window or the command line itself.
    Program(ProgramWarning),
}

impl Warning {
    /// Whether a warning from reading a file bears on that file's clips, or on the names that they are matched by.
    pub(crate) fn is_about_motion(&self) -> bool {
        match self {
            Self::File(warning) => matches!(
                warning,
                FileWarning::TextNotUtf8
                    | FileWarning::FbxTakeMoved { .. }
                    | FileWarning::FbxTakeSpanIgnored { .. }
                    | FileWarning::FbxTakeMissesKeys { .. }
                    | FileWarning::FbxVertexCache { .. }
                    | FileWarning::FbxConstraints { .. }
                    | FileWarning::FbxVisibilityKeyed { .. }
            ),
            Self::Gltf(warning) => {
                matches!(warning, GltfWarning::ChannelsIgnored { .. } | GltfWarning::KeysBeforeZero { .. })
            }
            _ => false,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(warning) => warning.fmt(out),
            Self::Gltf(warning) => warning.fmt(out),
            Self::Rig(warning) => warning.fmt(out),
            Self::Sole(warning) => warning.fmt(out),
            Self::Sections(warning) => warning.fmt(out),
            Self::Cloth(warning) => warning.fmt(out),
            Self::Program(warning) => warning.fmt(out),
        }
    }
}

/// The warnings in words.
pub(crate) fn worded(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(Warning::to_string).collect()
}
