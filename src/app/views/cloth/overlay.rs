//! The Cloth view's 3D scene.

use std::sync::Arc;

use glam::Vec3;

use super::ClothView;
use super::results::Shown;
use crate::app::context::Context;
use crate::app::scene::{Draw, Key, Mark, Scene, Shape, Surface};
use crate::app::ui::widgets::figure;
use crate::cloth::study::simulate::Recording;

impl ClothView {
    pub(super) fn build_scene(&self, cx: &Context) -> Scene {
        let (shown, colours) = (self.shown(), cx.colours);
        // The body is drawn in the pose that the cloth was rebuilt for, so the two never part.
        let mut scene = Scene::new(shown.map_or(cx.pose, |shown| &shown.pose));
        let body =
            (0..cx.rig.meshes.len()).filter(|mesh| shown.is_none_or(|shown| !shown.bound.own_meshes.contains(mesh)));
        scene.draws.extend(body.map(|mesh| cx.document.plain(mesh, &scene.pose, colours.clay)));
        let Some(shown) = shown else { return scene };
        let (bound, frame) = (&shown.bound, &shown.frame);
        let picked = self
            .picked_vertex
            .filter(|&vertex| bound.garment.map.entries.get(vertex).is_some_and(|entry| entry.is_bound()));
        let surface = Surface {
            positions: Arc::clone(&shown.positions),
            normals: Arc::clone(&shown.normals),
            influences: None,
            triangles: Arc::clone(&bound.render_triangles),
        };
        let cloth = Draw { mesh: bound.own_meshes.first().copied(), tag: Some(0), ..Draw::new(surface, colours.cloth) };
        match &shown.heat {
            Some((heat, title, top, unit)) => {
                scene.draws.push(cloth.painted(heat));
                scene.legend.push(Key::Heat((*title).into(), format!("{}{unit}", figure(*top))));
            }
            None => {
                scene.draws.push(cloth);
                scene.legend.push(Key::Fill(colours.cloth, "Rebuilt render mesh".into()));
            }
        }
        // The simulated mesh runs through the middle of the folds, so it is drawn from a little nearer.
        scene.draws.push(Draw {
            lift: 0.012 * cx.rig.height() * shown.scales.actor,
            ..Draw::edges(frame.sim_positions.clone(), &bound.sim_triangles, colours.ink.gamma_multiply(0.75))
        });
        scene.legend.push(Key::Line(colours.ink, "Simulated mesh".into()));
        let flipped = frame.flipped.iter().map(|&triangle| {
            bound.render_triangles[triangle as usize]
                .iter()
                .map(|&vertex| shown.positions[vertex as usize])
                .sum::<Vec3>()
                / 3.0
        });
        let faults = [
            (
                bound.unbound.iter().map(|&vertex| shown.positions[vertex]).collect::<Vec<_>>(),
                Shape::Cross,
                "Unbound vertices",
            ),
            (flipped.collect(), Shape::Ring, "Flipped triangles"),
        ];
        for (points, shape, name) in faults.into_iter().filter(|(points, ..)| !points.is_empty()) {
            scene.marks.extend(points.into_iter().take(5000).map(|point| Mark::point(point, shape, colours.red, 7.0)));
            scene.legend.push(Key::Point(shape, colours.red, name.into()));
        }
        shown.recording.iter().for_each(|recording| self.add_simulation(&mut scene, cx, shown, recording));
        match picked {
            Some(vertex) => add_construction(&mut scene, cx, shown, vertex),
            None => self.add_arrows(&mut scene, cx, shown),
        }
        scene
    }

    fn add_arrows(&self, scene: &mut Scene, cx: &Context, shown: &Shown) {
        let (looks, frame, colours) = (&self.looks, &shown.frame, cx.colours);
        let length = looks.arrow_length / 100.0 * shown.bound.arrow_scale * shown.scales.actor;
        let is_skinned = shown.recording.is_none();
        let true_positions = if is_skinned { &frame.truth.positions } else { &frame.rebuilt.positions };
        let sets = [
            (
                looks.shows_normals && looks.shows_truth,
                true_positions,
                &frame.truth.normals,
                colours.green,
                if is_skinned { "True normals" } else { "The surface's normals" },
            ),
            (
                looks.shows_tangents && looks.shows_truth && is_skinned,
                true_positions,
                &frame.truth.tangents,
                colours.purple,
                "True tangents",
            ),
            (looks.shows_normals, &frame.rebuilt.positions, &frame.rebuilt.normals, colours.blue, "Rebuilt normals"),
            (
                looks.shows_tangents,
                &frame.rebuilt.positions,
                &frame.rebuilt.tangents,
                colours.orange,
                "Rebuilt tangents",
            ),
        ];
        for (_, positions, directions, colour, name) in sets.into_iter().filter(|set| set.0) {
            for vertex in shown.bound.shuffled.iter().take(looks.arrow_count).map(|&vertex| vertex as usize) {
                scene.marks.extend(Mark::arrow(
                    positions[vertex],
                    positions[vertex] + directions[vertex] * length,
                    colour,
                    1.6,
                ));
            }
            scene.legend.push(Key::Line(colour, name.into()));
        }
    }

    fn add_simulation(&self, scene: &mut Scene, cx: &Context, shown: &Shown, recording: &Recording) {
        scene.marks.extend(recording.pinned.iter().map(|&particle| {
            Mark::point(shown.frame.sim_positions[particle as usize], Shape::Round, cx.colours.selected, 5.0)
        }));
        scene.legend.push(Key::Point(Shape::Round, cx.colours.selected, "Pinned".into()));
        let colour = cx.colours.purple.gamma_multiply(0.6);
        for capsule in recording.capsules.iter().filter(|_| self.looks.shows_capsules) {
            let ends = capsule.ends_in(&shown.pose);
            let (axis, radius) = ((ends[1] - ends[0]).normalize_or(Vec3::Y), capsule.radius * shown.scales.actor);
            let (across, along) = axis.any_orthonormal_pair();
            scene.marks_on_top.extend(ends.into_iter().flat_map(|end| Mark::circle(end, axis, radius, colour)));
            scene.marks_on_top.extend(
                [across, along, -across, -along]
                    .map(|out| Mark::line(ends[0] + out * radius, ends[1] + out * radius, colour, 1.0)),
            );
        }
        scene.legend.extend(
            self.looks
                .shows_capsules
                .then(|| Key::Line(cx.colours.purple, "Capsules, without their round ends".into())),
        );
    }
}

/// How one vertex is rebuilt: its triangle, the point on it, the offset, and the two helper points.
fn add_construction(scene: &mut Scene, cx: &Context, shown: &Shown, vertex: usize) {
    let (colours, built) =
        (cx.colours, shown.bound.garment.map.construction(vertex, &shown.frame.sim_positions, shown.scales.heights));
    let beyond = |helper: Vec3| built.position + (helper - built.position) * 4.0;
    for corner in 0..3 {
        scene.marks_on_top.push(Mark::line(
            built.corners[corner],
            built.corners[(corner + 1) % 3],
            colours.selected,
            2.2,
        ));
        scene.labels.push((built.corners[corner], format!("p{corner}"), colours.selected));
    }
    scene.marks_on_top.extend(
        Mark::arrow(built.position, beyond(built.normal_helper), colours.blue, 1.6).into_iter().chain(Mark::arrow(
            built.position,
            beyond(built.tangent_helper),
            colours.orange,
            1.6,
        )),
    );
    scene.marks_on_top.push(Mark::line(built.on_triangle, built.position, colours.red, 2.5));
    scene.legend.extend([
        Key::Line(colours.selected, "The vertex's triangle".into()),
        Key::Line(colours.red, "Offset along the blended normal".into()),
    ]);
    let points = [
        (built.on_triangle, colours.selected, "Point on the triangle"),
        (built.normal_helper, colours.blue, "Normal's helper point"),
        (built.tangent_helper, colours.orange, "Tangent's helper point"),
        (built.position, colours.red, "Rebuilt vertex"),
    ];
    for (point, colour, name) in points {
        scene.marks_on_top.push(Mark::point(point, Shape::Round, colour, 8.0));
        scene.legend.push(Key::Point(Shape::Round, colour, name.into()));
    }
}
