//! The viewport's own target. It has the depth and the samples, so the window's pixel format needs neither.

use three_d::{
    ClearState, Context, CoreError, DepthTexture2D, Interpolation, RenderTarget, RenderTargetMultisample, Texture2D,
    Viewport, Wrapping,
};

use super::programs::GlResult;
use super::square::empty_image;

/// For each pixel. OpenGL 3.3 and ES 3.0 both promise this many.
const SAMPLE_COUNT: u32 = 4;

enum Buffers {
    /// The image is drawn into directly.
    Plain {
        depth: DepthTexture2D,
    },
    Multisampled(RenderTargetMultisample<[u8; 4], f32>),
}

pub(super) struct Canvas {
    image: Texture2D,
    buffers: Buffers,
}

impl Canvas {
    pub fn new(context: &Context, size: Viewport, is_smoothed: bool) -> Self {
        let Viewport { width, height, .. } = size;
        let buffers = if is_smoothed {
            Buffers::Multisampled(RenderTargetMultisample::new(context, width, height, SAMPLE_COUNT))
        } else {
            let wrapping = Wrapping::ClampToEdge;
            Buffers::Plain { depth: DepthTexture2D::new::<f32>(context, width, height, wrapping, wrapping) }
        };
        Self { image: empty_image(context, size, Interpolation::Nearest), buffers }
    }

    pub fn suits(&self, size: Viewport, is_smoothed: bool) -> bool {
        let has_size = self.image.width() == size.width && self.image.height() == size.height;
        has_size && is_smoothed == matches!(self.buffers, Buffers::Multisampled(_))
    }

    /// Clears what `clear` names, and then has `draw` draw.
    pub fn draw(&self, clear: ClearState, draw: impl FnOnce() -> Result<(), CoreError>) -> GlResult<()> {
        match &self.buffers {
            Buffers::Plain { depth } => {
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
