//! Writes each section of one primitive as a primitive and a skin of its own.

use serde_json::{Map, Value, json};

use super::merged::{attribute_names, joined_elements};
use super::writer::{Writer, without_draco};
use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::builder::{Builder, Usage};
use crate::formats::gltf::json::{as_index, list, remove_member};
use crate::formats::gltf::notes::{MergedFrom, PrimitiveNotes, write_notes};
use crate::formats::gltf::schema::SOURCE_VERTEX;
use crate::rig::Mesh;
use crate::sections::{Merged, Section, SectionedMesh};

/// In a merged primitive, the attribute that gives each vertex's index into the notes' list of primitives.
const SOURCE_PRIMITIVE: &str = "_SOURCE_PRIMITIVE";

/// One draw call of the export.
pub(super) struct Draw {
    pub primitive: Value,
    /// An index into the export's skins.
    pub skin: Option<usize>,
}

/// One of a primitive's maps from attribute names to accessors.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AttributeMap {
    Base,
    MorphTarget(usize),
}

impl AttributeMap {
    /// This map of a primitive, or null if it has none.
    pub fn of(self, primitive: &Value) -> &Value {
        primitive.pointer(&self.pointer()).unwrap_or(&Value::Null)
    }

    /// Where the map is in a primitive's JSON.
    fn pointer(self) -> String {
        match self {
            Self::Base => "/attributes".to_owned(),
            Self::MorphTarget(index) => format!("/targets/{index}"),
        }
    }
}

/// A draw for each section of `mesh`, whose host is `host`.
pub(super) fn write_sections(writer: &mut Writer, mesh: &SectionedMesh, host: &Mesh) -> Result<Vec<Draw>> {
    let source_primitive = writer.source_primitive(host);
    let mut primitives = Vec::new();
    for section in mesh.sections() {
        primitives.push(start_primitive(&mut writer.builder, mesh, section, source_primitive));
    }

    split_attributes(writer, mesh, source_primitive, AttributeMap::Base, &mut primitives)?;
    for target in 0..list(&source_primitive["targets"]).len() {
        split_attributes(writer, mesh, source_primitive, AttributeMap::MorphTarget(target), &mut primitives)?;
    }

    let mut draws = Vec::new();
    for (mut primitive, section) in primitives.into_iter().zip(mesh.sections()) {
        write_sources(writer, mesh, section, &mut primitive);
        let skin = write_skin(writer, section, host);
        draws.push(Draw { primitive, skin: Some(skin) });
    }
    Ok(draws)
}

/// A section's primitive, with its indices, joints and weights but no other attribute.
fn start_primitive(builder: &mut Builder, mesh: &SectionedMesh, section: &Section, source_primitive: &Value) -> Value {
    let influences_by_vertex: Vec<_> = section.vertices().map(|vertex| mesh.influences.of(vertex)).collect();
    let mut attributes = Map::new();
    builder.add_influences(&influences_by_vertex, &mut attributes);

    let first_vertex = section.vertices().start as u32;
    let indices_in_mesh = &mesh.indices()[section.indices()];
    let indices_in_section: Vec<u32> = indices_in_mesh.iter().map(|&vertex| vertex - first_vertex).collect();

    let mut primitive = without_draco(source_primitive);
    primitive["attributes"] = attributes.into();
    primitive["indices"] = builder.add_indices(&indices_in_section).into();
    // A section is a list of triangles, the default mode, even where its source was a strip or a fan.
    remove_member(&mut primitive, "mode");
    primitive
}

/// Copies the attributes in `map` to each section's primitive, for that section's vertices only. Unless they are
/// merged, they keep their stored types. `primitives` has one item for each section.
fn split_attributes(
    writer: &mut Writer,
    mesh: &SectionedMesh,
    source_primitive: &Value,
    map: AttributeMap,
    primitives: &mut [Value],
) -> Result<()> {
    debug_assert_eq!(primitives.len(), mesh.sections().len());
    let pointer = map.pointer();
    let source_attributes = map.of(source_primitive);
    let names: Vec<String> = match &mesh.batch.merged {
        Some(merged) => Vec::from_iter(attribute_names(writer, merged, map)),
        None => source_attributes.as_object().into_iter().flat_map(Map::keys).cloned().collect(),
    };

    for name in &names {
        // A section has joints, weights and sources of its own.
        if ["JOINTS_", "WEIGHTS_", SOURCE_VERTEX, SOURCE_PRIMITIVE].iter().any(|own| name.starts_with(own)) {
            continue;
        }

        // Each attribute's data is freed before the next is read, so a new reader gives it a fresh memory budget.
        let source_elements = match &mesh.batch.merged {
            Some(merged) => joined_elements(writer, merged, map, name)?,
            None => Accessors::new(writer.document).elements(as_index(&source_attributes[name]).unwrap_or_default())?,
        };
        let usage = Usage::of_attribute(name);

        for (primitive, section) in primitives.iter_mut().zip(mesh.sections()) {
            let elements = source_elements.select(&mesh.source_vertices()[section.vertices()]);
            let accessor = match map {
                AttributeMap::Base => writer.builder.add_elements(&elements, usage),
                AttributeMap::MorphTarget(_) => writer.builder.add_morph_elements(&elements, usage),
            };
            if let Some(attributes) = primitive.pointer_mut(&pointer) {
                attributes[name] = accessor.into();
            }
        }
    }
    Ok(())
}

/// Gives a section's primitive the attributes and the notes that say where each vertex came from.
fn write_sources(writer: &mut Writer, mesh: &SectionedMesh, section: &Section, primitive: &mut Value) {
    let batch_vertices = mesh.source_vertices()[section.vertices()].iter().map(|&vertex| vertex as usize);
    let source_vertices = batch_vertices.clone().map(|vertex| [mesh.batch.source_of(vertex).vertex as f32]);
    primitive["attributes"][SOURCE_VERTEX] = writer.builder.add_vectors(source_vertices, Usage::Attribute).into();

    let mut notes = PrimitiveNotes::default();
    if let Some(merged) = &mesh.batch.merged {
        let parts = batch_vertices.map(|vertex| [merged.part_at(vertex) as f32]);
        primitive["attributes"][SOURCE_PRIMITIVE] = writer.builder.add_vectors(parts, Usage::Attribute).into();
        notes.merged_from = merged_from(writer, merged);
    }
    write_notes(primitive, &notes);
}

fn merged_from(writer: &Writer, merged: &Merged) -> Vec<MergedFrom> {
    let meshes = merged.parts.iter().map(|part| &writer.rig.meshes[part.mesh]);
    meshes.map(|mesh| MergedFrom { node: mesh.node, primitive: mesh.primitive }).collect()
}

/// Adds a skin like the host's whose joints are the section's palette, and returns its index.
fn write_skin(writer: &mut Writer, section: &Section, host: &Mesh) -> usize {
    let source_skin = as_index(&writer.source["nodes"][host.node]["skin"]);
    let mut skin = source_skin.map_or(json!({}), |skin| writer.source["skins"][skin].clone());

    // A merge or a fold can bring in a node from outside the skin's stated root.
    let skeleton = &writer.rig.skeleton;
    let is_under = |root: usize| section.bones().iter().all(|bone| skeleton.contains(root, bone.node));
    if as_index(&skin["skeleton"]).is_some_and(|root| root >= skeleton.nodes.len() || !is_under(root)) {
        remove_member(&mut skin, "skeleton");
    }

    let inverse_bind_matrices = section.bones().iter().map(|bone| bone.bone_from_mesh);
    skin["joints"] = section.bones().iter().map(|bone| bone.node).collect();
    skin["inverseBindMatrices"] = writer.builder.add_matrices(inverse_bind_matrices).into();
    writer.add_skin(skin)
}
