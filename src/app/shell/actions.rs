//! What the shell does when asked: commands, opening, reloading and saving.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::ViewportCommand;

use super::{Framing, OpenRig, Window};
use crate::app::commands::{Command, TABS};
use crate::app::context::{Context, Export, Purpose, Request};
use crate::app::document::Document;
use crate::app::jobs::Task;
use crate::app::shell::opening::{self, Opened};
use crate::app::shell::picture::to_image;
use crate::app::ui::theme;
use crate::app::views::Views;
use crate::formats::LoadSettings;
use crate::formats::files::{file_name, file_stem};
use crate::formats::image::encode_png;
use crate::text::printable;

/// A file that is being read. The open rig stays until it has been read whole.
pub(super) struct Opening {
    task: Task<Opened>,
    /// Whether it is the open rig again, so that the camera and the settings stay.
    is_reload: bool,
}

impl Window {
    pub(super) fn carry_out(&mut self, ctx: &egui::Context, request: Request) {
        match request {
            Request::Command(command) => self.run(ctx, command),
            Request::ChoosePath(purpose) => {
                let folder = self
                    .open
                    .document
                    .path()
                    .and_then(Path::parent)
                    .map(Path::to_owned)
                    .or(std::env::current_dir().ok())
                    .unwrap_or_default();
                let name = if let Purpose::Save(export, file) = &purpose {
                    format!("{}.{}", file_stem(file.path()), export.suffix)
                } else {
                    String::new()
                };
                self.chooser.ask(ctx, purpose, folder.join(name));
            }
            Request::UsePath(Purpose::Open, path) => self.open_file(Some(opening::settled(&path))),
            Request::UsePath(Purpose::OpenSole, path) => {
                self.opening = Some(Opening {
                    task: self.workers.start("Opening the sole", move |_| opening::open_sole(&path)),
                    is_reload: false,
                })
            }
            Request::UsePath(Purpose::AddClips, path) => self.reopen(|load| {
                load.clip_files.extend(Some(opening::settled(&path)).filter(|path| !load.clip_files.contains(path)))
            }),
            Request::UsePath(Purpose::SimulatedMesh, path) => {
                self.open.views.cloth.choices.meshes.sim = Some(opening::settled(&path).to_string_lossy().into_owned())
            }
            Request::UsePath(Purpose::Save(export, file), path) => {
                self.saving.push(self.workers.start("Saving", move |_| {
                    Ok((format!("Saved {}", path.display()), (export.write)(&file, &path)?))
                }));
            }
        }
    }

    fn offer(&mut self, export: Export) {
        self.requests.push(Request::ChoosePath(Purpose::Save(export, Arc::clone(&self.open.document.file))));
    }

    fn run(&mut self, ctx: &egui::Context, command: Command) {
        let OpenRig { document, timeline, selection, views, cameras, .. } = &mut self.open;
        let (rig, view) = (document.file.rig(), views.get(self.active_view));
        match command {
            Command::Open => self.requests.push(Request::ChoosePath(Purpose::Open)),
            Command::OpenSole => self.requests.push(Request::ChoosePath(Purpose::OpenSole)),
            Command::AddClips => self.requests.push(Request::ChoosePath(Purpose::AddClips)),
            Command::OpenTypedPath => self.chooser.ask_typed(Purpose::Open),
            Command::OpenSample => self.open_file(None),
            Command::RemoveClips => self.reopen(|load| load.clip_files.clear()),
            Command::Reload => self.reopen(|_| ()),
            Command::SetSize => self.edited_size = Some(document.file.settings().size),
            Command::Export => match view.export(&timeline.pose()) {
                Some(export) => self.offer(export),
                None => self.status.news = "This view has nothing to export yet".into(),
            },
            Command::SavePicture => self.photographer.ask(),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::ShowView(index) => self.active_view = index,
            Command::FrameSubject => self.framing = Some(Framing::Subject),
            Command::FrameRig => self.framing = Some(Framing::WholeRig),
            Command::ToggleSkeleton => self.viewport.shows_skeleton ^= true,
            Command::ToggleWireframe => self.viewport.shows_wireframe ^= true,
            Command::ToggleGrid => self.viewport.shows_grid ^= true,
            Command::ToggleTheme => {
                theme::set_light(ctx, *self.store.memory.light_theme.insert(ctx.theme() == egui::Theme::Dark))
            }
            Command::Hide => selection.selected.into_iter().for_each(|item| selection.set_hidden(rig, item, true)),
            Command::Isolate => selection.selected.into_iter().for_each(|item| selection.isolate(rig, item)),
            Command::ShowAll => selection.show_all(),
            Command::PlayPause => timeline.play_or_pause(),
            Command::StepBack => timeline.step(-1.0),
            Command::StepForward => timeline.step(1.0),
            Command::WorstFrame => {
                let pose = &timeline.pose();
                view.go_to_worst_frame(&mut Context {
                    document,
                    rig,
                    pose,
                    timeline,
                    selection,
                    workers: &mut self.workers,
                    requests: &mut self.requests,
                    colours: theme::colours(ctx),
                });
            }
            Command::ResetView => {
                view.reset();
                self.status.news = format!("The {} view is back at its defaults", TABS[self.active_view].label);
                cameras[self.active_view] = None;
            }
            Command::Help => self.shows_help ^= true,
        }
    }

    /// Opens another rig, with what is remembered for it. `None` is the sample.
    fn open_file(&mut self, path: Option<PathBuf>) {
        self.open_with(path.clone(), self.store.recall(path.as_deref()).load);
    }

    /// Opens the rig that the program was started on. The sample shows only if that fails.
    pub fn start_on(&mut self, path: Option<PathBuf>, load: LoadSettings) {
        self.awaited_name = Some(path.as_deref().map_or("the sample".into(), file_name));
        self.open_with(path, load);
    }

    fn open_with(&mut self, path: Option<PathBuf>, load: LoadSettings) {
        self.opening = Some(Opening {
            task: self.workers.start("Opening", move |_| opening::open_any(path.as_deref(), &load)),
            is_reload: false,
        });
    }

    /// Reads the open rig again, with a change to how it is loaded.
    pub(super) fn reopen(&mut self, change: impl FnOnce(&mut LoadSettings)) {
        let (path, mut load) =
            (self.open.document.path().map(Path::to_owned), self.open.document.file.settings().clone());
        change(&mut load);
        self.opening = Some(Opening {
            task: self
                .workers
                .start("Reloading", move |_| Ok(Opened::Rig(opening::open_rig(path.as_deref(), &load)?, None))),
            is_reload: true,
        });
    }

    pub(super) fn collect_finished_work(&mut self, ctx: &egui::Context) {
        if self.opening.is_none() && self.open.watcher.take_change() {
            self.reopen(|_| ());
        }
        if let Some((result, is_reload)) =
            self.opening.as_ref().and_then(|opening| Some((opening.task.poll(&mut self.workers)?, opening.is_reload)))
        {
            (self.opening, self.awaited_name) = (None, None);
            match result {
                Ok(Opened::Rig(document, notice)) => {
                    self.take_rig(ctx, document, is_reload);
                    self.status.alert = notice;
                }
                Ok(Opened::Sole(name, file)) => {
                    self.open.views.sole.opened_file = Some(Arc::new((name, *file)));
                    (self.active_view, self.status.alert) = (0, None);
                }
                Err(error) => self.status.alert = Some(format!("{error} The open rig stays as it was.")),
            }
        }
        self.saving.retain(|task| {
            let Some(result) = task.poll(&mut self.workers) else { return true };
            (self.status.alert, self.status.news) = match result {
                Ok((news, warnings)) => (
                    (!warnings.is_empty())
                        .then(|| format!("{news}, but {}.", crate::warning::worded(&warnings).join("; "))),
                    news,
                ),
                Err(error) => (Some(error.to_string()), String::new()),
            };
            false
        });
        if let Some(result) = self.saving_settings.as_ref().and_then(|task| task.poll(&mut self.workers)) {
            self.saving_settings = None;
            result.err().into_iter().for_each(|error| self.status.news = format!("Settings were not saved: {error}"));
        }
        if let Some(picture) = self.photographer.poll(ctx) {
            self.offer(Export::of("Save the view", "view.png", move |_| encode_png(&to_image(&picture))));
        }
    }

    fn take_rig(&mut self, ctx: &egui::Context, document: Arc<Document>, is_reload: bool) {
        let rig = Arc::clone(document.file.rig());
        let views = if is_reload {
            self.open.views.restarted()
        } else {
            Views::new(self.store.recall(document.path()).choices)
        };
        let old = std::mem::replace(&mut self.open, OpenRig::new(ctx, document, views));
        self.status.news = if is_reload { "Reloaded".into() } else { String::new() };
        if is_reload {
            (self.open.timeline, self.open.cameras, self.open.outliner) =
                (old.timeline.continued_in(&rig), old.cameras, old.outliner);
            if old.selection.suits(&rig) {
                self.open.selection = old.selection;
            }
            if self.open.document.file.settings().clip_files.len() > old.document.file.settings().clip_files.len() {
                self.open.timeline.go_to(rig.clips.len().checked_sub(1), 0.0);
            }
        }
        self.announce(ctx);
    }

    /// Puts the open rig in the title and in the recent list.
    pub(super) fn announce(&mut self, ctx: &egui::Context) {
        ctx.send_viewport_cmd(ViewportCommand::Title(format!(
            "{} - rigscope",
            printable(&file_name(self.open.document.file.path()))
        )));
        self.open.document.path().into_iter().for_each(|path| self.store.note_opened(path));
    }

    pub(super) fn save_settings(&mut self) {
        let document = &self.open.document;
        // While a file is being read, the open rig's load settings may be about to be replaced.
        let load =
            if self.opening.is_some() { &self.store.recall(document.path()).load } else { document.file.settings() };
        self.store.remember(document.path(), load, self.open.views.choices());
        if self.saving_settings.is_none() {
            self.saving_settings =
                self.store.take_changes().map(|save| self.workers.start("Saving settings", |_| save()));
        }
    }

    /// Lets every write that has begun finish before the process ends.
    pub(super) fn finish_saving(&mut self) {
        self.saving.drain(..).for_each(Task::wait);
        self.saving_settings.take().into_iter().for_each(Task::wait);
        self.save_settings();
        self.saving_settings.take().into_iter().for_each(Task::wait);
    }
}
