//! Makes a rig of a document, checking every index and number that the rig will hold.

mod clips;
mod draw_state;
mod images;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod primitive;
mod scene;
mod shading;
mod skins;
mod targets;
mod triangles;
mod weights;

use super::accessor::Accessors;
use super::document::Document;
use super::schema::{Root, SOURCE_VERTEX};
use crate::Result;
use crate::formats::limits::COORDINATE;
use crate::formats::reading::Reading;
use crate::problem::GltfProblem;
use crate::rig::Rig;
use crate::rig::detail::assign_levels;

/// A rig that draws every mesh of the scene, hidden or not, at every level of detail.
pub(in crate::formats) fn read_rig(document: &Document, reading: &mut Reading) -> Result<Rig> {
    let root = &document.root;
    let accessors = Accessors::new(document);

    let skeleton = nodes::read_skeleton(root)?;
    let scene = scene::Scene::read(root, &skeleton)?;
    let materials = materials::read_materials(root);
    let mut meshes = meshes::read_meshes(&accessors, &skeleton, &scene, &materials, reading)?;
    let levels_of_detail = assign_levels(&mut meshes, &skeleton, &scene.details);
    let clips = clips::read_clips(&accessors, reading)?;

    let mut rig = Rig::new(skeleton, meshes, clips);
    rig.images = images::read_images(document, reading);
    rig.materials = materials;
    rig.levels_of_detail = levels_of_detail;
    if rig.meshes.is_empty() {
        rig.unused_skin = skins::largest_bound_skin(&accessors);
    }
    rig.mapped_roles = nodes::humanoid_map(root);
    rig.is_sectioned = has_source_vertices(root);

    check_rest_pose(&rig)?;
    Ok(rig)
}

/// Only the sectioned export gives its vertices this attribute.
fn has_source_vertices(root: &Root) -> bool {
    let mut primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    primitives.any(|primitive| primitive.attributes.contains_key(SOURCE_VERTEX))
}

/// Fails if transforms that are each finite multiply to one that is not, or put a vertex too far away.
fn check_rest_pose(rig: &Rig) -> Result<()> {
    if let Some(node) = rig.rest_pose().world_from_node.iter().position(|matrix| !matrix.is_finite()) {
        return Err(GltfProblem::WorldTransformNotFinite { node }.into());
    }

    let bounds = rig.rest_bounds();
    if bounds.is_empty() {
        return Ok(());
    }
    let largest_coordinate = bounds.min.abs().max(bounds.max.abs()).max_element();
    COORDINATE.check(largest_coordinate as usize).map_err(|error| error.within("a vertex"))
}
