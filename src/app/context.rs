//! What a view is given each frame, and what it may ask of the shell.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::commands::Command;
use super::document::Document;
use super::jobs::Workers;
use super::selection::Selection;
use super::timeline::Timeline;
use super::ui::theme::Colours;
use crate::formats::RigFile;
use crate::rig::{Pose, Rig};
use crate::{Result, Warning};

/// Writes to the chosen path, never over the rig's own files, and returns any warnings.
type Write = Box<dyn FnOnce(&RigFile, &Path) -> Result<Vec<Warning>> + Send>;

/// Something to save once a path has been chosen. The work is done off the UI thread.
pub(super) struct Export {
    pub title: &'static str,
    /// What follows the rig's name in the suggested file name.
    pub suffix: String,
    pub write: Write,
}

impl Export {
    pub fn new(
        title: &'static str,
        suffix: &str,
        write: impl FnOnce(&RigFile, &Path) -> Result<Vec<Warning>> + Send + 'static,
    ) -> Self {
        Self { title, suffix: suffix.into(), write: Box::new(write) }
    }

    /// One file, with nothing to warn of.
    pub fn of(
        title: &'static str,
        suffix: &str,
        bytes: impl FnOnce(&RigFile) -> Result<Vec<u8>> + Send + 'static,
    ) -> Self {
        Self::new(title, suffix, move |file, path| file.export(path, &bytes(file)?).map(|()| Vec::new()))
    }

    pub fn plot_data(csv: Vec<u8>) -> Self {
        Self::of("Save the plot's data", "plot.csv", |_| Ok(csv))
    }
}

/// What a path is being chosen for.
pub(super) enum Purpose {
    /// A rig, or a sole to bind to the open one.
    Open,
    AddClips,
    OpenSole,
    SimulatedMesh,
    /// With the rig that it was made from, in case another is opened while the dialog is up.
    Save(Export, Arc<RigFile>),
}

pub(super) enum Request {
    ChoosePath(Purpose),
    UsePath(Purpose, PathBuf),
    Command(Command),
}

pub(super) struct Context<'a> {
    pub document: &'a Arc<Document>,
    pub rig: &'a Arc<Rig>,
    /// The timeline's pose as this frame began.
    pub pose: &'a Arc<Pose>,
    pub timeline: &'a mut Timeline,
    pub selection: &'a mut Selection,
    pub workers: &'a mut Workers,
    pub requests: &'a mut Vec<Request>,
    pub colours: &'static Colours,
}

impl Context<'_> {
    pub fn export(&mut self, export: Export) {
        self.requests.push(Request::ChoosePath(Purpose::Save(export, Arc::clone(&self.document.file))));
    }

    pub fn command(&mut self, command: Command) {
        self.requests.push(Request::Command(command));
    }
}
