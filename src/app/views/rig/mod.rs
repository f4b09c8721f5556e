//! The Rig view: the rig's materials, weights, bones and findings.

mod overlay;
mod panel;
mod plots;
mod shading;
mod state;

use std::sync::Arc;

use egui::Ui;

use self::shading::Shading;
use self::state::PickedVertex;
pub(in crate::app) use self::state::RigView;
use super::view::{View, export_button};
use crate::app::context::{Context, Export};
use crate::app::scene::Scene;
use crate::app::selection::Item;
use crate::app::timeline::Motion;
use crate::app::viewport::Pick;
use crate::formats::obj::posed_obj;
use crate::rig::Pose;

impl View for RigView {
    fn update(&mut self, cx: &mut Context) {
        self.want_shaded_skin(cx);
        self.want_bone_path(cx);
    }

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_panel(ui, cx);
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
