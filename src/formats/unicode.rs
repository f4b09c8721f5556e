//! Decodes text files, whatever encoding and line ends an editor gave them.

use std::borrow::Cow;

/// The bytes as UTF-8 with no byte-order mark. UTF-16 is told by its mark or by a leading ASCII
/// character's zero byte. Anything else that is not UTF-8 is read as Latin-1, which old tools write.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xff, 0xfe, after_mark @ ..] => decode_utf16(after_mark, u16::from_le_bytes),
        [0xfe, 0xff, after_mark @ ..] => decode_utf16(after_mark, u16::from_be_bytes),
        [1..=0x7f, 0, _, 0, ..] => decode_utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, 0, ..] => decode_utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, after_mark @ ..] => decode_utf8_or_latin1(after_mark),
        _ => decode_utf8_or_latin1(bytes),
    }
}

fn decode_utf16(bytes: &[u8], unit_from_bytes: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let (pairs, _odd_byte) = bytes.as_chunks::<2>();
    let units: Vec<u16> = pairs.iter().map(|&pair| unit_from_bytes(pair)).collect();
    Cow::Owned(String::from_utf16_lossy(&units))
}

fn decode_utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
    }
}

/// The text with CRLF and lone CR line ends as LF.
#[cfg(feature = "tools")]
pub(super) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}
