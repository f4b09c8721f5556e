//! The sectioned export: the source document, with each section as a primitive under its own skin.
//!
//! The export edits a copy of the source's JSON, so that it keeps whatever the rig leaves out. Its accessors, buffer
//! views and skins are all written anew, and so have new indices. The source's node indices do not change.

mod images;
mod json;
mod meshes;
mod morph_bindings;
mod sections;
mod writer;

use serde_json::Value;

use self::json::{list, list_mut};
use self::writer::Writer;
use super::builder::Usage;
use super::document::Document;
use super::extensions::COMPRESSION_EXTENSIONS;
use crate::problem::GltfProblem;
use crate::rig::Rig;
use crate::sections::SectionedSkin;
use crate::warning::GltfWarning;
use crate::{Result, Warning};

/// Extensions that point at accessors or buffer views, whose indices change here.
const EXTENSIONS_WITH_DATA: [&str; 4] =
    ["EXT_structural_metadata", "CESIUM_primitive_outline", "EXT_mesh_manifold", "KHR_audio_emitter"];

/// The GLB, and warnings about what it could not carry over. `rig` must have been read from `document`,
/// and `skin` made from `rig`.
pub(in crate::formats) fn write_sectioned(
    document: &Document,
    rig: &Rig,
    skin: &SectionedSkin,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    let source: Value = serde_json::from_slice(&document.json)
        .map_err(|error| GltfProblem::UnreadableJson { reason: error.to_string() })?;
    if !edited_items_are_objects(&source) {
        return Err(GltfProblem::ListForObject.into());
    }

    let mut writer = Writer::new(document, &source, rig);
    let mut root = source.clone();
    // The animations come first, since a section's node copies the channels of the node that it came from.
    write_animations(&mut writer, &mut root)?;
    meshes::write_meshes(&mut writer, &mut root, skin)?;
    images::embed_images(&mut writer, &mut root);
    write_extension_lists(&mut writer, &mut root);
    root["skins"] = writer.skins.into();

    let glb = writer.builder.into_glb(root)?;
    Ok((glb, writer.warnings))
}

/// Whether every item that the export edits is a JSON object. The reader, through serde, also accepts a struct that
/// is written as a list of its fields, and setting a named member of a list would panic.
fn edited_items_are_objects(source: &Value) -> bool {
    let all_objects = |items: &Value| list(items).iter().all(Value::is_object);
    let is_editable_mesh = |mesh: &Value| mesh.is_object() && all_objects(&mesh["primitives"]);
    let is_editable_animation = |animation: &Value| {
        animation.is_object() && all_objects(&animation["channels"]) && all_objects(&animation["samplers"])
    };

    source.is_object()
        && all_objects(&source["nodes"])
        && all_objects(&source["skins"])
        && all_objects(&source["images"])
        && list(&source["meshes"]).iter().all(is_editable_mesh)
        && list(&source["animations"]).iter().all(is_editable_animation)
}

/// Copies the source's animations, and adds the clips that came from other files.
fn write_animations(writer: &mut Writer, root: &mut Value) -> Result<()> {
    let mut animations = list(&writer.source["animations"]).to_vec();
    for animation in &mut animations {
        for sampler in list_mut(animation, "/samplers") {
            writer.copy_accessor(&mut sampler["input"], Usage::KeyTimes)?;
            writer.copy_accessor(&mut sampler["output"], Usage::Other)?;
        }
    }

    let source_clip_count = animations.len();
    for added_clip in writer.rig.clips.iter().skip(source_clip_count) {
        if !added_clip.channels.is_empty() {
            animations.push(writer.builder.add_animation(added_clip));
        }
    }
    root["animations"] = animations.into();
    Ok(())
}

/// Lists the source's extensions, less the compression that was undone, and warns of those whose data is lost.
fn write_extension_lists(writer: &mut Writer, root: &mut Value) {
    let is_compression = |name: &Value| COMPRESSION_EXTENSIONS.iter().any(|compression| name == compression);
    for key in ["extensionsUsed", "extensionsRequired"] {
        root[key] = list(&writer.source[key]).iter().filter(|name| !is_compression(name)).cloned().collect();
    }

    let used_extensions = list(&writer.source["extensionsUsed"]);
    for name in EXTENSIONS_WITH_DATA {
        if used_extensions.iter().any(|used| used == name) {
            writer.warn(GltfWarning::ExtensionDataNotExported { name: name.to_owned() });
        }
    }
}
