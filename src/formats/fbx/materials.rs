//! FBX base colours and their textures.

use serde_json::{Value, json};

use crate::formats::gltf::Builder;
use crate::formats::reading::Reading;

/// Adds the scene's materials, textures and images to `root`.
pub(super) fn convert(scene: &ufbx::Scene, root: &mut Value, builder: &mut Builder, reading: &mut Reading) {
    let (mut materials, mut images) = (Vec::new(), Vec::new());
    let mut image_of_file = rustc_hash::FxHashMap::default();
    for material in &scene.materials {
        let map = &material.pbr.base_color;
        let texture = map.texture.as_ref().and_then(|texture| texture.file_textures.iter().next());
        let image = texture.and_then(|texture| {
            *image_of_file.entry(texture.filename.to_string()).or_insert_with(|| {
                let bytes = texture_bytes(texture, reading)?;
                images.push(json!({ "name": base_name(&texture.filename), "bufferView": builder.view(&bytes) }));
                Some(images.len() - 1)
            })
        });
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        let colour = [x, y, z].map(|channel| if channel.is_finite() { channel.clamp(0.0, 1.0) } else { 1.0 });
        let mut surface = json!({ "metallicFactor": 0.0 });
        match image {
            Some(image) => surface["baseColorTexture"] = json!({ "index": image }),
            // A texture replaces the colour in FBX, so the colour under a lost one is often black.
            None if texture.is_some() || !map.has_value => surface["baseColorFactor"] = json!([0.6, 0.6, 0.6, 1.0]),
            None => surface["baseColorFactor"] = json!([colour[0], colour[1], colour[2], 1.0]),
        }
        materials.push(json!({ "name": &*material.element.name, "pbrMetallicRoughness": surface }));
    }
    root["textures"] = (0..images.len()).map(|image| json!({ "source": image })).collect();
    (root["materials"], root["images"]) = (materials.into(), images.into());
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The embedded image, or one near the rig. The stored absolute path is of its author's machine.
fn texture_bytes(texture: &ufbx::Texture, reading: &mut Reading) -> Option<Vec<u8>> {
    if !texture.content.is_empty() {
        return Some(texture.content.to_vec());
    }
    let name = base_name(&texture.filename);
    let places = ["", "textures/", "Textures/", "../textures/", "../Textures/"].map(|folder| format!("{folder}{name}"));
    let bytes = [texture.relative_filename.to_string()]
        .into_iter()
        .chain(places)
        .find_map(|place| reading.side_file(&place).ok());
    if bytes.is_none() {
        reading
            .warn(format!("texture \"{name}\" is not shown: it is not embedded, and is missing from beside the file"));
    }
    bytes
}
