//! The Rig view's controls, details and findings.

use egui::Ui;
use glam::{EulerRot, Vec3};

use super::shading::Shading;
use super::state::{PickedVertex, RigView};
use crate::app::context::Context;
use crate::app::jobs::show_failure;
use crate::app::selection::Item;
use crate::app::timeline::Motion;
use crate::app::ui::widgets::{self, Card, Segment, ValueTable};
use crate::rig::HandPose;
use crate::rig::inspect::{local_transform, position_metres};
use crate::text::printable;

// In points.
/// The findings take the room that the panel has left, but no less than this.
const LEAST_FINDINGS_HEIGHT: f32 = 110.0;
/// They leave this much for what is picked.
const DETAILS_HEIGHT: f32 = 130.0;

const SHADINGS: [Segment<Shading>; 4] = [
    Segment::new(Shading::Material, "Material", "Base colours and textures"),
    Segment::new(Shading::Weight, "Weights", "A heat map of the selected bone's weights"),
    Segment::new(Shading::DominantBone, "Dominant", "Colour each vertex by its heaviest bone"),
    Segment::new(Shading::InfluenceCount, "Influences", "Colour each vertex by how many bones move it"),
];

const POSES: [Segment<Motion>; 2] = [
    Segment::new(Motion::Rest, "Rest pose", "The nodes' own transforms"),
    Segment::new(Motion::Bind, "Bind pose", "The pose that the skin was bound in"),
];

impl RigView {
    pub(super) fn show_cards(&self, ui: &mut Ui, cx: &Context) {
        let findings = match self.finding_count(cx) {
            Some(count) => Card::count(count, "finding", "Listed below"),
            None => Card::new("…".into(), "findings", "The weights are being read"),
        };
        let cards = [
            Card::count(cx.document.drawn_vertex_count, "vertex", "Those that a triangle uses"),
            Card::count(cx.rig.skeleton.bones().count(), "bone", "The nodes in any skin"),
            findings,
        ];
        widgets::cards(ui, &cards);
    }

    pub(super) fn show_shadings(&mut self, ui: &mut Ui) {
        widgets::segmented_buttons(ui, &mut self.display.shading, &SHADINGS);
    }

    pub(super) fn show_verdict(&mut self, ui: &mut Ui, cx: &Context) {
        show_failure(ui, &mut self.shaded_skin);
        show_failure(ui, &mut self.bone_path);
        show_failure(ui, &mut self.weight_findings);
        match self.finding_count(cx) {
            Some(0) => widgets::callout(ui, cx.colours.green, "The weights, bones, names, scales and axes look right."),
            Some(_) => widgets::callout(ui, cx.colours.blue, "No finding stops an export. Click one to see it."),
            None if self.weight_findings.error().is_some() => {}
            None => widgets::callout(ui, cx.colours.blue, "Reading the weights…"),
        }
    }

    pub(super) fn show_folds(&mut self, ui: &mut Ui, cx: &mut Context) {
        let panel_top = ui.min_rect().top();
        widgets::fold(ui, "Pose", "The rest and bind poses, and turning bones by hand", |ui| {
            widgets::segmented_buttons(ui, &mut cx.timeline.motion, &POSES);
            self.hand_controls(ui, cx);
        });
        widgets::fold(ui, "Names and axes", "Label the bones in the 3D view", |ui| {
            let display = &mut self.display;
            widgets::toggle(ui, &mut display.shows_bone_names, "Bone names", "Label every bone that has room");
            widgets::toggle(ui, &mut display.shows_bone_axes, "Bone axes", "Draw every bone's own axes");
        });

        let has_details = self.picked_vertex.is_some() || cx.selection.bone().is_some();
        let kept_height = if has_details { DETAILS_HEIGHT } else { 0.0 };
        let panel_height = ui.clip_rect().height() - 4.0 * ui.spacing().item_spacing.y;
        widgets::fold_open(ui, "Findings", "What the rig's author should know", |ui| {
            let free_height = panel_height - (ui.cursor().top() - panel_top) - kept_height;
            let height = free_height.max(LEAST_FINDINGS_HEIGHT);
            let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            list.auto_shrink([false, true]).show(ui, |ui| self.findings_list(ui, cx));
        });
    }

    pub(super) fn show_picked(&self, ui: &mut Ui, cx: &mut Context) {
        if let Some(picked) = self.picked_vertex {
            vertex_details(ui, cx, picked);
        }
        if let Some(bone) = cx.selection.bone() {
            bone_details(ui, cx, bone);
        }
    }

    /// Draws the selected bone's turn, and buttons that put bones back.
    fn hand_controls(&mut self, ui: &mut Ui, cx: &Context) {
        const TOOLTIP: &str = "Turn the selected bone about its own axis, to test its weights. No figure changes.";

        let selected = cx.selection.bone();
        let mut degrees = selected.map_or(Vec3::ZERO, |bone| self.hand_pose.degrees(bone));
        let mut resets_all = false;
        ui.horizontal(|ui| {
            ui.label("Turn").on_hover_text(TOOLTIP);
            for (axis, angle) in ["X", "Y", "Z"].into_iter().zip(degrees.as_mut()) {
                let value = egui::DragValue::new(angle).range(-180.0..=180.0).fixed_decimals(0);
                let value = ui.add_enabled(selected.is_some(), value.prefix(format!("{axis} ")).suffix("°"));
                value.on_hover_text(TOOLTIP).on_disabled_hover_text("Select a bone first");
            }

            let reset = ui.add_enabled(degrees != Vec3::ZERO, egui::Button::new("Reset"));
            if reset.on_hover_text("Take back this bone's turn").clicked() {
                degrees = Vec3::ZERO;
            }
            let reset_all = ui.add_enabled(self.hand_pose.turned_count() > 0, egui::Button::new("Reset all"));
            resets_all = reset_all.on_hover_text("Take back every turn").clicked();
        });

        if resets_all {
            self.hand_pose = HandPose::default();
        } else if let Some(bone) = selected {
            self.hand_pose.set_degrees(bone, degrees);
        }
    }
}

/// Lists a vertex's bones with their weights. A click on a bone selects that bone.
fn vertex_details(ui: &mut Ui, cx: &mut Context, picked: PickedVertex) {
    /// In points.
    const ROW_HEIGHT: f32 = 18.0;

    let mesh = &cx.rig.meshes[picked.mesh];
    widgets::heading(ui, &format!("Vertex {} of {}", picked.vertex, mesh.label));
    for influence in mesh.influences.of(picked.vertex) {
        let bone = mesh.node_of(influence);
        let is_selected = cx.selection.bone() == Some(bone);
        let name = printable(&cx.rig.skeleton.label(bone));
        let weight = format!("{:.4}", influence.weight);

        let button = egui::Button::selectable(is_selected, name).right_text(weight).truncate();
        if ui.add_sized([ui.available_width(), ROW_HEIGHT], button).on_hover_text("Select this bone").clicked() {
            cx.selection.selected = Some(Item::Bone(bone));
        }
    }
}

/// Draws a table of a bone's world position and local transform, in the current pose.
fn bone_details(ui: &mut Ui, cx: &Context, bone: usize) {
    const DECIMALS: usize = 4;
    const ANGLE_DECIMALS: usize = 1;

    let skeleton = &cx.rig.skeleton;
    let local = local_transform(skeleton, cx.pose, bone);
    let rotation_degrees = Vec3::from(local.rotation.to_euler(EulerRot::XYZ)).map(f32::to_degrees);

    widgets::heading(ui, &format!("{}, node {bone}", skeleton.label(bone)));
    let mut table = ValueTable::new("bone");
    table.heading("In this pose", ["x", "y", "z"]);
    table.vector_row("World position (m)", position_metres(cx.rig, cx.pose, bone), DECIMALS);
    table.vector_row("Translation (units)", local.translation, DECIMALS);
    table.vector_row("Rotation, XYZ (°)", rotation_degrees, ANGLE_DECIMALS);
    table.vector_row("Scale", local.scale, DECIMALS);
    table.show(ui);
}
