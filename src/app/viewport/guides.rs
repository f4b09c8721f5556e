//! The ground grid and the skeleton.

use glam::{Quat, Vec3};

use super::camera::Camera;
use crate::app::context::Context;
use crate::app::scene::{Key, Mark, Scene, Shape};
use crate::app::ui::charts::round_step;
use crate::sole::Ground;

/// Squares of a round size in metres, fading out round what the camera looks at.
pub(super) fn add_grid(scene: &mut Scene, cx: &Context, camera: &Camera) {
    const HALF_LINES: i32 = 12;
    let ground =
        scene.ground.unwrap_or_else(|| Ground::new(Vec3::Y * cx.rig.rest_bounds().min.y.min(f32::MAX), Vec3::Y));
    let metres = round_step(f64::from(camera.distance * cx.rig.metres_per_unit) / 25.0) as f32;
    let (step, world_from_plane) = (metres / cx.rig.metres_per_unit, Quat::from_rotation_arc(Vec3::Y, ground.normal()));
    let middle =
        (world_from_plane.inverse() * camera.target / step).round().with_y(-ground.clearance(Vec3::ZERO) / step);
    let at = |x: i32, z: i32| world_from_plane * (middle + Vec3::new(x as f32, 0.0, z as f32)) * step;
    let mut lines = Vec::new();
    for (line, from) in
        (-HALF_LINES..=HALF_LINES).flat_map(|line| (-HALF_LINES..HALF_LINES).step_by(2).map(move |from| (line, from)))
    {
        let strength = 1.0 - ((line * line + (from + 1) * (from + 1)) as f32 / (HALF_LINES * HALF_LINES) as f32);
        let colour = cx.colours.grid.gamma_multiply(strength.max(0.0));
        lines.extend(
            [
                Mark::line(at(line, from), at(line, from + 2), colour, 1.0),
                Mark::line(at(from, line), at(from + 2, line), colour, 1.0),
            ]
            .into_iter()
            .filter(|_| strength > 0.0),
        );
    }
    scene.marks.splice(..0, lines);
    let size = if metres < 1.0 { format!("{} mm", (metres * 1e6).round() / 1e3) } else { format!("{metres:.0} m") };
    scene.legend.push(Key::Line(cx.colours.grid, format!("Grid, {size} squares")));
}

/// Every bone that is not hidden if `shows_all`, and the highlighted and selected ones in any case.
pub(super) fn add_skeleton(scene: &mut Scene, cx: &Context, shows_all: bool) {
    let skeleton = &cx.rig.skeleton;
    let mut is_highlighted = vec![false; skeleton.nodes.len()];
    scene.highlighted_nodes.iter().chain(&cx.selection.bone()).for_each(|&node| is_highlighted[node] = true);
    let style = |node: usize| match is_highlighted[node] {
        true => Some((cx.colours.selected, 7.0)),
        false => (shows_all && skeleton.nodes[node].is_bone && !cx.selection.hidden_nodes[node])
            .then_some((cx.colours.ink.gamma_multiply(0.75), 4.5)),
    };
    for &node in skeleton.parents_first() {
        let at = scene.pose.position(node);
        if let Some((parent, (colour, width))) = skeleton
            .parent(node)
            .filter(|_| skeleton.nodes[node].is_bone)
            .and_then(|parent| Some((parent, style(parent)?)))
        {
            scene
                .marks_on_top
                .push(Mark { shape: Shape::Wedge, ..Mark::line(scene.pose.position(parent), at, colour, width) });
        }
        scene
            .marks_on_top
            .extend(style(node).map(|(colour, width)| Mark::point(at, Shape::Round, colour, width + 1.0)));
    }
    if is_highlighted.contains(&true) {
        scene.legend.push(Key::Point(Shape::Round, cx.colours.selected, "Selected bones".into()));
    }
}
