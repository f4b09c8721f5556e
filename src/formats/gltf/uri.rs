//! The data behind the URI of a buffer or an image.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::json::list;
use crate::Result;
use crate::formats::reading::Reading;
use crate::problem::GltfProblem;

const DATA_SCHEME: &str = "data:";

/// Standard base64, with or without its padding.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Whether the URI names another file, rather than holding its data itself.
pub(super) fn is_side_file(uri: &str) -> bool {
    !uri.starts_with(DATA_SCHEME)
}

/// Whether a glTF file's JSON has a buffer or an image in the file of this name, beside it.
pub(in crate::formats) fn refers_to(json_bytes: &[u8], file_name: &str) -> bool {
    let (text, _, _) = encoding_rs::UTF_8.decode(json_bytes);
    let Ok(root) = serde_json::from_str::<Value>(&text) else { return false };
    let mut uris = list(&root["buffers"]).iter().chain(list(&root["images"])).filter_map(|item| item["uri"].as_str());
    uris.any(|uri| percent_decode_str(uri.trim_start_matches("./")).decode_utf8_lossy() == file_name)
}

/// The bytes of a data URI or of a side file.
pub(super) fn read_uri(uri: &str, reading: &mut Reading) -> Result<Vec<u8>> {
    match uri.strip_prefix(DATA_SCHEME) {
        Some(after_scheme) => decode_data_uri(after_scheme),
        None => read_side_file(uri, reading),
    }
}

fn decode_data_uri(after_scheme: &str) -> Result<Vec<u8>> {
    let (media_type, data) = after_scheme.split_once(',').ok_or(GltfProblem::EmptyDataUri)?;
    if media_type.ends_with(";base64") {
        BASE64.decode(data).map_err(|error| GltfProblem::DamagedBase64 { reason: error.to_string() }.into())
    } else {
        Ok(percent_decode_str(data).collect())
    }
}

/// Reads the file that a URI names: with its percent-encoding decoded or, if that fails, as it is written. If both
/// fail, the first error is returned.
fn read_side_file(uri: &str, reading: &mut Reading) -> Result<Vec<u8>> {
    let decoded_name = percent_decode_str(uri).decode_utf8_lossy();
    match reading.side_file(&decoded_name) {
        Ok(bytes) => Ok(bytes),
        Err(first_error) => reading.side_file(uri).map_err(|_| first_error),
    }
}
