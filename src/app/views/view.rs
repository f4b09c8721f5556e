//! What every view has in common: the trait that the shell drives, and the parts that the panels share.

use std::sync::Arc;

use egui::Ui;
use glam::Vec3;

use crate::app::commands::Command;
use crate::app::context::{Context, Export};
use crate::app::scene::Scene;
use crate::app::selection::Item;
use crate::app::timeline::{Lane, Motion, WorstMark};
use crate::app::ui::widgets;
use crate::app::viewport::camera::Focus;
use crate::app::viewport::{Pick, Pointer};
use crate::geometry::Bounds;
use crate::rig::{HandPose, Mesh, Pose, drawn_bounds};
use crate::text::printable;

/// A view's title, and its answer to "What am I looking at?".
pub(in crate::app) struct Guide {
    pub title: &'static str,
    pub picture: &'static str,
    pub cards: &'static str,
    pub to_try: &'static str,
}

/// One tab of the window. The shell calls only the view that is showing.
pub(in crate::app) trait View {
    /// Asks for the work that the current settings need. It runs first in each frame.
    fn update(&mut self, cx: &mut Context);

    fn guide(&self) -> &'static Guide;

    /// Draws the headline figures. This and the next four fill the panel, from its top down.
    fn cards(&mut self, ui: &mut Ui, cx: &mut Context);

    /// Draws what a person comes to this view to change.
    fn main_control(&mut self, ui: &mut Ui, cx: &mut Context);

    /// Says what the cards mean and what to do about them, with any failures and warnings.
    fn verdict(&mut self, ui: &mut Ui, cx: &mut Context);

    /// Draws all the other controls and tables, each in a fold.
    fn folds(&mut self, ui: &mut Ui, cx: &mut Context);

    /// Describes what has been picked in the 3D view.
    fn picked_details(&mut self, _ui: &mut Ui, _cx: &mut Context) {}

    /// Draws the export buttons, which stay in sight under the panel.
    fn footer(&mut self, ui: &mut Ui, cx: &mut Context);

    /// Draws the plots, under the timeline.
    fn plots(&mut self, ui: &mut Ui, cx: &mut Context);

    /// What the 3D view draws in this frame.
    fn scene(&self, cx: &Context) -> Scene;

    /// What the camera frames, or `None` if the view does not know that yet. By default it is the whole rig.
    fn subject(&self, cx: &Context) -> Option<Focus> {
        Some(whole_rig(cx))
    }

    /// What the view has picked by itself, such as a vertex. It is framed ahead of the selection.
    fn picked_focus(&self) -> Option<Focus> {
        None
    }

    /// Takes a click in the 3D view; `None` is a click on nothing. By default it selects the bone under the pointer.
    fn pick(&mut self, pick: Option<Pick>, cx: &mut Context) {
        let clicked_node = pick.and_then(|pick| pick.node);
        cx.selection.selected = clicked_node.map(Item::Bone);
    }

    /// Follows the pointer in the 3D view, for a view that has tools. It runs in every frame, after any [`Self::pick`].
    fn follow_pointer(&mut self, _pointer: &Pointer) {}

    /// The view's main export, if its result is up to date.
    fn export(&self, pose: &Arc<Pose>) -> Option<Export>;

    /// Moves the timeline to where the view's error is greatest.
    fn go_to_worst_frame(&mut self, _cx: &mut Context) {}

    /// Switches between the rig as it is and the rig as the view's settings change it, in a view that changes it.
    fn flip_before_and_after(&mut self) {}

    /// The bones that have been turned by hand, on top of the timeline's pose.
    fn hand_pose(&self) -> Option<&HandPose> {
        None
    }

    /// A motion that the timeline offers only in this view, such as the bind pose or the built-in step.
    fn own_motion(&self) -> Option<Motion> {
        None
    }

    /// The bars to draw under the timeline while it plays this motion.
    fn timeline_lanes(&self, _motion: Motion) -> Vec<Lane> {
        Vec::new()
    }

    /// Where the view's figures are worst in the timeline's motion.
    fn worst_marks(&self, cx: &Context) -> Vec<WorstMark>;

    /// Moves the view's main slider to a share of its range, from 0 to 1. `rigscope screenshot --drag` times this.
    fn drag_main_slider(&mut self, _share: f32) {}

    /// Puts the view's settings back to their defaults.
    fn reset(&mut self);
}

/// A camera focus on the visible meshes in the current pose, seen from the front and a little to the rig's left. If no
/// mesh is visible, the focus is on the bones.
pub(in crate::app) fn whole_rig(cx: &Context) -> Focus {
    /// Sideways for each unit forward: a three-quarter view, which shows both the front and the depth.
    const LEFT_PER_FORWARD: f32 = 0.6;

    let mut bounds = drawn_bounds(shown_meshes(cx), cx.pose);
    if bounds.is_empty() {
        let bone_positions = cx.rig.skeleton.bones().map(|bone| cx.pose.position(bone));
        bounds = Bounds::of(bone_positions);
    }

    let forward = cx.document.forward;
    let left = Vec3::Y.cross(forward);
    Focus { bounds, seen_from: forward + LEFT_PER_FORWARD * left }
}

fn shown_meshes<'a>(cx: &'a Context) -> impl Iterator<Item = &'a Mesh> {
    let meshes = &cx.rig.meshes;
    (0..meshes.len()).filter(|&index| !cx.selection.is_hidden(Item::Mesh(index))).map(|index| &meshes[index])
}

/// Draws the button that goes to the worst frame. Its tooltip is "Go to" followed by `place`.
pub(super) fn worst_frame_button(ui: &mut Ui, cx: &mut Context, place: &str) {
    let tooltip = format!("Go to {} (J)", printable(place));
    if widgets::button(ui, "Worst frame", &tooltip) {
        cx.command(Command::WorstFrame);
    }
}

/// Draws the button for the view's main export, filling what is left of the footer.
pub(super) fn export_button(ui: &mut Ui, cx: &mut Context, is_ready: bool, label: &str, tooltip: &str) {
    if widgets::main_button(ui, is_ready, label, tooltip) {
        cx.command(Command::Export);
    }
}

/// Draws the button for a further export. `export` is `None` while the view's result is out of date, which disables the
/// button.
pub(super) fn side_export_button(ui: &mut Ui, cx: &mut Context, label: &str, export: Option<Export>) {
    let button = ui.add_enabled(export.is_some(), egui::Button::new(label));
    let Some(export) = export else { return };
    if button.on_hover_text(export.title).clicked() {
        cx.export(export);
    }
}
