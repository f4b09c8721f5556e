//! Bars under the timeline's ruler, which show when something is so.

use std::ops::RangeInclusive;

use egui::{Color32, Rangef, Rect, Sense, Ui, vec2};

use super::Span;
use crate::app::ui::widgets::named_area;
use crate::text::printable;

// In points.
const LANE_HEIGHT: f32 = 5.0;
/// Many lanes are thinner, so that together they take no more than this.
const MOST_HEIGHT: f32 = 24.0;
const LEAST_BAR_WIDTH: f32 = 2.0;

/// One row of bars.
pub(in crate::app) struct Lane {
    pub name: String,
    pub colour: Color32,
    /// In seconds.
    pub spans: Vec<RangeInclusive<f32>>,
}

/// Draws the lanes, with the motion's `span` laid over `x_range`, and a line at `seconds`.
pub(super) fn show(ui: &mut Ui, lanes: &[Lane], x_range: Rangef, span: Span, seconds: f32) {
    if lanes.is_empty() || !span.can_play() {
        return;
    }
    let lane_height = LANE_HEIGHT.min(MOST_HEIGHT / lanes.len() as f32);
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), lane_height * lanes.len() as f32));
    let x_at = |seconds: f32| egui::remap_clamp(seconds, span.start..=span.end, x_range);

    for (index, lane) in lanes.iter().enumerate() {
        let top = whole.top() + lane_height * index as f32;
        let y_range = Rangef::new(top, top + 0.75 * lane_height);
        let track = Rect::from_x_y_ranges(x_range, y_range);
        ui.painter().rect_filled(track, 1, ui.visuals().extreme_bg_color);
        for bar in &lane.spans {
            let left = x_at(*bar.start());
            let right = x_at(*bar.end()).max(left + LEAST_BAR_WIDTH);
            ui.painter().rect_filled(Rect::from_x_y_ranges(left..=right, y_range), 1, lane.colour);
        }
        named_area(ui.interact(track, ui.scope_id().with(("lane", index)), Sense::hover()), &printable(&lane.name));
    }
    ui.painter().vline(x_at(seconds), whole.y_range(), (1.0, ui.visuals().strong_text_color()));
}
