//! Finds FBX files that are cut short. ufbx reads some of them as a smaller scene, and refuses
//! others without saying why.
//!
//! A binary file is a tree of records. Each starts with the offset of its own end, and a list of records ends in a
//! terminator, or end marker, which is all zeros.

/// Where a binary file says that it is big-endian.
const BIG_ENDIAN_FLAG_OFFSET: usize = 22;

/// Where a binary file's first record starts.
const FIRST_RECORD_OFFSET: usize = 27;

/// A record's children end in at least this many zero bytes.
const END_MARKER_BYTES: usize = 13;

/// Whether an ASCII file leaves a brace open, or has an `Objects` block with no `Connections` block after it.
pub(super) fn text_is_cut_short(text: &str) -> bool {
    let mut depth = 0_usize;
    let mut awaits_connections = false;
    let mut rest = text.as_bytes();

    while let Some(mark_index) = rest.iter().position(|byte| b"{}\";".contains(byte)) {
        let before_mark = rest[..mark_index].trim_ascii_end();
        let mark = rest[mark_index];
        rest = &rest[mark_index + 1..];

        match mark {
            b'{' => {
                if depth == 0 && before_mark.ends_with(b"Objects:") {
                    awaits_connections = true;
                } else if depth == 0 && before_mark.ends_with(b"Connections:") {
                    awaits_connections = false;
                }
                depth += 1;
            }
            b'}' => depth = depth.saturating_sub(1),
            // Braces mean nothing in a comment or a string.
            b';' => rest = after_next(rest, b'\n'),
            // The only other mark is a string's opening quote.
            _ => rest = after_next(rest, b'"'),
        }
    }
    depth > 0 || awaits_connections
}

/// What follows the next `closer`, or nothing if there is none.
fn after_next(bytes: &[u8], closer: u8) -> &[u8] {
    match bytes.iter().position(|&byte| byte == closer) {
        Some(index) => &bytes[index + 1..],
        None => &[],
    }
}

/// Whether a binary file's top-level records run off its end before they reach their terminator.
/// A big-endian file is left for ufbx to judge.
pub(super) fn binary_is_cut_short(bytes: &[u8]) -> bool {
    if is_big_endian(bytes) {
        return false;
    }
    let mut record_start = FIRST_RECORD_OFFSET;
    while let Some(end) = record_end(bytes, record_start) {
        let is_terminator = end <= record_start;
        if is_terminator {
            return false;
        }
        record_start = end;
    }
    true
}

/// Whether a binary file's first record, which always has children, lacks the end marker after its children. A
/// big-endian file is not checked.
pub(super) fn lacks_end_markers(bytes: &[u8]) -> bool {
    if is_big_endian(bytes) {
        return false;
    }
    let Some(end) = record_end(bytes, FIRST_RECORD_OFFSET) else {
        return false;
    };
    let Some(marker) = bytes.get(..end).and_then(|record| record.last_chunk::<END_MARKER_BYTES>()) else {
        return false;
    };
    marker.iter().any(|&byte| byte != 0)
}

fn is_big_endian(bytes: &[u8]) -> bool {
    bytes.get(BIG_ENDIAN_FLAG_OFFSET).is_some_and(|&flag| flag != 0)
}

/// The end offset that a record states, or `None` if the file ends first. Later versions store 64 bits, but under the
/// file size limit the low 32 are enough.
fn record_end(bytes: &[u8], record_start: usize) -> Option<usize> {
    let offset_bytes = bytes.get(record_start..)?.first_chunk()?;
    Some(u32::from_le_bytes(*offset_bytes) as usize)
}
