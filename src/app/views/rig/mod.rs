//! The Rig view: the rig's materials, weights, bones and findings.

mod findings_panel;
mod overlay;
mod panel;
mod plots;
mod rings;
mod shading;
mod state;

use std::sync::Arc;

use egui::Ui;

use self::shading::Shading;
use self::state::PickedVertex;
pub(in crate::app) use self::state::RigView;
use super::view::{Guide, View, export_button, whole_rig};
use crate::app::context::{Context, Export};
use crate::app::scene::Scene;
use crate::app::selection::Item;
use crate::app::timeline::{Motion, WorstMark};
use crate::app::viewport::camera::Focus;
use crate::app::viewport::{Pick, Pointer};
use crate::formats::obj::posed_obj;
use crate::geometry::Bounds;
use crate::rig::{HandPose, Pose};

/// The camera takes in at least this share of the rig's longest side round a finding, to show where it is.
const LEAST_FRAMED_SHARE: f32 = 0.25;

const GUIDE: Guide = Guide {
    title: "The rig as it is",
    picture: "The character as its file has it, with nothing approximated: its materials, or its weights in colour.",
    cards: "Its size, and its findings: things that are legal in the file, but that its author may not have meant.",
    to_try: "Click a finding to be taken to it. Click the skin for a vertex's weights, and drag a ring to turn that bone.",
};

impl View for RigView {
    fn update(&mut self, cx: &mut Context) {
        self.want_shaded_skin(cx);
        self.want_bone_path(cx);
        self.want_weight_findings(cx);
        self.rings.place(cx, cx.selection.bone());
    }

    fn guide(&self) -> &'static Guide {
        &GUIDE
    }

    fn cards(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_cards(ui, cx);
    }

    fn main_control(&mut self, ui: &mut Ui, _cx: &mut Context) {
        self.show_shadings(ui);
    }

    fn verdict(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_verdict(ui, cx);
    }

    fn folds(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_folds(ui, cx);
    }

    fn picked_details(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_picked(ui, cx);
    }

    fn worst_marks(&self, cx: &Context) -> Vec<WorstMark> {
        self.marks_of_findings(cx)
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        let has_mesh = !cx.rig.meshes.is_empty();
        export_button(ui, cx, has_mesh, "Export this pose…", "Save every drawn triangle as OBJ, in metres");
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_plots(ui, cx);
    }

    fn scene(&self, cx: &Context) -> Scene {
        self.build_scene(cx)
    }

    /// The selected finding's vertices, or else the whole rig.
    fn subject(&self, cx: &Context) -> Option<Focus> {
        let mut focus = whole_rig(cx);
        if let Some(finding) = self.finding(cx).filter(|finding| !finding.vertices.is_empty())
            && let Some(mesh) = finding.mesh
        {
            let posed = cx.document.draw_with_material(mesh, cx.pose);
            let bounds = Bounds::of(finding.vertices.iter().map(|&vertex| posed.world_position(vertex)));
            focus.bounds = bounds.at_least(LEAST_FRAMED_SHARE * cx.rig.longest_side());
        }
        Some(focus)
    }

    fn follow_pointer(&mut self, pointer: &Pointer) {
        self.rings.follow_pointer(pointer, &mut self.hand_pose);
    }

    fn hand_pose(&self) -> Option<&HandPose> {
        Some(&self.hand_pose)
    }

    fn go_to_worst_frame(&mut self, cx: &mut Context) {
        let worst = self.finding(cx).or_else(|| self.weight_findings.last()?.first());
        if let Some((clip, seconds)) = worst.and_then(|finding| finding.clip.zip(finding.seconds)) {
            cx.timeline.go_to(Some(clip), seconds);
        }
    }

    fn pick(&mut self, pick: Option<Pick>, cx: &mut Context) {
        self.picked_vertex = pick.map(|pick| PickedVertex { mesh: pick.mesh, vertex: pick.vertex });

        // While a bone's weights are shown, a click picks a vertex and leaves that bone selected.
        let keeps_bone = self.display.shading == Shading::Weight && cx.selection.bone().is_some();
        if !keeps_bone {
            let clicked_node = pick.and_then(|pick| pick.node);
            cx.selection.selected = clicked_node.map(Item::Bone);
        }
    }

    fn export(&self, pose: &Arc<Pose>) -> Option<Export> {
        let pose = Arc::clone(pose);
        Some(Export::one_file("Export the pose", "pose.obj", move |file| posed_obj(file.rig(), &pose)))
    }

    fn own_motion(&self) -> Option<Motion> {
        Some(Motion::Bind)
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}
