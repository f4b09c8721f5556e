//! Makes the clips and VRM settings that name a node or a mesh apply to its sections too.
//!
//! A binding is an entry in a VRM list that names a node or a mesh.

use serde_json::Value;

use crate::formats::gltf::json::{as_index, list_mut, members_mut};

/// The index of a node or mesh in the source, and the index of a copy that draws one of its sections in the export.
/// They are equal where the section took over the source's index.
#[derive(Clone, Copy)]
pub(super) struct IndexCopy {
    pub source: usize,
    pub copy: usize,
}

/// Repeats for the copies every morph channel, VRM expression and VRM first-person flag of the source node or mesh.
pub(super) fn share_morph_bindings(root: &mut Value, node: IndexCopy, mesh: IndexCopy) {
    share_morph_channels(root, node);
    share_pointer_channels(root, "nodes", node);
    share_pointer_channels(root, "meshes", mesh);

    // VRM 0.x names meshes.
    for group in list_mut(root, "/extensions/VRM/blendShapeMaster/blendShapeGroups") {
        repeat_bindings(group.get_mut("binds"), "mesh", mesh);
    }
    repeat_bindings(root.pointer_mut("/extensions/VRM/firstPerson/meshAnnotations"), "mesh", mesh);

    // VRM 1.0 names nodes, and groups its expressions as preset and custom.
    for (_, group) in members_mut(root, "/extensions/VRMC_vrm/expressions") {
        for (_, expression) in members_mut(group, "") {
            repeat_bindings(expression.get_mut("morphTargetBinds"), "node", node);
        }
    }
    repeat_bindings(root.pointer_mut("/extensions/VRMC_vrm/firstPerson/meshAnnotations"), "node", node);
}

/// Repeats each of the source node's morph weight channels for its copy. Other channels need no repeat, since the
/// copy is a child of the source node and follows its transform.
fn share_morph_channels(root: &mut Value, node: IndexCopy) {
    if node.copy == node.source {
        return;
    }
    for animation in list_mut(root, "/animations") {
        let Some(Value::Array(channels)) = animation.get_mut("channels") else { continue };

        let mut repeats = Vec::new();
        for channel in channels.iter() {
            let target = &channel["target"];
            if as_index(&target["node"]) == Some(node.source) && target["path"] == "weights" {
                let mut repeat = channel.clone();
                repeat["target"]["node"] = node.copy.into();
                repeats.push(repeat);
            }
        }
        channels.extend(repeats);
    }
}

/// Repeats for the copy each `KHR_animation_pointer` channel that keys morph weights of the source, an item of `list`.
fn share_pointer_channels(root: &mut Value, list: &str, index: IndexCopy) {
    const POINTER: &str = "/target/extensions/KHR_animation_pointer/pointer";
    if index.copy == index.source {
        return;
    }
    let source_weights = format!("/{list}/{}/weights", index.source);

    for animation in list_mut(root, "/animations") {
        let Some(Value::Array(channels)) = animation.get_mut("channels") else { continue };

        let mut repeats = Vec::new();
        for channel in channels.iter() {
            let pointer = channel.pointer(POINTER).and_then(Value::as_str).unwrap_or_default();
            let Some(morph) = pointer.strip_prefix(&source_weights) else { continue };

            let mut repeat = channel.clone();
            if let Some(pointer) = repeat.pointer_mut(POINTER) {
                *pointer = format!("/{list}/{}/weights{morph}", index.copy).into();
            }
            repeats.push(repeat);
        }
        channels.extend(repeats);
    }
}

/// For each binding in the list whose `member` names the source, appends one that names the copy.
fn repeat_bindings(bindings: Option<&mut Value>, member: &str, index: IndexCopy) {
    let Some(Value::Array(bindings)) = bindings else { return };
    if index.copy == index.source {
        return;
    }

    let mut repeats = Vec::new();
    for binding in bindings.iter() {
        if as_index(&binding[member]) == Some(index.source) {
            let mut repeat = binding.clone();
            repeat[member] = index.copy.into();
            repeats.push(repeat);
        }
    }
    bindings.extend(repeats);
}
