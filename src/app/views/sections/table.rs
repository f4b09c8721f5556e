//! The Sections view's table: a row for each section, which a click selects.

use egui::{Label, RichText, TextStyle, Ui};

use super::drawable::{DrawableSkin, ListedSection};
use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::selection::Item;
use crate::app::ui::widgets::{self, Heading, SortKey, TableRows};
use crate::sections::Section;
use crate::sections::study::SectionReasons;
use crate::sections::targets::UNLIMITED_PALETTE;
use crate::text::{counted, grouped, listed, printable};

// In points.
const FIGURE_WIDTH: f32 = 51.0;
/// A longer table scrolls.
const MOST_HEIGHT: f32 = 230.0;

impl SectionsView {
    pub(super) fn show_table(&mut self, ui: &mut Ui, cx: &Context, drawable: &DrawableSkin, palette_size: usize) {
        let display = &mut self.display;
        ui.horizontal(|ui| {
            widgets::toggle(ui, &mut display.shows_seams, "Seams", "Draw the edges between sections");
            widgets::toggle(ui, &mut display.isolates_selection, "Isolate the selected section", "Hide the others");
        });

        let selected = self.selected_section;
        let mesh_labels = drawable.skin.meshes().iter().map(|mesh| mesh.batch.mesh(cx.rig).label()).collect();
        let mut rows = SectionRows { sections: drawable.sections(), mesh_labels, palette_size, selected };
        if let Some(cell) = widgets::sortable_table(ui, "sections", &mut rows, MOST_HEIGHT) {
            self.selected_section = if selected == Some(cell.row) { None } else { Some(cell.row) };
        }
    }

    pub(super) fn show_selected_section(&self, ui: &mut Ui, cx: &mut Context) {
        let drawable = self.split().and_then(|split| split.drawable_skin());
        let (Some(number), Some(drawable)) = (self.selected_section, drawable) else { return };
        let sections = drawable.sections();
        let Some(listed) = sections.get(number) else { return };

        widgets::heading(ui, &format!("Section {number}"));
        widgets::callout(ui, cx.colours.faint, &indices_and_palette(listed.section));
        if let Some(reasons) = self.work.reasons_of(number) {
            show_reasons(ui, cx, reasons);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Section,
    FirstVertex,
    Vertices,
    Triangles,
    Bones,
}

impl Field {
    fn number_of(self, listed: &ListedSection) -> usize {
        match self {
            Self::Section => listed.number,
            Self::FirstVertex => listed.section.vertices().start,
            Self::Vertices => listed.section.vertices().len(),
            Self::Triangles => listed.section.triangles().len(),
            Self::Bones => listed.section.bones().len(),
        }
    }
}

/// A row's index is its section's number.
struct SectionRows<'a> {
    sections: Vec<ListedSection<'a>>,
    /// By sectioned mesh.
    mesh_labels: Vec<&'a str>,
    palette_size: usize,
    selected: Option<usize>,
}

impl TableRows for SectionRows<'_> {
    type Field = Field;
    const FIELDS: &'static [Field] =
        &[Field::Section, Field::FirstVertex, Field::Vertices, Field::Triangles, Field::Bones];

    fn heading(field: Field) -> Heading {
        let (title, tooltip) = match field {
            Field::Section => ("Section", "Its colour, its number and its mesh. A click selects it."),
            Field::FirstVertex => ("From", "Its first vertex, counted in its mesh"),
            Field::Vertices => ("Vertices", "With those that are duplicated at its seams"),
            Field::Triangles => ("Triangles", "How many it draws"),
            Field::Bones => ("Bones", "How much of the palette it uses"),
        };
        Heading { title, tooltip, figure_width: (field != Field::Section).then_some(FIGURE_WIDTH) }
    }

    fn count(&self) -> usize {
        self.sections.len()
    }

    fn sort_key(&self, row: usize, field: Field) -> SortKey {
        SortKey::Number(field.number_of(&self.sections[row]) as f32)
    }

    fn is_selected(&self, row: usize) -> bool {
        self.selected == Some(row)
    }

    fn show_cell(&mut self, ui: &mut Ui, row: usize, field: Field) {
        let listed = &self.sections[row];
        let number = grouped(field.number_of(listed));
        let text = match field {
            Field::Section => {
                let name = format!("{number} {}", self.mesh_labels[listed.sectioned_mesh]);
                widgets::with_swatch(ui, TextStyle::Body, listed.colour, &name)
            }
            Field::Bones if self.palette_size != UNLIMITED_PALETTE => format!("{number}/{}", self.palette_size).into(),
            _ => number.into(),
        };
        ui.add(Label::new(text).truncate());
    }
}

/// Says which few vertices hold a bone in the section, and which bones it shares with which others.
fn show_reasons(ui: &mut Ui, cx: &mut Context, reasons: &SectionReasons) {
    /// Of the sections that share bones with this one, only so many are named.
    const MOST_SHARERS_NAMED: usize = 6;

    for bone in &reasons.thin_bones {
        let is_selected = cx.selection.bone() == Some(bone.node);
        let button = egui::Button::selectable(is_selected, RichText::new(printable(&bone.summary(cx.rig))).small());
        let tooltip =
            "Take its weight off the red vertices to free its place in this palette. A click selects the bone.";
        if ui.add(button.wrap()).on_hover_text(tooltip).clicked() {
            cx.selection.selected = Some(Item::Bone(bone.node));
        }
    }

    for shared in reasons.shared.iter().take(MOST_SHARERS_NAMED) {
        let bones = listed(shared.nodes.iter().map(|&node| cx.rig.skeleton.label(node)));
        widgets::note(ui, &format!("Shares with section {}: {bones}", shared.section));
    }
    if reasons.shared.len() > MOST_SHARERS_NAMED {
        let others = counted(reasons.shared.len() - MOST_SHARERS_NAMED, "other section");
        widgets::note(ui, &format!("Shares fewer with {others}."));
    }
}

/// A sentence that gives a section's run of indices, and its bones in joint order.
fn indices_and_palette(section: &Section) -> String {
    let first_index = grouped(section.indices().start);
    let last_index = grouped(section.indices().end - 1);

    // A no-break space keeps each joint on the same line as its bone's name.
    let numbered_bones = section.bones().iter().enumerate();
    let entries: Vec<String> = numbered_bones.map(|(joint, bone)| format!("{joint}\u{a0}{}", bone.name)).collect();
    format!("Indices {first_index} to {last_index}. Palette: {}", entries.join(", "))
}
