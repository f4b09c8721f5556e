//! Images, left encoded. One that cannot be read gives a warning, and never stops a rig from opening.

use std::sync::Arc;

use gltf::json;

use crate::Result;
use crate::formats::gltf::document::Document;
use crate::formats::gltf::schema::item;
use crate::formats::gltf::uri::{is_side_file, read_uri};
use crate::formats::image::check_header;
use crate::formats::limits::{Budget, DECODED_BYTES};
use crate::formats::reading::Reading;
use crate::problem::GltfProblem;
use crate::rig::Image;
use crate::warning::GltfWarning;

/// Every image of the document, at the same index. One whose data cannot be found is empty.
pub(super) fn read_images(document: &Document, reading: &mut Reading) -> Vec<Image> {
    let byte_budget = Budget::new(DECODED_BYTES);
    let mut images = Vec::new();
    for (index, source) in document.root.images.iter().enumerate() {
        let name = image_name(index, source);
        let encoded = read_encoded(document, source, &byte_budget, reading);

        let fault = match &encoded {
            Ok(bytes) => check_header(bytes).err(),
            Err(error) => Some(error.clone()),
        };
        if let Some(error) = fault {
            reading.warn(GltfWarning::TextureNotShown { name: name.clone(), error });
        }

        // Bytes that cannot be shown are kept, since an export can still carry them.
        images.push(Image { name, encoded: encoded.unwrap_or_default() });
    }
    images
}

/// The image's file, or else its name, or else its index.
fn image_name(index: usize, source: &json::Image) -> String {
    match (&source.uri, &source.name) {
        (Some(uri), _) if is_side_file(uri) => uri.clone(),
        (_, Some(name)) => name.clone(),
        _ => format!("#{index}"),
    }
}

/// The image's bytes, from its buffer view or its URI.
fn read_encoded(
    document: &Document,
    source: &json::Image,
    byte_budget: &Budget,
    reading: &mut Reading,
) -> Result<Arc<[u8]>> {
    // Spending nothing fails once the earlier images are over the limit, so no more are read.
    byte_budget.spend(0)?;

    let encoded: Arc<[u8]> = if let Some(view) = source.buffer_view {
        let bytes: &[u8] = item(&document.views, view.value(), "buffer view")?;
        bytes.into()
    } else if let Some(uri) = &source.uri {
        read_uri(uri, reading)?.into()
    } else {
        return Err(GltfProblem::ImageWithoutSource.into());
    };
    byte_budget.spend(encoded.len())?;
    Ok(encoded)
}
