//! Draws surfaces with `surface.glsl`, which skins them.
//!
//! A *palette* is one draw's list of matrices. A *texel* is four floats of a list that the shader reads.

use glam::Vec3;
use three_d::context::{HasContext, LINES, UNSIGNED_INT};
use three_d::{DepthTest, ElementBuffer, Program, RenderStates, Texture2D};

use super::list_texture::{Texel, upload_list};
use super::pass::{Pass, colour_uniform, greatest, matrix_uniform, translucent, vector_uniform};
use super::picture::{Dimming, Picture};
use super::programs::{GlResult, Programs};
use super::surface_buffers::{SurfaceBuffers, SurfaceCache};
use crate::app::scene::{Draw, Finish};

/// In the camera's space: the key light is behind the eye, above it and to its left.
const TO_KEY_LIGHT: Vec3 = Vec3::new(-0.5, 0.62, 0.605);
/// The fill light is low, and to the eye's right.
const TO_FILL_LIGHT: Vec3 = Vec3::new(0.78, -0.1, 0.618);
/// The back light is behind the subject and to its right, and draws its outline.
const TO_BACK_LIGHT: Vec3 = Vec3::new(0.66, 0.45, -0.602);
/// How much of the lighting shows on a surface whose finish is [`Finish::Flat`].
const FLAT_LIGHTING_SHARE: f32 = 0.6;
/// Edges move toward the eye by no more than this fraction of the camera's distance, so that they do not pass the eye.
const MOST_LIFT_SHARE: f32 = 0.3;

const BYTES_PER_INDEX: u32 = size_of::<u32>() as u32;
const CORNERS_PER_TRIANGLE: u32 = 3;
const LINE_ENDS_PER_TRIANGLE: u32 = 6;

pub(super) struct SurfaceRenderer {
    programs: Programs,
    cache: SurfaceCache,
}

/// The palettes of all of a picture's draws, end to end in one list.
pub(super) struct Palettes {
    texture: Texture2D,
    /// By draw: the index of its first entry.
    starts: Vec<usize>,
}

impl SurfaceRenderer {
    pub fn new() -> Self {
        Self { programs: Programs::new(include_str!("surface.glsl")), cache: SurfaceCache::default() }
    }

    /// Draws the picture's surfaces that have these finishes, in that order.
    pub fn draw(&mut self, pass: &Pass, palettes: &Palettes, finishes: &[Finish]) -> GlResult<()> {
        for &finish in finishes {
            for (index, draw) in pass.picture.draws.iter().enumerate() {
                if draw.finish == finish && !draw.triangle_range.is_empty() {
                    self.draw_one(pass, palettes, index, Purpose::Picture)?;
                }
            }
        }
        Ok(())
    }

    /// Draws how near each surface is to the floor. The pass's clip z must be the height over the floor.
    pub fn draw_shadows(&mut self, pass: &Pass, palettes: &Palettes) -> GlResult<()> {
        for (index, draw) in pass.picture.draws.iter().enumerate() {
            let casts_shadow = matches!(draw.finish, Finish::Lit | Finish::Flat | Finish::SeeThrough);
            if casts_shadow && !draw.triangle_range.is_empty() {
                self.draw_one(pass, palettes, index, Purpose::Shadow)?;
            }
        }
        Ok(())
    }

    /// Frees the buffers that are no longer in use.
    pub fn drop_unused(&mut self) {
        self.cache.drop_unused();
    }

    /// Makes one draw call, for the picture's draw at `index`.
    fn draw_one(&mut self, pass: &Pass, palettes: &Palettes, index: usize, purpose: Purpose) -> GlResult<()> {
        let draw = &pass.picture.draws[index];
        debug_assert!(draw.triangle_range.end <= draw.surface.triangles.len());
        // Everything is uploaded before anything is bound, since an upload rebinds the active texture.
        let mut buffers = self.cache.buffers(pass.context, draw);
        if purpose == Purpose::Shadow {
            buffers.vertex_colours = None;
            buffers.texture = None;
        }
        let program = self.programs.get(pass.context, shader_defines(pass.picture, draw, purpose))?;

        program.use_texture("palettes", &palettes.texture);
        program.use_uniform("paletteStart", palettes.starts[index] as i32);
        bind_camera_and_colour(program, pass, draw);
        bind_buffers(program, &buffers);

        let indices = &buffers.indices;
        match draw.finish {
            _ if purpose == Purpose::Shadow => draw_triangles(program, pass, draw, indices, greatest()),
            Finish::Lit | Finish::Flat | Finish::InFront => {
                draw_triangles(program, pass, draw, indices, RenderStates::default());
            }
            Finish::SeeThrough => draw_triangles(program, pass, draw, indices, translucent(DepthTest::Less)),
            Finish::Edges => draw_edges(program, pass, draw, indices),
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Picture,
    Shadow,
}

/// Uploads every draw's palette as one list. Each entry takes four texels: three rows of its matrix, and whether its
/// bone is hidden and is lit.
pub(super) fn upload_palettes(pass: &Pass) -> Palettes {
    let Picture { draws, hidden_nodes, .. } = pass.picture;
    let mut texels: Vec<Texel> = Vec::new();
    let mut starts = Vec::with_capacity(draws.len());
    let mut entry_count = 0;

    for draw in draws {
        starts.push(entry_count);
        entry_count += draw.palette.len();
        for (joint, matrix) in draw.palette.iter().enumerate() {
            let is_hidden = draw.palette_nodes.get(joint).is_some_and(|&node| hidden_nodes[node]);
            texels.push(matrix.row(0).into());
            texels.push(matrix.row(1).into());
            texels.push(matrix.row(2).into());
            texels.push([f32::from(is_hidden), f32::from(pass.picture.is_lit(draw, joint)), 0.0, 0.0]);
        }
    }
    Palettes { texture: upload_list(pass.context, texels), starts }
}

/// Picks the variant of the shader that does no more than this draw needs.
fn shader_defines(picture: &Picture, draw: &Draw, purpose: Purpose) -> Vec<&'static str> {
    let mut defines = Vec::new();
    if draw.surface.influences.is_some() {
        defines.push("SKINNED");
    }
    if draw.palette_nodes.iter().any(|&node| picture.hidden_nodes[node]) {
        defines.push("HAS_HIDDEN_BONES");
    }
    if purpose == Purpose::Shadow {
        defines.push("SHADOW");
        return defines;
    }

    if draw.vertex_colours.is_some() {
        defines.push("PAINTED");
    }
    if draw.texture.is_some() {
        defines.push("TEXTURED");
    }
    if (0..draw.palette.len()).any(|joint| picture.is_lit(draw, joint)) {
        defines.push("HAS_LIT_BONES");
    }
    match draw.finish {
        Finish::Lit | Finish::Flat | Finish::InFront => {}
        Finish::SeeThrough => defines.push("SEE_THROUGH"),
        Finish::Edges => defines.push("EDGES"),
    }
    defines
}

fn bind_camera_and_colour(program: &Program, pass: &Pass, draw: &Draw) {
    let camera = &pass.picture.camera;
    let lighting_share = if draw.finish == Finish::Flat { FLAT_LIGHTING_SHARE } else { 1.0 };
    let lift = draw.lift.min(MOST_LIFT_SHARE * camera.distance);

    program.use_uniform("clipFromWorld", matrix_uniform(pass.clip_from_world));
    // The driver drops the uniforms that a variant does not read.
    program.use_uniform_if_required("eye", pass.eye);
    program.use_uniform_if_required("colour", colour_uniform(draw.colour));
    program.use_uniform_if_required("toKeyLight", vector_uniform(camera.orientation() * TO_KEY_LIGHT));
    let mirror_normal = (TO_KEY_LIGHT + Vec3::Z).normalize();
    program.use_uniform_if_required("mirrorNormal", vector_uniform(camera.orientation() * mirror_normal));
    program.use_uniform_if_required("toFillLight", vector_uniform(camera.orientation() * TO_FILL_LIGHT));
    program.use_uniform_if_required("toBackLight", vector_uniform(camera.orientation() * TO_BACK_LIGHT));
    program.use_uniform_if_required("lightingShare", lighting_share);
    program.use_uniform_if_required("lift", lift);

    // Colours that are read against a legend are never dimmed.
    let Dimming { plane, most_share } = pass.picture.dimming;
    let is_dimmed = matches!(draw.finish, Finish::Lit | Finish::SeeThrough);
    program.use_uniform_if_required("dimmingPlane", three_d::Vec4::from(plane.to_array()));
    program.use_uniform_if_required("mostDimming", if is_dimmed { most_share } else { 0.0 });
    program.use_uniform_if_required("backdrop", colour_uniform(pass.picture.backdrop));
}

fn bind_buffers(program: &Program, buffers: &SurfaceBuffers) {
    program.use_vertex_attribute("position", &buffers.positions);
    if program.requires_attribute("normal") {
        program.use_vertex_attribute("normal", &buffers.normals);
    }
    if let Some(influences) = &buffers.influences {
        program.use_texture("influences", &influences.texture);
        program.use_uniform("texelsPerVertex", influences.texels_per_vertex as i32);
    }
    if let Some(colours) = &buffers.vertex_colours {
        program.use_vertex_attribute("paint", colours);
    }
    if let Some(texture) = &buffers.texture {
        program.use_texture("image", &texture.image);
        program.use_vertex_attribute("uv", &texture.uvs);
        program.use_uniform("alphaCutoff", texture.alpha_cutoff);
    }
}

fn draw_triangles(program: &Program, pass: &Pass, draw: &Draw, indices: &ElementBuffer<u32>, states: RenderStates) {
    let first_index = CORNERS_PER_TRIANGLE * draw.triangle_range.start as u32;
    let index_count = CORNERS_PER_TRIANGLE * draw.triangle_range.len() as u32;
    let byte_offset = BYTES_PER_INDEX * first_index;
    program.draw_subset_of_elements(states, pass.viewport, indices, byte_offset, index_count);
}

/// Draws the edges of the draw's triangles as lines. It calls GL itself, since three-d draws only triangles.
fn draw_edges(program: &Program, pass: &Pass, draw: &Draw, indices: &ElementBuffer<u32>) {
    let first_index = LINE_ENDS_PER_TRIANGLE * draw.triangle_range.start as u32;
    // A whole surface has fewer indices than this, since its shared edges are listed once.
    let most_indices = LINE_ENDS_PER_TRIANGLE * draw.triangle_range.len() as u32;
    let index_count = most_indices.min(indices.count().saturating_sub(first_index));
    let byte_offset = BYTES_PER_INDEX * first_index;

    program.draw_elements_with(translucent(DepthTest::LessOrEqual), pass.viewport, indices, || {
        // SAFETY: three-d has bound the buffer, and the range lies within it.
        unsafe { pass.context.draw_elements(LINES, index_count as i32, UNSIGNED_INT, byte_offset as i32) }
    });
}
