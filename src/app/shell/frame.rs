//! One frame of the window, step by step.

use std::path::PathBuf;

use egui::Ui;

use super::help::help_window;
use super::placing_dialog::placing_dialog;
use super::status::cancel_button;
use super::undoing::is_dragging;
use super::window::Window;
use crate::app::commands;
use crate::app::context::Request;
use crate::app::jobs::Activity;
use crate::app::ui::widgets::Answer;
use crate::app::viewport::renderer;
use crate::text::printable;

impl Window {
    /// Runs one frame: takes input and finished work, draws everything, and carries out the requests that were made.
    pub fn show(&mut self, ui: &mut Ui) {
        self.workers.begin_frame();
        self.run_frame(ui);
        self.workers.end_frame();
    }

    fn run_frame(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.request_from_input(&ctx);
        self.collect_finished_work(&ctx);
        self.hold_back_closing(&ctx);
        if let Some(name) = &self.awaited_rig_name {
            show_opening_notice(ui, name, &self.workers.activities);
            return;
        }

        let choices_before = self.open.views.choices();
        let view_before = self.active_view;
        self.lay_out(ui);
        self.open.views.follow_targets(&choices_before);
        self.show_dialogs(&ctx);
        self.take_awaited_pin(&ctx);

        // A request or a changed setting has its effect in the next frame, which an idle window would not draw.
        let has_new_choices = choices_before != self.open.views.choices();
        let has_requests = !self.requests.is_empty();
        if has_requests || has_new_choices {
            ctx.request_repaint();
        }
        for request in std::mem::take(&mut self.requests) {
            self.carry_out(&ctx, request);
        }

        let has_requested_choices = has_requests && choices_before != self.open.views.choices();
        let has_moved_on = has_new_choices || has_requested_choices || view_before != self.active_view;
        if (has_moved_on || self.opening.is_some()) && self.open.comparison.stop_pinning() {
            self.status.news = "Nothing was pinned: that result had not arrived".to_owned();
        }
        self.record_step(&ctx);
        self.update_title(&ctx);
        self.remember_look(&ctx);

        // Saving waits for the button's release, so that dragging a slider writes the settings only once.
        if !is_dragging(&ctx) {
            self.save_settings();
        }
    }

    /// A pin takes charts until the view's work ends. While a clip plays it never does, so the cards alone decide.
    fn take_awaited_pin(&mut self, ctx: &egui::Context) {
        let are_results_awaited = !self.workers.activities.is_empty() && !self.open.timeline.is_playing;
        if self.open.comparison.end_frame(are_results_awaited) {
            self.status.news = "Pinned. The cards and plots now compare with this result".to_owned();
            ctx.request_repaint();
        }
    }

    /// Turns shortcuts and dropped files into requests.
    fn request_from_input(&mut self, ctx: &egui::Context) {
        let dialog_has_keyboard = self.path_chooser.is_typing()
            || self.edited_load.is_some()
            || self.project_dialog.is_some()
            || self.incomplete_project.is_some()
            || self.leaving.is_some()
            || self.palette.is_open();
        if !dialog_has_keyboard {
            self.open.outliner.take_keys(ctx, &mut self.open.selection);
            for command in commands::take_pressed(ctx) {
                // A value that is being typed is taken as the panel is laid out, ahead of the command.
                if ctx.text_edit_focused() {
                    ctx.memory_mut(|memory| memory.stop_text_input());
                }
                self.requests.push(Request::Command(command));
            }
        }

        let dropped_paths: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped_paths.is_empty() {
            self.requests.push(Request::Drop(dropped_paths));
        }
    }

    /// Takes in whatever the background threads have finished or noticed since the last frame.
    fn collect_finished_work(&mut self, ctx: &egui::Context) {
        self.reload_if_changed_on_disk();
        self.collect_opened_file(ctx);
        self.collect_saved_exports();
        self.collect_saved_settings();
        self.collect_exported_outputs();
        self.collect_rig_changes();
        self.collect_picture(ctx);
    }

    fn show_dialogs(&mut self, ctx: &egui::Context) {
        self.path_chooser.show(ctx, &mut self.requests);
        help_window(ctx, &mut self.shows_help, self.viewport.switches.navigation);
        self.requests.extend(self.palette.show(ctx).map(Request::Command));
        self.show_welcome(ctx);
        self.show_placing_dialog(ctx);
        self.show_project_dialog(ctx);
        self.show_missing_file_dialog(ctx);
        self.show_leaving_dialog(ctx);
    }

    /// Shows the placing dialog if it is open. When the dialog is confirmed, reloads the rig with its settings.
    fn show_placing_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut load) = self.edited_load.take() else { return };
        match placing_dialog(ctx, self.open.document.file.rig(), &mut load) {
            None => self.edited_load = Some(load),
            Some(Answer::Confirmed) => self.requests.push(Request::Load(load)),
            Some(Answer::Cancelled) => {}
        }
    }
}

/// Fills the window with a notice, while the rig that the program was started on is being read.
fn show_opening_notice(ui: &mut Ui, rig_name: &str, running: &[Activity]) {
    let notice = format!("Opening {}…", printable(rig_name));
    egui::CentralPanel::default().show(ui, |ui| {
        ui.add_space(0.45 * ui.available_height());
        ui.vertical_centered(|ui| {
            ui.heading(notice);
            cancel_button(ui, running);
        });
    });
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.path_chooser.set_parent(frame);
        self.show(ui);
    }

    /// The panels have no fill of their own: a software renderer clears far faster than it fills.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _gl: Option<&eframe::glow::Context>) {
        self.finish_saving();
        renderer::release();
    }
}
