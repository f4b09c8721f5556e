//! The buttons in the 3D view's top right corner.

use egui::{Rect, RichText, Ui};

use super::camera::Camera;
use super::switches::Switches;
use crate::app::commands::{self, CAMERA_MOVES, Command};
use crate::app::context::Context;
use crate::app::ui::widgets::with_accessible_name;

/// From right to left.
const SWITCHES: [(&str, Command); 5] = [
    ("Key", Command::ToggleLegend),
    ("Grid", Command::ToggleGrid),
    ("Wire", Command::ToggleWireframe),
    ("X-ray", Command::ToggleXRay),
    ("Bones", Command::ToggleSkeleton),
];

pub(super) fn show_toolbar(ui: &mut Ui, viewport: Rect, cx: &mut Context, switches: &Switches, camera: &Camera) {
    let layout = egui::Layout::right_to_left(egui::Align::Min);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(viewport.shrink(8.0)).layout(layout));
    let spacing = ui.spacing_mut();
    spacing.item_spacing.x = 3.0;
    spacing.button_padding.y = 3.0;
    spacing.interact_size.y = 0.0;

    let is_on = |command| switches.is_on(command, Some(camera));
    let menu = ui.menu_button(RichText::new("Look ⏷").small(), |ui| commands::menu_items(ui, CAMERA_MOVES, is_on));
    menu.response.on_hover_text("Frame, or look from a side");
    if let Some(command) = menu.inner.flatten() {
        cx.command(command);
    }

    for (label, command) in SWITCHES {
        let button = egui::Button::new(RichText::new(label).small()).selected(is_on(command) == Some(true));
        if with_accessible_name(ui.add(button), &commands::hint(ui.ctx(), command)).clicked() {
            cx.command(command);
        }
    }
}
