//! Nodes and the VRM humanoid map.

use glam::{Mat4, Quat, Vec3};
use gltf::json;

use super::scene::place_stand_ins;
use crate::Result;
use crate::formats::gltf::json::as_index;
use crate::formats::gltf::notes::NodeNotes;
use crate::formats::gltf::schema::{Root, check_index};
use crate::formats::limits::{DEPTH, NODES};
use crate::problem::GltfProblem;
use crate::rig::humanoid::{Role, Roles};
use crate::rig::{Node, Skeleton, Transform, unit_rotation};

/// Every node of the document, at the same index.
pub(super) fn read_skeleton(root: &Root) -> Result<Skeleton> {
    NODES.check(root.nodes.len())?;

    let mut nodes = Vec::with_capacity(root.nodes.len());
    for (index, source) in root.nodes.iter().enumerate() {
        nodes.push(read_node(index, source)?);
    }
    link_parents(root, &mut nodes)?;
    place_stand_ins(root, &mut nodes);
    mark_bones(root, &mut nodes)?;

    let skeleton = Skeleton::new(nodes)?;
    let level_count = (0..root.nodes.len()).map(|node| skeleton.depth(node) + 1).max().unwrap_or(0);
    DEPTH.check(level_count)?;
    Ok(skeleton)
}

/// A node's name and rest transform. It has no parent yet, and is no bone yet.
fn read_node(index: usize, source: &json::Node) -> Result<Node> {
    let name = source.name.clone().unwrap_or_default();
    let translation = source.translation.map_or(Vec3::ZERO, Vec3::from);
    let rotation = source.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0));
    let scale = source.scale.map_or(Vec3::ONE, Vec3::from);
    let rest_matrix = source.matrix.as_ref().map(Mat4::from_cols_array);

    let parts_are_finite = translation.is_finite() && rotation.is_finite() && scale.is_finite();
    let matrix_is_finite = rest_matrix.is_none_or(|matrix| matrix.is_finite());
    if !parts_are_finite || !matrix_is_finite {
        return Err(GltfProblem::TransformNotFinite { node: index, name }.into());
    }

    let rest = match rest_matrix {
        Some(matrix) => Transform::from_matrix(matrix),
        None => Transform { translation, rotation: unit_rotation(&rotation.to_array()), scale },
    };
    let scale_inheritance = NodeNotes::of(source).scale_inheritance;
    Ok(Node { rest_matrix, scale_inheritance, ..Node::new(name, None, rest) })
}

/// Gives each node the parent that lists it as a child.
fn link_parents(root: &Root, nodes: &mut [Node]) -> Result<()> {
    for (parent, source) in root.nodes.iter().enumerate() {
        for child in source.children.iter().flatten() {
            let child = child.value();
            check_index(child, nodes.len(), "child node")
                .map_err(|error| error.within(format_args!("node {parent}")))?;

            if let Some(earlier_parent) = nodes[child].parent
                && earlier_parent != parent
            {
                return Err(GltfProblem::TwoParents { node: child, parents: [earlier_parent, parent] }.into());
            }
            nodes[child].parent = Some(parent);
        }
    }
    Ok(())
}

/// Marks the joints of the skins as bones. In a file with no skins, every node is a bone except cameras, lights and
/// childless nodes that hold a mesh.
fn mark_bones(root: &Root, nodes: &mut [Node]) -> Result<()> {
    if root.skins.is_empty() {
        for (node, source) in nodes.iter_mut().zip(&root.nodes) {
            let has_children = source.children.as_ref().is_some_and(|children| !children.is_empty());
            let only_holds_mesh = source.mesh.is_some() && !has_children;
            let is_light = source.extensions.as_ref().is_some_and(|all| all.others.contains_key("KHR_lights_punctual"));
            let is_equipment = source.camera.is_some() || is_light || NodeNotes::of(source).is_camera_or_light;
            node.is_bone = !is_equipment && !only_holds_mesh;
        }
        return Ok(());
    }

    for (index, skin) in root.skins.iter().enumerate() {
        for bone in &skin.joints {
            let bone = bone.value();
            check_index(bone, nodes.len(), "joint node").map_err(|error| error.within(format_args!("skin {index}")))?;
            nodes[bone].is_bone = true;
        }
    }
    Ok(())
}

/// The humanoid map of a VRM file or a VRM animation. Any other file's is empty.
pub(super) fn humanoid_map(root: &Root) -> Roles {
    let mut roles = Roles::default();
    for role in Role::of_the_body() {
        let node = vrm_1_bone(root, &role.name()).or_else(|| vrm_0_bone(root, &role.vrm_0_name()));
        roles.offer(role, node.filter(|&node| node < root.nodes.len()));
    }
    roles
}

/// The role's node in VRM 1.0, which keeps its bones in a map by role.
fn vrm_1_bone(root: &Root, role: &str) -> Option<usize> {
    let node_in = |extension: &str| as_index(&root.extensions[extension]["humanoid"]["humanBones"][role]["node"]);
    node_in("VRMC_vrm").or_else(|| node_in("VRMC_vrm_animation"))
}

/// The role's node in VRM 0.x, which keeps its bones in a list.
fn vrm_0_bone(root: &Root, role: &str) -> Option<usize> {
    let bones = root.extensions["VRM"]["humanoid"]["humanBones"].as_array()?;
    let bone = bones.iter().find(|bone| bone["bone"] == role)?;
    as_index(&bone["node"])
}
