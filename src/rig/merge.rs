//! Joins primitives into one mesh.

use std::sync::Arc;

use super::{Influence, Mesh, Morph, Skin, VertexOffset};

/// Several primitives as one mesh, with their vertices in order. `None` if there are no parts. Joining two or more
/// leaves out their UVs, colours and materials.
pub(crate) fn merge_meshes(parts: &[&Mesh]) -> Option<Mesh> {
    let first = *parts.first()?;
    if parts.len() == 1 {
        return Some(first.clone());
    }

    let mut merged = Mesh {
        name: first.name.clone(),
        label: first.name.clone(),
        node: first.node,
        skinned: first.skinned,
        morphs: empty_shared_morphs(parts),
        ..Mesh::default()
    };
    for part in parts {
        let first_vertex = merged.positions.len() as u32;
        append_surface(&mut merged, part, first_vertex);
        append_skin(&mut merged, part);
        for (morph, part_morph) in merged.morphs.iter_mut().zip(&part.morphs) {
            append_offsets(&mut morph.position_offsets, &part_morph.position_offsets, first_vertex);
            append_offsets(&mut morph.normal_offsets, &part_morph.normal_offsets, first_vertex);
        }
    }
    Some(merged)
}

/// The merged mesh's morph targets, with no offsets yet. Morph weights belong to a node, so there are none unless all
/// the parts are on one node and have the same number of targets.
fn empty_shared_morphs(parts: &[&Mesh]) -> Vec<Morph> {
    let first = parts[0];
    let are_shared = parts.iter().all(|part| part.node == first.node && part.morphs.len() == first.morphs.len());
    if !are_shared {
        return Vec::new();
    }
    first.morphs.iter().map(|morph| Morph { default_weight: morph.default_weight, ..Morph::default() }).collect()
}

/// Appends the part's positions, normals, tangents and triangles. Its vertex 0 becomes `first_vertex`.
fn append_surface(merged: &mut Mesh, part: &Mesh, first_vertex: u32) {
    let normals = part.normals_or_computed();
    let tangents = part.tangents_or_computed(&normals);
    merged.positions.extend_from_slice(&part.positions);
    merged.normals.get_or_insert_default().extend_from_slice(&normals);
    merged.tangents.get_or_insert_default().extend_from_slice(&tangents);

    for corners in &part.triangles {
        merged.triangles.push(corners.map(|vertex| first_vertex + vertex));
    }
}

/// Appends the part's joints and influences. A bone that several parts use becomes several joints.
fn append_skin(merged: &mut Mesh, part: &Mesh) {
    let skin: &mut Skin = Arc::make_mut(&mut merged.skin);
    let first_joint = skin.joints.len() as u32;
    skin.joints.extend_from_slice(&part.skin.joints);
    skin.joint_from_mesh.extend_from_slice(&part.skin.joint_from_mesh);

    for influences in part.influences.iter() {
        let renumbered =
            influences.iter().map(|&Influence { joint, weight }| Influence { joint: first_joint + joint, weight });
        merged.influences.push_exact(renumbered);
    }
}

fn append_offsets(offsets: &mut Arc<[VertexOffset]>, part_offsets: &[VertexOffset], first_vertex: u32) {
    let mut joined = offsets.to_vec();
    for &VertexOffset { vertex, offset } in part_offsets {
        joined.push(VertexOffset { vertex: first_vertex + vertex, offset });
    }
    *offsets = joined.into();
}
