//! Textures and screenshots.

use std::io::Cursor;

use ::image::{ImageFormat, ImageReader, Limits, RgbaImage};

use super::limits::IMAGE_SIDE;
use crate::problem::FileProblem;
use crate::{Error, Result};

const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20";

/// A reader that refuses images over the size limit.
fn reader(encoded: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    // TGA is the one format read here that has no signature.
    let format = ::image::guess_format(encoded).unwrap_or(ImageFormat::Tga);
    let mut reader = ImageReader::with_format(Cursor::new(encoded), format);

    let mut limits = Limits::default();
    limits.max_image_width = Some(IMAGE_SIDE.most as u32);
    limits.max_image_height = Some(IMAGE_SIDE.most as u32);
    reader.limits(limits);
    reader
}

fn undecodable(error: ::image::ImageError) -> Error {
    FileProblem::ImageUndecodable { reason: error.to_string() }.into()
}

/// Fails unless the image's header gives a known format and a size within the limit. It decodes no pixels.
pub(super) fn check_header(encoded: &[u8]) -> Result<()> {
    reader(encoded).into_dimensions().map_err(undecodable)?;
    Ok(())
}

pub(crate) fn decode(encoded: &[u8]) -> Result<RgbaImage> {
    let image = reader(encoded).decode().map_err(undecodable)?;
    Ok(image.into_rgba8())
}

pub(crate) fn encode_png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    if let Err(error) = image.write_to(&mut png, ImageFormat::Png) {
        return Err(FileProblem::ImageUnencodable { reason: error.to_string() }.into());
    }
    Ok(png.into_inner())
}

/// The image's media type, or `None` unless glTF or one of its extensions allows its format.
pub(super) fn gltf_media_type(encoded: &[u8]) -> Option<&'static str> {
    if encoded.starts_with(KTX2_SIGNATURE) {
        return Some("image/ktx2");
    }
    let format = ::image::guess_format(encoded).ok()?;
    match format {
        ImageFormat::Dds => Some("image/vnd-ms.dds"),
        ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Avif => Some(format.to_mime_type()),
        _ => None,
    }
}
