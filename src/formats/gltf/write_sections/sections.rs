//! Writes each section of one primitive as a primitive and a skin of its own.

use serde_json::{Map, Value};

use super::writer::{Writer, without_draco};
use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::builder::{Builder, Usage};
use crate::formats::gltf::json::{as_index, list, remove_member};
use crate::sections::{Section, SectionedMesh};

/// One draw call of the export.
pub(super) struct Draw {
    pub primitive: Value,
    /// An index into the export's skins.
    pub skin: Option<usize>,
}

/// One of a primitive's maps from attribute names to accessors.
#[derive(Clone, Copy)]
enum AttributeMap {
    Base,
    MorphTarget(usize),
}

impl AttributeMap {
    /// Where the map is in a primitive's JSON.
    fn pointer(self) -> String {
        match self {
            Self::Base => "/attributes".to_owned(),
            Self::MorphTarget(index) => format!("/targets/{index}"),
        }
    }
}

/// A draw for each section of `mesh`, which was split from `source_primitive` under `source_skin`.
pub(super) fn write_sections(
    writer: &mut Writer,
    mesh: &SectionedMesh,
    source_primitive: &Value,
    source_skin: &Value,
) -> Result<Vec<Draw>> {
    let mut primitives = Vec::new();
    for section in mesh.sections() {
        primitives.push(start_primitive(&mut writer.builder, mesh, section, source_primitive));
    }

    split_attributes(writer, mesh, source_primitive, AttributeMap::Base, &mut primitives)?;
    for target in 0..list(&source_primitive["targets"]).len() {
        split_attributes(writer, mesh, source_primitive, AttributeMap::MorphTarget(target), &mut primitives)?;
    }

    let mut draws = Vec::new();
    for (primitive, section) in primitives.into_iter().zip(mesh.sections()) {
        let skin = write_skin(writer, section, source_skin);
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

/// Copies the attributes in `map` to each section's primitive, for that section's vertices only and in their stored
/// types. `primitives` has one item for each section.
fn split_attributes(
    writer: &mut Writer,
    mesh: &SectionedMesh,
    source_primitive: &Value,
    map: AttributeMap,
    primitives: &mut [Value],
) -> Result<()> {
    debug_assert_eq!(primitives.len(), mesh.sections().len());
    let pointer = map.pointer();
    let Some(Value::Object(source_attributes)) = source_primitive.pointer(&pointer) else { return Ok(()) };

    for (name, source_accessor) in source_attributes {
        // A section has joints and weights of its own.
        if name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") {
            continue;
        }

        // Each attribute's data is freed before the next is read, so a new reader gives it a fresh memory budget.
        let accessors = Accessors::new(writer.document);
        let source_elements = accessors.elements(as_index(source_accessor).unwrap_or_default())?;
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

/// Adds a skin like the source's whose joints are the section's palette, and returns its index.
fn write_skin(writer: &mut Writer, section: &Section, source_skin: &Value) -> usize {
    let inverse_bind_matrices = section.bones().iter().map(|bone| bone.bone_from_mesh);

    let mut skin = source_skin.clone();
    skin["joints"] = section.bones().iter().map(|bone| bone.node).collect();
    skin["inverseBindMatrices"] = writer.builder.add_matrices(inverse_bind_matrices).into();
    writer.add_skin(skin)
}
