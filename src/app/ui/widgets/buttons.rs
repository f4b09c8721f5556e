//! Buttons and check boxes.

use egui::{Response, RichText, Ui};

use crate::text::printable;

/// A check box. Returns whether the value changed.
pub(crate) fn toggle(ui: &mut Ui, value: &mut bool, label: &str, tooltip: &str) -> bool {
    ui.checkbox(value, printable(label)).on_hover_text(tooltip).changed()
}

/// A plain button. Returns whether it was clicked.
pub(crate) fn button(ui: &mut Ui, label: &str, tooltip: &str) -> bool {
    ui.button(printable(label)).on_hover_text(tooltip).clicked()
}

/// A panel's main action, filling what is left of its row. Returns whether it was clicked.
/// It is disabled until `is_ready`, which says that the result is up to date.
pub(crate) fn main_button(ui: &mut Ui, is_ready: bool, label: &str, tooltip: &str) -> bool {
    let button = egui::Button::new(RichText::new(label).strong()).fill(ui.visuals().selection.bg_fill);
    let shown = ui.add_enabled_ui(is_ready, |ui| {
        let size = [ui.available_width(), ui.spacing().interact_size.y];
        ui.add_sized(size, button)
    });
    shown.inner.on_hover_text(tooltip).on_disabled_hover_text("There is no result for these settings yet").clicked()
}

/// Gives a control with no text, or only a sign, a name for screen readers. The name is its tooltip too.
pub(crate) fn with_accessible_name(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response.on_hover_text(name)
}

/// The same for something that is painted by hand, of which screen readers would otherwise know nothing.
pub(crate) fn named_area(response: Response, name: &str) -> Response {
    let role = if response.sense.senses_click() { egui::Role::Button } else { egui::Role::Canvas };
    response.widget_info(|| egui::WidgetInfo::labeled(role, true, name));
    response.on_hover_text(name)
}

/// How a dialog was closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Confirmed,
    Cancelled,
}

/// A dialog's two buttons: one labelled `verb`, which confirms, and Cancel. Returns `None` until one is clicked.
pub(crate) fn dialog_buttons(ui: &mut Ui, verb: &str) -> Option<Answer> {
    answer_buttons(ui, &[(verb, Answer::Confirmed), ("Cancel", Answer::Cancelled)])
}

/// A dialog's row of buttons, each with its label and the answer that it gives.
pub(crate) fn answer_buttons<T: Copy>(ui: &mut Ui, buttons: &[(&str, T)]) -> Option<T> {
    ui.add_space(4.0);
    let mut given = None;
    ui.horizontal(|ui| {
        for &(label, answer) in buttons {
            if ui.button(label).clicked() {
                given = Some(answer);
            }
        }
    });
    given
}
