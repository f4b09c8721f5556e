//! The Sole view: presents a [`SoleStudy`](crate::sole::SoleStudy).
//!
//! `state` holds the settings and the jobs, whose inputs are in `work` and whose results are in `results`.
//! `update` asks for that work in each frame, and the other files draw it.

mod cards;
mod clip_plots;
pub(in crate::app) mod command_line;
mod framing;
mod method_panel;
mod overlay;
mod panel;
mod results;
mod stance_panel;
mod state;
mod subject_panel;
mod sweep_plots;
mod table;
mod tilt_plot;
mod update;
mod work;

use std::sync::Arc;

use egui::Ui;

pub(in crate::app) use self::state::{SoleChoices, SoleView};
use super::view::View;
use crate::app::context::{Context, Export};
use crate::app::scene::Scene;
use crate::app::timeline::Motion;
use crate::app::ui::widgets;
use crate::app::viewport::camera::Focus;
use crate::formats::SoleFile;
use crate::formats::evaluators::save_evaluators;
use crate::formats::output::Content;
use crate::rig::Pose;
use crate::sole::SoleSettings;

impl View for SoleView {
    fn update(&mut self, cx: &mut Context) {
        self.want_results(cx);
    }

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_panel(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_footer(ui, cx);
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(baked) = self.shown_bake().cloned() else {
            widgets::note(ui, "The plots appear once a foot has been baked.");
            return;
        };
        ui.columns_const(|[sweep_column, height_column, error_column, tilt_column]| {
            self.show_sweep_plot(sweep_column, cx, &baked.study);
            self.show_height_or_slope_plot(height_column, cx);
            self.show_error_plot(error_column, cx, &baked.study);
            self.show_tilt_plot(tilt_column, cx);
        });
    }

    fn scene(&self, cx: &Context) -> Scene {
        self.build_scene(cx)
    }

    fn subject(&self, cx: &Context) -> Option<Focus> {
        self.camera_focus(cx)
    }

    fn export(&self, _pose: &Arc<Pose>) -> Option<Export> {
        let baked = Arc::clone(self.exportable_bake()?);
        let saves_evaluators = self.saves_evaluators;
        Some(Export::new("Export the soles", "sole.json", move |rig_file, path| {
            let study = &baked.study;
            let sole_file = SoleFile::new(study.sole().clone(), rig_file, &baked.prepared.subject, study.settings());
            rig_file.export(path, Content::Other, sole_file.to_json().as_bytes())?;
            if saves_evaluators { save_evaluators(path) } else { Ok(Vec::new()) }
        }))
    }

    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        self.frame_worst_foot(cx);
    }

    fn own_motion(&self) -> Option<Motion> {
        Some(Motion::BuiltInStep)
    }

    fn drag_main_slider(&mut self, share: f32) {
        // The slider is logarithmic, so each equal step along it multiplies the count by the same factor.
        let fewest = *SoleSettings::DIRECTIONS.start() as f32;
        let most = *SoleSettings::DIRECTIONS.end() as f32;
        let on_logarithmic_scale = fewest * (most / fewest).powf(share);
        self.choices.settings.directions = on_logarithmic_scale.min(most) as usize;
    }

    fn reset(&mut self) {
        self.reset_settings();
    }
}
