//! Undo and redo.

use super::history::{History, Step};
use super::window::Window;
use crate::app::commands::Command;
use crate::app::context::Request;

impl Window {
    /// Makes a step of whatever has changed, once the drag, the typing or the reading that changes it has ended.
    pub fn record_step(&mut self, ctx: &egui::Context) {
        if !is_dragging(ctx) && !ctx.text_edit_focused() && self.opening.is_none() {
            let step = self.open.present_step();
            self.open.history.record(step);
        }
    }

    pub fn undo(&mut self, ctx: &egui::Context) {
        self.take_step(ctx, Command::Undo, History::undo, "undo");
    }

    pub fn redo(&mut self, ctx: &egui::Context) {
        self.take_step(ctx, Command::Redo, History::redo, "redo");
    }

    fn take_step(
        &mut self,
        ctx: &egui::Context,
        command: Command,
        step_of: fn(&mut History) -> Option<Step>,
        verb: &str,
    ) {
        if is_dragging(ctx) {
            return;
        }
        // The read may be of the step before, so this one waits for it.
        if self.opening.is_some() {
            self.requests.push(Request::Command(command));
            return;
        }

        self.record_step(ctx);
        let Some(step) = step_of(&mut self.open.history) else {
            self.status.news = format!("There is nothing to {verb}");
            return;
        };
        self.status.news.clear();

        // A change is shown in the view that it was made in.
        if let Some(view) = step.choices.view_changed_from(&self.open.views.choices()) {
            self.active_view = view;
        }
        self.open.views.take_choices(step.choices);
        if step.load != self.open.document.wanted_load {
            self.reload_sparing_all(step.load);
        }
    }
}

pub(super) fn is_dragging(ctx: &egui::Context) -> bool {
    ctx.input(|input| input.pointer.any_down())
}
