//! The Sole view's choice of feet.

use egui::{Button, Label, TextEdit, Ui};

use super::state::SoleView;
use crate::app::context::Context;
use crate::app::selection::Item;
use crate::app::ui::widgets;
use crate::rig::Rig;
use crate::sole::FootChoice;
use crate::text::{number_namesakes, printable};

/// In points.
const FOOT_NAME_WIDTH: f32 = 76.0;
/// This separates the name from the bone in `--foot NAME=BONE`, so no foot's name may contain it.
const NAME_SEPARATOR: char = '=';

impl SoleView {
    /// Draws a row for each foot, and the buttons that add a foot or go back to finding the feet automatically.
    pub(super) fn show_feet_controls(&mut self, ui: &mut Ui, cx: &Context) {
        let selected_bone = selected_bone(cx);
        let listed_feet = self.listed_feet(cx.rig);

        let mut edited_feet = Vec::new();
        for mut foot in listed_feet.iter().cloned() {
            let is_removed = ui.horizontal(|ui| show_foot_row(ui, &mut foot, selected_bone.as_deref())).inner;
            if !is_removed {
                edited_feet.push(foot);
            }
        }

        let subject = &mut self.choices.subject;
        ui.horizontal(|ui| {
            show_add_button(ui, &mut edited_feet, selected_bone.as_deref());

            // Any edit turns automatic finding off, and the edited list becomes the subject's feet.
            if edited_feet != listed_feet {
                subject.find_feet = false;
                subject.feet = edited_feet;
            }

            let tooltip = "Go back to the feet that are found with no help";
            if !subject.find_feet && widgets::button(ui, "Find feet again", tooltip) {
                subject.find_feet = true;
                subject.feet.clear();
            }
        });
    }

    /// The feet to list: those that were found automatically or, after any edit, the subject's own list.
    fn listed_feet(&self, rig: &Rig) -> Vec<FootChoice> {
        let subject = &self.choices.subject;
        match self.jobs.prepare.last() {
            Some(prepared) if subject.find_feet => {
                let roots = prepared.baker.feet.iter().map(|foot| &foot.root);
                roots.map(|root| FootChoice::new(&root.name, rig.skeleton.reference(root.node))).collect()
            }
            _ => subject.feet.clone(),
        }
    }
}

/// The selected bone, or the selected mesh's node, as a [`FootChoice`] names it.
fn selected_bone(cx: &Context) -> Option<String> {
    let node = match cx.selection.selected? {
        Item::Bone(node) => node,
        Item::Mesh(mesh) => cx.rig.meshes[mesh].node,
    };
    Some(cx.rig.skeleton.reference(node))
}

/// Draws the controls that edit a foot's name and root bone. Returns whether its Remove button was clicked.
fn show_foot_row(ui: &mut Ui, foot: &mut FootChoice, selected_bone: Option<&str>) -> bool {
    let name_box = ui.add(TextEdit::singleline(&mut foot.name).desired_width(FOOT_NAME_WIDTH));
    widgets::with_accessible_name(name_box, "The foot's name in the export");
    foot.name.retain(|character| character != NAME_SEPARATOR);

    let is_removed = widgets::button(ui, "Remove", "Bake no sole for this foot");

    if let Some(bone) = selected_bone
        && bone != foot.bone
        && widgets::button(ui, "Use selected", "Root this foot at the selected bone")
    {
        foot.bone = bone.to_owned();
    }
    ui.add(Label::new(printable(&foot.bone)).truncate());
    is_removed
}

/// Draws the button that adds a foot, rooted at the selected bone and named after it.
fn show_add_button(ui: &mut Ui, feet: &mut Vec<FootChoice>, selected_bone: Option<&str>) {
    let button = ui
        .add_enabled(selected_bone.is_some(), Button::new("Add the selected bone"))
        .on_hover_text("Make it the root of a new foot")
        .on_disabled_hover_text("Select a bone first");

    if let Some(bone) = selected_bone
        && button.clicked()
    {
        feet.push(FootChoice::new(bone.replace(NAME_SEPARATOR, "-"), bone));
        number_namesakes(feet.iter_mut().map(|foot| &mut foot.name));
    }
}
