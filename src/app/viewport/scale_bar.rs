//! The name of an orthographic view, and a bar of a round length. A perspective view has no one scale, and so no bar.

use egui::{Align2, FontId, Rect, Sense, Stroke, Ui, vec2};

use super::camera::Camera;
use super::grid::length_text;
use super::legend::BACKING_OPACITY;
use crate::app::context::Context;
use crate::app::navigation::Side;
use crate::app::ui::widgets::named_area;
use crate::text::round_step;

// In points.
const LEAST_LENGTH: f32 = 60.0;
const END_HEIGHT: f32 = 5.0;
const MARGIN: f32 = 14.0;

/// Draws it in the viewport's bottom right corner.
pub(super) fn show_scale_bar(ui: &Ui, viewport: Rect, cx: &Context, camera: &Camera) {
    let metres_per_point = camera.units_per_point(viewport) * cx.rig.metres_per_unit;
    let metres = round_step(f64::from(LEAST_LENGTH * metres_per_point)) as f32;
    let right = viewport.right_bottom() - vec2(MARGIN, MARGIN);
    let left = right - vec2(metres / metres_per_point, 0.0);
    let up = vec2(0.0, -END_HEIGHT);

    let painter = ui.painter_at(viewport);
    let font = FontId::proportional(12.0);
    let length = length_text(metres);
    let name = painter.layout_no_wrap(view_name(cx, camera), font.clone(), ui.visuals().text_color());
    let name_rect = Align2::RIGHT_BOTTOM.anchor_size(left - vec2(10.0, 0.0), name.size());
    let backing = ui.visuals().panel_fill.gamma_multiply(BACKING_OPACITY);
    painter.rect_filled(name_rect.union(Rect::from_pos(right)).expand(6.0), 5, backing);
    painter.galley(name_rect.min, name, cx.colours.ink);
    painter.line(vec![left + up, left, right, right + up], Stroke::new(1.5, cx.colours.ink));
    painter.text(left.lerp(right, 0.5) + 0.6 * up, Align2::CENTER_BOTTOM, &length, font, cx.colours.ink);

    let bar = ui.interact(Rect::from_two_pos(left + up, right), ui.scope_id().with("scale bar"), Sense::hover());
    named_area(bar, &format!("Scale bar: {length}"));
}

fn view_name(cx: &Context, camera: &Camera) -> String {
    let toward = |side: Side| side.toward_eye(cx.document.forward);
    let named_directions = [
        ("Front", toward(Side::Front)),
        ("Back", -toward(Side::Front)),
        ("Left side", toward(Side::Left)),
        ("Right side", -toward(Side::Left)),
        ("Top", toward(Side::Top)),
        ("From below", toward(Side::Below)),
    ];
    for (name, toward_eye) in named_directions {
        if camera.looks_from(toward_eye) {
            return format!("{name}, orthographic");
        }
    }
    "Orthographic".to_owned()
}
