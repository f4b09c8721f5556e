//! Finds skinned meshes that do not lie on the bones that move them, as after a wrong bind pose or unit.
//!
//! A bone's patch is the drawn vertices of one mesh that have it as their dominant bone.

use std::collections::BTreeMap;

use super::{Mesh, Pose, Rig};
use crate::geometry::Bounds;

/// A patch nearer to its bone than this share of the rig's longest side is on it, however small the patch is.
const NEAR_SHARE: f32 = 0.15;

/// A mesh on fewer bones may be a hat or a lantern, which is rightly some way from its bone.
const FEWEST_BONES_OF_A_BODY: usize = 3;

/// A mesh that is away from its bones.
pub(crate) struct MeshOffSkeleton {
    /// An index into the rig's meshes.
    pub mesh: usize,
    /// How many of its vertices are in patches that are off their bones.
    pub vertex_count: usize,
    /// The mean, over those vertices, of the distance from the bone to the box round its patch. In world units.
    pub distance: f32,
}

#[derive(Default)]
struct Patch {
    bounds: Bounds,
    vertex_count: usize,
}

/// The skinned meshes that have most of their vertices away from their bones in the rest pose.
pub(crate) fn meshes_off_skeleton(rig: &Rig) -> Vec<MeshOffSkeleton> {
    let rest = rig.rest_pose();
    let skeleton_length = Bounds::of(rig.skeleton.bones().map(|bone| rest.position(bone))).size().max_element();

    let mut found = Vec::new();
    for (index, mesh) in rig.meshes.iter().enumerate().filter(|(_, mesh)| mesh.skinned) {
        let patches = patches_by_bone(mesh, &rest);
        let mesh_bounds = patches.values().fold(Bounds::default(), |bounds, patch| bounds.union(patch.bounds));
        let longest_side = skeleton_length.max(mesh_bounds.size().max_element());
        let near_distance =
            if patches.len() < FEWEST_BONES_OF_A_BODY { longest_side } else { NEAR_SHARE * longest_side };

        let mut vertex_count = 0;
        let mut distance_sum = 0.0;
        for (&bone, patch) in &patches {
            let distance = patch.bounds.distance_to(rest.position(bone));
            if distance > near_distance {
                vertex_count += patch.vertex_count;
                distance_sum += distance * patch.vertex_count as f32;
            }
        }

        let drawn_count: usize = patches.values().map(|patch| patch.vertex_count).sum();
        if 2 * vertex_count > drawn_count {
            found.push(MeshOffSkeleton { mesh: index, vertex_count, distance: distance_sum / vertex_count as f32 });
        }
    }
    found
}

fn patches_by_bone(mesh: &Mesh, pose: &Pose) -> BTreeMap<usize, Patch> {
    let positions = mesh.posed_positions(pose);
    let mut patches = BTreeMap::<usize, Patch>::new();
    for vertex in mesh.drawn_vertices() {
        let patch = patches.entry(mesh.dominant_node(vertex)).or_default();
        patch.bounds = patch.bounds.with(positions[vertex]);
        patch.vertex_count += 1;
    }
    patches
}
