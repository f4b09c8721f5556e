//! The Sole view: presents a [`SoleStudy`](crate::sole::SoleStudy).
//!
//! `state` holds the settings and the jobs, whose inputs are in `work` and whose results are in `results`.
//! `update` asks for that work in each frame, and the other files draw it.

mod advice_panel;
mod cards;
mod clip_plots;
mod clip_table;
pub(in crate::app) mod command_line;
mod framing;
mod ground_marks;
mod method_panel;
mod morph_panel;
mod opened_panel;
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
use super::view::{Guide, View};
use crate::app::context::{Context, Export};
use crate::app::plot_row::Slot;
use crate::app::scene::Scene;
use crate::app::timeline::{Lane, Motion, WorstMark};
use crate::app::ui::widgets;
use crate::app::viewport::camera::Focus;
use crate::formats::SoleFile;
use crate::formats::evaluators::{SOLE_EVALUATORS, save_evaluators};
use crate::formats::output::Content;
use crate::rig::Pose;
use crate::sole::SoleSettings;

const GUIDE: Guide = Guide {
    title: "Sole points for foot IK",
    picture: "One foot, see-through. The orange points are the sole: all that a game keeps, to find the bottom of the \
        shoe. The gap is how far their lowest point is from the drawn foot's, in this frame.",
    cards: "The worst gap in any clip, and how many points that takes. Each is judged against a target, which you can \
        change under Settings and targets.",
    to_try: "Drag the direction count, and watch points and error trade. Fitted usually does best. J goes to the worst \
        frame, and 9 looks from below.",
};

#[derive(Clone, Copy)]
enum Plot {
    Sweep,
    ThroughClip,
    Tilt,
    ClipTable,
}

impl View for SoleView {
    fn update(&mut self, cx: &mut Context) {
        self.want_results(cx);
    }

    fn guide(&self) -> &'static Guide {
        &GUIDE
    }

    fn cards(&mut self, ui: &mut Ui, cx: &mut Context) {
        if let Some(baked) = self.shown_bake() {
            cards::show_cards(ui, cx, &baked.study, &self.choices.targets, self.is_bake_current());
        }
    }

    fn main_control(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_main_control(ui, cx);
    }

    fn verdict(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_verdict(ui, cx);
    }

    fn folds(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_folds(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_footer(ui, cx);
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        /// The clip table is this many plots wide.
        const TABLE_WIDTH: f32 = 1.45;

        let baked = self.shown_bake().cloned();
        let mut slots = [Plot::Sweep, Plot::ThroughClip, Plot::Tilt].map(Slot::new).to_vec();
        if !cx.rig.clips.is_empty() && !self.has_no_feet() {
            slots.push(Slot::new(Plot::ClipTable).widened(TABLE_WIDTH));
        }
        cx.show_plot_row(ui, &slots, |ui, cx, plot| match (plot, &baked) {
            (Plot::ClipTable, _) => self.show_clip_table(ui, cx),
            (Plot::Sweep, None) => widgets::note(ui, "The plots appear once a foot has been baked."),
            (_, None) => {}
            (Plot::Sweep, Some(_)) => self.show_sweep_plot(ui, cx),
            (Plot::ThroughClip, Some(baked)) => self.show_clip_plot(ui, cx, &baked.study),
            (Plot::Tilt, Some(_)) => self.show_tilt_plot(ui, cx),
        });
    }

    fn worst_marks(&self, cx: &Context) -> Vec<WorstMark> {
        self.marks_of_clip(cx)
    }

    /// A lane for each foot, with a bar wherever it is planted.
    fn timeline_lanes(&self, motion: Motion) -> Vec<Lane> {
        let Some((baked, gait)) = self.gait_of(motion) else { return Vec::new() };
        let mut lanes = Vec::new();
        for (index, (foot, footfalls)) in baked.study.baker().feet.iter().zip(&gait.feet).enumerate() {
            lanes.push(Lane {
                name: format!("Planted: {}", foot.root.name),
                colour: ground_marks::foot_colour(index),
                spans: footfalls.plants.iter().map(|plant| plant.seconds.clone()).collect(),
            });
        }
        lanes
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
            if saves_evaluators { save_evaluators(SOLE_EVALUATORS, path) } else { Ok(Vec::new()) }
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
