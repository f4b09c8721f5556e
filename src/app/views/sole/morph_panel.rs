//! The Sole view's sliders for the morph targets that move the feet. A new weight reads the rig again.

use std::collections::BTreeMap;

use egui::Ui;

use super::state::SoleView;
use crate::app::context::{Context, Request};
use crate::app::ui::widgets::{self, Slider, millimetres};
use crate::formats::LoadSettings;
use crate::rig::MorphWeight;
use crate::sole::Baker;
use crate::text::printable;

impl SoleView {
    pub(super) fn show_morph_controls(&mut self, ui: &mut Ui, cx: &mut Context, baker: &Baker) {
        let mut shifts = BTreeMap::new();
        for shift in baker.feet.iter().flat_map(|foot| &foot.morph_shifts) {
            let worst = shifts.entry(shift.label.as_str()).or_insert(shift);
            if shift.mm > worst.mm {
                *worst = shift;
            }
        }

        for (&label, shift) in &shifts {
            let dragged = self.dragged_morph.as_ref().filter(|dragged| dragged.target == label);
            let mut weight = dragged.map_or(shift.weight, |dragged| dragged.weight);
            let tooltip = format!("The weight to bake at. Left free, it moves a foot by {}.", millimetres(shift.mm));
            if Slider::new(&printable(label), 0.0..=1.0).decimals(2).show(ui, &mut weight, &tooltip) {
                self.dragged_morph = Some(MorphWeight::new(label, weight));
            }
        }
        if !ui.input(|input| input.pointer.any_down())
            && let Some(released) = self.dragged_morph.take()
        {
            set_morph_weight(cx, released);
        }

        ui.horizontal(|ui| {
            let load = &cx.document.wanted_load;
            let is_any_free = shifts.values().any(|shift| shift.mm > 0.0);
            if is_any_free && widgets::button(ui, "Hold all", "These weights ship, so count none of them as an error") {
                let morph_weights = shifts.values().map(|shift| MorphWeight::new(&shift.label, shift.weight));
                let morph_weights = load.morph_weights.iter().cloned().chain(morph_weights).collect();
                cx.requests.push(Request::Load(LoadSettings { morph_weights, ..load.clone() }));
            }
            if !load.morph_weights.is_empty() && widgets::button(ui, "As in the file", "Drop every weight that was set")
            {
                cx.requests.push(Request::Load(LoadSettings { morph_weights: Vec::new(), ..load.clone() }));
            }
        });
    }
}

pub(super) fn set_morph_weight(cx: &mut Context, weight: MorphWeight) {
    let mut load = cx.document.wanted_load.clone();
    load.morph_weights.retain(|other| other.target != weight.target);
    load.morph_weights.push(weight);
    cx.requests.push(Request::Load(load));
}
