//! The title row over a plot or a table.

use egui::{Id, RichText, Ui};

use super::zoom;
use crate::app::ui::widgets::with_accessible_name;
use crate::text::printable;

/// In points.
const HEIGHT: f32 = 17.0;
const ZOOM_HINT: &str = "The wheel zooms, with Shift up and down. A right drag pans.";

/// What a plot takes up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Filling {
    Slot,
    Panel,
}

#[derive(Clone, Copy)]
pub(crate) enum HeaderClick {
    SaveCsv,
    Fill,
}

pub(crate) struct Header<'a> {
    pub title: &'a str,
    pub tooltip: &'a str,
    pub has_data: bool,
    /// The plot under it, unless that is a table.
    pub plot_id: Option<Id>,
}

impl Header<'_> {
    pub fn show(&self, ui: &mut Ui, filling: Filling) -> Option<HeaderClick> {
        let title = printable(self.title);
        let show_title = |ui: &mut Ui| {
            let label = ui.add(egui::Label::new(RichText::new(&title).strong()).truncate()).on_hover_text(self.tooltip);
            if self.plot_id.is_some() {
                label.on_hover_text(ZOOM_HINT);
            }
        };
        let sides = egui::Sides::new().height(HEIGHT).spacing(4.0).shrink_left().truncate();
        sides.show(ui, show_title, |ui| self.show_buttons(ui, &title, filling)).1
    }

    /// From right to left.
    fn show_buttons(&self, ui: &mut Ui, title: &str, filling: Filling) -> Option<HeaderClick> {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let button = |text: &str| egui::Button::new(RichText::new(text).small()).small();
        let mut click = None;

        let fills_panel = filling == Filling::Panel;
        let name = if fills_panel { "Show every plot".to_owned() } else { format!("Fill the panel with \"{title}\"") };
        if with_accessible_name(ui.add(button("⛶").selected(fills_panel)), &name).clicked() {
            click = Some(HeaderClick::Fill);
            ui.ctx().request_repaint();
        }

        let save = ui.add_enabled(self.has_data, button("CSV"));
        if with_accessible_name(save, &format!("Save \"{title}\" as CSV")).clicked() {
            click = Some(HeaderClick::SaveCsv);
        }

        if let Some(plot_id) = self.plot_id
            && zoom::is_zoomed(ui.ctx(), plot_id)
            && with_accessible_name(ui.add(button("Fit")), &format!("Show all of \"{title}\"")).clicked()
        {
            zoom::ask_to_unzoom(ui.ctx(), plot_id);
        }
        click
    }
}
