//! The timeline's ruler: frames along its top, seconds along its bottom, the loop range, and marks at the worst frames.

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2,
};

use super::{Span, Timeline};
use crate::app::ui::widgets::named_area;
use crate::text::{printable, round_step};

// In points.
pub(super) const HEIGHT: f32 = 32.0;
/// Room at each end, for the first and last labels.
const END_MARGIN: f32 = 14.0;
const LEAST_FRAME_LABEL_SPACING: f32 = 38.0;
const LEAST_SECONDS_LABEL_SPACING: f32 = 64.0;
const LEAST_TICK_SPACING: f32 = 5.0;
const MARK_RADIUS: f32 = 5.0;
const PLAYHEAD_RADIUS: f32 = 4.5;
const HANDLE_WIDTH: f32 = 7.0;
const FONT_SIZE: f32 = 10.0;

const HINT: &str = "Frames along the top, seconds along the bottom. A diamond marks a worst frame, and a bar under the \
    ruler a planted foot. Drag to seek, or with Shift to set the loop.";

/// Where in a clip one of a view's figures is worst.
pub(in crate::app) struct WorstMark {
    pub seconds: f32,
    /// What is worst there, and its figure.
    pub text: String,
    pub colour: Color32,
}

/// Where times lie on screen.
#[derive(Clone, Copy)]
struct Scale {
    rect: Rect,
    span: Span,
}

impl Scale {
    fn x_range(self) -> Rangef {
        self.rect.x_range().shrink(END_MARGIN)
    }

    fn x_of(self, seconds: f32) -> f32 {
        egui::remap_clamp(seconds, self.span.start..=self.span.end, self.x_range())
    }

    fn seconds_at(self, x: f32) -> f32 {
        egui::remap_clamp(x, self.x_range(), self.span.start..=self.span.end)
    }

    /// A round count of units that takes at least `least_spacing` points, with this many units to a second.
    fn step(self, least_spacing: f32, units_per_second: f32) -> f64 {
        let seconds_per_point = (self.span.end - self.span.start) / self.x_range().span();
        round_step(f64::from(least_spacing * seconds_per_point * units_per_second))
    }

    /// Each multiple of `step` units that the span holds, with its x.
    fn multiples(self, step: f64, units_per_second: f32) -> impl Iterator<Item = (f64, f32)> {
        /// In steps. A last key is often stored as a little less than its frame.
        const SLACK: f64 = 1e-3;

        let steps_in = move |seconds: f32| f64::from(seconds * units_per_second) / step;
        let first = (steps_in(self.span.start) - SLACK).ceil() as i64;
        let last = (steps_in(self.span.end) + SLACK).floor() as i64;
        (first..=last).map(move |multiple| {
            let units = multiple as f64 * step;
            (units, self.x_of(units as f32 / units_per_second))
        })
    }
}

impl Timeline {
    /// A drag seeks from frame to frame, and with Shift it sets the loop range. Returns where the span lies on screen.
    pub(super) fn show_ruler(&mut self, ui: &mut Ui, width: f32, marks: &[WorstMark]) -> Rangef {
        let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Ruler"));
        let scale = Scale { rect, span: self.span() };
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
        if !scale.span.can_play() {
            let font = FontId::proportional(12.0);
            painter.text(rect.center(), Align2::CENTER_CENTER, "A still pose", font, ui.visuals().text_color());
            return scale.x_range();
        }

        let response = response.on_hover_text(HINT);
        self.follow_pointer(ui, &response, scale);
        self.show_loop_range(ui, &painter, scale);
        paint_frames(ui, &painter, scale, self.frame_rate());
        paint_seconds(ui, &painter, scale);
        paint_playhead(ui, &painter, rect, scale.x_of(self.seconds));
        for (index, mark) in marks.iter().enumerate() {
            if show_mark(ui, &painter, scale, index, mark) {
                self.seek(mark.seconds);
            }
        }
        scale.x_range()
    }

    /// The time of the frame at `x`. The span's own ends count as frames.
    fn frame_at(&self, scale: Scale, x: f32) -> f32 {
        let seconds = scale.seconds_at(x);
        let is_at_an_end = seconds == scale.span.start || seconds == scale.span.end;
        if is_at_an_end { seconds } else { self.on_frame(seconds).clamp(scale.span.start, scale.span.end) }
    }

    fn follow_pointer(&mut self, ui: &Ui, ruler: &Response, scale: Scale) {
        let Some(pointer) = ruler.interact_pointer_pos() else { return };
        let seconds = self.frame_at(scale, pointer.x);
        if !ui.input(|input| input.modifiers.shift) {
            self.seek(seconds);
        } else if let Some(origin) = ui.input(|input| input.pointer.press_origin()) {
            let pressed = self.frame_at(scale, origin.x);
            self.set_loop_range(Span { start: pressed.min(seconds), end: pressed.max(seconds) });
        }
    }

    /// Tints a range that is less than the whole, and draws a handle outside each of its ends.
    fn show_loop_range(&mut self, ui: &Ui, painter: &Painter, scale: Scale) {
        let range = self.played_span();
        let [left, right] = [range.start, range.end].map(|seconds| scale.x_of(seconds));
        if range != scale.span {
            let tinted = Rect::from_x_y_ranges(left..=right, scale.rect.y_range());
            painter.rect_filled(tinted, 0, ui.visuals().selection.bg_fill.gamma_multiply(0.4));
        }

        if let Some(x) = show_handle(ui, painter, scale, left - HANDLE_WIDTH, "Start of the loop") {
            self.set_loop_range(Span { start: self.frame_at(scale, x + HANDLE_WIDTH / 2.0), ..range });
        }
        if let Some(x) = show_handle(ui, painter, scale, right, "End of the loop") {
            self.set_loop_range(Span { end: self.frame_at(scale, x - HANDLE_WIDTH / 2.0), ..range });
        }
    }
}

/// Returns the pointer's x while the handle is dragged.
fn show_handle(ui: &Ui, painter: &Painter, scale: Scale, left: f32, name: &str) -> Option<f32> {
    let middle_y = scale.rect.center().y;
    let rect = Rect::from_x_y_ranges(left..=left + HANDLE_WIDTH, middle_y - 5.0..=middle_y + 5.0);
    let response = ui.interact(rect.expand(2.0), ui.scope_id().with(name), Sense::DRAG);
    let is_held = response.hovered() || response.dragged();
    let colour = if is_held { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    painter.rect_filled(rect.shrink2(vec2(1.0, 0.0)), 2, colour);

    let response = named_area(response, name).on_hover_text("Drag it, or Shift-drag over the ruler");
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    response.interact_pointer_pos().filter(|_| response.dragged()).map(|pointer| pointer.x)
}

fn paint_frames(ui: &Ui, painter: &Painter, scale: Scale, frame_rate: f32) {
    let middle_y = scale.rect.center().y;
    let faint = Stroke::new(1.0, ui.visuals().weak_text_color().gamma_multiply(0.5));
    painter.hline(scale.x_range(), middle_y, faint);

    let label_step = scale.step(LEAST_FRAME_LABEL_SPACING, frame_rate).max(1.0);
    let tick_step = scale.step(LEAST_TICK_SPACING, frame_rate).max(1.0);
    if label_step % tick_step == 0.0 {
        for (_, x) in scale.multiples(tick_step, frame_rate) {
            painter.vline(x, middle_y - 2.0..=middle_y, faint);
        }
    }

    let colour = ui.visuals().text_color();
    for (frame, x) in scale.multiples(label_step, frame_rate) {
        painter.vline(x, middle_y - 4.0..=middle_y, Stroke::new(1.0, colour));
        painter.text(pos2(x, scale.rect.top()), Align2::CENTER_TOP, frame, FontId::proportional(FONT_SIZE), colour);
    }
}

fn paint_seconds(ui: &Ui, painter: &Painter, scale: Scale) {
    let middle_y = scale.rect.center().y;
    let colour = ui.visuals().weak_text_color();
    let step = scale.step(LEAST_SECONDS_LABEL_SPACING, 1.0);
    for (seconds, x) in scale.multiples(step, 1.0) {
        painter.vline(x, middle_y..=middle_y + 4.0, Stroke::new(1.0, colour));
        // As an `f32` a round multiple prints with no stray digits.
        let text = format!("{} s", seconds as f32);
        painter.text(
            pos2(x, scale.rect.bottom()),
            Align2::CENTER_BOTTOM,
            text,
            FontId::proportional(FONT_SIZE),
            colour,
        );
    }
}

fn paint_playhead(ui: &Ui, painter: &Painter, ruler: Rect, x: f32) {
    let colour = ui.visuals().strong_text_color();
    painter.vline(x, ruler.y_range(), Stroke::new(1.0, colour.gamma_multiply(0.45)));
    painter.circle(
        pos2(x, ruler.center().y),
        PLAYHEAD_RADIUS,
        ui.visuals().selection.bg_fill,
        Stroke::new(1.5, colour),
    );
}

/// Draws a diamond. Returns whether it was clicked.
fn show_mark(ui: &Ui, painter: &Painter, scale: Scale, index: usize, mark: &WorstMark) -> bool {
    let centre = pos2(scale.x_of(mark.seconds), scale.rect.center().y);
    let rect = Rect::from_center_size(centre, egui::Vec2::splat(2.0 * MARK_RADIUS));
    let response = ui.interact(rect, ui.scope_id().with(("worst mark", index)), Sense::CLICK);

    let radius = if response.hovered() { MARK_RADIUS + 1.5 } else { MARK_RADIUS };
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|unit| centre + unit * radius);
    painter.add(Shape::convex_polygon(corners.to_vec(), mark.colour, Stroke::new(1.0, ui.visuals().extreme_bg_color)));
    named_area(response, &printable(&mark.text)).clicked()
}
