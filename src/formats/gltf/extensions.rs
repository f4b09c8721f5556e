//! Which extensions are applied, which are passed over with a warning, and which stop a file from opening.

use super::schema::Root;
use crate::Result;
use crate::formats::reading::Reading;
use crate::problem::GltfProblem;
use crate::warning::GltfWarning;

/// The extensions that compress geometry. They are undone on loading.
pub(super) const COMPRESSION_EXTENSIONS: [&str; 3] =
    ["EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression"];

/// The other extensions that a file may require with no warning.
const UNDERSTOOD_EXTENSIONS: [&str; 9] = [
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "EXT_texture_webp",
    "KHR_materials_unlit",
    "KHR_node_visibility",
    "KHR_animation_pointer",
    "MSFT_lod",
    "VRM",
    "VRMC_vrm",
];

/// An extension with one of these in its name changes only the rig's appearance, so it is safe to pass over.
const APPEARANCE_WORDS: [&str; 6] = ["material", "texture", "light", "technique", "xmp", "springBone"];

/// Fails if the file requires an extension that may change its geometry, and warns of others that are not applied.
pub(super) fn check_extensions(root: &Root, reading: &mut Reading) -> Result<()> {
    for name in &root.extensions_required {
        if UNDERSTOOD_EXTENSIONS.contains(&name.as_str()) || COMPRESSION_EXTENSIONS.contains(&name.as_str()) {
            continue;
        }
        let changes_only_appearance = APPEARANCE_WORDS.iter().any(|word| name.contains(word));
        if !changes_only_appearance {
            return Err(GltfProblem::UnsupportedExtension { name: name.clone() }.into());
        }
        reading.warn(GltfWarning::ExtensionNotApplied { name: name.clone() });
    }

    let is_used = |name: &str| root.extensions_used.iter().any(|used| used == name);
    if is_used("EXT_mesh_gpu_instancing") {
        reading.warn(GltfWarning::InstancingNotApplied);
    }
    if is_used("VRMC_node_constraint") {
        reading.warn(GltfWarning::ConstraintsNotApplied);
    }
    Ok(())
}
