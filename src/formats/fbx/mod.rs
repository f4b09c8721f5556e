//! FBX, binary and ASCII, through ufbx. A scene is converted to glTF and read as that, so both
//! formats pass the same checks and share one exporter.

mod clips;
mod materials;
mod meshes;
mod wholeness;

use serde_json::{Value, json};

use super::gltf::Builder;
use super::limits::{DECODED_BYTES, DEPTH, NODES};
use super::reading::Reading;
use super::unicode::{decode_text, with_line_feeds};
use crate::{Error, ErrorKind, Result};

pub(super) fn to_glb(bytes: &[u8], reading: &mut Reading) -> Result<Vec<u8>> {
    let text = (!bytes.starts_with(b"Kaydara FBX")).then(|| with_line_feeds(decode_text(bytes)));
    if !text.as_deref().map_or_else(|| wholeness::binary_is_whole(bytes), wholeness::text_is_whole) {
        return Err(cut_short());
    }
    let scene = ufbx::load_memory(text.as_deref().map_or(bytes, str::as_bytes), load_options()).map_err(|error| {
        if text.is_none() && wholeness::lacks_end_markers(bytes) { no_end_markers() } else { explain(error) }
    })?;
    NODES.check(scene.nodes.len())?;
    if scene.nodes.len() <= 1 {
        return Err(Error::broken("the FBX file holds no nodes, and may be cut short"));
    }
    for warning in &scene.metadata.warnings {
        reading.warn(format!("the FBX reader repaired the file: {}", warning.description));
    }
    let mut builder = Builder::default();
    let mut nodes = (&scene.nodes).into_iter().map(convert_node).collect::<Result<Vec<_>>>()?;
    let (mut meshes, mut skins) = (Vec::new(), Vec::new());
    for (index, node) in scene.nodes.iter().enumerate() {
        let Some(source) = &node.mesh else { continue };
        let converted = meshes::convert(node, source, &mut builder, reading)
            .map_err(|error| error.within(format_args!("mesh \"{}\"", node.element.name)))?;
        let Some((mesh, skin)) = converted else { continue };
        nodes[index]["mesh"] = meshes.len().into();
        meshes.push(mesh);
        if let Some(skin) = skin {
            nodes[index]["skin"] = skins.len().into();
            skins.push(skin);
        }
    }
    // glTF knows a bone only by its being in a skin, so one that draws nothing lists them all.
    let bones: Vec<u32> =
        scene.nodes.iter().filter(|node| node.bone.is_some()).map(|node| node.element.typed_id).collect();
    if !bones.is_empty() {
        skins.push(json!({ "joints": bones }));
    }
    let animations = clips::convert(&scene, reading)?.iter().map(|clip| builder.animation(clip)).collect::<Vec<_>>();
    let mut root = json!({ "scene": 0, "scenes": [{ "nodes": [scene.root_node.element.typed_id] }] });
    materials::convert(&scene, &mut root, &mut builder, reading);
    (root["nodes"], root["meshes"], root["skins"], root["animations"]) =
        (nodes.into(), meshes.into(), skins.into(), animations.into());
    builder.into_glb(root)
}

fn allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: DECODED_BYTES.most, ..Default::default() }
}

fn load_options() -> ufbx::LoadOpts<'static> {
    ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Converting at the root leaves every bone's own space as the file has it.
        space_conversion: ufbx::SpaceConversion::TransformRoot,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        scale_helper_name: "scale helper".into(),
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: DEPTH.most as u32,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        ..Default::default()
    }
}

fn cut_short() -> Error {
    Error::broken("the FBX file is cut short")
}

fn no_end_markers() -> Error {
    Error::new(
        ErrorKind::Broken,
        "the FBX file's records have no end markers, as in binary files written by assimp 5.2",
        "Export it as ASCII FBX or as glTF.",
    )
}

fn explain(error: ufbx::Error) -> Error {
    use ufbx::ErrorType::{AllocationLimit, BadIndex, MemoryLimit, NodeDepthLimit, OutOfMemory, TruncatedFile};
    let detail = format!("{} {}", error.description, error.info());
    match error.type_ {
        TruncatedFile => cut_short(),
        BadIndex => Error::broken(format!("the FBX file has an index out of range ({})", detail.trim())),
        MemoryLimit | AllocationLimit | OutOfMemory | NodeDepthLimit => Error::new(
            ErrorKind::OverLimit,
            format!("the FBX file is over a limit ({})", detail.trim()),
            "If the file is sound, export the character alone.",
        ),
        _ => Error::broken(format!(
            "the FBX file is damaged: it may be cut short, have an index out of range, or have a cycle of nodes ({})",
            detail.trim()
        )),
    }
}

fn convert_node(node: &ufbx::Node) -> Result<Value> {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    let (translation, rotation, scale) = (vector(translation), quaternion(rotation), vector(scale));
    let name: &str = if node.is_root { "RootNode" } else { &node.element.name };
    if !(translation.is_finite() && rotation.is_finite() && scale.is_finite()) {
        return Err(Error::broken(format!("node \"{name}\" has a transform that is not finite")));
    }
    let mut converted = json!({ "name": name, "translation": translation, "rotation": rotation, "scale": scale });
    if !node.children.is_empty() {
        converted["children"] = node.children.iter().map(|child| child.element.typed_id).collect();
    }
    Ok(converted)
}

fn vector(v: ufbx::Vec3) -> glam::Vec3 {
    glam::DVec3::new(v.x, v.y, v.z).as_vec3()
}

fn quaternion(q: ufbx::Quat) -> glam::Quat {
    glam::DQuat::from_xyzw(q.x, q.y, q.z, q.w).normalize().as_quat()
}

fn matrix(m: &ufbx::Matrix) -> glam::Mat4 {
    glam::DMat4::from_cols_array(&[
        m.m00, m.m10, m.m20, 0.0, m.m01, m.m11, m.m21, 0.0, m.m02, m.m12, m.m22, 0.0, m.m03, m.m13, m.m23, 1.0,
    ])
    .as_mat4()
}
