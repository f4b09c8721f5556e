//! The window that lists the keys.

use egui::Ui;

use crate::app::commands;
use crate::app::navigation::Navigation;
use crate::app::ui::widgets::closing_on_escape;

/// One line of a table: a key or a gesture, and what it does.
struct Row {
    input: String,
    effect: &'static str,
}

/// Shows the window while `is_open` is set. Its close button and Escape clear `is_open`.
pub(super) fn help_window(ctx: &egui::Context, is_open: &mut bool, navigation: Navigation) {
    let window = egui::Window::new("Keys and mouse")
        .open(closing_on_escape(ctx, is_open))
        .collapsible(false)
        .resizable(false)
        .pivot(egui::Align2::CENTER_CENTER)
        .default_pos(ctx.content_rect().center());
    window.show(ctx, |ui| contents(ui, navigation));
}

/// Draws the shortcuts, then the mouse's gestures, then the version.
fn contents(ui: &mut Ui, navigation: Navigation) {
    show_in_columns(ui, "keys", &key_rows(ui.ctx()), 3);
    ui.separator();
    show_in_columns(ui, "mouse", &mouse_rows(navigation), 2);

    ui.separator();
    ui.horizontal(|ui| {
        ui.weak(concat!("Version ", env!("CARGO_PKG_VERSION"), ". For the commands that need no window:"));
        ui.monospace("rigscope --help");
    });
}

/// A row for every command that has a shortcut.
fn key_rows(ctx: &egui::Context) -> Vec<Row> {
    let mut rows = Vec::new();
    for entry in commands::all() {
        if entry.shortcut.is_some() {
            rows.push(Row { input: entry.shortcut_text(ctx), effect: entry.label });
        }
    }
    rows
}

fn mouse_rows(navigation: Navigation) -> Vec<Row> {
    let [orbit, pan, zoom] = match navigation {
        Navigation::Simple => ["Drag", "Right, middle or Shift drag", "Wheel or pinch"],
        Navigation::Blender => ["Middle or Alt drag", "The same with Shift", "The same with Ctrl, or wheel"],
        Navigation::Maya => ["Alt drag", "Alt middle drag", "Alt right drag, or wheel"],
        Navigation::Trackpad => ["Two fingers, or drag", "The same with Shift", "Ctrl and two fingers, or pinch"],
    };
    let row = |input: &str, effect| Row { input: input.to_owned(), effect };
    vec![
        row(orbit, "Orbit"),
        row(pan, "Pan"),
        row(zoom, "Zoom"),
        row("Drag, right drag", "With a paint tool: paint, orbit"),
        row("Click, double click", "Select, frame"),
        row("Up, Down", "Select in the outliner"),
        row("Left, Right over it", "Fold, unfold"),
        row("Shift drag the ruler", "Set the loop"),
        row("Click a plot", "Seek, or take that setting"),
        row("Wheel, right drag a plot", "Zoom, pan"),
    ]
}

fn show_in_columns(ui: &mut Ui, id: &str, rows: &[Row], column_count: usize) {
    ui.horizontal_top(|ui| {
        for (column, rows) in rows.chunks(rows.len().div_ceil(column_count)).enumerate() {
            table(ui, (id, column), rows);
            ui.add_space(12.0);
        }
    });
}

fn table(ui: &mut Ui, id: (&str, usize), rows: &[Row]) {
    egui::Grid::new(id).striped(true).min_row_height(16.0).spacing([10.0, 1.0]).show(ui, |ui| {
        for row in rows {
            ui.strong(&row.input);
            ui.label(row.effect);
            ui.end_row();
        }
    });
}
