//! The dialog that names a project's outputs, and sets its budgets.

use egui::Ui;

use super::modal::answer_of;
use crate::app::ui::widgets::{self, Answer, with_accessible_name};
use crate::app::views::{Choices, Garment};
use crate::project::figures::FigureKind;
use crate::project::measure::garment_name;
use crate::project::settings::Budgets;
use crate::sole::study::advice::Targets;

// In points.
const NAME_WIDTH: f32 = 110.0;
const FIELD_WIDTH: f32 = 280.0;
const TALLEST_OUTPUT_LIST: f32 = 200.0;

const LARGEST_BUDGET: f32 = 1e6;

pub(super) struct ProjectDialog {
    choices: Choices,
    garments: Vec<Garment>,
    budgets: Budgets,
    /// `None` while no project is open.
    pub allows_outside: Option<bool>,
}

impl ProjectDialog {
    pub fn new(choices: Choices, allows_outside: Option<bool>) -> Self {
        Self { garments: choices.cloth.garments(), budgets: choices.project.budgets.clone(), choices, allows_outside }
    }

    /// The choices, as the dialog has changed them. A garment that was removed takes its paint with it.
    pub fn into_choices(self) -> Choices {
        let Self { mut choices, garments, budgets, .. } = self;
        for earlier in choices.cloth.garments() {
            if garments.iter().all(|garment| garment.meshes.render != earlier.meshes.render) {
                choices.cloth.paint.remove(&earlier.meshes.render);
            }
        }
        let shown_render = choices.cloth.meshes.render.clone();
        choices.cloth.set_garments(garments, &shown_render);
        if budgets != choices.project.budgets {
            choices.set_budgets(budgets);
        }
        choices
    }

    /// Returns how the dialog was closed, or `None` while it stays open.
    pub fn show(&mut self, ctx: &egui::Context) -> Option<Answer> {
        let modal = egui::Modal::new(egui::Id::unique("project settings")).show(ctx, |ui| {
            ui.set_width(500.0);
            ui.heading("Project settings");

            widgets::heading(ui, "Outputs");
            widgets::note(ui, "Export all writes these, starting from the project's folder. An empty one is left out.");
            egui::ScrollArea::vertical().max_height(TALLEST_OUTPUT_LIST).show(ui, |ui| self.output_rows(ui));
            widgets::note(ui, "To add a garment, choose its mesh in the Cloth view.");
            if let Some(allows_outside) = &mut self.allows_outside {
                let tooltip = "Only for a project that you trust. It lasts until the project is closed.";
                widgets::toggle(ui, allows_outside, "Allow outputs outside the folder", tooltip);
            }

            widgets::heading(ui, "Budgets");
            widgets::note(ui, "rigscope check fails the project if a figure is over its budget.");
            egui::Grid::new("budgets").min_col_width(NAME_WIDTH).show(ui, |ui| {
                for kind in FigureKind::ALL {
                    self.budget_row(ui, kind);
                }
            });
            widgets::dialog_buttons(ui, "Apply")
        });
        answer_of(&modal)
    }

    fn output_rows(&mut self, ui: &mut Ui) {
        egui::Grid::new("outputs").min_col_width(NAME_WIDTH).show(ui, |ui| {
            output_field(ui, "Sole", &mut self.choices.project.sole_output);
            ui.end_row();
            output_field(ui, "Sections", &mut self.choices.project.sections_output);
            ui.end_row();

            self.garments.retain_mut(|garment| {
                output_field(ui, &garment_name(&garment.meshes.render), &mut garment.output);
                let is_removed = widgets::button(ui, "Remove", "Take this garment and its paint out of the project");
                ui.end_row();
                !is_removed
            });
        });
    }

    fn budget_row(&mut self, ui: &mut Ui, kind: FigureKind) {
        let mut budget = self.budgets.of(kind).unwrap_or(first_budget(kind));
        let mut has_budget = self.budgets.of(kind).is_some();
        widgets::toggle(ui, &mut has_budget, &widgets::sentence(kind.label()), kind.meaning());

        let least = if kind.is_count() { 1.0 } else { 0.0 };
        let field = egui::DragValue::new(&mut budget).range(least..=LARGEST_BUDGET).clamp_existing_to_range(false);
        let field = if kind.is_count() { field.fixed_decimals(0) } else { field.speed(0.1).suffix(" mm") };
        with_accessible_name(ui.add_enabled(has_budget, field), &format!("Budget for {}", kind.label()));
        ui.end_row();

        self.budgets.set(kind, has_budget.then_some(if kind.is_count() { budget.round() } else { budget }));
    }
}

fn output_field(ui: &mut Ui, name: &str, output: &mut Option<String>) {
    let name = crate::text::printable(name);
    ui.label(widgets::shorten_to_fit(ui, &name, NAME_WIDTH));
    let field = egui::TextEdit::singleline(output.get_or_insert_default()).hint_text("none");
    with_accessible_name(ui.add_sized([FIELD_WIDTH, ui.spacing().interact_size.y], field), &format!("{name} output"));
}

/// What a budget is when it is first ticked.
fn first_budget(kind: FigureKind) -> f32 {
    let targets = Targets::default();
    match kind {
        FigureKind::SoleMm => targets.error_mm,
        FigureKind::SolePoints => targets.points as f32,
        FigureKind::SinkMm => targets.sink_mm,
        FigureKind::SlideMm => targets.slide_mm,
        FigureKind::Draws => 4.0,
        FigureKind::ClothMm => 30.0,
    }
}
