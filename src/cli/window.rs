//! The commands that need a display. In a build without the `gui` feature, they fail and say why.

#[cfg(feature = "gui")]
pub(super) use with_window::{open, screenshot};
#[cfg(not(feature = "gui"))]
pub(super) use without_window::{open, screenshot};

#[cfg(feature = "gui")]
mod with_window {
    use std::path::Path;
    use std::sync::Arc;

    use crate::app::{self, FrameTimes, Script, TimedAction, ViewKind};
    use crate::cli::Outcome;
    use crate::cli::arguments::{LoadArguments, ScreenshotArguments};
    use crate::cli::destination::deliver;
    use crate::cli::output::say;
    use crate::formats::RigFile;
    use crate::formats::image::encode_png;
    use crate::formats::output::Content;
    use crate::rig::Rig;
    use crate::{Progress, Result};

    /// `rigscope [RIG]`: runs the window until it is closed.
    pub(in crate::cli) fn open(rig: Option<&Path>, load: &LoadArguments) -> Result<Outcome> {
        app::run(rig, load.settings(), load.up)?;
        Ok(Outcome::Done)
    }

    /// `rigscope screenshot`: takes a picture of the window, and prints its size and any frame times.
    pub(in crate::cli) fn screenshot(arguments: &ScreenshotArguments) -> Result<Outcome> {
        let mut file = match &arguments.rig {
            Some(path) => arguments.load.open(path)?,
            None => RigFile::sample(&arguments.load.settings())?,
        };
        file.add_test_clips_if_wanted(&Progress::default())?;
        let file = Arc::new(file);
        let script = script_from(arguments, file.rig())?;

        let screenshot = app::screenshot(&file, &script)?;
        if let Some(output) = &arguments.output {
            deliver(output, Content::Other, file.source_paths(), &encode_png(&screenshot.image)?)?;
        }

        say(&format!("{} by {} pixels", screenshot.image.width(), screenshot.image.height()));
        if let Some(FrameTimes { median_frame_ms, median_ui_ms, worst_ui_ms }) = screenshot.frame_times {
            say(&format!(
                "frame {median_frame_ms:.3} ms, of which UI {median_ui_ms:.3} ms; worst UI {worst_ui_ms:.3} ms"
            ));
        }
        Ok(Outcome::Done)
    }

    /// Turns the arguments into a script for the window. Fails if they name a clip that the rig does not have.
    fn script_from(arguments: &ScreenshotArguments, rig: &Rig) -> Result<Script> {
        let view = ViewKind::from_label(&arguments.view);
        debug_assert!(view.is_some(), "--view takes only the tabs' labels");
        let clip = match &arguments.frame.clip {
            Some(reference) => Some(rig.find_clip(reference)?),
            None => None,
        };

        let width = arguments.size[0] as f32;
        let height = arguments.size[1] as f32;

        Ok(Script {
            view: view.unwrap_or_default(),
            clip,
            seconds: arguments.frame.time,
            window_size: egui::vec2(width, height),
            is_light_theme: arguments.light,
            cloth_vertex: arguments.vertex,
            palette: arguments.palette,
            directions: arguments.directions,
            is_plain: arguments.plain,
            is_bare: arguments.bare,
            frames_to_time: arguments.time_frames.unwrap_or(0),
            timed_action: if arguments.drag { TimedAction::DragMainSlider } else { TimedAction::Play },
        })
    }
}

#[cfg(not(feature = "gui"))]
mod without_window {
    use std::path::Path;

    use crate::Result;
    use crate::cli::Outcome;
    use crate::cli::arguments::{LoadArguments, ScreenshotArguments};
    use crate::problem::ProgramProblem;

    pub(in crate::cli) fn open(_rig: Option<&Path>, _load: &LoadArguments) -> Result<Outcome> {
        Err(ProgramProblem::BuiltWithoutWindow.into())
    }

    pub(in crate::cli) fn screenshot(_arguments: &ScreenshotArguments) -> Result<Outcome> {
        Err(ProgramProblem::BuiltWithoutWindow.into())
    }
}
