//! FBX, binary and ASCII, through ufbx. A scene is converted to glTF and read as that, so both
//! formats pass the same checks and share one exporter.
//!
//! A node's or a material's `typed_id` is its index in ufbx's list, and so in the glTF file's.

mod blend_shapes;
mod clips;
mod load;
mod materials;
mod maths;
mod meshes;
mod skins;
mod takes;
mod truncation;
mod unplayed;
mod visibility;

use std::sync::Arc;

use glam::Mat4;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::maths::{matrix, quaternion, vector};
use super::gltf::{Builder, NodeNotes, write_notes};
use super::reading::Reading;
use crate::Result;
use crate::problem::FbxProblem;
use crate::rig::ScaleInheritance;
use crate::warning::FileWarning;

/// For each node with a mesh, and each of its primitives, the control point of each vertex.
pub(super) type ControlPoints = FxHashMap<usize, Vec<Arc<[u32]>>>;

/// An FBX file as a GLB, with what a GLB has no place for.
pub(super) struct Converted {
    pub glb: Vec<u8>,
    pub control_points: ControlPoints,
    /// The rate that its takes were animated at. Their keys cannot tell, since they are resampled.
    pub frames_per_second: Option<f32>,
}

pub(super) fn to_glb(bytes: &[u8], reading: &mut Reading) -> Result<Converted> {
    let scene = load::load_scene(bytes, reading)?;
    for warning in &scene.metadata.warnings {
        if warning.type_ == ufbx::WarningType::BadUnicode {
            reading.warn(FileWarning::TextNotUtf8);
        } else {
            reading.warn(FileWarning::FbxRepaired { detail: warning.description.to_string() });
        }
    }
    unplayed::warn_of_unplayed_motion(&scene, reading);

    let mut builder = Builder::default();
    let mut graph = convert_scene_graph(&scene, &mut builder, reading)?;
    let mut extensions_used = Vec::new();
    if visibility::hide_meshes(&scene, &mut graph.nodes) {
        extensions_used.push(visibility::VISIBILITY_EXTENSION);
    }
    let clips = clips::convert(&scene, reading)?;
    let animations: Vec<Value> = clips.iter().map(|clip| builder.add_animation(clip)).collect();
    let materials = materials::convert(&scene, &mut builder, reading);

    let root = json!({
        "scene": 0,
        "scenes": [{ "nodes": [scene.root_node.element.typed_id] }],
        "textures": materials.textures,
        "materials": materials.materials,
        "images": materials.images,
        "nodes": graph.nodes,
        "meshes": graph.meshes,
        "skins": graph.skins,
        "animations": animations,
        "samplers": materials.samplers,
        "extensionsUsed": extensions_used,
    });
    let frames_per_second = takes::stated_frames_per_second(&scene).map(|rate| rate as f32);
    Ok(Converted { glb: builder.into_glb(root)?, control_points: graph.control_points, frames_per_second })
}

/// The glTF lists that refer to each other by index.
#[derive(Default)]
struct SceneGraph {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    skins: Vec<Value>,
    control_points: ControlPoints,
}

/// Converts every node, and each node's mesh and skin.
fn convert_scene_graph(scene: &ufbx::Scene, builder: &mut Builder, reading: &mut Reading) -> Result<SceneGraph> {
    let mut graph = SceneGraph::default();
    for node in &scene.nodes {
        graph.nodes.push(convert_node(node)?);
    }

    for (index, node) in scene.nodes.iter().enumerate() {
        let Some(mesh) = &node.mesh else {
            continue;
        };
        reading.progress.check()?;
        let converted = meshes::convert(node, mesh, builder, reading)
            .map_err(|error| error.within(format_args!("mesh \"{}\"", node.element.name)))?;
        let Some(converted) = converted else {
            continue;
        };

        graph.nodes[index]["mesh"] = graph.meshes.len().into();
        graph.meshes.push(converted.mesh);
        graph.control_points.insert(index, converted.control_points);
        if let Some(skin) = converted.skin {
            graph.nodes[index]["skin"] = graph.skins.len().into();
            graph.skins.push(skin);
        }
    }

    // In glTF a node is a bone only if some skin lists it. So one more skin, which no mesh uses, lists every FBX
    // bone, and bones that weight no vertex stay bones.
    let bones = scene.nodes.iter().filter(|node| node.bone.is_some());
    let joints: Vec<u32> = bones.map(|bone| bone.element.typed_id).collect();
    if !joints.is_empty() {
        graph.skins.push(json!({ "joints": joints }));
    }
    if graph.meshes.is_empty() {
        graph.skins.extend(bind_pose_skin(scene, builder));
    }
    Ok(graph)
}

/// A skin of the bones in the scene's bind poses, if it has any. A file of clips alone often rests in another pose.
fn bind_pose_skin(scene: &ufbx::Scene, builder: &mut Builder) -> Option<Value> {
    let mut joints = Vec::new();
    let mut bone_from_world = Vec::new();
    for node in scene.nodes.iter().filter(|node| node.bone.is_some()) {
        let bound = node.bind_pose.as_ref().and_then(|pose| ufbx::get_bone_pose(pose, node));
        if let Some(inverse) = bound.map(|bound| matrix(&bound.bone_to_world).inverse()).filter(Mat4::is_finite) {
            joints.push(node.element.typed_id);
            bone_from_world.push(inverse);
        }
    }
    if joints.is_empty() {
        return None;
    }
    Some(json!({ "joints": joints, "inverseBindMatrices": builder.add_matrices(bone_from_world) }))
}

/// A glTF node with the FBX node's name, transform and children. Fails if the transform is not finite.
fn convert_node(node: &ufbx::Node) -> Result<Value> {
    // ufbx leaves the root's name empty; "RootNode" is the name that the FBX SDK gives it.
    let name: &str = if node.is_root { "RootNode" } else { &node.element.name };
    let translation = vector(node.local_transform.translation);
    let rotation = quaternion(node.local_transform.rotation);
    let scale = vector(node.local_transform.scale);
    if !(translation.is_finite() && rotation.is_finite() && scale.is_finite()) {
        return Err(FbxProblem::TransformNotFinite { node: name.to_owned() }.into());
    }

    let mut converted = json!({ "name": name, "translation": translation, "rotation": rotation, "scale": scale });
    if !node.children.is_empty() {
        converted["children"] = node.children.iter().map(|child| child.element.typed_id).collect();
    }

    let scale_inheritance = match node.inherit_mode {
        ufbx::InheritMode::Normal => ScaleInheritance::Plain,
        ufbx::InheritMode::IgnoreParentScale => ScaleInheritance::Ignored,
        ufbx::InheritMode::ComponentwiseScale => ScaleInheritance::ByAxis,
    };
    let level_of_detail = visibility::level_of_detail(node);
    let is_camera_or_light = node.camera.is_some() || node.light.is_some();
    write_notes(&mut converted, &NodeNotes { scale_inheritance, level_of_detail, is_camera_or_light });
    Ok(converted)
}
