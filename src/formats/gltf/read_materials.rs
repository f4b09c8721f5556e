//! Base colours and their textures. Nothing here can stop a rig from opening.

use glam::{Affine2, Vec2, Vec4};
use serde_json::Value;

use super::document::{Document, read_uri};
use super::schema::{Root, item};
use crate::formats::image::check_header;
use crate::formats::limits::{Budget, DECODED_BYTES};
use crate::formats::reading::Reading;
use crate::rig::{Image, Material};

pub(super) fn read_images(document: &Document, reading: &mut Reading) -> Vec<Image> {
    let budget = Budget::new(DECODED_BYTES);
    let read = |(index, image): (usize, &gltf::json::Image)| {
        let name = image
            .uri
            .clone()
            .filter(|uri| !uri.starts_with("data:"))
            .or(image.name.clone())
            .unwrap_or_else(|| format!("#{index}"));
        let bytes = budget.spend(0).and_then(|()| match (&image.uri, image.buffer_view) {
            (_, Some(view)) => {
                item(&document.views, view.value(), "buffer view").map(|bytes| std::sync::Arc::<[u8]>::from(&**bytes))
            }
            (Some(uri), None) => read_uri(uri, reading).map(Into::into),
            (None, None) => Err(crate::Error::broken("it has no source")),
        });
        let bytes = bytes.and_then(|bytes| budget.spend(bytes.len()).map(|()| bytes));
        if let Err(error) = bytes.clone().and_then(|bytes| check_header(&bytes)) {
            reading.warn(crate::warning::GltfWarning::TextureNotShown { name: name.clone(), error });
        }
        Image { name, encoded: bytes.unwrap_or_default() }
    };
    document.root.images.iter().enumerate().map(read).collect()
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    serde_json::from_value::<Vec<f32>>(value.clone()).ok()?.try_into().ok()
}

pub(super) fn read_materials(root: &Root) -> Vec<Material> {
    let read = |(index, material): (usize, &Value)| {
        let (metal, gloss) =
            (&material["pbrMetallicRoughness"], &material["extensions"]["KHR_materials_pbrSpecularGlossiness"]);
        let (factor, texture) = if gloss.is_object() {
            (&gloss["diffuseFactor"], &gloss["diffuseTexture"])
        } else {
            (&metal["baseColorFactor"], &metal["baseColorTexture"])
        };
        let image = texture["index"].as_u64().and_then(|index| root.textures.get(index as usize));
        let image = image.and_then(|texture| {
            texture["source"].as_u64().or(texture["extensions"]["EXT_texture_webp"]["source"].as_u64())
        });
        let moved = &texture["extensions"]["KHR_texture_transform"];
        let [scale, offset] = [("scale", Vec2::ONE), ("offset", Vec2::ZERO)]
            .map(|(key, default)| numbers(&moved[key]).map_or(default, Vec2::from));
        Material {
            name: material["name"].as_str().map_or_else(|| format!("#{index}"), str::to_owned),
            base_colour: numbers(factor).map_or(Vec4::ONE, Vec4::from),
            image: image.map(|image| image as usize).filter(|&image| image < root.images.len()),
            texture_from_uv: Affine2::from_scale_angle_translation(
                scale,
                -moved["rotation"].as_f64().unwrap_or(0.0) as f32,
                offset,
            ),
            // Blended materials are cut out too: an inspector sorts no triangles.
            alpha_cutoff: match material["alphaMode"].as_str() {
                Some("MASK") => material["alphaCutoff"].as_f64().unwrap_or(0.5) as f32,
                Some("BLEND") => 0.1,
                _ => 0.0,
            },
        }
    };
    root.materials.iter().enumerate().map(read).collect()
}
