//! The detailed mesh, as it lies at rest.

use glam::{Vec3, Vec4};

use crate::geometry::surface::{area_normals, steady_tangent};
use crate::{Error, Result};

/// A render mesh at rest, in the same space as its simulated mesh.
#[derive(Clone, Debug)]
pub struct RenderMesh {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) normals: Vec<Vec3>,
    /// Unit vectors, with the handedness in `w`.
    pub(crate) tangents: Vec<Vec4>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

pub(crate) fn check_mesh(role: &str, positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<()> {
    if !positions.iter().all(|position| position.is_finite()) {
        return Err(Error::setting(format!("the {role} mesh has a position that is not finite"), "Repair the mesh."));
    }
    match triangles.as_flattened().iter().find(|&&vertex| vertex as usize >= positions.len()) {
        Some(vertex) => {
            Err(Error::setting(format!("the {role} mesh's index {vertex} is out of range"), "Repair the mesh."))
        }
        None => Ok(()),
    }
}

impl RenderMesh {
    /// With area-weighted normals, and any steady tangents at right angles to them.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        check_mesh("render", &positions, &triangles)?;
        let normals: Vec<Vec3> =
            area_normals(&positions, &triangles).iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
        let tangents = normals.iter().map(|&normal| steady_tangent(normal).extend(1.0)).collect();
        Ok(Self { positions, normals, tangents, triangles })
    }

    /// Uses authored normals, and tangents with their handedness in `w`, one of each for every
    /// vertex. One with no length is replaced.
    pub fn with_frames(mut self, normals: &[Vec3], tangents: &[Vec4]) -> Result<Self> {
        if normals.len() != self.positions.len() || tangents.len() != self.positions.len() {
            return Err(Error::setting(
                "the counts of positions, normals and tangents differ",
                "Give one of each for every vertex.",
            ));
        }
        for (vertex, (normal, tangent)) in normals.iter().zip(tangents).enumerate() {
            self.normals[vertex] = normal.normalize_or(self.normals[vertex]);
            self.tangents[vertex] = tangent
                .truncate()
                .normalize_or(steady_tangent(self.normals[vertex]))
                .extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
        }
        Ok(self)
    }
}
