//! Poses: a world matrix for every node.

use glam::{Mat4, Quat, Vec3};

use super::clip::unit_rotation;
use super::{Clip, Property, Skeleton, Transform};

/// Where a rig's nodes are at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub(crate) world_from_node: Vec<Mat4>,
    /// The morph weights that a clip sets, by node. Other nodes keep their defaults.
    pub(crate) morph_weights: Vec<(usize, Vec<f32>)>,
}

impl Pose {
    /// Each node's world matrix, by node index.
    pub fn world_from_node(&self) -> &[Mat4] {
        &self.world_from_node
    }

    /// Moves the whole rig.
    pub fn transform(&mut self, moved_from_world: Mat4) {
        self.world_from_node.iter_mut().for_each(|matrix| *matrix = moved_from_world * *matrix);
    }

    pub(crate) fn position(&self, node: usize) -> Vec3 {
        self.world_from_node[node].w_axis.truncate()
    }

    pub(crate) fn morph_weights_of(&self, node: usize) -> Option<&[f32]> {
        self.morph_weights.iter().find(|(morphed, _)| *morphed == node).map(|(_, weights)| weights.as_slice())
    }

    /// Turns `root` and all under it about its own position, by a world-space rotation.
    pub(crate) fn turn(&mut self, skeleton: &Skeleton, root: usize, rotation: Quat) {
        let pivot = self.position(root);
        let turn = Mat4::from_rotation_translation(rotation, pivot - rotation * pivot);
        skeleton.subtree(root).iter().for_each(|&node| self.world_from_node[node] = turn * self.world_from_node[node]);
    }
}

/// Poses some or all of a skeleton again and again, reusing its buffers.
#[derive(Clone)]
pub(crate) struct Poser<'a> {
    skeleton: &'a Skeleton,
    wanted: Vec<bool>,
    /// The wanted nodes, parents first.
    order: Vec<usize>,
    /// The local transform of each node that the clip moves.
    moved: Vec<Option<Transform>>,
    pose: Pose,
}

impl<'a> Poser<'a> {
    pub fn whole(skeleton: &'a Skeleton) -> Self {
        Self::of_nodes(skeleton, 0..skeleton.nodes.len())
    }

    /// Poses only these nodes and their ancestors; the others' matrices mean nothing.
    pub fn of_nodes(skeleton: &'a Skeleton, nodes: impl IntoIterator<Item = usize>) -> Self {
        let count = skeleton.nodes.len();
        let mut wanted = vec![false; count];
        for node in nodes {
            for ancestor in skeleton.lineage(node) {
                if std::mem::replace(&mut wanted[ancestor], true) {
                    break;
                }
            }
        }
        let order = skeleton.parents_first().iter().copied().filter(|&node| wanted[node]).collect();
        Self {
            skeleton,
            wanted,
            order,
            moved: vec![None; count],
            pose: Pose { world_from_node: vec![Mat4::IDENTITY; count], morph_weights: Vec::new() },
        }
    }

    /// The pose at `seconds` into `clip`, or the rest pose.
    pub fn at(&mut self, clip: Option<&Clip>, seconds: f32) -> &Pose {
        self.pose.morph_weights.clear();
        for channel in
            clip.iter().flat_map(|clip| &clip.channels).filter(|channel| self.wanted.get(channel.node) == Some(&true))
        {
            if channel.property == Property::MorphWeights {
                let mut weights = vec![0.0; channel.width()];
                channel.sample(seconds, &mut weights);
                self.pose.morph_weights.push((channel.node, weights));
                continue;
            }
            let local = self.moved[channel.node].get_or_insert(self.skeleton.nodes[channel.node].rest);
            let mut value = [0.0; 4];
            channel.sample(seconds, &mut value[..if channel.property == Property::Rotation { 4 } else { 3 }]);
            match channel.property {
                Property::Translation => local.translation = Vec3::from_slice(&value),
                Property::Scale => local.scale = Vec3::from_slice(&value),
                _ => local.rotation = unit_rotation(&value),
            }
        }
        let world = &mut self.pose.world_from_node;
        for &index in &self.order {
            let node = &self.skeleton.nodes[index];
            let local = self.moved[index].take().map_or_else(|| node.parent_from_rest(), |moved| moved.matrix());
            world[index] = node.parent.map_or(local, |parent| world[parent] * local);
        }
        &self.pose
    }

    pub fn into_pose(mut self, clip: Option<&Clip>, seconds: f32) -> Pose {
        self.at(clip, seconds);
        self.pose
    }
}
