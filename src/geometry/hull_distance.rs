//! The distance from a target to the convex hull of some points, by GJK (Gilbert, Johnson and Keerthi).
//!
//! The search keeps a simplex of at most four of the points, and repeats two steps:
//!
//! 1. Find the **place**, the spot in the simplex nearest to the target. Keep only the corners that it is a blend of.
//! 2. Add the point that lies farthest from there toward the target.
//!
//! It ends when no point lies any farther that way. No hull is built, so flat, collinear and repeated
//! points need no special case.

use glam::DVec3;

use super::nearest::nearest_corner_weights;

/// GJK on a polytope ends in a handful of steps; this only bounds the loop.
const MOST_STEPS: usize = 200;

/// The search ends when a step could shorten the distance by no more than this share of it, which is only rounding.
const LEAST_GAIN: f64 = 1e-12;

/// A blend of corners has landed on the target when it misses by under 1e-10 of a corner's distance.
const LANDING_TOLERANCE_SQUARED: f64 = 1e-20;

/// A point, a segment, a triangle or a tetrahedron, as indices into the points. The default is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Simplex {
    indices: [u32; 4],
    len: usize,
}

impl Simplex {
    /// The simplex of one point.
    pub fn single(index: u32) -> Self {
        Self::default().with(index)
    }

    pub fn indices(&self) -> &[u32] {
        &self.indices[..self.len]
    }

    pub fn contains(&self, index: u32) -> bool {
        self.indices().contains(&index)
    }

    pub fn without(self, index: u32) -> Self {
        self.indices().iter().copied().filter(|&corner| corner != index).collect()
    }

    fn with(mut self, index: u32) -> Self {
        debug_assert!(self.len < 4, "a simplex has at most four corners");
        self.indices[self.len] = index;
        self.len += 1;
        self
    }
}

impl FromIterator<u32> for Simplex {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        let mut simplex = Self::default();
        for index in indices {
            simplex = simplex.with(index);
        }
        simplex
    }
}

/// The place in a simplex that is nearest to the target.
#[derive(Clone, Copy)]
struct NearestPlace {
    /// From the target to the place.
    offset: DVec3,
    /// Only those corners that the place is a blend of.
    simplex: Simplex,
}

/// The distance from `target` to the hull of those `points` that `support` can return; `support`
/// gives the index of the one farthest along a direction.
///
/// The search starts from `simplex`, which may be empty, and overwrites it with the simplex that holds the
/// nearest place found. The result is the distance to a real place in the hull, so it never understates. It is
/// exact to rounding when over `near_enough`; at or under `near_enough` the search stops early.
pub(crate) fn distance_to_hull(
    target: DVec3,
    points: &[DVec3],
    support: impl Fn(DVec3) -> u32,
    simplex: &mut Simplex,
    near_enough: f64,
) -> f64 {
    if simplex.len == 0 {
        // Any point will do as a start, so the direction is arbitrary.
        *simplex = Simplex::single(support(DVec3::Y));
    }
    let mut nearest = nearest_in_simplex(target, points, *simplex);

    for _ in 0..MOST_STEPS {
        let distance_squared = nearest.offset.length_squared();
        if distance_squared <= near_enough * near_enough {
            break;
        }

        let toward_target = -nearest.offset / distance_squared.sqrt();
        let next = support(toward_target);
        if nearest.simplex.contains(next) {
            break;
        }
        // How much farther toward the target the new point lies, times the distance.
        let gain = distance_squared - nearest.offset.dot(points[next as usize] - target);
        if gain <= LEAST_GAIN * distance_squared {
            break;
        }

        let nearer = nearest_in_simplex(target, points, nearest.simplex.with(next));
        if nearer.offset.length_squared() >= distance_squared {
            break;
        }
        nearest = nearer;
    }

    *simplex = nearest.simplex;
    nearest.offset.length()
}

fn nearest_in_simplex(target: DVec3, points: &[DVec3], simplex: Simplex) -> NearestPlace {
    debug_assert!(simplex.len > 0, "an empty simplex has no nearest place");
    let [a, b, c, _] = simplex.indices;
    match simplex.len {
        1 => NearestPlace { offset: points[a as usize] - target, simplex },
        // A segment is a triangle with a repeated corner.
        2 => nearest_in_triangle(target, points, [a, b, b]),
        3 => nearest_in_triangle(target, points, [a, b, c]),
        _ => nearest_in_tetrahedron(target, points, simplex),
    }
}

fn nearest_in_triangle(target: DVec3, points: &[DVec3], corners: [u32; 3]) -> NearestPlace {
    let [a, b, c] = corners.map(|corner| points[corner as usize] - target);
    let weights = nearest_corner_weights(DVec3::ZERO, [a, b, c]);

    let mut simplex = Simplex::default();
    for (corner, weight) in corners.into_iter().zip(weights.to_array()) {
        if weight > 0.0 && !simplex.contains(corner) {
            simplex = simplex.with(corner);
        }
    }
    NearestPlace { offset: a * weights.x + b * weights.y + c * weights.z, simplex }
}

fn nearest_in_tetrahedron(target: DVec3, points: &[DVec3], simplex: Simplex) -> NearestPlace {
    let from_target = simplex.indices.map(|corner| points[corner as usize] - target);
    if encloses_origin(from_target) {
        return NearestPlace { offset: DVec3::ZERO, simplex };
    }

    let [a, b, c, d] = simplex.indices;
    let mut nearest = nearest_in_triangle(target, points, [a, b, c]);
    for face in [[a, b, d], [a, c, d], [b, c, d]] {
        let on_face = nearest_in_triangle(target, points, face);
        if on_face.offset.length_squared() < nearest.offset.length_squared() {
            nearest = on_face;
        }
    }
    nearest
}

/// Whether the origin lies inside a tetrahedron.
fn encloses_origin([a, b, c, d]: [DVec3; 4]) -> bool {
    // Each corner's weight is the signed volume between the origin and the face opposite.
    let volumes = [b.dot(c.cross(d)), -a.dot(c.cross(d)), a.dot(b.cross(d)), -a.dot(b.cross(c))];
    let total: f64 = volumes.iter().sum();
    // The origin is inside when all four weights have the sign of their total.
    let signs_agree = volumes.iter().all(|volume| volume * total > 0.0);

    // In a flat tetrahedron the signs are noise, so the blend must also land on the origin.
    let blend = (a * volumes[0] + b * volumes[1] + c * volumes[2] + d * volumes[3]) / total;
    signs_agree && blend.length_squared() <= LANDING_TOLERANCE_SQUARED * a.length_squared()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit_cube() -> Vec<DVec3> {
        let mut corners = Vec::new();
        for z in [0.0, 1.0] {
            for y in [0.0, 1.0] {
                for x in [0.0, 1.0] {
                    corners.push(DVec3::new(x, y, z));
                }
            }
        }
        corners
    }

    fn farthest_along(points: &[DVec3], direction: DVec3) -> u32 {
        let reach = |index: u32| points[index as usize].dot(direction);
        (0..points.len() as u32).max_by(|&a, &b| reach(a).total_cmp(&reach(b))).unwrap()
    }

    #[test]
    fn distances_to_a_cube_are_those_of_pythagoras() {
        let cube = unit_cube();
        let support = |direction: DVec3| farthest_along(&cube, direction);
        let over_a_face = DVec3::new(0.3, 0.4, 3.0);
        let past_an_edge = DVec3::new(4.0, 5.0, 0.5);
        let past_a_corner = DVec3::new(2.0, 3.0, 3.0);
        let inside = DVec3::new(0.3, 0.6, 0.2);

        // The offsets from the cube are (0, 0, 2), (3, 4, 0) and (1, 2, 2), of lengths 2, 5 and 3.
        for (target, expected) in [(over_a_face, 2.0), (past_an_edge, 5.0), (past_a_corner, 3.0), (inside, 0.0)] {
            let distance = distance_to_hull(target, &cube, support, &mut Simplex::default(), 0.0);
            assert!((distance - expected).abs() < 1e-12, "{target:?}: {distance}");
        }
    }
}
