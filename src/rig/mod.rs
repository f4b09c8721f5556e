//! A rig as plain data: a skeleton of nodes, the meshes that it draws, and its clips.

mod clip;
pub(crate) mod findings;
mod influences;
pub(crate) mod inspect;
mod material;
mod merge;
mod mesh;
mod pose;
pub(crate) mod retarget;
mod skeleton;

use std::sync::OnceLock;

pub use clip::Clip;
pub(crate) use clip::{Channel, FRAMES_PER_SECOND, Interpolation, Property, measured_seconds, unit_rotation};
pub(crate) use influences::{Influence, Influences};
pub(crate) use material::{Image, Material};
pub(crate) use merge::merge_meshes;
pub use mesh::Mesh;
pub(crate) use mesh::{Morph, Skin, drawn_bounds, skin_point};
pub use pose::Pose;
pub(crate) use pose::Poser;
pub use skeleton::Skeleton;
pub(crate) use skeleton::{Node, Transform};

use crate::geometry::Bounds;
use crate::text::listed;
use crate::{Error, Result};

/// A character as a file describes it. World space is right-handed and Y-up.
#[derive(Clone, Debug)]
pub struct Rig {
    pub(crate) skeleton: Skeleton,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) materials: Vec<Material>,
    pub(crate) images: Vec<Image>,
    /// The left and right foot nodes, where the file has a humanoid map.
    pub(crate) mapped_feet: [Option<usize>; 2],
    /// Metres in one world unit. It scales figures and tolerances, never positions.
    pub(crate) metres_per_unit: f32,
    rest_bounds: OnceLock<Bounds>,
}

impl Rig {
    pub(crate) fn new(skeleton: Skeleton, meshes: Vec<Mesh>, clips: Vec<Clip>) -> Self {
        Self {
            skeleton,
            meshes,
            clips,
            materials: Vec::new(),
            images: Vec::new(),
            mapped_feet: [None; 2],
            metres_per_unit: 1.0,
            rest_bounds: OnceLock::new(),
        }
    }

    /// Every node of the file, in the file's order.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Every drawn primitive.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The nodes' own transforms, with default morph weights.
    pub fn rest_pose(&self) -> Pose {
        self.pose_or_rest(None, 0.0)
    }

    /// The pose at `seconds` into one of this rig's clips, held at the ends.
    pub fn pose(&self, clip: &Clip, seconds: f32) -> Pose {
        self.pose_or_rest(Some(clip), seconds)
    }

    pub(crate) fn pose_or_rest(&self, clip: Option<&Clip>, seconds: f32) -> Pose {
        Poser::whole(&self.skeleton).into_pose(clip, seconds)
    }

    /// The pose that the skins were bound in, placed where the rig stands at rest. Where skins
    /// disagree the first wins, and nodes in no skin follow their parents.
    pub(crate) fn bind_pose(&self) -> Pose {
        let mut pose = self.rest_pose();
        let rest = pose.world_from_node.clone();
        let mut bound = vec![None; rest.len()];
        for skin in self.meshes.iter().filter(|mesh| mesh.skinned).map(|mesh| &mesh.skin) {
            let top = (0..skin.joints.len()).min_by_key(|&slot| self.skeleton.depth(skin.joints[slot])).unwrap_or(0);
            let world_from_mesh = bound[skin.joints[top]].unwrap_or(rest[skin.joints[top]]) * skin.joint_from_mesh[top];
            for (&joint, joint_from_mesh) in skin.joints.iter().zip(&skin.joint_from_mesh) {
                bound[joint] = bound[joint]
                    .or(Some(world_from_mesh * joint_from_mesh.inverse()).filter(|matrix| matrix.is_finite()));
            }
        }
        for &node in self.skeleton.parents_first() {
            let Node { parent, .. } = self.skeleton.nodes[node];
            let follows = parent.map_or(rest[node], |parent| {
                pose.world_from_node[parent] * self.skeleton.nodes[node].parent_from_rest()
            });
            pose.world_from_node[node] = bound[node].unwrap_or(follows);
        }
        pose
    }

    /// The box round the drawn rest pose, or round the bones where nothing is drawn.
    pub(crate) fn rest_bounds(&self) -> Bounds {
        *self.rest_bounds.get_or_init(|| {
            let rest = self.rest_pose();
            let drawn = drawn_bounds(&self.meshes, &rest);
            if drawn.is_empty() { Bounds::of(self.skeleton.bones().map(|bone| rest.position(bone))) } else { drawn }
        })
    }

    /// The rest pose's height, in world units.
    pub(crate) fn height(&self) -> f32 {
        self.rest_bounds().size().y
    }

    pub(crate) fn mm_per_unit(&self) -> f32 {
        1000.0 * self.metres_per_unit
    }

    /// Primitives may share a vertex buffer, so only the vertices that each one draws are counted.
    pub(crate) fn drawn_vertex_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.drawn_vertices().count()).sum()
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.triangles.len()).sum()
    }

    /// Names a frame of a clip; `None` is the rest pose.
    pub(crate) fn moment_name(&self, clip: Option<usize>, seconds: f32) -> String {
        clip.map_or("the rest pose".into(), |clip| format!("{} at {seconds:.3} s", self.clips[clip].name))
    }

    /// Empty where the mesh has no material.
    pub(crate) fn material_name(&self, mesh: &Mesh) -> &str {
        mesh.material.map_or("", |material| &self.materials[material].name)
    }

    /// The index of the clip with this name or, failing that, this number.
    pub(crate) fn find_clip(&self, name_or_index: &str) -> Result<usize> {
        let by_name = self.clips.iter().position(|clip| clip.name == name_or_index);
        by_name.or(name_or_index.parse().ok().filter(|&index| index < self.clips.len())).ok_or_else(|| {
            let clips = listed(self.clips.iter().map(Clip::name));
            Error::setting(
                format!("there is no clip \"{name_or_index}\""),
                format!("Give a name or an index from 0. The clips are: {clips}."),
            )
        })
    }
}
