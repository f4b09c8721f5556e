//! The Rig view's controls, findings and details.

use egui::Ui;
use glam::{EulerRot, Mat4, Vec3};

use super::RigView;
use super::paint::Shading;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::selection::Item;
use crate::app::timeline::Motion;
use crate::app::ui::widgets::{self, Headline, facts, sentence};
use crate::rig::Transform;
use crate::rig::findings::FindingKind;
use crate::text::printable;

fn vector(ui: &mut Ui, name: &str, value: Vec3, decimals: usize) {
    facts(ui, name, value.to_array().map(|part| widgets::fixed(part, decimals)));
}

impl RigView {
    pub(super) fn show_panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.painted.show_failure(ui);
        let figures = [
            Headline::count(cx.document.drawn_vertex_count, "vertex", "Those that a triangle uses"),
            Headline::count(cx.rig.skeleton.bones().count(), "bone", "The nodes in any skin"),
            Headline::count(cx.document.findings.len(), "finding", "Listed below"),
        ];
        widgets::headlines(ui, true, &figures);
        let shadings = [
            (Shading::Material, "Material", "Base colours and textures"),
            (Shading::Weight, "Weights", "A heat map of the selected bone's weights"),
            (Shading::DominantBone, "Dominant", "Colour each vertex by its heaviest bone"),
            (Shading::InfluenceCount, "Influences", "Colour each vertex by how many bones move it"),
        ];
        widgets::segments(ui, &mut self.looks.shading, &shadings);
        widgets::segments(
            ui,
            &mut cx.timeline.motion,
            &[
                (Motion::Rest, "Rest pose", "The nodes' own transforms"),
                (Motion::Bind, "Bind pose", "The pose that the skin was bound in"),
            ],
        );
        ui.horizontal(|ui| {
            widgets::toggle(ui, &mut self.looks.shows_names, "Bone names", "Label every bone that has room");
            widgets::toggle(ui, &mut self.looks.shows_axes, "Bone axes", "Draw every bone's own axes");
        });
        self.vertex_details(ui, cx);
        cx.selection.bone().into_iter().for_each(|bone| bone_details(ui, cx, bone));
        self.findings(ui, cx);
    }

    fn vertex_details(&self, ui: &mut Ui, cx: &mut Context) {
        let Some((mesh, vertex)) = self.picked.map(|(mesh, vertex)| (&cx.rig.meshes[mesh], vertex)) else {
            return widgets::note(ui, "Click a vertex for its bones and weights.");
        };
        widgets::heading(ui, &format!("Vertex {vertex} of {}", mesh.label));
        for influence in mesh.influences.of(vertex) {
            let node = mesh.node_of(influence);
            let button =
                egui::Button::selectable(cx.selection.bone() == Some(node), printable(&cx.rig.skeleton.label(node)))
                    .right_text(format!("{:.4}", influence.weight))
                    .truncate();
            if ui.add_sized([ui.available_width(), 18.0], button).on_hover_text("Select this bone").clicked() {
                cx.selection.selected = Some(Item::Bone(node));
            }
        }
    }

    fn findings(&mut self, ui: &mut Ui, cx: &mut Context) {
        widgets::heading(ui, "Findings");
        if cx.document.findings.is_empty() {
            widgets::note(ui, "None: the weights, bones, names, scales and height all look right.");
        }
        for (index, finding) in cx.document.findings.iter().enumerate() {
            let button = egui::Button::new(sentence(&finding.message)).selected(self.finding == Some(index)).wrap();
            if ui
                .add(button.min_size(egui::vec2(ui.available_width(), 0.0)))
                .on_hover_text("Select what this speaks of")
                .clicked()
            {
                self.finding = (self.finding != Some(index)).then_some(index);
                cx.selection.selected = finding
                    .mesh
                    .map(Item::Mesh)
                    .or(finding.nodes.first().copied().map(Item::Bone))
                    .filter(|_| self.finding.is_some());
                if finding.kind == FindingKind::Units {
                    cx.command(Command::SetSize);
                }
            }
        }
    }
}

fn bone_details(ui: &mut Ui, cx: &Context, bone: usize) {
    let (skeleton, world) = (&cx.rig.skeleton, &cx.pose.world_from_node);
    widgets::heading(ui, &format!("{}, node {bone}", skeleton.label(bone)));
    let local = Transform::from_matrix(
        skeleton.parent(bone).map_or(Mat4::IDENTITY, |parent| world[parent].inverse()) * world[bone],
    );
    facts(ui, "In this pose", ["x", "y", "z"].map(String::from));
    vector(ui, "World position (m)", cx.pose.position(bone) * cx.rig.metres_per_unit, 4);
    vector(ui, "Translation (units)", local.translation, 4);
    vector(ui, "Rotation, XYZ (°)", Vec3::from(local.rotation.to_euler(EulerRot::XYZ)).map(f32::to_degrees), 1);
    vector(ui, "Scale", local.scale, 4);
}
