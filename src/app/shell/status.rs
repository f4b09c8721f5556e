//! The status bar, and the banner for messages that must be seen.

use std::time::Duration;

use egui::{RichText, Ui};

use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, sentence};
use crate::formats::files::file_name;
use crate::rig::findings::units_warning;
use crate::text::{counted, printable};

/// Quicker work would only make the bar flicker.
const SHOWN_AFTER: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Status {
    /// Stays until it is dismissed, or the next file opens.
    pub alert: Option<String>,
    /// Why the saved settings were not used. It stays until it is dismissed.
    pub settings_notice: Option<String>,
    /// The last thing that went well.
    pub news: String,
    lists_warnings: bool,
}

impl Status {
    pub fn banner(&mut self, ui: &mut Ui) {
        let shown = if self.alert.is_some() { &mut self.alert } else { &mut self.settings_notice };
        let Some(alert) = shown.clone() else { return };
        let frame = egui::Frame::new()
            .fill(ui.visuals().panel_fill.lerp_to_gamma(ui.visuals().error_fg_color, 0.2))
            .inner_margin(8);
        egui::Panel::top("banner").frame(frame).show(ui, |ui| {
            let message = |ui: &mut Ui| {
                drop(ui.add(egui::Label::new(RichText::new(sentence(&alert)).strong()).wrap().selectable(true)))
            };
            if egui::Sides::new()
                .shrink_left()
                .wrap()
                .show(ui, message, |ui| widgets::button(ui, "Dismiss", "Hide this message"))
                .1
            {
                *shown = None;
            }
        });
    }

    pub fn bar(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (document, rig) = (cx.document, cx.rig);
        ui.horizontal(|ui| {
            let name =
                file_name(document.file.path()) + if document.file.is_sample() { " (built-in sample)" } else { "" };
            ui.strong(printable(&name)).on_hover_text(printable(&document.file.path().to_string_lossy()));
            let counts = [
                (document.drawn_vertex_count, "vertex"),
                (rig.triangle_count(), "triangle"),
                (rig.skeleton.bones().count(), "bone"),
                (rig.clips.len(), "clip"),
            ];
            ui.weak(format!(
                "{}, {:.2} m tall",
                counts.map(|(count, noun)| counted(count, noun)).join(", "),
                rig.height() * rig.metres_per_unit
            ));
            let warning_button = |ui: &mut Ui, text: String, tooltip: &str| {
                ui.small_button(RichText::new(format!("⚠ {text}")).color(ui.visuals().warn_fg_color))
                    .on_hover_text(tooltip)
                    .clicked()
            };
            if units_warning(rig).is_some()
                && warning_button(ui, "Set the size…".into(), "This height suggests the wrong units")
            {
                cx.command(Command::SetSize);
            }
            if !document.warnings.is_empty()
                && warning_button(
                    ui,
                    counted(document.warnings.len(), "warning"),
                    "List what was repaired or left out on loading",
                )
            {
                self.lists_warnings = !self.lists_warnings;
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| self.activity(ui, cx));
        });
        self.lists_warnings &= !document.warnings.is_empty();
        let window = egui::Window::new("Warnings")
            .open(widgets::closing_on_escape(ui.ctx(), &mut self.lists_warnings))
            .collapsible(false)
            .default_width(520.0)
            .vscroll(true)
            .default_height(240.0);
        window
            .default_pos(ui.ctx().content_rect().center() - egui::vec2(260.0, 200.0))
            .show(ui.ctx(), |ui| widgets::warnings(ui, &document.warnings));
    }

    fn activity(&self, ui: &mut Ui, cx: &Context) {
        if !cx.workers.activities.is_empty() {
            ui.ctx().request_repaint_after(SHOWN_AFTER);
        }
        match cx.workers.activities.iter().find(|activity| activity.started.elapsed() > SHOWN_AFTER) {
            Some(activity) => {
                if ui.small_button("Cancel").on_hover_text("Stop this work").clicked() {
                    activity.progress.cancel();
                }
                widgets::named(
                    ui.add(
                        egui::ProgressBar::new(activity.progress.fraction()).desired_width(140.0).desired_height(8.0),
                    ),
                    "Progress",
                );
                ui.label(activity.label);
            }
            None => drop(ui.add(egui::Label::new(printable(&self.news)).truncate())),
        }
    }
}
