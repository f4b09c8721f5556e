//! The window. It presents what the studies return, and measures nothing.
//!
//! Imports run from [`shell`] through [`views`] and [`viewport`] to the state that they share,
//! which is the files beside this one, and last to [`ui`].

mod shell;
mod views;

mod viewport;

mod commands;
mod comparison;
mod context;
mod document;
mod heat_scales;
mod jobs;
mod navigation;
mod plot_row;
mod scene;
mod selection;
mod timeline;
mod view_kind;

mod ui;

pub(crate) use shell::{FrameTimes, Script, TimedAction, run, screenshot};
pub(crate) use view_kind::ViewKind;
#[cfg(test)]
pub(crate) use views::sole::command_line::sole_arguments;
