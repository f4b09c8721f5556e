//! Converts FBX skins. A skin has a cluster for each bone: its bind matrix and its weights on control points, which
//! are FBX's vertices.

use glam::Mat4;

use super::maths::matrix;
use crate::Result;
use crate::formats::limits::INFLUENCES;
use crate::formats::reading::Reading;
use crate::problem::FbxProblem;
use crate::rig::Influence;
use crate::warning::FileWarning;

/// A mesh's clusters as glTF's joints and weights.
pub(super) struct ConvertedSkin {
    /// The node of each joint.
    pub joints: Vec<u32>,
    pub joint_from_mesh: Vec<Mat4>,
    /// The influences of each control point. Every point has at least one.
    pub influences: Vec<Vec<Influence>>,
}

/// Converts the first of the mesh's skins that has clusters. `None` if there is none, so the mesh is rigid.
pub(super) fn convert(node: &ufbx::Node, mesh: &ufbx::Mesh, reading: &mut Reading) -> Result<Option<ConvertedSkin>> {
    let Some(deformer) = mesh.skin_deformers.iter().find(|deformer| !deformer.clusters.is_empty()) else {
        return Ok(None);
    };

    let name = &node.element.name;
    if mesh.skin_deformers.len() > 1 {
        reading.warn(FileWarning::FbxExtraSkins { mesh: name.to_string(), skin_count: mesh.skin_deformers.len() });
    }
    if deformer.vertices.iter().any(|vertex| vertex.dq_weight > 0.0) {
        reading.warn(FileWarning::FbxDualQuaternions { mesh: name.to_string() });
    }

    let influences = vec![Vec::new(); mesh.num_vertices];
    let mut skin = ConvertedSkin { joints: Vec::new(), joint_from_mesh: Vec::new(), influences };
    for cluster in &deformer.clusters {
        skin.add_cluster(cluster)?;
    }

    let unweighted_count = skin.influences.iter().filter(|influences| influences.is_empty()).count();
    if unweighted_count > 0 {
        reading.warn(FileWarning::FbxUnweighted { mesh: name.to_string(), vertex_count: unweighted_count });
        skin.give_unweighted_points_to(node);
    }

    if skin.joints.len() > usize::from(u16::MAX) {
        return Err(FbxProblem::TooManyJoints.into());
    }
    Ok(Some(skin))
}

impl ConvertedSkin {
    /// Adds one bone's weights.
    fn add_cluster(&mut self, cluster: &ufbx::SkinCluster) -> Result<()> {
        let Some(bone) = &cluster.bone_node else {
            return Ok(());
        };
        let joint = self.joint_of(bone, &cluster.geometry_to_bone);

        for (&point, &weight) in cluster.vertices.iter().zip(cluster.weights.iter()) {
            if weight == 0.0 {
                continue;
            }
            let Some(influences) = self.influences.get_mut(point as usize) else {
                let bone = bone.element.name.to_string();
                return Err(FbxProblem::ClusterVertexOutOfRange { bone, vertex: point }.into());
            };
            INFLUENCES.check(influences.len() + 1)?;
            influences.push(Influence { joint, weight: weight as f32 });
        }
        Ok(())
    }

    /// Weights each control point that has no influence wholly to the mesh's own node.
    fn give_unweighted_points_to(&mut self, mesh_node: &ufbx::Node) {
        let joint = self.joint_of(mesh_node, &mesh_node.geometry_to_node);
        for influences in &mut self.influences {
            if influences.is_empty() {
                influences.push(Influence { joint, weight: 1.0 });
            }
        }
    }

    /// The node's index among the joints. If it is not a joint yet, it is added with `joint_from_mesh`.
    fn joint_of(&mut self, node: &ufbx::Node, joint_from_mesh: &ufbx::Matrix) -> u32 {
        let node = node.element.typed_id;
        if let Some(joint) = self.joints.iter().position(|&known| known == node) {
            return joint as u32;
        }
        self.joints.push(node);
        self.joint_from_mesh.push(matrix(joint_from_mesh));
        self.joints.len() as u32 - 1
    }
}
