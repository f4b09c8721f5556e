//! Base colours and their textures. Whatever is missing or malformed takes glTF's default.

use glam::{Affine2, Vec2, Vec4};
use gltf::json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT};
use serde_json::Value;

use crate::formats::gltf::json::as_index;
use crate::formats::gltf::schema::Root;
use crate::rig::{Material, Wrap, Wraps};

/// glTF's alpha cutoff for a masked material that states none.
const DEFAULT_MASK_CUTOFF: f64 = 0.5;

/// The alpha cutoff for blended materials. Triangles are not sorted for blending, so these are drawn as masked, with
/// only their nearly clear texels left out.
const BLEND_CUTOFF: f32 = 0.1;

/// The parts of a material's JSON that give its colour.
struct ColourSource<'a> {
    factor: &'a Value,
    texture_info: &'a Value,
}

/// Every material of the document, at the same index.
pub(super) fn read_materials(root: &Root) -> Vec<Material> {
    root.materials.iter().enumerate().map(|(index, material)| read_material(root, index, material)).collect()
}

fn read_material(root: &Root, index: usize, material: &Value) -> Material {
    let name = match material["name"].as_str() {
        Some(name) => name.to_owned(),
        None => format!("#{index}"),
    };
    let colour = colour_source(material);
    let texture = item_at(&root.textures, &colour.texture_info["index"]);
    let sampler = item_at(&root.samplers, &texture["sampler"]);
    Material {
        name,
        base_colour: numbers(colour.factor).map_or(Vec4::ONE, Vec4::from),
        image: image_of(root, texture),
        uv_set: uv_set(colour.texture_info),
        texture_from_uv: texture_from_uv(colour.texture_info),
        wraps: Wraps { u: wrap(&sampler["wrapS"]), v: wrap(&sampler["wrapT"]) },
        alpha_cutoff: alpha_cutoff(material),
    }
}

/// The diffuse colour of a specular-glossiness material, or the base colour of any other.
fn colour_source(material: &Value) -> ColourSource<'_> {
    let specular = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    if specular.is_object() {
        return ColourSource { factor: &specular["diffuseFactor"], texture_info: &specular["diffuseTexture"] };
    }
    let metallic = &material["pbrMetallicRoughness"];
    ColourSource { factor: &metallic["baseColorFactor"], texture_info: &metallic["baseColorTexture"] }
}

/// The item that an index names, or null if it names none.
fn item_at<'a>(items: &'a [Value], index: &Value) -> &'a Value {
    as_index(index).and_then(|index| items.get(index)).unwrap_or(&Value::Null)
}

/// The index of a texture's image, if it is in range.
fn image_of(root: &Root, texture: &Value) -> Option<usize> {
    let webp_image = as_index(&texture["extensions"]["EXT_texture_webp"]["source"]);
    let image = as_index(&texture["source"]).or(webp_image)?;
    (image < root.images.len()).then_some(image)
}

/// The texture's UV set. One that its transform names comes first.
fn uv_set(texture_info: &Value) -> usize {
    let of_transform = as_index(&texture_info["extensions"]["KHR_texture_transform"]["texCoord"]);
    of_transform.or(as_index(&texture_info["texCoord"])).unwrap_or(0)
}

fn wrap(mode: &Value) -> Wrap {
    match as_index(mode).map(|mode| mode as u32) {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn texture_from_uv(texture_info: &Value) -> Affine2 {
    let transform = &texture_info["extensions"]["KHR_texture_transform"];
    let scale = numbers(&transform["scale"]).map_or(Vec2::ONE, Vec2::from);
    let offset = numbers(&transform["offset"]).map_or(Vec2::ZERO, Vec2::from);
    let radians = transform["rotation"].as_f64().unwrap_or(0.0) as f32;

    // glTF's V axis points down, so its rotation turns the other way from glam's.
    Affine2::from_scale_angle_translation(scale, -radians, offset)
}

fn alpha_cutoff(material: &Value) -> f32 {
    match material["alphaMode"].as_str() {
        Some("MASK") => material["alphaCutoff"].as_f64().unwrap_or(DEFAULT_MASK_CUTOFF) as f32,
        Some("BLEND") => BLEND_CUTOFF,
        _ => 0.0,
    }
}

/// The value, if it is a list of exactly `N` numbers.
fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let list: Vec<f32> = serde_json::from_value(value.clone()).ok()?;
    list.try_into().ok()
}
