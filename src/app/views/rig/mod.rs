//! The Rig view.

mod overlay;
mod paint;
mod panel;
mod plots;

use std::sync::Arc;

use egui::Ui;
use glam::Vec3;

use self::paint::{Painted, Shading};
use super::{View, export_button};
use crate::app::context::{Context, Export};
use crate::app::jobs::Job;
use crate::app::scene::Scene;
use crate::app::selection::Item;
use crate::app::timeline::Motion;
use crate::app::viewport::Pick;
use crate::formats::obj::posed_obj;
use crate::rig::{Pose, Poser, measured_seconds};

#[derive(Clone, Copy, Default)]
struct Looks {
    shading: Shading,
    shows_names: bool,
    shows_axes: bool,
}

/// A bone's world position at each frame's time.
type Path = Vec<(f32, Vec3)>;

#[derive(Default)]
pub(in crate::app) struct RigView {
    looks: Looks,
    /// A mesh and one of its vertices.
    picked: Option<(usize, usize)>,
    finding: Option<usize>,
    painted: Job<(Shading, Option<usize>), Painted>,
    path: Job<(usize, Option<usize>), Path>,
}

impl RigView {
    pub fn restarted(&self) -> Self {
        Self { looks: self.looks, ..Self::default() }
    }
}

impl View for RigView {
    fn update(&mut self, cx: &mut Context) {
        let (rig, bone) = (Arc::clone(cx.rig), cx.selection.bone());
        let inputs = (self.looks.shading, bone.filter(|_| self.looks.shading == Shading::Weight));
        self.painted
            .want(cx.workers, "Painting", inputs, move |&(shading, bone), _| Ok(Painted::new(&rig, shading, bone)));
        if let Some(bone) = bone.or_else(|| self.painted.last()?.busiest_bone) {
            let rig = Arc::clone(cx.rig);
            self.path.want(
                cx.workers,
                "Following the bone",
                (bone, cx.timeline.motion.clip_index()),
                move |&(bone, clip), _| {
                    let (clip, mut poser) = (clip.map(|clip| &rig.clips[clip]), Poser::of_nodes(&rig.skeleton, [bone]));
                    Ok(measured_seconds(clip)
                        .into_iter()
                        .map(|seconds| (seconds, poser.at(clip, seconds).position(bone) * rig.metres_per_unit))
                        .collect())
                },
            );
        }
    }

    fn panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_panel(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        export_button(
            ui,
            cx,
            !cx.rig.meshes.is_empty(),
            "Export this pose…",
            "Save every drawn triangle as OBJ, in metres",
        );
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.show_plots(ui, cx);
    }

    fn scene(&self, cx: &Context) -> Scene {
        self.build_scene(cx)
    }

    fn pick(&mut self, pick: Option<Pick>, cx: &mut Context) {
        self.picked = pick.map(|pick| (pick.mesh, pick.vertex));
        // While one bone's weights are shown, a click asks about a vertex and keeps the bone.
        if self.looks.shading != Shading::Weight || cx.selection.bone().is_none() {
            cx.selection.selected = pick.and_then(|pick| pick.node).map(Item::Bone);
        }
    }

    fn export(&self, pose: &Arc<Pose>) -> Option<Export> {
        let pose = Arc::clone(pose);
        Some(Export::of("Export the pose", "pose.obj", move |file| posed_obj(file.rig(), &pose)))
    }

    fn own_motion(&self) -> Option<Motion> {
        Some(Motion::Bind)
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}
