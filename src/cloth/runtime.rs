//! The map, and the formula that rebuilds a mesh from it.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use serde::Serialize;

use crate::geometry::surface::area_normals;
use crate::{Error, Result, xyz};

/// One render vertex: a simulated triangle and three triples `(u, v, h)`. With `w = 1 - u - v`, a
/// triple stands for `u*p0 + v*p1 + w*p2 + (u*n0 + v*n1 + w*n2) * h * actor_scale`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MapEntry {
    /// The vertex's position.
    #[serde(with = "xyz")]
    pub position_bary: Vec3,
    /// The simulated vertex that `u` weighs.
    pub vertex_index0: u32,
    /// A point a short way along the normal.
    #[serde(with = "xyz")]
    pub normal_bary: Vec3,
    /// The simulated vertex that `v` weighs.
    pub vertex_index1: u32,
    /// A point a short way along the tangent.
    #[serde(with = "xyz")]
    pub tangent_bary: Vec3,
    /// The simulated vertex that `w` weighs.
    pub vertex_index2: u32,
}

/// A simulated triangle, as its third corner and the edges from there.
#[derive(Clone, Copy)]
pub(crate) struct Prism {
    points: [Vec3A; 3],
    normals: [Vec3A; 3],
}

impl Prism {
    pub fn new(corners: [u32; 3], positions: &[Vec3], normals: &[Vec3]) -> Self {
        let from_third = |values: &[Vec3]| {
            let [a, b, c] = corners.map(|corner| Vec3A::from(values[corner as usize]));
            [a - c, b - c, c]
        };
        Self { points: from_third(positions), normals: from_third(normals) }
    }

    /// A triple's place, from the third corner. Differences of these keep their precision far from the origin.
    #[inline]
    fn offset(&self, bary: Vec3, actor_scale: f32) -> Vec3A {
        let normal = self.normals[0] * bary.x + self.normals[1] * bary.y + self.normals[2];
        self.points[0] * bary.x + self.points[1] * bary.y + normal * (bary.z * actor_scale)
    }

    #[inline]
    pub fn point(&self, bary: Vec3, actor_scale: f32) -> Vec3 {
        (self.points[2] + self.offset(bary, actor_scale)).into()
    }

    /// The position, the unit normal and the unit tangent.
    #[inline]
    pub fn rebuild(&self, entry: &MapEntry, actor_scale: f32) -> [Vec3; 3] {
        let at = self.offset(entry.position_bary, actor_scale);
        let (normal, tangent) =
            (self.offset(entry.normal_bary, actor_scale) - at, self.offset(entry.tangent_bary, actor_scale) - at);
        // One square root serves both; the floor keeps a collapsed triangle from giving a NaN.
        let shrink = Vec3A::new(normal.length_squared(), tangent.length_squared(), 1.0)
            .max(Vec3A::splat(f32::MIN_POSITIVE))
            .sqrt()
            .recip();
        [self.point(entry.position_bary, actor_scale), (normal * shrink.x).into(), (tangent * shrink.y).into()]
    }
}

impl MapEntry {
    /// The entry of a vertex that could not be bound.
    pub const UNBOUND: Self = Self {
        position_bary: Vec3::MAX,
        vertex_index0: 0,
        normal_bary: Vec3::MAX,
        vertex_index1: 0,
        tangent_bary: Vec3::MAX,
        vertex_index2: 0,
    };

    /// Whether the entry holds a triangle.
    pub fn is_bound(&self) -> bool {
        self.position_bary.x != f32::MAX
    }

    pub(crate) fn corners(&self) -> [u32; 3] {
        [self.vertex_index0, self.vertex_index1, self.vertex_index2]
    }

    /// How far the vertex lies outside its triangle, in the triangle's own widths.
    pub(crate) fn extrapolation(&self) -> f32 {
        extrapolation(self.position_bary)
    }
}

pub(crate) fn extrapolation(Vec3 { x: u, y: v, .. }: Vec3) -> f32 {
    (-u).max(-v).max(u + v - 1.0).max(0.0)
}

/// How well the map rebuilds the mesh that it was bound to, in `f32`, over the bound vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RestError {
    /// The worst distance, in the meshes' units.
    pub position: f32,
    /// The worst angle of a normal.
    pub normal_degrees: f32,
    /// The worst angle of a tangent.
    pub tangent_degrees: f32,
    /// How many vertices could not be bound.
    pub unbound: usize,
}

/// A render mesh's vertices, rebuilt.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rebuilt {
    /// One for each render vertex.
    pub positions: Vec<Vec3>,
    /// Unit vectors.
    pub normals: Vec<Vec3>,
    /// Unit vectors. Their handedness is the render mesh's own.
    pub tangents: Vec<Vec3>,
}

/// A render mesh bound to a simulated one.
#[derive(Clone, Debug)]
pub struct ClothMap {
    pub(crate) entries: Vec<MapEntry>,
    /// Each entry's triangle; out of range for an unbound one.
    pub(crate) triangle_of_entry: Vec<u32>,
    pub(crate) sim_positions: Vec<Vec3>,
    pub(crate) sim_triangles: Vec<[u32; 3]>,
    pub(crate) rest_error: RestError,
}

/// The places that one vertex is built from.
pub(crate) struct Construction {
    pub corners: [Vec3; 3],
    pub on_triangle: Vec3,
    pub position: Vec3,
    pub normal_helper: Vec3,
    pub tangent_helper: Vec3,
}

impl ClothMap {
    /// `vertex` must be bound.
    pub(crate) fn construction(&self, vertex: usize, sim_positions: &[Vec3], actor_scale: f32) -> Construction {
        let entry = &self.entries[vertex];
        let prism = Prism::new(entry.corners(), sim_positions, &area_normals(sim_positions, &self.sim_triangles));
        let [on_triangle, position, normal_helper, tangent_helper] =
            [entry.position_bary.with_z(0.0), entry.position_bary, entry.normal_bary, entry.tangent_bary]
                .map(|bary| prism.point(bary, actor_scale));
        Construction {
            corners: entry.corners().map(|corner| sim_positions[corner as usize]),
            on_triangle,
            position,
            normal_helper,
            tangent_helper,
        }
    }

    /// One for each render vertex, in order.
    pub fn entries(&self) -> &[MapEntry] {
        &self.entries
    }

    /// How well the map holds at rest.
    pub fn rest_error(&self) -> RestError {
        self.rest_error
    }

    /// Rebuilds every bound vertex from the simulated mesh's current positions. `actor_scale`
    /// multiplies the heights alone. An unbound vertex keeps what `out` holds for it, so skin those
    /// into `out` first.
    pub fn rebuild(&self, sim_positions: &[Vec3], actor_scale: f32, out: &mut Rebuilt) -> Result<()> {
        /// Enough work for a thread to be worth waking.
        const CHUNK: usize = 4096;
        if sim_positions.len() != self.sim_positions.len() {
            return Err(Error::setting(
                format!(
                    "{} simulated positions were given for a mesh of {}",
                    sim_positions.len(),
                    self.sim_positions.len()
                ),
                "Give the mesh that was bound.",
            ));
        }
        let normals = area_normals(sim_positions, &self.sim_triangles);
        let prisms: Vec<Prism> =
            self.sim_triangles.iter().map(|&corners| Prism::new(corners, sim_positions, &normals)).collect();
        for values in [&mut out.positions, &mut out.normals, &mut out.tangents] {
            values.resize(self.entries.len(), Vec3::ZERO);
        }
        let chunks = (
            self.entries.par_chunks(CHUNK),
            self.triangle_of_entry.par_chunks(CHUNK),
            out.positions.par_chunks_mut(CHUNK),
            out.normals.par_chunks_mut(CHUNK),
            out.tangents.par_chunks_mut(CHUNK),
        );
        chunks.into_par_iter().for_each(|(entries, triangles, positions, normals, tangents)| {
            for ((entry, &triangle), ((position, normal), tangent)) in
                entries.iter().zip(triangles).zip(positions.iter_mut().zip(normals).zip(tangents))
            {
                if let Some(prism) = prisms.get(triangle as usize) {
                    [*position, *normal, *tangent] = prism.rebuild(entry, actor_scale);
                }
            }
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_formula_matches_numbers_worked_by_hand() {
        let positions = [Vec3::new(2.0, 0.0, 0.0), Vec3::new(0.0, 4.0, 0.0), Vec3::new(0.0, 0.0, 8.0)];
        let prism = Prism::new([0, 1, 2], &positions, &Vec3::AXES);
        // The blend (0.5, 0.25, 0.25) of the normals is not renormalised, and only the height is scaled.
        assert_eq!(prism.point(Vec3::new(0.5, 0.25, 2.0), 1.0), Vec3::new(1.0 + 1.0, 1.0 + 0.5, 2.0 + 0.5));
        assert_eq!(prism.point(Vec3::new(0.5, 0.25, 2.0), 3.0), Vec3::new(1.0 + 3.0, 1.0 + 1.5, 2.0 + 1.5));
    }
}
