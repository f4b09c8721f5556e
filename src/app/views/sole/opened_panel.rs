//! An opened sole file's own figures, beside the present bake's.

use egui::Ui;

use super::cards::{HELD_OUT_TOOLTIP, LEFT_OUT_TOOLTIP, REDUCTION_TOOLTIP, SKINNED_TOOLTIP, WORST_TOOLTIP};
use super::state::SoleView;
use crate::app::ui::widgets::{self, ValueTable, short_number};
use crate::sole::{FootError, Sole};
use crate::text::grouped;

/// Stands for a figure that a sole does not have.
const NONE: &str = "none";

impl SoleView {
    /// Draws how much of the opened sole file could be bound to the rig, its warnings, its figures, and a button that
    /// closes it.
    pub(super) fn show_opened_file(&mut self, ui: &mut Ui) {
        let (Some(opened), Some(stored)) = (&self.opened_file, self.stored_sole()) else { return };
        let summary =
            format!("{}: {} of {} points bound", opened.name, stored.bound_point_count, stored.stored_point_count);
        widgets::heading(ui, &summary);
        widgets::warnings(ui, &stored.warnings);

        let present = self.shown_bake().map(|baked| &baked.study);
        let present_method = present.map_or(NONE, |study| study.settings().method.name());
        let mut table = ValueTable::new("opened sole");
        table.heading("The worst foot", ["This file", "Present bake"]);
        table.row("Method", [opened.file.source.method.clone(), present_method.to_owned()]);

        let soles = [Some(&opened.file.sole), present.map(|study| study.sole())];
        let most_points = |sole: Option<&Sole>| sole?.feet.iter().map(|foot| foot.point_count()).max();
        table.row("Points", soles.map(|sole| most_points(sole).map_or(NONE.to_owned(), grouped)));
        error_row(&mut table, soles, "Worst (mm)", WORST_TOOLTIP, |error| error.worst_mm);
        error_row(&mut table, soles, "Reduction (mm)", REDUCTION_TOOLTIP, |error| error.reduction_mm);
        error_row(&mut table, soles, "Held out (mm)", HELD_OUT_TOOLTIP, |error| error.held_out_mm);
        error_row(&mut table, soles, "Skinned (mm)", SKINNED_TOOLTIP, |error| Some(error.skinned_mm));
        error_row(&mut table, soles, "Left-out clips (mm)", LEFT_OUT_TOOLTIP, |error| error.left_out_mm);

        let measured = self.jobs.stored_error_mm.current().map_or("…".to_owned(), |mm| cell(**mm));
        let tooltip = "The file's skinned error, measured on this rig and the clips that are chosen now";
        table.explained_row("Skinned, here (mm)", tooltip, [measured]);
        table.show(ui);

        if widgets::button(ui, "Close the sole file", "Stop showing it") {
            self.opened_file = None;
        }
    }
}

/// A row of the worst foot's figure in each sole. It is left out if neither has one.
fn error_row(
    table: &mut ValueTable,
    soles: [Option<&Sole>; 2],
    name: &str,
    tooltip: &'static str,
    mm_of: fn(&FootError) -> Option<f32>,
) {
    let figures = soles.map(|sole| sole?.feet.iter().filter_map(|foot| mm_of(&foot.error)).reduce(f32::max));
    if figures != [None; 2] {
        table.explained_row(name, tooltip, figures.map(cell));
    }
}

fn cell(mm: Option<f32>) -> String {
    mm.map_or(NONE.to_owned(), short_number)
}
