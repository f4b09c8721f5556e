//! Which of a rig's meshes are likely to be loose clothing.

use crate::rig::{Mesh, Rig};
use crate::text::words;

/// Whether the mesh's name or material says that it is loose clothing. Lower is likelier.
pub(crate) fn garment_rank(rig: &Rig, mesh: &Mesh) -> Option<usize> {
    const GARMENTS: [&str; 19] = [
        "cape",
        "skirt",
        "cloak",
        "coat",
        "dress",
        "robe",
        "mantle",
        "poncho",
        "kilt",
        "tunic",
        "apron",
        "scarf",
        "tabard",
        "loincloth",
        "cloth",
        "belt",
        "スカート",
        "マント",
        "裙",
    ];
    let material = rig.material_name(mesh);
    let own = words(&format!("{} {} {material}", mesh.name, mesh.asset_name));
    GARMENTS.iter().position(|garment| {
        own.iter().any(|word| {
            word.trim_end_matches('s').ends_with(garment.trim_end_matches('s'))
                || (!garment.is_ascii() && word.contains(garment))
        })
    })
}

/// The rig's meshes: those named like garments first, and then the largest.
pub(crate) fn likeliest_first(rig: &Rig) -> Vec<&Mesh> {
    let mut meshes: Vec<&Mesh> = rig.meshes.iter().collect();
    meshes.sort_by_cached_key(|mesh| {
        (garment_rank(rig, mesh).unwrap_or(usize::MAX), std::cmp::Reverse(mesh.triangles.len()))
    });
    meshes
}
