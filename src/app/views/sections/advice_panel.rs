//! The changes that would save draw calls, and the fit to a number of them. Each shows its gain and its cost first.

use egui::Ui;

use super::drawable::DrawableSplit;
use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::jobs::show_failure;
use crate::app::ui::widgets::{self, Slider, millimetres};
use crate::sections::study::{Fit, Saving};
use crate::text::counted;

/// The slider for the number of draw calls ends here.
const MOST_SLIDER_DRAWS: usize = 64;

impl SectionsView {
    /// Always draws one callout for a rig with sections, so that the folds under it move little.
    pub(super) fn show_cheapest_saving(&mut self, ui: &mut Ui, cx: &Context, split: &DrawableSplit) {
        let Some(drawable) = split.drawable_skin().filter(|_| split.has_sections()) else { return };
        let draws = drawable.skin.draw_count();
        if draws <= 1 {
            widgets::callout(ui, cx.colours.green, "One draw: there can be no fewer.");
            return;
        }
        let Some(savings) = self.work.current_savings().cloned() else {
            widgets::callout(ui, cx.colours.blue, "Looking for the cheapest way to save a draw…");
            return;
        };

        let scope = &split.recipe.scope;
        if let Some(cheapest) = savings.first() {
            self.show_saving(ui, cx, split, cheapest);
        } else if draws == scope.batches.len() {
            let text = "No mesh is split, and no more can be merged. Fewer draws need fewer materials.";
            widgets::callout(ui, cx.colours.green, text);
        } else {
            widgets::callout(ui, cx.colours.blue, "No one change saves a draw.");
        }
        if draws > scope.batches.len() && scope.clips.is_empty() {
            widgets::note(ui, "With clips to measure in, folds and influence limits would be offered too.");
        }
    }

    pub(super) fn show_dearer_savings(&mut self, ui: &mut Ui, cx: &Context, split: &DrawableSplit) {
        let Some(savings) = self.work.current_savings().cloned() else { return };
        for saving in savings.iter().skip(1) {
            self.show_saving(ui, cx, split, saving);
        }
    }

    fn show_saving(&mut self, ui: &mut Ui, cx: &Context, split: &DrawableSplit, saving: &Saving) {
        let text = format!("{}: {}", gain_and_cost(saving.draws, saving.cost_mm), saving.change);
        if widgets::callout_with_button(ui, cx.colours.blue, &text, Some("Take")) {
            self.choices.take_change(&saving.change, split.settings.palette);
            self.selected_section = None;
        }
    }

    pub(super) fn show_fit(&mut self, ui: &mut Ui, cx: &Context) {
        let mut is_fitting = self.choices.most_draws.is_some();
        let tooltip = "Find the influence limit and the folds that give so many draw calls at the least cost";
        if widgets::toggle(ui, &mut is_fitting, "Fit a number of draws", tooltip) {
            let present =
                self.split().and_then(|split| split.drawable_skin()).map(|drawable| drawable.skin.draw_count());
            self.choices.most_draws = is_fitting.then(|| (present.unwrap_or(2) / 2).max(1));
            return;
        }
        let Some(most_draws) = &mut self.choices.most_draws else { return };
        let slider = Slider::new("Draws", 1..=MOST_SLIDER_DRAWS).logarithmic();
        if slider.show(ui, most_draws, "The most draw calls that the rig may take") {
            return;
        }

        if self.work.fit.error().is_some() {
            show_failure(ui, &mut self.work.fit);
            return;
        }
        let Some(fit) = self.work.current_fit() else {
            widgets::note(ui, "Looking for the cheapest way…");
            return;
        };

        let is_taken = fit.influences == self.choices.influences && fit.fold_mm == self.choices.edits.fold_mm;
        if is_taken {
            widgets::note(ui, "The present settings are the cheapest that fit.");
        } else if widgets::callout_with_button(ui, cx.colours.green, &fit_text(fit), Some("Fit")) {
            self.choices.take_fit(fit);
            self.selected_section = None;
        }
    }
}

fn fit_text(fit: Fit) -> String {
    let limit = fit.influences.map_or("every influence".to_owned(), |limit| counted(limit, "influence"));
    let folds = fit.fold_mm.map_or("no folds by distance".to_owned(), |mm| format!("folds within {mm} mm"));
    format!("{}: {limit} and {folds}", gain_and_cost(fit.draws, fit.cost_mm))
}

fn gain_and_cost(draws: usize, cost_mm: f32) -> String {
    let cost = if cost_mm == 0.0 { "no cost".to_owned() } else { millimetres(cost_mm) };
    format!("Down to {}, at {cost}", counted(draws, "draw"))
}
