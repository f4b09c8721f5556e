//! A table whose rows sort by a click on a heading, and whose columns can be dragged wider.

use std::cmp::Ordering;

use egui::{Align, Label, Layout, Margin, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder};

// In points.
const CELL_MARGIN: Margin = Margin::symmetric(3, 1);
const LEAST_COLUMN_WIDTH: f32 = 24.0;
/// Room beyond this is shared by all the columns, so that a name stays near its figures.
const MOST_NAME_WIDTH: f32 = 300.0;

pub(crate) struct Heading {
    pub title: &'static str,
    pub tooltip: &'static str,
    /// In points, for a column of figures. `None` is a column of names, which share the rest.
    pub figure_width: Option<f32>,
}

pub(crate) enum SortKey {
    Text(String),
    Number(f32),
}

impl SortKey {
    /// A name, in whatever case.
    pub fn name(name: &str) -> Self {
        Self::Text(name.to_lowercase())
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(own), Self::Text(other)) => own.cmp(other),
            (Self::Number(own), Self::Number(other)) => own.total_cmp(other),
            _ => unreachable!("a column has one kind of key"),
        }
    }
}

/// What a table shows. Rows are numbered in their own order, however they are sorted.
pub(crate) trait TableRows {
    /// Names a column.
    type Field: Copy + 'static;
    const FIELDS: &'static [Self::Field];
    /// In points.
    const ROW_HEIGHT: f32 = 16.0;

    fn heading(field: Self::Field) -> Heading;
    fn count(&self) -> usize;
    fn sort_key(&self, row: usize, field: Self::Field) -> SortKey;
    fn is_selected(&self, row: usize) -> bool;
    fn show_cell(&mut self, ui: &mut Ui, row: usize, field: Self::Field);
}

pub(crate) struct ClickedCell<Field> {
    pub row: usize,
    pub field: Field,
}

#[derive(Clone, Copy)]
struct Order {
    column: usize,
    is_descending: bool,
}

/// Shows the rows that are in sight, in at most `most_height` points. Until a heading is clicked they are in their own
/// order. `id` tells the table from every other.
pub(crate) fn sortable_table<Rows: TableRows>(
    ui: &mut Ui,
    id: &str,
    rows: &mut Rows,
    most_height: f32,
) -> Option<ClickedCell<Rows::Field>> {
    let ctx = ui.ctx().clone();
    let order_id = egui::Id::unique(("table order", id));
    let order: Option<Order> = ctx.data(|data| data.get_temp(order_id)).flatten();
    let sorted_rows = sorted(rows, order);
    let headings: Vec<Heading> = Rows::FIELDS.iter().map(|&field| Rows::heading(field)).collect();

    // A row that is selected from elsewhere is scrolled to, as it is when the table changes.
    let selected = sorted_rows.iter().position(|&row| rows.is_selected(row));
    let selected_row = selected.map(|place| sorted_rows[place]);
    let selected_id = order_id.with((rows.count(), ui.available_width() as i32));
    let selected_before = ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or(selected_id, None), selected_row));

    let mut clicked = None;
    // Columns that are dragged wider push the last ones out of sight.
    egui::ScrollArea::horizontal().id_salt(id).auto_shrink([false, true]).show(ui, |ui| {
        let figure_widths: Vec<Option<f32>> = headings.iter().map(|heading| heading.figure_width).collect();
        let body_height = most_height - Rows::ROW_HEIGHT - CELL_MARGIN.sum().y;
        let mut builder = with_columns(ui, id, &figure_widths).sense(Sense::click());
        builder = builder.min_scrolled_height(body_height).max_scroll_height(body_height);
        if let Some(place) = selected.filter(|_| selected_row != selected_before) {
            builder = builder.scroll_to_row(place, None);
        }
        let table = builder.header(Rows::ROW_HEIGHT, |mut line| {
            for (column, heading) in headings.iter().enumerate() {
                let title = Label::new(title_of(heading, column, order)).truncate();
                let (_, response) = line.col(|ui| cell(ui, heading.figure_width, |ui| _ = ui.add(title)));
                if response.on_hover_text(heading.tooltip).clicked() {
                    ctx.data_mut(|data| data.insert_temp(order_id, next_order(order, column, heading)));
                    ctx.request_repaint();
                }
            }
        });

        table.body(|body| {
            body.rows(Rows::ROW_HEIGHT, sorted_rows.len(), |mut line| {
                let row = sorted_rows[line.index()];
                line.set_selected(rows.is_selected(row));
                for (&field, heading) in Rows::FIELDS.iter().zip(&headings) {
                    let show = |ui: &mut Ui| cell(ui, heading.figure_width, |ui| rows.show_cell(ui, row, field));
                    if line.col(show).1.clicked() {
                        clicked = Some(ClickedCell { row, field });
                    }
                }
            });
        });
    });
    clicked
}

/// A table that fills the width of `ui`, with a column for each of `figure_widths`. They are as in [`Heading`].
pub(super) fn with_columns<'a>(ui: &'a mut Ui, id: &str, figure_widths: &[Option<f32>]) -> TableBuilder<'a> {
    let gaps = CELL_MARGIN.sum().x * figure_widths.len() as f32 + ui.spacing().scroll.allocated_width();
    let width = (ui.available_width() - gaps).floor();
    let name_count = figure_widths.iter().filter(|width| width.is_none()).count().max(1);
    let free_width = width - figure_widths.iter().flatten().sum::<f32>();
    let name_width = (free_width / name_count as f32).min(MOST_NAME_WIDTH);
    let spare_width = (free_width - name_width * name_count as f32) / figure_widths.len() as f32;

    // Dragged widths would not suit a table of another width, so that counts as another table.
    let salt = (id, figure_widths.len(), width as i32);
    let mut builder = TableBuilder::new(ui).id_salt(salt).cell_margin(CELL_MARGIN).edge_margin(true).striped(true);
    let (last_width, inner_widths) = figure_widths.split_last().expect("a table has a column");
    for figure_width in inner_widths {
        let first_width = (figure_width.unwrap_or(name_width) + spare_width).max(LEAST_COLUMN_WIDTH);
        builder = builder.column(Column::initial(first_width).at_least(LEAST_COLUMN_WIDTH).clip(true).resizable(true));
    }
    // It gives way a little, to a scroll bar, before the table scrolls sideways.
    let least_last_width = last_width.map_or(LEAST_COLUMN_WIDTH, |width| 0.75 * width);
    builder.column(Column::remainder().at_least(least_last_width).clip(true))
}

/// Names go to the left, and figures to the right.
pub(super) fn cell(ui: &mut Ui, figure_width: Option<f32>, content: impl FnOnce(&mut Ui)) {
    let layout = if figure_width.is_some() { Layout::right_to_left } else { Layout::left_to_right };
    ui.with_layout(layout(Align::Center), content);
}

fn sorted<Rows: TableRows>(rows: &Rows, order: Option<Order>) -> Vec<usize> {
    let mut sorted: Vec<usize> = (0..rows.count()).collect();
    if let Some(Order { column, is_descending }) = order {
        let keys: Vec<SortKey> = sorted.iter().map(|&row| rows.sort_key(row, Rows::FIELDS[column])).collect();
        sorted.sort_by(|&a, &b| if is_descending { keys[b].compare(&keys[a]) } else { keys[a].compare(&keys[b]) });
    }
    sorted
}

/// Figures sort with the greatest first, and names from A. A second click turns that round, and a third undoes it.
fn next_order(order: Option<Order>, column: usize, heading: &Heading) -> Option<Order> {
    let starts_descending = heading.figure_width.is_some();
    match order.filter(|order| order.column == column) {
        None => Some(Order { column, is_descending: starts_descending }),
        Some(order) if order.is_descending == starts_descending => {
            Some(Order { column, is_descending: !starts_descending })
        }
        Some(_) => None,
    }
}

fn title_of(heading: &Heading, column: usize, order: Option<Order>) -> RichText {
    match order.filter(|order| order.column == column) {
        Some(order) => {
            let sign = if order.is_descending { "⏷" } else { "⏶" };
            RichText::new(format!("{sign}{}", heading.title)).small().strong()
        }
        None => RichText::new(heading.title).small().weak(),
    }
}
