//! Saving the project, writing its outputs and its report, and saying what a changed rig does to its figures.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::open_rig::OpenProject;
use super::project_dialog::ProjectDialog;
use super::reading::absolute_path;
use super::window::Window;
use crate::app::context::{Export, Purpose, Request};
use crate::app::ui::widgets::Answer;
use crate::app::views::Choices;
use crate::formats::RigFile;
use crate::formats::files::file_name;
use crate::formats::project::project_name;
use crate::formats::source_file::Stamp;
use crate::project::check::{CheckSettings, Checked, OutputState, check_one};
use crate::project::figures::Changes;
use crate::project::measure::changes_between;
use crate::project::naming::Renaming;
use crate::project::report::report_html;
use crate::project::settings::Project;
use crate::text::counted;
use crate::{Progress, Result};

const CHANGED_ON_DISK: &str = "The project's file has changed since it was opened, so it was not saved. Open it again \
    to take those changes, or use File > Save project as to replace them.";
const INCOMPLETE: &str = "Nothing was written, since the rig is open without some of its files or settings. The \
    warnings in the status bar say which.";

impl Window {
    fn settled_choices(&self) -> Choices {
        self.open.views.settled_choices(self.open.document.file.rig(), &project_name(self.open.named_path()))
    }

    /// Saves to the project's own file, or asks for one.
    pub fn save_project(&mut self) {
        let Some(project) = &self.open.project else {
            self.requests.push(Request::ChoosePath(Purpose::SaveProject));
            return;
        };
        if project.path.exists() && Stamp::of(&project.path) != project.stamp {
            self.status.alert = Some(CHANGED_ON_DISK.to_owned());
            return;
        }
        self.save_project_as(&project.path.clone());
    }

    /// The file is small, and is written at once, so that closing can follow.
    pub fn save_project_as(&mut self, path: &Path) {
        match self.write_project(absolute_path(path)) {
            Ok(()) => {
                self.status.alert = None;
                self.status.news = format!("Saved {}", path.display());
                self.add_to_recent_list();
            }
            Err(error) => self.status.alert = Some(error.to_string()),
        }
    }

    fn write_project(&mut self, path: PathBuf) -> Result<()> {
        let folder = Project::folder_of(&path);
        let renaming = Renaming {
            from: project_name(self.open.named_path()),
            to: project_name(&path),
            is_beside_old: self.open.project.as_ref().is_some_and(|project| project.saved.folder == folder),
        };
        let mut choices = self.settled_choices();
        choices.rename_outputs(&renaming);

        let mut saved = Project { folder, ..self.open.as_project(&choices) };
        if self.open.document.file.is_sample() {
            saved.take_sample_as_rig()?;
        }
        saved.write(&path)?;

        let allows_outside = self.open.project.as_ref().is_some_and(|project| project.allows_outside);
        self.open.project = Some(OpenProject { stamp: Stamp::of(&path), path, saved, allows_outside });
        self.open.views.take_choices(choices);
        self.open.history.change_all(|choices| choices.rename_outputs(&renaming));
        let step = self.open.present_step();
        self.open.history.amend(step);
        Ok(())
    }

    pub fn export_all(&mut self) {
        let Some(open) = &self.open.project else {
            self.status.news = "The outputs go beside a project: save one, then export all".to_owned();
            self.save_project();
            return;
        };
        if !self.open.document.notices.is_empty() {
            self.status.alert = Some(INCOMPLETE.to_owned());
            return;
        }
        if self.exporting_all.is_some() {
            return;
        }

        let project = self.present_project();
        let file = Arc::clone(&self.open.document.file);
        let settings = CheckSettings { writes: true, allows_outside: open.allows_outside, gathers_details: false };
        let work = move || check_one(&project, &file, settings, &Progress::default());
        self.exporting_all = Some(self.workers.start_writing("Exporting all", work));
    }

    pub fn collect_exported_outputs(&mut self) {
        let Some(task) = &self.exporting_all else { return };
        let Some(result) = task.poll(&mut self.workers) else { return };
        self.exporting_all = None;

        let checked = result.unwrap_or_else(|error| Checked { errors: vec![error], ..Checked::default() });
        let written_count = checked.outputs.iter().filter(|output| output.state == OutputState::Written).count();
        let fresh_count = checked.outputs.len() - written_count;
        self.status.news = format!("Wrote {}", counted(written_count, "output"));
        if fresh_count > 0 {
            self.status.news += &format!(", and left {fresh_count} that needed no change");
        }
        if self.open.has_unsaved_changes() {
            self.status.news += ". Save the project to match";
        }

        let mut remarks: Vec<String> = checked.errors.iter().map(ToString::to_string).collect();
        remarks.extend(checked.faults().into_iter().map(|fault| format!("Over budget: {fault}.")));
        let new_warnings = checked.warnings.iter().filter(|warning| !self.open.document.warnings.contains(warning));
        remarks.extend(new_warnings.map(|warning| format!("Warning: {warning}.")));
        self.status.alert = (!remarks.is_empty()).then(|| remarks.join(" "));
    }

    pub fn export_report(&mut self) {
        if !self.open.document.notices.is_empty() {
            self.status.alert = Some(INCOMPLETE.to_owned());
            return;
        }
        let name = file_name(self.open.named_path());
        let project = self.present_project();
        let allows_outside = self.open.project.as_ref().is_some_and(|project| project.allows_outside);
        let settings = CheckSettings { writes: false, allows_outside, gathers_details: true };
        self.ask_where_to_save(Export::one_file("Save the report", "report.html", move |file| {
            report_html(&[Checked { name, ..check_one(&project, file, settings, &Progress::default())? }])
        }));
    }

    /// The present settings as a project. With no project open, it has no outputs.
    fn present_project(&self) -> Project {
        let mut project = self.open.as_project(&self.settled_choices());
        if self.open.project.is_none() {
            project.drop_outputs();
        }
        project
    }

    /// Starts measuring the rig as it was and as it is, with the present settings.
    pub fn compare_rigs(&mut self, before: Arc<RigFile>, after: Arc<RigFile>) {
        let project = self.present_project();
        let work = move |progress: &Progress| changes_between(&project, &before, &after, progress);
        self.status.changes = None;
        self.comparing_rigs = Some(self.workers.start("Comparing with the last save", work));
    }

    pub fn collect_rig_changes(&mut self) {
        let Some(task) = &self.comparing_rigs else { return };
        let Some(result) = task.poll(&mut self.workers) else { return };
        self.comparing_rigs = None;

        match result {
            Ok(changes) if changes == Changes::default() => self.status.news += "; no figure changed",
            Ok(changes) => self.status.changes = Some(changes),
            Err(error) => self.status.news = format!("Reloaded, but not compared: {error}"),
        }
    }

    pub fn open_project_dialog(&mut self) {
        let choices = self.settled_choices();
        let allows_outside = self.open.project.as_ref().map(|project| project.allows_outside);
        self.project_dialog = Some(ProjectDialog::new(choices, allows_outside));
    }

    pub fn show_project_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.project_dialog.take() else { return };
        match dialog.show(ctx) {
            None => self.project_dialog = Some(dialog),
            Some(Answer::Confirmed) => {
                if let Some(project) = &mut self.open.project {
                    project.allows_outside = dialog.allows_outside == Some(true);
                }
                self.open.views.take_choices(dialog.into_choices());
            }
            Some(Answer::Cancelled) => {}
        }
    }
}
