//! The clip table: a row for each clip, with what is over its target marked. A click goes to the worst frame.

use std::sync::{Arc, PoisonError};

use egui::{Label, RichText, Ui};

use super::results::Baked;
use super::state::{ClipPlot, SoleView};
use crate::app::context::{Context, Export};
use crate::app::timeline::WorstMark;
use crate::app::ui::charts::Header;
use crate::app::ui::theme;
use crate::app::ui::widgets::{self, Heading, SortKey, TableRows, fixed_decimals, millimetres};
use crate::formats::files::file_name;
use crate::formats::tables::{ClipRow, clip_table_csv};
use crate::sole::study::advice::Targets;
use crate::sole::{ClipFigures, WorstInClip};
use crate::text::{counted, printable};

/// In points.
const FIGURE_WIDTH: f32 = 44.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Name,
    Error,
    Sink,
    Slide,
    Hover,
    Speed,
}

impl Field {
    const ALL: [Self; 6] = [Self::Name, Self::Error, Self::Sink, Self::Slide, Self::Hover, Self::Speed];

    fn title(self) -> &'static str {
        match self {
            Self::Name => "Clip",
            Self::Error => "Error",
            Self::Sink => "Sink",
            Self::Slide => "Slide",
            Self::Hover => "Hover",
            Self::Speed => "Speed",
        }
    }

    fn tooltip(self) -> &'static str {
        match self {
            Self::Name => "A clip in italics is left out. A click on a name goes to that clip's worst fault.",
            Self::Error => "The sole's worst difference from the drawn foot, in mm",
            Self::Sink => "The deepest that a foot goes under the floor, in mm",
            Self::Slide => "The farthest that a planted foot gets from where it was planted, in mm",
            Self::Hover => "The most that a planted foot stays above the floor, in mm",
            Self::Speed => "How fast the character travels over the ground, in m/s",
        }
    }

    /// The row's figure, and its target. `None` for a field that is no fault, or is not known yet.
    fn fault(self, row: &ClipFigures, targets: &Targets) -> Option<Fault> {
        let (worst, target_mm) = match self {
            Self::Error => (row.error?, targets.error_mm),
            Self::Sink => (row.sink, targets.sink_mm),
            Self::Slide => (row.slide, targets.slide_mm),
            Self::Hover => (row.hover, targets.sink_mm),
            Self::Name | Self::Speed => return None,
        };
        Some(Fault { field: self, worst, times_target: worst.mm / target_mm })
    }
}

#[derive(Clone, Copy)]
struct Fault {
    field: Field,
    worst: WorstInClip,
    times_target: f32,
}

struct ClipRows<'a> {
    rows: &'a [ClipFigures],
    targets: &'a Targets,
    playing: Option<usize>,
}

impl TableRows for ClipRows<'_> {
    type Field = Field;
    const FIELDS: &'static [Field] = &Field::ALL;

    fn heading(field: Field) -> Heading {
        let figure_width = (field != Field::Name).then_some(FIGURE_WIDTH);
        Heading { title: field.title(), tooltip: field.tooltip(), figure_width }
    }

    fn count(&self) -> usize {
        self.rows.len()
    }

    fn sort_key(&self, row: usize, field: Field) -> SortKey {
        let row = &self.rows[row];
        match field {
            Field::Name => SortKey::name(&row.name),
            Field::Speed => SortKey::Number(row.ground_speed),
            _ => SortKey::Number(field.fault(row, self.targets).map_or(0.0, |fault| fault.worst.mm)),
        }
    }

    fn is_selected(&self, row: usize) -> bool {
        self.playing == Some(self.rows[row].clip)
    }

    fn show_cell(&mut self, ui: &mut Ui, row: usize, field: Field) {
        let text = text_of(ui, &self.rows[row], field, self.targets);
        let label = ui.add(Label::new(text).truncate());
        if field == Field::Name {
            label.on_hover_text(printable(&self.rows[row].name));
        }
    }
}

impl SoleView {
    /// Draws the newest bake's rows or, while the feet are being followed, those of the clips that are done.
    pub(super) fn show_clip_table(&mut self, ui: &mut Ui, cx: &mut Context) {
        let baked = self.shown_bake().cloned();
        let mut early_rows;
        let rows: &[ClipFigures] = match &baked {
            Some(baked) => &baked.clip_rows,
            None => {
                early_rows = self.early_rows.lock().unwrap_or_else(PoisonError::into_inner).clone();
                early_rows.sort_by_key(|row| row.clip);
                &early_rows
            }
        };
        self.show_title(ui, cx, rows, baked.as_ref().filter(|_| self.is_bake_current()));

        let mut table = ClipRows { rows, targets: &self.choices.targets, playing: cx.timeline.motion.clip_index() };
        if let Some(cell) = widgets::sortable_table(ui, "clips", &mut table, ui.available_height()) {
            self.go_to_fault(cx, &rows[cell.row], cell.field);
        }
    }

    /// Draws how many clips are over a target, and the button that saves the table of `exportable`.
    fn show_title(&self, ui: &mut Ui, cx: &mut Context, rows: &[ClipFigures], exportable: Option<&Arc<Baked>>) {
        let is_over = |row: &&ClipFigures| worst_fault(row, &self.choices.targets).times_target > 1.0;
        let over_count = rows.iter().filter(is_over).count();
        let title = format!("{}, {over_count} over a target (mm, m/s)", counted(rows.len(), "clip"));
        let tooltip = "Sink, slide and hover are the clip's own, and no sole changes them. A click goes to the frame.";

        let header = Header { title: &title, tooltip, has_data: exportable.is_some(), plot_id: None };
        if cx.show_header(ui, &header)
            && let Some(baked) = exportable.cloned()
        {
            cx.export(Export::one_file("Save the clip table", "clips.csv", move |file| {
                let rig = file_name(file.path());
                Ok(clip_table_csv(ClipRow::all_of(&baked.study).iter().map(|row| (rig.as_str(), row))))
            }));
        }
    }

    /// Whether some clip sinks, slides or hovers by more than its target.
    pub(super) fn has_faulty_clips(&self) -> bool {
        let is_faulty = |row: &ClipFigures| {
            let mut faults = Field::ALL.into_iter().filter_map(|field| field.fault(row, &self.choices.targets));
            faults.any(|fault| fault.field != Field::Error && fault.times_target > 1.0)
        };
        self.shown_bake().is_some_and(|baked| baked.clip_rows.iter().any(is_faulty))
    }

    /// A mark at the clip's worst error, and at each other fault that is over its target.
    pub(super) fn marks_of_clip(&self, cx: &Context) -> Vec<WorstMark> {
        let Some(baked) = self.shown_bake() else { return Vec::new() };
        let is_playing = |row: &&ClipFigures| Some(row.clip) == cx.timeline.motion.clip_index();
        let Some(row) = baked.clip_rows.iter().find(is_playing) else { return Vec::new() };

        let mut marks = Vec::new();
        for fault in Field::ALL.into_iter().rev().filter_map(|field| field.fault(row, &self.choices.targets)) {
            let is_error = fault.field == Field::Error;
            if is_error || fault.times_target > 1.0 {
                let name = fault.field.title().to_lowercase();
                let foot = &baked.study.baker().feet[fault.worst.foot].root.name;
                marks.push(WorstMark {
                    seconds: fault.worst.seconds,
                    text: format!("Worst {name}: {}, {foot} foot", millimetres(fault.worst.mm)),
                    colour: if is_error { cx.colours.red } else { cx.colours.orange },
                });
            }
        }
        marks
    }

    /// Goes to where the field is worst in the row's clip or, for a field that is no fault, to the clip's worst fault.
    fn go_to_fault(&mut self, cx: &mut Context, row: &ClipFigures, field: Field) {
        let targets = &self.choices.targets;
        let fault = field.fault(row, targets).unwrap_or_else(|| worst_fault(row, targets));
        cx.timeline.go_to(Some(row.clip), fault.worst.seconds);
        self.display.clip_plot = if fault.field == Field::Error { ClipPlot::Error } else { ClipPlot::Height };
        self.frame_as_measured(cx, fault.worst.foot);
    }
}

/// The figure that is the greatest multiple of its target.
fn worst_fault(row: &ClipFigures, targets: &Targets) -> Fault {
    let faults = Field::ALL.into_iter().filter_map(|field| field.fault(row, targets));
    faults.max_by(|a, b| a.times_target.total_cmp(&b.times_target)).expect("every row has a sink")
}

fn text_of(ui: &Ui, row: &ClipFigures, field: Field, targets: &Targets) -> RichText {
    let text = match (field, field.fault(row, targets)) {
        (Field::Name, _) => widgets::shorten_to_fit(ui, &printable(&row.name), ui.available_width()).into(),
        (Field::Speed, _) => RichText::new(fixed_decimals(row.ground_speed, 2)),
        (_, None) => RichText::new("…"),
        (_, Some(Fault { worst, times_target, .. })) => {
            let number = if worst.mm < 100.0 { fixed_decimals(worst.mm, 1) } else { widgets::short_number(worst.mm) };
            if times_target > 1.0 {
                RichText::new(format!("⚠ {number}")).color(theme::colours(ui.ctx()).orange)
            } else {
                number.into()
            }
        }
    };
    if row.is_left_out { text.italics() } else { text }
}
