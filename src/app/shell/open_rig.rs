//! Everything that belongs to one open rig, and is replaced when another opens.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::history::{History, Step};
use super::outliner::Outliner;
use super::watcher::Watcher;
use crate::app::comparison::Comparison;
use crate::app::document::Document;
use crate::app::heat_scales::HeatScales;
use crate::app::plot_row::PlotRow;
use crate::app::selection::Selection;
use crate::app::timeline::Timeline;
use crate::app::view_kind::ViewKind;
use crate::app::viewport::camera::Camera;
use crate::app::views::{Choices, Views};
use crate::formats::source_file::Stamp;
use crate::project::settings::Project;

/// The project that a rig was opened from, or saved as.
pub(super) struct OpenProject {
    pub path: PathBuf,
    /// What its file holds.
    pub saved: Project,
    /// Its file's, when that was read or written.
    pub stamp: Option<Stamp>,
    /// Whether a person has let its outputs go outside its folder. No file can say so.
    pub allows_outside: bool,
}

pub(super) struct OpenRig {
    pub document: Arc<Document>,
    pub timeline: Timeline,
    pub selection: Selection,
    pub views: Views,
    /// Each view keeps its own camera, once it has something to frame.
    pub cameras: HashMap<ViewKind, Camera>,
    pub outliner: Outliner,
    pub watcher: Watcher,
    pub project: Option<OpenProject>,
    pub history: History,
    pub comparison: Comparison,
    pub heat_scales: HeatScales,
    pub plot_rows: HashMap<ViewKind, PlotRow>,
}

impl OpenRig {
    pub fn new(ctx: &egui::Context, document: Arc<Document>, views: Views) -> Self {
        let rig = document.file.rig();
        Self {
            project: None,
            history: History::new(Step { load: document.wanted_load.clone(), choices: views.choices() }),
            comparison: Comparison::default(),
            heat_scales: HeatScales::default(),
            plot_rows: HashMap::new(),
            timeline: Timeline::new(rig),
            selection: Selection::new(rig),
            views,
            cameras: HashMap::new(),
            outliner: Outliner::new(rig),
            watcher: Watcher::new(ctx, document.watched_files()),
            document,
        }
    }

    pub fn present_step(&self) -> Step {
        Step { load: self.document.wanted_load.clone(), choices: self.views.choices() }
    }

    /// The rig as it is now read, with `choices`, as a project.
    pub fn as_project(&self, choices: &Choices) -> Project {
        let file = &self.document.file;
        let mut base = match &self.project {
            Some(project) => project.saved.clone(),
            None => Project { folder: Project::folder_of(file.path()), ..Project::default() },
        };
        // The sample's project names the copy of it that was saved beside the project.
        if !file.is_sample() {
            base.rig = file.path().to_owned();
        }
        base.load = self.document.wanted_load.clone();
        choices.to_project(base)
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.project.as_ref().is_some_and(|project| project.saved != self.as_project(&self.views.shown_choices()))
    }

    /// The project's file, or else the rig's.
    pub fn named_path(&self) -> &Path {
        self.project.as_ref().map_or(self.document.file.path(), |project| &project.path)
    }

    /// Switches to `document`, which is the same rig read again. The settings and the cameras are kept, and so are the
    /// timeline's position and the selection if they still fit the rig.
    pub fn reload(&mut self, ctx: &egui::Context, document: Arc<Document>) {
        let rig = Arc::clone(document.file.rig());
        let fresh = Self::new(ctx, document, self.views.restarted());
        let old = std::mem::replace(self, fresh);

        self.timeline = old.timeline.continued_in(&rig);
        // A rig that has been turned upright is framed afresh.
        if rig.skeleton.up_axis == old.document.file.rig().skeleton.up_axis {
            self.cameras = old.cameras;
        }
        self.outliner.continue_from(old.outliner);
        self.heat_scales = old.heat_scales;
        self.plot_rows = old.plot_rows;
        self.project = old.project;
        self.history = old.history;
        self.comparison = old.comparison;
        if old.selection.suits(&rig) {
            self.selection = old.selection;
        }

        // Whoever adds clips wants to see one.
        if let Some(added) = self.document.clips_added_since(&old.document).first() {
            self.timeline.go_to_start_of(Some(added.clips().start));
        }
    }
}
