//! The range that a heat map's colours cover, and its key.

use egui::{Color32, Rect, RichText, Sense, Ui, vec2};

use super::buttons::with_accessible_name;
use crate::app::ui::theme::heat;

/// In points.
const HEAT_BAR_HEIGHT: f32 = 9.0;
/// Two for each step of the heat ramp, so that their edges fall on its stops.
const HEAT_BAR_STRIPS: u32 = 10;
/// No ramp ends under this value, so that rounding noise does not show as heat.
const LEAST_TOP: f32 = 0.001;
/// A result whose worst value is under this is noise, such as a rest pose's, and no scale is fitted to it.
pub(crate) const LEAST_HELD_TOP: f32 = 0.01;

/// A ramp from zero to `top`, for values whose greatest is `worst`.
#[derive(Clone, Copy)]
pub(crate) struct HeatRange {
    pub top: f32,
    pub worst: f32,
}

impl HeatRange {
    /// With no `held_top`, the ramp ends at the worst value.
    pub fn new(held_top: Option<f32>, worst: f32) -> Self {
        Self { top: held_top.unwrap_or(worst).max(LEAST_TOP), worst }
    }

    pub fn colour_of(self, value: f32) -> Color32 {
        heat(value / self.top)
    }
}

/// The heat ramp, with its ends labelled.
#[derive(Clone)]
pub(crate) struct HeatKey {
    top_label: String,
    /// The worst value, where that is not at the ramp's top.
    worst_label: Option<String>,
}

impl HeatKey {
    /// For a ramp that always ends at one value.
    pub fn fixed(top_label: String) -> Self {
        Self { top_label, worst_label: None }
    }

    /// `text_of` gives a value with its unit. The top gets a "≥" while greater values share its colour.
    pub fn of(range: HeatRange, text_of: impl Fn(f32) -> String) -> Self {
        let top_label = text_of(range.top);
        if top_label == text_of(range.worst.max(LEAST_TOP)) {
            return Self::fixed(top_label);
        }
        if range.worst < LEAST_HELD_TOP {
            return Self::fixed(top_label);
        }
        let sign = if range.worst > range.top { "≥ " } else { "" };
        Self { top_label: format!("{sign}{top_label}"), worst_label: Some(text_of(range.worst)) }
    }

    /// Shows the key in a row. Returns whether its button was clicked, which asks for the ramp to be rescaled.
    pub fn show(&self, ui: &mut Ui, bar_width: f32) -> bool {
        ui.label(RichText::new("0").small());
        let (rect, _) = ui.allocate_exact_size(vec2(bar_width, HEAT_BAR_HEIGHT), Sense::hover());
        ui.painter().add(heat_ramp_mesh(rect));
        ui.label(RichText::new(&self.top_label).small());

        let Some(worst_label) = &self.worst_label else { return false };
        let button = ui.small_button(RichText::new(format!("Fit to {worst_label}")).small());
        let name = format!("Rescale to the worst value, {worst_label} (R)");
        with_accessible_name(button, &name).on_hover_text("The scale is held, so that results compare.").clicked()
    }
}

/// Upright strips that fill `rect` with the heat ramp. Each edge of a strip has two vertices: top, then bottom.
fn heat_ramp_mesh(rect: Rect) -> egui::Mesh {
    let mut mesh = egui::Mesh::default();
    for edge in 0..=HEAT_BAR_STRIPS {
        let share = edge as f32 / HEAT_BAR_STRIPS as f32;
        mesh.colored_vertex(rect.lerp_inside(vec2(share, 0.0)), heat(share));
        mesh.colored_vertex(rect.lerp_inside(vec2(share, 1.0)), heat(share));
    }
    for strip in 0..HEAT_BAR_STRIPS {
        let top_left = 2 * strip;
        mesh.add_triangle(top_left, top_left + 1, top_left + 2);
        mesh.add_triangle(top_left + 1, top_left + 2, top_left + 3);
    }
    mesh
}
