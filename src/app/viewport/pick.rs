//! What lies under the pointer.

use egui::Pos2;
use glam::Vec3;

use crate::app::context::Context;
use crate::app::scene::{Draw, Scene};
use crate::geometry::nearest::ray_meets_triangle;

/// In points. A click must be nearer than this to a bone to pick it.
const BONE_PICK_RADIUS: f32 = 7.0;

/// The place on a mesh that a click met.
#[derive(Clone, Copy)]
pub(in crate::app) struct Pick {
    pub mesh: usize,
    /// The nearest corner of the triangle, among the draw's own vertices.
    pub vertex: usize,
    /// That vertex's dominant bone.
    pub node: Option<usize>,
    /// The draw's own [`Draw::tag`].
    pub tag: Option<usize>,
}

/// The unhidden bone nearest the pointer on screen, within [`BONE_PICK_RADIUS`]. `project` puts a world point on
/// screen.
pub(super) fn pick_bone(
    cx: &Context,
    scene: &Scene,
    project: impl Fn(Vec3) -> Option<Pos2>,
    pointer: Pos2,
) -> Option<usize> {
    let mut nearest_bone = None;
    let mut nearest_distance = BONE_PICK_RADIUS;
    for bone in cx.rig.skeleton.bones() {
        if cx.selection.hidden_nodes[bone] {
            continue;
        }
        let Some(on_screen) = project(scene.pose.position(bone)) else {
            continue;
        };

        let distance = on_screen.distance(pointer);
        if distance < nearest_distance {
            nearest_bone = Some(bone);
            nearest_distance = distance;
        }
    }
    nearest_bone
}

/// Where a ray meets a triangle.
struct Hit {
    /// Along the ray, in multiples of its direction.
    distance: f32,
    /// The triangle's nearest corner.
    vertex: u32,
}

/// The first place where a ray meets one of the rig's meshes. A hit is ignored if the dominant bone of its nearest
/// vertex is hidden.
pub(super) fn pick_surface(cx: &Context, scene: &Scene, eye: Vec3, direction: Vec3) -> Option<Pick> {
    let mut nearest_pick = None;
    let mut nearest_distance = f32::INFINITY;
    for draw in &scene.draws {
        let Some(mesh) = draw.mesh else {
            continue;
        };
        for &corners in &draw.surface.triangles[draw.triangle_range.clone()] {
            let Some(hit) = hit_triangle(draw, corners, eye, direction) else {
                continue;
            };

            let node = draw.dominant_node(hit.vertex);
            let is_hidden = node.is_some_and(|node| cx.selection.hidden_nodes[node]);
            if !is_hidden && hit.distance < nearest_distance {
                nearest_pick = Some(Pick { mesh, vertex: hit.vertex as usize, node, tag: draw.tag });
                nearest_distance = hit.distance;
            }
        }
    }
    nearest_pick
}

/// Where the ray meets the posed triangle with these vertices, if it does.
fn hit_triangle(draw: &Draw, corners: [u32; 3], eye: Vec3, direction: Vec3) -> Option<Hit> {
    let triangle = corners.map(|vertex| draw.world_position(vertex));
    let distance = ray_meets_triangle(eye, direction, triangle)?;

    let point = eye + direction * distance;
    let corner_distances = triangle.map(|corner| corner.distance(point));
    let nearest_corner = (0..3).min_by(|&a, &b| corner_distances[a].total_cmp(&corner_distances[b]))?;
    Some(Hit { distance, vertex: corners[nearest_corner] })
}
