//! The Rig view's 3D scene.

use super::RigView;
use crate::app::context::Context;
use crate::app::scene::{Key, Mark, Scene, Shape};

impl RigView {
    pub(super) fn build_scene(&self, cx: &Context) -> Scene {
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
