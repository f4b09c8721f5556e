//! The Sole view's panel, and its method's controls.

use egui::Ui;

use super::SoleView;
use super::command_line::{command_line, sole_arguments};
use super::results::Baked;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Slider};
use crate::app::views::{NO_MESH, export_button, worst_frame_button};
use crate::sole::{Method, SoleSettings};

impl SoleView {
    pub(super) fn show_panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.prepared.show_failure(ui);
        self.baked.show_failure(ui);
        if cx.rig.meshes.is_empty() {
            return widgets::callout(ui, cx.colours.blue, NO_MESH);
        }
        let baked = self.shown().cloned();
        match &baked {
            Some(baked) => self.headlines(ui, baked),
            None if self.prepared.current().is_some_and(|prepared| prepared.baker.feet.is_empty()) => {
                widgets::callout(
                    ui,
                    cx.colours.blue,
                    "No feet were found. Click a foot in the 3D view, or select its bone in the list, and then add it here.",
                );
                return self.feet_controls(ui, cx);
            }
            None => {}
        }
        self.method_controls(ui);
        if let Some(baked) = &baked {
            self.sweeps.iter_mut().for_each(|sweep| sweep.show_failure(ui));
            self.heights.show_failure(ui);
            self.slope_track.show_failure(ui);
            self.map.show_failure(ui);
            self.misfit.show_failure(ui);
            widgets::warnings(ui, baked.baker().warnings().iter().chain(&baked.bake.warnings));
            self.advice(ui, cx, baked);
        }
        if let Some(opened) = self.opened().cloned() {
            widgets::heading(ui, &opened.summary);
            widgets::warnings(ui, &opened.warnings);
            if widgets::button(ui, "Close the sole file", "Stop showing it") {
                self.opened_file = None;
            }
        }
        baked.iter().for_each(|baked| self.table(ui, cx, baked));
        widgets::fold(ui, "Ground and ankle", "Tilt the ground, turn the foot, or stand the rig on the slope", |ui| {
            self.stance_controls(ui, cx)
        });
        widgets::fold(ui, "Feet", "Pick, add or remove feet", |ui| self.feet_controls(ui, cx));
        widgets::fold(ui, "Meshes", "Leave out spare boots and other levels of detail", |ui| {
            self.mesh_controls(ui, cx)
        });
        widgets::fold(ui, "Clips", "Choose the clips that are measured", |ui| self.clip_controls(ui, cx));
        widgets::fold(ui, "Command line", "The command that repeats these settings", |ui| {
            let command =
                command_line(&sole_arguments(&cx.document.file, &self.choices.subject, &self.choices.settings));
            ui.add(egui::Label::new(egui::RichText::new(&command).monospace().size(11.0)).wrap().selectable(true));
            if cx.document.file.is_sample() {
                widgets::note(ui, "First write the sample with: rigscope sample -o mannequin.glb");
            }
            if widgets::button(ui, "Copy", "Copy the command") {
                ui.ctx().copy_text(command);
            }
        });
    }

    pub(super) fn show_footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        widgets::toggle(
            ui,
            &mut self.looks.saves_evaluators,
            "With evaluators",
            "Also save RigscopeSole.cs for Unity and rigscope-sole.mjs for three.js beside the file",
        );

        export_button(ui, cx, self.exportable().is_some(), "Export soles…", "Save the baked soles as JSON");
    }

    fn method_controls(&mut self, ui: &mut Ui) {
        let settings = &mut self.choices.settings;
        let methods = [
            (Method::Directions, "Directions", "Keep the rigid points that are extreme along a number of directions"),
            (
                Method::Certified,
                "Certified",
                "Keep few rigid points, with the reduction error proven within a tolerance",
            ),
            (
                Method::Fitted,
                "Fitted",
                "Keep real vertices with all their weights, so that the sole follows the drawn foot",
            ),
        ];
        if widgets::segments(ui, &mut settings.method, &methods) {
            self.looks.compares_methods = settings.method != Method::Directions;
        }
        if settings.method == Method::Directions {
            Slider::new("Direction count", SoleSettings::DIRECTIONS).logarithmic().show(
                ui,
                &mut settings.directions,
                "More directions keep more points, and lower the reduction error",
            );
        } else {
            Slider::new("Tolerance", 0.05..=20.0).unit(" mm", 2).logarithmic().show(
                ui,
                &mut settings.tolerance_mm,
                "The error to stay within",
            );
            let mut has_budget = settings.max_points.is_some();
            widgets::toggle(
                ui,
                &mut has_budget,
                "Limit the number of points",
                "A budget for each foot; it wins over the tolerance",
            );
            settings.max_points = has_budget.then(|| settings.max_points.unwrap_or(48));
            settings.max_points.iter_mut().for_each(|budget| {
                _ = Slider::new("Point budget", 4..=1024).logarithmic().show(ui, budget, "The most points on a foot")
            });
        }
        if settings.method == Method::Fitted {
            Slider::new("Slopes up to", SoleSettings::ANGLE_DEGREES).unit("°", 0).show(
                ui,
                &mut settings.max_tilt_degrees,
                "How far the ground may tilt",
            );
            Slider::new("Ankle up to", SoleSettings::ANGLE_DEGREES).unit("°", 0).show(
                ui,
                &mut settings.max_ankle_degrees,
                "How far IK may turn the ankle beyond the clips",
            );
            widgets::note(ui, "The held-out error is measured within these ranges, not proven.");
        } else {
            Slider::new("Min. weight", 0.0..=1.0).unit("", 2).show(
                ui,
                &mut settings.min_dominant_weight,
                "A vertex whose heaviest weight is under this is dropped",
            );
        }
    }

    fn advice(&mut self, ui: &mut Ui, cx: &mut Context, baked: &Baked) {
        let advice = baked.bake.weights_advice.as_ref().filter(|_| self.choices.settings.method != Method::Fitted);
        advice.iter().for_each(|advice| widgets::callout(ui, cx.colours.orange, advice));
        ui.horizontal(|ui| {
            if advice.is_some() && widgets::button(ui, "Use fitted", "Keep real vertices with all their weights") {
                self.choices.settings.method = Method::Fitted;
            }
            let worst =
                baked.worst_foot().map(|(_, bake)| &bake.error).filter(|error| !error.is_worst_in_built_in_step());
            let place = worst.map_or("the built-in step".into(), |error| {
                cx.rig.moment_name(error.worst_clip_index, error.worst_time.unwrap_or(0.0))
            });
            worst_frame_button(ui, cx, &place);
            widgets::toggle(
                ui,
                &mut self.looks.shows_misfit,
                "Heat map",
                "Show where following one bone misplaces the foot's vertices",
            );
        });
    }
}
