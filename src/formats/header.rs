//! The `format` and `version` that an exported JSON file starts with.

use serde::Deserialize;

/// Why a text is not a file of the wanted format and version.
pub(super) enum HeaderFault {
    Empty,
    BadJson(serde_json::Error),
    OtherFormat,
    LaterVersion(f64),
    NoVersion,
}

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<f64>,
}

/// Reads the header alone, so that a later version is reported as such whatever its layout.
pub(super) fn check_header(text: &str, format: &str, known_version: u64) -> Result<(), HeaderFault> {
    if text.trim().is_empty() {
        return Err(HeaderFault::Empty);
    }
    let header: Header = serde_json::from_str(text).map_err(HeaderFault::BadJson)?;
    if header.format.as_deref() != Some(format) {
        return Err(HeaderFault::OtherFormat);
    }
    match header.version {
        Some(version) if version == known_version as f64 => Ok(()),
        Some(version) if version > known_version as f64 => Err(HeaderFault::LaterVersion(version)),
        _ => Err(HeaderFault::NoVersion),
    }
}

/// Whether the first bytes of a file say that it has this format, whatever follows.
#[cfg(feature = "tools")]
pub(crate) fn names_format(head: &[u8], format: &str) -> bool {
    let (text, _, _) = encoding_rs::UTF_8.decode(head);
    text.contains(&format!("\"{format}\""))
}
