//! Rows of a table.

use egui::{Align, Layout, Rect, Response, RichText, Sense, Ui, WidgetText, vec2};

use crate::text::printable;

/// In points.
const ROW_HEIGHT: f32 = 14.0;

/// Shows one row. Its first cell takes the fraction `first_column_share` of the width, and is aligned left. The other
/// cells, which hold numbers, divide the rest equally and are aligned right.
pub(crate) fn table_row(ui: &mut Ui, first_column_share: f32, cells: &[WidgetText]) -> Response {
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    if !ui.is_rect_visible(row) {
        return response;
    }

    let other_count = cells.len().saturating_sub(1).max(1);
    let first_width = row.width() * first_column_share;
    let other_width = row.width() * (1.0 - first_column_share) / other_count as f32;
    let cell_rect = |left: f32, width: f32| Rect::from_min_size(row.min + vec2(left, 0.0), vec2(width, row.height()));

    for (column, cell) in cells.iter().enumerate() {
        let area = egui::UiBuilder::new().id_salt((response.id, column));
        let area = if column == 0 {
            area.max_rect(cell_rect(0.0, first_width)).layout(Layout::left_to_right(Align::Center))
        } else {
            let left = first_width + other_width * (column - 1) as f32;
            area.max_rect(cell_rect(left, other_width)).layout(Layout::right_to_left(Align::Center))
        };
        ui.new_child(area).add(egui::Label::new(cell.clone()).truncate());
    }
    response
}

/// A row of a name and its values.
pub(crate) fn values_row(ui: &mut Ui, name: &str, values: impl IntoIterator<Item = String>) -> Response {
    let mut cells: Vec<WidgetText> = vec![RichText::new(printable(name)).weak().into()];
    for value in values {
        cells.push(printable(&value).into());
    }
    let value_count = cells.len() - 1;
    table_row(ui, name_column_share(value_count), &cells)
}

/// The fraction of a [`values_row`]'s width that its name takes. A table's heading uses it to line up with the rows.
pub(crate) fn name_column_share(value_count: usize) -> f32 {
    if value_count > 2 { 0.37 } else { 0.46 }
}
