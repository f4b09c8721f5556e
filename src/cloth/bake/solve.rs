//! Inverts the map's formula on one triangle, by Newton's method in `f64`.

use glam::{DVec3, Vec3};

use super::sim_mesh::SimMesh;

/// The formula as `origin + u*edge_u + v*edge_v + h*(normal + u*turn_u + v*turn_v)`.
#[derive(Clone, Copy)]
pub(crate) struct Solver {
    origin: DVec3,
    edges: [DVec3; 2],
    normal: DVec3,
    turns: [DVec3; 2],
    close_enough_squared: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Solution {
    pub bary: DVec3,
    /// The volume that a small step in `(u, v, h)` sweeps here, as a share of that on the triangle
    /// itself. It reaches zero where the normals cross, and there directions are unstable.
    pub spread: f64,
}

impl Solver {
    pub fn new(sim: &SimMesh, triangle: usize) -> Self {
        let [p0, p1, p2] = sim.corners(triangle).map(|corner| corner.as_dvec3());
        let [n0, n1, n2] = sim.triangles[triangle].map(|vertex| sim.normals[vertex as usize].as_dvec3());
        Self {
            origin: p2,
            edges: [p0 - p2, p1 - p2],
            normal: n2,
            turns: [n0 - n2, n1 - n2],
            close_enough_squared: (2e-8 * f64::from(sim.mean_edge)).powi(2),
        }
    }

    /// The triple for `target`, starting from `start` or else from the triangle's middle.
    pub fn solve(&self, target: DVec3, start: Option<DVec3>) -> Option<Solution> {
        const MOST_STEPS: usize = 16;
        let mut bary = start.unwrap_or(DVec3::new(1.0 / 3.0, 1.0 / 3.0, 0.0));
        for _ in 0..MOST_STEPS {
            let normal = self.normal + self.turns[0] * bary.x + self.turns[1] * bary.y;
            let miss = target - self.origin - self.edges[0] * bary.x - self.edges[1] * bary.y - normal * bary.z;
            let (along_u, along_v) = (self.edges[0] + self.turns[0] * bary.z, self.edges[1] + self.turns[1] * bary.z);
            let across = along_u.cross(along_v);
            let volume = across.dot(normal);
            if miss.length_squared() <= self.close_enough_squared {
                let face = self.edges[0].cross(self.edges[1]);
                return Some(Solution { bary, spread: volume / face.length() });
            }
            let swept = normal.cross(miss);
            bary += DVec3::new(along_v.dot(swept), -along_u.dot(swept), across.dot(miss)) / volume;
        }
        None
    }

    /// The triple for a point `step` from the solved position along a unit `direction`.
    pub fn helper(&self, position: Vec3, at: DVec3, direction: Vec3, step: f32) -> Option<Vec3> {
        Some(self.solve(position.as_dvec3() + direction.as_dvec3() * f64::from(step), Some(at))?.bary.as_vec3())
    }
}
