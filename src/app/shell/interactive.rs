//! Starts the window for a person, with the settings that it remembers.

use std::path::Path;
use std::sync::Arc;

use super::launch::{Mode, launch};
use super::reading::{RigRequest, absolute_path};
use super::store::{LoadedStore, Store, settings_file};
use super::window::Window;
use crate::formats::{LoadSettings, Size};
use crate::rig::UpAxis;
use crate::{Progress, Result};

/// In points.
const WINDOW_SIZE: egui::Vec2 = egui::vec2(1440.0, 900.0);

/// Runs the window on `rig`, or on the sample for `None`, until it is closed. If the rig cannot be read, the window
/// shows the sample under a banner with the reason. `up_axis` is the one that the command line gives, if any.
pub(crate) fn run(rig: Option<&Path>, from_command_line: LoadSettings, up_axis: Option<UpAxis>) -> Result<()> {
    let rig = rig.map(absolute_path);
    let sample = RigRequest::new(None, LoadSettings::default()).read(&Progress::default())?;

    launch(WINDOW_SIZE, Mode::Interactive, |ctx| {
        let LoadedStore { store, notice } = Store::load(settings_file());
        let remembered = store.recall(rig.as_deref()).load;
        let mut load = override_load_settings(remembered, &from_command_line);
        load.up_axis = up_axis.unwrap_or(load.up_axis);

        let mut window = Window::new(ctx, Arc::clone(&sample), store);
        let wants_plain_sample = rig.is_none() && load == LoadSettings::default();
        if !wants_plain_sample {
            window.start_on(rig.clone(), load);
        }
        window.status.settings_notice = notice.map(|notice| notice.to_string());
        Box::new(window)
    })
}

/// The remembered load settings, except that each one that is given on the command line replaces its own.
fn override_load_settings(remembered: LoadSettings, from_command_line: &LoadSettings) -> LoadSettings {
    let mut load = remembered;
    if !from_command_line.clip_files.is_empty() {
        load.clip_files = from_command_line.clip_files.iter().map(|path| absolute_path(path)).collect();
    }
    if let Some(path) = &from_command_line.bone_map {
        load.bone_map = Some(absolute_path(path));
        load.bone_pairs.clear();
    }
    if !from_command_line.bone_pairs.is_empty() {
        load.bone_pairs.clone_from(&from_command_line.bone_pairs);
    }
    load.test_clips |= from_command_line.test_clips;
    if from_command_line.size != Size::AsInFile {
        load.size = from_command_line.size;
    }
    if from_command_line.level_of_detail.is_some() {
        load.level_of_detail = from_command_line.level_of_detail;
    }
    if !from_command_line.shown_meshes.is_empty() {
        load.shown_meshes.clone_from(&from_command_line.shown_meshes);
    }
    load
}
