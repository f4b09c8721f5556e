//! Undoes the Draco compression of primitives.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh as DracoMesh, MeshDecoder, PointIndex};
use gltf::json::accessor::{ComponentType, Type};
use rustc_hash::FxHashMap;

use super::bytes::Bytes;
use super::elements::{Elements, Layout};
use super::schema::{Primitive, Root, item};
use crate::formats::limits::{Budget, DECODED_BYTES, VERTICES};
use crate::problem::GltfProblem;
use crate::{Progress, Result};

/// A closed surface has about this many triangles for each vertex.
const TRIANGLES_PER_VERTEX: u64 = 2;

/// The data of every accessor that a primitive keeps in Draco, by accessor index.
pub(super) fn decode_draco(
    root: &Root,
    views: &[Bytes],
    byte_budget: &Budget,
    progress: &Progress,
) -> Result<FxHashMap<usize, Elements>> {
    let mut accessors = FxHashMap::default();
    for (index, mesh) in root.meshes.iter().enumerate() {
        for primitive in &mesh.primitives {
            progress.check()?;
            let decoded = decode_primitive(primitive, root, views, byte_budget)
                .map_err(|error| error.within(format_args!("mesh {index}")))?;
            accessors.extend(decoded);
        }
    }
    Ok(accessors)
}

/// The primitive's indices and attributes by accessor index, or nothing if it does not use Draco.
fn decode_primitive(
    primitive: &Primitive,
    root: &Root,
    views: &[Bytes],
    byte_budget: &Budget,
) -> Result<FxHashMap<usize, Elements>> {
    let mut accessors = FxHashMap::default();
    let Some(draco) = &primitive.extensions.draco else { return Ok(accessors) };
    let compressed = item(views, draco.buffer_view, "buffer view")?;
    let mesh = decode_mesh(compressed)?;

    if let Some(accessor) = primitive.indices {
        accessors.insert(accessor, read_indices(&mesh, byte_budget)?);
    }
    for (name, &draco_id) in &draco.attributes {
        let Some(&accessor) = primitive.attributes.get(name) else { continue };
        let layout = Layout::of(item(&root.accessors, accessor, "accessor")?)?;
        accessors.insert(accessor, read_attribute(&mesh, name, draco_id, layout, byte_budget)?);
    }
    Ok(accessors)
}

fn decode_mesh(compressed: &[u8]) -> Result<DracoMesh> {
    let limits = DecodeLimits::default()
        .with_max_points(VERTICES.most as u64)
        .with_max_faces(TRIANGLES_PER_VERTEX * VERTICES.most as u64)
        .with_max_decoded_bytes(DECODED_BYTES.most as u64);
    let mut input = DecoderBuffer::new(compressed).with_limits(limits);

    let mut mesh = DracoMesh::new();
    MeshDecoder::new()
        .decode(&mut input, &mut mesh)
        .map_err(|error| GltfProblem::DamagedDraco { reason: error.to_string() })?;
    Ok(mesh)
}

fn read_indices(mesh: &DracoMesh, byte_budget: &Budget) -> Result<Elements> {
    byte_budget.spend(mesh.num_faces().saturating_mul(size_of::<[u32; 3]>()))?;

    let corners = mesh.faces().iter().flatten();
    let bytes = corners.flat_map(|&PointIndex(vertex)| vertex.to_le_bytes()).collect();
    Ok(Elements::packed(Layout::plain(ComponentType::U32, Type::Scalar), bytes))
}

/// An attribute with one element for each vertex. Draco lets vertices share a value, so shared values are repeated.
/// Fails unless Draco's type agrees with `layout`.
fn read_attribute(
    mesh: &DracoMesh,
    name: &str,
    draco_id: u32,
    layout: Layout,
    byte_budget: &Budget,
) -> Result<Elements> {
    let Some(attribute) = mesh.attribute_by_unique_id(draco_id) else {
        return Err(GltfProblem::DracoAttributeMissing { attribute: name.to_owned() }.into());
    };
    let element_bytes = layout.size_bytes();
    let holds_floats = attribute.data_type() == DataType::Float32;
    let needs_floats = layout.component == ComponentType::F32;
    if attribute.byte_stride() != element_bytes as i64 || holds_floats != needs_floats {
        return Err(GltfProblem::DracoAttributeMistyped { attribute: name.to_owned() }.into());
    }

    let byte_count = mesh.num_points().saturating_mul(element_bytes);
    byte_budget.spend(byte_count)?;

    let values = attribute.buffer().data();
    let mut bytes = Vec::with_capacity(byte_count);
    for vertex in 0..mesh.num_points() as u32 {
        let value_index = attribute.mapped_index(PointIndex(vertex)).0 as usize;
        let start = value_index.saturating_mul(element_bytes);
        let Some(value) = values.get(start..start.saturating_add(element_bytes)) else {
            return Err(GltfProblem::DracoAttributeCutShort { attribute: name.to_owned() }.into());
        };
        bytes.extend(value);
    }
    Ok(Elements::packed(layout, bytes))
}
