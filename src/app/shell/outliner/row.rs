//! One row of the outliner: an eye, an indent, a fold's arrow and a name.

use egui::{Rect, Response, RichText, Sense, Ui, vec2};

use super::hidden_meshes::mesh_switch;
use super::tree::{Content, Tree};
use crate::app::context::Context;
use crate::app::selection::Item;
use crate::app::ui::widgets::{named_area, with_accessible_name};

// In points.
/// Every row is this tall, so that only those in sight need to be drawn.
pub(super) const HEIGHT: f32 = 18.0;
const EYE_WIDTH: f32 = 17.0;
const ARROW_WIDTH: f32 = 13.0;
const INDENT: f32 = 7.0;

/// Returns the button with an item's name. `is_in_tree` is false for a search's results, which are a flat list.
pub(super) fn show(ui: &mut Ui, cx: &mut Context, tree: &mut Tree, index: usize, is_in_tree: bool) -> Option<Response> {
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding = vec2(3.0, 0.0);

    let line = &tree.lines[index];
    let name = line.name.clone();
    let item = match &line.content {
        Content::Item(item) => *item,
        Content::Switched(mesh) => {
            mesh_switch(ui, cx, mesh);
            return None;
        }
        Content::Group => {
            show_arrow(ui, tree, index);
            if ui.add(egui::Button::new(RichText::new(name).small().weak()).frame(false)).clicked() {
                tree.set_folded(index, !tree.is_folded(index));
            }
            return None;
        }
    };

    show_eye(ui, cx, item, &name);
    if is_in_tree && matches!(item, Item::Bone(_)) {
        show_indent(ui, line.depth - 1);
        show_arrow(ui, tree, index);
    }
    Some(show_name(ui, cx, item, &name))
}

fn show_eye(ui: &mut Ui, cx: &mut Context, item: Item, name: &str) {
    let is_hidden = cx.selection.is_hidden(item);
    let (rect, response) = ui.allocate_exact_size(vec2(EYE_WIDTH, HEIGHT), Sense::CLICK);
    let label = format!("Show {name}");
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, !is_hidden, &label));

    let colour = if response.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    let stroke = egui::Stroke::new(1.0, colour);
    let centre = rect.center() - vec2(1.5, 0.0);
    if is_hidden {
        ui.painter().hline(centre.x - 4.0..=centre.x + 4.0, centre.y, stroke);
    } else {
        ui.painter().add(egui::Shape::ellipse_stroke(centre, vec2(5.5, 3.2), stroke));
        ui.painter().circle_filled(centre, 1.7, colour);
    }

    if response.on_hover_text("Show or hide. No figure changes.").clicked() {
        cx.selection.set_hidden(cx.rig, item, !is_hidden);
    }
}

/// Leaves room for a row's depth, with a faint line under each row above it.
fn show_indent(ui: &mut Ui, depth: usize) {
    let (_, rect) = ui.allocate_space(vec2(INDENT * depth as f32, HEIGHT));
    let stroke = ui.visuals().widgets.noninteractive.bg_stroke;
    for level in 0..depth {
        let x = rect.left() + INDENT * level as f32 + ARROW_WIDTH / 2.0;
        if ui.clip_rect().x_range().contains(x) {
            ui.painter().vline(x, rect.y_range(), stroke);
        }
    }
}

/// A click folds or unfolds the line, and with Shift all that is under it.
fn show_arrow(ui: &mut Ui, tree: &mut Tree, index: usize) {
    let size = vec2(ARROW_WIDTH, HEIGHT);
    if tree.lines[index].child_count == 0 {
        ui.allocate_space(size);
        return;
    }

    let is_folded = tree.is_folded(index);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let icon = response.clone().with_new_rect(Rect::from_center_size(rect.center(), vec2(9.0, 9.0)));
    egui::collapsing_header::paint_default_icon(ui, if is_folded { 0.0 } else { 1.0 }, &icon);

    let verb = if is_folded { "Unfold" } else { "Fold" };
    let response = named_area(response, &format!("{verb} {}", tree.lines[index].name));
    if !response.on_hover_text("With Shift, the whole branch").clicked() {
        return;
    }
    if ui.input(|input| input.modifiers.shift) {
        tree.set_branch_folded(index, !is_folded);
    } else {
        tree.set_folded(index, !is_folded);
    }
}

/// A click selects or deselects the item, and a double click selects it and hides everything else.
fn show_name(ui: &mut Ui, cx: &mut Context, item: Item, name: &str) -> Response {
    let was_selected = cx.selection.selected == Some(item);
    let text = if cx.selection.is_hidden(item) { RichText::new(name).weak() } else { RichText::new(name) };
    let button = egui::Button::selectable(was_selected, text).wrap_mode(egui::TextWrapMode::Extend);
    let response = with_accessible_name(ui.add(button), name).on_hover_text("Click to select, double-click to isolate");

    if response.hovered() {
        cx.selection.hovered = Some(item);
    }
    if response.clicked() {
        let deselects = was_selected && !response.double_clicked();
        cx.selection.selected = if deselects { None } else { Some(item) };
    }
    if response.double_clicked() {
        cx.selection.isolate(cx.rig, item);
    }
    response
}
