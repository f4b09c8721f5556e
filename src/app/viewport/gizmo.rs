//! The world's axes in a corner of the 3D view. A click on one looks along it, and a drag orbits.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, vec2};
use glam::Vec3;

use super::camera::Camera;
use crate::app::context::Context;
use crate::app::ui::widgets::named_area;

// In points.
pub(super) const RADIUS: f32 = 38.0;
const ARM_LENGTH: f32 = 28.0;
const BALL_RADIUS: f32 = 8.0;

/// One end of one axis.
struct Ball {
    name: String,
    direction: Vec3,
    is_positive: bool,
    colour: Color32,
    /// The direction in the camera's space.
    in_view: Vec3,
}

pub(super) fn show_gizmo(ui: &Ui, centre: Pos2, cx: &Context, camera: &mut Camera) {
    let area = Rect::from_center_size(centre, egui::Vec2::splat(2.0 * RADIUS));
    let backing = ui.interact(area, ui.scope_id().with("gizmo"), Sense::DRAG);
    camera.orbit(backing.drag_delta());
    if backing.contains_pointer() || backing.dragged() {
        ui.painter().circle_filled(centre, RADIUS, cx.colours.ink.gamma_multiply(0.08));
    }

    for ball in balls_from_far_to_near(cx, camera) {
        let position = centre + ARM_LENGTH * vec2(ball.in_view.x, -ball.in_view.y);
        let rect = Rect::from_center_size(position, egui::Vec2::splat(2.0 * BALL_RADIUS));
        let response = ui.interact(rect, ui.scope_id().with(&ball.name), Sense::CLICK);
        paint_ball(ui, cx, &ball, [centre, position], response.hovered());

        if named_area(response, &format!("Look from {}", ball.name)).clicked() {
            // The near ball hides the far one, so a second click goes round to that.
            let toward_eye = if camera.looks_from(ball.direction) { -ball.direction } else { ball.direction };
            camera.look_from(toward_eye, cx.document.forward);
        }
    }
}

fn balls_from_far_to_near(cx: &Context, camera: &Camera) -> Vec<Ball> {
    let view_from_world = camera.orientation().inverse();
    let mut balls = Vec::new();
    for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
        for is_positive in [true, false] {
            let direction = if is_positive { Vec3::AXES[axis] } else { -Vec3::AXES[axis] };
            balls.push(Ball {
                name: if is_positive { letter.to_owned() } else { format!("-{letter}") },
                direction,
                is_positive,
                colour: cx.colours.axes()[axis],
                in_view: view_from_world * direction,
            });
        }
    }
    balls.sort_by(|a, b| a.in_view.z.total_cmp(&b.in_view.z));
    balls
}

fn paint_ball(ui: &Ui, cx: &Context, ball: &Ball, [centre, position]: [Pos2; 2], is_hovered: bool) {
    let painter = ui.painter();
    let outline = Stroke::new(1.2, if is_hovered { cx.colours.ink } else { ball.colour });
    let font = FontId::proportional(11.0);
    if ball.is_positive {
        painter.line_segment([centre, position], Stroke::new(2.0, ball.colour));
        painter.circle(position, BALL_RADIUS, ball.colour, outline);
        painter.text(position, Align2::CENTER_CENTER, &ball.name, font, cx.colours.backdrop);
        return;
    }

    painter.circle(position, BALL_RADIUS - 1.0, cx.colours.backdrop.lerp_to_gamma(ball.colour, 0.25), outline);
    let faces_the_eye = ball.in_view.z > 0.99;
    if is_hovered || faces_the_eye {
        painter.text(position, Align2::CENTER_CENTER, &ball.name, font, cx.colours.ink);
    }
}
