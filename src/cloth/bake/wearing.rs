//! Puts a mesh from another file on a rig, so that the rig's clips move it.

use std::sync::Arc;

use glam::Mat4;

use super::anchors::nearest_anchors;
use crate::rig::node_matching::match_nodes;
use crate::rig::{Frames, Influences, Mesh, Rig, Skin};

/// Where a worn mesh's weights came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WeightSource {
    /// Its own skin, whose bones the rig has too.
    OwnSkin,
    /// The nearest place on the body.
    Body,
}

pub(crate) struct Worn {
    pub mesh: Mesh,
    pub weight_source: WeightSource,
}

/// `garment`, a mesh of `owner`, as a mesh of `wearer` that lies in the same place at rest. It keeps its weights if the
/// wearer has all their bones, and otherwise takes those of `body`, a mesh of the wearer. Its morph targets stay at
/// their defaults.
pub(crate) fn wear(garment: &Mesh, owner: &Rig, wearer: &Rig, body: &Mesh) -> Worn {
    let owner_rest = owner.rest_pose();
    let wearer_rest = wearer.rest_pose();

    // The mesh's own space becomes the world's, so only the skin has to undo the wearer's rest pose.
    let positions = garment.posed_positions(&owner_rest);
    let mut position_remainders = Vec::with_capacity(positions.len());
    for (exact, rounded) in owner.exact_rest_positions(garment).into_iter().zip(&positions) {
        position_remainders.push((exact - rounded.as_dvec3()).as_vec3());
    }
    let Frames { normals, tangents } = garment.world_frames(&owner_rest);

    let mut weight_source = WeightSource::OwnSkin;
    let mut influences = garment.influences.clone();
    let joints = matching_joints(garment, owner, wearer).unwrap_or_else(|| {
        weight_source = WeightSource::Body;
        influences = Influences::default();
        for anchor in nearest_anchors(&positions, &body.posed_positions(&wearer_rest), &body.triangles) {
            let fallback_joint = 0;
            influences.push(anchor.influences(body), fallback_joint);
        }
        body.skin.joints.clone()
    });

    let undo_rest = |&node: &usize| {
        let node_from_world = wearer_rest.world_from_node[node].inverse();
        if node_from_world.is_finite() { node_from_world } else { Mat4::IDENTITY }
    };
    let skin = Skin { joint_from_mesh: joints.iter().map(undo_rest).collect(), joints };

    let mesh = Mesh {
        name: garment.name.clone(),
        label: garment.label.clone(),
        node: body.node,
        positions,
        position_remainders,
        normals: Some(normals),
        tangents: Some(tangents),
        triangles: garment.triangles.clone(),
        skinned: true,
        skin: Arc::new(skin),
        influences,
        ..Mesh::default()
    };
    Worn { mesh, weight_source }
}

/// The wearer's node for each joint of a skinned garment. `None` if it is rigid, or the wearer lacks a bone that it is
/// weighted to.
fn matching_joints(garment: &Mesh, owner: &Rig, wearer: &Rig) -> Option<Vec<usize>> {
    let wearer_node_of = match_nodes(&owner.skeleton, &wearer.skeleton, |_| true);
    let mut influences = garment.influences.iter().flatten();
    if !garment.skinned || !influences.all(|influence| wearer_node_of[garment.node_of(influence)].is_some()) {
        return None;
    }
    // A joint with no match has no weight, so any node will do for it.
    Some(garment.skin.joints.iter().map(|&node| wearer_node_of[node].unwrap_or(0)).collect())
}
