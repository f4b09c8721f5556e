//! The choice of which meshes are drawn and exported.

use egui::Ui;

use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::ui::widgets;
use crate::app::views::tick_lists::show_mesh_controls;
use crate::text::counted;

impl SectionsView {
    pub(super) fn show_meshes(&mut self, ui: &mut Ui, cx: &Context) {
        widgets::inner_fold(ui, "Meshes to export", "Leave out spare props", |ui| {
            show_mesh_controls(ui, cx.rig, &mut self.choices.edits.dropped_meshes, "Count and export this mesh");
        });
    }

    /// Hiding changes only the picture, which would then not be what is exported. Offers to make it so.
    pub(super) fn show_hidden_meshes(&mut self, ui: &mut Ui, cx: &Context) {
        let dropped = &mut self.choices.edits.dropped_meshes;
        let mut hidden_labels = Vec::new();
        for (mesh, &is_hidden) in cx.rig.meshes.iter().zip(&cx.selection.hidden_meshes) {
            if is_hidden && !mesh.matches_any(dropped) {
                hidden_labels.push(mesh.label.clone());
            }
        }
        if hidden_labels.is_empty() {
            return;
        }

        let text = format!("The cards and the export still have {}.", counted(hidden_labels.len(), "hidden mesh"));
        if widgets::callout_with_button(ui, cx.colours.orange, &text, Some("Leave out")) {
            dropped.extend(hidden_labels);
            self.selected_section = None;
        }
    }
}
