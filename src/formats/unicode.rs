//! Text as editors save it.

use std::borrow::Cow;

/// The bytes as UTF-8 with no byte-order mark. UTF-16 is told by its mark or by a leading ASCII
/// character's zero byte. Anything else that is not UTF-8 is read as Latin-1, which old tools write.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        Cow::Owned(
            char::decode_utf16(bytes.as_chunks::<2>().0.iter().map(|&pair| unit(pair)))
                .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
                .collect(),
        )
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, 0, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => std::str::from_utf8(rest)
            .map_or_else(|_| Cow::Owned(rest.iter().map(|&byte| char::from(byte)).collect()), Cow::Borrowed),
    }
}

/// The text with CRLF and lone CR line ends as LF.
#[cfg(feature = "tools")]
pub(super) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}
