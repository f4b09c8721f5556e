//! Draws a scene with three-d, inside an egui paint callback.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};

use eframe::egui_glow::CallbackFn;
use egui::{Color32, Rect};
use glam::{Mat4, Vec2, Vec3};
use rustc_hash::FxHashMap;
use three_d::context::{HasContext, LINES, UNSIGNED_INT};
use three_d::{
    Blend, BlendEquationType, BlendMultiplierType, ClearState, Context, DepthTest, ElementBuffer, Program,
    RenderStates, RenderTarget, ScissorBox, Texture2D, VertexBuffer, Viewport, WriteMask,
};

use super::camera::Camera;
use super::gpu_cache::{GpuCache, list_reader_glsl, list_texture, upload_image, upload_influences};
use crate::app::scene::{Draw, Finish, Mark};
use crate::geometry::topology::unique_edges;
use crate::rig::Influences;

static SURFACE_SHADER: &str = include_str!("surface.glsl");
static MARK_SHADER: &str = include_str!("mark.glsl");

/// One frame's picture.
pub(super) struct Picture {
    pub camera: Camera,
    pub draws: Vec<Draw>,
    pub marks: Vec<Mark>,
    pub marks_on_top: Vec<Mark>,
    pub hidden_nodes: Vec<bool>,
}

thread_local! {
    /// Made at the first paint, since a window under test has no GL context.
    static RENDERER: RefCell<Option<Renderer>> = const { RefCell::new(None) };
}

/// Why the 3D view cannot be drawn, once that is known.
pub(super) static FAILURE: OnceLock<String> = OnceLock::new();

/// Frees the GL objects. Call it while the context still exists.
pub(in crate::app) fn release() {
    RENDERER.take();
}

pub(super) fn paint_callback(rect: Rect, picture: Picture) -> egui::PaintCallback {
    let callback = CallbackFn::new(move |info, painter| {
        let draw = |slot: &mut Option<Renderer>| {
            let renderer = match slot {
                Some(renderer) => renderer,
                None => slot.insert(Renderer::new(Context::from_gl_context(Arc::clone(painter.gl()))?)),
            };
            renderer.draw(&picture, &info)
        };
        if let Err(error) = RENDERER.with_borrow_mut(draw) {
            FAILURE.get_or_init(|| error.to_string());
        }
    });
    egui::PaintCallback { rect, callback: Arc::new(callback) }
}

type Outcome<T> = Result<T, three_d::CoreError>;

/// By source and defines.
type Programs = FxHashMap<(usize, Vec<&'static str>), Program>;

struct Renderer {
    context: Context,
    programs: Programs,
    vectors: GpuCache<Vec<Vec3>, VertexBuffer<[f32; 3]>>,
    uvs: GpuCache<Vec<Vec2>, VertexBuffer<[f32; 2]>>,
    paints: GpuCache<Vec<Color32>, VertexBuffer<[u8; 4]>>,
    triangles: GpuCache<Vec<[u32; 3]>, ElementBuffer<u32>>,
    edges: GpuCache<Vec<[u32; 3]>, ElementBuffer<u32>>,
    influences: GpuCache<Influences, (Texture2D, usize)>,
    images: GpuCache<image::RgbaImage, Texture2D>,
    quad_corners: VertexBuffer<[f32; 2]>,
    quad_indices: ElementBuffer<u32>,
}

/// What every call of a frame shares.
struct Pass<'a> {
    picture: &'a Picture,
    viewport: Viewport,
    clip_from_world: three_d::Mat4,
    palettes: Texture2D,
    marks: Texture2D,
}

fn vector(v: Vec3) -> three_d::Vec3 {
    v.to_array().into()
}

fn translucent(depth_test: DepthTest) -> RenderStates {
    let (one, rest, add) = (BlendMultiplierType::One, BlendMultiplierType::OneMinusSrcAlpha, BlendEquationType::Add);
    let blend = Blend::Enabled {
        source_rgb_multiplier: one,
        source_alpha_multiplier: one,
        destination_rgb_multiplier: rest,
        destination_alpha_multiplier: rest,
        rgb_equation: add,
        alpha_equation: add,
    };
    RenderStates { write_mask: WriteMask::COLOR, depth_test, blend, ..RenderStates::default() }
}

fn program<'a>(
    programs: &'a mut Programs,
    context: &Context,
    source: &'static str,
    defines: Vec<&'static str>,
) -> Outcome<&'a Program> {
    Ok(match programs.entry((source.as_ptr().addr(), defines)) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(slot) => {
            let header: String = slot.key().1.iter().map(|name| format!("#define {name}\n")).collect();
            let precision = if context.version().is_embedded { "precision highp sampler2D;\n" } else { "" };
            let vertex = format!("{header}#define VERTEX\n{precision}{}{source}", list_reader_glsl());
            slot.insert(Program::from_source(context, &vertex, &format!("{header}{source}"))?)
        }
    })
}

impl Renderer {
    fn new(context: Context) -> Self {
        Self {
            quad_corners: VertexBuffer::new(&context),
            quad_indices: ElementBuffer::new(&context),
            context,
            programs: Programs::default(),
            vectors: GpuCache::default(),
            uvs: GpuCache::default(),
            paints: GpuCache::default(),
            triangles: GpuCache::default(),
            edges: GpuCache::default(),
            influences: GpuCache::default(),
            images: GpuCache::default(),
        }
    }

    fn draw(&mut self, picture: &Picture, info: &egui::PaintCallbackInfo) -> Outcome<()> {
        let (area, clip) = (info.viewport_in_pixels(), info.clip_rect_in_pixels());
        let scissor = ScissorBox {
            x: clip.left_px,
            y: clip.from_bottom_px,
            width: clip.width_px as u32,
            height: clip.height_px as u32,
        };
        let entry = |draw: &Draw, index: usize, matrix: &Mat4| {
            let is_hidden = draw.palette_nodes.get(index).is_some_and(|&node| picture.hidden_nodes[node]);
            [matrix.row(0).into(), matrix.row(1).into(), matrix.row(2).into(), [f32::from(is_hidden); 4]]
        };
        let palettes = picture.draws.iter().flat_map(|draw| {
            draw.palette.iter().enumerate().flat_map(move |(index, matrix)| entry(draw, index, matrix))
        });
        let mark = |mark: &Mark| {
            [
                mark.ends[0].extend(0.5 * mark.width * info.pixels_per_point).into(),
                mark.ends[1].extend(f32::from(mark.shape as u8)).into(),
                mark.colour.to_normalized_gamma_f32(),
            ]
        };
        let pass = Pass {
            picture,
            viewport: Viewport {
                x: area.left_px,
                y: area.from_bottom_px,
                width: area.width_px as u32,
                height: area.height_px as u32,
            },
            clip_from_world: picture.camera.clip_from_world(info.viewport).to_cols_array_2d().into(),
            palettes: list_texture(&self.context, palettes.collect()),
            marks: list_texture(
                &self.context,
                picture.marks.iter().chain(&picture.marks_on_top).flat_map(mark).collect(),
            ),
        };
        let screen = RenderTarget::screen(&self.context, info.screen_size_px[0], info.screen_size_px[1]);
        screen.clear_partially(scissor, ClearState::depth(1.0)).write_partially(scissor, || self.draw_pass(&pass))?;
        self.vectors.drop_unused();
        self.uvs.drop_unused();
        self.paints.drop_unused();
        self.triangles.drop_unused();
        self.edges.drop_unused();
        self.influences.drop_unused();
        self.images.drop_unused();
        Ok(())
    }

    fn draw_pass(&mut self, pass: &Pass) -> Outcome<()> {
        let Picture { draws, marks, marks_on_top, .. } = pass.picture;
        let palette_starts: Vec<usize> =
            draws.iter().scan(0, |next, draw| Some(std::mem::replace(next, *next + draw.palette.len()))).collect();
        for finish in [Finish::Lit, Finish::Flat, Finish::SeeThrough, Finish::Edges] {
            for (draw, &start) in draws
                .iter()
                .zip(&palette_starts)
                .filter(|(draw, _)| draw.finish == finish && !draw.triangle_range.is_empty())
            {
                self.draw_surface(pass, draw, start)?;
            }
        }
        self.draw_marks(pass, 0, marks.len(), DepthTest::LessOrEqual)?;
        self.draw_marks(pass, marks.len(), marks_on_top.len(), DepthTest::Always)
    }

    fn draw_surface(&mut self, pass: &Pass, draw: &Draw, palette_start: usize) -> Outcome<()> {
        let (context, surface, camera) = (&self.context, &draw.surface, &pass.picture.camera);
        let variants = [
            ("SKINNED", surface.influences.is_some()),
            ("PAINTED", draw.vertex_colours.is_some()),
            ("TEXTURED", draw.texture.is_some()),
            ("HIDES", draw.palette_nodes.iter().any(|&node| pass.picture.hidden_nodes[node])),
            ("SEE_THROUGH", draw.finish == Finish::SeeThrough),
            ("EDGES", draw.finish == Finish::Edges),
        ];
        // Everything is uploaded before anything is bound, since an upload rebinds the active texture.
        let upload_vectors = |vectors: &Vec<Vec3>| {
            VertexBuffer::new_with_data(context, &vectors.iter().map(Vec3::to_array).collect::<Vec<_>>())
        };
        let (positions, normals) =
            (self.vectors.get(&surface.positions, upload_vectors), self.vectors.get(&surface.normals, upload_vectors));
        let influences = surface
            .influences
            .as_ref()
            .map(|influences| self.influences.get(influences, |influences| upload_influences(context, influences)));
        let paint = draw.vertex_colours.as_ref().map(|colours| {
            self.paints.get(colours, |colours| {
                VertexBuffer::new_with_data(context, &colours.iter().map(Color32::to_array).collect::<Vec<_>>())
            })
        });
        let texture = draw.texture.as_ref().map(|texture| {
            let uvs = self.uvs.get(&texture.uvs, |uvs| {
                VertexBuffer::new_with_data(context, &uvs.iter().map(Vec2::to_array).collect::<Vec<_>>())
            });
            (self.images.get(&texture.image, |image| upload_image(context, image)), uvs, texture.alpha_cutoff)
        });
        // A whole surface draws each edge once; a part of one needs three to a triangle, to find its range.
        let is_whole = draw.triangle_range.len() == surface.triangles.len();
        let edges = |triangles: &Vec<[u32; 3]>| {
            if is_whole {
                unique_edges(triangles)
            } else {
                triangles.iter().flat_map(|&t| crate::geometry::topology::edges_of(t)).collect()
            }
        };
        let elements = match draw.finish {
            Finish::Edges => self.edges.get(&surface.triangles, |triangles| {
                ElementBuffer::new_with_data(context, edges(triangles).as_flattened())
            }),
            _ => self
                .triangles
                .get(&surface.triangles, |triangles| ElementBuffer::new_with_data(context, triangles.as_flattened())),
        };

        let program = program(
            &mut self.programs,
            context,
            SURFACE_SHADER,
            variants.into_iter().filter_map(|(name, is_on)| is_on.then_some(name)).collect(),
        )?;
        program.use_uniform("clipFromWorld", pass.clip_from_world);
        program.use_uniform("paletteStart", palette_start as i32);
        program.use_uniform(
            "colour",
            three_d::Vec4::from(draw.colour.to_srgba_unmultiplied().map(|channel| f32::from(channel) / 255.0)),
        );
        program.use_uniform_if_required("eye", vector(camera.eye()));
        program.use_uniform_if_required("toLight", vector(camera.orientation() * Vec3::new(-0.45, 0.6, 0.66)));
        program.use_uniform_if_required("shading", if draw.finish == Finish::Flat { 0.6_f32 } else { 1.0 });
        program.use_uniform_if_required("lift", draw.lift.min(0.3 * camera.distance));
        program.use_texture("palettes", &pass.palettes);
        program.use_vertex_attribute("position", &positions);
        if program.requires_attribute("normal") {
            program.use_vertex_attribute("normal", &normals);
        }
        if let Some((texture, texels_per_vertex)) = influences.as_deref() {
            program.use_texture("influences", texture);
            program.use_uniform("texelsPerVertex", *texels_per_vertex as i32);
        }
        paint.iter().for_each(|paint| program.use_vertex_attribute("paint", paint));
        if let Some((image, uvs, alpha_cutoff)) = &texture {
            program.use_texture("image", image);
            program.use_vertex_attribute("uv", uvs);
            program.use_uniform("alphaCutoff", *alpha_cutoff);
        }
        // Offsets into an element buffer are in bytes.
        let (first, count) = (draw.triangle_range.start as u32, draw.triangle_range.len() as u32);
        match draw.finish {
            Finish::Lit | Finish::Flat => program.draw_subset_of_elements(
                RenderStates::default(),
                pass.viewport,
                &elements,
                12 * first,
                3 * count,
            ),
            Finish::SeeThrough => program.draw_subset_of_elements(
                translucent(DepthTest::Less),
                pass.viewport,
                &elements,
                12 * first,
                3 * count,
            ),
            Finish::Edges => {
                program.draw_elements_with(translucent(DepthTest::LessOrEqual), pass.viewport, &elements, || {
                    let count = (6 * count).min(elements.count().saturating_sub(6 * first));
                    // SAFETY: three-d has bound the buffer, and the range lies within it.
                    unsafe { context.draw_elements(LINES, count as i32, UNSIGNED_INT, 24 * first as i32) }
                })
            }
        }
        Ok(())
    }

    fn draw_marks(&mut self, pass: &Pass, first: usize, count: usize, depth_test: DepthTest) -> Outcome<()> {
        if count == 0 {
            return Ok(());
        }
        if (self.quad_indices.count() as usize) < 6 * count {
            let quads = count.next_power_of_two();
            self.quad_corners.fill(&[[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0]].repeat(quads));
            self.quad_indices.fill(
                &(0..quads as u32)
                    .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
                    .collect::<Vec<_>>(),
            );
        }
        let program = program(&mut self.programs, &self.context, MARK_SHADER, Vec::new())?;
        program.use_uniform("clipFromWorld", pass.clip_from_world);
        program.use_uniform("eye", vector(pass.picture.camera.eye()));
        program
            .use_uniform("halfViewport", three_d::vec2(pass.viewport.width as f32, pass.viewport.height as f32) / 2.0);
        program.use_uniform("firstMark", first as i32);
        program.use_texture("marks", &pass.marks);
        program.use_vertex_attribute("corner", &self.quad_corners);
        program.draw_subset_of_elements(
            translucent(depth_test),
            pass.viewport,
            &self.quad_indices,
            0,
            6 * count as u32,
        );
        Ok(())
    }
}
