//! The window that lists the keys.

use egui::Ui;

use crate::app::commands;
use crate::app::ui::widgets::closing_on_escape;

pub(crate) fn help_window(ctx: &egui::Context, is_open: &mut bool) {
    const MOUSE: [(&str, &str); 7] = [
        ("Drag", "Orbit"),
        ("Right, middle or Shift drag", "Pan"),
        ("Wheel", "Zoom"),
        ("Click", "Pick a vertex, section or bone"),
        ("Double click", "Frame the subject"),
        ("Click a plot", "Seek, or take that setting"),
        ("Drop a file", "Open it"),
    ];
    let table = |ui: &mut Ui, id: &str, rows: &[(String, &str)]| {
        egui::Grid::new(id).striped(true).spacing([14.0, 2.0]).show(ui, |ui| {
            for (input, effect) in rows {
                ui.strong(input);
                ui.label(*effect);
                ui.end_row();
            }
        });
    };
    let window = egui::Window::new("Keys and mouse")
        .open(closing_on_escape(ctx, is_open))
        .collapsible(false)
        .resizable(false)
        .pivot(egui::Align2::CENTER_CENTER);
    window.default_pos(ctx.content_rect().center()).show(ctx, |ui| {
        let keys: Vec<(String, &str)> =
            commands::all().filter_map(|entry| Some((ctx.format_shortcut(&entry.shortcut?), entry.label))).collect();
        let (first, second) = keys.split_at(keys.len().div_ceil(2));
        ui.horizontal_top(|ui| {
            table(ui, "keys", first);
            ui.add_space(16.0);
            table(ui, "more keys", second);
        });
        ui.separator();
        table(ui, "mouse", &MOUSE.map(|(input, effect)| (input.to_owned(), effect)));
        ui.separator();
        ui.horizontal(|ui| {
            ui.weak(concat!("Version ", env!("CARGO_PKG_VERSION"), ". For the commands that need no window:"));
            ui.monospace("rigscope --help");
        });
    });
}
