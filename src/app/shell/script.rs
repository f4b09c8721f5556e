//! Drives the real window for `rigscope screenshot`: sets it up, waits for every result, and takes a picture.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Instant;

use super::Window;
use super::launch::launch;
use super::picture::{Photographer, to_image};
use super::store::Store;
use crate::app::commands::TABS;
use crate::app::document::Document;
use crate::app::ui::theme;
use crate::formats::RigFile;
use crate::{Error, ErrorKind, Result};

pub(crate) struct Script {
    /// A tab's name, in any case.
    pub view: String,
    pub clip: Option<usize>,
    pub seconds: Option<f32>,
    pub size: [f32; 2],
    pub light: bool,
    pub cloth_vertex: Option<usize>,
    pub timed_frames: usize,
    /// Whether the timed frames drag the view's main slider, in place of playing.
    pub drags: bool,
}

pub(crate) struct Shot {
    pub image: image::RgbaImage,
    /// In milliseconds: the median frame, the median time in UI code, and the worst such time.
    pub timings: Option<[f32; 3]>,
}

struct Director<'a> {
    window: Window,
    script: &'a Script,
    quiet_frames: usize,
    /// When each timed frame began, and its time in UI code.
    timed: Vec<(Instant, f32)>,
    photographer: Photographer,
    shot: &'a Cell<Option<Shot>>,
    is_taken: bool,
}

impl Director<'_> {
    fn timings(&self) -> Option<[f32; 3]> {
        let sorted = |mut values: Vec<f32>| {
            values.sort_by(f32::total_cmp);
            values
        };
        let frames = sorted(self.timed.windows(2).map(|pair| 1e3 * (pair[1].0 - pair[0].0).as_secs_f32()).collect());
        let ui = sorted(self.timed.iter().map(|&(_, ms)| ms).collect());
        Some([*frames.get(frames.len() / 2)?, ui[ui.len() / 2], ui[ui.len() - 1]])
    }
}

impl eframe::App for Director<'_> {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        /// A result can start more work, and a layout takes a frame or two to settle.
        const SETTLED_FRAMES: usize = 4;
        let Script { clip, timed_frames, drags, seconds, .. } = *self.script;
        let is_timing = timed_frames > 0
            && self.timed.len() <= timed_frames
            && (self.quiet_frames >= SETTLED_FRAMES || !self.timed.is_empty());
        let open = &mut self.window.open;
        // In every frame, since a view may move to a motion of its own as it opens.
        if clip.is_some() && open.timeline.motion.clip_index() != clip {
            open.timeline.go_to(clip, 0.0);
        }
        open.timeline.is_playing = is_timing && !drags;
        if is_timing && drags {
            open.views.get(self.window.active_view).drag_main_slider(self.timed.len() as f32 / timed_frames as f32);
        }
        seconds.filter(|_| !is_timing).into_iter().for_each(|seconds| open.timeline.seek(seconds));
        let began = Instant::now();
        self.window.show(ui);
        self.timed.extend(is_timing.then(|| (began, 1e3 * began.elapsed().as_secs_f32())));
        self.quiet_frames = if is_timing || self.window.is_busy() { 0 } else { self.quiet_frames + 1 };

        if self.quiet_frames > SETTLED_FRAMES && !std::mem::replace(&mut self.is_taken, true) {
            self.photographer.ask();
        }
        if let Some(picture) = self.photographer.poll(ui.ctx()) {
            self.shot.set(Some(Shot { image: to_image(&picture), timings: self.timings() }));
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
        }
        if is_timing || !self.window.is_busy() {
            ui.ctx().request_repaint();
        }
    }

    fn on_exit(&mut self, gl: Option<&eframe::glow::Context>) {
        self.window.on_exit(gl);
    }
}

/// Uses no saved settings and saves none, so that a picture depends on its arguments alone.
pub(crate) fn screenshot(file: &Arc<RigFile>, script: &Script) -> Result<Shot> {
    let (document, shot) = (Arc::new(Document::new(Arc::clone(file))), Cell::new(None));
    launch(script.size, false, |ctx| {
        theme::set_light(ctx, script.light);
        let mut window = Window::new(ctx, Arc::clone(&document), Store::default());
        window.active_view = TABS.iter().position(|tab| tab.label.eq_ignore_ascii_case(&script.view)).unwrap_or(0);

        window.open.views.cloth.picked_vertex = script.cloth_vertex;
        Box::new(Director {
            window,
            script,
            quiet_frames: 0,
            timed: Vec::new(),
            photographer: Photographer::default(),
            shot: &shot,
            is_taken: false,
        })
    })?;
    shot.take().ok_or_else(|| {
        Error::new(
            ErrorKind::Cancelled,
            "the window was closed before its picture was taken",
            "Leave it open until it closes itself.",
        )
    })
}
