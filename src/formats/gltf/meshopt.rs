//! Undoes the meshopt compression of a buffer view.

use std::ffi::{c_int, c_void};

use meshopt::ffi;

use super::bytes::Bytes;
use super::schema::Meshopt;
use crate::formats::limits::Budget;
use crate::problem::GltfProblem;
use crate::{Error, Result};

/// Fills `output` with `count` elements, and returns zero unless the input is damaged.
type Decoder =
    unsafe extern "C" fn(output: *mut c_void, count: usize, stride: usize, input: *const u8, length: usize) -> c_int;

/// Converts decoded elements, in place, to the type that their accessors state.
type Filter = unsafe extern "C" fn(elements: *mut c_void, count: usize, stride: usize);

/// The largest vertex that meshopt's decoder takes.
const MOST_VERTEX_BYTES: usize = 256;

/// The view's data, decoded and filtered.
pub(super) fn decode_meshopt(view: &Meshopt, compressed: &[u8], byte_budget: &Budget) -> Result<Bytes> {
    let decode = decoder_for(view)?;
    let filter = filter_for(view)?;
    let byte_count = view.count.saturating_mul(view.byte_stride);
    byte_budget.spend(byte_count)?;

    // The buffer is of `u32`, since the decoders and filters need it aligned to four bytes.
    let mut words = vec![0_u32; byte_count.div_ceil(size_of::<u32>())];
    let output = words.as_mut_ptr().cast();

    // SAFETY: `output` is aligned and holds `count * stride` bytes, `decoder_for` checked the stride and the count
    // that the decoder asserts, and the decoder checks the input against its length itself.
    let status = unsafe { decode(output, view.count, view.byte_stride, compressed.as_ptr(), compressed.len()) };
    if status != 0 {
        return Err(GltfProblem::DamagedMeshopt.into());
    }
    if let Some(filter) = filter {
        // SAFETY: `output` is as above, and `filter_for` checked the stride that the filter asserts.
        unsafe { filter(output, view.count, view.byte_stride) };
    }

    let bytes: &[u8] = bytemuck::cast_slice(&words);
    Ok(bytes[..byte_count].to_vec().into())
}

/// The decoder of the view's mode. Fails on an unknown mode, or a stride or count that would abort the decoder.
fn decoder_for(view: &Meshopt) -> Result<Decoder> {
    let stride = view.byte_stride;
    let is_vertex_stride = stride.is_multiple_of(4) && (4..=MOST_VERTEX_BYTES).contains(&stride);
    let is_index_stride = stride == size_of::<u16>() || stride == size_of::<u32>();
    match view.mode.as_str() {
        "ATTRIBUTES" if is_vertex_stride => Ok(ffi::meshopt_decodeVertexBuffer),
        "TRIANGLES" if is_index_stride && view.count.is_multiple_of(3) => Ok(ffi::meshopt_decodeIndexBuffer),
        "INDICES" if is_index_stride => Ok(ffi::meshopt_decodeIndexSequence),
        mode => Err(unsuited(view, "mode", mode)),
    }
}

/// The view's filter, if it has one. Fails on an unknown filter, or a stride that would abort the filter.
fn filter_for(view: &Meshopt) -> Result<Option<Filter>> {
    let stride = view.byte_stride;
    match view.filter.as_deref().unwrap_or("NONE") {
        "NONE" => Ok(None),
        "OCTAHEDRAL" if stride == 4 || stride == 8 => Ok(Some(ffi::meshopt_decodeFilterOct)),
        "QUATERNION" if stride == 8 => Ok(Some(ffi::meshopt_decodeFilterQuat)),
        "COLOR" if stride == 4 || stride == 8 => Ok(Some(ffi::meshopt_decodeFilterColor)),
        "EXPONENTIAL" if stride.is_multiple_of(4) => Ok(Some(ffi::meshopt_decodeFilterExp)),
        filter => Err(unsuited(view, "filter", filter)),
    }
}

fn unsuited(view: &Meshopt, property: &'static str, value: &str) -> Error {
    let value = value.to_owned();
    GltfProblem::UnsuitedMeshopt { property, value, count: view.count, stride_bytes: view.byte_stride }.into()
}
