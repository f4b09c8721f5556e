//! The sectioned export: the source document, with each section as a primitive under its own skin.
//!
//! The export edits a copy of the source's JSON, so that it keeps whatever the rig leaves out. Its accessors, buffer
//! views and skins are all written anew, and so have new indices. The source's node indices do not change.

mod images;
mod merged;
mod mesh_slots;
mod meshes;
mod morph_bindings;
mod scales;
mod sections;
mod writer;

use rustc_hash::FxHashSet;
use serde_json::Value;

use self::meshes::SplitMesh;
use self::writer::Writer;
use super::builder::Usage;
use super::document::Document;
use super::extensions::COMPRESSION_EXTENSIONS;
use super::json::{as_index, list, list_mut};
use crate::problem::GltfProblem;
use crate::rig::plain_scales::{PlainScales, UnevenScale};
use crate::rig::{Clip, Rig};
use crate::sections::SectionedSkin;
use crate::warning::GltfWarning;
use crate::{Progress, Result, Warning};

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
    let mut source: Value = serde_json::from_slice(&document.json)
        .map_err(|error| GltfProblem::UnreadableJson { reason: error.to_string() })?;
    if !edited_items_are_objects(&source) {
        return Err(GltfProblem::ListForObject.into());
    }

    // The clips that the source lacks, or has in a form that glTF would play wrongly, are written from the rig.
    let plain_scales = PlainScales::of(rig, UnevenScale::AddCompensator);
    let mut clips_to_write = &rig.clips[list(&source["animations"]).len()..];
    scales::remove_inheritance_notes(&mut source);
    if let Some(plain) = &plain_scales {
        scales::write_plain_nodes(&mut source, rig, &plain.nodes);
        source["animations"] = Value::Null;
        clips_to_write = &plain.clips;
    }

    let mut writer = Writer::new(document, &source, rig);
    let added_node_count = list(&source["nodes"]).len() - rig.skeleton.nodes.len();
    if added_node_count > 0 {
        writer.warn(GltfWarning::ScaleNodesAdded { node_count: added_node_count });
    }

    let hidden_skin = split_hidden_meshes(&mut writer, skin);
    let mut split_meshes = SplitMesh::list(skin, &rig.meshes);
    if let Some(hidden_skin) = &hidden_skin {
        split_meshes.extend(SplitMesh::list(hidden_skin, &rig.hidden_meshes));
    }

    let mut root = source.clone();
    // The animations come first, since a section's node copies the channels of the node that it came from.
    write_animations(&mut writer, &mut root, clips_to_write)?;
    meshes::write_meshes(&mut writer, &mut root, split_meshes, &skin.dropped_meshes)?;
    keep_every_joint(&mut writer)?;
    images::embed_images(&mut writer, &mut root);
    write_extension_lists(&mut writer, &mut root);
    root["skins"] = writer.skins.into();

    let glb = writer.builder.into_glb(root)?;
    Ok((glb, writer.warnings))
}

/// The rig's hidden meshes, split as `skin` was. A game may show them, so they must fit its palette too. `None` if none
/// is skinned, or they cannot be split.
fn split_hidden_meshes(writer: &mut Writer, skin: &SectionedSkin) -> Option<SectionedSkin> {
    let skinned = writer.rig.hidden_meshes.iter().filter(|mesh| mesh.skinned);
    let labels: Vec<String> = skinned.map(|mesh| mesh.label.clone()).collect();
    if labels.is_empty() {
        return None;
    }

    match SectionedSkin::new(&writer.rig.hidden_part(), skin.settings(), &Progress::default()) {
        Ok(hidden_skin) => {
            writer.warn(GltfWarning::HiddenMeshesSplit { meshes: labels });
            Some(hidden_skin)
        }
        Err(error) => {
            writer.warn(GltfWarning::HiddenMeshesLeftWhole { error });
            None
        }
    }
}

/// Adds a whole copy, which no mesh uses, of each source skin that has a joint that the export's skins lack. An
/// importer makes a plain node of any bone that no skin lists.
fn keep_every_joint(writer: &mut Writer) -> Result<()> {
    let joints_of = |skin: &Value| list(&skin["joints"]).iter().filter_map(as_index).collect::<Vec<usize>>();
    let mut listed: FxHashSet<usize> = writer.skins.iter().flat_map(joints_of).collect();

    for (index, skin) in list(&writer.source["skins"]).iter().enumerate() {
        let count_before = listed.len();
        listed.extend(joints_of(skin));
        if listed.len() > count_before {
            writer.copy_skin(index)?;
        }
    }
    Ok(())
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

/// Copies the source's animations, and adds `added_clips`.
fn write_animations(writer: &mut Writer, root: &mut Value, added_clips: &[Clip]) -> Result<()> {
    let mut animations = list(&writer.source["animations"]).to_vec();
    for animation in &mut animations {
        for sampler in list_mut(animation, "/samplers") {
            writer.copy_accessor(&mut sampler["input"], Usage::KeyTimes)?;
            writer.copy_accessor(&mut sampler["output"], Usage::Other)?;
        }
    }

    for added_clip in added_clips {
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
