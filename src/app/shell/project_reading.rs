//! Reading a project and its rig, and asking where its missing files went.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::open_rig::OpenProject;
use crate::app::document::Document;
use crate::app::ui::widgets;
use crate::app::views::Choices;
use crate::formats::files::{self, file_name};
use crate::formats::header::names_format;
use crate::formats::project::{FORMAT, is_named_as_project};
use crate::formats::source_file::Stamp;
use crate::project::settings::Project;
use crate::text::printable;
use crate::{Result, Warning};

/// A project names its format within this many bytes.
const HEAD_BYTES: usize = 1024;

/// Whether the file is named as a project, or says that it is one.
pub(super) fn is_project_file(path: &Path) -> bool {
    is_named_as_project(path) || files::read_start(path, HEAD_BYTES).is_ok_and(|head| names_format(&head, FORMAT))
}

/// A project whose rig has not been read yet.
pub(super) struct ProjectRequest {
    file: OpenProject,
    /// The project, with the files that have been found elsewhere.
    pub wanted: Project,
    /// The missing files that it opens without. It keeps them, in case they come back.
    forgone: Vec<PathBuf>,
    warnings: Vec<Warning>,
}

/// A project with its rig.
pub(super) struct ReadProject {
    pub file: OpenProject,
    pub document: Arc<Document>,
    pub choices: Choices,
    pub warnings: Vec<Warning>,
}

/// What a person says of a missing file.
#[derive(Clone, Copy)]
pub(super) enum MissingAnswer {
    Locate { is_folder: bool },
    OpenWithout,
    Cancel,
}

impl ProjectRequest {
    pub fn read(path: &Path) -> Result<Self> {
        let stamp = Stamp::of(path);
        let mut warnings = Vec::new();
        let saved = Project::read(path, &mut warnings)?;
        let file = OpenProject { path: path.to_owned(), saved: saved.clone(), stamp, allows_outside: false };
        Ok(Self { file, wanted: saved, forgone: Vec::new(), warnings })
    }

    /// The first file to ask about.
    pub fn missing_file(&self) -> Option<&PathBuf> {
        self.wanted.inputs().find(|path| !path.exists() && !self.forgone.contains(path))
    }

    /// Takes the missing file's new place. The files that lay in its folder are looked for in the new folder too.
    pub fn locate(&mut self, found: &Path) {
        let Some(missing) = self.missing_file().cloned() else { return };
        let (old_folder, new_folder) = (missing.parent().unwrap_or(&missing), found.parent().unwrap_or(found));
        for input in self.wanted.inputs_mut().filter(|input| !input.exists()) {
            let moved = input.strip_prefix(old_folder).map(|rest| new_folder.join(rest));
            if *input == missing {
                *input = found.to_owned();
            } else if let Some(moved) = moved.ok().filter(|moved| moved.exists()) {
                *input = moved;
            }
        }
    }

    pub fn forgo_missing_file(&mut self) {
        let missing = self.missing_file().cloned();
        self.forgone.extend(missing);
    }

    pub fn with_rig(mut self, document: Arc<Document>) -> ReadProject {
        let saved = &mut self.file.saved;
        saved.find_mesh_files(document.file.rig());
        let choices = Choices::of_project(saved);
        *saved = choices.to_project(saved.clone());
        ReadProject { file: self.file, document, choices, warnings: self.warnings }
    }

    /// Asks where the missing file went. `None` while the dialog stays open.
    pub fn ask(&self, ctx: &egui::Context) -> Option<MissingAnswer> {
        let Some(missing) = self.missing_file() else { return Some(MissingAnswer::OpenWithout) };
        let modal = egui::Modal::new(egui::Id::unique("missing file")).show(ctx, |ui| {
            ui.set_width(460.0);
            ui.heading(format!("Where is {}?", printable(&file_name(missing))));
            let project = file_name(&self.file.path);
            ui.label(printable(&format!("{project} needs it, and it is not at {}.", missing.display())));
            widgets::note(ui, "The project keeps all its settings, whatever you choose.");

            let mut buttons = vec![("Locate…", MissingAnswer::Locate { is_folder: missing.extension().is_none() })];
            if *missing != self.wanted.rig {
                buttons.push(("Open without it", MissingAnswer::OpenWithout));
            }
            buttons.push(("Cancel", MissingAnswer::Cancel));
            widgets::answer_buttons(ui, &buttons)
        });
        if modal.should_close() { Some(MissingAnswer::Cancel) } else { modal.inner }
    }
}
