//! Calls ufbx within the limits, and turns its failures into problems.

use super::truncation;
use crate::formats::limits::{DECODED_BYTES, DEPTH, NODES};
use crate::formats::reading::Reading;
use crate::formats::sniff::BINARY_FBX_SIGNATURE;
use crate::problem::FbxProblem;
use crate::text::with_line_feeds;
use crate::{Error, Result};

/// The file's scene, in metres and Y-up.
pub(super) fn load_scene(bytes: &[u8], reading: &mut Reading) -> Result<ufbx::SceneRoot> {
    let progress = reading.progress;
    let report = |read: &ufbx::Progress| match progress.report(read.bytes_read as usize, read.bytes_total as usize) {
        Ok(()) => ufbx::ProgressResult::Continue,
        Err(_) => ufbx::ProgressResult::Cancel,
    };
    let options = ufbx::LoadOpts { progress_cb: ufbx::ProgressCb::Ref(&report), ..load_options() };

    let is_binary = bytes.starts_with(BINARY_FBX_SIGNATURE);
    let loaded = if is_binary { load_binary(bytes, options) } else { load_text(bytes, options, reading) };
    progress.check()?;
    let scene = loaded?;

    NODES.check(scene.nodes.len())?;
    // ufbx always adds a root.
    if scene.nodes.len() <= 1 {
        return Err(FbxProblem::NoNodes.into());
    }
    Ok(scene)
}

fn load_binary(bytes: &[u8], options: ufbx::LoadOpts) -> Result<ufbx::SceneRoot> {
    if truncation::binary_is_cut_short(bytes) {
        return Err(FbxProblem::CutShort.into());
    }
    match ufbx::load_memory(bytes, options) {
        Ok(scene) => Ok(scene),
        Err(_) if truncation::lacks_end_markers(bytes) => Err(FbxProblem::NoEndMarkers.into()),
        Err(error) => Err(explain(error)),
    }
}

fn load_text(bytes: &[u8], options: ufbx::LoadOpts, reading: &mut Reading) -> Result<ufbx::SceneRoot> {
    let text = with_line_feeds(reading.text(bytes));
    if truncation::text_is_cut_short(&text) {
        return Err(FbxProblem::CutShort.into());
    }
    ufbx::load_memory(text.as_bytes(), options).map_err(explain)
}

/// An allocator that stops at the limit on decoded data.
pub(super) fn limited_allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: DECODED_BYTES.most, ..Default::default() }
}

fn load_options<'a>() -> ufbx::LoadOpts<'a> {
    ufbx::LoadOpts {
        temp_allocator: limited_allocator(),
        result_allocator: limited_allocator(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Converting at the root leaves every bone's own space as the file has it.
        space_conversion: ufbx::SpaceConversion::TransformRoot,
        // Any other handling adds nodes that the file does not have.
        inherit_mode_handling: ufbx::InheritModeHandling::Preserve,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: DEPTH.most as u32,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        ..Default::default()
    }
}

/// One of ufbx's errors as one of this crate's.
pub(super) fn explain(error: ufbx::Error) -> Error {
    use ufbx::ErrorType::{AllocationLimit, BadIndex, MemoryLimit, NodeDepthLimit, OutOfMemory, TruncatedFile};

    let detail = format!("{} {}", error.description, error.info()).trim().to_owned();
    let problem = match error.type_ {
        TruncatedFile => FbxProblem::CutShort,
        BadIndex => FbxProblem::IndexOutOfRange { detail },
        MemoryLimit | AllocationLimit | OutOfMemory | NodeDepthLimit => FbxProblem::OverLimit { detail },
        _ => FbxProblem::Damaged { detail },
    };
    problem.into()
}
