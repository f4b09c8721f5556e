//! Files: a module to a format, its reader beside its writer.
//!
//! Readers tell formats by content. Writers return bytes, and the same input gives the same bytes.

pub(crate) mod cloth;
mod file_space;
pub(crate) mod header;
pub(crate) mod sole;

pub use cloth::ClothFile;
pub use sole::{SoleFile, SoleOrigin};

#[cfg(feature = "tools")]
mod added_clips;
#[cfg(feature = "tools")]
pub(crate) mod bone_map;
#[cfg(feature = "tools")]
mod clip_files;
#[cfg(feature = "tools")]
pub(crate) mod demo_page;
#[cfg(feature = "tools")]
pub(crate) mod draft;
#[cfg(feature = "tools")]
pub(crate) mod evaluators;
#[cfg(feature = "tools")]
mod fbx;
#[cfg(feature = "tools")]
pub(crate) mod files;
#[cfg(feature = "tools")]
pub(crate) mod folders;
#[cfg(feature = "tools")]
mod gltf;
#[cfg(feature = "tools")]
pub(crate) mod image;
#[cfg(feature = "tools")]
mod info;
#[cfg(feature = "tools")]
mod limits;
#[cfg(feature = "tools")]
mod load_settings;
#[cfg(feature = "tools")]
pub(crate) mod obj;
#[cfg(feature = "tools")]
pub(crate) mod output;
#[cfg(feature = "tools")]
pub(crate) mod project;
#[cfg(feature = "tools")]
mod reading;
#[cfg(feature = "tools")]
mod rig_file;
#[cfg(feature = "tools")]
mod sniff;
#[cfg(feature = "tools")]
mod sole_origin;
#[cfg(feature = "tools")]
pub(crate) mod source_file;
#[cfg(feature = "tools")]
pub(crate) mod tables;

#[cfg(feature = "tools")]
pub use added_clips::AddedClips;
#[cfg(feature = "tools")]
pub(crate) use info::RigInfo;
#[cfg(feature = "tools")]
pub use load_settings::{LoadSettings, Size};
#[cfg(feature = "tools")]
pub use rig_file::RigFile;
#[cfg(feature = "tools")]
pub(crate) use rig_file::SAMPLE_GLB;

/// Indented JSON with a final newline.
pub(crate) fn pretty_json(value: &impl serde::Serialize) -> String {
    // Only maps with keys that are not strings can fail to serialise, and this crate has none.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
