//! How much of a rig's skin each node moves. An amount of skin is a sum of weights, so a whole vertex is 1.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::names::without_namespace;
use super::{Pose, Rig, Skeleton};

pub(super) struct CarriedSkin {
    /// By node. A bone's includes the rigid meshes that hang from it.
    own: Vec<f32>,
    /// By node, with everything under it.
    in_subtree: Vec<f32>,
    /// The middle of each node's own skin, in the node's space.
    centres: Vec<Vec3>,
    /// By node: whether it is in a second copy of the skeleton, such as one that carries only clothes.
    is_spare: Vec<bool>,
    total: f32,
}

impl CarriedSkin {
    pub fn of(rig: &Rig) -> Self {
        let skeleton = &rig.skeleton;
        let rest = rig.rest_pose();
        let mut own = vec![0.0; skeleton.nodes.len()];
        let mut position_sums = vec![Vec3::ZERO; skeleton.nodes.len()];
        for mesh in rig.all_meshes() {
            let positions = mesh.posed_positions(&rest);
            for vertex in mesh.drawn_vertices() {
                for influence in mesh.influences.of(vertex) {
                    own[mesh.node_of(influence)] += influence.weight;
                    position_sums[mesh.node_of(influence)] += influence.weight * positions[vertex];
                }
            }
        }

        let total = own.iter().sum();
        let mut in_subtree = own.clone();
        for &node in skeleton.parents_first().iter().rev() {
            let Some(parent) = skeleton.parent(node) else { continue };
            in_subtree[parent] += in_subtree[node];
            if !skeleton.nodes[node].is_bone && skeleton.nodes[parent].is_bone {
                own[parent] += own[node];
                let sum = position_sums[node];
                position_sums[parent] += sum;
            }
        }

        let centre_of = |node: usize| {
            let centre = rest.world_from_node[node].inverse().transform_point3(position_sums[node] / own[node]);
            if centre.is_finite() { centre } else { Vec3::ZERO }
        };
        let centres = (0..own.len()).map(centre_of).collect();
        let is_spare = spare_bones(skeleton, &own);
        Self { own, in_subtree, centres, is_spare, total }
    }

    /// Whether the rig draws nothing, as a file of clips alone.
    pub fn is_empty(&self) -> bool {
        self.total == 0.0
    }

    /// The share of all the skin that this node moves itself.
    pub fn own_share(&self, node: usize) -> f32 {
        if self.is_empty() { 0.0 } else { self.own[node] / self.total }
    }

    /// Whether moving this node moves any skin. In a rig that has none, every node counts.
    pub fn is_moved_by(&self, node: usize) -> bool {
        self.is_empty() || self.in_subtree[node] > 0.0
    }

    /// The middle of the node's own skin in a pose, if it has any.
    pub fn centre(&self, node: usize, pose: &Pose) -> Option<Vec3> {
        (self.own[node] > 0.0).then(|| pose.world_from_node[node].transform_point3(self.centres[node]))
    }

    pub fn is_spare(&self, node: usize) -> bool {
        self.is_spare[node]
    }
}

/// Marks each bone that has a namesake in another tree of bones, of which more bones carry skin.
fn spare_bones(skeleton: &Skeleton, own: &[f32]) -> Vec<bool> {
    let mut top_of: Vec<usize> = (0..own.len()).collect();
    let mut skinned_count_by_top = vec![0; own.len()];
    for bone in skeleton.bones() {
        if let Some(parent) = skeleton.parent(bone).filter(|&parent| skeleton.nodes[parent].is_bone) {
            top_of[bone] = top_of[parent];
        }
        skinned_count_by_top[top_of[bone]] += usize::from(own[bone] > 0.0);
    }

    let name_of = |bone: usize| without_namespace(&skeleton.nodes[bone].name);
    let mut best_top_by_name = FxHashMap::<&str, usize>::default();
    for bone in skeleton.bones().filter(|&bone| !name_of(bone).is_empty()) {
        let best_top = best_top_by_name.entry(name_of(bone)).or_insert(top_of[bone]);
        if skinned_count_by_top[top_of[bone]] > skinned_count_by_top[*best_top] {
            *best_top = top_of[bone];
        }
    }

    let mut is_spare = vec![false; own.len()];
    for bone in skeleton.bones() {
        is_spare[bone] = best_top_by_name.get(name_of(bone)).is_some_and(|&best_top| best_top != top_of[bone]);
    }
    is_spare
}
