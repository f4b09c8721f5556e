//! Textures and screenshots.

use std::io::Cursor;

use ::image::{ImageFormat, ImageReader, Limits, RgbaImage};

use super::limits::IMAGE_SIDE;
use crate::{Error, Result};

fn reader(encoded: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    // TGA is the one format read here that has no signature.
    let mut reader =
        ImageReader::with_format(Cursor::new(encoded), ::image::guess_format(encoded).unwrap_or(ImageFormat::Tga));
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(IMAGE_SIDE.most as u32), Some(IMAGE_SIDE.most as u32));
    reader.limits(limits);
    reader
}

fn undecodable(error: ::image::ImageError) -> Error {
    Error::broken(format!("it cannot be decoded as PNG, JPEG, WebP, TGA or BMP ({error})"))
}

/// Checks the header alone, which is quick.
pub(super) fn check_header(encoded: &[u8]) -> Result<()> {
    reader(encoded).into_dimensions().map(drop).map_err(undecodable)
}

pub(crate) fn decode(encoded: &[u8]) -> Result<RgbaImage> {
    Ok(reader(encoded).decode().map_err(undecodable)?.into_rgba8())
}

pub(crate) fn encode_png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image
        .write_to(&mut png, ImageFormat::Png)
        .map_err(|error| Error::broken(format!("the image cannot be written as PNG ({error})")))?;
    Ok(png.into_inner())
}

/// The media type, for the formats that glTF and its extensions allow.
pub(super) fn gltf_media_type(encoded: &[u8]) -> Option<&'static str> {
    match ::image::guess_format(encoded) {
        _ if encoded.starts_with(b"\xabKTX 20") => Some("image/ktx2"),
        Ok(ImageFormat::Dds) => Some("image/vnd-ms.dds"),
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Avif)) => {
            Some(format.to_mime_type())
        }
        _ => None,
    }
}
