//! Rewrites the nodes of a rig that does not inherit its scales as glTF does.

use serde_json::{Value, json};

use crate::formats::gltf::json::{as_index, list_mut};
use crate::formats::gltf::notes::{NodeNotes, read_notes, write_notes};
use crate::rig::{Node, Rig, ScaleInheritance};

/// Removes from the nodes of `source` the notes that they do not inherit plainly.
pub(super) fn remove_inheritance_notes(source: &mut Value) {
    for node in list_mut(source, "/nodes") {
        let notes: NodeNotes = read_notes(&node["extras"]);
        if notes.scale_inheritance != ScaleInheritance::Plain {
            write_notes(node, &NodeNotes { scale_inheritance: ScaleInheritance::Plain, ..notes });
        }
    }
}

/// Gives the nodes of `source`, from which `rig` was read, the transforms in `plain_nodes`. Adds each node that
/// `plain_nodes` has put between a node and its parent.
pub(super) fn write_plain_nodes(source: &mut Value, rig: &Rig, plain_nodes: &[Node]) {
    let Value::Array(nodes) = &mut source["nodes"] else { return };
    for added in &plain_nodes[nodes.len()..] {
        nodes.push(json!({ "name": added.name, "translation": added.rest.translation, "scale": added.rest.scale }));
    }

    for (index, original) in rig.skeleton.nodes.iter().enumerate() {
        let plain = &plain_nodes[index];
        if plain.rest != original.rest {
            nodes[index]["translation"] = json!(plain.rest.translation);
            nodes[index]["scale"] = json!(plain.rest.scale);
        }

        if let (Some(parent), Some(added)) = (original.parent, plain.parent)
            && added != parent
        {
            nodes[added]["children"] = json!([index]);
            for child in list_mut(&mut nodes[parent], "/children") {
                if as_index(child) == Some(index) {
                    *child = added.into();
                }
            }
        }
    }
}
