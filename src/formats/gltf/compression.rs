//! Undoes meshopt and Draco compression.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder, PointIndex};
use gltf::json::accessor::{ComponentType, Type};
use meshopt::ffi;

use super::container::Bytes;
use super::elements::{Elements, Layout};
use super::schema::{Meshopt, Primitive, Root, item};
use crate::formats::limits::{Budget, DECODED_BYTES, VERTICES};
use crate::{Error, Result};

pub(super) fn decode_meshopt(view: &Meshopt, packed: &[u8], budget: &Budget) -> Result<Bytes> {
    type Filter = unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize);
    let Meshopt { count, byte_stride: stride, .. } = *view;
    let is_index = stride == 2 || stride == 4;
    let unusable =
        |what: &str| Error::broken(format!("its meshopt {what} does not suit {count} elements of {stride} bytes"));
    let decode = match view.mode.as_str() {
        "ATTRIBUTES" if stride.is_multiple_of(4) && (4..=256).contains(&stride) => ffi::meshopt_decodeVertexBuffer,
        "TRIANGLES" if is_index && count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
        "INDICES" if is_index => ffi::meshopt_decodeIndexSequence,
        mode => return Err(unusable(&format!("mode {mode}"))),
    };
    let filter: Option<Filter> = match (view.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => None,
        ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
        ("COLOR", 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        ("EXPONENTIAL", _) if stride.is_multiple_of(4) => Some(ffi::meshopt_decodeFilterExp),
        (filter, _) => return Err(unusable(&format!("filter {filter}"))),
    };
    budget.spend(count.saturating_mul(stride))?;
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` is aligned and holds `count * stride` bytes, the strides and counts are those
    // that each function asserts, and the decoders check `packed` against its length themselves.
    unsafe {
        if decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) != 0 {
            return Err(Error::broken("its meshopt data is damaged"));
        }
        if let Some(filter) = filter {
            filter(words.as_mut_ptr().cast(), count, stride);
        }
    }
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec().into())
}

/// The data of each accessor that a primitive keeps in Draco, if it uses Draco.
pub(super) fn decode_draco(
    primitive: &Primitive,
    root: &Root,
    views: &[Bytes],
    budget: &Budget,
) -> Result<Vec<(usize, Elements)>> {
    let Some(draco) = &primitive.extensions.draco else { return Ok(Vec::new()) };
    let damaged = |why: &dyn std::fmt::Display| Error::broken(format!("its Draco data is damaged ({why})"));
    let limits = DecodeLimits::default()
        .with_max_points(VERTICES.most as u64)
        .with_max_faces(2 * VERTICES.most as u64)
        .with_max_decoded_bytes(DECODED_BYTES.most as u64);
    let mut buffer = DecoderBuffer::new(item(views, draco.buffer_view, "buffer view")?).with_limits(limits);
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| damaged(&error))?;

    let mut decoded = Vec::new();
    if let Some(accessor) = primitive.indices {
        budget.spend(mesh.num_faces() * 12)?;
        let bytes = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes()).collect();
        decoded.push((accessor, Elements::packed(Layout::plain(ComponentType::U32, Type::Scalar), bytes)));
    }
    for (name, &id) in &draco.attributes {
        let Some(&accessor) = primitive.attributes.get(name) else { continue };
        let layout = Layout::of(item(&root.accessors, accessor, "accessor")?)?;
        let attribute = mesh.attribute_by_unique_id(id).ok_or_else(|| damaged(&format_args!("{name} is missing")))?;
        let (is_float, size) = (attribute.data_type() == draco_core::DataType::Float32, layout.bytes());
        if attribute.byte_stride() != size as i64 || is_float != (layout.component == ComponentType::F32) {
            return Err(damaged(&format_args!("{name} is not of its accessor's type")));
        }
        budget.spend(mesh.num_points() * size)?;
        let mut bytes = Vec::with_capacity(mesh.num_points() * size);
        for point in 0..mesh.num_points() as u32 {
            let start = attribute.mapped_index(PointIndex(point)).0 as usize * size;
            bytes.extend(
                attribute
                    .buffer()
                    .data()
                    .get(start..start + size)
                    .ok_or_else(|| damaged(&format_args!("{name} is too short")))?,
            );
        }
        decoded.push((accessor, Elements::packed(layout, bytes)));
    }
    Ok(decoded)
}
