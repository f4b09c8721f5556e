//! Controls that choose one value out of several.

use egui::{Response, Ui, vec2};

use super::layout::row;
use crate::text::printable;

/// In points.
const SEGMENT_GAP: f32 = 2.0;
/// In points. A longer list scrolls.
const MOST_LIST_HEIGHT: f32 = 420.0;

/// One button of [`segmented_buttons`].
#[derive(Clone, Copy)]
pub(crate) struct Segment<'a, T> {
    value: T,
    label: &'a str,
    tooltip: &'a str,
}

impl<'a, T> Segment<'a, T> {
    pub const fn new(value: T, label: &'a str, tooltip: &'a str) -> Self {
        Self { value, label, tooltip }
    }
}

/// Buttons of equal width across the row, of which the one for `value` is on. Returns whether the value changed.
pub(crate) fn segmented_buttons<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, segments: &[Segment<T>]) -> bool {
    let before = *value;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = SEGMENT_GAP;
        let width_with_gap = (ui.available_width() + SEGMENT_GAP) / segments.len() as f32;
        let size = vec2((width_with_gap - SEGMENT_GAP).floor(), ui.spacing().interact_size.y);

        for segment in segments {
            let button = egui::Button::new(printable(segment.label)).selected(*value == segment.value).truncate();
            if ui.add_sized(size, button).on_hover_text(segment.tooltip).clicked() {
                *value = segment.value;
            }
        }
    });
    *value != before
}

/// One line of a drop-down list.
pub(crate) struct Choice<T> {
    value: T,
    label: String,
}

impl<T> Choice<T> {
    pub fn new(value: T, label: impl Into<String>) -> Self {
        Self { value, label: label.into() }
    }
}

/// A label, and a drop-down list across the rest of the row. Returns whether the value changed.
pub(crate) fn drop_down_row<T: Clone + PartialEq>(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    value: &mut T,
    choices: &[Choice<T>],
) -> bool {
    let before = value.clone();
    row(ui, label, tooltip, |ui, label_id| {
        let list = drop_down(ui, label, ui.available_width(), value, choices);
        list.labelled_by(label_id).on_hover_text(tooltip);
    });
    *value != before
}

/// A drop-down list with no label. `id` tells it from the other lists in the same `ui`.
pub(crate) fn drop_down<T: Clone + PartialEq>(
    ui: &mut Ui,
    id: &str,
    width: f32,
    value: &mut T,
    choices: &[Choice<T>],
) -> Response {
    let chosen_label = match choices.iter().find(|choice| choice.value == *value) {
        Some(choice) => printable(&choice.label),
        None => "Choose…".to_owned(),
    };
    let list =
        egui::ComboBox::from_id_salt(id).width(width).height(MOST_LIST_HEIGHT).truncate().selected_text(chosen_label);

    let size = vec2(width, ui.spacing().interact_size.y);
    let area = ui.allocate_ui(size, |ui| list.show_ui(ui, |ui| list_lines(ui, value, choices)));
    area.inner.response
}

/// Shows the lines of an open drop-down list. A click on a line sets `value`.
fn list_lines<T: Clone + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[Choice<T>]) {
    for choice in choices {
        ui.selectable_value(value, choice.value.clone(), printable(&choice.label));
    }
}
