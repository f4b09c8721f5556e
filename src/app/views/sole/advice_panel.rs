//! The Sole view's line of advice, and the targets that it comes from.

use egui::Ui;

use super::cards::reasons_over_target;
use super::morph_panel::set_morph_weight;
use super::state::SoleView;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Slider};
use crate::rig::MorphWeight;
use crate::sole::SoleStudy;
use crate::sole::study::advice::{Remedy, Targets};

impl SoleView {
    /// Says why each card is over its target, and what to change first, with the button that changes it.
    pub(super) fn show_advice(&mut self, ui: &mut Ui, cx: &mut Context, study: &SoleStudy) {
        let mut sentences = reasons_over_target(study, &self.choices.targets);
        let mut remedy = None;
        if let Some(advice) = study.advice(&self.choices.targets) {
            sentences.push(advice.text);
            remedy = advice.remedy;
        }
        if sentences.is_empty() {
            let mut text = "The soles meet your targets.".to_owned();
            if self.has_faulty_clips() {
                text += " The marks in the clip table are faults of the clips, which no sole changes.";
            }
            widgets::callout(ui, cx.colours.green, &text);
            return;
        }
        let text = sentences.join(" ");
        let Some((label, remedy)) = remedy else {
            widgets::callout(ui, cx.colours.orange, &text);
            return;
        };

        // Advice on a bake that is out of date may already have been taken.
        let button = self.is_bake_current().then_some(label.as_str());
        if !widgets::callout_with_button(ui, cx.colours.orange, &text, button) {
            return;
        }
        match remedy {
            Remedy::Settings(settings) => {
                self.choices.settings = settings;
                self.show_plot_of_method();
            }
            Remedy::FullMorph(target) => set_morph_weight(cx, MorphWeight::new(target, 1.0)),
            Remedy::AllowPoints(count) => self.choices.targets.points = count,
        }
    }
}

pub(super) fn show_target_controls(ui: &mut Ui, targets: &mut Targets) {
    let millimetres = |label| Slider::new(label, 0.1..=200.0).suffix(" mm").decimals(1).logarithmic();
    millimetres("Sole error").show(ui, &mut targets.error_mm, "How far a sole may be from the drawn foot");
    Slider::new("Points", 4..=4096).logarithmic().show(ui, &mut targets.points, "How many points a foot may have");
    millimetres("Sink, hover").show(ui, &mut targets.sink_mm, "The clip table marks what is over this");
    millimetres("Slide").show(ui, &mut targets.slide_mm, "The clip table marks what is over this");
}
