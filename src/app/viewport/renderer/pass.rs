//! What every draw call of a frame shares.

use egui::PaintCallbackInfo;
use glam::Vec3;
use three_d::{Blend, BlendEquationType, BlendMultiplierType, Context, DepthTest, RenderStates, Viewport, WriteMask};

use crate::app::scene::{Draw, Mark};
use crate::app::viewport::camera::Camera;

/// Everything that the renderer draws in one frame.
pub(in crate::app::viewport) struct Picture {
    pub camera: Camera,
    pub draws: Vec<Draw>,
    /// Lines and points that surfaces in front of them hide.
    pub marks: Vec<Mark>,
    pub marks_on_top: Vec<Mark>,
    /// Whether each node is hidden. A vertex is left out if its dominant bone is hidden.
    pub hidden_nodes: Vec<bool>,
}

/// A picture, and where on screen it is being drawn.
pub(super) struct Pass<'a> {
    pub context: &'a Context,
    pub picture: &'a Picture,
    /// In pixels.
    pub viewport: Viewport,
    pub pixels_per_point: f32,
    pub clip_from_world: three_d::Mat4,
    pub eye: three_d::Vec3,
}

impl<'a> Pass<'a> {
    pub fn new(context: &'a Context, picture: &'a Picture, info: &PaintCallbackInfo) -> Self {
        let area = info.viewport_in_pixels();
        let viewport = Viewport {
            x: area.left_px,
            y: area.from_bottom_px,
            width: area.width_px as u32,
            height: area.height_px as u32,
        };
        Self {
            context,
            picture,
            viewport,
            pixels_per_point: info.pixels_per_point,
            clip_from_world: picture.camera.clip_from_world(info.viewport).to_cols_array_2d().into(),
            eye: to_three_d(picture.camera.eye()),
        }
    }
}

pub(super) fn to_three_d(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

/// Blends premultiplied colour over what has been drawn, and writes no depth.
pub(super) fn translucent(depth_test: DepthTest) -> RenderStates {
    let blend = Blend::Enabled {
        source_rgb_multiplier: BlendMultiplierType::One,
        source_alpha_multiplier: BlendMultiplierType::One,
        destination_rgb_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
        destination_alpha_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
        rgb_equation: BlendEquationType::Add,
        alpha_equation: BlendEquationType::Add,
    };
    RenderStates { write_mask: WriteMask::COLOR, depth_test, blend, ..RenderStates::default() }
}
