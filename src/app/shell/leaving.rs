//! Asking about a project's unsaved changes, before the window closes or opens another file.

use egui::ViewportCommand;

use super::reading::Opened;
use super::window::Window;
use crate::app::ui::widgets;
use crate::formats::files::file_name;
use crate::text::printable;

/// What waits for the answer.
pub(super) enum Leaving {
    Quit,
    For(Opened),
}

#[derive(Clone, Copy)]
enum UnsavedAnswer {
    Save,
    Discard,
    Cancel,
}

impl Window {
    /// Keeps the window open to ask, if it is being closed with unsaved changes.
    pub fn hold_back_closing(&mut self, ctx: &egui::Context) {
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        if is_closing && !self.may_close_unsaved && self.open.has_unsaved_changes() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leaving = Some(Leaving::Quit);
        }
    }

    pub fn show_leaving_dialog(&mut self, ctx: &egui::Context) {
        let Some(leaving) = self.leaving.take() else { return };
        match ask(ctx, &file_name(self.open.named_path())) {
            None => self.leaving = Some(leaving),
            Some(UnsavedAnswer::Save) => {
                self.save_project();
                // What was read of this same project is older than what has now been saved.
                let is_same_project = matches!(
                    &leaving,
                    Leaving::For(Opened::Project(next)) if next.file.path == self.open.named_path()
                );
                if !self.open.has_unsaved_changes() && !is_same_project {
                    self.leave(ctx, leaving);
                }
            }
            Some(UnsavedAnswer::Discard) => self.leave(ctx, leaving),
            Some(UnsavedAnswer::Cancel) => {}
        }
    }

    fn leave(&mut self, ctx: &egui::Context, leaving: Leaving) {
        match leaving {
            Leaving::Quit => {
                self.may_close_unsaved = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Leaving::For(opened) => self.show_opened_file(ctx, opened),
        }
    }
}

fn ask(ctx: &egui::Context, project_name: &str) -> Option<UnsavedAnswer> {
    const BUTTONS: [(&str, UnsavedAnswer); 3] =
        [("Save", UnsavedAnswer::Save), ("Discard", UnsavedAnswer::Discard), ("Cancel", UnsavedAnswer::Cancel)];

    let modal = egui::Modal::new(egui::Id::unique("unsaved changes")).show(ctx, |ui| {
        ui.set_width(380.0);
        ui.heading("Save the project?");
        ui.label(format!("{} has changes that are not saved.", printable(project_name)));
        widgets::answer_buttons(ui, &BUTTONS)
    });
    if modal.should_close() { Some(UnsavedAnswer::Cancel) } else { modal.inner }
}
