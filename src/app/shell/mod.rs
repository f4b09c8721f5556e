//! The shell: the part of the window that is the same in every view. It opens and saves files, draws the menus and
//! panels, and lets the active view fill the panels.
//!
//! The modules are listed in groups, and no module imports from a group above its own.

// The two ways to start.
mod interactive;
mod script;

// What the window does in a frame. Each adds methods to `Window`.
mod actions;
mod frame;
mod layout;
mod leaving;
mod opening;
mod projects;
mod remembering;
mod saving;
mod undoing;

// The window's state.
mod open_rig;
mod window;

// Its parts.
mod adding_clips;
mod bone_map_window;
mod capture;
mod controls;
mod frame_times;
mod framing;
mod help;
mod history;
mod icon;
mod launch;
mod menus;
mod modal;
mod outliner;
mod palette;
mod path_chooser;
mod placing_dialog;
mod project_dialog;
mod project_reading;
mod reading;
mod status;
mod store;
mod typed_path;
mod watcher;
mod welcome;

#[cfg(test)]
mod tests;

pub(crate) use frame_times::FrameTimes;
pub(crate) use interactive::run;
pub(crate) use script::{Script, TimedAction, screenshot};
