//! Warns of the motion in an FBX scene that is not played.

use crate::formats::reading::Reading;
use crate::warning::FileWarning;

/// Warns of vertex caches, constraints, and visibility that a take switches.
pub(super) fn warn_of_unplayed_motion(scene: &ufbx::Scene, reading: &mut Reading) {
    for node in &scene.nodes {
        if node.mesh.as_ref().is_some_and(|mesh| !mesh.cache_deformers.is_empty()) {
            reading.warn(FileWarning::FbxVertexCache { mesh: node.element.name.to_string() });
        }
    }

    let constrained = scene.constraints.iter().filter(|constraint| constraint.active);
    let nodes: Vec<String> = constrained
        .filter_map(|constraint| constraint.node.as_ref())
        .map(|node| node.element.name.to_string())
        .collect();
    if !nodes.is_empty() {
        reading.warn(FileWarning::FbxConstraints { nodes });
    }

    for take in &scene.anim_stacks {
        let properties = take.layers.iter().flat_map(|layer| &layer.anim_props);
        let switched = properties.filter(|property| switches_visibility(property));
        let nodes: Vec<String> = switched.map(|property| property.element.name.to_string()).collect();
        if !nodes.is_empty() {
            reading.warn(FileWarning::FbxVisibilityKeyed { take: take.element.name.to_string(), nodes });
        }
    }
}

/// Whether a property is a node's visibility, with a key that differs from the node's own.
fn switches_visibility(property: &ufbx::AnimProp) -> bool {
    let Some(node) = ufbx::as_node(&property.element) else { return false };
    let mut keys = property.anim_value.curves.iter().flatten().flat_map(|curve| &curve.keyframes);
    property.prop_name == "Visibility" && keys.any(|key| (key.value != 0.0) != node.visible)
}
