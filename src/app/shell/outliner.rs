//! The searchable list of meshes and bones.

use egui::{RichText, Ui};

use super::hidden_meshes::{SwitchedMesh, level_list, mesh_switch, switched_meshes};
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::selection::Item;
use crate::app::ui::widgets::{shorten_to_fit, with_accessible_name};
use crate::rig::{Rig, Skeleton};
use crate::text::printable;

/// In points. Every row is this tall, so that only the visible rows need to be drawn.
const ROW_HEIGHT: f32 = 18.0;

#[derive(Default)]
pub(super) struct Outliner {
    search: String,
    /// The selection that the list has been scrolled to.
    scrolled_to: Option<Item>,
}

#[derive(PartialEq)]
enum Row {
    Heading(String),
    Item(Item),
    Switched(SwitchedMesh),
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.search_box(ui);
        ui.horizontal(|ui| visibility_buttons(ui, cx));
        level_list(ui, cx);
        self.list(ui, cx);
    }

    fn search_box(&mut self, ui: &mut Ui) {
        const PROMPT: &str = "Search meshes and bones";
        let field = egui::TextEdit::singleline(&mut self.search).hint_text(PROMPT).desired_width(f32::INFINITY);
        with_accessible_name(ui.add(field), PROMPT);
    }

    /// Draws the rows that are in sight, and centres the selected row when the selection was made elsewhere.
    fn list(&mut self, ui: &mut Ui, cx: &mut Context) {
        let rows = self.rows(cx.rig);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;

        let mut scroll_area = egui::ScrollArea::vertical().id_salt(cx.document.file.path()).auto_shrink(false);
        if let Some(row_index) = self.take_row_to_scroll_to(&rows, cx.selection.selected) {
            let centring_offset = row_index as f32 * ROW_HEIGHT - ui.available_height() / 2.0;
            scroll_area = scroll_area.vertical_scroll_offset(centring_offset.max(0.0));
        }

        scroll_area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, rows_in_sight| {
            for row in &rows[rows_in_sight] {
                ui.horizontal(|ui| self.row(ui, cx, row));
            }
        });
    }

    /// The index of the selected item's row, if the selection has changed outside the list since the last call.
    fn take_row_to_scroll_to(&mut self, rows: &[Row], selected: Option<Item>) -> Option<usize> {
        if self.scrolled_to == selected {
            return None;
        }
        self.scrolled_to = selected;

        let selected_row = Row::Item(selected?);
        rows.iter().position(|row| *row == selected_row)
    }

    /// The drawn meshes, the hidden meshes and the bones that match the search, each under a heading.
    fn rows(&self, rig: &Rig) -> Vec<Row> {
        let search = self.search.trim().to_lowercase();
        let is_found = |name: &str| search.is_empty() || name.to_lowercase().contains(&search);
        let matches = |&item: &Item| search.is_empty() || is_found(&label(rig, item));
        let meshes = (0..rig.meshes.len()).map(Item::Mesh).filter(matches).map(Row::Item).collect();
        let bones = rig.skeleton.bones().map(Item::Bone).filter(matches).map(Row::Item).collect();
        let switched: Vec<Row> =
            switched_meshes(rig).into_iter().filter(|mesh| is_found(&mesh.label)).map(Row::Switched).collect();

        let mut rows = Vec::new();
        push_group(&mut rows, "MESHES", meshes);
        if !switched.is_empty() {
            push_group(&mut rows, "HIDDEN BY THE FILE", switched);
        }
        push_group(&mut rows, "BONES", bones);
        rows
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Context, row: &Row) {
        match row {
            Row::Heading(text) => {
                ui.label(RichText::new(text).small().weak());
            }
            Row::Item(item) => self.item_row(ui, cx, *item),
            Row::Switched(mesh) => mesh_switch(ui, cx, mesh),
        }
    }

    fn item_row(&mut self, ui: &mut Ui, cx: &mut Context, item: Item) {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding = egui::vec2(3.0, 0.0);

        let name = label(cx.rig, item);
        visibility_checkbox(ui, cx, item, &name);

        // A search's results are a flat list.
        if let Item::Bone(bone) = item
            && self.search.is_empty()
        {
            ui.add_space(indent(&cx.rig.skeleton, bone));
        }
        self.name_button(ui, cx, item, &name);
    }

    /// Draws the item's name as a button. A click selects or deselects the item, and a double click selects it and
    /// hides everything else.
    fn name_button(&mut self, ui: &mut Ui, cx: &mut Context, item: Item, name: &str) {
        /// In points: the button's padding, and a little to spare.
        const BUTTON_MARGIN: f32 = 8.0;

        let was_selected = cx.selection.selected == Some(item);
        let fitting_name = shorten_to_fit(ui, name, ui.available_width() - BUTTON_MARGIN);
        let button = egui::Button::selectable(was_selected, fitting_name).truncate();
        let response =
            with_accessible_name(ui.add(button), name).on_hover_text("Click to select, double-click to isolate");

        if response.clicked() {
            let deselects = was_selected && !response.double_clicked();
            cx.selection.selected = if deselects { None } else { Some(item) };
            // The row is under the pointer, so the list must not move.
            self.scrolled_to = cx.selection.selected;
        }
        if response.double_clicked() {
            cx.selection.isolate(cx.rig, item);
        }
    }
}

/// Adds a heading with the number of items, and then their rows.
fn push_group(rows: &mut Vec<Row>, title: &str, items: Vec<Row>) {
    rows.push(Row::Heading(format!("{title} ({})", items.len())));
    rows.extend(items);
}

fn visibility_buttons(ui: &mut Ui, cx: &mut Context) {
    let has_selection = cx.selection.selected.is_some();
    if button_enabled_if(ui, has_selection, "Isolate", "Hide everything but the selection (I)") {
        cx.command(Command::Isolate);
    }

    let is_any_hidden = cx.selection.hidden_meshes.contains(&true) || cx.selection.hidden_nodes.contains(&true);
    if button_enabled_if(ui, is_any_hidden, "Show all", "Show every mesh and bone (U)") {
        cx.command(Command::ShowAll);
    }
}

/// Draws a button that keeps its tooltip while it is disabled. Returns whether it was clicked.
fn button_enabled_if(ui: &mut Ui, is_enabled: bool, label: &str, tooltip: &str) -> bool {
    let response = ui.add_enabled(is_enabled, egui::Button::new(label));
    response.on_hover_text(tooltip).on_disabled_hover_text(tooltip).clicked()
}

fn visibility_checkbox(ui: &mut Ui, cx: &mut Context, item: Item, name: &str) {
    let mut is_shown = !cx.selection.is_hidden(item);
    let response = ui.add(egui::Checkbox::without_text(&mut is_shown));
    if with_accessible_name(response, &format!("Show {name}")).changed() {
        cx.selection.set_hidden(cx.rig, item, !is_shown);
    }
}

/// How far a bone's name is indented, in points: a step for each bone among its nearest ancestors.
fn indent(skeleton: &Skeleton, bone: usize) -> f32 {
    const STEP: f32 = 5.0;
    /// Only this many ancestors count, since a deeper indent would leave a finger's name no room.
    const MAX_ANCESTORS: usize = 14;

    let ancestors = skeleton.lineage(bone).skip(1).take(MAX_ANCESTORS);
    let bones_above = ancestors.filter(|&node| skeleton.nodes[node].is_bone).count();
    STEP * bones_above as f32
}

fn label(rig: &Rig, item: Item) -> String {
    match item {
        Item::Mesh(mesh) => printable(&rig.meshes[mesh].label),
        Item::Bone(bone) => printable(&rig.skeleton.label(bone)),
    }
}
