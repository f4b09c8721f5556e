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

    // Each view keeps its own folds and scroll position.
    widgets::set_fold_scope(ui.ctx(), view_kind.label());
    let scroll_area = egui::ScrollArea::vertical().id_salt(view_kind).auto_shrink(false);
    widgets::fill_panel(ui, |ui| {
        scroll_area.show(ui, |ui| {
            show_title(ui, view.guide());
            if cx.rig.meshes.is_empty() && view_kind != ViewKind::Rig {
                widgets::callout(ui, cx.colours.blue, NO_MESH);
                return;
            }

            // egui names a widget by how many came before it. Each part has a scope of its own, so that a slider
            // keeps its name, and so its drag, when a part above it gains or loses a widget.
            ui.scope(|ui| view.cards(ui, cx));
            ui.scope(|ui| view.main_control(ui, cx));
            steady_under_drags(ui, |ui| view.verdict(ui, cx));
            ui.add_space(4.0);
            view.folds(ui, cx);
            let details = ui.scope(|ui| view.picked_details(ui, cx)).response.rect;
            reveal_if_new(ui, details);
        });
    });
}

/// Draws something whose height changes. While the pointer is held down below it, it keeps the height that it had, so
/// that no control moves under a drag.
fn steady_under_drags(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let id = ui.scope_id().with("steady height");
    let room = ui.available_rect_before_wrap();
    let is_pressed_below = |height: &f32| {
        let pressed_at = ui.input(|input| input.pointer.press_origin());
        pressed_at.is_some_and(|at| room.x_range().contains(at.x) && at.y > room.top() + height)
    };
    let held_height = ui.data(|data| data.get_temp::<f32>(id)).filter(is_pressed_below);

    let mut child = ui.new_child(egui::UiBuilder::new());
    if let Some(height) = held_height {
        child.shrink_clip_rect(egui::Rect::everything_above(room.top() + height));
    }
    content(&mut child);

    let height = held_height.unwrap_or(child.min_rect().height());
    ui.data_mut(|data| data.insert_temp(id, height));
    ui.advance_cursor_after_rect(room.with_max_y(room.top() + height));
}

/// Scrolls to the details of something that has just been clicked outside the panel.
fn reveal_if_new(ui: &Ui, details: egui::Rect) {
    let id = ui.scope_id().with("has details");
    let has_details = details.height() > 0.0;
    let had_details = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, has_details), has_details));
    let is_just_clicked = ui.input(|input| input.pointer.time_since_last_click()) < 1.0;
    if has_details && !had_details && is_just_clicked && !ui.rect_contains_pointer(ui.clip_rect()) {
        let shown_height = details.height().min(ui.clip_rect().height());
        ui.scroll_to_rect(details.with_max_y(details.top() + shown_height), None);
    }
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
