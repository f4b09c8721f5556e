//! The detailed mesh, as it lies at rest.

use glam::{Vec3, Vec4};

use crate::Result;
use crate::geometry::surface::{area_normals, steady_tangent};
use crate::problem::{ClothProblem, MeshRole};

/// A render mesh at rest, in the same space as its simulated mesh.
#[derive(Clone, Debug)]
pub struct RenderMesh {
    pub(crate) positions: Vec<Vec3>,
    /// Unit vectors.
    pub(crate) normals: Vec<Vec3>,
    /// Unit vectors, with the handedness in `w`.
    pub(crate) tangents: Vec<Vec4>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl RenderMesh {
    /// Makes a mesh with area-weighted normals, and tangents at right angles to the normals that are horizontal
    /// wherever they can be. Fails on a position that is not finite, or an index that is out of range.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        check_mesh(MeshRole::Render, &positions, &triangles)?;

        let normals: Vec<Vec3> =
            area_normals(&positions, &triangles).iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
        let tangents = normals.iter().map(|&normal| steady_tangent(normal).extend(1.0)).collect();
        Ok(Self { positions, normals, tangents, triangles })
    }

    /// Replaces the normals and tangents with authored ones, one of each for every vertex. A tangent has its
    /// handedness in `w`. A normal or tangent of zero length gives way to a computed one.
    pub fn with_frames(mut self, normals: &[Vec3], tangents: &[Vec4]) -> Result<Self> {
        let vertex_count = self.positions.len();
        if normals.len() != vertex_count || tangents.len() != vertex_count {
            return Err(ClothProblem::AttributeCountsDiffer.into());
        }

        for vertex in 0..vertex_count {
            let normal = normals[vertex].normalize_or(self.normals[vertex]);
            let tangent = tangents[vertex].truncate().normalize_or(steady_tangent(normal));
            let handedness = if tangents[vertex].w < 0.0 { -1.0 } else { 1.0 };
            self.normals[vertex] = normal;
            self.tangents[vertex] = tangent.extend(handedness);
        }
        Ok(self)
    }
}

/// Refuses a mesh with a position that is not finite, or an index that is out of range.
pub(super) fn check_mesh(mesh: MeshRole, positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<()> {
    if !positions.iter().all(|position| position.is_finite()) {
        return Err(ClothProblem::PositionNotFinite { mesh }.into());
    }
    for &index in triangles.as_flattened() {
        if index as usize >= positions.len() {
            return Err(ClothProblem::IndexOutOfRange { mesh, index }.into());
        }
    }
    Ok(())
}
