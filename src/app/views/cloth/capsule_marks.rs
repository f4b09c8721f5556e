//! Draws the capsules, and finds the one under a click.

use std::f32::consts::PI;

use egui::Color32;
use glam::Vec3;

use super::results::ShownFrame;
use crate::app::scene::{LegendEntry, Mark, Scene};
use crate::app::ui::theme::Colours;
use crate::app::viewport::Pointer;
use crate::cloth::SimSettings;
use crate::geometry::segment::distance_to_segment;

/// In points.
const LINE_WIDTH: f32 = 1.0;
const SELECTED_LINE_WIDTH: f32 = 2.0;
/// How many lines make the half circle over an end.
const ARC_LINE_COUNT: usize = 10;

/// A capsule in the world, as the shown frame poses it.
struct Placed {
    node: usize,
    ends: [Vec3; 2],
    radius: f32,
    is_on: bool,
}

fn placed_capsules(shown: &ShownFrame, physics: &SimSettings) -> Vec<Placed> {
    let study = shown.binding.study();
    let mut placed = Vec::new();
    for fitted in study.fitted_capsules() {
        let edit = fitted.edit_in(study.rig(), physics);
        let capsule = fitted.resized(&edit);
        placed.push(Placed {
            node: capsule.node,
            ends: capsule.ends_in(&shown.pose),
            radius: capsule.radius * shown.frame.actor_scaling.of_pose,
            is_on: edit.is_on && physics.collides,
        });
    }
    placed
}

/// Draws each capsule over the scene. `selected` is a capsule's bone.
pub(super) fn add_capsules(
    scene: &mut Scene,
    shown: &ShownFrame,
    physics: &SimSettings,
    selected: Option<usize>,
    colours: &Colours,
) {
    let capsules = placed_capsules(shown, physics);
    for capsule in &capsules {
        if Some(capsule.node) == selected {
            scene.marks_on_top.extend(outline(capsule, colours.selected, SELECTED_LINE_WIDTH));
        } else {
            let colour = if capsule.is_on { colours.purple } else { colours.faint };
            scene.marks_on_top.extend(outline(capsule, colour.gamma_multiply(0.6), LINE_WIDTH));
        }
    }

    scene.legend.push(LegendEntry::line(colours.purple, "Capsules"));
    if capsules.iter().any(|capsule| !capsule.is_on) {
        scene.legend.push(LegendEntry::line(colours.faint, "Capsules that are off"));
    }
    if capsules.iter().any(|capsule| Some(capsule.node) == selected) {
        scene.legend.push(LegendEntry::line(colours.selected, "Selected capsule"));
    }
}

/// A circle at either end, and two loops that run along the capsule and over its ends.
fn outline(capsule: &Placed, colour: Color32, width: f32) -> Vec<Mark> {
    let Placed { ends: [from, to], radius, .. } = *capsule;
    let axis = (to - from).normalize_or(Vec3::Y);
    let mut marks: Vec<Mark> =
        Mark::circle(from, axis, radius, colour).chain(Mark::circle(to, axis, radius, colour)).collect();

    let (side, front) = axis.any_orthonormal_pair();
    for outward in [side, front] {
        let mut points = Vec::new();
        for (centre, sign) in [(to, 1.0), (from, -1.0)] {
            for step in 0..=ARC_LINE_COUNT {
                let (sine, cosine) = (PI * step as f32 / ARC_LINE_COUNT as f32).sin_cos();
                points.push(centre + (outward * cosine + axis * sine) * radius * sign);
            }
        }
        points.push(points[0]);
        marks.extend(points.windows(2).map(|pair| Mark::line(pair[0], pair[1], colour, width)));
    }
    marks
}

/// The bone of the capsule under the pointer. Where several overlap, it is the one that the pointer is most inside.
pub(super) fn capsule_under(pointer: &Pointer, shown: &ShownFrame, physics: &SimSettings) -> Option<usize> {
    let ray = pointer.ray_through(pointer.position?);
    let direction = ray.direction.normalize();

    let mut best = None;
    let mut least_share_of_radius = 1.0;
    for capsule in placed_capsules(shown, physics) {
        // Seen along the ray, the ray is a point.
        let flattened_ends = capsule.ends.map(|end| (end - ray.origin).reject_from_normalized(direction));
        let share_of_radius = distance_to_segment(Vec3::ZERO, flattened_ends) / capsule.radius;
        if share_of_radius < least_share_of_radius {
            best = Some(capsule.node);
            least_share_of_radius = share_of_radius;
        }
    }
    best
}
