//! A short table of named values. Its rows are of different things, so they keep their order.

use egui::{Label, RichText, Ui};

use super::table::{cell, with_columns};
use crate::text::{fixed_decimals, printable};

/// In points.
const ROW_HEIGHT: f32 = 16.0;

struct Row {
    name: String,
    tooltip: &'static str,
    values: Vec<String>,
    is_heading: bool,
}

pub(crate) struct ValueTable {
    id: &'static str,
    rows: Vec<Row>,
}

impl ValueTable {
    /// `id` tells it from the other tables in its panel.
    pub fn new(id: &'static str) -> Self {
        Self { id, rows: Vec::new() }
    }

    /// Adds a row that names the columns under it.
    pub fn heading(&mut self, name: &str, titles: impl IntoIterator<Item = impl Into<String>>) {
        let values = titles.into_iter().map(Into::into).collect();
        self.rows.push(Row { name: name.to_owned(), tooltip: "", values, is_heading: true });
    }

    pub fn row(&mut self, name: &str, values: impl IntoIterator<Item = String>) {
        self.explained_row(name, "", values);
    }

    pub fn vector_row(&mut self, name: &str, vector: glam::Vec3, decimals: usize) {
        self.row(name, vector.to_array().map(|part| fixed_decimals(part, decimals)));
    }

    pub fn explained_row(&mut self, name: &str, tooltip: &'static str, values: impl IntoIterator<Item = String>) {
        self.rows.push(Row { name: name.to_owned(), tooltip, values: values.into_iter().collect(), is_heading: false });
    }

    /// A row with fewer values than another leaves its last cells empty.
    pub fn show(self, ui: &mut Ui) {
        let Some(value_count) = self.rows.iter().map(|row| row.values.len()).max() else { return };
        let values_share = if value_count > 2 { 0.56 } else { 0.5 };
        let value_width = values_share * ui.available_width() / value_count as f32;
        let mut figure_widths = vec![Some(value_width); value_count + 1];
        figure_widths[0] = None;

        ui.scope(|ui| {
            with_columns(ui, self.id, &figure_widths).vscroll(false).body(|body| {
                body.rows(ROW_HEIGHT, self.rows.len(), |mut line| {
                    let row = &self.rows[line.index()];
                    for (column, &figure_width) in figure_widths.iter().enumerate() {
                        line.col(|ui| cell(ui, figure_width, |ui| row.show_cell(ui, column)));
                    }
                });
            });
        });
    }
}

impl Row {
    fn show_cell(&self, ui: &mut Ui, column: usize) {
        let text = match column.checked_sub(1) {
            None => RichText::new(printable(&self.name)).weak(),
            Some(index) => RichText::new(printable(self.values.get(index).map_or("", String::as_str))),
        };
        let label = ui.add(Label::new(if self.is_heading { text.small().strong() } else { text }).truncate());
        if !self.tooltip.is_empty() {
            label.on_hover_text(self.tooltip);
        }
    }
}
