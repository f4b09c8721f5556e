//! glTF 2.0, as `.gltf`, `.glb` and `.vrm`.
//!
//! A file is first loaded as a [`Document`]. `read` makes a rig of the document, and `write_sections` a copy of it
//! with its skins split. The [`Builder`] writes that copy, and the glTF that other formats are converted to.
//!
//! The `gltf` crate supplies the document's types. Its validation and its readers panic on some
//! broken files and refuse some valid ones, so every index and every byte is checked here instead.

mod accessor;
mod buffers;
mod builder;
mod bytes;
mod container;
mod document;
mod draco;
mod elements;
mod extensions;
mod json;
mod meshopt;
mod misfits;
mod notes;
mod parse;
mod read;
mod repair;
mod schema;
mod uri;
mod write_sections;

pub(super) use builder::{Builder, Usage};
pub(super) use document::Document;
pub(super) use notes::{NodeNotes, write_notes};
pub(super) use parse::is_gltf_json;
pub(super) use read::read_rig;
pub(super) use uri::refers_to;
pub(super) use write_sections::write_sectioned;
