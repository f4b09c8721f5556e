//! The Rig view.

mod paint;
mod panel;

use std::sync::Arc;

use egui::Ui;
use glam::Vec3;

use self::paint::{Painted, Shading};
use super::View;
use crate::app::charts::{Axis, Chart, Stroke};
use crate::app::context::Context;
use crate::app::jobs::Job;
use crate::app::selection::Item;
use crate::app::timeline::Motion;
use crate::app::viewport::Pick;
use crate::app::viewport::scene::{Key, Mark, Scene, Shape};
use crate::app::widgets;
use crate::rig::Poser;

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

    fn add_bone_guides(&self, scene: &mut Scene, cx: &Context) {
        let (skeleton, colours, selected) = (&cx.rig.skeleton, cx.colours, cx.selection.bone());
        let others = |all: bool| skeleton.bones().filter(move |&bone| all && !cx.selection.hidden_nodes[bone]);
        scene.labels.extend(
            selected
                .into_iter()
                .chain(others(self.looks.shows_names))
                .map(|bone| (cx.pose.position(bone), skeleton.label(bone), colours.ink)),
        );
        let axes = [(colours.red, "X"), (colours.green, "Y"), (colours.blue, "Z")];
        for bone in selected.into_iter().chain(others(self.looks.shows_axes)) {
            let (at, length) =
                (cx.pose.position(bone), cx.rig.height() * if selected == Some(bone) { 0.06 } else { 0.02 });
            let tip =
                |axis: usize| at + cx.pose.world_from_node[bone].col(axis).truncate().normalize_or_zero() * length;
            scene.marks_on_top.extend((0..3).flat_map(|axis| Mark::arrow(at, tip(axis), axes[axis].0, 1.8)));
        }
        scene.legend.extend(
            axes.into_iter()
                .filter(|_| selected.is_some() || self.looks.shows_axes)
                .map(|(colour, name)| Key::Line(colour, format!("Bone's {name} axis"))),
        );
    }
}

impl View for RigView {
    fn update(&mut self, cx: &mut Context) {
        let (rig, bone) = (Arc::clone(cx.rig), cx.selection.bone());
        let inputs = (self.looks.shading, bone.filter(|_| self.looks.shading == Shading::Weight));
        self.painted
            .want(cx.workers, "Painting", inputs, move |&(shading, bone), _| Ok(Painted::new(&rig, shading, bone)));
        if let Some(bone) = bone {
            let rig = Arc::clone(cx.rig);
            self.path.want(
                cx.workers,
                "Following the bone",
                (bone, cx.timeline.motion.clip_index()),
                move |&(bone, clip), _| {
                    let (clip, mut poser) = (clip.map(|clip| &rig.clips[clip]), Poser::of_nodes(&rig.skeleton, [bone]));
                    Ok(clip
                        .into_iter()
                        .flat_map(|clip| clip.frame_seconds())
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
        if widgets::main_button(ui, true, "Export this pose…", "Save every drawn triangle as OBJ, in metres") {
            let pose = Arc::clone(cx.pose);
            cx.export(crate::app::context::Export::new("Export the pose", "pose.obj", move |file, path| {
                file.export(path, &crate::formats::obj::posed_obj(file.rig(), &pose)?).map(|()| Vec::new())
            }));
        }
    }

    fn plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        let colours = cx.colours;
        ui.columns_const(|[counts, path]| {
            let by_count = self
                .painted
                .last()
                .into_iter()
                .flat_map(|painted| painted.vertices_by_influences.iter().zip(1..))
                .map(|(&vertices, influences)| (influences as f32, vertices as f32));
            Chart::new(
                "Vertices by influence count",
                "Over every drawn vertex",
                Axis::linear("influences"),
                Axis::linear("vertices"),
            )
            .series("drawn vertices", colours.blue, Stroke::Dotted, by_count)
            .show(counts, cx);
            let title = cx.selection.bone().map_or("Select a bone to plot its path through the clip".into(), |bone| {
                format!("{} through the clip", cx.rig.skeleton.label(bone))
            });
            let frames = self.path.last().filter(|_| cx.selection.bone().is_some()).cloned().unwrap_or_default();
            let chart = Chart::new(title, "Its world position. A click seeks.", Axis::SECONDS, Axis::linear("m"));
            let axes = [("x", colours.red), ("y", colours.green), ("z", colours.blue)].into_iter().enumerate();
            axes.fold(chart, |chart, (axis, (name, colour))| {
                chart.series(name, colour, Stroke::Solid, frames.iter().map(|(seconds, at)| (*seconds, at[axis])))
            })
            .show_on_timeline(path, cx);
        });
    }

    fn scene(&self, cx: &Context) -> Scene {
        /// A finding about more vertices than this marks an even sample of them.
        const MOST_MARKED: usize = 5000;
        let mut scene = Scene::new(cx.pose);
        let painted = self.painted.last();
        for mesh in 0..cx.rig.meshes.len() {
            let draw = cx.document.dressed(mesh, cx.pose);
            scene.draws.push(match painted.and_then(|painted| painted.colours.get(mesh)) {
                Some(colours) => draw.painted(colours),
                None => draw,
            });
        }
        scene.legend.extend(painted.into_iter().flat_map(|painted| painted.legend(cx)));
        self.add_bone_guides(&mut scene, cx);
        if let Some((mesh, vertex)) = self.picked {
            scene.marks_on_top.push(Mark::point(
                scene.draws[mesh].world_position(vertex as u32),
                Shape::Ring,
                cx.colours.ink,
                14.0,
            ));
            scene.legend.push(Key::Point(Shape::Ring, cx.colours.ink, "Picked vertex".into()));
        }
        if let Some(finding) = self.finding.map(|finding| &cx.document.findings[finding]) {
            scene.highlighted_nodes.extend(&finding.nodes);
            if let Some(mesh) = finding.mesh {
                let marked = finding.vertices.iter().step_by(finding.vertices.len().div_ceil(MOST_MARKED).max(1));
                scene.marks_on_top.extend(marked.map(|&vertex| {
                    Mark::point(scene.draws[mesh].world_position(vertex), Shape::Round, cx.colours.red, 5.0)
                }));
                scene.legend.push(Key::Point(Shape::Round, cx.colours.red, "The finding's vertices".into()));
            }
        }
        scene
    }

    fn pick(&mut self, pick: Option<Pick>, cx: &mut Context) {
        self.picked = pick.map(|pick| (pick.mesh, pick.vertex));
        // While one bone's weights are shown, a click asks about a vertex and keeps the bone.
        if self.looks.shading != Shading::Weight || cx.selection.bone().is_none() {
            cx.selection.selected = pick.and_then(|pick| pick.node).map(Item::Bone);
        }
    }

    fn own_motion(&self) -> Option<Motion> {
        Some(Motion::Bind)
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}
