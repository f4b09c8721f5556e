//! The Sections view's panel, from top to bottom.

use egui::Ui;

use super::drawable::DrawableSplit;
use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Card, CardFigure, Choice, Slider, millimetres};
use crate::sections::study::PaletteTooSmall;
use crate::sections::targets::{TARGETS, Target, UNLIMITED_PALETTE};
use crate::text::{counted, grouped};

/// The palette slider ends at the largest preset that has a limit, in bones.
const LARGEST_SLIDER_PALETTE: usize = 400;

impl SectionsView {
    pub(super) fn show_verdict(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.work.show_failures(ui);
        self.show_hidden_meshes(ui, cx);
        let Some(split) = self.split().cloned() else { return };
        self.show_warnings(ui, cx, &split);
        match &split.outcome {
            Ok(_) => self.show_cheapest_saving(ui, cx, &split),
            Err(too_small) => self.show_remedies(ui, cx, too_small),
        }
        self.show_cost(ui, cx, &split);
    }

    pub(super) fn show_folds(&mut self, ui: &mut Ui, cx: &mut Context) {
        let split = self.split().cloned();
        widgets::fold(ui, "Merge, fold and limit", "Change the skin, to need fewer draws", |ui| {
            self.show_edits(ui, cx)
        });
        widgets::fold(ui, "Ways to save draws", "Fit a number of draws, or see each change that saves one", |ui| {
            self.show_fit(ui, cx);
            if let Some(split) = &split {
                self.show_dearer_savings(ui, cx, split);
            }
        });
        self.show_bones(ui, cx);
        widgets::fold(ui, "Meshes and clips", "What is exported, and what it is measured in", |ui| {
            self.show_meshes(ui, cx);
            self.show_clips(ui, cx);
        });
        widgets::fold(ui, "Table of sections", "Each section's vertices and bones", |ui| {
            if let Some(split) = &split
                && let Some(drawable) = split.drawable_skin().filter(|_| split.has_sections())
            {
                self.show_table(ui, cx, drawable, split.settings.palette);
            }
        });
        widgets::fold(ui, "Export options", "The table of sections as a file", |ui| {
            ui.horizontal(|ui| self.show_table_exports(ui, cx));
        });
    }

    /// There are always cards and a line under them, so that the slider does not move under a drag.
    pub(super) fn show_cards(&self, ui: &mut Ui, cx: &mut Context) {
        const DRAW_CALLS: &str = "draw calls";

        let split = self.split().map(AsRef::as_ref);
        let Some(drawable) = split.and_then(DrawableSplit::drawable_skin) else {
            let caption = if split.is_some() { "the palette is too small" } else { "yet" };
            let mut card = Card::new("No split".into(), caption, "The remedies are below");
            if let Some(most_draws) = self.choices.most_draws {
                card = card.judged(false, grouped(most_draws));
            }
            cx.show_cards(ui, true, &mut [card.comparing(Some(CardFigure::absent(DRAW_CALLS)))]);
            widgets::note(ui, " ");
            return;
        };

        let skin = &drawable.skin;
        let mut draws = Card::count(skin.draw_count(), "draw call", "One for each section and each unskinned mesh")
            .comparing(Some(CardFigure::count(DRAW_CALLS, skin.draw_count())));
        if let Some(most_draws) = self.choices.most_draws {
            draws = draws.judged(skin.draw_count() <= most_draws, grouped(most_draws));
        }
        let cost_mm = self.costs().map(|costs| costs.total.worst().mm);
        let cost = cost_mm.map_or("…".to_owned(), millimetres);
        let mut cards = [
            draws,
            Card::count(
                drawable.weighted_bone_count,
                "weighted bone",
                "The bones that some palette holds. A merged prop adds its own.",
            )
            .comparing(Some(CardFigure::count("weighted bones", drawable.weighted_bone_count))),
            Card::new(cost, "farthest moved", "The cost: how far folds and the influence limit move the worst vertex")
                .comparing(cost_mm.map(|mm| CardFigure::new("worst cost", mm, millimetres))),
        ];
        cx.show_cards(ui, self.work.current_split().is_some(), &mut cards);

        let sections = counted(skin.section_count(), "section");
        let duplicates = counted(skin.duplicated_vertex_count(), "duplicated vertex");
        let mut summary = format!("{sections} (at least {} needed)", skin.least_section_count());
        if skin.draw_count() > skin.section_count() {
            summary += &format!(", {} unskinned", skin.draw_count() - skin.section_count());
        }
        summary += &format!("; {duplicates}");
        ui.add(egui::Label::new(egui::RichText::new(summary).small().weak()).truncate());
    }

    pub(super) fn show_target(&mut self, ui: &mut Ui) {
        let mut choices = vec![Choice::new(None, "Your own limits")];
        choices.extend(TARGETS.map(|target| Choice::new(Some(target), target_label(target))));

        let mut target = self.choices.target();
        if widgets::drop_down_row(ui, "Target", "Take the limits of a known engine or platform", &mut target, &choices)
        {
            match target {
                Some(target) => self.choices.choose_target(target),
                None => self.choices.target = None,
            }
            self.selected_section = None;
        }
    }

    /// A new palette makes new sections, so it clears the selection.
    pub(super) fn show_palette(&mut self, ui: &mut Ui) {
        let Some(mut palette) = self.work.palette(&self.choices) else { return };
        let label = if self.choices.palette.is_some() { "Palette" } else { "Palette (auto)" };
        let slider = Slider::new(label, 1..=LARGEST_SLIDER_PALETTE).suffix(" bones").logarithmic();
        if slider.named_value(UNLIMITED_PALETTE, "no limit").show(ui, &mut palette, "The most bones in one draw call") {
            self.choices.palette = Some(palette);
            self.selected_section = None;
        }
    }

    fn show_warnings(&self, ui: &mut Ui, cx: &Context, split: &DrawableSplit) {
        if split.drawable_skin().is_some() && !split.has_sections() {
            widgets::callout(ui, cx.colours.blue, "This rig has no skinned mesh, so there is nothing to split.");
        }
        if let (Some(drawable), Some(most_draws)) = (split.drawable_skin(), self.choices.most_draws)
            && drawable.skin.draw_count() > most_draws
        {
            let draws = counted(drawable.skin.draw_count(), "draw");
            widgets::callout(ui, cx.colours.orange, &format!("{draws} is over your limit of {most_draws}."));
        }
        widgets::warnings(ui, &split.warnings);
        widgets::warnings(ui, self.choices.target().and_then(|target| target.skeleton_warning(cx.rig)));
    }

    /// Says why there is no split, with a button for each way to get one.
    fn show_remedies(&mut self, ui: &mut Ui, cx: &Context, too_small: &PaletteTooSmall) {
        widgets::callout(ui, cx.colours.red, &too_small.error(cx.rig).to_string());

        ui.horizontal(|ui| {
            let palette_label = format!("Use {} bones", too_small.smallest_palette);
            if widgets::button(ui, &palette_label, "The smallest palette that works") {
                self.choices.palette = Some(too_small.smallest_palette);
            }

            if let Some(limit) = too_small.influence_limit {
                let limit_label = format!("Limit to {}", counted(limit, "influence"));
                if widgets::button(ui, &limit_label, "The highest limit that works") {
                    self.choices.set_influences(Some(limit));
                }
            }
        });
    }
}

/// A target's name, and the limits that it has.
fn target_label(target: Target) -> String {
    let mut limits = Vec::new();
    if target.settings.palette != UNLIMITED_PALETTE {
        limits.push(counted(target.settings.palette, "bone"));
    }
    limits.extend(target.settings.influences.map(|limit| counted(limit, "influence")));
    limits.extend(target.draws.map(|draws| counted(draws, "draw")));
    format!("{}: {}", target.name, limits.join(", "))
}
