//! The Rig view's controls, details and findings.
//!
//! A finding is something legal in the rig that its author should know about.

use egui::Ui;
use glam::{EulerRot, Vec3};

use super::shading::Shading;
use super::state::{PickedVertex, RigView};
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::jobs::show_failure;
use crate::app::selection::Item;
use crate::app::timeline::Motion;
use crate::app::ui::widgets::{self, Card, Segment, sentence, values_row};
use crate::rig::findings::{Finding, FindingKind};
use crate::rig::inspect::{local_transform, position_metres};
use crate::text::printable;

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
    pub(super) fn show_panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        show_failure(ui, &mut self.shaded_skin);
        show_failure(ui, &mut self.bone_path);
        count_cards(ui, cx);
        self.display_controls(ui, cx);

        match self.picked_vertex {
            Some(picked) => vertex_details(ui, cx, picked),
            None => widgets::note(ui, "Click a vertex for its bones and weights."),
        }
        if let Some(bone) = cx.selection.bone() {
            bone_details(ui, cx, bone);
        }
        self.findings_list(ui, cx);
    }

    fn display_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        let display = &mut self.display;
        widgets::segmented_buttons(ui, &mut display.shading, &SHADINGS);
        widgets::segmented_buttons(ui, &mut cx.timeline.motion, &POSES);
        ui.horizontal(|ui| {
            widgets::toggle(ui, &mut display.shows_bone_names, "Bone names", "Label every bone that has room");
            widgets::toggle(ui, &mut display.shows_bone_axes, "Bone axes", "Draw every bone's own axes");
        });
    }

    /// Draws a button for each finding. A click selects or deselects that finding.
    fn findings_list(&mut self, ui: &mut Ui, cx: &mut Context) {
        let findings = &cx.document.findings;
        widgets::heading(ui, "Findings");
        if findings.is_empty() {
            widgets::note(ui, "None: the weights, bones, names, scales, height and axes all look right.");
        }

        for (index, finding) in findings.iter().enumerate() {
            let button = egui::Button::new(sentence(&finding.message))
                .selected(self.selected_finding == Some(index))
                .wrap()
                .min_size(egui::vec2(ui.available_width(), 0.0));
            if ui.add(button).on_hover_text("Select what this speaks of").clicked() {
                self.toggle_finding(cx, index);
            }
        }
    }

    /// Selects or deselects a finding, together with its mesh or bone. A finding about units or the up axis also
    /// opens the placing dialog.
    fn toggle_finding(&mut self, cx: &mut Context, index: usize) {
        let finding = &cx.document.findings[index];
        if self.selected_finding == Some(index) {
            self.selected_finding = None;
            cx.selection.selected = None;
        } else {
            self.selected_finding = Some(index);
            cx.selection.selected = item_of(finding);
            if matches!(finding.kind, FindingKind::Units | FindingKind::UpAxis) {
                cx.command(Command::SetPlacing);
            }
        }
    }
}

/// The item to select for a finding: its mesh, or else its first node.
fn item_of(finding: &Finding) -> Option<Item> {
    if let Some(mesh) = finding.mesh {
        return Some(Item::Mesh(mesh));
    }
    finding.nodes.first().map(|&bone| Item::Bone(bone))
}

fn count_cards(ui: &mut Ui, cx: &Context) {
    let cards = [
        Card::count(cx.document.drawn_vertex_count, "vertex", "Those that a triangle uses"),
        Card::count(cx.rig.skeleton.bones().count(), "bone", "The nodes in any skin"),
        Card::count(cx.document.findings.len(), "finding", "Listed below"),
    ];
    widgets::cards(ui, &cards);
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
    values_row(ui, "In this pose", ["x", "y", "z"].map(String::from));
    vector_row(ui, "World position (m)", position_metres(cx.rig, cx.pose, bone), DECIMALS);
    vector_row(ui, "Translation (units)", local.translation, DECIMALS);
    vector_row(ui, "Rotation, XYZ (°)", rotation_degrees, ANGLE_DECIMALS);
    vector_row(ui, "Scale", local.scale, DECIMALS);
}

fn vector_row(ui: &mut Ui, name: &str, vector: Vec3, decimals: usize) {
    let components = vector.to_array().map(|component| widgets::fixed_decimals(component, decimals));
    values_row(ui, name, components);
}
