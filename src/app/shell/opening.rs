//! Opening and reloading: starting to read a file, and taking in what was read.
//!
//! Each read runs in the background, and replaces any read that is still running. The sample is the built-in rig.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::adding_clips::reload_news;
use super::leaving::Leaving;
use super::open_rig::OpenRig;
use super::project_reading::{MissingAnswer, ProjectRequest, ReadProject};
use super::reading::{Opened, RigRequest, absolute_path, read_project_rig, read_sole};
use super::window::Window;
use crate::app::context::{Purpose, Request};
use crate::app::document::Document;
use crate::app::view_kind::ViewKind;
use crate::app::views::Views;
use crate::formats::LoadSettings;
use crate::formats::files::file_name;
use crate::warning::ProgramWarning;

impl Window {
    /// Starts reading the rig that the program was started on; `None` is the sample. Meanwhile the window shows only a
    /// notice. If the read fails, the rig that was given to [`Window::new`] appears instead.
    pub fn start_on(&mut self, path: Option<PathBuf>, load: LoadSettings) {
        let name = match &path {
            Some(path) => file_name(path),
            None => "the sample".to_owned(),
        };
        self.awaited_rig_name = Some(name);
        self.open_file_with(path, load);
    }

    /// Starts reading a rig, with the load settings that are remembered for it. `None` is the sample. A path that turns
    /// out to be a project or a sole file is opened as that.
    pub fn open_file(&mut self, path: Option<PathBuf>) {
        self.wait_for_settings();
        let remembered = self.store.recall_latest(path.as_deref());
        self.open_file_with(path, remembered.load);
    }

    fn open_file_with(&mut self, path: Option<PathBuf>, load: LoadSettings) {
        let request = RigRequest::new(path, load);
        let task = self.workers.start("Opening", move |progress| request.read_any(progress));
        self.opening = Some(task);
    }

    /// The same as [`Self::open_file`], except that a file of clips alone is added to the open rig.
    pub fn open_or_add(&mut self, path: PathBuf) {
        self.wait_for_settings();
        let request = RigRequest::new(Some(path.clone()), self.store.recall_latest(Some(&path)).load);
        let task = self.workers.start("Opening", move |progress| match request.read_any(progress)? {
            Opened::NewRig(document) if document.file.rig().has_only_clips() => Ok(Opened::ClipFile(path)),
            opened => Ok(opened),
        });
        self.opening = Some(task);
    }

    /// Opens a sole file, to bind to the open rig.
    pub fn open_sole(&mut self, path: PathBuf) {
        let task = self.workers.start("Opening the sole", move |_| read_sole(&path));
        self.opening = Some(task);
    }

    /// Reads the open rig again.
    pub fn reload(&mut self) {
        self.reload_with(self.open.document.wanted_load.clone());
    }

    /// Reads the open rig again, with other load settings. Only a clip file that it is open without, or that has
    /// been deleted since, may fail.
    pub fn reload_with(&mut self, load: LoadSettings) {
        self.reload_sparing(load, &[]);
    }

    /// The same, and these clip files may fail too.
    pub fn reload_sparing(&mut self, load: LoadSettings, optional_paths: &[PathBuf]) {
        self.start_reloading(self.reload_request(load, optional_paths), Opened::SameRig);
    }

    /// The same, and any clip file or the bone map may fail, as they may when a rig is first opened.
    pub fn reload_sparing_all(&mut self, load: LoadSettings) {
        let request = RigRequest::new(self.open.document.path().map(Path::to_owned), load);
        self.start_reloading(request, Opened::SameRig);
    }

    /// `opened_as` says why the rig was read again.
    fn start_reloading(&mut self, request: RigRequest, opened_as: fn(Arc<Document>) -> Opened) {
        self.opening = Some(self.workers.start("Reloading", move |progress| request.read(progress).map(opened_as)));
    }

    fn reload_request(&self, load: LoadSettings, optional_paths: &[PathBuf]) -> RigRequest {
        let document = &self.open.document;
        let skipped_paths = document.skipped_files.iter().map(|file| file.path.clone());
        let deleted_paths = document.wanted_load.clip_files.iter().filter(|path| !path.exists()).cloned();
        let optional_paths = skipped_paths.chain(deleted_paths).chain(optional_paths.iter().cloned());
        let is_without_bone_map =
            document.notices.iter().any(|notice| matches!(notice, ProgramWarning::BoneMapSkipped { .. }));
        RigRequest {
            path: document.path().map(Path::to_owned),
            optional_clip_files: optional_paths.filter(|path| load.clip_files.contains(path)).collect(),
            is_bone_map_optional: is_without_bone_map && load.bone_map == document.wanted_load.bone_map,
            load,
        }
    }

    /// Reloads the rig if one of its files has changed. A change waits while another file is being read.
    pub fn reload_if_changed_on_disk(&mut self) {
        if self.opening.is_none() && self.open.watcher.take_change() {
            let request = self.reload_request(self.open.document.wanted_load.clone(), &[]);
            self.start_reloading(request, Opened::ChangedRig);
        }
    }

    /// Shows the file that was being read, or why it failed, once the reading has ended.
    pub fn collect_opened_file(&mut self, ctx: &egui::Context) {
        let Some(task) = &self.opening else { return };
        let Some(result) = task.poll(&mut self.workers) else { return };
        self.opening = None;
        self.awaited_rig_name = None;

        match result {
            Ok(opened @ (Opened::NewRig(_) | Opened::Project(_))) if self.open.has_unsaved_changes() => {
                self.leaving = Some(Leaving::For(opened));
            }
            Ok(opened) => self.show_opened_file(ctx, opened),
            Err(error) => self.status.alert = Some(format!("{error} The open rig stays as it was.")),
        }
    }

    /// Puts a file that has been read into the window: a new rig, the open rig again, a project or a sole.
    pub fn show_opened_file(&mut self, ctx: &egui::Context, opened: Opened) {
        match opened {
            Opened::NewRig(document) => {
                self.wait_for_settings();
                self.store.catch_up(document.path());
                // Settings that failed, such as a mistyped --clips, do not replace those that are remembered.
                if document.notices.is_empty() {
                    self.store.remember_load(document.path(), &document.wanted_load);
                }

                let views = Views::new(self.store.recall(document.path()).choices);
                self.replace_open_rig(OpenRig::new(ctx, document, views));
            }
            Opened::SameRig(document) => self.show_same_rig(ctx, document),
            Opened::ChangedRig(document) => {
                let before = Arc::clone(&self.open.document.file);
                self.compare_rigs(before, Arc::clone(&document.file));
                self.show_same_rig(ctx, document);
            }
            Opened::Project(project) => {
                let ReadProject { file, document, choices, warnings } = *project;
                self.replace_open_rig(OpenRig {
                    project: Some(file),
                    ..OpenRig::new(ctx, document, Views::new(choices))
                });
                self.status.alert = self.status.alert.take().or(warnings.first().map(ToString::to_string));
            }
            Opened::IncompleteProject(request) => self.incomplete_project = Some(*request),
            Opened::ClipFile(path) => self.add_clip_files(&[path]),
            Opened::Sole { name, file } => {
                self.open.views.sole.open_sole_file(name, *file);
                self.active_view = ViewKind::Sole;
                self.status.alert = None;
            }
        }
    }

    fn replace_open_rig(&mut self, open: OpenRig) {
        self.status.news.clear();
        self.status.alert = open.document.notices.first().map(ToString::to_string);
        self.status.changes = None;
        self.comparing_rigs = None;
        self.project_dialog = None;
        self.open = open;
        self.add_to_recent_list();
    }

    fn show_same_rig(&mut self, ctx: &egui::Context, document: Arc<Document>) {
        // A project's settings are its own, and leave those that are remembered for its rig alone.
        if self.open.project.is_none() && document.wanted_load != self.open.document.wanted_load {
            self.store.remember_load(document.path(), &document.wanted_load);
        }

        self.status.news = reload_news(&self.open.document, &document);
        self.status.alert = document.notices.first().map(ToString::to_string);
        self.open.reload(ctx, document);
        self.add_to_recent_list();
    }

    /// Asks where a project's missing file went, if a project waits for that.
    pub fn show_missing_file_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut request) = self.incomplete_project.take_if(|_| !self.path_chooser.is_typing()) else { return };
        match request.ask(ctx) {
            None => self.incomplete_project = Some(request),
            Some(MissingAnswer::Locate { is_folder }) => {
                self.requests.push(Request::ChoosePath(Purpose::Locate { is_folder }));
                self.incomplete_project = Some(request);
            }
            Some(MissingAnswer::OpenWithout) => {
                request.forgo_missing_file();
                self.go_on_opening(request);
            }
            Some(MissingAnswer::Cancel) => {}
        }
    }

    pub fn locate_missing_file(&mut self, found: &Path) {
        let Some(mut request) = self.incomplete_project.take() else { return };
        request.locate(&absolute_path(found));
        self.go_on_opening(request);
    }

    fn go_on_opening(&mut self, request: ProjectRequest) {
        self.opening = Some(self.workers.start("Opening", move |progress| read_project_rig(request, progress)));
    }
}
