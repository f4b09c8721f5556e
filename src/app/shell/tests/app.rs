//! The window under test, and what a person can do to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::Progress;
use crate::app::context::{Purpose, Request};
use crate::app::shell::reading::RigRequest;
use crate::app::shell::store::Store;
use crate::app::shell::window::Window;
use crate::formats::LoadSettings;

/// A window with no display. Each action returns once the work that it started has ended.
pub(super) struct App {
    pub harness: Harness<'static, Window>,
}

impl App {
    /// Starts on the sample, with no settings file.
    pub fn start() -> Self {
        Self::start_with_store(Store::default())
    }

    /// Starts on the sample, with the settings kept in this file.
    pub fn start_with_settings(file: PathBuf) -> Self {
        Self::start_with_store(Store::load(Some(file)).store)
    }

    fn start_with_store(store: Store) -> Self {
        /// Tall enough that no control is scrolled out of sight.
        const WINDOW_SIZE: egui::Vec2 = egui::vec2(1440.0, 1400.0);

        let sample = RigRequest::new(None, LoadSettings::default()).read(&Progress::default()).unwrap();
        let builder = Harness::builder().with_size(WINDOW_SIZE);
        let harness = builder.build_eframe(|creation| Window::new(&creation.egui_ctx, sample, store));

        let mut app = Self { harness };
        app.run_until_idle();
        app
    }

    pub fn window(&self) -> &Window {
        self.harness.state()
    }

    pub fn window_mut(&mut self) -> &mut Window {
        self.harness.state_mut()
    }

    pub fn run_until_idle(&mut self) {
        self.run_until_idle_and(|_| true);
    }

    /// Runs frames until all work has ended and `condition` holds, for a few frames in a row.
    pub fn run_until_idle_and(&mut self, condition: impl Fn(&Window) -> bool) {
        /// A result can start more work a frame or two later.
        const IDLE_FRAMES_NEEDED: usize = 4;
        const TIMEOUT: Duration = Duration::from_secs(300);

        let began = Instant::now();
        let mut idle_frames = 0;
        while idle_frames < IDLE_FRAMES_NEEDED {
            self.harness.step();
            if !self.window().is_busy() && condition(self.window()) {
                idle_frames += 1;
            } else {
                idle_frames = 0;
                std::thread::sleep(Duration::from_millis(20));
            }
            assert!(began.elapsed() < TIMEOUT, "the window never became idle");
        }
    }

    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.run_until_idle();
    }

    /// Presses a key, and waits for any window that it opens or closes to fade.
    pub fn press(&mut self, key: egui::Key) {
        self.harness.key_press(key);
        self.run_until_idle();
        self.harness.run_steps(10);
    }

    pub fn set_slider(&mut self, label: &str, value: f64) {
        self.harness.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        self.run_until_idle();
    }

    /// Whether some label contains `text`.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn open(&mut self, path: &Path) {
        self.window_mut().requests.push(Request::UsePath(Purpose::Open, path.into()));
        self.run_until_idle();
    }

    /// Saves the active view's main export, with no dialog.
    pub fn export(&mut self, path: &Path) {
        let window = self.window_mut();
        let pose = window.open.timeline.pose();
        let export = window.open.views.get_mut(window.active_view).export(&pose).unwrap();
        let file = Arc::clone(&window.open.document.file);

        window.requests.push(Request::UsePath(Purpose::Save(export, file), path.into()));
        self.run_until_idle();
    }
}
