//! Embeds the images, so that the export needs no side files.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::writer::Writer;
use crate::formats::gltf::json::{list_mut, remove_member};
use crate::formats::image;
use crate::warning::GltfWarning;

/// An image in a format that glTF allows.
struct Embeddable {
    bytes: Vec<u8>,
    media_type: &'static str,
}

/// Moves each image into the export's buffer. An image that cannot be read keeps its URI, or gets its name as one,
/// with a warning.
pub(super) fn embed_images(writer: &mut Writer, root: &mut Value) {
    for (entry, image) in list_mut(root, "/images").iter_mut().zip(&writer.rig.images) {
        remove_member(entry, "bufferView");

        if let Some(embeddable) = to_embeddable(&image.encoded) {
            remove_member(entry, "uri");
            entry["bufferView"] = writer.builder.add_view(&embeddable.bytes).into();
            entry["mimeType"] = embeddable.media_type.into();
        } else {
            if entry["uri"].is_null() {
                entry["uri"] = utf8_percent_encode(&image.name, NON_ALPHANUMERIC).to_string().into();
            }
            writer.warn(GltfWarning::TextureNotEmbedded { name: image.name.clone() });
        }
    }
}

/// The image as it is if glTF allows its format, or else as PNG. `None` if it cannot be converted.
fn to_embeddable(encoded: &[u8]) -> Option<Embeddable> {
    if let Some(media_type) = image::gltf_media_type(encoded) {
        return Some(Embeddable { bytes: encoded.to_vec(), media_type });
    }
    let pixels = image::decode(encoded).ok()?;
    let png = image::encode_png(&pixels).ok()?;
    Some(Embeddable { bytes: png, media_type: "image/png" })
}
