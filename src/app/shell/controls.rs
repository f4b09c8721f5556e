//! The panel on the right, which is laid out the same way for every view.

use egui::{Frame, Margin, Panel, Popup, PopupCloseBehavior, RichText, Ui};

use crate::app::context::Context;
use crate::app::ui::widgets;
use crate::app::view_kind::ViewKind;
use crate::app::views::{Guide, View};

// In points.
const EXPORT_BUTTON_HEIGHT: f32 = 26.0;
const GUIDE_WIDTH: f32 = 340.0;

const NO_MESH: &str =
    "This file has no mesh. To see its clips on a character, open that and use File > Add clips from files.";

/// Draws the view's controls, which scroll, and under them its export buttons, which do not.
pub(super) fn show_controls(ui: &mut Ui, cx: &mut Context, view: &mut dyn View, view_kind: ViewKind) {
    let footer_frame = Frame::new().inner_margin(Margin { top: 8, ..Margin::ZERO });
    Panel::bottom("export").frame(footer_frame).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = EXPORT_BUTTON_HEIGHT;
        ui.horizontal(|ui| view.footer(ui, cx));
    });

    // Each view keeps its own scroll position.
    let scroll_area = egui::ScrollArea::vertical().id_salt(view_kind).auto_shrink(false);
    widgets::fill_panel(ui, |ui| {
        scroll_area.show(ui, |ui| {
            show_title(ui, view.guide());
            if cx.rig.meshes.is_empty() && view_kind != ViewKind::Rig {
                widgets::callout(ui, cx.colours.blue, NO_MESH);
                return;
            }

            // The verdict's height changes, so it goes under the control, which must not move during a drag.
            view.cards(ui, cx);
            view.main_control(ui, cx);
            view.verdict(ui, cx);
            ui.add_space(4.0);
            view.folds(ui, cx);
            view.picked_details(ui, cx);
        });
    });
}

fn show_title(ui: &mut Ui, guide: &Guide) {
    let (_, button) = egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(RichText::new(guide.title).strong()),
        |ui| ui.small_button(RichText::new("What am I looking at?").small()),
    );

    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClick);
    popup.width(GUIDE_WIDTH).align(egui::RectAlign::BOTTOM_END).show(|ui| {
        for (heading, text) in [("The picture", guide.picture), ("The cards", guide.cards), ("Try", guide.to_try)] {
            widgets::heading(ui, heading);
            ui.add(egui::Label::new(text).wrap());
        }
    });
}
