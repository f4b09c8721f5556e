//! Drives the real window for `rigscope screenshot`: sets it up, waits for every result, and takes a picture.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Instant;

use super::capture::{Capture, to_image};
use super::frame_times::{FrameTimes, TimedFrame};
use super::launch::{Mode, launch};
use super::store::Store;
use super::window::Window;
use crate::app::document::Document;
use crate::app::ui::theme;
use crate::app::view_kind::ViewKind;
use crate::formats::RigFile;
use crate::problem::ProgramProblem;
use crate::{Progress, Result};

/// The window is ready after this many frames with no work: a result can start more work, and a layout takes a
/// frame or two to come to rest.
const IDLE_FRAMES_UNTIL_READY: usize = 4;

/// What the window is to show.
pub(crate) struct Script {
    pub view: ViewKind,
    /// The index of the clip to show. With `None`, the view opens on the motion that it would choose by itself.
    pub clip: Option<usize>,
    /// The time to show. With `None`, the timeline stays where the view puts it.
    pub seconds: Option<f32>,
    /// In points.
    pub window_size: egui::Vec2,
    pub is_light_theme: bool,
    /// The render vertex whose construction the Cloth view shows.
    pub cloth_vertex: Option<usize>,
    /// The Sections view's palette. `None` is the automatic one.
    pub palette: Option<usize>,
    /// The Sole view's direction count. `None` is the default.
    pub directions: Option<usize>,
    /// Whether the 3D view's shadow and smoothing are off.
    pub is_plain: bool,
    /// Whether the 3D view fills the window, with nothing over it.
    pub is_bare: bool,
    /// How many frames to time before the picture is taken. Zero skips the timing.
    pub frames_to_time: usize,
    pub timed_action: TimedAction,
}

/// What the window does while its frames are timed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TimedAction {
    Play,
    DragMainSlider,
}

pub(crate) struct Screenshot {
    pub image: image::RgbaImage,
    /// `None` unless frames were timed.
    pub frame_times: Option<FrameTimes>,
}

/// Opens the window on `file`, runs the script, and returns a picture of the window. It neither reads nor writes saved
/// settings, so that the picture depends on its arguments alone.
pub(crate) fn screenshot(file: &Arc<RigFile>, script: &Script) -> Result<Screenshot> {
    let document = Arc::new(Document::new(Arc::clone(file), &Progress::default())?);
    let result = Cell::new(None);
    launch(script.window_size, Mode::Scripted, |ctx| Box::new(ScriptedWindow::new(ctx, &document, script, &result)))?;
    result.take().ok_or_else(|| ProgramProblem::WindowClosedEarly.into())
}

/// The window, run by a script. It waits until it is ready, times its frames if asked to and waits again, takes the
/// picture, and closes.
struct ScriptedWindow<'a> {
    window: Window,
    script: &'a Script,
    /// How many frames in a row have had no work running, and were not timed.
    idle_frames: usize,
    timed_frames: Vec<TimedFrame>,
    capture: Capture,
    has_requested_picture: bool,
    /// Where the picture is left, since eframe does not give the app back.
    result: &'a Cell<Option<Screenshot>>,
}

impl<'a> ScriptedWindow<'a> {
    fn new(
        ctx: &egui::Context,
        document: &Arc<Document>,
        script: &'a Script,
        result: &'a Cell<Option<Screenshot>>,
    ) -> Self {
        theme::set_light(ctx, script.is_light_theme);
        let mut window = Window::new(ctx, Arc::clone(document), Store::default());
        window.active_view = script.view;
        window.open.views.cloth.picked_vertex = script.cloth_vertex;
        window.open.views.sections.choices.palette = script.palette;
        if let Some(directions) = script.directions {
            window.open.views.sole.choices.settings.directions = directions;
        }
        window.viewport.switches.is_plain = script.is_plain;
        window.viewport.switches.is_bare = script.is_bare;
        Self {
            window,
            script,
            idle_frames: 0,
            timed_frames: Vec::new(),
            capture: Capture::default(),
            has_requested_picture: false,
            result,
        }
    }

    /// Whether the coming frame is one to time.
    fn is_timing(&self) -> bool {
        let frames_to_time = self.script.frames_to_time;
        if frames_to_time == 0 {
            return false;
        }
        let has_begun = !self.timed_frames.is_empty();
        let is_ready = self.idle_frames >= IDLE_FRAMES_UNTIL_READY;
        // One more frame is recorded than was asked for, since its start marks the end of the frame before.
        let has_ended = self.timed_frames.len() > frames_to_time;
        (has_begun || is_ready) && !has_ended
    }

    /// Puts the timeline on the script's clip, if it names one. This runs in every frame, since a view may switch to
    /// another motion as it opens.
    fn keep_to_scripted_clip(&mut self) {
        let timeline = &mut self.window.open.timeline;
        if let Some(clip) = self.script.clip
            && timeline.motion.clip_index() != Some(clip)
        {
            timeline.go_to_start_of(Some(clip));
        }
    }

    /// Draws one frame while doing the script's timed action, and records how long the frame's UI code took.
    fn show_timed_frame(&mut self, ui: &mut egui::Ui) {
        let open = &mut self.window.open;
        open.timeline.is_playing = self.script.timed_action == TimedAction::Play;
        if self.script.timed_action == TimedAction::DragMainSlider {
            let share_done = self.timed_frames.len() as f32 / self.script.frames_to_time as f32;
            open.views.get_mut(self.window.active_view).drag_main_slider(share_done);
        }

        let began = Instant::now();
        self.window.show(ui);
        self.timed_frames.push(TimedFrame { began, ui_time: began.elapsed() });

        self.idle_frames = 0;
        ui.ctx().request_repaint();
    }

    /// Draws one frame, paused at the script's time, and counts the frame as idle if no work is running.
    fn show_paused_frame(&mut self, ui: &mut egui::Ui) {
        let timeline = &mut self.window.open.timeline;
        timeline.is_playing = false;
        if let Some(seconds) = self.script.seconds {
            timeline.seek(seconds);
        }

        self.window.show(ui);

        if self.window.is_busy() {
            // The work wakes the window when it ends.
            self.idle_frames = 0;
        } else {
            self.idle_frames += 1;
            ui.ctx().request_repaint();
        }
    }

    /// Requests the picture once the window is ready. When the picture arrives, stores the result and closes the
    /// window.
    fn take_picture_when_ready(&mut self, ctx: &egui::Context) {
        // This is a frame later than timing would begin, so that timing comes first.
        if self.idle_frames > IDLE_FRAMES_UNTIL_READY && !self.has_requested_picture {
            self.has_requested_picture = true;
            self.capture.request();
        }

        if let Some(picture) = self.capture.poll(ctx) {
            let screenshot = Screenshot { image: to_image(&picture), frame_times: FrameTimes::of(&self.timed_frames) };
            self.result.set(Some(screenshot));
            ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}

impl eframe::App for ScriptedWindow<'_> {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        self.keep_to_scripted_clip();
        if self.is_timing() {
            self.show_timed_frame(ui);
        } else {
            self.show_paused_frame(ui);
        }
        self.take_picture_when_ready(ui.ctx());
    }

    /// Wherever the pointer happens to rest, it must light nothing up in the picture.
    fn raw_input_hook(&mut self, _ctx: &egui::Context, input: &mut egui::RawInput) {
        input.events.retain(|event| !matches!(event, egui::Event::PointerMoved(_)));
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.window.clear_color(visuals)
    }

    fn on_exit(&mut self, gl: Option<&eframe::glow::Context>) {
        self.window.on_exit(gl);
    }
}
