//! The Sections view.

mod advice_panel;
mod bones_panel;
mod choices;
mod drawable;
mod export;
mod meshes_panel;
mod overlay;
mod panel;
mod plots;
mod state;
mod table;
mod weights_panel;
mod work;

use std::sync::Arc;

use egui::Ui;

pub(in crate::app) use self::choices::SectionChoices;
use self::state::DisplayOptions;
pub(in crate::app) use self::state::SectionsView;
use super::{Guide, View};
use crate::app::context::{Context, Export};
use crate::app::scene::Scene;
use crate::app::selection::Item;
use crate::app::timeline::WorstMark;
use crate::app::viewport::Pick;
use crate::rig::Pose;

/// A scripted drag of the main slider starts at this palette size, in bones.
const DRAG_START_PALETTE: usize = 9;
/// The drag widens the palette by this many bones.
const DRAG_LENGTH_IN_BONES: f32 = 40.0;

const GUIDE: Guide = Guide {
    title: "Skin sections and draw calls",
    picture: "A GPU holds only so many bones for one draw call: its palette. Each colour is a section, a piece of the \
        skin whose bones fit. Grey meshes are not skinned.",
    cards: "How many draws the rig takes, how many bones have weights, and the farthest that any change to the weights \
        moves a vertex. Splitting and merging alone move none.",
    to_try: "Choose your platform as the target, and take the cheapest way to save a draw. Click a section for its \
        bones.",
};

impl View for SectionsView {
    fn update(&mut self, cx: &mut Context) {
        self.update_jobs(cx);
    }

    fn guide(&self) -> &'static Guide {
        &GUIDE
    }

    fn cards(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_cards(ui, cx);
    }

    fn main_control(&mut self, ui: &mut Ui, _cx: &mut Context) {
        self.show_target(ui);
        self.show_palette(ui);
    }

    fn verdict(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_verdict(ui, cx);
    }

    fn folds(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_folds(ui, cx);
    }

    fn picked_details(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_selected_section(ui, cx);
    }

    fn worst_marks(&self, cx: &Context) -> Vec<WorstMark> {
        self.mark_of_worst_cost(cx).into_iter().collect()
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_export_button(ui, cx);
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_plots(ui, cx);
    }

    fn scene(&self, cx: &Context) -> Scene {
        self.build_scene(cx)
    }

    fn pick(&mut self, pick: Option<Pick>, cx: &mut Context) {
        cx.selection.selected = pick.and_then(|pick| pick.node).map(Item::Bone);
        self.selected_section = pick.and_then(|pick| pick.tag);
    }

    fn export(&self, _pose: &Arc<Pose>) -> Option<Export> {
        self.glb_export()
    }

    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        let Some(worst) = self.costs().map(|costs| costs.total.worst()).filter(|worst| worst.mm > 0.0) else { return };
        cx.timeline.go_to(worst.clip, worst.seconds);
        self.display.shows_heat_map = true;
    }

    fn flip_before_and_after(&mut self) {
        self.display.shows_before = !self.display.shows_before;
    }

    fn drag_main_slider(&mut self, share: f32) {
        self.choices.palette = Some(DRAG_START_PALETTE + (DRAG_LENGTH_IN_BONES * share) as usize);
    }

    fn reset(&mut self) {
        self.choices = SectionChoices::default();
        self.display = DisplayOptions::default();
        self.selected_section = None;
    }
}
