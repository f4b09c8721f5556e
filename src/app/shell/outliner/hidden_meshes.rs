//! The outliner's controls for what is not drawn: the level of detail, and a switch for each hidden mesh.
//!
//! Unlike hiding a drawn mesh, these change the figures, so each reads the rig again.

use egui::Ui;

use crate::app::context::{Context, Request};
use crate::app::ui::widgets::{self, Choice, with_accessible_name};
use crate::formats::LoadSettings;
use crate::rig::{Mesh, Rig};
use crate::text::printable;

/// A mesh that is drawn only if it is switched on.
#[derive(Clone, PartialEq)]
pub(super) struct SwitchedMesh {
    pub label: String,
    node: usize,
    is_on: bool,
    is_hidden_in_file: bool,
}

/// The rig's meshes that are hidden or were switched on, in the file's order.
pub(super) fn switched_meshes(rig: &Rig) -> Vec<SwitchedMesh> {
    let switched = |mesh: &Mesh, is_on: bool| SwitchedMesh {
        label: mesh.label.clone(),
        node: mesh.node,
        is_on,
        is_hidden_in_file: mesh.is_hidden_in_file,
    };

    let mut meshes: Vec<SwitchedMesh> = rig.hidden_meshes.iter().map(|mesh| switched(mesh, false)).collect();
    meshes.extend(rig.meshes.iter().filter(|mesh| !rig.is_drawn_by_default(mesh)).map(|mesh| switched(mesh, true)));
    meshes.sort_by(|a, b| a.node.cmp(&b.node).then_with(|| a.label.cmp(&b.label)));
    meshes
}

/// Draws a tick box that switches the mesh on or off.
pub(super) fn mesh_switch(ui: &mut Ui, cx: &mut Context, mesh: &SwitchedMesh) {
    let name = printable(&mesh.label);
    let cause = if mesh.is_hidden_in_file { "The file hides it" } else { "It is of another level of detail" };

    let mut is_on = mesh.is_on;
    let tick_box = ui.checkbox(&mut is_on, egui::RichText::new(&name).weak());
    let tick_box = with_accessible_name(tick_box, &format!("Switch on {name}"));
    if !tick_box.on_hover_text(format!("{cause}. Tick it to draw it and count it in the figures.")).changed() {
        return;
    }

    let mut shown_meshes = Vec::new();
    for other in switched_meshes(cx.rig) {
        let stays_on = if other.label == mesh.label { is_on } else { other.is_on };
        if stays_on {
            shown_meshes.push(other.label);
        }
    }
    cx.requests.push(Request::Load(LoadSettings { shown_meshes, ..cx.document.wanted_load.clone() }));
}

/// Draws the list of levels of detail, if the rig has several.
pub(super) fn level_list(ui: &mut Ui, cx: &mut Context) {
    let Some(drawn_level) = cx.rig.level_of_detail else { return };
    let finest = cx.rig.levels_of_detail[0];

    let mut choices = Vec::new();
    for &level in &cx.rig.levels_of_detail {
        let remark = if level == finest { " (finest)" } else { "" };
        choices.push(Choice::new(level, format!("Level of detail {level}{remark}")));
    }

    let mut level = drawn_level;
    let list = widgets::drop_down(ui, "level of detail", ui.available_width(), &mut level, &choices);
    with_accessible_name(list, "Level of detail").on_hover_text("The one level that is drawn and measured");
    if level != drawn_level {
        let level_of_detail = (level != finest).then_some(level);
        cx.requests.push(Request::Load(LoadSettings { level_of_detail, ..cx.document.wanted_load.clone() }));
    }
}
