//! The legend and the labels over the 3D view.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, Ui, vec2};
use glam::Vec3;

use crate::app::scene::{Key, Shape};
use crate::app::ui::theme::{self, heat};
use crate::text::printable;

fn draw_sample(painter: &Painter, rect: Rect, key: &Key) {
    let centre = rect.center();
    let shape = match *key {
        Key::Point(Shape::Ring, colour, _) => egui::Shape::circle_stroke(centre, 4.0, Stroke::new(1.6, colour)),
        Key::Point(Shape::Cross, colour, _) => egui::Shape::Vec(
            [vec2(3.0, 3.0), vec2(3.0, -3.0)]
                .map(|arm| egui::Shape::line_segment([centre - arm, centre + arm], Stroke::new(1.5, colour)))
                .into(),
        ),
        Key::Point(_, colour, _) => egui::Shape::circle_filled(centre, 3.2, colour),
        Key::Line(colour, _) => {
            egui::Shape::line_segment([rect.left_center(), rect.right_center()], Stroke::new(2.0, colour))
        }
        Key::Fill(colour, _) => egui::Shape::rect_filled(rect.shrink(1.0), 2, colour),
        Key::Heat(..) | Key::Text(_) => egui::Shape::Noop,
    };
    painter.add(shape);
}

/// The heat ramp from zero to `top`.
pub(in crate::app) fn heat_bar(ui: &mut Ui, width: f32, top: &str) {
    ui.label(egui::RichText::new("0").small());
    let (rect, _) = ui.allocate_exact_size(vec2(width, 9.0), Sense::hover());
    let mut mesh = egui::Mesh::default();
    for (stop, share) in (0..=10_u32).map(|stop| (stop, stop as f32 / 10.0)) {
        [0.0, 1.0].into_iter().for_each(|y| mesh.colored_vertex(rect.lerp_inside(vec2(share, y)), heat(share)));
        (2 * stop..2 * stop + 2)
            .filter(|_| stop < 10)
            .for_each(|corner| mesh.add_triangle(corner, corner + 1, corner + 2));
    }
    ui.painter().add(mesh);
    ui.label(egui::RichText::new(top).small());
}

pub(super) fn show_legend(ui: &mut Ui, viewport: Rect, keys: &[Key]) {
    if keys.is_empty() {
        return;
    }
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(viewport.shrink(8.0)));
    egui::Frame::new().fill(ui.visuals().panel_fill.gamma_multiply(0.85)).corner_radius(5).inner_margin(7).show(
        &mut ui,
        |ui| {
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 14.0);
            for key in keys {
                let (Key::Point(_, _, text)
                | Key::Line(_, text)
                | Key::Fill(_, text)
                | Key::Heat(text, _)
                | Key::Text(text)) = key;
                ui.horizontal(|ui| {
                    if !matches!(key, Key::Heat(..) | Key::Text(_)) {
                        let (rect, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
                        draw_sample(ui.painter(), rect, key);
                    }
                    ui.label(egui::RichText::new(printable(text)).small());
                });
                if let Key::Heat(_, top) = key {
                    ui.horizontal(|ui| heat_bar(ui, 110.0, top));
                }
            }
        },
    );
}

/// Earlier labels win; one that would overlap another is left out.
pub(super) fn show_labels(
    ui: &Ui,
    viewport: Rect,
    labels: &[(Vec3, String, Color32)],
    project: impl Fn(Vec3) -> Option<Pos2>,
) {
    const MOST_LABELS: usize = 400;
    let (painter, backdrop) = (ui.painter_at(viewport), theme::colours(ui.ctx()).backdrop.gamma_multiply(0.85));
    let mut taken: Vec<Rect> = Vec::new();
    for (at, text, colour) in labels
        .iter()
        .filter_map(|(point, text, colour)| Some((project(*point).filter(|&at| viewport.contains(at))?, text, *colour)))
        .take(MOST_LABELS)
    {
        let galley = painter.layout_no_wrap(printable(text), FontId::proportional(12.0), colour);
        let rect = Align2::LEFT_TOP.anchor_size(at + vec2(10.0, 7.0), galley.size());
        if !taken.iter().any(|other| other.intersects(rect)) {
            painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), 3, backdrop);
            painter.galley(rect.min, galley, colour);
            taken.push(rect);
        }
    }
}
