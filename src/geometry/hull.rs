//! Convex hulls by Quickhull on exact orientation tests, so flat and repeated input needs no epsilon.

use glam::{DVec3, Vec3};
use robust::{Coord, Coord3D, orient2d, orient3d};
use rustc_hash::FxHashMap;

/// A hull, as indices into the points that it was built from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hull {
    /// Ascending.
    pub vertices: Vec<u32>,
    /// Outward for a solid hull, a fan for a flat one, and none for a segment or a point.
    pub triangles: Vec<[u32; 3]>,
}

struct Face {
    corners: [u32; 3],
    /// `neighbours[k]` lies across the edge from corner `k` to the next.
    neighbours: [usize; 3],
    outside: Vec<u32>,
    alive: bool,
}

/// Positive when `point` is on the side from which the corners run anticlockwise. The sign is exact.
fn height_above(points: &[DVec3], corners: [u32; 3], point: u32) -> f64 {
    let [a, b, c, d] = [corners[0], corners[1], corners[2], point].map(|i| points[i as usize]).map(|p| Coord3D {
        x: p.x,
        y: p.y,
        z: p.z,
    });
    -orient3d(a, b, c, d)
}

pub(crate) fn convex_hull(points: &[Vec3]) -> Hull {
    let points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
    let Some(&any) = points.first() else { return Hull::default() };
    let farthest = |measure: &dyn Fn(u32) -> f64| {
        (0..points.len() as u32)
            .map(|i| (i, measure(i)))
            .fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
    };
    let at = |i: u32| points[i as usize];
    let (a, _) = farthest(&|i| at(i).distance_squared(any));
    let (b, length) = farthest(&|i| at(i).distance_squared(at(a)));
    let normal_with = |i: u32| (at(b) - at(a)).cross(at(i) - at(a));
    let (c, area) = farthest(&|i| normal_with(i).length_squared());
    let (d, volume) = farthest(&|i| height_above(&points, [a, b, c], i).abs());
    let triangles = match () {
        () if length == 0.0 => return Hull { vertices: vec![a], triangles: Vec::new() },
        () if area == 0.0 => Vec::new(),
        () if volume == 0.0 => flat_hull(&points, normal_with(c).abs().max_position()),
        () if height_above(&points, [a, b, c], d) > 0.0 => solid_hull(&points, [b, a, c, d]),
        () => solid_hull(&points, [a, b, c, d]),
    };
    let mut vertices = if triangles.is_empty() { vec![a, b] } else { triangles.concat() };
    vertices.sort_unstable();
    vertices.dedup();
    Hull { vertices, triangles }
}

/// Andrew's monotone chain, seen along `dropped_axis`.
fn flat_hull(points: &[DVec3], dropped_axis: usize) -> Vec<[u32; 3]> {
    // Adding zero makes a negative zero sort with the positive one.
    let flat = |i: u32| Coord {
        x: points[i as usize][(dropped_axis + 1) % 3] + 0.0,
        y: points[i as usize][(dropped_axis + 2) % 3] + 0.0,
    };
    let mut sorted: Vec<u32> = (0..points.len() as u32).collect();
    sorted.sort_by(|&i, &j| flat(i).x.total_cmp(&flat(j).x).then(flat(i).y.total_cmp(&flat(j).y)));
    let mut ring = Vec::new();
    for _side in 0..2 {
        let start = ring.len();
        for &i in &sorted {
            while ring.len() >= start + 2
                && orient2d(flat(ring[ring.len() - 2]), flat(ring[ring.len() - 1]), flat(i)) <= 0.0
            {
                ring.pop();
            }
            ring.push(i);
        }
        ring.pop();
        sorted.reverse();
    }
    (2..ring.len()).map(|k| [ring[0], ring[k - 1], ring[k]]).collect()
}

/// `d` must lie below the face `a, b, c`.
fn solid_hull(points: &[DVec3], [a, b, c, d]: [u32; 4]) -> Vec<[u32; 3]> {
    let face = |corners, neighbours| Face { corners, neighbours, outside: Vec::new(), alive: true };
    let mut faces = vec![
        face([a, b, c], [1, 2, 3]),
        face([b, a, d], [0, 3, 2]),
        face([c, b, d], [0, 1, 3]),
        face([a, c, d], [0, 2, 1]),
    ];
    let hand_out = |faces: &mut [Face], point: u32| {
        if let Some(face) = faces.iter_mut().find(|face| height_above(points, face.corners, point) > 0.0) {
            face.outside.push(point);
        }
    };
    (0..points.len() as u32).for_each(|point| hand_out(&mut faces, point));

    let (mut visible, mut orphans, mut face_from_corner) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut next = 0;
    while let Some(seen) = faces.get(next) {
        next += 1;
        let heights = seen.outside.iter().map(|&point| (height_above(points, seen.corners, point), point));
        let Some((_, apex)) = heights.max_by(|x, y| x.0.total_cmp(&y.0)) else { continue };
        let first_new = faces.len();
        faces[next - 1].alive = false;
        visible.push(next - 1);
        while let Some(gone) = visible.pop() {
            orphans.extend(std::mem::take(&mut faces[gone].outside));
            for k in 0..3 {
                let across = faces[gone].neighbours[k];
                if !faces[across].alive {
                    continue;
                }
                if height_above(points, faces[across].corners, apex) > 0.0 {
                    faces[across].alive = false;
                    visible.push(across);
                    continue;
                }
                let (from, to, new) = (faces[gone].corners[k], faces[gone].corners[(k + 1) % 3], faces.len());
                if let Some(edge) = faces[across].corners.iter().position(|&corner| corner == to) {
                    faces[across].neighbours[edge] = new;
                }
                face_from_corner.insert(from, new);
                faces.push(face([from, to, apex], [across, new, new]));
            }
        }
        for new in first_new..faces.len() {
            let following = face_from_corner[&faces[new].corners[1]];
            faces[new].neighbours[1] = following;
            faces[following].neighbours[2] = new;
        }
        face_from_corner.clear();
        orphans.drain(..).filter(|&point| point != apex).for_each(|point| hand_out(&mut faces[first_new..], point));
    }
    let triangles: Vec<[u32; 3]> = faces.iter().filter(|face| face.alive).map(|face| face.corners).collect();
    triangles
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lattice(nx: u32, ny: u32, nz: u32) -> Vec<Vec3> {
        (0..nx * ny * nz).map(|i| Vec3::new((i % nx) as f32, (i / nx % ny) as f32, (i / nx / ny) as f32)).collect()
    }

    #[test]
    fn a_lattice_hull_encloses_its_volume() {
        let points = lattice(4, 5, 6).repeat(2);
        let hull = convex_hull(&points);
        let corners = hull.triangles.iter().map(|t| t.map(|i| points[i as usize]));
        assert_eq!(corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>() / 6.0, 3.0 * 4.0 * 5.0);
    }

    #[test]
    fn flat_collinear_and_single_sets_keep_only_their_corners() {
        assert_eq!(convex_hull(&lattice(3, 1, 3)).vertices, [0, 2, 6, 8]);
        assert_eq!(convex_hull(&lattice(1, 5, 1)).vertices, [0, 4]);
        assert_eq!(convex_hull(&[Vec3::ONE; 3]).vertices, [0]);
    }

    #[test]
    fn every_point_of_a_sphere_is_a_vertex_and_no_inner_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut points: Vec<Vec3> =
            (0..300).map(|_| (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5).normalize()).collect();
        points.extend(points.clone().iter().map(|&point| point * 0.5));
        assert_eq!(convex_hull(&points).vertices, (0..300).collect::<Vec<u32>>());
    }
}
