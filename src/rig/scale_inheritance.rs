//! FBX's ways for a node to inherit its parent's scale, of which glTF has only the first.
//!
//! A node's axis scale is its own scale, times any that it inherits axis by axis. Its world matrix is an unscaled
//! matrix followed by that scale.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::{Node, Transform};

/// What a parent's scale does to a node. It always scales the node's offset from the parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ScaleInheritance {
    /// The matrices are multiplied, so an uneven scale shears a turned node.
    #[default]
    Plain,
    /// The node keeps its size: Maya's segment scale compensation.
    Ignored,
    /// The parent's scale along each of its axes applies along the node's same axis.
    ByAxis,
}

/// The parts of each node's world matrix that its children need, if they do not inherit plainly.
#[derive(Clone)]
pub(super) struct ScaleChain {
    links: Vec<ScaleLink>,
}

#[derive(Clone, Copy)]
pub(super) struct ScaleLink {
    world_from_unscaled: Mat4,
    /// The part of `axis_scale` that comes from the node's ancestors.
    pub inherited_scale: Vec3,
    pub axis_scale: Vec3,
}

impl ScaleChain {
    pub fn new(node_count: usize) -> Self {
        let link = ScaleLink { world_from_unscaled: Mat4::IDENTITY, inherited_scale: Vec3::ONE, axis_scale: Vec3::ONE };
        Self { links: vec![link; node_count] }
    }

    pub fn link(&self, node: usize) -> &ScaleLink {
        &self.links[node]
    }

    /// The world matrix of the node at `index`, whose parent must have been placed already.
    pub fn place(&mut self, index: usize, node: &Node, local: Transform, world_from_parent: Mat4) -> Mat4 {
        let mut world_from_base = world_from_parent;
        let mut translation = local.translation;
        let mut inherited_scale = Vec3::ONE;

        if let Some(parent) = node.parent
            && node.scale_inheritance != ScaleInheritance::Plain
        {
            let parent = self.links[parent];
            world_from_base = parent.world_from_unscaled;
            translation *= parent.axis_scale;
            // A node that ignores its parent's scale ignores only the parent's own part of it.
            let ignores_parent = node.scale_inheritance == ScaleInheritance::Ignored;
            inherited_scale = if ignores_parent { parent.inherited_scale } else { parent.axis_scale };
        }

        let world_from_unscaled = world_from_base * Mat4::from_rotation_translation(local.rotation, translation);
        let axis_scale = local.scale * inherited_scale;
        self.links[index] = ScaleLink { world_from_unscaled, inherited_scale, axis_scale };
        world_from_unscaled * Mat4::from_scale(axis_scale)
    }
}
