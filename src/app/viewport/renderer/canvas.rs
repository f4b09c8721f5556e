//! The viewport's own target. It has the depth and the samples, so the window's pixel format needs neither.

use three_d::context::{HasContext, RENDERER};
use three_d::{
    ClearState, Context, CoreError, DepthTexture2D, Interpolation, RenderTarget, RenderTargetMultisample, Texture2D,
    Viewport, Wrapping,
};

use super::picture::Picture;
use super::programs::GlResult;
use super::square::empty_image;

/// For each pixel. OpenGL 3.3 and ES 3.0 both promise this many.
const SAMPLE_COUNT: u32 = 4;

/// How edges are smoothed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Smoothing {
    None,
    /// The finished image is blurred along its edges.
    Filtered,
    Multisampled,
}

impl Smoothing {
    /// Multisampling doubles a software renderer's frame time, so there it waits until the picture is still.
    pub fn of(picture: &Picture, is_software_renderer: bool) -> Self {
        if !picture.is_smoothed {
            Self::None
        } else if is_software_renderer && picture.is_moving {
            Self::Filtered
        } else {
            Self::Multisampled
        }
    }
}

pub(super) fn is_software_renderer(context: &Context) -> bool {
    const SOFTWARE_RENDERERS: [&str; 3] = ["llvmpipe", "softpipe", "SwiftShader"];

    // SAFETY: the context is current while egui paints, and the query changes nothing.
    let name = unsafe { context.get_parameter_string(RENDERER) };
    SOFTWARE_RENDERERS.iter().any(|software| name.contains(software))
}

enum Buffers {
    /// The image is drawn into directly.
    OneSample {
        depth: DepthTexture2D,
    },
    Multisampled(RenderTargetMultisample<[u8; 4], f32>),
}

pub(super) struct Canvas {
    image: Texture2D,
    buffers: Buffers,
    smoothing: Smoothing,
}

impl Canvas {
    pub fn new(context: &Context, size: Viewport, smoothing: Smoothing) -> Self {
        let Viewport { width, height, .. } = size;
        let buffers = if smoothing == Smoothing::Multisampled {
            Buffers::Multisampled(RenderTargetMultisample::new(context, width, height, SAMPLE_COUNT))
        } else {
            let wrapping = Wrapping::ClampToEdge;
            Buffers::OneSample { depth: DepthTexture2D::new::<f32>(context, width, height, wrapping, wrapping) }
        };
        let filter = if smoothing == Smoothing::Filtered { Interpolation::Linear } else { Interpolation::Nearest };
        Self { image: empty_image(context, size, filter), buffers, smoothing }
    }

    pub fn suits(&self, size: Viewport, smoothing: Smoothing) -> bool {
        self.image.width() == size.width && self.image.height() == size.height && self.smoothing == smoothing
    }

    /// Clears what `clear` names, and then has `draw` draw.
    pub fn draw(&self, clear: ClearState, draw: impl FnOnce() -> Result<(), CoreError>) -> GlResult<()> {
        match &self.buffers {
            Buffers::OneSample { depth } => {
                RenderTarget::new(self.image.as_color_target(None), depth.as_depth_target())
                    .clear(clear)
                    .write(draw)?;
            }
            Buffers::Multisampled(target) => {
                target.clear(clear).write(draw)?;
            }
        }
        Ok(())
    }

    /// What has been drawn, with one colour for each pixel.
    pub fn finished_image(&self) -> &Texture2D {
        if let Buffers::Multisampled(target) = &self.buffers {
            target.resolve_color_to(&self.image.as_color_target(None));
        }
        &self.image
    }
}
