//! Cuts a polygon into triangles by clipping ears, so that a concave one keeps its outline.
//!
//! An ear is a triangle of three neighbouring corners that can be cut off the polygon. Its tip is the middle corner.

use glam::Vec3;

/// Ear clipping is cubic at worst; larger polygons are fanned.
const MOST_CLIPPED_CORNERS: usize = 64;

/// Triangles that index `outline`. A convex polygon becomes a fan from its first corner, and so does whatever is left
/// when no ear can be found.
pub(super) fn triangulate(outline: &[Vec3]) -> Vec<[usize; 3]> {
    let mut polygon = Polygon::new(outline);
    let mut triangles = Vec::new();

    while (4..=MOST_CLIPPED_CORNERS).contains(&polygon.ring.len()) {
        let Some(tip) = polygon.find_ear() else {
            break;
        };
        triangles.push(polygon.triangle_at(tip));
        polygon.ring.remove(tip);
    }

    let ring = &polygon.ring;
    for index in 2..ring.len() {
        triangles.push([ring[0], ring[index - 1], ring[index]]);
    }
    triangles
}

struct Polygon<'a> {
    outline: &'a [Vec3],
    /// The side from which the outline runs anticlockwise. It is not of unit length.
    normal: Vec3,
    /// The corners that are not clipped yet, as indices into `outline`.
    ring: Vec<usize>,
}

impl<'a> Polygon<'a> {
    fn new(outline: &'a [Vec3]) -> Self {
        let mut normal = Vec3::ZERO;
        for index in 2..outline.len() {
            normal += (outline[index - 1] - outline[0]).cross(outline[index] - outline[0]);
        }
        Self { outline, normal, ring: (0..outline.len()).collect() }
    }

    /// The index in `ring` of an ear's tip. The first corner is tried last, so a convex polygon becomes a fan from
    /// it.
    fn find_ear(&self) -> Option<usize> {
        let mut ring_indices = (1..self.ring.len()).chain([0]);
        ring_indices.find(|&ring_index| self.is_ear(self.triangle_at(ring_index)))
    }

    /// The corner at this index in `ring`, between its two neighbours.
    fn triangle_at(&self, ring_index: usize) -> [usize; 3] {
        let count = self.ring.len();
        [self.ring[(ring_index + count - 1) % count], self.ring[ring_index], self.ring[(ring_index + 1) % count]]
    }

    /// Whether the tip is convex, and no other corner is inside the triangle or on the edge that would cut it off.
    fn is_ear(&self, [previous, tip, next]: [usize; 3]) -> bool {
        let is_inside = |corner: usize| {
            self.turns_left(previous, tip, corner)
                && self.turns_left(tip, next, corner)
                && !self.turns_left(previous, next, corner)
        };
        let mut other_corners = self.ring.iter().copied().filter(|&corner| corner != previous && corner != next);
        self.turns_left(previous, tip, next) && !other_corners.any(is_inside)
    }

    /// Whether the way from `a` through `b` to `c` turns left, seen from the normal's side.
    fn turns_left(&self, a: usize, b: usize, c: usize) -> bool {
        let turn = (self.outline[b] - self.outline[a]).cross(self.outline[c] - self.outline[a]);
        turn.dot(self.normal) > 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_keeps_its_area() {
        // A triangle of area 6, with a notch of area 2 in its base.
        let dart = [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 3.0]].map(|[x, y]| Vec3::new(x, y, 0.0));

        let mut area = 0.0;
        for [a, b, c] in triangulate(&dart) {
            area += (dart[b] - dart[a]).cross(dart[c] - dart[a]).length() / 2.0;
        }

        assert_eq!(area, 6.0 - 2.0);
    }
}
