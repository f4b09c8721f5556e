//! The window under test, and what a person can do to it.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::Progress;
use crate::app::commands::Command;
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

    pub fn command(&mut self, command: Command) {
        self.request(Request::Command(command));
    }

    pub fn request(&mut self, request: Request) {
        self.window_mut().requests.push(request);
        self.run_until_idle();
    }

    pub fn set_slider(&mut self, label: &str, value: f64) {
        self.harness.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
        self.run_until_idle();
    }

    /// Opens the Cloth view on a plain skirt of 72 vertices, which is quick to fit. Its file is put in `folder`.
    pub fn show_small_skirt(&mut self, folder: &Path) {
        const COLUMNS: usize = 12;
        const ROWS: usize = 6;

        let mut obj = String::new();
        for vertex in 0..COLUMNS * ROWS {
            let down = (vertex / COLUMNS) as f32 / (ROWS - 1) as f32;
            let outward = glam::Vec2::from_angle(TAU * vertex as f32 / COLUMNS as f32) * (0.26 + 0.14 * down);
            obj += &format!("v {} {} {}\n", outward.x, 1.0 - 0.6 * down, outward.y);
        }
        for vertex in 0..COLUMNS * (ROWS - 1) {
            let next = vertex - vertex % COLUMNS + (vertex + 1) % COLUMNS;
            obj += &format!("f {} {} {} {}\n", vertex + 1, next + 1, next + COLUMNS + 1, vertex + COLUMNS + 1);
        }
        let path = folder.join("skirt.obj");
        std::fs::write(&path, obj).unwrap();

        self.window_mut().open.views.cloth.choose_render_mesh(path.to_string_lossy().into_owned());
        self.window_mut().open.views.cloth.choices.is_simulated = Some(false);
        self.click("Cloth");
    }

    /// Clicks in the 3D view, at an offset in points from its centre.
    pub fn click_in_view(&mut self, offset: egui::Vec2) {
        let place = self.harness.get_by_label("3D view").rect().center() + offset;
        self.harness.hover_at(place);
        for pressed in [true, false] {
            let button = egui::PointerButton::Primary;
            self.harness.event(egui::Event::PointerButton {
                pos: place,
                button,
                pressed,
                modifiers: Default::default(),
            });
        }
        self.run_until_idle();
    }

    /// Drags through the 3D view, between two offsets in points from its centre.
    pub fn drag_in_view(&mut self, from: egui::Vec2, to: egui::Vec2) {
        const STEP_COUNT: usize = 6;

        let centre = self.harness.get_by_label("3D view").rect().center();
        self.harness.hover_at(centre + from);
        self.harness.step();
        self.harness.drag_at(centre + from);
        for step in 1..=STEP_COUNT {
            self.harness.step();
            self.harness.hover_at(centre + from + (to - from) * step as f32 / STEP_COUNT as f32);
        }
        self.harness.step();
        self.harness.drop_at(centre + to);
        self.run_until_idle();
    }

    /// Drags with any button and keys, between two places on screen.
    pub fn drag_with(&mut self, button: egui::PointerButton, modifiers: egui::Modifiers, [from, to]: [egui::Pos2; 2]) {
        let press = |pos, pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
        let moves = [0.5, 1.0].map(|share| egui::Event::PointerMoved(from.lerp(to, share)));
        let mut events = vec![egui::Event::PointerMoved(from), press(from, true)];
        events.extend(moves);
        events.push(press(to, false));
        self.send(events, modifiers);
    }

    /// Scrolls by this many points, with the pointer at `place`.
    pub fn scroll_at(&mut self, place: egui::Pos2, delta: egui::Vec2, modifiers: egui::Modifiers) {
        let wheel = egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers,
        };
        self.harness.hover_at(place);
        self.run_until_idle();
        self.send(vec![wheel], modifiers);
    }

    /// Sends one event a frame, with these keys held.
    fn send(&mut self, events: Vec<egui::Event>, modifiers: egui::Modifiers) {
        self.harness.event(egui::Event::ModifiersChanged(modifiers));
        for event in events {
            self.harness.event(event);
            self.harness.step();
        }
        self.harness.event(egui::Event::ModifiersChanged(egui::Modifiers::NONE));
        self.run_until_idle();
    }

    /// Types into whatever has the keyboard.
    pub fn type_text(&mut self, text: &str) {
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.run_until_idle();
    }

    pub fn rect_of(&self, label: &str) -> egui::Rect {
        self.harness.get_by_label(label).rect()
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
