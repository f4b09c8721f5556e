//! The four views. Each owns its state, its panel, its overlay and its plots.

mod cloth;
mod rig;
mod sections;
pub(super) mod sole;

use std::sync::Arc;

use egui::Ui;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::commands::Command;
use super::context::{Context, Export};
use super::scene::Scene;
use super::selection::Item;
use super::timeline::Motion;
use super::ui::widgets;
use super::viewport::Pick;
use super::viewport::camera::Subject;
use crate::geometry::Bounds;
use crate::rig::{Pose, drawn_bounds};
use crate::text::printable;

pub(super) trait View {
    /// Asks for the work that the current settings need. It runs first in each frame.
    fn update(&mut self, cx: &mut Context);

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context);

    /// The export buttons, which stay in sight under the panel.
    fn footer(&mut self, ui: &mut Ui, cx: &mut Context);

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context);

    fn scene(&self, cx: &Context) -> Scene;

    /// What to frame, once it is known.
    fn subject(&self, cx: &Context) -> Option<Subject> {
        Some(whole_rig(cx))
    }

    /// A click in the 3D view. By default it selects the bone under it.
    fn pick(&mut self, pick: Option<Pick>, cx: &mut Context) {
        cx.selection.selected = pick.and_then(|pick| pick.node).map(Item::Bone);
    }

    /// The view's main export, if its result is up to date.
    fn export(&self, pose: &Arc<Pose>) -> Option<Export>;

    fn go_to_worst_frame(&mut self, _cx: &mut Context) {}

    /// A motion that the timeline offers in this view alone.
    fn own_motion(&self) -> Option<Motion> {
        None
    }

    /// Moves the view's main slider to a share of its range, as a timed drag does.
    fn drag_main_slider(&mut self, _share: f32) {}

    fn reset(&mut self);
}

/// The drawn rig in the current pose, from the front and a little to its left.
pub(super) fn whole_rig(cx: &Context) -> Subject {
    let shown = cx.rig.meshes.iter().zip(&cx.selection.hidden_meshes).filter(|&(_, &is_hidden)| !is_hidden);
    let drawn = drawn_bounds(shown.map(|(mesh, _)| mesh), cx.pose);
    let bounds =
        if drawn.is_empty() { Bounds::of(cx.rig.skeleton.bones().map(|bone| cx.pose.position(bone))) } else { drawn };
    Subject { bounds, seen_from: cx.document.forward + 0.6 * Vec3::Y.cross(cx.document.forward) }
}

const NO_MESH: &str =
    "This file has no mesh. To see its clips on a character, open that and use File > Add clips from a file.";

/// `place` says where it goes.
fn worst_frame_button(ui: &mut Ui, cx: &mut Context, place: &str) {
    if widgets::button(ui, "Worst frame", &format!("Go to {} (J)", printable(place))) {
        cx.command(Command::WorstFrame);
    }
}

/// The view's main export, filling what is left of the footer.
fn export_button(ui: &mut Ui, cx: &mut Context, is_ready: bool, label: &str, tooltip: &str) {
    if widgets::main_button(ui, is_ready, label, tooltip) {
        cx.command(Command::Export);
    }
}

/// Another export of the view's result. `export` is `None` while that is out of date.
fn side_export_button(ui: &mut Ui, cx: &mut Context, label: &str, export: Option<Export>) {
    let button = ui.add_enabled(export.is_some(), egui::Button::new(label));
    if let Some(export) = export.filter(|export| button.on_hover_text(export.title).clicked()) {
        cx.export(export);
    }
}

/// The settings that are remembered for each rig.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Choices {
    pub sole: sole::SoleChoices,
    pub sections: sections::SectionChoices,
    pub cloth: cloth::ClothChoices,
}

#[derive(Default)]
pub(super) struct Views {
    pub sole: sole::SoleView,
    pub sections: sections::SectionsView,
    pub cloth: cloth::ClothView,
    pub rig: rig::RigView,
}

impl Views {
    pub fn new(choices: Choices) -> Self {
        let mut views = Self::default();
        (views.sole.choices, views.sections.choices, views.cloth.choices) =
            (choices.sole, choices.sections, choices.cloth);
        views
    }

    /// The same settings with no results, for a rig that was read again.
    pub fn restarted(&self) -> Self {
        Self {
            sole: self.sole.restarted(),
            sections: self.sections.restarted(),
            cloth: self.cloth.restarted(),
            rig: self.rig.restarted(),
        }
    }

    pub fn choices(&self) -> Choices {
        Choices { sole: self.sole.choices.clone(), sections: self.sections.choices, cloth: self.cloth.choices.clone() }
    }

    /// In the order of the tabs.
    pub fn get(&mut self, index: usize) -> &mut dyn View {
        match index {
            0 => &mut self.sole,
            1 => &mut self.sections,
            2 => &mut self.cloth,
            _ => &mut self.rig,
        }
    }
}
