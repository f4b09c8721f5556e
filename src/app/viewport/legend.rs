//! The legend and the labels over the 3D view.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, vec2};
use glam::Vec3;

use super::hover::Hovered;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::scene::{Label, LegendEntry, Sample, Shape};
use crate::app::ui::theme;
use crate::text::printable;

/// In points.
const SAMPLE_SIZE: f32 = 12.0;
/// In points.
const HEAT_BAR_WIDTH: f32 = 110.0;
/// Of the boxes behind the legend and the labels, which let a little of the scene through.
pub(super) const BACKING_OPACITY: f32 = 0.85;
/// The most labels that are considered in a frame, since each is tested for overlap against all before it.
const MOST_LABELS: usize = 400;
/// In points, from a label's point to the corner of its text.
const LABEL_OFFSET: egui::Vec2 = vec2(10.0, 7.0);

/// Shows the legend in the viewport's top left corner.
pub(super) fn show_legend(ui: &mut Ui, viewport: Rect, cx: &mut Context, entries: &[LegendEntry]) {
    if entries.is_empty() {
        return;
    }

    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(viewport.shrink(8.0)));
    let backing = ui.visuals().panel_fill.gamma_multiply(BACKING_OPACITY);
    let frame = egui::Frame::new().fill(backing).corner_radius(5).inner_margin(7);
    frame.show(&mut ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 14.0;
        for entry in entries {
            show_entry(ui, cx, entry);
        }
    });
}

fn show_entry(ui: &mut Ui, cx: &mut Context, entry: &LegendEntry) {
    ui.horizontal(|ui| {
        show_sample(ui, &entry.sample);
        ui.label(egui::RichText::new(printable(&entry.text)).small());
    });
    if let Sample::HeatRamp(key) = &entry.sample
        && ui.horizontal(|ui| key.show(ui, HEAT_BAR_WIDTH)).inner
    {
        cx.command(Command::RescaleHeatMaps);
    }
}

/// Draws the dot, line or swatch before an entry's text. A heat ramp goes under the text, so it is not drawn here.
fn show_sample(ui: &mut Ui, sample: &Sample) {
    let shape = match *sample {
        Sample::None | Sample::HeatRamp(_) => return,
        Sample::Point(shape, colour) => point_sample(allocate_sample(ui).center(), shape, colour),
        Sample::Line(colour) => {
            let rect = allocate_sample(ui);
            egui::Shape::line_segment([rect.left_center(), rect.right_center()], Stroke::new(2.0, colour))
        }
        Sample::Fill(colour) => egui::Shape::rect_filled(allocate_sample(ui).shrink(1.0), 2, colour),
    };
    ui.painter().add(shape);
}

fn allocate_sample(ui: &mut Ui) -> Rect {
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(SAMPLE_SIZE), Sense::hover());
    rect
}

fn point_sample(centre: Pos2, shape: Shape, colour: Color32) -> egui::Shape {
    match shape {
        Shape::Round | Shape::Wedge => egui::Shape::circle_filled(centre, 3.2, colour),
        Shape::Ring => egui::Shape::circle_stroke(centre, 4.0, Stroke::new(1.6, colour)),
        Shape::Cross => {
            let stroke = Stroke::new(1.5, colour);
            let diagonal = |arm: egui::Vec2| egui::Shape::line_segment([centre - arm, centre + arm], stroke);
            egui::Shape::Vec(vec![diagonal(vec2(3.0, 3.0)), diagonal(vec2(3.0, -3.0))])
        }
    }
}

/// Shows each label beside its point, which `project` places on screen.
/// A label that would overlap an earlier label is left out.
pub(super) fn show_labels(ui: &Ui, viewport: Rect, labels: &[Label], project: impl Fn(Vec3) -> Option<Pos2>) {
    let painter = ui.painter_at(viewport);
    let backing = theme::colours(ui.ctx()).backdrop.gamma_multiply(BACKING_OPACITY);
    let in_sight = labels.iter().filter_map(|label| {
        let on_screen = project(label.position)?;
        viewport.contains(on_screen).then_some((label, on_screen))
    });

    // A few labels make way for each other. Among many, one that is in the way is left out.
    const FEW_LABELS: usize = 4;
    let line_count = if labels.len() <= FEW_LABELS { FEW_LABELS } else { 1 };

    let mut taken: Vec<Rect> = Vec::new();
    for (label, on_screen) in in_sight.take(MOST_LABELS) {
        let galley = painter.layout_no_wrap(printable(&label.text), FontId::proportional(12.0), label.colour);
        let rect_on_line = |line: usize| {
            let drop = vec2(0.0, line as f32 * (galley.size().y + 3.0));
            Align2::LEFT_TOP.anchor_size(on_screen + LABEL_OFFSET + drop, galley.size())
        };
        let is_free = |rect: &Rect| !taken.iter().any(|other| other.intersects(*rect));
        let Some(rect) = (0..line_count).map(rect_on_line).find(is_free) else { continue };

        painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), 3, backing);
        painter.galley(rect.min, galley, label.colour);
        taken.push(rect);
    }
}

/// Names what is under the pointer, beside the pointer and within the viewport.
pub(super) fn show_hovered_name(ui: &Ui, viewport: Rect, hovered: &Hovered) {
    /// In points. It clears the pointer's arrow.
    const OFFSET: egui::Vec2 = vec2(16.0, 16.0);
    const PADDING: egui::Vec2 = vec2(6.0, 3.0);

    let name = printable(&hovered.name);
    let colour = ui.visuals().strong_text_color();
    let painter = ui.painter_at(viewport);
    let galley = painter.layout_no_wrap(name.clone(), FontId::proportional(12.0), colour);
    let farthest_corner = viewport.max - galley.size() - PADDING;
    let rect = Rect::from_min_size((hovered.pointer + OFFSET).min(farthest_corner), galley.size());

    let outline = ui.visuals().window_stroke;
    painter.rect(rect.expand2(PADDING), 4, ui.visuals().panel_fill, outline, egui::StrokeKind::Outside);
    painter.galley(rect.min, galley, colour);
    let label = ui.interact(rect, ui.scope_id().with("hovered name"), Sense::hover());
    label.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Under the pointer: {name}")));
}
