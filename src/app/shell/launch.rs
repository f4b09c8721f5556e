//! Opens the native window.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use super::Window;
use super::icon::icon;
use super::opening::{open_rig, settled};
use super::store::{self, Store};
use crate::app::jobs::{panic_text, yield_the_thread_pool};
use crate::formats::{LoadSettings, Size};
use crate::{Error, ErrorKind, Result};

/// Runs the window until it is closed. A rig that fails says why in the window, over the sample.
pub(crate) fn run(rig: Option<&Path>, asked: LoadSettings) -> Result<()> {
    let (rig, sample) = (rig.map(settled), open_rig(None, &LoadSettings::default())?);
    launch([1440.0, 900.0], true, |ctx| {
        let (store, notice) = Store::open(store::usual_file());
        let remembered = store.recall(rig.as_deref()).load;
        let load = LoadSettings {
            clip_files: if asked.clip_files.is_empty() {
                remembered.clip_files
            } else {
                asked.clip_files.iter().map(|path| settled(path)).collect()
            },
            size: if asked.size == Size::AsInFile { remembered.size } else { asked.size },
        };
        let mut window = Window::new(ctx, Arc::clone(&sample), store);
        if rig.is_some() || load != LoadSettings::default() {
            window.start_on(rig.clone(), load);
        }
        window.status.settings_notice = notice;
        Box::new(window)
    })
}

fn is_software_renderer(creation: &eframe::CreationContext) -> bool {
    use eframe::glow::{HasContext, RENDERER};
    // SAFETY: the context is current while the app is created, and the query changes nothing.
    let name = creation.gl.as_ref().map(|gl| unsafe { gl.get_parameter_string(RENDERER) }).unwrap_or_default();
    ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|software| name.contains(software))
}

/// Tries with multisampling, and then without. An interactive window waits for the display, and
/// is shrunk to fit it.
pub(crate) fn launch<'a>(
    size: [f32; 2],
    is_interactive: bool,
    make: impl Fn(&egui::Context) -> Box<dyn eframe::App + 'a>,
) -> Result<()> {
    yield_the_thread_pool();
    let (started, has_display) = (Cell::new(false), Cell::new(false));
    let attempt = |multisampling: u16| {
        let viewport = egui::ViewportBuilder::default()
            .with_inner_size(size)
            .with_clamp_size_to_monitor_size(is_interactive)
            .with_min_inner_size([size[0].min(900.0), size[1].min(520.0)])
            .with_app_id("rigscope")
            .with_icon(icon());
        let mut options = eframe::NativeOptions { viewport, multisampling, depth_buffer: 24, ..Default::default() };
        options.glow_options.vsync = is_interactive;
        let create: eframe::AppCreator = Box::new(|creation| {
            has_display.set(true);
            if multisampling > 0 && is_software_renderer(creation) {
                return Err("multisampling triples a software renderer's frame time".into());
            }
            started.set(true);
            Ok(make(&creation.egui_ctx))
        });
        // winit and glutin panic on some missing libraries and pixel formats.
        catch_unwind(AssertUnwindSafe(|| eframe::run_native("rigscope", options, create)))
            .map_err(|panic| panic_text(&*panic).to_owned())?
            .map_err(|error| error.to_string())
    };
    attempt(4)
        .or_else(|first| {
            if started.get() {
                Err(first)
            } else {
                attempt(0).map_err(|second| if has_display.get() { second } else { first })
            }
        })
        .map_err(|why| {
            // winit's messages begin with a place in its own source.
            let why = why
                .split_once(".rs:")
                .map_or(why.as_str(), |(_, rest)| {
                    rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':' || c == ' ')
                })
                .trim_end_matches('.');
            let cause = if started.get() {
                format!("the window stopped ({why})")
            } else {
                format!("the window needs a display with OpenGL, and could not open one ({why})")
            };
            Error::new(
                ErrorKind::Io,
                cause,
                "The subcommands info, pose, sole, sections and cloth need neither; see `rigscope --help`.",
            )
        })
}
