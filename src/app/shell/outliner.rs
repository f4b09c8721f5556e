//! The searchable list of meshes and bones.

use egui::{RichText, Ui};

use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::selection::Item;
use crate::app::ui::widgets::{named, shortened};
use crate::text::printable;

const ROW_HEIGHT: f32 = 18.0;

#[derive(Default)]
pub(crate) struct Outliner {
    search: String,
    /// The selection that the list has been scrolled to.
    revealed: Option<Item>,
}

enum Row {
    Heading(String),
    Item(Item),
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        named(
            ui.add(
                egui::TextEdit::singleline(&mut self.search)
                    .hint_text("Search meshes and bones")
                    .desired_width(f32::INFINITY),
            ),
            "Search meshes and bones",
        );
        ui.horizontal(|ui| {
            let has_selection = cx.selection.selected.is_some();
            let any_hidden = cx.selection.hidden_meshes.contains(&true) || cx.selection.hidden_nodes.contains(&true);
            let buttons = [
                (has_selection, "Isolate", "Hide everything but the selection (I)", Command::Isolate),
                (any_hidden, "Show all", "Show every mesh and bone (U)", Command::ShowAll),
            ];
            for (is_enabled, label, tooltip, command) in buttons {
                if ui
                    .add_enabled(is_enabled, egui::Button::new(label))
                    .on_hover_text(tooltip)
                    .on_disabled_hover_text(tooltip)
                    .clicked()
                {
                    cx.command(command);
                }
            }
        });
        let rows = self.rows(cx);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        let mut list = egui::ScrollArea::vertical().id_salt(cx.document.file.path()).auto_shrink(false);
        if std::mem::replace(&mut self.revealed, cx.selection.selected) != cx.selection.selected
            && let Some(index) =
                rows.iter().position(|row| matches!(row, Row::Item(item) if Some(*item) == self.revealed))
        {
            list = list.vertical_scroll_offset((index as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        list.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                ui.horizontal(|ui| match row {
                    Row::Heading(text) => drop(ui.label(RichText::new(text).small().weak())),
                    Row::Item(item) => self.item_row(ui, cx, *item),
                });
            }
        });
    }

    fn rows(&self, cx: &Context) -> Vec<Row> {
        let search = self.search.trim().to_lowercase();
        let matches = |&item: &Item| search.is_empty() || label(cx, item).to_lowercase().contains(&search);
        let groups: [(&str, Vec<Item>); 2] = [
            ("MESHES", (0..cx.rig.meshes.len()).map(Item::Mesh).filter(matches).collect()),
            ("BONES", cx.rig.skeleton.bones().map(Item::Bone).filter(matches).collect()),
        ];
        groups
            .into_iter()
            .flat_map(|(title, items)| {
                [Row::Heading(format!("{title} ({})", items.len()))].into_iter().chain(items.into_iter().map(Row::Item))
            })
            .collect()
    }

    fn item_row(&mut self, ui: &mut Ui, cx: &mut Context, item: Item) {
        let (name, mut is_shown) = (label(cx, item), !cx.selection.is_hidden(item));
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding = egui::vec2(3.0, 0.0);
        if named(ui.add(egui::Checkbox::without_text(&mut is_shown)), &format!("Show {name}")).changed() {
            cx.selection.set_hidden(cx.rig, item, !is_shown);
        }
        if let (Item::Bone(node), true) = (item, self.search.is_empty()) {
            let skeleton = &cx.rig.skeleton;
            ui.add_space(
                5.0 * skeleton.lineage(node).skip(1).take(14).filter(|&above| skeleton.nodes[above].is_bone).count()
                    as f32,
            );
        }
        let is_selected = cx.selection.selected == Some(item);
        let shown = shortened(ui, &name, ui.available_width() - 8.0);
        let response = named(ui.add(egui::Button::selectable(is_selected, shown).truncate()), &name)
            .on_hover_text("Click to select, double-click to isolate");
        if response.clicked() {
            cx.selection.selected = (!is_selected || response.double_clicked()).then_some(item);
            self.revealed = cx.selection.selected;
        }
        if response.double_clicked() {
            cx.selection.isolate(cx.rig, item);
        }
    }
}

fn label(cx: &Context, item: Item) -> String {
    match item {
        Item::Mesh(mesh) => printable(&cx.rig.meshes[mesh].label),
        Item::Bone(node) => printable(&cx.rig.skeleton.label(node)),
    }
}
