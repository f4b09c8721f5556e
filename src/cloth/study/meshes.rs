//! Finds a garment's meshes among a rig's.

use std::sync::Arc;

use crate::Result;
use crate::cloth::bake::candidates::{garment_rank, likeliest_first};
use crate::problem::ClothProblem;
use crate::rig::{Mesh, Rig, merge_meshes};

/// One or more of a rig's meshes, merged into one.
pub(crate) struct RigMesh {
    pub rig: Arc<Rig>,
    /// Indices into the rig's drawn meshes. There are none for a mesh that is hidden, or is from another file.
    pub parts: Vec<usize>,
    pub merged: Mesh,
}

impl RigMesh {
    /// The meshes that a name or a pattern selects, merged. If it selects none, the error lists the rig's meshes.
    pub fn named(rig: &Arc<Rig>, name: &str) -> Result<Self> {
        let selected = meshes_named(rig, name);
        if let Some(merged) = merge_meshes(&selected) {
            let is_part = |mesh: &Mesh| selected.iter().any(|part| part.label == mesh.label);
            let parts = (0..rig.meshes.len()).filter(|&index| is_part(&rig.meshes[index])).collect();
            return Ok(Self { rig: Arc::clone(rig), parts, merged });
        }
        let meshes = likeliest_first(rig).iter().map(|mesh| mesh.label.clone()).collect();
        Err(ClothProblem::NoSuchMesh { name: name.to_owned(), meshes }.into())
    }

    /// All of the rig's meshes, merged. `None` if the rig has no mesh.
    pub fn whole(rig: &Arc<Rig>) -> Option<Self> {
        let merged = merge_meshes(&rig.meshes.iter().collect::<Vec<_>>())?;
        Some(Self { rig: Arc::clone(rig), parts: (0..rig.meshes.len()).collect(), merged })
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

/// The meshes whose name or label is exactly `name`, hidden or not: a simulated mesh is often hidden. If there are
/// none, `name` is taken as a pattern, which selects hidden meshes only if it selects no drawn one.
fn meshes_named<'a>(rig: &'a Rig, name: &str) -> Vec<&'a Mesh> {
    let mut selected: Vec<&Mesh> = rig.all_meshes().filter(|mesh| mesh.label == name || mesh.name == name).collect();
    for meshes in [&rig.meshes, &rig.hidden_meshes] {
        if selected.is_empty() {
            selected.extend(meshes.iter().filter(|mesh| mesh.matches(name)));
        }
    }
    selected
}
