//! Which of a rig's meshes are likely to be loose clothing.

use std::cmp::Reverse;

use crate::rig::{Mesh, Rig};
use crate::text::words;

/// Words for loose clothing, the likeliest first.
const GARMENT_WORDS: [&str; 19] = [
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

/// The index in [`GARMENT_WORDS`] of the first word that the mesh's names or its material's name hold, so lower is
/// likelier. `None` if they hold none.
pub(crate) fn garment_rank(rig: &Rig, mesh: &Mesh) -> Option<usize> {
    let material = rig.material_name(mesh);
    let mesh_words = words(&format!("{} {} {material}", mesh.name, mesh.asset_name));
    GARMENT_WORDS.iter().position(|garment| mesh_words.iter().any(|word| names_garment(word, garment)))
}

/// Whether `word` ends in the garment's word, singular or plural, as "raincoats" does. Japanese and
/// Chinese put no spaces between words, so a garment word in those may stand anywhere in `word`.
fn names_garment(word: &str, garment: &str) -> bool {
    let ends_in_garment = word.trim_end_matches('s').ends_with(garment.trim_end_matches('s'));
    ends_in_garment || (!garment.is_ascii() && word.contains(garment))
}

/// The rig's meshes: those named like garments first, and then the largest.
pub(crate) fn likeliest_first(rig: &Rig) -> Vec<&Mesh> {
    let mut meshes: Vec<&Mesh> = rig.meshes.iter().collect();
    meshes.sort_by_cached_key(|mesh| {
        let rank = garment_rank(rig, mesh).unwrap_or(usize::MAX);
        (rank, Reverse(mesh.triangles.len()))
    });
    meshes
}
