//! Base colours and their textures. Whatever is missing or malformed takes glTF's default.

use glam::{Affine2, Vec2, Vec4};
use serde_json::Value;

use crate::formats::gltf::schema::Root;
use crate::rig::Material;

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
    Material {
        name,
        base_colour: numbers(colour.factor).map_or(Vec4::ONE, Vec4::from),
        image: image_of(root, colour.texture_info),
        texture_from_uv: texture_from_uv(colour.texture_info),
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

/// The index of the image behind a material's texture, if it is in range.
fn image_of(root: &Root, texture_info: &Value) -> Option<usize> {
    let texture_index = texture_info["index"].as_u64()? as usize;
    let texture = root.textures.get(texture_index)?;
    let webp_image = texture["extensions"]["EXT_texture_webp"]["source"].as_u64();
    let image = texture["source"].as_u64().or(webp_image)? as usize;
    (image < root.images.len()).then_some(image)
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
