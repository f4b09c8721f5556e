//! Everything that the renderer draws in one frame, as plain data.

use egui::Color32;
use glam::{Mat4, Vec3, Vec4};

use crate::app::scene::{Draw, Finish, Mark};
use crate::app::selection::Item;
use crate::app::ui::theme::Colours;
use crate::app::viewport::camera::Camera;
use crate::sole::Ground;

/// The floor fades out at this share of the camera's distance, so that it looks the same at any zoom.
const FLOOR_RADIUS_SHARE: f32 = 0.75;
/// The share of the floor's radius that takes a shadow.
pub(super) const SHADOW_REACH: f32 = 0.7;
/// An eye that is lower than this share of its distance sees the floor edge on.
const LEAST_EYE_HEIGHT_SHARE: f32 = 1e-3;

pub(in crate::app::viewport) struct Picture {
    pub camera: Camera,
    pub backdrop: Color32,
    pub floor: Option<Floor>,
    pub dimming: Dimming,
    pub is_smoothed: bool,
    /// Whether a clip plays or something is dragged, so that the next picture is due at once.
    pub is_moving: bool,
    pub draws: Vec<Draw>,
    /// Lines and points that surfaces in front of them hide.
    pub marks: Vec<Mark>,
    pub marks_on_top: Vec<Mark>,
    /// Whether each node is hidden. A vertex is left out if its dominant bone is hidden.
    pub hidden_nodes: Vec<bool>,
    pub lit: Option<Lit>,
}

/// A part of the scene that lights up.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::app::viewport) enum Lit {
    /// A mesh, or the vertices that a bone moves most.
    Item(Item),
    /// The draws with this tag.
    Tag(usize),
}

impl Picture {
    /// Whether the vertices that this joint of the draw moves most light up.
    pub(super) fn is_lit(&self, draw: &Draw, joint: usize) -> bool {
        // Colours that are read against a legend stay as they are.
        if draw.finish == Finish::Flat {
            return false;
        }
        match self.lit {
            Some(Lit::Item(Item::Bone(node))) => draw.palette_nodes.get(joint) == Some(&node),
            Some(Lit::Item(Item::Mesh(mesh))) => draw.mesh == Some(mesh),
            Some(Lit::Tag(tag)) => draw.tag == Some(tag),
            None => false,
        }
    }
}

/// How lit surfaces fade to the backdrop, beyond a plane.
#[derive(Clone, Copy, Default)]
pub(in crate::app::viewport) struct Dimming {
    /// Its dot product with a homogeneous point is the share by which that point fades, from zero to `most_share`.
    pub(super) plane: Vec4,
    pub(super) most_share: f32,
}

impl Dimming {
    /// From straight below, the body over the soles fades. From above the floor, what has sunk under it does.
    pub fn of(camera: &Camera, ground: Ground, has_floor: bool) -> Self {
        /// Both are shares of the camera's distance.
        const DEPTH_OF_FADE_FROM_BELOW: f32 = 0.3;
        const DEPTH_OF_FLOOR_EDGE: f32 = 0.0005;

        if camera.looks_from(Vec3::NEG_Y) {
            let over_target = Vec3::Y.extend(-camera.target.y);
            Self { plane: over_target / (DEPTH_OF_FADE_FROM_BELOW * camera.distance), most_share: 0.88 }
        } else if has_floor {
            Self { plane: -plane_of(ground) / (DEPTH_OF_FLOOR_EDGE * camera.distance), most_share: 0.5 }
        } else {
            Self::default()
        }
    }
}

/// Its dot product with a homogeneous point is that point's height over the ground.
fn plane_of(ground: Ground) -> Vec4 {
    ground.normal().extend(ground.clearance(Vec3::ZERO))
}

/// A disc of ground under the camera's target.
pub(in crate::app::viewport) struct Floor {
    /// In the floor's space the disc has a radius of 1. X runs to the camera's right, Y away from it, and Z up.
    pub(super) world_from_floor: Mat4,
    pub(super) colour: Color32,
    pub(super) shadow_colour: Color32,
}

impl Floor {
    /// `None` from under the ground, where a floor would hide the soles.
    pub fn seen_by(camera: &Camera, ground: Ground, colours: &Colours) -> Option<Self> {
        let up = ground.normal();
        if plane_of(ground).dot(camera.homogeneous_eye()) < LEAST_EYE_HEIGHT_SHARE * camera.distance {
            return None;
        }

        let right = (camera.orientation() * Vec3::X).reject_from_normalized(up).try_normalize()?;
        let radius = FLOOR_RADIUS_SHARE * camera.distance;
        let [x_axis, y_axis, z_axis] = [right, up.cross(right), up].map(|axis| (axis * radius).extend(0.0));
        let centre = camera.target - up * ground.clearance(camera.target);
        let world_from_floor = Mat4::from_cols(x_axis, y_axis, z_axis, centre.extend(1.0));
        Some(Self { world_from_floor, colour: colours.floor, shadow_colour: colours.shadow })
    }
}
