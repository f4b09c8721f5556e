//! Starts the window for a person, with the settings that it remembers.

use std::path::Path;

use super::launch::{MIN_WINDOW_SIZE, Mode, launch};
use super::reading::{RigRequest, absolute_path, override_load_settings};
use super::store::{LoadedStore, Store, settings_file};
use super::window::Window;
use crate::formats::LoadSettings;
use crate::rig::UpAxis;
use crate::{Progress, Result};

/// In points.
const WINDOW_SIZE: egui::Vec2 = egui::vec2(1440.0, 900.0);
/// In points. No remembered size is believed beyond this.
const LARGEST_WINDOW_SIZE: egui::Vec2 = egui::Vec2::splat(8192.0);

/// Runs the window on `rig`, or on the sample for `None`, until it is closed. If the rig cannot be read, the window
/// shows the sample under a banner with the reason. `up_axis` is the one that the command line gives, if any.
pub(crate) fn run(rig: Option<&Path>, from_command_line: LoadSettings, up_axis: Option<UpAxis>) -> Result<()> {
    let rig = rig.map(absolute_path);
    let sample = RigRequest::new(None, LoadSettings::default()).read(&Progress::default())?;

    let LoadedStore { store, notice } = Store::load(settings_file());
    let size = store.settings.window.size.map_or(WINDOW_SIZE, |size| egui::vec2(size.width, size.height));

    launch(size.clamp(MIN_WINDOW_SIZE, LARGEST_WINDOW_SIZE), Mode::Interactive, |ctx| {
        let remembered = store.recall(rig.as_deref()).load;
        let mut load = override_load_settings(remembered, &from_command_line);
        load.up_axis = up_axis.unwrap_or(load.up_axis);

        let mut window = Window::new(ctx, sample, store);
        let wants_plain_sample = rig.is_none() && load == LoadSettings::default();
        if wants_plain_sample {
            window.welcome_if_wanted(ctx);
        } else {
            window.start_on(rig.clone(), load);
        }
        window.status.settings_notice = notice.map(|notice| notice.to_string());
        Box::new(window)
    })
}
