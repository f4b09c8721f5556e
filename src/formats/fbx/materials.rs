//! FBX base colours and their textures.

use gltf::json::texture::{CLAMP_TO_EDGE, REPEAT};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::formats::gltf::Builder;
use crate::formats::reading::Reading;
use crate::warning::FileWarning;

/// The base colour of a material that has none, or whose texture is lost.
const GREY: [f64; 4] = [0.6, 0.6, 0.6, 1.0];

/// Where a texture is looked for, relative to the rig's folder.
const TEXTURE_FOLDERS: [&str; 5] = ["", "textures/", "Textures/", "../textures/", "../Textures/"];

/// Four glTF lists. Each texture has one sampler, with the same index.
#[derive(Default)]
pub(super) struct ConvertedMaterials {
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub images: Vec<Value>,
}

impl ConvertedMaterials {
    /// Adds a texture that shows an image as the FBX texture does, and returns its index.
    fn add_texture(&mut self, texture: &ufbx::Texture, image: usize) -> usize {
        let wrap = |mode: ufbx::WrapMode| if mode == ufbx::WrapMode::Clamp { CLAMP_TO_EDGE } else { REPEAT };
        let index = self.textures.len();
        self.samplers.push(json!({ "wrapS": wrap(texture.wrap_u), "wrapT": wrap(texture.wrap_v) }));
        self.textures.push(json!({ "source": image, "sampler": index }));
        index
    }
}

/// A glTF material for each FBX material, in order, with only its base colour or that colour's texture.
pub(super) fn convert(scene: &ufbx::Scene, builder: &mut Builder, reading: &mut Reading) -> ConvertedMaterials {
    let mut images = Images::default();
    let mut converted = ConvertedMaterials::default();
    let uv_sets = uv_set_by_material(scene);
    for material in &scene.materials {
        let base_colour = &material.pbr.base_color;

        let mut surface = json!({ "metallicFactor": 0.0 });
        if let Some(texture) = base_colour_texture(material) {
            match images.index_of(texture, builder, reading) {
                Some(image) => {
                    let uv_set = uv_sets.get(&material.element.typed_id).copied().unwrap_or(0);
                    let index = converted.add_texture(texture, image);
                    surface["baseColorTexture"] = json!({ "index": index, "texCoord": uv_set });
                }
                // A texture replaces the colour in FBX, so the colour under a lost one is often black.
                None => surface["baseColorFactor"] = json!(GREY),
            }
        } else if base_colour.has_value {
            surface["baseColorFactor"] = json!(opaque_colour(base_colour.value_vec4));
        } else {
            surface["baseColorFactor"] = json!(GREY);
        }
        converted.materials.push(json!({ "name": &*material.element.name, "pbrMetallicRoughness": surface }));
    }

    ConvertedMaterials { images: images.converted, ..converted }
}

fn base_colour_texture(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    material.pbr.base_color.texture.as_ref()?.file_textures.into_iter().next()
}

/// The number of the UV set that each material's texture names. FBX names a set and glTF numbers it, so the first mesh
/// that has the material and a set of that name decides.
fn uv_set_by_material(scene: &ufbx::Scene) -> FxHashMap<u32, usize> {
    let mut numbers = FxHashMap::default();
    for node in &scene.nodes {
        let Some(mesh) = &node.mesh else { continue };
        for material in &node.materials {
            let Some(texture) = base_colour_texture(material) else { continue };
            let mut sets = mesh.uv_sets.iter().filter(|set| set.vertex_uv.exists);
            if let Some(number) = sets.position(|set| *set.name == *texture.uv_set) {
                numbers.entry(material.element.typed_id).or_insert(number);
            }
        }
    }
    numbers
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
