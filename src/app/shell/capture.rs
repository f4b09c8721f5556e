//! Taking pictures of the window.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::ColorImage;
use image::RgbaImage;

/// Long enough for the menu that asked for the picture to close.
const DELAY_FRAMES: u8 = 2;

/// Takes a picture of the window a few frames after it is requested.
pub(super) struct Capture {
    /// `None` while no picture is requested.
    frames_to_wait: Option<u8>,
    sender: Sender<Arc<ColorImage>>,
    pictures: Receiver<Arc<ColorImage>>,
}

impl Default for Capture {
    fn default() -> Self {
        let (sender, pictures) = channel();
        Self { frames_to_wait: None, sender, pictures }
    }
}

impl Capture {
    /// Asks for a picture, which [`Self::poll`] returns a few frames later.
    pub fn request(&mut self) {
        self.frames_to_wait = Some(DELAY_FRAMES);
    }

    /// Counts down to a requested picture, and returns the picture once it has arrived. Call this every frame.
    pub fn poll(&mut self, ctx: &egui::Context) -> Option<Arc<ColorImage>> {
        if let Some(frames_to_wait) = self.frames_to_wait {
            ctx.request_repaint();
            if frames_to_wait > 0 {
                self.frames_to_wait = Some(frames_to_wait - 1);
            } else {
                self.frames_to_wait = None;
                self.take_picture(ctx);
            }
        }
        self.pictures.try_recv().ok()
    }

    /// Asks egui for this frame's pixels, which arrive once it has been drawn.
    fn take_picture(&self, ctx: &egui::Context) {
        let sender = self.sender.clone();
        let ctx_to_wake = ctx.clone();
        ctx.request_screenshot(move |picture| {
            if sender.send(picture).is_ok() {
                ctx_to_wake.request_repaint();
            }
        });
    }
}

/// A picture as an opaque image that can be saved.
pub(super) fn to_image(picture: &ColorImage) -> RgbaImage {
    let [width, height] = picture.resolution();
    RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let [red, green, blue, _] = picture[(x as usize, y as usize)].to_array();
        image::Rgba([red, green, blue, u8::MAX])
    })
}
