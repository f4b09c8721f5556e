//! Draws a scene with three-d, inside an egui paint callback.
//!
//! Surfaces and marks go on a clear canvas, which is then laid over the backdrop and the floor. The floor stays out of
//! the canvas, since filling its samples would cost a software renderer as much as the rig does.

mod canvas;
mod gpu_cache;
mod list_texture;
mod marks;
mod pass;
mod picture;
mod programs;
mod shadow;
mod square;
mod surface_buffers;
mod surfaces;

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use eframe::egui_glow::{CallbackFn, Painter};
use egui::{PaintCallbackInfo, Rect};
use three_d::{ClearState, Context, DepthTest, RenderTarget, ScissorBox, Viewport};

use self::canvas::{Canvas, Smoothing, is_software_renderer};
use self::marks::MarkRenderer;
use self::pass::Pass;
pub(super) use self::picture::{Dimming, Floor, Lit, Picture};
use self::programs::GlResult;
use self::shadow::Shadow;
use self::square::{Layers, SquareRenderer};
use self::surfaces::SurfaceRenderer;
use crate::app::scene::Finish;

thread_local! {
    /// Made at the first paint, since a window under test has no GL context.
    static RENDERER: RefCell<Option<Renderer>> = const { RefCell::new(None) };
}

/// The first error that painting gave.
static FAILURE: OnceLock<String> = OnceLock::new();

/// Why the 3D view cannot be drawn, in the driver's words, once that is known.
pub(super) fn failure() -> Option<&'static str> {
    FAILURE.get().map(String::as_str)
}

/// Frees the GL objects. Call it while the context still exists.
pub(in crate::app) fn release() {
    RENDERER.take();
}

/// A shape for egui's painter, which draws `picture` in `rect` when the frame is painted.
pub(super) fn paint_callback(rect: Rect, picture: Picture) -> egui::PaintCallback {
    let callback = CallbackFn::new(move |info, painter| {
        let painted = RENDERER.with_borrow_mut(|renderer| paint(renderer, painter, &picture, &info));
        if let Err(error) = painted {
            FAILURE.get_or_init(|| error.to_string());
        }
    });
    egui::PaintCallback { rect, callback: Arc::new(callback) }
}

/// Draws `picture` with the renderer in `slot`, which is made first if the slot is empty.
fn paint(slot: &mut Option<Renderer>, painter: &Painter, picture: &Picture, info: &PaintCallbackInfo) -> GlResult<()> {
    let renderer = match slot {
        Some(renderer) => renderer,
        None => {
            let context = Context::from_gl_context(Arc::clone(painter.gl()))?;
            slot.insert(Renderer::new(context))
        }
    };
    renderer.draw(picture, info)
}

/// Everything that stays on the GPU from frame to frame.
struct Renderer {
    context: Context,
    surfaces: SurfaceRenderer,
    marks: MarkRenderer,
    squares: SquareRenderer,
    shadow: Shadow,
    /// Made again whenever the viewport's size or the smoothing changes.
    canvas: Option<Canvas>,
    is_software: bool,
}

impl Renderer {
    fn new(context: Context) -> Self {
        Self {
            surfaces: SurfaceRenderer::new(),
            marks: MarkRenderer::new(&context),
            squares: SquareRenderer::new(&context),
            shadow: Shadow::new(&context),
            canvas: None,
            is_software: is_software_renderer(&context),
            context,
        }
    }

    fn draw(&mut self, picture: &Picture, info: &PaintCallbackInfo) -> GlResult<()> {
        let Self { context, surfaces, marks, squares, shadow, canvas, is_software } = self;
        let pass = &Pass::new(context, picture, info);
        let smoothing = Smoothing::of(picture, *is_software);
        canvas.take_if(|canvas| !canvas.suits(pass.viewport, smoothing));
        let canvas = canvas.get_or_insert_with(|| Canvas::new(context, pass.viewport, smoothing));

        let palettes = &surfaces::upload_palettes(pass);
        if let Some(floor) = &picture.floor {
            shadow.cast(pass, floor, palettes, surfaces)?;
        }

        // Opaque surfaces come first, since all else is blended over them.
        canvas.draw(ClearState::color_and_depth(0.0, 0.0, 0.0, 0.0, 1.0), || {
            surfaces.draw(pass, palettes, &[Finish::Lit, Finish::Flat, Finish::SeeThrough, Finish::Edges])?;
            marks.draw(pass, &picture.marks, DepthTest::LessOrEqual)
        })?;

        let has_surfaces_in_front = picture.draws.iter().any(|draw| draw.finish == Finish::InFront);
        canvas.draw(if has_surfaces_in_front { ClearState::depth(1.0) } else { ClearState::none() }, || {
            surfaces.draw(pass, palettes, &[Finish::InFront])?;
            marks.draw(pass, &picture.marks_on_top, DepthTest::Always)
        })?;
        surfaces.drop_unused();

        // Blurring waits for the sharp shadow, so it comes after work that a software renderer can do meanwhile.
        if picture.floor.is_some() {
            shadow.blur(pass, squares)?;
        }

        let image = canvas.finished_image();
        let area = info.viewport_in_pixels();
        let on_screen = Viewport { x: area.left_px, y: area.from_bottom_px, ..pass.viewport };
        let [screen_width, screen_height] = info.screen_size_px;
        let screen = RenderTarget::screen(context, screen_width, screen_height);
        let layers = Layers { canvas: image, filters_canvas: smoothing == Smoothing::Filtered, shadow: &shadow.image };
        screen.write_partially(scissor_of(info), || squares.compose(pass, layers, on_screen))?;
        Ok(())
    }
}

/// egui's clip rectangle.
fn scissor_of(info: &PaintCallbackInfo) -> ScissorBox {
    let clip = info.clip_rect_in_pixels();
    ScissorBox { x: clip.left_px, y: clip.from_bottom_px, width: clip.width_px as u32, height: clip.height_px as u32 }
}
