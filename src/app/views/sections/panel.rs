//! The Sections view's controls and its table.

use std::sync::Arc;

use egui::{RichText, Ui};

use super::SectionsView;
use super::results::{Sectioned, Split};
use crate::app::context::{Context, Export};
use crate::app::ui::widgets::{self, Headline, Slider, millimetres};
use crate::app::views::{NO_MESH, export_button, side_export_button, worst_frame_button};
use crate::formats::pretty_json;
use crate::formats::tables::SectionTable;
use crate::sections::{PaletteTooSmall, SectionSettings};
use crate::text::{counted, grouped, printable};

/// Each target's palette, its influence limit if it has one, and its name.
const PRESETS: [(usize, Option<usize>, &str); 7] = [
    (9, Some(3), "OpenGL ES 1.1: 9, with 3 influences"),
    (10, None, "GameCube and Wii: 10"),
    (32, None, "OpenGL ES 1.1, extended: 32"),
    (75, None, "Unreal on older mobile: 75"),
    (80, None, "Skyrim SE: 80"),
    (110, None, "Second Life: 110"),
    (256, None, "Unreal, Bevy, Filament: 256"),
];

impl SectionsView {
    pub(super) fn show_panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.split.show_failure(ui);
        self.cost.show_failure(ui);
        self.curve.show_failure(ui);
        let Some(split) = self.split.last().cloned() else { return };
        if !cx.rig.meshes.iter().any(|mesh| mesh.skinned) {
            return widgets::callout(
                ui,
                cx.colours.blue,
                if cx.rig.meshes.is_empty() {
                    NO_MESH
                } else {
                    "This rig has no skinned mesh, so there is nothing to split."
                },
            );
        }
        if let Ok(Sectioned { skin, .. }) = &split.outcome {
            let figures = [
                Headline::count(skin.section_count(), "section", "One draw call each"),
                Headline::new(
                    grouped(skin.least_section_count()),
                    "at least needed",
                    "A proven lower bound for any split of these primitives",
                ),
                Headline::count(skin.duplicated_vertex_count(), "duplicated vertex", "Those that the seams add"),
            ];
            widgets::headlines(ui, self.split.current().is_some(), &figures);
        } else {
            // As tall as the figures, so that the slider does not move under a drag.
            widgets::headlines(
                ui,
                true,
                &[Headline::new("No split".into(), "the palette is too small", "The remedies are below")],
            );
        }
        self.limits(ui, cx, &split);
        match &split.outcome {
            Ok(sectioned) => self.table(ui, cx, sectioned, split.settings.palette),
            Err(too_small) => self.remedies(ui, cx, too_small),
        }
    }

    fn limits(&mut self, ui: &mut Ui, cx: &mut Context, split: &Split) {
        let mut palette = self.choices.palette.unwrap_or(split.settings.palette);
        if Slider::new("Palette", 1..=256).unit(" bones", 0).logarithmic().show(
            ui,
            &mut palette,
            "The most bones in one draw call",
        ) {
            (self.choices.palette, self.selected) = (Some(palette), None);
        }
        let mut preset = (palette, self.choices.influences);
        if widgets::choice(
            ui,
            "Preset",
            "The limits of a known target",
            &mut preset,
            &PRESETS.map(|(palette, influences, name)| ((palette, influences), name.to_owned())),
        ) {
            (self.choices.palette, self.choices.influences, self.selected) = (Some(preset.0), preset.1, None);
        }
        let mut is_limited = self.choices.influences.is_some();
        widgets::toggle(
            ui,
            &mut is_limited,
            "Limit the influences on a vertex",
            "Keep the heaviest weights and renormalise",
        );
        self.choices.influences = is_limited.then(|| self.choices.influences.unwrap_or(2));
        let Some(limit) = &mut self.choices.influences else { return };
        Slider::new("Influences", SectionSettings::INFLUENCES).show(ui, limit, "The most weights on one vertex");
        let Some(cost) = self.cost().cloned() else { return widgets::note(ui, "Measuring what that costs…") };
        let (changed, worst) = (counted(cost.measured.changed_vertices, "vertex"), cost.measured.worst);
        widgets::note(
            ui,
            &format!(
                "That moves {changed}, by at most {} in {}.",
                millimetres(worst.mm),
                cx.rig.moment_name(worst.clip, worst.seconds)
            ),
        );
        if cx.rig.clips.is_empty() {
            widgets::callout(
                ui,
                cx.colours.orange,
                "The rig has no clips, so only its rest pose was measured. Add some from the File menu to see the real cost.",
            );
        }
        ui.horizontal(|ui| {
            worst_frame_button(ui, cx, "where the limit costs most");
            widgets::toggle(
                ui,
                &mut self.looks.shows_cost,
                "Heat map",
                "Colour each vertex by how far the limit moves it",
            );
        });
    }

    fn remedies(&mut self, ui: &mut Ui, cx: &Context, too_small: &PaletteTooSmall) {
        widgets::callout(ui, cx.colours.red, &too_small.error(cx.rig).to_string());
        ui.horizontal(|ui| {
            if widgets::button(
                ui,
                &format!("Use {} bones", too_small.smallest_palette),
                "The smallest palette that works",
            ) {
                self.choices.palette = Some(too_small.smallest_palette);
            }
            if let Some(limit) = too_small.influence_limit.filter(|&limit| {
                widgets::button(
                    ui,
                    &format!("Limit to {}", counted(limit, "influence")),
                    "The highest limit that works",
                )
            }) {
                self.choices.influences = Some(limit);
            }
        });
    }

    fn table(&mut self, ui: &mut Ui, cx: &Context, sectioned: &Sectioned, palette: usize) {
        const FIRST_COLUMN: f32 = 0.16;
        ui.horizontal(|ui| {
            widgets::toggle(ui, &mut self.looks.shows_seams, "Seams", "Draw the edges between sections");
            widgets::toggle(ui, &mut self.looks.isolates, "Isolate the selected section", "Hide the others");
        });
        widgets::table_row(
            ui,
            FIRST_COLUMN,
            &["Section", "From vertex", "Vertices", "Triangles", "Bones"]
                .map(|title| RichText::new(title).small().weak().into()),
        );
        for (number, (part, section)) in sectioned.sections().enumerate() {
            let (mesh, is_selected) =
                (&cx.rig.meshes[sectioned.skin.meshes()[part].source_mesh()].label, self.selected == Some(number));
            if section.indices().start == 0 {
                ui.add(egui::Label::new(RichText::new(printable(mesh)).small().strong()).truncate());
            }
            let backdrop = ui.painter().add(egui::Shape::Noop);
            let name = widgets::with_swatch(ui, egui::TextStyle::Body, sectioned.colour(number), &number.to_string());
            let numbers = [section.vertices().start, section.vertices().len(), section.indices().len() / 3]
                .map(grouped)
                .into_iter()
                .chain([format!("{} of {palette}", section.bones().len())]);
            let rect = widgets::table_row(
                ui,
                FIRST_COLUMN,
                &[name].into_iter().chain(numbers.map(Into::into)).collect::<Vec<_>>(),
            )
            .rect
            .expand2(egui::vec2(0.0, 2.0));
            let row = widgets::named(
                ui.interact(rect, ui.scope_id().with(number), egui::Sense::click()),
                &format!("Select section {number}"),
            );
            if is_selected || row.hovered() {
                ui.painter().set(
                    backdrop,
                    egui::Shape::rect_filled(
                        rect,
                        3,
                        if is_selected {
                            ui.visuals().selection.bg_fill
                        } else {
                            ui.visuals().widgets.inactive.bg_fill
                        },
                    ),
                );
            }
            if row.clicked() {
                self.selected = (!is_selected).then_some(number);
            }
            if is_selected {
                let bones: Vec<String> = section
                    .bones()
                    .iter()
                    .enumerate()
                    .map(|(joint, bone)| format!("{joint}\u{a0}{}", bone.name))
                    .collect();
                widgets::callout(
                    ui,
                    cx.colours.faint,
                    &format!(
                        "Indices {} to {}. Palette: {}",
                        grouped(section.indices().start),
                        grouped(section.indices().end - 1),
                        bones.join(", ")
                    ),
                );
            }
        }
    }

    pub(super) fn show_footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        let split = self.split.current().filter(|split| split.has_sections());
        for (label, suffix) in [("JSON…", "sections.json"), ("CSV…", "sections.csv")] {
            let cost_mm = self.cost().map(|cost| cost.measured.worst.mm);
            let export = |split: Arc<Split>| {
                Export::of("Save the table of sections", suffix, move |file| {
                    let mut table = SectionTable::new(file.rig(), split.skin(file.rig())?, &split.settings);
                    table.influence_cost_mm = cost_mm;
                    Ok(if suffix.ends_with("csv") { table.to_csv() } else { pretty_json(&table).into_bytes() })
                })
            };
            side_export_button(ui, cx, label, split.cloned().map(export));
        }
        export_button(ui, cx, split.is_some(), "Export GLB…", "Save the rig with each section as a primitive");
    }
}
