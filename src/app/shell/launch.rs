//! Opens the native window, and says why if it cannot.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::icon::icon;
use crate::Result;
use crate::app::jobs::{panic_text, yield_the_thread_pool};
use crate::problem::ProgramProblem;

/// In points. Any smaller, and the panels leave no room for the 3D view.
const MIN_WINDOW_SIZE: egui::Vec2 = egui::vec2(900.0, 520.0);

/// Samples for each pixel, as eframe counts them.
const MULTISAMPLING: u16 = 4;
const NO_MULTISAMPLING: u16 = 0;

/// Who the window is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// A person. The window waits for the display's refresh, and is shrunk to fit the display.
    Interactive,
    /// A screenshot. The window draws as fast as it can, at exactly the size asked for.
    Scripted,
}

/// How far an attempt to run the window got, in order.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    NoDisplay,
    DisplayOpened,
    AppStarted,
}

/// An attempt to run the window that failed.
struct Failure {
    stage: Stage,
    /// The window system's own words.
    reason: String,
}

/// Runs the app that `make_app` makes until its window closes. It tries with multisampling first and, if that fails
/// before the app has started, again without.
pub(super) fn launch<'a>(
    size: egui::Vec2,
    mode: Mode,
    make_app: impl Fn(&egui::Context) -> Box<dyn eframe::App + 'a>,
) -> Result<()> {
    yield_the_thread_pool();

    let Err(first) = attempt(native_options(size, mode, MULTISAMPLING), &make_app) else { return Ok(()) };
    if first.stage == Stage::AppStarted {
        return Err(first.into_problem().into());
    }
    let Err(second) = attempt(native_options(size, mode, NO_MULTISAMPLING), &make_app) else { return Ok(()) };

    // With no display at all, it is the first attempt that says why.
    let found_no_display = first.stage == Stage::NoDisplay && second.stage == Stage::NoDisplay;
    let failure = if found_no_display { first } else { second };
    Err(failure.into_problem().into())
}

fn native_options(size: egui::Vec2, mode: Mode, multisampling: u16) -> eframe::NativeOptions {
    let is_interactive = mode == Mode::Interactive;
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size(size)
        .with_clamp_size_to_monitor_size(is_interactive)
        .with_min_inner_size(size.min(MIN_WINDOW_SIZE))
        .with_app_id("rigscope")
        .with_icon(icon());

    let mut options = eframe::NativeOptions { viewport, multisampling, depth_buffer: 24, ..Default::default() };
    options.glow_options.vsync = is_interactive;
    options
}

/// Opens the window and runs it until it closes. Multisampling on a software renderer fails on purpose, so that
/// [`launch`] tries again without it.
fn attempt<'a>(
    options: eframe::NativeOptions,
    make_app: &impl Fn(&egui::Context) -> Box<dyn eframe::App + 'a>,
) -> std::result::Result<(), Failure> {
    let is_multisampled = options.multisampling != NO_MULTISAMPLING;
    let mut stage = Stage::NoDisplay;
    let create_app: eframe::AppCreator = Box::new(|creation| {
        stage = Stage::DisplayOpened;
        if is_multisampled && is_software_renderer(creation) {
            return Err("multisampling triples a software renderer's frame time".into());
        }
        stage = Stage::AppStarted;
        Ok(make_app(&creation.egui_ctx))
    });

    // winit and glutin panic on some missing libraries and pixel formats.
    let outcome = catch_unwind(AssertUnwindSafe(|| eframe::run_native("rigscope", options, create_app)));
    let reason = match outcome {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => panic_text(&*panic).to_owned(),
    };
    Err(Failure { stage, reason })
}

fn is_software_renderer(creation: &eframe::CreationContext) -> bool {
    use eframe::glow::{HasContext, RENDERER};
    const SOFTWARE_RENDERERS: [&str; 3] = ["llvmpipe", "softpipe", "SwiftShader"];

    let Some(gl) = &creation.gl else { return false };
    // SAFETY: the context is current while the app is created, and the query changes nothing.
    let name = unsafe { gl.get_parameter_string(RENDERER) };
    SOFTWARE_RENDERERS.iter().any(|software| name.contains(software))
}

impl Failure {
    fn into_problem(self) -> ProgramProblem {
        let reason = without_source_location(&self.reason).trim_end_matches('.').to_owned();
        match self.stage {
            Stage::NoDisplay | Stage::DisplayOpened => ProgramProblem::NoDisplay { reason },
            Stage::AppStarted => ProgramProblem::WindowStopped { reason },
        }
    }
}

/// Strips the place in winit's source, such as `linux/mod.rs:765: `, that winit's messages begin with.
fn without_source_location(message: &str) -> &str {
    let Some((_, after_file_name)) = message.split_once(".rs:") else { return message };
    after_file_name.trim_start_matches(|character| matches!(character, '0'..='9' | ':' | ' '))
}
