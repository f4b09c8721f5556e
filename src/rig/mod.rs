//! A rig as plain data: a skeleton of nodes, the meshes that it draws, and its clips.

mod bind_pose;
mod carried_skin;
mod channel;
mod clip;
mod clip_patterns;
pub(crate) mod detail;
mod exact_rest;
pub(crate) mod findings;
mod frame_rate;
mod hand_pose;
pub(crate) mod humanoid;
mod influences;
pub(crate) mod inspect;
mod material;
mod merge;
mod mesh;
mod mesh_choice;
mod morph_weights;
pub(crate) mod names;
pub(crate) mod node_matching;
mod off_skeleton;
pub(crate) mod plain_scales;
mod pose;
pub(crate) mod resampling;
pub(crate) mod retarget;
mod scale_inheritance;
pub(crate) mod sight;
mod skeleton;
pub(crate) mod sweep;
pub(crate) mod test_clips;
pub(crate) mod travel;
mod up_axis;
pub(crate) mod weight_faults;

use std::sync::{Arc, OnceLock};

use glam::Vec3;

pub(crate) use channel::{Channel, Interpolation, Property, unit_rotation};
pub use clip::Clip;
pub(crate) use clip::{FRAMES_PER_SECOND, marked_name, measured_seconds};
pub(crate) use clip_patterns::ClipFrame;
pub use findings::{Finding, FindingKind, findings};
pub(crate) use hand_pose::{HandPose, own_axes};
pub(crate) use influences::{Influence, Influences, normalise, reweigh};
pub(crate) use material::{Image, Material, Wrap, Wraps};
pub(crate) use merge::merge_meshes;
pub use mesh::Mesh;
pub(crate) use mesh::{
    Directions, DrawState, Frames, Morph, Skin, VertexOffset, drawn_bounds, skin_point, transform_normal,
};
pub use morph_weights::MorphWeight;
pub use pose::Pose;
pub(crate) use pose::{Moment, Poser};
pub use retarget::{BonePair, ClipMatch};
pub(crate) use scale_inheritance::ScaleInheritance;
pub use skeleton::Skeleton;
pub(crate) use skeleton::{Node, Transform};
pub use up_axis::UpAxis;
pub(crate) use up_axis::apparent_up_axis;

use crate::Result;
use crate::geometry::Bounds;
use crate::problem::RigProblem;
use crate::text::parse_index;

/// A character as a file describes it. World space is right-handed and Y-up.
#[derive(Clone, Debug)]
pub struct Rig {
    pub(crate) skeleton: Skeleton,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) hidden_meshes: Vec<Mesh>,
    /// In order, from the finest. Empty unless the file has several.
    pub(crate) levels_of_detail: Vec<usize>,
    /// The one of those levels that is drawn.
    pub(crate) level_of_detail: Option<usize>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) materials: Vec<Material>,
    pub(crate) images: Vec<Image>,
    /// The file's humanoid map, where it has one.
    pub(crate) mapped_roles: humanoid::Roles,
    /// In a file with no mesh, a skin that still tells the pose that the skeleton was bound in.
    pub(crate) unused_skin: Option<Arc<Skin>>,
    /// Whether the file is a sectioned export.
    pub(crate) is_sectioned: bool,
    /// Metres in one world unit. It scales figures and tolerances, never positions.
    pub(crate) metres_per_unit: f32,
    rest_bounds: OnceLock<Bounds>,
}

impl Rig {
    pub(crate) fn new(skeleton: Skeleton, meshes: Vec<Mesh>, clips: Vec<Clip>) -> Self {
        Self {
            skeleton,
            meshes,
            hidden_meshes: Vec::new(),
            levels_of_detail: Vec::new(),
            level_of_detail: None,
            clips,
            materials: Vec::new(),
            images: Vec::new(),
            mapped_roles: humanoid::Roles::default(),
            unused_skin: None,
            is_sectioned: false,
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

    /// The primitives that are not drawn, and that no figure counts: those that the file hides, and those of other
    /// levels of detail.
    pub fn hidden_meshes(&self) -> &[Mesh] {
        &self.hidden_meshes
    }

    /// The clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The nodes' own transforms, with default morph weights.
    pub fn rest_pose(&self) -> Pose {
        self.pose_or_rest(None, 0.0)
    }

    /// The pose at `seconds` into one of this rig's clips. Outside the clip, its first or last keys are held.
    pub fn pose(&self, clip: &Clip, seconds: f32) -> Pose {
        self.pose_or_rest(Some(clip), seconds)
    }

    /// The pose at `seconds` into a clip; `None` is the rest pose.
    pub(crate) fn pose_or_rest(&self, clip: Option<&Clip>, seconds: f32) -> Pose {
        Poser::whole(&self.skeleton).into_pose(clip, seconds)
    }

    /// Turns the whole rig, so that this axis of the file's world points up.
    pub(crate) fn set_up_axis(&mut self, axis: UpAxis) {
        if axis != self.skeleton.up_axis {
            self.skeleton.up_axis = axis;
            self.rest_bounds.take();
        }
    }

    /// The box round the drawn rest pose, or round the bones where nothing is drawn.
    pub(crate) fn rest_bounds(&self) -> Bounds {
        *self.rest_bounds.get_or_init(|| {
            let rest = self.rest_pose();
            let drawn = drawn_bounds(&self.meshes, &rest);
            if drawn.is_empty() { Bounds::of(self.skeleton.bones().map(|bone| rest.position(bone))) } else { drawn }
        })
    }

    /// The rest pose's size along whichever axis it is greatest, in world units.
    pub(crate) fn longest_side(&self) -> f32 {
        self.rest_bounds().size().max_element()
    }

    /// The rest pose's height, in world units.
    pub(crate) fn height(&self) -> f32 {
        self.rest_bounds().size().y
    }

    pub(crate) fn height_metres(&self) -> f32 {
        self.height() * self.metres_per_unit
    }

    pub(crate) fn mm_per_unit(&self) -> f32 {
        1000.0 * self.metres_per_unit
    }

    /// How many vertices the rig's triangles use. Primitives may share a vertex buffer, so counting the stored
    /// vertices would give too many.
    pub(crate) fn drawn_vertex_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.drawn_vertices().count()).sum()
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.triangles.len()).sum()
    }

    /// Names a frame of a clip; `None` is the rest pose.
    pub(crate) fn frame_name(&self, clip: Option<usize>, seconds: f32) -> String {
        match clip {
            Some(clip) => format!("{} at {seconds:.3} s", self.clips[clip].label()),
            None => "the rest pose".to_owned(),
        }
    }

    /// Whether this is a file of clips, with no mesh.
    pub(crate) fn has_only_clips(&self) -> bool {
        self.all_meshes().next().is_none() && !self.clips.is_empty()
    }

    /// Whether the rig is a humanoid that no clip moves, so that test clips are all that it can be measured on.
    pub(crate) fn wants_test_clips(&self) -> bool {
        let moves_a_bone = |channel: &Channel| self.skeleton.nodes[channel.node].is_bone && channel.moves();
        let has_motion = self.clips.iter().flat_map(|clip| &clip.channels).any(moves_a_bone);
        !has_motion && !self.meshes.is_empty() && retarget::Retargeter::new(self).is_humanoid()
    }

    /// Whether a channel ever takes its node from its rest transform, by more than an exporter's rounding.
    pub(crate) fn leaves_rest(&self, channel: &Channel) -> bool {
        const ROUNDING: f32 = 1e-6;
        let rest = self.skeleton.nodes[channel.node].rest;
        let is_near = |value: Vec3, rest: Vec3| value.abs_diff_eq(rest, ROUNDING * rest.length().max(1.0));

        let is_at_rest = |&seconds: &f32| match channel.property {
            Property::Translation => is_near(pose::sample_vector(channel, seconds), rest.translation),
            Property::Scale => is_near(pose::sample_vector(channel, seconds), rest.scale),
            Property::Rotation => {
                is_near((pose::sample_rotation(channel, seconds) * rest.rotation.inverse()).xyz(), Vec3::ZERO)
            }
            Property::MorphWeights => true,
        };
        !channel.seconds.iter().all(is_at_rest)
    }

    /// Whether the file has bones or clips, and is more than bare meshes.
    pub(crate) fn can_move(&self) -> bool {
        self.skeleton.bones().next().is_some() || !self.clips.is_empty()
    }

    /// The roles of a humanoid, or none at all for any other rig.
    pub(crate) fn find_roles(&self) -> humanoid::Roles {
        humanoid::find_roles(self, &carried_skin::CarriedSkin::of(self))
    }

    /// The name of the mesh's material, or an empty string if it has none.
    pub(crate) fn material_name(&self, mesh: &Mesh) -> &str {
        mesh.material.map_or("", |material| &self.materials[material].name)
    }

    /// The index of the clip with this name. If no clip has it, the text is read as an index, with or without `#`,
    /// and then as one clip's name without its file's.
    pub(crate) fn find_clip(&self, name_or_index: &str) -> Result<usize> {
        if let Some(index) = self.clips.iter().position(|clip| clip.name == name_or_index) {
            return Ok(index);
        }
        if let Some(index) = parse_index(name_or_index)
            && index < self.clips.len()
        {
            return Ok(index);
        }

        let has_short_name = |&index: &usize| self.clips[index].short_names().any(|name| name == name_or_index);
        let namesakes: Vec<usize> = (0..self.clips.len()).filter(has_short_name).collect();
        if let [only] = namesakes[..] {
            return Ok(only);
        }
        if !namesakes.is_empty() {
            let clips = namesakes.into_iter().map(|index| self.clips[index].name.clone()).collect();
            return Err(RigProblem::AmbiguousClip { name: name_or_index.to_owned(), clips }.into());
        }

        let clips = self.clips.iter().map(|clip| clip.name.clone()).collect();
        Err(RigProblem::NoSuchClip { reference: name_or_index.to_owned(), clips }.into())
    }
}
