//! Pictures of the window.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use image::RgbaImage;

/// Takes a picture a few frames after it is asked for, so that an open menu has closed.
pub(crate) struct Photographer {
    frames_to_wait: Option<u8>,
    sender: Sender<Arc<egui::ColorImage>>,
    taken: Receiver<Arc<egui::ColorImage>>,
}

impl Default for Photographer {
    fn default() -> Self {
        let (sender, taken) = channel();
        Self { frames_to_wait: None, sender, taken }
    }
}

impl Photographer {
    pub fn ask(&mut self) {
        self.frames_to_wait = Some(2);
    }

    /// Call this every frame. It returns each picture once.
    pub fn poll(&mut self, ctx: &egui::Context) -> Option<Arc<egui::ColorImage>> {
        if let Some(frames) = self.frames_to_wait {
            self.frames_to_wait = frames.checked_sub(1);
            ctx.request_repaint();
            if frames == 0 {
                let (sender, waker) = (self.sender.clone(), ctx.clone());
                ctx.request_screenshot(move |picture| sender.send(picture).map_or((), |()| waker.request_repaint()));
            }
        }
        self.taken.try_recv().ok()
    }
}

/// A screenshot as an image that can be saved.
pub(crate) fn to_image(picture: &egui::ColorImage) -> RgbaImage {
    RgbaImage::from_fn(picture.resolution()[0] as u32, picture.resolution()[1] as u32, |x, y| {
        let [red, green, blue, _] = picture[(x as usize, y as usize)].to_array();
        image::Rgba([red, green, blue, u8::MAX])
    })
}
