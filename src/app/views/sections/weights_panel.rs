//! The controls that change the skin, and what they cost.

use egui::Ui;

use super::drawable::DrawableSplit;
use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Slider, millimetres};
use crate::app::views::tick_lists::show_clip_controls;
use crate::app::views::worst_frame_button;
use crate::sections::SectionSettings;
use crate::sections::study::offered_fold_mm;
use crate::text::counted;

/// The influence limit when it is first switched on: low enough to show a cost on most rigs.
const FIRST_INFLUENCE_LIMIT: usize = 2;
/// The fold distance when it is first switched on, in millimetres: too little to see.
const FIRST_FOLD_MM: f32 = 1.0;
/// The fold slider starts here, in millimetres.
const LEAST_SLIDER_FOLD_MM: f32 = 0.1;
/// Of the meshes that merging leaves apart, only so many are explained.
const MOST_UNMERGED_NOTES: usize = 3;

impl SectionsView {
    pub(super) fn show_edits(&mut self, ui: &mut Ui, cx: &Context) {
        let mut is_limited = self.choices.influences.is_some();
        let mut is_folding = self.choices.edits.fold_mm.is_some();
        ui.horizontal(|ui| {
            let tooltip = "Join primitives that share a material, rigid props included. It moves no vertex.";
            if widgets::toggle(ui, &mut self.choices.edits.merge, "Merge", tooltip) {
                self.selected_section = None;
            }
            let tooltip = "Give bones' weights to their parents, cheapest first. The bones stay in the skeleton.";
            if widgets::toggle(ui, &mut is_folding, "Fold bones", tooltip) {
                self.choices.edits.fold_mm = is_folding.then_some(FIRST_FOLD_MM);
            }
            if widgets::toggle(ui, &mut is_limited, "Limit influences", "Keep the heaviest weights and renormalise") {
                self.choices.set_influences(is_limited.then_some(FIRST_INFLUENCE_LIMIT));
            }
        });

        if let Some(fold_mm) = &mut self.choices.edits.fold_mm {
            let range = LEAST_SLIDER_FOLD_MM..=offered_fold_mm(cx.rig).max(*fold_mm).max(FIRST_FOLD_MM);
            let slider = Slider::new("Fold within", range).suffix(" mm").decimals(1).logarithmic();
            slider.show(ui, fold_mm, "The farthest that folding may move a vertex, in the chosen clips");
        }
        if let Some(mut limit) = self.choices.influences {
            let slider = Slider::new("Influences", SectionSettings::INFLUENCES);
            if slider.show(ui, &mut limit, "The most weights on one vertex") {
                self.choices.set_influences(Some(limit));
            }
        }
    }

    /// Says what the split's edits gained, and what they cost and where.
    pub(super) fn show_cost(&mut self, ui: &mut Ui, cx: &mut Context, split: &DrawableSplit) {
        let scope = &split.recipe.scope;
        if !scope.dropped_meshes.is_empty() {
            let primitives = counted(scope.dropped_meshes.len(), "primitive");
            widgets::note(ui, &format!("The export leaves out {primitives}: see Meshes and clips."));
        }
        if scope.is_merged {
            let primitives = counted(cx.rig.meshes.len() - scope.dropped_meshes.len(), "primitive");
            widgets::note(ui, &format!("Merging joins {primitives} into {}.", scope.batches.len()));
            for note in split.unmerged_notes.iter().take(MOST_UNMERGED_NOTES) {
                widgets::note(ui, note);
            }
        }
        if !split.recipe.changes_weights() {
            return;
        }
        let Some(costs) = self.costs().cloned() else {
            widgets::note(ui, "Measuring what that costs…");
            return;
        };
        if costs.total.changed_vertex_count() == 0 {
            widgets::note(ui, "No vertex has more influences than that, so it costs nothing.");
            return;
        }

        let worst = costs.total.worst();
        let vertices = counted(costs.total.changed_vertex_count(), "vertex");
        let frame = cx.rig.frame_name(worst.clip, worst.seconds);
        let mut text = format!("That moves {vertices}, by at most {} in {frame}.", millimetres(worst.mm));
        if let Some(left_out) = costs.left_out {
            let frame = cx.rig.frame_name(left_out.clip, left_out.seconds);
            text += &format!(" In the clips left out it is {}, in {frame}.", millimetres(left_out.mm));
        }
        widgets::note(ui, &text);

        ui.horizontal(|ui| {
            worst_frame_button(ui, cx, "where the cost is greatest");
            let display = &mut self.display;
            widgets::toggle(ui, &mut display.shows_heat_map, "Heat map", "Colour each vertex by how far it is moved");
            widgets::toggle(ui, &mut display.shows_before, "Before (X)", "Draw the skin with the rig's own weights");
        });
    }

    pub(super) fn show_clips(&mut self, ui: &mut Ui, cx: &Context) {
        widgets::inner_fold(ui, "Clips to measure", "The clips that costs are measured in", |ui| {
            show_clip_controls(ui, cx.rig, &mut self.choices.edits.only_clips);
        });
    }
}
