//! The simulated mesh at rest, with what binding asks of it.

use glam::Vec3;

use crate::geometry::nearest::project_on_triangle;
use crate::geometry::surface::{area_normals, area_vector};
use crate::geometry::topology::{Lists, edges_of};

pub(crate) struct SimMesh<'a> {
    pub positions: &'a [Vec3],
    pub triangles: &'a [[u32; 3]],
    pub normals: Vec<Vec3>,
    /// The triangles that are not degenerate.
    pub usable: Vec<usize>,
    /// For each triangle, the usable others that share a vertex with it; those that share an edge first.
    pub rings: Lists,
    pub mean_edge: f32,
}

impl<'a> SimMesh<'a> {
    pub fn new(positions: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        /// A triangle thinner than this share of its length is degenerate.
        const THINNEST: f32 = 1e-4;
        let normals = area_normals(positions, triangles);
        let lengths = |triangle: usize| {
            edges_of(triangles[triangle]).map(|[a, b]| positions[a as usize].distance(positions[b as usize]))
        };
        let is_usable = |triangle: usize| {
            let longest = lengths(triangle).into_iter().fold(0.0, f32::max);
            area_vector(positions, triangles[triangle]).length() > THINNEST * longest * longest
                && triangles[triangle].iter().all(|&v| normals[v as usize] != Vec3::ZERO)
        };
        let is_usable: Vec<bool> = (0..triangles.len()).map(is_usable).collect();
        let usable: Vec<usize> = (0..triangles.len()).filter(|&triangle| is_usable[triangle]).collect();
        let at_vertex = Lists::triangles_at_vertices(positions.len(), triangles);
        let mut pairs = Vec::new();
        for (corners, triangle) in triangles.iter().zip(0..) {
            let mut ring: Vec<u32> = corners
                .iter()
                .flat_map(|&v| at_vertex.get(v as usize))
                .copied()
                .filter(|&other| other != triangle && is_usable[other as usize])
                .collect();
            ring.sort_unstable_by_key(|&other| {
                (triangles[other as usize].iter().filter(|v| !corners.contains(v)).count(), other)
            });
            ring.dedup();
            pairs.extend(ring.into_iter().map(|other| (triangle, other)));
        }
        let mean_edge = (usable.iter().flat_map(|&triangle| lengths(triangle)).map(f64::from).sum::<f64>()
            / (3 * usable.len()) as f64) as f32;
        Self {
            positions,
            triangles,
            normals,
            usable,
            rings: Lists::gather(triangles.len(), pairs.iter().copied()),
            mean_edge,
        }
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    pub fn distance(&self, point: Vec3, triangle: usize) -> f32 {
        project_on_triangle(point, self.corners(triangle)).1
    }

    /// Whether two triangles are one, or share a vertex.
    pub fn touch(&self, a: usize, b: usize) -> bool {
        a == b || self.triangles[a].iter().any(|vertex| self.triangles[b].contains(vertex))
    }

    /// Walks over the surface from `start` to the triangle nearest `point`, so it never changes layer.
    pub fn walk(&self, point: Vec3, start: usize) -> (usize, f32) {
        let mut best = (start, self.distance(point, start));
        loop {
            let around =
                self.rings.get(best.0).iter().map(|&other| (other as usize, self.distance(point, other as usize)));
            match around.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|nearer| nearer.1 < best.1) {
                Some(nearer) => best = nearer,
                None => return best,
            }
        }
    }
}
