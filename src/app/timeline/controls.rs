//! The timeline's row of controls.

use egui::{Rangef, RichText, Ui, vec2};

use super::ruler::{self, WorstMark};
use super::{Lane, Motion, Timeline, lanes};
use crate::app::ui::widgets::with_accessible_name;

// Sizes, in points.
const ROW_HEIGHT: f32 = 20.0;
const GAP: f32 = 4.0;
const SIGN_BUTTON_WIDTH: f32 = 26.0;
const FRAME_BOX_WIDTH: f32 = 52.0;
const LEAST_RULER_WIDTH: f32 = 60.0;
const TIME_LABEL_WIDTH: f32 = 106.0;
const SPEED_BOX_WIDTH: f32 = 48.0;
const WIDTH_RIGHT_OF_RULER: f32 = TIME_LABEL_WIDTH + SPEED_BOX_WIDTH + SIGN_BUTTON_WIDTH + 3.0 * GAP;

impl Timeline {
    /// Shows the row of controls. `view_motion` is an extra motion that the active view adds to the clip list.
    pub fn show(&mut self, ui: &mut Ui, view_motion: Option<Motion>, lanes: &[Lane], marks: &[WorstMark]) {
        let mut time_range = Rangef::NOTHING;
        let size = vec2(ui.available_width(), ruler::HEIGHT);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            self.show_clip_list(ui, view_motion);

            ui.add_enabled_ui(self.span().can_play(), |ui| {
                self.show_play_buttons(ui);
                self.show_frame_box(ui);
                let ruler_width = (ui.available_width() - WIDTH_RIGHT_OF_RULER).max(LEAST_RULER_WIDTH);
                time_range = self.show_ruler(ui, ruler_width, marks);
                self.show_time(ui);
                self.show_speed(ui);
                self.show_loop_switch(ui);
            });
        });
        lanes::show(ui, lanes, time_range, self.span(), self.seconds);
    }

    fn show_play_buttons(&mut self, ui: &mut Ui) {
        if sign_button(ui, "⏮", "Previous frame", false) {
            self.step(-1.0);
        }

        let (sign, name) = if self.is_playing { ("⏸", "Pause") } else { ("▶", "Play") };
        if sign_button(ui, sign, name, self.is_playing) {
            self.play_or_pause();
        }

        if sign_button(ui, "⏭", "Next frame", false) {
            self.step(1.0);
        }
    }

    /// Shows the frame's number, which can be typed or dragged. A pause between two frames has a decimal.
    fn show_frame_box(&mut self, ui: &mut Ui) {
        let is_playing = self.is_playing;
        let text_of = move |frame: f64, _| {
            let is_whole = is_playing || (frame - frame.round()).abs() < 0.05;
            // Adding zero takes the sign off a negative zero.
            if is_whole { format!("{}", frame.round() + 0.0) } else { format!("{frame:.1}") }
        };

        let mut frame = self.seconds * self.frame_rate();
        let field = egui::DragValue::new(&mut frame).speed(0.2).update_while_editing(false).custom_formatter(text_of);
        if with_accessible_name(ui.add_sized([FRAME_BOX_WIDTH, ROW_HEIGHT], field), "Frame").changed() {
            self.seek(frame.round() / self.frame_rate());
        }
    }

    fn show_time(&self, ui: &mut Ui) {
        let rate = (100.0 * self.frame_rate()).round() / 100.0;
        let has_own_rate = self.clip().is_some_and(|clip| clip.own_rate.is_some());
        let rate_text = if has_own_rate { format!("{rate} fps") } else { format!("{rate} fps, assumed") };
        let time_text = format!("{:.3} / {:.3} s", self.seconds, self.span().end);

        let size = vec2(TIME_LABEL_WIDTH, ruler::HEIGHT);
        ui.allocate_ui_with_layout(size, egui::Layout::top_down(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(egui::Label::new(RichText::new(time_text).size(12.0)).truncate());
            ui.add(egui::Label::new(RichText::new(rate_text).small().weak()).truncate()).on_hover_text(
                "The rate that the file states or that its keys lie on. Errors are measured at each 1/30 s.",
            );
        });
    }

    fn show_speed(&mut self, ui: &mut Ui) {
        let speed = egui::DragValue::new(&mut self.speed).range(0.05..=4.0).speed(0.01).fixed_decimals(2).suffix("×");
        with_accessible_name(ui.add_sized([SPEED_BOX_WIDTH, ROW_HEIGHT], speed), "Playback speed");
    }

    fn show_loop_switch(&mut self, ui: &mut Ui) {
        if sign_button(ui, "🔁", "Loop", self.loops) {
            self.loops = !self.loops;
        }
    }
}

/// A button that shows only a symbol, with `name` as its tooltip. Returns whether it was clicked.
fn sign_button(ui: &mut Ui, sign: &str, name: &str, is_on: bool) -> bool {
    ui.spacing_mut().button_padding.x = 2.0;
    let button = ui.add_sized([SIGN_BUTTON_WIDTH, ROW_HEIGHT], egui::Button::new(sign).selected(is_on));
    with_accessible_name(button, name).clicked()
}
