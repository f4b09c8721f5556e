//! The Rig view's 3D scene.

use egui::Color32;

use super::state::{PickedVertex, RigView};
use crate::app::context::Context;
use crate::app::scene::{LegendEntry, Mark, Scene, Shape};
use crate::app::selection::Item;
use crate::rig::findings::Finding;
use crate::text::counted;

// In points.
const PICKED_VERTEX_WIDTH: f32 = 14.0;
const FINDING_VERTEX_WIDTH: f32 = 5.0;
const WORST_VERTEX_WIDTH: f32 = 20.0;
const AXIS_WIDTH: f32 = 1.8;

// The length of a bone's axes, as a share of the rig's height. The selected bone's axes are longer.
const AXIS_LENGTH_SHARE: f32 = 0.02;
const SELECTED_AXIS_LENGTH_SHARE: f32 = 0.06;

/// If a finding has more vertices than this, only an evenly spaced sample of them is marked.
const MOST_VERTICES_MARKED: usize = 5000;

/// One of a bone's own axes.
struct BoneAxis {
    name: &'static str,
    /// Its column in the bone's matrix.
    column: usize,
    colour: Color32,
}

impl RigView {
    /// The shaded meshes, the bones' names and axes, and marks for the picked vertex and the selected finding.
    pub(super) fn build_scene(&self, cx: &Context) -> Scene {
        let mut scene = Scene::new(cx.pose);
        self.add_skin(&mut scene, cx);
        self.add_bone_names(&mut scene, cx);
        self.add_bone_axes(&mut scene, cx);
        if let Some(picked) = self.picked_vertex {
            mark_picked_vertex(&mut scene, cx, picked);
        }
        if let Some(finding) = self.finding(cx) {
            mark_finding(&mut scene, cx, finding);
        }
        let turned_count = self.hand_pose.turned_count();
        if turned_count > 0 {
            scene.legend.insert(0, LegendEntry::text(format!("{} turned by hand", counted(turned_count, "bone"))));
        }
        self.rings.add_to(&mut scene, cx.colours.axes());
        scene
    }

    /// Adds one draw for each mesh, in order, so that a mesh's index is also its index in `scene.draws`.
    fn add_skin(&self, scene: &mut Scene, cx: &Context) {
        debug_assert!(scene.draws.is_empty());

        let shaded_skin = self.shaded_skin.last();
        for mesh in 0..cx.rig.meshes.len() {
            let mut draw = cx.document.draw_with_material(mesh, cx.pose);
            if let Some(colours) = shaded_skin.and_then(|skin| skin.colours_of(mesh)) {
                draw = draw.painted(colours);
            }
            scene.draws.push(draw);
        }
        if let Some(skin) = shaded_skin {
            scene.legend.extend(skin.legend(cx));
        }
    }

    /// Labels the selected bone and, if bone names are switched on, every visible bone.
    fn add_bone_names(&self, scene: &mut Scene, cx: &Context) {
        for bone in bones_to_mark(cx, self.display.shows_bone_names) {
            scene.add_label(cx.pose.position(bone), cx.rig.skeleton.label(bone), cx.colours.ink);
        }
    }

    /// Adds three arrows for the axes of the selected bone and, if bone axes are switched on, of every visible bone.
    fn add_bone_axes(&self, scene: &mut Scene, cx: &Context) {
        let axes = [
            BoneAxis { name: "X", column: 0, colour: cx.colours.red },
            BoneAxis { name: "Y", column: 1, colour: cx.colours.green },
            BoneAxis { name: "Z", column: 2, colour: cx.colours.blue },
        ];
        let selected = cx.selection.bone();

        for bone in bones_to_mark(cx, self.display.shows_bone_axes) {
            let length_share = if selected == Some(bone) { SELECTED_AXIS_LENGTH_SHARE } else { AXIS_LENGTH_SHARE };
            let length = cx.rig.height() * length_share;
            let origin = cx.pose.position(bone);
            let world_from_bone = cx.pose.world_from_node[bone];
            for axis in &axes {
                let direction = world_from_bone.col(axis.column).truncate().normalize_or_zero();
                let tip = origin + direction * length;
                scene.marks_on_top.extend(Mark::arrow(origin, tip, axis.colour, AXIS_WIDTH));
            }
        }

        if selected.is_some() || self.display.shows_bone_axes {
            for axis in &axes {
                scene.legend.push(LegendEntry::line(axis.colour, format!("Bone's {} axis", axis.name)));
            }
        }
    }
}

/// The selected bone and then, if `marks_all`, every bone that is not hidden. The selected bone may so come twice.
fn bones_to_mark(cx: &Context, marks_all: bool) -> Vec<usize> {
    let mut bones = Vec::new();
    if let Some(selected) = cx.selection.bone() {
        bones.push(selected);
    }
    if marks_all {
        let shown = cx.rig.skeleton.bones().filter(|&bone| !cx.selection.is_hidden(Item::Bone(bone)));
        bones.extend(shown);
    }
    bones
}

fn mark_picked_vertex(scene: &mut Scene, cx: &Context, picked: PickedVertex) {
    let position = scene.draws[picked.mesh].world_position(picked.vertex as u32);
    scene.marks_on_top.push(Mark::point(position, Shape::Ring, cx.colours.ink, PICKED_VERTEX_WIDTH));
    scene.legend.push(LegendEntry::point(Shape::Ring, cx.colours.ink, "Picked vertex"));
}

/// Highlights a finding's nodes, and marks its vertices if it is about a mesh.
fn mark_finding(scene: &mut Scene, cx: &Context, finding: &Finding) {
    scene.highlighted_nodes.extend(&finding.nodes);

    let Some(mesh) = finding.mesh else { return };
    let stride = finding.vertices.len().div_ceil(MOST_VERTICES_MARKED).max(1);
    for &vertex in finding.vertices.iter().step_by(stride) {
        let position = scene.draws[mesh].world_position(vertex);
        scene.marks_on_top.push(Mark::point(position, Shape::Round, cx.colours.red, FINDING_VERTEX_WIDTH));
    }
    scene.legend.push(LegendEntry::point(Shape::Round, cx.colours.red, "The finding's vertices"));

    if let Some(vertex) = finding.worst_vertex {
        let position = scene.draws[mesh].world_position(vertex);
        scene.marks_on_top.push(Mark::point(position, Shape::Ring, cx.colours.red, WORST_VERTEX_WIDTH));
        scene.legend.push(LegendEntry::point(Shape::Ring, cx.colours.red, "The one that is moved farthest"));
    }
}
