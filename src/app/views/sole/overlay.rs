//! The Sole view's 3D scene.
//!
//! The kept points are the sole. The other vertices of a foot were reduced away (not needed) or dropped (under the
//! minimum weight). The drawn foot is the fully skinned mesh, and the stored sole comes from an opened sole file.

use egui::Color32;
use glam::Vec3;

use super::ground_marks::{add_footprints, add_height, add_steps};
use super::results::{Baked, HeatMap, ShownClasses, thinned};
use super::state::SoleView;
use crate::app::context::Context;
use crate::app::scene::{Draw, LegendEntry, Mark, Scene, Shape};
use crate::app::ui::theme::Colours;
use crate::app::ui::widgets::{HeatKey, millimetres};
use crate::sole::bake::FootMesh;
use crate::sole::bake::foot_mesh::FootPose;
use crate::sole::study::BakedFoot;
use crate::sole::study::gap::Gap;
use crate::sole::study::stance::Stance;
use crate::sole::{Ground, Method};

// Widths on the screen, in points. A ring is wide enough to go round the dot that it is compared with.
const REDUCED_AWAY_WIDTH: f32 = 2.4;
const DROPPED_WIDTH: f32 = 6.0;
const KEPT_BASE_WIDTH: f32 = 1.5;
/// Added to the base width in proportion to [`kept_emphasis`].
const KEPT_EMPHASIS_WIDTH: f32 = 4.5;
const STORED_RING_WIDTH: f32 = 12.0;
const LOWEST_KEPT_WIDTH: f32 = 9.0;
const LOWEST_DRAWN_RING_WIDTH: f32 = 18.0;
const LEVEL_LINE_WIDTH: f32 = 1.5;
const GAP_LINE_WIDTH: f32 = 2.5;

// The chosen foot's points are opaque, and these marks are fainter.
const OTHER_FOOT_OPACITY: f32 = 0.45;
const HULL_OPACITY: f32 = 0.55;
const LEVEL_CIRCLE_OPACITY: f32 = 0.6;
const STORED_OPACITY: f32 = 0.7;

/// The radius of the circle that shows the lowest drawn vertex's level, as a share of the rig's height.
const LEVEL_CIRCLE_SHARE: f32 = 0.04;
/// A smaller gap rounds to zero in its label, so the label calls it neither too high nor too low.
const LEAST_SIGNED_GAP_MM: f32 = 0.0005;

impl SoleView {
    /// The meshes and, once there is a bake, the ground, each foot's points and the stored sole.
    pub(super) fn build_scene(&self, cx: &Context) -> Scene {
        let Some(baked) = self.shown_bake() else {
            let mut scene = Scene::new(cx.pose);
            self.add_meshes(&mut scene, cx);
            return scene;
        };
        let baker = baked.study.baker();
        let stance = &self.display.stance;
        let mut scene = Scene::new(self.pose.as_ref().unwrap_or(cx.pose));

        // Foot IK brings the feet to the ground. Without it, the ground is kept under the chosen foot.
        let chosen = &baker.feet[self.display.chosen_foot.min(baker.feet.len() - 1)];
        let chosen_pose = chosen.mesh.pose(&scene.pose);
        let is_placed = self.display.place_by.is_some();
        let ground =
            if is_placed { baker.ground(stance) } else { baker.ground_kept_under(chosen, &chosen_pose, stance) };
        scene.ground = Some(ground);
        self.add_meshes(&mut scene, cx);
        self.add_legend(&mut scene, cx.colours, baked);

        if let Some(steps) = stance.steps {
            add_steps(&mut scene, baker, steps, chosen_pose.ankle_position(), cx.colours);
        } else if *stance == Stance::default()
            && let Some((_, gait)) = self.gait_of(cx.timeline.motion)
        {
            add_footprints(&mut scene, cx, baked, gait, self.display.chosen_foot);
        }

        for (index, classes) in baked.shown_classes.iter().enumerate() {
            let (Some(foot), Some(classes)) = (baked.study.baked_foot(index), classes) else { continue };
            if index == self.display.chosen_foot {
                self.add_chosen_foot(&mut scene, cx, foot, classes, ground);
            } else {
                add_other_foot(&mut scene, cx.colours, foot);
            }
        }
        self.add_stored_sole(&mut scene, cx.colours);
        scene
    }

    /// The newest heat map, if the heat map is switched on.
    fn shown_heat_map(&self) -> Option<&HeatMap> {
        if self.display.shows_heat_map { self.jobs.heat_map.last().map(AsRef::as_ref) } else { None }
    }

    /// Adds the meshes that are measured, in a plain clay colour. Their feet are see-through, or coloured by the heat
    /// map.
    fn add_meshes(&self, scene: &mut Scene, cx: &Context) {
        for (index, mesh) in cx.rig.meshes.iter().enumerate() {
            if self.choices.subject.excludes(mesh) {
                continue;
            }
            let whole = cx.document.draw_in_colour(index, &scene.pose, cx.colours.clay);
            let Some(parts) = self.shown_bake().and_then(|baked| baked.prepared.mesh_parts[index].as_ref()) else {
                scene.draws.push(whole);
                continue;
            };

            scene.draws.push(whole.clone().with_triangles(&parts.body));
            let foot = whole.with_triangles(&parts.foot);
            scene.draws.push(match self.shown_heat_map() {
                Some(heat_map) => foot.painted(&heat_map.colours_by_mesh[index]),
                None => foot.see_through(),
            });
        }
    }

    fn add_legend(&self, scene: &mut Scene, colours: &Colours, baked: &Baked) {
        let legend = &mut scene.legend;
        let heat_map = self.shown_heat_map();
        if let Some(heat_map) = heat_map {
            let title = "What following one bone would cost each vertex, at worst";
            legend.push(LegendEntry::heat(title, HeatKey::of(heat_map.range, millimetres)));
            if baked.study.settings().method == Method::Fitted {
                legend.push(LegendEntry::text("Fitted points keep all their weights, and so avoid it"));
            }
        }
        legend.push(LegendEntry::point(Shape::Round, colours.orange, "Kept points and their hull"));

        if heat_map.is_none() {
            legend.push(LegendEntry::point(Shape::Round, colours.blue, "Reduced away"));
            let has_dropped = baked.shown_classes.iter().flatten().any(|classes| classes.dropped_drawn_count > 0);
            if has_dropped {
                legend.push(LegendEntry::point(Shape::Cross, colours.purple, "Dropped for their weight"));
            }
        }

        legend.push(LegendEntry::point(Shape::Round, colours.red, "Lowest kept point"));
        legend.push(LegendEntry::point(Shape::Ring, colours.green, "Lowest drawn vertex, and its level"));
    }

    /// Adds the chosen foot's vertices, the hull of its kept points and its gap, and has the camera follow the foot.
    fn add_chosen_foot(
        &self,
        scene: &mut Scene,
        cx: &Context,
        foot: BakedFoot,
        classes: &ShownClasses,
        ground: Ground,
    ) {
        let colours = cx.colours;
        let mesh = &foot.tracked.mesh;
        let pose = mesh.pose(&scene.pose);
        if !self.display.shows_heat_map {
            add_vertices_not_kept(scene, colours, mesh, &pose, classes);
        }

        let kept = mesh.kept_positions(&foot.bake.kept, &pose);
        add_kept_points(scene, &kept, colours.orange);
        let hull_colour = colours.orange.gamma_multiply(HULL_OPACITY * kept_emphasis(kept.len()));
        scene.draws.push(Draw::edges(kept, &classes.kept_hull_triangles, hull_colour));

        let gap = foot.gap(&pose, ground.normal());
        add_gap(scene, cx, &gap, ground.normal());
        if self.display.stance.steps.is_none() {
            let hover = self.gait_of(cx.timeline.motion).map(|(_, gait)| gait.feet[foot.index].hover);
            let is_at_its_hover = hover.is_some_and(|hover| hover.seconds == cx.timeline.seconds);
            add_height(scene, cx, gap.lowest_drawn, ground, is_at_its_hover);
        }
        scene.followed = Some(scene.pose.position(foot.tracked.root.node));
    }

    /// Adds a ring at each point of the opened sole file, if there is one.
    fn add_stored_sole(&self, scene: &mut Scene, colours: &Colours) {
        let Some(points) = self.stored_sole().and_then(|stored| stored.points(&scene.pose)) else { return };
        let colour = colours.ink.gamma_multiply(STORED_OPACITY);
        for point in points {
            scene.marks.push(Mark::point(point, Shape::Ring, colour, STORED_RING_WIDTH));
        }
        scene.legend.push(LegendEntry::point(Shape::Ring, colours.ink, "Opened sole file"));
    }
}

/// Adds the kept points of a foot that is not the chosen foot, faintly.
fn add_other_foot(scene: &mut Scene, colours: &Colours, foot: BakedFoot) {
    let mesh = &foot.tracked.mesh;
    let kept = mesh.kept_positions(&foot.bake.kept, &mesh.pose(&scene.pose));
    add_kept_points(scene, &kept, colours.orange.gamma_multiply(OTHER_FOOT_OPACITY));
}

/// Adds a dot for each vertex that was reduced away, and a cross for each vertex that was dropped.
fn add_vertices_not_kept(
    scene: &mut Scene,
    colours: &Colours,
    mesh: &FootMesh,
    pose: &FootPose,
    classes: &ShownClasses,
) {
    for &vertex in &classes.reduced_away {
        let position = mesh.blended_position(vertex, pose);
        scene.marks.push(Mark::point(position, Shape::Round, colours.blue, REDUCED_AWAY_WIDTH));
    }
    for &vertex in &classes.dropped {
        let position = mesh.blended_position(vertex, pose);
        scene.marks.push(Mark::point(position, Shape::Cross, colours.purple, DROPPED_WIDTH));
    }
}

fn add_kept_points(scene: &mut Scene, points: &[Vec3], colour: Color32) {
    let width = KEPT_BASE_WIDTH + KEPT_EMPHASIS_WIDTH * kept_emphasis(points.len());
    for point in thinned(points) {
        scene.marks.push(Mark::point(point, Shape::Round, colour, width));
    }
}

/// How strongly the kept points and their hull are shown, from 0.3 to 1. The more points there are, the smaller the
/// dots and the fainter the hull, so that the foot still shows through.
fn kept_emphasis(point_count: usize) -> f32 {
    const MOST_POINTS_IN_FULL: f32 = 150.0;
    const LEAST_EMPHASIS: f32 = 0.3;
    (MOST_POINTS_IN_FULL / point_count as f32).sqrt().clamp(LEAST_EMPHASIS, 1.0)
}

/// Marks the lowest kept point and the lowest drawn vertex, joins them with one line along the ground and one along
/// `up`, and labels the gap between their heights.
fn add_gap(scene: &mut Scene, cx: &Context, gap: &Gap, up: Vec3) {
    let colours = cx.colours;
    let level_radius = LEVEL_CIRCLE_SHARE * cx.rig.height();
    let level_colour = colours.green.gamma_multiply(LEVEL_CIRCLE_OPACITY);
    scene.marks.extend(Mark::circle(gap.lowest_drawn, up, level_radius, level_colour));
    scene.marks_on_top.extend([
        Mark::line(gap.lowest_drawn, gap.kept_at_drawn_level, colours.green, LEVEL_LINE_WIDTH),
        Mark::line(gap.kept_at_drawn_level, gap.lowest_kept, colours.red, GAP_LINE_WIDTH),
        Mark::point(gap.lowest_drawn, Shape::Ring, colours.green, LOWEST_DRAWN_RING_WIDTH),
        Mark::point(gap.lowest_kept, Shape::Round, colours.red, LOWEST_KEPT_WIDTH),
    ]);

    let which_way = if gap.mm >= LEAST_SIGNED_GAP_MM {
        ", sole too high"
    } else if gap.mm < -LEAST_SIGNED_GAP_MM {
        ", sole too low"
    } else {
        ""
    };
    scene.add_label(gap.lowest_kept, format!("gap {}{which_way}", millimetres(gap.mm.abs())), colours.ink);
}
