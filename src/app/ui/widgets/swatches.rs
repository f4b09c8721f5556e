//! Samples of colour, which say what a colour stands for.

use egui::text::LayoutJob;
use egui::{Color32, TextFormat, TextStyle, Ui, WidgetText};

use crate::text::printable;

/// Text after a square of colour.
pub(crate) fn with_swatch(ui: &Ui, style: TextStyle, colour: Color32, text: &str) -> WidgetText {
    let font = style.resolve(ui.style());
    let mut line = LayoutJob::default();
    line.append("■ ", 0.0, TextFormat::simple(font.clone(), colour));
    line.append(&printable(text), 0.0, TextFormat::simple(font, ui.visuals().text_color()));
    line.into()
}
