//! Finds FBX files that are cut short. ufbx reads some of them as a smaller scene, and refuses
//! others without saying why.

const BIG_ENDIAN_FLAG: usize = 22;
const FIRST_RECORD: usize = 27;

/// Whether every block is closed, and the objects are followed by their connections.
pub(super) fn text_is_whole(text: &str) -> bool {
    let (mut depth, mut awaits_connections) = (0_usize, false);
    let mut rest = text.as_bytes();
    while let Some(at) = rest.iter().position(|byte| b"{}\";".contains(byte)) {
        let (before, mark) = (rest[..at].trim_ascii_end(), rest[at]);
        rest = &rest[at + 1..];
        match mark {
            b'{' => {
                if depth == 0 && (before.ends_with(b"Objects:") || before.ends_with(b"Connections:")) {
                    awaits_connections = before.ends_with(b"Objects:");
                }
                depth += 1;
            }
            b'}' => depth = depth.saturating_sub(1),
            _ => {
                let closer = if mark == b';' { b'\n' } else { b'"' };
                rest = rest.iter().position(|&byte| byte == closer).map_or(&[], |end| &rest[end + 1..]);
            }
        }
    }
    depth == 0 && !awaits_connections
}

/// Whether the top-level records lead to their terminator within the file. Each starts with the
/// offset of its end, whose low 32 bits suffice under the file size limit.
pub(super) fn binary_is_whole(bytes: &[u8]) -> bool {
    if bytes.get(BIG_ENDIAN_FLAG).is_some_and(|&flag| flag != 0) {
        return true;
    }
    let mut record = FIRST_RECORD;
    while let Some(&end) = bytes.get(record..).and_then(<[u8]>::first_chunk) {
        let end = u32::from_le_bytes(end) as usize;
        if end <= record {
            return true;
        }
        record = end;
    }
    false
}

/// Whether the first record, which always has children, lacks the run of zeros that must end them.
pub(super) fn lacks_end_markers(bytes: &[u8]) -> bool {
    const SHORTEST_MARKER: usize = 13;
    let end = bytes.get(FIRST_RECORD..).and_then(<[u8]>::first_chunk).map(|&end| u32::from_le_bytes(end) as usize);
    let marker =
        end.filter(|_| bytes[BIG_ENDIAN_FLAG] == 0).and_then(|end| bytes.get(..end)?.last_chunk::<SHORTEST_MARKER>());
    marker.is_some_and(|marker| marker.iter().any(|&byte| byte != 0))
}
