//! The window. It holds state and draws; the geometry is all in the modules below it.

mod charts;
mod commands;
mod context;
mod dialogs;
mod document;
mod files;
mod help;
mod icon;
mod jobs;
mod launch;
mod menus;
#[cfg(test)]
mod motion_tests;
mod outliner;
mod picture;
mod script;
mod selection;
mod shell;
mod size_dialog;
mod status;
mod store;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod viewport;
mod views;
mod watcher;
mod widgets;

pub(crate) use launch::run;
pub(crate) use script::{Script, screenshot};
#[cfg(test)]
pub(crate) use views::sole::command_line::sole_arguments;
