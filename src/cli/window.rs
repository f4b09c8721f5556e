//! The commands that need a display.

use std::path::Path;

use super::Outcome;
use super::arguments::{LoadArguments, ScreenshotArguments};
use crate::Result;

#[cfg(feature = "gui")]
pub(super) fn open(rig: Option<&Path>, load: &LoadArguments) -> Result<Outcome> {
    crate::app::run(rig, load.settings()).map(|()| Outcome::Done)
}

#[cfg(feature = "gui")]
pub(super) fn screenshot(arguments: &ScreenshotArguments) -> Result<Outcome> {
    use crate::formats::RigFile;
    let file = arguments
        .rig
        .as_deref()
        .map_or_else(|| RigFile::sample(&arguments.load.settings()), |rig| arguments.load.open(rig))?;
    let script = crate::app::Script {
        view: arguments.view.clone(),
        clip: arguments.moment.clip.as_deref().map(|clip| file.rig().find_clip(clip)).transpose()?,
        seconds: arguments.moment.time,
        size: [arguments.size[0] as f32, arguments.size[1] as f32],
        light: arguments.light,
        cloth_vertex: arguments.vertex,
        timed_frames: arguments.time_frames.unwrap_or(0),
        drags: arguments.drag,
    };
    let file = std::sync::Arc::new(file);
    let shot = crate::app::screenshot(&file, &script)?;
    if let Some(target) = &arguments.output {
        file.export(target, &crate::formats::image::encode_png(&shot.image)?)?;
    }
    super::output::say(&format!("{} by {} pixels", shot.image.width(), shot.image.height()));
    if let Some([frame_ms, ui_ms, worst_ui_ms]) = shot.timings {
        super::output::say(&format!("frame {frame_ms:.3} ms, of which UI {ui_ms:.3} ms; worst UI {worst_ui_ms:.3} ms"));
    }
    Ok(Outcome::Done)
}

#[cfg(not(feature = "gui"))]
fn no_window() -> Result<Outcome> {
    Err(crate::Error::setting(
        "this build has no window",
        "Build with the `gui` feature, or use the subcommands; `rigscope --help` lists them.",
    ))
}

#[cfg(not(feature = "gui"))]
pub(super) fn open(_rig: Option<&Path>, _load: &LoadArguments) -> Result<Outcome> {
    no_window()
}

#[cfg(not(feature = "gui"))]
pub(super) fn screenshot(_arguments: &ScreenshotArguments) -> Result<Outcome> {
    no_window()
}
