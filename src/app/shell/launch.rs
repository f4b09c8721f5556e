//! Opens the native window, and says why if it cannot.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::icon::icon;
use crate::Result;
use crate::app::jobs::{panic_text, yield_the_thread_pool};
use crate::problem::ProgramProblem;

/// In points. Any smaller, and the panels leave no room for the 3D view.
pub(super) const MIN_WINDOW_SIZE: egui::Vec2 = egui::vec2(900.0, 520.0);

/// Who the window is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// A person. The window waits for the display's refresh, and is shrunk to fit the display.
    Interactive,
    /// A screenshot. The window draws as fast as it can, at exactly the size asked for.
    Scripted,
}

/// Runs the app that `make_app` makes until its window closes.
pub(super) fn launch<'a>(
    size: egui::Vec2,
    mode: Mode,
    make_app: impl FnOnce(&egui::Context) -> Box<dyn eframe::App + 'a>,
) -> Result<()> {
    yield_the_thread_pool();

    let mut has_started = false;
    let create_app: eframe::AppCreator = Box::new(|creation| {
        has_started = true;
        Ok(make_app(&creation.egui_ctx))
    });

    // winit and glutin panic on some missing libraries and pixel formats.
    let options = native_options(size, mode);
    let message = match catch_unwind(AssertUnwindSafe(|| eframe::run_native("rigscope", options, create_app))) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => panic_text(&*panic).to_owned(),
    };

    let reason = without_source_location(&message).trim_end_matches('.').to_owned();
    let problem =
        if has_started { ProgramProblem::WindowStopped { reason } } else { ProgramProblem::NoDisplay { reason } };
    Err(problem.into())
}

fn native_options(size: egui::Vec2, mode: Mode) -> eframe::NativeOptions {
    let is_interactive = mode == Mode::Interactive;
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size(size)
        .with_clamp_size_to_monitor_size(is_interactive)
        .with_min_inner_size(size.min(MIN_WINDOW_SIZE))
        .with_app_id("rigscope")
        .with_icon(icon());

    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    options.glow_options.vsync = is_interactive;
    options
}

/// Strips the place in winit's source, such as `linux/mod.rs:765: `, that winit's messages begin with.
fn without_source_location(message: &str) -> &str {
    let Some((_, after_file_name)) = message.split_once(".rs:") else { return message };
    after_file_name.trim_start_matches(|character| matches!(character, '0'..='9' | ':' | ' '))
}
