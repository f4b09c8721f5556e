//! The window's state.

use std::path::PathBuf;
use std::sync::Arc;

use egui::ViewportCommand;

use super::bone_map_window::BoneMapWindow;
use super::capture::Capture;
use super::framing::Framing;
use super::open_rig::OpenRig;
use super::path_chooser::PathChooser;
use super::reading::Opened;
use super::status::Status;
use super::store::Store;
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

    pub viewport: Viewport,
    /// What the camera is asked to fit in the next frame.
    pub framing: Option<Framing>,
    pub status: Status,
    pub path_chooser: PathChooser,
    /// The settings in the placing dialog, while the dialog is open.
    pub edited_load: Option<LoadSettings>,
    pub bone_map: BoneMapWindow,
    pub shows_help: bool,
    pub capture: Capture,
}

impl Window {
    /// A window on `document`, with the theme and the settings that `store` remembers.
    pub fn new(ctx: &egui::Context, document: Arc<Document>, store: Store) -> Self {
        theme::install(ctx);
        if let Some(is_light) = store.settings.light_theme {
            theme::set_light(ctx, is_light);
        }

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
            viewport: Viewport::default(),
            framing: None,
            status: Status::default(),
            path_chooser: PathChooser::default(),
            edited_load: None,
            bone_map: BoneMapWindow::default(),
            shows_help: false,
            capture: Capture::default(),
        };
        window.update_title_and_recent_list(ctx);
        window
    }

    /// Whether the last frame left work running or waiting.
    pub fn is_busy(&self) -> bool {
        !self.workers.activities.is_empty() || !self.requests.is_empty()
    }

    /// Puts the open rig in the window's title, and first in the recent list.
    pub fn update_title_and_recent_list(&mut self, ctx: &egui::Context) {
        let document = &self.open.document;
        let name = printable(&file_name(document.file.path()));
        ctx.send_viewport_cmd(ViewportCommand::Title(format!("{name} - rigscope")));

        if let Some(path) = document.path() {
            self.store.add_recent(path);
        }
    }
}
