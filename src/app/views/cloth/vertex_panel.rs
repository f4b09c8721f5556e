//! The numbers of the picked vertex: what is stored for it, what is rebuilt, and its errors.
//!
//! A **triple** `(u, v, h)` names a point by two barycentric coordinates on a simulated triangle, and a **height**
//! along the normal that is blended there. A **helper** is a point a short way along the vertex's normal or tangent.

use egui::Ui;
use glam::Vec3;

use super::labels::{measure_name, measure_value};
use super::results::ShownFrame;
use crate::app::ui::widgets::{self, ValueTable, fixed_decimals};
use crate::cloth::MapEntry;

pub(super) fn show(ui: &mut Ui, shown: &ShownFrame, picked_vertex: Option<usize>) {
    let study = shown.binding.study();
    let entries = study.map().entries();
    let Some(vertex) = picked_vertex.filter(|&vertex| vertex < entries.len()) else { return };

    widgets::heading(ui, &format!("Vertex {vertex}"));
    let mut table = ValueTable::new("cloth vertex");
    let max_distance_mm = study.garment().prepared.looseness.max_distances[vertex] * study.rig().mm_per_unit();
    table.row("Max distance", [format!("{} mm", widgets::short_number(max_distance_mm))]);
    table.row("Cloth weight", [fixed_decimals(study.cloth_weights()[vertex], 3)]);

    let is_cloth = study.cloth_weights()[vertex] > 0.0;
    if is_cloth && entries[vertex].is_bound() {
        stored_rows(&mut table, &entries[vertex], study.rig().mm_per_unit());
        rebuilt_rows(&mut table, shown, vertex);
        error_rows(&mut table, shown, vertex);
    } else if is_cloth {
        widgets::note(ui, "It could not be bound, and follows its bones.");
    } else {
        widgets::note(ui, "It is not cloth, and follows its bones.");
    }
    table.show(ui);
}

/// Shows a map entry: the simulated vertices of its triangle, and its three triples.
fn stored_rows(table: &mut ValueTable, entry: &MapEntry, mm_per_unit: f32) {
    table.row("Corners p0, p1, p2", entry.corners().map(|corner| corner.to_string()));

    table.heading("Stored triples", ["u", "v", "h (mm)"]);
    triple_row(table, "Position", entry.position_bary, mm_per_unit);
    triple_row(table, "Normal's helper", entry.normal_bary, mm_per_unit);
    triple_row(table, "Tangent's helper", entry.tangent_bary, mm_per_unit);
}

fn triple_row(table: &mut ValueTable, name: &str, triple: Vec3, mm_per_unit: f32) {
    let [u, v, height] = triple.to_array();
    table.row(name, [fixed_decimals(u, 4), fixed_decimals(v, 4), fixed_decimals(height * mm_per_unit, 3)]);
}

fn rebuilt_rows(table: &mut ValueTable, shown: &ShownFrame, vertex: usize) {
    let garment = shown.binding.study().garment();
    let rebuilt = &shown.frame.rebuilt;
    table.heading("Rebuilt", ["x", "y", "z"]);
    table.vector_row("Position (m)", rebuilt.positions[vertex] * garment.rig().metres_per_unit, 4);
    table.vector_row("Normal", rebuilt.normals[vertex], 4);
    table.vector_row("Tangent", rebuilt.tangents[vertex], 4);

    let handedness = garment.at_rest().tangents[vertex].w;
    table.row("Handedness", [format!("{handedness:+}")]);
}

fn error_rows(table: &mut ValueTable, shown: &ShownFrame, vertex: usize) {
    for &measure in shown.frame.mode().measures() {
        if let Some(errors) = shown.frame.measures.get(measure) {
            table.row(measure_name(measure), [measure_value(measure, errors.values[vertex])]);
        }
    }
}
