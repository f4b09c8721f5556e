//! What every draw call of a frame shares.

use egui::{Color32, PaintCallbackInfo};
use glam::{Mat4, Vec3};
use three_d::{Blend, BlendEquationType, BlendMultiplierType, Context, DepthTest, RenderStates, Viewport, WriteMask};

use super::picture::Picture;

/// A picture, and how it is being drawn.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub context: &'a Context,
    pub picture: &'a Picture,
    /// In pixels: the whole of the target that is drawn into.
    pub viewport: Viewport,
    pub pixels_per_point: f32,
    pub clip_from_world: Mat4,
    /// Homogeneous, so that it serves an orthographic view too.
    pub eye: three_d::Vec4,
}

impl<'a> Pass<'a> {
    pub fn new(context: &'a Context, picture: &'a Picture, info: &PaintCallbackInfo) -> Self {
        let area = info.viewport_in_pixels();
        Self {
            context,
            picture,
            viewport: Viewport::new_at_origo(area.width_px.max(1) as u32, area.height_px.max(1) as u32),
            pixels_per_point: info.pixels_per_point,
            clip_from_world: picture.camera.clip_from_world(info.viewport),
            eye: picture.camera.homogeneous_eye().to_array().into(),
        }
    }
}

pub(super) fn vector_uniform(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

pub(super) fn matrix_uniform(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}

/// In gamma space, and not premultiplied.
pub(super) fn colour_uniform(colour: Color32) -> three_d::Vec4 {
    colour.to_srgba_unmultiplied().map(|channel| f32::from(channel) / 255.0).into()
}

/// Blends premultiplied colour over what has been drawn, and writes no depth.
pub(super) fn translucent(depth_test: DepthTest) -> RenderStates {
    blended(depth_test, BlendEquationType::Add)
}

/// Keeps the greatest value of each channel.
pub(super) fn greatest() -> RenderStates {
    blended(DepthTest::Always, BlendEquationType::Max)
}

/// Replaces what has been drawn, and writes no depth.
pub(super) fn replacing() -> RenderStates {
    RenderStates { write_mask: WriteMask::COLOR, depth_test: DepthTest::Always, ..RenderStates::default() }
}

fn blended(depth_test: DepthTest, equation: BlendEquationType) -> RenderStates {
    let blend = Blend::Enabled {
        source_rgb_multiplier: BlendMultiplierType::One,
        source_alpha_multiplier: BlendMultiplierType::One,
        destination_rgb_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
        destination_alpha_multiplier: BlendMultiplierType::OneMinusSrcAlpha,
        rgb_equation: equation,
        alpha_equation: equation,
    };
    RenderStates { write_mask: WriteMask::COLOR, depth_test, blend, ..RenderStates::default() }
}
