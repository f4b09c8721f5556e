//! The nearest triangle to a point, and the first along a ray.

use glam::{DVec3, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::Ray;

/// The weights of the corners at the place on a triangle nearest to `point`. They are never
/// negative and sum to 1, for degenerate triangles too.
pub(crate) fn closest_on_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let [to_a, to_b, to_c] = [a - point, b - point, c - point];
    let areas = DVec3::new(to_b.cross(to_c).dot(normal), to_c.cross(to_a).dot(normal), to_a.cross(to_b).dot(normal));
    let has_area = normal.length_squared() > 1e-20 * (b - a).length_squared() * (c - a).length_squared();
    if has_area && areas.min_element() > 0.0 {
        return areas / areas.element_sum();
    }
    let on_edge = |from: DVec3, to: DVec3| {
        let edge = to - from;
        let along = if edge == DVec3::ZERO { 0.0 } else { (-from.dot(edge) / edge.length_squared()).clamp(0.0, 1.0) };
        ((from + edge * along).length_squared(), along)
    };
    let (ab, bc, ca) = (on_edge(to_a, to_b), on_edge(to_b, to_c), on_edge(to_c, to_a));
    if ab.0 <= bc.0 && ab.0 <= ca.0 {
        DVec3::new(1.0 - ab.1, ab.1, 0.0)
    } else if bc.0 <= ca.0 {
        DVec3::new(0.0, 1.0 - bc.1, bc.1)
    } else {
        DVec3::new(ca.1, 0.0, 1.0 - ca.1)
    }
}

/// The corner weights of the place on a triangle nearest to `point`, and its distance.
pub(crate) fn project_on_triangle(point: Vec3, corners: [Vec3; 3]) -> (Vec3, f32) {
    let weights = closest_on_triangle(point.as_dvec3(), corners.map(|corner| corner.as_dvec3())).as_vec3();
    (weights, point.distance(corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z))
}

/// How far along `direction`, in its lengths, a ray meets a triangle from either side.
pub(crate) fn ray_meets_triangle(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    /// Lets a ray down a shared edge hit one of its triangles.
    const SLACK: f32 = 1e-5;
    let (ab, ac, from_a) = (b - a, c - a, origin - a);
    let (p, q) = (direction.cross(ac), from_a.cross(ab));
    let [u, v, distance] = (Vec3::new(from_a.dot(p), direction.dot(q), ac.dot(q)) / ab.dot(p)).to_array();
    (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance > 0.0).then_some(distance)
}

/// A spatial index over some of a mesh's triangles.
pub(crate) struct TriangleIndex {
    tree: Bvh,
    /// Each leaf's triangle number and corners.
    leaves: Vec<(usize, [Vec3; 3])>,
}

impl TriangleIndex {
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]], chosen: impl IntoIterator<Item = usize>) -> Self {
        let leaves: Vec<_> = chosen.into_iter().map(|t| (t, triangles[t].map(|v| positions[v as usize]))).collect();
        let boxes: Vec<Aabb> =
            leaves.iter().map(|(_, [a, b, c])| Aabb::new(a.min(*b).min(*c), a.max(*b).max(*c))).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), leaves }
    }

    /// The nearest triangle and its distance, if one is nearer than `within`.
    pub fn nearest(&self, point: Vec3, within: f32) -> Option<(usize, f32)> {
        let (leaf, squared) = self.tree.find_best(
            (within * within).min(f32::MAX),
            |node, _| point.distance_squared(point.max(node.mins()).min(node.maxs())),
            |leaf, _| Some(project_on_triangle(point, self.leaves[leaf as usize].1).1.powi(2)),
        )?;
        Some((self.leaves[leaf as usize].0, squared.sqrt()))
    }

    /// The first accepted triangle along a unit ray, and its distance, if that is under `within`.
    pub fn first_hit(
        &self,
        origin: Vec3,
        direction: Vec3,
        within: f32,
        accept: impl Fn(usize) -> bool,
    ) -> Option<(usize, f32)> {
        let (leaf, distance) = self.tree.cast_ray(&Ray::new(origin, direction), within, |leaf, _| {
            let (triangle, corners) = self.leaves[leaf as usize];
            ray_meets_triangle(origin, direction, corners).filter(|_| accept(triangle))
        })?;
        Some((self.leaves[leaf as usize].0, distance))
    }
}
