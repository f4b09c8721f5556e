//! The Sole view's panel and footer, from top to bottom.

use egui::{Label, RichText, Ui};

use super::advice_panel::show_target_controls;
use super::command_line::{command_line, sole_arguments};
use super::method_panel::show_method_settings;
use super::state::SoleView;
use crate::app::context::Context;
use crate::app::jobs::show_failure;
use crate::app::ui::widgets;
use crate::app::views::tick_lists::{show_clip_controls, show_mesh_controls};
use crate::app::views::view::{export_button, worst_frame_button};
use crate::sole::study::figures::WorstFrame;
use crate::sole::{Method, SoleStudy};
use crate::warning::{SoleWarning, Warning};

const NO_FEET: &str =
    "No feet were found. Click a foot in the 3D view, or select its bone in the list, and then add it here.";
/// In points.
const COMMAND_FONT_SIZE: f32 = 11.0;

impl SoleView {
    pub(super) fn has_no_feet(&self) -> bool {
        self.jobs.prepare.current().is_some_and(|prepared| prepared.baker.feet.is_empty())
    }

    /// A rig with no feet gets the controls for adding one.
    pub(super) fn show_main_control(&mut self, ui: &mut Ui, cx: &mut Context) {
        if self.has_no_feet() {
            widgets::callout(ui, cx.colours.blue, NO_FEET);
            self.show_feet_controls(ui, cx);
        } else {
            self.show_method_controls(ui);
        }
    }

    pub(super) fn show_verdict(&mut self, ui: &mut Ui, cx: &mut Context) {
        show_failure(ui, &mut self.jobs.prepare);
        show_failure(ui, &mut self.jobs.bake);
        show_failure(ui, &mut self.jobs.stored_sole);
        if let Some(baked) = self.shown_bake().cloned() {
            self.show_plot_failures(ui);
            self.show_advice(ui, cx, &baked.study);
            // The cards and the advice speak of morph targets already.
            let is_news = |warning: &&Warning| !matches!(warning, Warning::Sole(SoleWarning::WorseUnderMorph { .. }));
            widgets::warnings(ui, baked.study.warnings().iter().filter(is_news));
            self.show_worst_frame_row(ui, cx, &baked.study);
        }
        self.show_opened_file(ui);
    }

    pub(super) fn show_footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        let is_ready = self.exportable_bake().is_some();
        export_button(ui, cx, is_ready, "Export soles…", "Save the baked soles as JSON");
    }

    /// Shows the error of each plot's job, and of the heat map's job, that has failed.
    fn show_plot_failures(&mut self, ui: &mut Ui) {
        for method in Method::ALL {
            show_failure(ui, self.jobs.sweeps.job_mut(method));
        }
        show_failure(ui, &mut self.jobs.own_trial);
        show_failure(ui, &mut self.jobs.stored_error_mm);
        show_failure(ui, &mut self.jobs.heights);
        show_failure(ui, &mut self.jobs.slope_gaps);
        show_failure(ui, &mut self.jobs.tilt_picture);
        show_failure(ui, &mut self.jobs.rigid_error);
        show_failure(ui, &mut self.jobs.heat_map);
    }

    fn show_worst_frame_row(&mut self, ui: &mut Ui, cx: &mut Context, study: &SoleStudy) {
        let worst_place = match study.worst_foot().map(|foot| foot.worst_frame()) {
            Some(WorstFrame::OfRig { clip, seconds }) => cx.rig.frame_name(clip, seconds),
            Some(WorstFrame::InBuiltInStep) | None => "the built-in step".into(),
        };
        ui.horizontal(|ui| {
            worst_frame_button(ui, cx, &worst_place);

            let tooltip = "Show where following one bone misplaces the foot's vertices";
            widgets::toggle(ui, &mut self.display.shows_heat_map, "Heat map", tooltip);
            self.show_foot_choice(ui, cx, &study.baker().feet);
        });
    }

    pub(super) fn show_folds(&mut self, ui: &mut Ui, cx: &mut Context) {
        if self.has_no_feet() {
            return;
        }
        let baked = self.shown_bake().cloned();
        widgets::fold(ui, "Figures by foot", "The cards show the worst foot, and this each", |ui| {
            if let Some(baked) = &baked {
                self.show_table(ui, baked);
            }
        });
        widgets::fold(ui, "Settings and targets", "The method's other settings, and what the cards judge by", |ui| {
            show_method_settings(ui, &mut self.choices.settings);
            widgets::heading(ui, "Targets");
            show_target_controls(ui, &mut self.choices.targets);
        });
        widgets::fold(
            ui,
            "Ground and ankle",
            "Set the floor, turn the foot, or stand the rig on a slope or stairs",
            |ui| {
                self.show_stance_controls(ui, cx);
            },
        );
        widgets::fold(ui, "Feet, meshes and clips", "What is measured", |ui| self.show_subject_controls(ui, cx));
        widgets::fold(ui, "Export options", "The engines' code, and the command that repeats these settings", |ui| {
            let tooltip = "Also save the code that places feet with it in three.js, Unity and Godot";
            widgets::toggle(ui, &mut self.saves_evaluators, "With evaluators", tooltip);
            self.show_command_line(ui, cx);
        });
    }

    fn show_subject_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_feet_controls(ui, cx);
        widgets::inner_fold(ui, "Meshes", "Leave out spare boots and other levels of detail", |ui| {
            show_mesh_controls(ui, cx.rig, &mut self.choices.subject.excluded_meshes, "Measure this mesh");
        });
        widgets::inner_fold(ui, "Clips", "Choose the clips that are measured", |ui| {
            show_clip_controls(ui, cx.rig, &mut self.choices.subject.only_clips);
        });
        if let Some(baked) = self.shown_bake().cloned()
            && baked.study.baker().feet.iter().any(|foot| !foot.morph_shifts.is_empty())
        {
            widgets::inner_fold(ui, "Morph targets", "Bake at other morph weights, such as for high heels", |ui| {
                self.show_morph_controls(ui, cx, baked.study.baker());
            });
        }
    }

    fn show_command_line(&self, ui: &mut Ui, cx: &Context) {
        let rig_file = &cx.document.file;
        let command = command_line(&sole_arguments(rig_file, &self.choices.subject, &self.choices.settings));
        let text = RichText::new(&command).monospace().size(COMMAND_FONT_SIZE);
        ui.add(Label::new(text).wrap().selectable(true));

        if rig_file.is_sample() {
            widgets::note(ui, "First write the sample with: rigscope sample -o mannequin.glb");
        }
        if widgets::button(ui, "Copy", "Copy the command") {
            ui.ctx().copy_text(command);
        }
    }
}
