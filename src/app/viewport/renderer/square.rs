//! Draws one square with `square.glsl`: a blur of the shadow, or the finished picture.

use glam::{Mat3, Vec2, Vec4Swizzles};
use three_d::{Context, Interpolation, Program, Texture2D, VertexBuffer, Viewport, Wrapping};

use super::pass::{Pass, colour_uniform, replacing};
use super::picture::SHADOW_REACH;
use super::programs::{GlResult, Programs};

/// Its two triangles.
const CORNERS: [[f32; 2]; 6] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

/// An image to draw into.
pub(super) fn empty_image(context: &Context, size: Viewport, filter: Interpolation) -> Texture2D {
    let mipmap = None;
    let wrapping = Wrapping::ClampToEdge;
    Texture2D::new_empty::<[u8; 4]>(context, size.width, size.height, filter, filter, mipmap, wrapping, wrapping)
}

/// What the finished picture is made of.
pub(super) struct Layers<'a> {
    pub canvas: &'a Texture2D,
    /// Whether the canvas's edges still have to be smoothed.
    pub filters_canvas: bool,
    pub shadow: &'a Texture2D,
}

pub(super) struct SquareRenderer {
    programs: Programs,
    corners: VertexBuffer<[f32; 2]>,
}

impl SquareRenderer {
    pub fn new(context: &Context) -> Self {
        let programs = Programs::new(include_str!("square.glsl"));
        Self { programs, corners: VertexBuffer::new_with_data(context, &CORNERS) }
    }

    /// `tap_step` is the way from one sample to the next, in texels.
    pub fn blur(&mut self, context: &Context, image: &Texture2D, tap_step: Vec2) -> GlResult<()> {
        let program = self.programs.get(context, vec!["BLUR"])?;
        let step_in_square = 2.0 * tap_step / image.width() as f32;
        program.use_uniform("tapStep", three_d::vec2(step_in_square.x, step_in_square.y));
        draw(program, &self.corners, image, Viewport::new_at_origo(image.width(), image.height()));
        Ok(())
    }

    /// Fills `area` with the backdrop, the floor and its shadow if there is a floor, and the canvas over them.
    pub fn compose(&mut self, pass: &Pass, layers: Layers, area: Viewport) -> GlResult<()> {
        let floor = &pass.picture.floor;
        let mut defines = Vec::new();
        if floor.is_some() {
            defines.push("FLOOR");
        }
        if layers.filters_canvas {
            defines.push("FILTERED");
        }
        let program = self.programs.get(pass.context, defines)?;
        program.use_uniform("backdrop", colour_uniform(pass.picture.backdrop));

        if let Some(floor) = floor {
            // The floor is flat and the screen has no depth, so one projective map joins the two.
            let clip_from_floor = pass.clip_from_world * floor.world_from_floor;
            let [x_axis, y_axis, origin] = [0, 1, 3].map(|column| clip_from_floor.col(column).xyw());
            let floor_from_square = Mat3::from_cols(x_axis, y_axis, origin).inverse();
            program.use_uniform("floorFromSquare", three_d::Mat3::from(floor_from_square.to_cols_array_2d()));
            program.use_uniform("floorColour", colour_uniform(floor.colour));
            program.use_uniform("shadowColour", colour_uniform(floor.shadow_colour));
            program.use_uniform("shadowReach", SHADOW_REACH);
            program.use_texture("shadow", layers.shadow);
        }
        draw(program, &self.corners, layers.canvas, area);
        Ok(())
    }
}

fn draw(program: &Program, corners: &VertexBuffer<[f32; 2]>, image: &Texture2D, area: Viewport) {
    program.use_texture("image", image);
    program.use_vertex_attribute("corner", corners);
    program.draw_arrays(replacing(), area, CORNERS.len() as u32);
}
