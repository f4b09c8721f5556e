//! The Sole view's choice of a foot, and its table with a column for each.

use std::ops::Range;

use egui::Ui;

use super::cards::{
    BUILT_IN_STEP_TOOLTIP, HELD_OUT_TOOLTIP, LEFT_OUT_TOOLTIP, MORPH_TOOLTIP, REDUCTION_TOOLTIP, SKINNED_TOOLTIP,
};
use super::results::Baked;
use super::state::SoleView;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Choice, Segment, ValueTable, short_number};
use crate::sole::bake::TrackedFoot;
use crate::sole::{Baker, Foot, Method};
use crate::text::grouped;

/// More feet than this are shown a page at a time.
const COLUMNS_PER_PAGE: usize = 4;
/// More feet than this are chosen from a list.
const MOST_FOOT_BUTTONS: usize = 2;
const CHOOSE_FOOT_TOOLTIP: &str = "Plot and follow this foot";

impl SoleView {
    /// Fills the rest of the row. Choosing another foot points the camera at it.
    pub(super) fn show_foot_choice(&mut self, ui: &mut Ui, cx: &mut Context, feet: &[TrackedFoot]) {
        let chosen_foot = &mut self.display.chosen_foot;
        let chosen_before = *chosen_foot;
        let names = feet.iter().map(|foot| foot.root.name.as_str()).enumerate();
        if feet.len() > MOST_FOOT_BUTTONS {
            let choices: Vec<_> = names.map(|(index, name)| Choice::new(index, name)).collect();
            let list = widgets::drop_down(ui, "foot", ui.available_width(), chosen_foot, &choices);
            widgets::with_accessible_name(list, CHOOSE_FOOT_TOOLTIP);
        } else {
            let buttons: Vec<_> = names.map(|(index, name)| Segment::new(index, name, CHOOSE_FOOT_TOOLTIP)).collect();
            widgets::segmented_buttons(ui, chosen_foot, &buttons);
        }
        if *chosen_foot != chosen_before {
            cx.command(Command::FrameSubject);
        }
    }

    /// Draws the table for the page of feet that holds the chosen foot.
    pub(super) fn show_table(&self, ui: &mut Ui, baked: &Baked) {
        let feet = &baked.study.baker().feet;
        let page = page_holding(self.display.chosen_foot, feet.len());

        let mut table = ValueTable::new("feet");
        table.heading("Foot", feet[page.clone()].iter().map(|foot| &foot.root.name));
        let columns: Vec<Column> = page.map(|foot| Column::new(baked, foot)).collect();
        add_count_rows(&mut table, &columns);
        add_error_rows(&mut table, &columns, baked.study.baker());
        table.show(ui);
    }
}

/// The indices of the feet on the same page as `foot`.
fn page_holding(foot: usize, foot_count: usize) -> Range<usize> {
    let first = foot - foot % COLUMNS_PER_PAGE;
    first..(first + COLUMNS_PER_PAGE).min(foot_count)
}

/// What the table can say of one foot.
#[derive(Default)]
struct Column<'a> {
    vertex_count: usize,
    /// `None` with the fitted method, and when no vertex was dropped.
    dropped_count: Option<usize>,
    /// `None` with the fitted method.
    hull_vertex_count: Option<usize>,
    /// `None` for a foot that kept no points.
    sole: Option<&'a Foot>,
}

impl<'a> Column<'a> {
    fn new(baked: &'a Baked, foot: usize) -> Self {
        let study = &baked.study;
        let tracked = &study.baker().feet[foot];
        let mut column = Self {
            vertex_count: tracked.mesh.members.len(),
            sole: study.sole().feet.iter().find(|sole| sole.name == tracked.root.name),
            ..Self::default()
        };

        if let Some(classes) = &baked.shown_classes[foot]
            && study.settings().method != Method::Fitted
        {
            column.hull_vertex_count = Some(classes.hull_vertex_count);
            if classes.dropped_drawn_count > 0 {
                column.dropped_count = Some(classes.dropped_drawn_count);
            }
        }
        column
    }
}

fn add_count_rows(table: &mut ValueTable, columns: &[Column]) {
    add_row(table, columns, "Vertices", "Drawn vertices whose heaviest bone is in the foot", |column| {
        Some(grouped(column.vertex_count))
    });
    add_row(table, columns, "Dropped", "Those under the minimum weight", |column| column.dropped_count.map(grouped));
    add_row(table, columns, "Hull vertices", "The only rigid points that can be kept", |column| {
        column.hull_vertex_count.map(grouped)
    });
    add_row(table, columns, "Kept points", "What the export holds", |column| Some(grouped(column.sole?.point_count())));
    add_row(
        table,
        columns,
        "Bytes",
        "Packed: 12 for a rigid point, 20 for each influence of a blended one",
        |column| Some(grouped(column.sole?.packed_bytes())),
    );
}

fn add_error_rows(table: &mut ValueTable, columns: &[Column], baker: &Baker) {
    add_row(table, columns, "Reduction (mm)", REDUCTION_TOOLTIP, |column| {
        column.sole?.error.reduction_mm.map(short_number)
    });
    add_row(table, columns, "Held out (mm)", HELD_OUT_TOOLTIP, |column| {
        column.sole?.error.held_out_mm.map(short_number)
    });
    add_row(table, columns, "Built-in step (mm)", BUILT_IN_STEP_TOOLTIP, |column| {
        column.sole?.error.heel_to_toe_mm.map(short_number)
    });

    let feet_move = !baker.feet_hold_still();
    let skinned_name = if feet_move { "Skinned (mm)" } else { "Standing still (mm)" };
    add_row(table, columns, skinned_name, SKINNED_TOOLTIP, |column| Some(short_number(column.sole?.error.skinned_mm)));
    if feet_move {
        add_row(table, columns, "Near ground (mm)", "The skinned error over the frames near the ground", |column| {
            Some(short_number(column.sole?.error.skinned_near_ground_mm))
        });
    }
    add_row(table, columns, "Morph (mm)", MORPH_TOOLTIP, |column| {
        column.sole?.error.morph_mm.filter(|&mm| mm > 0.0).map(short_number)
    });
    add_row(table, columns, "Left-out clips (mm)", LEFT_OUT_TOOLTIP, |column| {
        column.sole?.error.left_out_mm.map(short_number)
    });
}

/// Adds a row with `cell_of` each column, and "none" where a column has no value. The row is left out if no column has
/// a value.
fn add_row(
    table: &mut ValueTable,
    columns: &[Column],
    name: &str,
    tooltip: &'static str,
    cell_of: fn(&Column) -> Option<String>,
) {
    let cells: Vec<Option<String>> = columns.iter().map(cell_of).collect();
    if cells.iter().all(Option::is_none) {
        return;
    }
    let values = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "none".into()));
    table.explained_row(name, tooltip, values);
}
