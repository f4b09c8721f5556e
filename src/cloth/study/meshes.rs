//! Finds a garment's meshes among a rig's.

use std::sync::Arc;

use crate::Result;
use crate::cloth::bake::candidates::{garment_rank, likeliest_first};
use crate::problem::ClothProblem;
use crate::rig::{Mesh, Rig, merge_meshes};

/// One or more of a rig's meshes, merged into one.
pub(crate) struct RigMesh {
    pub rig: Arc<Rig>,
    /// Indices into the rig's meshes.
    pub parts: Vec<usize>,
    pub merged: Mesh,
}

impl RigMesh {
    /// The meshes that a name or a pattern selects, merged. If it selects none, the error lists the rig's meshes.
    pub fn named(rig: &Arc<Rig>, name: &str) -> Result<Self> {
        if let Some(mesh) = Self::of_parts(rig, meshes_named(rig, name)) {
            return Ok(mesh);
        }
        let meshes = likeliest_first(rig).iter().map(|mesh| mesh.label.clone()).collect();
        Err(ClothProblem::NoSuchMesh { name: name.to_owned(), meshes }.into())
    }

    /// All of the rig's meshes, merged. `None` if the rig has no mesh.
    pub fn whole(rig: &Arc<Rig>) -> Option<Self> {
        Self::of_parts(rig, (0..rig.meshes.len()).collect())
    }

    /// Merges the rig's meshes at these indices. `None` if there are none.
    fn of_parts(rig: &Arc<Rig>, parts: Vec<usize>) -> Option<Self> {
        let meshes: Vec<&Mesh> = parts.iter().map(|&part| &rig.meshes[part]).collect();
        let merged = merge_meshes(&meshes)?;
        Some(Self { rig: Arc::clone(rig), parts, merged })
    }
}

/// Whether a name or a pattern selects any of the rig's meshes.
pub(crate) fn has_mesh_named(rig: &Rig, name: &str) -> bool {
    !meshes_named(rig, name).is_empty()
}

/// Whether any mesh's name or material says that it is loose clothing.
pub(crate) fn has_named_garment(rig: &Rig) -> bool {
    rig.meshes.iter().any(|mesh| garment_rank(rig, mesh).is_some())
}

/// The indices of the meshes whose name or label is exactly `name`. If there are none, `name` is taken as a pattern.
fn meshes_named(rig: &Rig, name: &str) -> Vec<usize> {
    let exact = meshes_where(rig, |mesh| mesh.label == name || mesh.name == name);
    if !exact.is_empty() {
        return exact;
    }
    meshes_where(rig, |mesh| mesh.matches(name))
}

fn meshes_where(rig: &Rig, is_wanted: impl Fn(&Mesh) -> bool) -> Vec<usize> {
    (0..rig.meshes.len()).filter(|&index| is_wanted(&rig.meshes[index])).collect()
}
