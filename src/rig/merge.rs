//! Joins primitives into one mesh.

use std::sync::Arc;

use glam::Vec3;

use super::{Influence, Mesh, Morph, Skin};

/// Several primitives as one mesh, with their vertices in order.
pub(crate) fn merge_meshes(parts: &[&Mesh]) -> Option<Mesh> {
    let (&first, rest) = parts.split_first()?;
    if rest.is_empty() {
        return Some(first.clone());
    }
    let (mut skin, mut normals, mut tangents) = (Skin::default(), Vec::new(), Vec::new());
    let mut merged = Mesh {
        name: first.name.clone(),
        label: first.name.clone(),
        node: first.node,
        skinned: first.skinned,
        ..Mesh::default()
    };
    // Morph weights belong to a node, so only one node's targets can be merged.
    let target_count = if rest.iter().all(|part| part.node == first.node && part.morphs.len() == first.morphs.len()) {
        first.morphs.len()
    } else {
        0
    };
    merged.morphs = first.morphs[..target_count]
        .iter()
        .map(|morph| Morph { default_weight: morph.default_weight, ..Morph::default() })
        .collect();
    for part in parts {
        let (first_vertex, first_joint) = (merged.positions.len() as u32, skin.joints.len() as u32);
        let own_normals = part.normals_or_computed();
        tangents.extend_from_slice(&part.tangents_or_computed(&own_normals));
        normals.extend_from_slice(&own_normals);
        merged.positions.extend(&part.positions);
        merged.triangles.extend(part.triangles.iter().map(|corners| corners.map(|vertex| vertex + first_vertex)));
        skin.joints.extend(&part.skin.joints);
        skin.joint_from_mesh.extend(&part.skin.joint_from_mesh);
        part.influences.iter().for_each(|own| {
            merged.influences.push_exact(own.iter().map(|own| Influence { joint: own.joint + first_joint, ..*own }))
        });
        let append = |all: &[(u32, Vec3)], own: &[(u32, Vec3)]| {
            all.iter().copied().chain(own.iter().map(|&(vertex, offset)| (vertex + first_vertex, offset))).collect()
        };
        for (all, own) in merged.morphs.iter_mut().zip(&part.morphs) {
            (all.position_offsets, all.normal_offsets) = (
                append(&all.position_offsets, &own.position_offsets),
                append(&all.normal_offsets, &own.normal_offsets),
            );
        }
    }
    Some(Mesh { normals: Some(normals), tangents: Some(tangents), skin: Arc::new(skin), ..merged })
}
