//! Nodes, scenes and the VRM humanoid map.

use glam::{Mat4, Quat, Vec3};

use super::schema::{Root, item};
use crate::formats::limits::{DEPTH, NODES};
use crate::rig::{Node, Skeleton, Transform, unit_rotation};
use crate::{Error, Result};

pub(super) fn read_skeleton(root: &Root) -> Result<Skeleton> {
    NODES.check(root.nodes.len())?;
    let mut nodes = root
        .nodes
        .iter()
        .enumerate()
        .map(|(index, node)| read_node(index, node, root.skins.is_empty()))
        .collect::<Result<Vec<_>>>()?;
    for (parent, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(|child| child.value()) {
            item(&nodes, child, "child node").map_err(|error| error.within(format_args!("node {parent}")))?;
            if let Some(other) = nodes[child].parent.replace(parent).filter(|&other| other != parent) {
                return Err(Error::broken(format!(
                    "node {child} has two parents, {other} and {parent}, so the nodes are not a tree or form a cycle"
                )));
            }
        }
    }
    for (index, skin) in root.skins.iter().enumerate() {
        for joint in skin.joints.iter().map(|joint| joint.value()) {
            item(&nodes, joint, "joint node").map_err(|error| error.within(format_args!("skin {index}")))?;
            nodes[joint].is_bone = true;
        }
    }
    let skeleton = Skeleton::new(nodes)?;
    DEPTH.check((0..root.nodes.len()).map(|node| skeleton.depth(node) + 1).max().unwrap_or(0))?;
    Ok(skeleton)
}

/// In a file with no skins, the bones are the nodes that do more than hold a mesh.
fn read_node(index: usize, node: &gltf::json::Node, file_has_no_skins: bool) -> Result<Node> {
    let (translation, rotation, scale) = (
        node.translation.unwrap_or([0.0; 3]),
        node.rotation.map_or(Quat::IDENTITY.into(), |rotation| rotation.0),
        node.scale.unwrap_or([1.0; 3]),
    );
    let name = node.name.clone().unwrap_or_default();
    if !translation
        .iter()
        .chain(&rotation)
        .chain(&scale)
        .chain(node.matrix.iter().flatten())
        .all(|number| number.is_finite())
    {
        return Err(Error::broken(format!("node {index} \"{name}\" has a transform that is not finite")));
    }
    let rest_matrix = node.matrix.as_ref().map(Mat4::from_cols_array);
    let parts = Transform {
        translation: Vec3::from(translation),
        rotation: unit_rotation(&rotation),
        scale: Vec3::from(scale),
    };
    let is_bone = file_has_no_skins
        && node.camera.is_none()
        && (node.mesh.is_none() || node.children.as_ref().is_some_and(|children| !children.is_empty()));
    Ok(Node { name, parent: None, rest: rest_matrix.map_or(parts, Transform::from_matrix), rest_matrix, is_bone })
}

/// The nodes of the default scene, or all nodes where there is no scene, in index order.
pub(super) fn drawn_nodes(root: &Root, skeleton: &Skeleton) -> Result<Vec<usize>> {
    let mut drawn = vec![root.scenes.is_empty(); root.nodes.len()];
    if !root.scenes.is_empty() {
        for &top in &item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes {
            item(&drawn, top, "the scene's node")?;
            drawn[top] = true;
        }
    }
    for &node in skeleton.parents_first() {
        drawn[node] |= skeleton.parent(node).is_some_and(|parent| drawn[parent]);
    }
    Ok((0..drawn.len()).filter(|&node| drawn[node]).collect())
}

/// The left and right foot of a VRM 1.0 or 0.x humanoid.
pub(super) fn mapped_feet(root: &Root) -> [Option<usize>; 2] {
    ["leftFoot", "rightFoot"].map(|foot| {
        let older = || root.extensions["VRM"]["humanoid"]["humanBones"].as_array()?.iter().find(|bone| bone["bone"] == foot)?["node"].as_u64();
        let node = root.extensions["VRMC_vrm"]["humanoid"]["humanBones"][foot]["node"].as_u64().or_else(older)?;
        usize::try_from(node).ok().filter(|&node| node < root.nodes.len())
    })
}
