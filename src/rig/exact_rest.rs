//! The rest pose in `f64`. Far from the origin, `f32` rounds a position by more than the errors that are measured.

use glam::{DMat4, DVec3, DVec4};

use super::{Mesh, Rig, ScaleInheritance};

impl Rig {
    /// Every vertex of a mesh on this rig's skeleton, in world space.
    pub(crate) fn exact_rest_positions(&self, mesh: &Mesh) -> Vec<DVec3> {
        let world_from_node = self.exact_rest_matrices();
        let mut palette = Vec::new();
        for (&node, joint_from_mesh) in mesh.skin.joints.iter().zip(&mesh.skin.joint_from_mesh) {
            palette.push(world_from_node[node] * joint_from_mesh.as_dmat4());
        }

        let mut positions = Vec::with_capacity(mesh.positions.len());
        for (vertex, influences) in mesh.influences.iter().enumerate() {
            let remainder = mesh.position_remainders.get(vertex).copied().unwrap_or_default();
            let position = mesh.positions[vertex].as_dvec3() + remainder.as_dvec3();

            let mut skinned = DVec4::ZERO;
            for influence in influences {
                skinned += palette[influence.joint as usize] * position.extend(1.0) * f64::from(influence.weight);
            }
            // `w` is the sum of the weights, which rounding keeps from being 1.
            positions.push(skinned.truncate() / skinned.w);
        }
        positions
    }

    fn exact_rest_matrices(&self) -> Vec<DMat4> {
        let skeleton = &self.skeleton;
        let rounded = self.rest_pose();

        let mut world_from_node = vec![DMat4::IDENTITY; skeleton.nodes.len()];
        for &index in skeleton.parents_first() {
            let node = &skeleton.nodes[index];
            let world_from_parent = match node.parent {
                Some(parent) => world_from_node[parent],
                None => skeleton.up_axis.world_from_file().as_dmat4(),
            };
            let exact = world_from_parent * node.parent_from_rest().as_dmat4();

            // Another inheritance changes only the axes, which `f32` holds well enough.
            world_from_node[index] = match node.scale_inheritance {
                ScaleInheritance::Plain => exact,
                _ => DMat4 { w_axis: exact.w_axis, ..rounded.world_from_node[index].as_dmat4() },
            };
        }
        world_from_node
    }
}
