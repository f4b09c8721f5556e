//! FBX base colours and their textures.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::formats::gltf::Builder;
use crate::formats::reading::Reading;
use crate::warning::FileWarning;

/// The base colour of a material that has none, or whose texture is lost.
const GREY: [f64; 4] = [0.6, 0.6, 0.6, 1.0];

/// Where a texture is looked for, relative to the rig's folder.
const TEXTURE_FOLDERS: [&str; 5] = ["", "textures/", "Textures/", "../textures/", "../Textures/"];

/// Three glTF lists. Each image has one texture, with the same index.
pub(super) struct ConvertedMaterials {
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub images: Vec<Value>,
}

/// A glTF material for each FBX material, in order, with only its base colour or that colour's texture.
pub(super) fn convert(scene: &ufbx::Scene, builder: &mut Builder, reading: &mut Reading) -> ConvertedMaterials {
    let mut images = Images::default();
    let mut materials = Vec::new();
    for material in &scene.materials {
        let base_colour = &material.pbr.base_color;
        let texture = base_colour.texture.as_ref().and_then(|texture| texture.file_textures.iter().next());

        let mut surface = json!({ "metallicFactor": 0.0 });
        if let Some(texture) = texture {
            match images.index_of(texture, builder, reading) {
                Some(image) => surface["baseColorTexture"] = json!({ "index": image }),
                // A texture replaces the colour in FBX, so the colour under a lost one is often black.
                None => surface["baseColorFactor"] = json!(GREY),
            }
        } else if base_colour.has_value {
            surface["baseColorFactor"] = json!(opaque_colour(base_colour.value_vec4));
        } else {
            surface["baseColorFactor"] = json!(GREY);
        }
        materials.push(json!({ "name": &*material.element.name, "pbrMetallicRoughness": surface }));
    }

    let textures = (0..images.converted.len()).map(|image| json!({ "source": image })).collect();
    ConvertedMaterials { materials, textures, images: images.converted }
}

/// RGBA within glTF's range.
fn opaque_colour(colour: ufbx::Vec4) -> [f64; 4] {
    let in_range = |channel: f64| if channel.is_finite() { channel.clamp(0.0, 1.0) } else { 1.0 };
    [in_range(colour.x), in_range(colour.y), in_range(colour.z), 1.0]
}

/// The images so far. Each file is read once, however many materials use it.
#[derive(Default)]
struct Images {
    converted: Vec<Value>,
    /// `None` for a file that was not found.
    index_by_path: FxHashMap<String, Option<usize>>,
}

impl Images {
    /// The index of a texture's image, which is added if it is new. `None` if its file is not found.
    fn index_of(&mut self, texture: &ufbx::Texture, builder: &mut Builder, reading: &mut Reading) -> Option<usize> {
        let path: &str = &texture.filename;
        if let Some(&index) = self.index_by_path.get(path) {
            return index;
        }

        let mut index = None;
        if let Some(bytes) = texture_bytes(texture, reading) {
            index = Some(self.converted.len());
            self.converted.push(json!({ "name": base_name(path), "bufferView": builder.add_view(&bytes) }));
        }
        self.index_by_path.insert(path.to_owned(), index);
        index
    }
}

/// The last part of a path from any system.
fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The texture's embedded image, or else its file near the rig; `None`, with a warning, if there is neither. The
/// absolute path that the FBX stores is a path on its author's machine, so only its last part is used.
fn texture_bytes(texture: &ufbx::Texture, reading: &mut Reading) -> Option<Vec<u8>> {
    if !texture.content.is_empty() {
        return Some(texture.content.to_vec());
    }
    if let Ok(bytes) = reading.side_file(&texture.relative_filename) {
        return Some(bytes);
    }

    let name = base_name(&texture.filename);
    for folder in TEXTURE_FOLDERS {
        if let Ok(bytes) = reading.side_file(&format!("{folder}{name}")) {
            return Some(bytes);
        }
    }
    reading.warn(FileWarning::FbxTextureMissing { texture: name.to_owned() });
    None
}
