//! What lies under the pointer.

use egui::Pos2;
use glam::Vec3;

use super::camera::Ray;
use super::pointer::share_along;
use super::skeleton::limbs;
use crate::app::context::Context;
use crate::app::scene::{Draw, Scene};
use crate::geometry::nearest::ray_meets_triangle;

/// In points. The pointer must be nearer than this to a bone to pick it.
const BONE_PICK_RADIUS: f32 = 7.0;

/// The place on a mesh that a ray met.
#[derive(Clone, Copy)]
pub(in crate::app) struct Pick {
    pub mesh: usize,
    /// In the world.
    pub position: Vec3,
    /// The nearest corner of the triangle, among the draw's own vertices.
    pub vertex: usize,
    /// That vertex's dominant bone.
    pub node: Option<usize>,
    /// The draw's own [`Draw::tag`].
    pub tag: Option<usize>,
}

/// The unhidden bone nearest the pointer on screen, within [`BONE_PICK_RADIUS`]: by its joint, or else by its limb.
/// `project` puts a world point on screen.
pub(super) fn pick_bone(
    cx: &Context,
    scene: &Scene,
    project: impl Fn(Vec3) -> Option<Pos2>,
    pointer: Pos2,
) -> Option<usize> {
    let distance_to_line = |from: usize, to: usize| {
        let start = project(scene.pose.position(from))?;
        let end = project(scene.pose.position(to))?;
        Some(pointer.distance(start.lerp(end, share_along([start, end], pointer))))
    };

    let joints = cx.rig.skeleton.bones().map(|bone| (bone, distance_to_line(bone, bone)));
    let limbs = limbs(&cx.rig.skeleton).filter(|limb| cx.rig.skeleton.nodes[limb.node].is_bone);
    let limbs = limbs.map(|limb| (limb.node, distance_to_line(limb.node, limb.child)));
    nearest_in_reach(cx, joints).or_else(|| nearest_in_reach(cx, limbs))
}

/// Of some bones with their distances on screen, the nearest that is not hidden.
fn nearest_in_reach(cx: &Context, bones: impl Iterator<Item = (usize, Option<f32>)>) -> Option<usize> {
    let mut nearest_bone = None;
    let mut nearest_distance = BONE_PICK_RADIUS;
    for (bone, distance) in bones {
        if let Some(distance) = distance
            && distance < nearest_distance
            && !cx.selection.hidden_nodes[bone]
        {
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
    position: Vec3,
    /// The triangle's nearest corner.
    vertex: u32,
}

/// The first place where a ray meets one of the rig's meshes. A hit is ignored if the dominant bone of its nearest
/// vertex is hidden.
pub(super) fn pick_surface(draws: &[Draw], hidden_nodes: &[bool], ray: Ray) -> Option<Pick> {
    let mut nearest_pick = None;
    let mut nearest_distance = f32::INFINITY;
    for draw in draws {
        let Some(mesh) = draw.mesh else {
            continue;
        };
        for &corners in &draw.surface.triangles[draw.triangle_range.clone()] {
            let Some(hit) = hit_triangle(draw, corners, ray) else {
                continue;
            };

            let node = draw.dominant_node(hit.vertex);
            let is_hidden = node.is_some_and(|node| hidden_nodes[node]);
            if !is_hidden && hit.distance < nearest_distance {
                let vertex = hit.vertex as usize;
                nearest_pick = Some(Pick { mesh, position: hit.position, vertex, node, tag: draw.tag });
                nearest_distance = hit.distance;
            }
        }
    }
    nearest_pick
}

/// Where the ray meets the posed triangle with these vertices, if it does.
fn hit_triangle(draw: &Draw, corners: [u32; 3], ray: Ray) -> Option<Hit> {
    let triangle = corners.map(|vertex| draw.world_position(vertex));
    let distance = ray_meets_triangle(ray.origin, ray.direction, triangle)?;

    let position = ray.origin + ray.direction * distance;
    let corner_distances = triangle.map(|corner| corner.distance(position));
    let nearest_corner = (0..3).min_by(|&a, &b| corner_distances[a].total_cmp(&corner_distances[b]))?;
    Some(Hit { distance, position, vertex: corners[nearest_corner] })
}
