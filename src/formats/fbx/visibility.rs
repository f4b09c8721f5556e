//! Which of an FBX scene's meshes are hidden, and which are levels of detail.

use serde_json::{Value, json};

/// The glTF extension that hides a node and everything under it.
pub(super) const VISIBILITY_EXTENSION: &str = "KHR_node_visibility";

/// The node's level, if its parent is a group of levels of detail. The group's first child is the finest.
pub(super) fn level_of_detail(node: &ufbx::Node) -> Option<usize> {
    let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup)?;
    group.children.iter().position(|child| child.element.typed_id == node.element.typed_id)
}

/// Hides each glTF node whose FBX node has a hidden mesh, and returns whether there was any.
///
/// In glTF a hidden node hides its children, which it need not in FBX. So a hidden mesh above a shown one moves to a
/// new child of its node.
pub(super) fn hide_meshes(scene: &ufbx::Scene, nodes: &mut Vec<Value>) -> bool {
    let is_hidden = hidden_nodes(scene);

    // ufbx lists each node after its parent.
    let mut is_above_a_shown_mesh = vec![false; is_hidden.len()];
    for index in (0..is_hidden.len()).rev() {
        let node = &scene.nodes[index];
        if let Some(parent) = &node.parent {
            let shows_a_mesh = node.mesh.is_some() && !is_hidden[index];
            is_above_a_shown_mesh[parent.element.typed_id as usize] |= shows_a_mesh || is_above_a_shown_mesh[index];
        }
    }

    let mut has_hidden_any = false;
    for index in 0..is_hidden.len() {
        if !is_hidden[index] || nodes[index]["mesh"].is_null() {
            continue;
        }
        let holder = if is_above_a_shown_mesh[index] { move_mesh_to_new_child(nodes, index) } else { index };
        nodes[holder]["extensions"] = json!({ VISIBILITY_EXTENSION: { "visible": false } });
        has_hidden_any = true;
    }
    has_hidden_any
}

/// For each node, whether it is hidden: by its own `Visibility` or `Show`, by its display layer, or by its parent.
fn hidden_nodes(scene: &ufbx::Scene) -> Vec<bool> {
    let mut is_hidden = vec![false; scene.nodes.len()];
    for layer in scene.display_layers.iter().filter(|layer| !layer.visible) {
        for node in &layer.nodes {
            is_hidden[node.element.typed_id as usize] = true;
        }
    }

    for (index, node) in scene.nodes.iter().enumerate() {
        let has_hidden_parent = node.parent.as_ref().is_some_and(|parent| is_hidden[parent.element.typed_id as usize]);
        let is_hidden_by_parent = has_hidden_parent && is_on(node, "Visibility Inheritance");
        is_hidden[index] |= !is_on(node, "Visibility") || !is_on(node, "Show") || is_hidden_by_parent;
    }
    is_hidden
}

/// A switch of a node that is on unless the file turns it off.
fn is_on(node: &ufbx::Node, property: &str) -> bool {
    ufbx::find_prop(&node.element.props, property).is_none_or(|switch| switch.value_vec4.x != 0.0)
}

/// Moves the mesh and skin of a node that has children to a new child with the same name, and returns that child.
fn move_mesh_to_new_child(nodes: &mut Vec<Value>, parent: usize) -> usize {
    let child_index = nodes.len();
    let mut child = json!({ "name": nodes[parent]["name"] });
    for member in ["mesh", "skin"] {
        if let Some(value) = nodes[parent].as_object_mut().and_then(|node| node.shift_remove(member)) {
            child[member] = value;
        }
    }
    if let Some(children) = nodes[parent]["children"].as_array_mut() {
        children.push(child_index.into());
    }
    nodes.push(child);
    child_index
}
