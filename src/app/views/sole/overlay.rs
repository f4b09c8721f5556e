//! The Sole view's 3D scene.

use glam::Vec3;

use super::SoleView;
use super::results::{Baked, MOST_DRAWN};
use crate::app::context::Context;
use crate::app::scene::{Draw, Key, Mark, Scene, Shape};
use crate::app::ui::widgets::millimetres;

impl SoleView {
    pub(super) fn build_scene(&self, cx: &Context) -> Scene {
        let (baked, colours) = (self.shown(), cx.colours);
        let mut scene = Scene::new(baked.and(self.pose.as_ref()).unwrap_or(cx.pose));
        let misfit = self.misfit.last().filter(|_| self.looks.shows_misfit);
        for mesh in (0..cx.rig.meshes.len()).filter(|&mesh| !self.choices.subject.excludes(&cx.rig.meshes[mesh])) {
            let draw = cx.document.plain(mesh, &scene.pose, colours.clay);
            match baked.and_then(|baked| baked.prepared.split[mesh].as_ref()) {
                Some([body, foot]) => {
                    let foot = draw.clone().with_triangles(foot);
                    scene.draws.extend([
                        draw.with_triangles(body),
                        if let Some(misfit) = misfit {
                            foot.painted(&misfit.colours[mesh])
                        } else {
                            foot.see_through()
                        },
                    ]);
                }
                None => scene.draws.push(draw),
            }
        }
        let Some(baked) = baked else { return scene };
        let baker = baked.baker();
        scene.ground = Some(baker.ground(&self.looks.stance));
        scene.legend.extend(misfit.map(|misfit| {
            Key::Heat("Rigid against drawn, for every vertex in its worst frame".into(), millimetres(misfit.worst_mm))
        }));
        scene.legend.push(Key::Point(Shape::Round, colours.orange, "Kept points and their hull".into()));
        if misfit.is_none() {
            scene.legend.push(Key::Point(Shape::Round, colours.blue, "Reduced away".into()));
            let has_dropped = baked.fates.iter().flatten().any(|fates| fates.dropped_count > 0);
            scene.legend.extend(
                has_dropped.then(|| Key::Point(Shape::Cross, colours.purple, "Dropped for their weight".into())),
            );
        }
        scene.legend.extend([
            Key::Point(Shape::Round, colours.red, "Lowest kept point".into()),
            Key::Point(Shape::Ring, colours.green, "Lowest drawn vertex, and its level".into()),
        ]);
        (0..baker.feet.len()).for_each(|foot| self.add_foot(&mut scene, cx, baked, foot));
        if let Some((bound, foot_count)) =
            self.opened().and_then(|opened| Some((opened.bound.as_ref()?, opened.foot_count)))
        {
            let points: Vec<Vec3> =
                (0..foot_count).flat_map(|foot| bound.points(foot, &scene.pose.world_from_node)).collect();
            scene.marks.extend(
                points.into_iter().map(|point| Mark::point(point, Shape::Ring, colours.ink.gamma_multiply(0.7), 12.0)),
            );
            scene.legend.push(Key::Point(Shape::Ring, colours.ink, "Opened sole file".into()));
        }
        scene
    }

    fn add_foot(&self, scene: &mut Scene, cx: &Context, baked: &Baked, index: usize) {
        let (baker, colours, is_chosen) = (baked.baker(), cx.colours, index == self.looks.foot);
        let Some((bake, fates)) = baked.bake.feet[index].as_ref().zip(baked.fates[index].as_ref()) else { return };
        let (mesh, up) = (&baker.feet[index].mesh, baker.ground(&self.looks.stance).normal());
        let pose = mesh.pose(&scene.pose);
        let kept: Vec<Vec3> =
            bake.kept.vertices.iter().map(|&vertex| mesh.baked_position(vertex, bake.kept.blended, &pose)).collect();
        if is_chosen && !self.looks.shows_misfit {
            for (vertices, shape, colour, width) in [
                (&fates.reduced_away, Shape::Round, colours.blue, 2.4),
                (&fates.dropped, Shape::Cross, colours.purple, 6.0),
            ] {
                scene.marks.extend(
                    vertices
                        .iter()
                        .map(|&vertex| Mark::point(mesh.baked_position(vertex, true, &pose), shape, colour, width)),
                );
            }
        }
        // The more points there are, the smaller and fainter, so that the foot still shows through.
        let sparseness = (150.0 / kept.len() as f32).sqrt().clamp(0.3, 1.0);
        let colour = colours.orange.gamma_multiply(if is_chosen { 1.0 } else { 0.45 });
        let drawn = kept.iter().step_by(kept.len().div_ceil(MOST_DRAWN).max(1));
        scene.marks.extend(drawn.map(|&point| Mark::point(point, Shape::Round, colour, 1.5 + 4.5 * sparseness)));
        if !is_chosen {
            return;
        }
        let lowest =
            |points: &[Vec3]| points.iter().copied().min_by(|a, b| a.dot(up).total_cmp(&b.dot(up))).unwrap_or_default();
        let (lowest_kept, lowest_drawn) = (lowest(&kept), lowest(&mesh.drawn_positions(&pose)));
        let gap = (lowest_kept - lowest_drawn).dot(up);
        let beneath = lowest_kept - up * gap;
        scene.marks.extend(Mark::circle(lowest_drawn, up, 0.04 * cx.rig.height(), colours.green.gamma_multiply(0.6)));
        scene.marks_on_top.extend([
            Mark::line(lowest_drawn, beneath, colours.green, 1.5),
            Mark::line(beneath, lowest_kept, colours.red, 2.5),
            Mark::point(lowest_drawn, Shape::Ring, colours.green, 18.0),
            Mark::point(lowest_kept, Shape::Round, colours.red, 9.0),
        ]);
        let gap_mm = gap * cx.rig.mm_per_unit();
        let side = match gap_mm {
            0.0005.. => ", sole too high",
            ..-0.0005 => ", sole too low",
            _ => "",
        };
        scene.labels.push((lowest_kept, format!("gap {}{side}", millimetres(gap_mm.abs())), colours.ink));
        scene.draws.push(Draw::edges(kept, &fates.hulls, colours.orange.gamma_multiply(0.55 * sparseness)));
        scene.followed = (!self.looks.keeps_camera_still).then(|| scene.pose.position(mesh.root));
    }
}
