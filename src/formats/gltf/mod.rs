//! glTF 2.0, as `.gltf`, `.glb` and `.vrm`.
//!
//! The `gltf` crate supplies the document's types. Its validation and its readers panic on some
//! broken files and refuse some valid ones, so every index and every byte is checked here instead.

mod accessor;
mod builder;
mod compression;
mod container;
mod document;
mod elements;
mod read_clips;
mod read_materials;
mod read_meshes;
mod read_nodes;
mod schema;
mod write_sections;

pub(super) use builder::{Builder, Usage};
pub(super) use document::Document;
pub(super) use write_sections::write_sectioned;

use self::accessor::Accessors;
use super::limits::COORDINATE;
use super::reading::Reading;
use crate::rig::Rig;
use crate::{Error, Result};

pub(super) fn read_rig(document: &Document, reading: &mut Reading) -> Result<Rig> {
    let accessors = Accessors::new(document);
    let skeleton = read_nodes::read_skeleton(&document.root)?;
    let drawn_nodes = read_nodes::drawn_nodes(&document.root, &skeleton)?;
    let meshes = read_meshes::read_meshes(&accessors, &drawn_nodes, reading)?;
    let clips = read_clips::read_clips(&accessors, reading)?;
    let mut rig = Rig::new(skeleton, meshes, clips);
    rig.images = read_materials::read_images(document, reading);
    rig.materials = read_materials::read_materials(&document.root);
    rig.mapped_feet = read_nodes::mapped_feet(&document.root);
    if let Some(node) = rig.rest_pose().world_from_node.iter().position(|matrix| !matrix.is_finite()) {
        return Err(Error::broken(format!("node {node} has a world transform that is not finite")));
    }
    let bounds = rig.rest_bounds();
    if !bounds.is_empty() {
        COORDINATE
            .check(bounds.min.abs().max(bounds.max.abs()).max_element() as usize)
            .map_err(|error| error.within("a vertex"))?;
    }
    Ok(rig)
}
