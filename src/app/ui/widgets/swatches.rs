//! Samples of colour, which say what a colour stands for.

use egui::text::LayoutJob;
use egui::{Color32, Rect, RichText, Sense, TextFormat, TextStyle, Ui, WidgetText, vec2};

use crate::app::ui::theme::heat;
use crate::text::printable;

/// In points.
const HEAT_BAR_HEIGHT: f32 = 9.0;
/// Two for each step of the heat ramp, so that their edges fall on its stops.
const HEAT_BAR_STRIPS: u32 = 10;

/// Text after a square of colour.
pub(crate) fn with_swatch(ui: &Ui, style: TextStyle, colour: Color32, text: &str) -> WidgetText {
    let font = style.resolve(ui.style());
    let mut line = LayoutJob::default();
    line.append("■ ", 0.0, TextFormat::simple(font.clone(), colour));
    line.append(&printable(text), 0.0, TextFormat::simple(font, ui.visuals().text_color()));
    line.into()
}

/// The heat ramp, labelled with zero at its left and `top_label` at its right.
pub(crate) fn heat_bar(ui: &mut Ui, width: f32, top_label: &str) {
    ui.label(RichText::new("0").small());
    let (rect, _) = ui.allocate_exact_size(vec2(width, HEAT_BAR_HEIGHT), Sense::hover());
    ui.painter().add(heat_ramp_mesh(rect));
    ui.label(RichText::new(top_label).small());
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
