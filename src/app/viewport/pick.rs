//! What lies under the pointer.

use egui::Rect;
use glam::Vec3;

use super::camera::Camera;
use crate::app::context::Context;
use crate::app::scene::Scene;
use crate::geometry::nearest::ray_meets_triangle;

/// What a click met.
#[derive(Clone, Copy)]
pub(in crate::app) struct Pick {
    pub mesh: usize,
    /// The nearest corner of the triangle, among the draw's own vertices.
    pub vertex: usize,
    /// That vertex's heaviest bone.
    pub node: Option<usize>,
    pub tag: Option<usize>,
}

pub(super) fn pick_bone(cx: &Context, scene: &Scene, camera: &Camera, rect: Rect, at: egui::Pos2) -> Option<usize> {
    const REACH_POINTS: f32 = 7.0;
    let project = camera.projector(rect);
    let distances = cx
        .rig
        .skeleton
        .bones()
        .filter(|&bone| !cx.selection.hidden_nodes[bone])
        .filter_map(|bone| Some((bone, project(scene.pose.position(bone))?.distance(at))));
    distances.filter(|&(_, distance)| distance < REACH_POINTS).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone)
}

pub(super) fn pick_surface(cx: &Context, scene: &Scene, eye: Vec3, ray: Vec3) -> Option<Pick> {
    let triangles = scene.draws.iter().filter(|draw| draw.mesh.is_some()).flat_map(|draw| {
        draw.surface.triangles[draw.triangle_range.clone()].iter().map(move |&corners| (draw, corners))
    });
    let hits = triangles.filter_map(|(draw, corners)| {
        let distance = ray_meets_triangle(eye, ray, corners.map(|vertex| draw.world_position(vertex)))?;
        let away = |&vertex: &u32| draw.world_position(vertex).distance(eye + ray * distance);
        let vertex = corners.into_iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
        let pick = Pick { mesh: draw.mesh?, vertex: vertex as usize, node: draw.dominant_node(vertex), tag: draw.tag };
        pick.node.is_none_or(|node| !cx.selection.hidden_nodes[node]).then_some((distance, pick))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pick)| pick)
}
