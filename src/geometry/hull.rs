//! Convex hulls by Quickhull on exact orientation tests, so flat and repeated input needs no epsilon.
//!
//! 1. Seek a first tetrahedron of points that lie far apart. Where there is none, the hull is a point,
//!    a segment or a flat polygon.
//! 2. Give each point that lies outside to one face that it is above.
//! 3. Take a face's highest point as an apex. Remove the faces that the apex sees, close the hole with a
//!    cone of new faces from the horizon to the apex, and give the removed faces' points to the new ones.
//! 4. Repeat until no face has a point above it.
//!
//! A point is **above** a face, and **sees** it, when it lies on the face's outer side. The **horizon** is the loop
//! of edges between the faces that the apex sees and those that it does not.

use std::cmp::Ordering;

use glam::{DVec3, Vec3};
use robust::{Coord, Coord3D, orient2d, orient3d};
use rustc_hash::FxHashMap;

/// A hull, as indices into the points that it was built from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hull {
    /// The hull's corners, in ascending order.
    pub vertices: Vec<u32>,
    /// Outward for a solid hull, a fan for a flat one, and none for a segment or a point.
    pub triangles: Vec<[u32; 3]>,
}

impl Hull {
    fn new(mut vertices: Vec<u32>, triangles: Vec<[u32; 3]>) -> Self {
        vertices.sort_unstable();
        vertices.dedup();
        Self { vertices, triangles }
    }
}

/// The convex hull of any points, which may be flat, collinear, repeated or none.
pub(crate) fn convex_hull(points: &[Vec3]) -> Hull {
    if points.is_empty() {
        return Hull::default();
    }
    let points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
    let at = |index: u32| points[index as usize];

    // The first tetrahedron is `a, b, c, d`: each corner is the farthest from the point, line or plane of the
    // corners before it.
    let a = farthest_by(&points, |index| at(index).distance_squared(points[0])).unwrap_or(0);
    let Some(b) = farthest_by(&points, |index| at(index).distance_squared(at(a))) else {
        return Hull::new(vec![a], Vec::new());
    };
    let segment = || Hull::new(vec![a, b], Vec::new());

    let normal_with = |index: u32| (at(b) - at(a)).cross(at(index) - at(a));
    let Some(c) = farthest_by(&points, |index| normal_with(index).length_squared()) else {
        return segment();
    };

    let height_of = |index: u32| height_above(&points, [a, b, c], index);
    // With no point off the plane, the hull is flat, and is seen along the axis nearest to the plane's normal.
    // Otherwise the base is wound so that `d` lies below it.
    let triangles = match farthest_by(&points, |index| height_of(index).abs()) {
        None => flat_hull(&points, normal_with(c).abs().max_position()),
        Some(d) if height_of(d) > 0.0 => solid_hull(&points, [b, a, c, d]),
        Some(d) => solid_hull(&points, [a, b, c, d]),
    };
    if triangles.is_empty() { segment() } else { Hull::new(triangles.concat(), triangles) }
}

/// The index of the point with the greatest `distance`; the first, if several tie. None if no distance is over zero.
fn farthest_by(points: &[DVec3], distance: impl Fn(u32) -> f64) -> Option<u32> {
    let mut farthest = None;
    let mut greatest = 0.0;
    for index in 0..points.len() as u32 {
        let own = distance(index);
        if own > greatest {
            farthest = Some(index);
            greatest = own;
        }
    }
    farthest
}

/// The height of `point` over a triangle's plane, times twice the triangle's area. It is positive on the side from
/// which the corners run anticlockwise, and its sign is exact.
fn height_above(points: &[DVec3], [a, b, c]: [u32; 3], point: u32) -> f64 {
    let coordinates = |index: u32| {
        let DVec3 { x, y, z } = points[index as usize];
        Coord3D { x, y, z }
    };
    -orient3d(coordinates(a), coordinates(b), coordinates(c), coordinates(point))
}

/// The hull of points in one plane, as a fan: Andrew's monotone chain, seen along `dropped_axis`.
fn flat_hull(points: &[DVec3], dropped_axis: usize) -> Vec<[u32; 3]> {
    // Adding zero makes a negative zero sort with the positive one.
    let flatten =
        |point: &DVec3| Coord { x: point[(dropped_axis + 1) % 3] + 0.0, y: point[(dropped_axis + 2) % 3] + 0.0 };
    let flat: Vec<Coord<f64>> = points.iter().map(flatten).collect();

    let mut order: Vec<u32> = (0..points.len() as u32).collect();
    order.sort_by(|&a, &b| left_to_right(flat[a as usize], flat[b as usize]));
    let lower_chain = convex_chain(&flat, &order);
    order.reverse();
    let upper_chain = convex_chain(&flat, &order);

    let outline = [lower_chain, upper_chain].concat();
    (2..outline.len()).map(|corner| [outline[0], outline[corner - 1], outline[corner]]).collect()
}

fn left_to_right(a: Coord<f64>, b: Coord<f64>) -> Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

/// One side of a flat hull: the points of `order` at which the outline turns left. The last point is left out,
/// because the other side starts with it.
fn convex_chain(flat: &[Coord<f64>], order: &[u32]) -> Vec<u32> {
    let mut chain: Vec<u32> = Vec::new();
    for &next in order {
        while let [.., before, last] = chain[..]
            && orient2d(flat[before as usize], flat[last as usize], flat[next as usize]) <= 0.0
        {
            chain.pop();
        }
        chain.push(next);
    }
    chain.pop();
    chain
}

/// Grows a hull from a first tetrahedron, and returns its outward triangles. The tetrahedron's last corner must lie
/// below the face of its first three.
fn solid_hull(points: &[DVec3], tetrahedron: [u32; 4]) -> Vec<[u32; 3]> {
    let mut hull = Quickhull::new(points, tetrahedron);

    // New faces join the end of the list, so one pass visits them all.
    let mut face = 0;
    while face < hull.faces.len() {
        if let Some(apex) = hull.highest_above(face) {
            hull.add_apex(apex, face);
        }
        face += 1;
    }
    hull.faces.iter().filter(|face| !face.is_removed).map(|face| face.corners).collect()
}

struct Face {
    corners: [u32; 3],
    /// `neighbours[k]` lies across the edge from corner `k` to the next.
    neighbours: [usize; 3],
    /// The points that were given to this face. They all lie above it.
    outside: Vec<u32>,
    is_removed: bool,
}

impl Face {
    fn new(corners: [u32; 3], neighbours: [usize; 3]) -> Self {
        Self { corners, neighbours, outside: Vec::new(), is_removed: false }
    }
}

/// A solid hull as it grows.
struct Quickhull<'a> {
    points: &'a [DVec3],
    faces: Vec<Face>,

    // The fields below are scratch space for one apex, reused to save allocations.
    /// Removed faces whose neighbours are still to be looked at.
    pending: Vec<usize>,
    /// The points of the removed faces.
    orphans: Vec<u32>,
    /// For each vertex of the horizon, the new face whose first corner it is.
    cone_face_from: FxHashMap<u32, usize>,
}

impl<'a> Quickhull<'a> {
    /// Starts with the tetrahedron's four faces, and gives each point outside it to a face.
    fn new(points: &'a [DVec3], [a, b, c, d]: [u32; 4]) -> Self {
        // Each face's corners, and then the indices in this list of the faces across its three edges.
        let mut faces = vec![
            Face::new([a, b, c], [1, 2, 3]),
            Face::new([b, a, d], [0, 3, 2]),
            Face::new([c, b, d], [0, 1, 3]),
            Face::new([a, c, d], [0, 2, 1]),
        ];
        for point in 0..points.len() as u32 {
            give_to_face_below(points, &mut faces, point);
        }
        Self { points, faces, pending: Vec::new(), orphans: Vec::new(), cone_face_from: FxHashMap::default() }
    }

    /// The highest of the points that a face was given; the last, if several tie. None if it has no points.
    fn highest_above(&self, face: usize) -> Option<u32> {
        let Face { corners, outside, .. } = &self.faces[face];
        let heights = outside.iter().map(|&point| (point, height_above(self.points, *corners, point)));
        let (highest, _) = heights.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
        Some(highest)
    }

    /// Grows the hull to `apex`, which lies above `seen_face`.
    fn add_apex(&mut self, apex: u32, seen_face: usize) {
        let first_cone_face = self.faces.len();
        self.replace_seen_faces(apex, seen_face);
        self.link_cone(first_cone_face);

        for point in self.orphans.drain(..) {
            if point != apex {
                give_to_face_below(self.points, &mut self.faces[first_cone_face..], point);
            }
        }
    }

    /// Spreads from `seen_face` over the faces that the apex sees, and removes them. Each edge where
    /// that stops is on the horizon, and gets a face of the cone.
    fn replace_seen_faces(&mut self, apex: u32, seen_face: usize) {
        self.remove(seen_face);
        while let Some(removed) = self.pending.pop() {
            self.orphans.extend(std::mem::take(&mut self.faces[removed].outside));

            for edge in 0..3 {
                let neighbour = self.faces[removed].neighbours[edge];
                if self.faces[neighbour].is_removed {
                    continue;
                }
                if height_above(self.points, self.faces[neighbour].corners, apex) > 0.0 {
                    self.remove(neighbour);
                } else {
                    let corners = self.faces[removed].corners;
                    self.add_cone_face([corners[edge], corners[(edge + 1) % 3]], apex, neighbour);
                }
            }
        }
    }

    /// Marks a face as removed, and queues it so that its neighbours are looked at.
    fn remove(&mut self, face: usize) {
        self.faces[face].is_removed = true;
        self.pending.push(face);
    }

    /// Adds the face between an edge of the horizon and the apex, and links it to `kept_face` across that edge.
    fn add_cone_face(&mut self, [from, to]: [u32; 2], apex: u32, kept_face: usize) {
        let cone_face = self.faces.len();

        // The kept face runs along the shared edge the other way, so its edge starts at `to`.
        let kept = &mut self.faces[kept_face];
        if let Some(edge) = kept.corners.iter().position(|&corner| corner == to) {
            kept.neighbours[edge] = cone_face;
        }

        // The other two neighbours are not known yet. The face's own index stands in until `link_cone` sets them.
        self.faces.push(Face::new([from, to, apex], [kept_face, cone_face, cone_face]));
        self.cone_face_from.insert(from, cone_face);
    }

    /// Links each face of the cone with the one that follows it round the horizon.
    fn link_cone(&mut self, first_cone_face: usize) {
        for face in first_cone_face..self.faces.len() {
            let [_, horizon_end, _] = self.faces[face].corners;
            let following = self.cone_face_from[&horizon_end];
            // A cone face is `[from, to, apex]`: edge 1 runs up to the apex, and edge 2 comes down from it.
            self.faces[face].neighbours[1] = following;
            self.faces[following].neighbours[2] = face;
        }
        self.cone_face_from.clear();
    }
}

/// Gives a point to the first of `faces` that it lies above. A point above none is inside the hull.
fn give_to_face_below(points: &[DVec3], faces: &mut [Face], point: u32) {
    if let Some(face) = faces.iter_mut().find(|face| height_above(points, face.corners, point) > 0.0) {
        face.outside.push(point);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Points one unit apart, with `x` running fastest.
    fn lattice(count_x: u32, count_y: u32, count_z: u32) -> Vec<Vec3> {
        let mut points = Vec::new();
        for z in 0..count_z {
            for y in 0..count_y {
                for x in 0..count_x {
                    points.push(Vec3::new(x as f32, y as f32, z as f32));
                }
            }
        }
        points
    }

    /// The sum of the signed volumes of the tetrahedra between the origin and each triangle.
    fn enclosed_volume(points: &[Vec3], triangles: &[[u32; 3]]) -> f32 {
        let mut six_volumes = 0.0;
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            six_volumes += a.dot(b.cross(c));
        }
        six_volumes / 6.0
    }

    #[test]
    fn a_lattice_hull_encloses_its_volume() {
        let each_point_twice = lattice(4, 5, 6).repeat(2);

        let hull = convex_hull(&each_point_twice);

        // A lattice of 4 by 5 by 6 points spans 3 by 4 by 5 units.
        assert_eq!(enclosed_volume(&each_point_twice, &hull.triangles), 3.0 * 4.0 * 5.0);
    }

    #[test]
    fn flat_collinear_and_single_sets_keep_only_their_corners() {
        let square = lattice(3, 1, 3);
        let line = lattice(1, 5, 1);
        let repeated_point = [Vec3::ONE; 3];

        assert_eq!(convex_hull(&square).vertices, [0, 2, 6, 8]);
        assert_eq!(convex_hull(&line).vertices, [0, 4]);
        assert_eq!(convex_hull(&repeated_point).vertices, [0]);
    }

    #[test]
    fn every_point_of_a_sphere_is_a_vertex_and_no_inner_one() {
        const COUNT: u32 = 300;
        let mut random = fastrand::Rng::with_seed(1);
        let mut on_sphere = Vec::new();
        for _ in 0..COUNT {
            let in_cube = Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
            on_sphere.push(in_cube.normalize());
        }
        let inner: Vec<Vec3> = on_sphere.iter().map(|&point| point * 0.5).collect();

        let hull = convex_hull(&[on_sphere, inner].concat());

        assert_eq!(hull.vertices, (0..COUNT).collect::<Vec<u32>>());
    }
}
