//! What an animation's channel moves, whether it names a node or has a `KHR_animation_pointer`.

use crate::Result;
use crate::formats::gltf::schema::{self, Root, item};
use crate::rig::Property;

/// One property of one node.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub node: usize,
    pub property: Property,
    /// The one morph target whose weight is keyed, if the channel does not key them all.
    pub lone_morph: Option<usize>,
    /// The numbers in one of the channel's values.
    pub value_width: usize,
}

impl Target {
    /// The numbers in one element of the values' accessor. Morph weights are stored singly.
    pub fn element_width(&self) -> usize {
        if self.property == Property::MorphWeights { 1 } else { self.value_width }
    }
}

/// The channel's target as a JSON pointer, such as `/nodes/3/rotation`.
pub(super) fn pointer_of(target: &schema::Target) -> String {
    if let Some(pointer) = target.extensions["KHR_animation_pointer"]["pointer"].as_str() {
        return pointer.to_owned();
    }
    match target.node {
        Some(node) => format!("/nodes/{node}/{}", target.path),
        None => format!("\"{}\" of no node", target.path),
    }
}

/// What a pointer moves. It is nothing unless the pointer leads to a node's transform or to morph weights that exist.
/// The weights of a mesh move each node that draws it with no weights of its own.
pub(super) fn read_targets(root: &Root, pointer: &str) -> Result<Vec<Target>> {
    let steps: Vec<&str> = pointer.split('/').collect();
    let ["", list, index, path @ ..] = steps.as_slice() else { return Ok(Vec::new()) };
    let Ok(index) = index.parse::<usize>() else { return Ok(Vec::new()) };

    let mut targets = Vec::new();
    if *list == "nodes" {
        item(&root.nodes, index, "node")?;
        targets.extend(node_target(root, index, path));
    } else if *list == "meshes" && path.first() == Some(&"weights") {
        for (node, source) in root.nodes.iter().enumerate() {
            if source.mesh.is_some_and(|mesh| mesh.value() == index) && source.weights.is_none() {
                targets.extend(node_target(root, node, path));
            }
        }
    }
    Ok(targets)
}

fn node_target(root: &Root, node: usize, path: &[&str]) -> Option<Target> {
    let whole = |property, value_width| Target { node, property, lone_morph: None, value_width };
    let morph_count = default_morph_weights(root, node).len();

    match path {
        ["translation"] => Some(whole(Property::Translation, 3)),
        ["rotation"] => Some(whole(Property::Rotation, 4)),
        ["scale"] => Some(whole(Property::Scale, 3)),
        ["weights"] if morph_count > 0 => Some(whole(Property::MorphWeights, morph_count)),
        ["weights", morph] => {
            let morph = morph.parse().ok().filter(|&morph| morph < morph_count)?;
            Some(Target { lone_morph: Some(morph), ..whole(Property::MorphWeights, 1) })
        }
        _ => None,
    }
}

/// A weight for each morph target of the node's mesh, counting the primitive that has the most.
pub(super) fn default_morph_weights(root: &Root, node: usize) -> Vec<f32> {
    let source = &root.nodes[node];
    let Some(mesh) = source.mesh.and_then(|mesh| root.meshes.get(mesh.value())) else { return Vec::new() };
    let morph_count = mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);

    let mut weights = source.weights.as_ref().unwrap_or(&mesh.weights).clone();
    weights.resize(morph_count, 0.0);
    weights
}
