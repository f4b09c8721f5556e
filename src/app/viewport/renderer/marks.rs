//! Draws lines and points with `mark.glsl`, which stretches one quad over each.
//!
//! A *mark* is one such line or point. A *texel* is four floats of the list that the shader reads marks from.

use three_d::{Context, DepthTest, ElementBuffer, Texture2D, VertexBuffer};

use super::list_texture::{Texel, upload_list};
use super::pass::{Pass, matrix_uniform, translucent};
use super::programs::{GlResult, Programs};
use crate::app::scene::Mark;

/// For each corner of a quad: which end of the mark it is at, 0 or 1, and which side, -1 or 1.
const QUAD_CORNERS: [[f32; 2]; 4] = [[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0]];
/// A quad's two triangles.
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

pub(super) struct MarkRenderer {
    programs: Programs,
    /// The same quad many times over. The shader finds each one's mark from its vertices' numbers.
    quad_corners: VertexBuffer<[f32; 2]>,
    quad_indices: ElementBuffer<u32>,
}

impl MarkRenderer {
    pub fn new(context: &Context) -> Self {
        Self {
            programs: Programs::new(include_str!("mark.glsl")),
            quad_corners: VertexBuffer::new(context),
            quad_indices: ElementBuffer::new(context),
        }
    }

    pub fn draw(&mut self, pass: &Pass, marks: &[Mark], depth: DepthTest) -> GlResult<()> {
        if marks.is_empty() {
            return Ok(());
        }
        self.reserve_quads(marks.len());
        let list = upload_marks(pass, marks);

        let half_viewport = three_d::vec2(pass.viewport.width as f32, pass.viewport.height as f32) / 2.0;
        let program = self.programs.get(pass.context, Vec::new())?;
        program.use_uniform("clipFromWorld", matrix_uniform(pass.clip_from_world));
        program.use_uniform("eye", pass.eye);
        program.use_uniform("halfViewport", half_viewport);
        program.use_texture("marks", &list);
        program.use_vertex_attribute("corner", &self.quad_corners);

        let index_count = (QUAD_INDICES.len() * marks.len()) as u32;
        program.draw_subset_of_elements(translucent(depth), pass.viewport, &self.quad_indices, 0, index_count);
        Ok(())
    }

    /// Grows the buffers, by doubling, to hold at least this many quads.
    fn reserve_quads(&mut self, wanted_count: usize) {
        let held_count = self.quad_indices.count() as usize / QUAD_INDICES.len();
        if held_count >= wanted_count {
            return;
        }

        let quad_count = wanted_count.next_power_of_two();
        let mut indices = Vec::with_capacity(QUAD_INDICES.len() * quad_count);
        for quad in 0..quad_count {
            let first_corner = (QUAD_CORNERS.len() * quad) as u32;
            indices.extend(QUAD_INDICES.map(|corner| first_corner + corner));
        }
        self.quad_corners.fill(&QUAD_CORNERS.repeat(quad_count));
        self.quad_indices.fill(&indices);
    }
}

/// Each mark takes three texels: its start and radius, its end and shape, and its colour.
fn upload_marks(pass: &Pass, marks: &[Mark]) -> Texture2D {
    let mut texels: Vec<Texel> = Vec::with_capacity(3 * marks.len());
    for mark in marks {
        let radius_pixels = 0.5 * mark.width * pass.pixels_per_point;
        let shape_number = f32::from(mark.shape as u8);
        texels.push(mark.from.extend(radius_pixels).into());
        texels.push(mark.to.extend(shape_number).into());
        texels.push(mark.colour.to_normalized_gamma_f32());
    }
    upload_list(pass.context, texels)
}
