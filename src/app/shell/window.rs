//! The window's state.

use std::path::PathBuf;
use std::sync::Arc;

use egui::ViewportCommand;

use super::bone_map_window::BoneMapWindow;
use super::capture::Capture;
use super::framing::Framing;
use super::leaving::Leaving;
use super::open_rig::OpenRig;
use super::palette::Palette;
use super::path_chooser::PathChooser;
use super::project_dialog::ProjectDialog;
use super::project_reading::ProjectRequest;
use super::reading::Opened;
use super::status::Status;
use super::store::Store;
use super::welcome::Welcome;
use crate::Warning;
use crate::app::context::Request;
use crate::app::document::Document;
use crate::app::jobs::{Task, Workers};
use crate::app::ui::theme;
use crate::app::view_kind::ViewKind;
use crate::app::viewport::Viewport;
use crate::app::views::Views;
use crate::formats::LoadSettings;
use crate::formats::files::file_name;
use crate::project::check::Checked;
use crate::project::figures::Changes;
use crate::text::printable;
use crate::warning::ProgramWarning;

/// An export that has been written.
pub(super) struct SavedExport {
    pub path: PathBuf,
    pub warnings: Vec<Warning>,
}

/// Everything that the window keeps from one frame to the next.
pub(super) struct Window {
    pub open: OpenRig,
    pub active_view: ViewKind,
    pub store: Store,
    /// What has been asked of the shell. It is carried out at the end of the frame.
    pub requests: Vec<Request>,

    pub workers: Workers,
    /// The read of a file that is under way. The open rig stays in place until the read has succeeded.
    pub opening: Option<Task<Opened>>,
    /// The name of the rig that the program was started on, until that rig has been read.
    pub awaited_rig_name: Option<String>,
    pub saving_exports: Vec<Task<SavedExport>>,
    pub saving_settings: Option<Task<Option<ProgramWarning>>>,
    pub exporting_all: Option<Task<Checked>>,
    /// Measures what a change on disk has done to the rig's figures.
    pub comparing_rigs: Option<Task<Changes>>,

    pub viewport: Viewport,
    /// What the camera is asked to fit in the next frame.
    pub framing: Option<Framing>,
    /// Whether the active view is to go to its worst frame in the next frame.
    pub wants_worst_frame: bool,
    pub status: Status,
    pub path_chooser: PathChooser,
    /// The settings in the placing dialog, while the dialog is open.
    pub edited_load: Option<LoadSettings>,
    pub project_dialog: Option<ProjectDialog>,
    /// A project that waits to be told where a file went.
    pub incomplete_project: Option<ProjectRequest>,
    /// Set while the window asks about unsaved changes.
    pub leaving: Option<Leaving>,
    pub may_close_unsaved: bool,
    pub title: String,
    pub bone_map: BoneMapWindow,
    pub shows_help: bool,
    pub palette: Palette,
    pub welcome: Option<Welcome>,
    /// In points, as of the last frame.
    pub last_size: Option<egui::Vec2>,
    /// Part of the panels' ids, so that egui forgets their sizes when the layout is reset.
    pub layout_reset_count: u32,
    pub capture: Capture,
}

impl Window {
    /// A window on `document`, with the theme and the settings that `store` remembers.
    pub fn new(ctx: &egui::Context, document: Arc<Document>, store: Store) -> Self {
        theme::install(ctx);

        let views = Views::new(store.recall(document.path()).choices);
        let mut window = Self {
            open: OpenRig::new(ctx, document, views),
            active_view: ViewKind::default(),
            store,
            requests: Vec::new(),
            workers: Workers::new(ctx),
            opening: None,
            awaited_rig_name: None,
            saving_exports: Vec::new(),
            saving_settings: None,
            exporting_all: None,
            comparing_rigs: None,
            viewport: Viewport::default(),
            framing: None,
            wants_worst_frame: false,
            status: Status::default(),
            path_chooser: PathChooser::default(),
            edited_load: None,
            project_dialog: None,
            incomplete_project: None,
            leaving: None,
            may_close_unsaved: false,
            title: String::new(),
            bone_map: BoneMapWindow::default(),
            shows_help: false,
            palette: Palette::default(),
            welcome: None,
            last_size: None,
            layout_reset_count: 0,
            capture: Capture::default(),
        };
        window.recall_look(ctx);
        window.add_to_recent_list();
        window
    }

    /// Whether the last frame left work running or waiting.
    pub fn is_busy(&self) -> bool {
        !self.workers.activities.is_empty() || !self.requests.is_empty()
    }

    /// Names the project or the rig in the title, with a star for unsaved changes.
    pub fn update_title(&mut self, ctx: &egui::Context) {
        let star = if self.open.has_unsaved_changes() { "*" } else { "" };
        let title = format!("{star}{} - rigscope", printable(&file_name(self.open.named_path())));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Puts the project or the rig first in the recent list.
    pub fn add_to_recent_list(&mut self) {
        if self.open.project.is_some() || self.open.document.path().is_some() {
            self.store.add_recent(self.open.named_path());
        }
    }
}
