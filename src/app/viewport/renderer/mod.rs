//! Draws a scene with three-d, inside an egui paint callback.

mod gpu_cache;
mod list_texture;
mod marks;
mod pass;
mod programs;
mod surface_buffers;
mod surfaces;

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use eframe::egui_glow::{CallbackFn, Painter};
use egui::{PaintCallbackInfo, Rect};
use three_d::{ClearState, Context, RenderTarget, ScissorBox};

use self::marks::MarkRenderer;
use self::pass::Pass;
pub(super) use self::pass::Picture;
use self::programs::GlResult;
use self::surfaces::SurfaceRenderer;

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
}

impl Renderer {
    fn new(context: Context) -> Self {
        Self { surfaces: SurfaceRenderer::new(), marks: MarkRenderer::new(&context), context }
    }

    /// Clears the depth within egui's clip rectangle, and draws the surfaces and then the marks there.
    fn draw(&mut self, picture: &Picture, info: &PaintCallbackInfo) -> GlResult<()> {
        let pass = Pass::new(&self.context, picture, info);
        let [screen_width, screen_height] = info.screen_size_px;
        let screen = RenderTarget::screen(&self.context, screen_width, screen_height);
        let clip = info.clip_rect_in_pixels();
        let scissor = ScissorBox {
            x: clip.left_px,
            y: clip.from_bottom_px,
            width: clip.width_px as u32,
            height: clip.height_px as u32,
        };

        screen.clear_partially(scissor, ClearState::depth(1.0));
        screen.write_partially(scissor, || {
            self.surfaces.draw(&pass)?;
            self.marks.draw(&pass)
        })?;
        Ok(())
    }
}
