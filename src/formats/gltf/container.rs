//! The GLB container, and the shared byte ranges that a document is cut into.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::{Error, ErrorKind, Result};

const JSON_CHUNK: &[u8; 4] = b"JSON";
const BINARY_CHUNK: &[u8; 4] = b"BIN\0";

/// A range of a shared buffer.
#[derive(Clone, Default)]
pub(super) struct Bytes {
    whole: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl From<Arc<Vec<u8>>> for Bytes {
    fn from(whole: Arc<Vec<u8>>) -> Self {
        Self { range: 0..whole.len(), whole }
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Arc::new(bytes).into()
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.whole[self.range.clone()]
    }
}

impl Bytes {
    /// `length` bytes from `offset`, if there are that many.
    pub fn part(&self, offset: usize, length: usize) -> Option<Self> {
        let end = offset.checked_add(length).filter(|&end| end <= self.len())?;
        Some(Self { whole: Arc::clone(&self.whole), range: self.range.start + offset..self.range.start + end })
    }
}

pub(super) fn version_one() -> Error {
    Error::new(
        ErrorKind::Unsupported,
        "this is glTF 1.0, and only glTF 2.0 is read",
        "Export it again as glTF 2.0, or upgrade it with gltf-pipeline.",
    )
}

/// The JSON chunk and the binary chunk.
pub(super) fn split_glb(file: &Bytes) -> Result<(Bytes, Option<Bytes>)> {
    let cut_short = |needed: usize| {
        Error::broken(format!("the file is cut short: it ends after {} bytes, and needs at least {needed}", file.len()))
    };
    let number = |offset: usize| {
        file.get(offset..)
            .and_then(<[u8]>::first_chunk)
            .map(|&bytes| u32::from_le_bytes(bytes) as usize)
            .ok_or_else(|| cut_short(offset + 4))
    };
    match number(4)? {
        1 => return Err(version_one()),
        2 => {}
        other => {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("this is GLB version {other}"),
                "Export it again as glTF 2.0.",
            ));
        }
    }
    let length = number(8)?;
    if length > file.len() {
        return Err(cut_short(length));
    }
    let (mut json, mut binary, mut offset) = (None, None, 12);
    while offset + 8 <= length {
        let size = number(offset)?;
        let chunk = file.part(offset + 8, size).ok_or_else(|| cut_short((offset + 8).saturating_add(size)))?;
        match &file[offset + 4..offset + 8] {
            kind if kind == JSON_CHUNK => json = json.or(Some(chunk)),
            kind if kind == BINARY_CHUNK => binary = binary.or(Some(chunk)),
            _ => {}
        }
        offset += 8 + size;
    }
    Ok((json.ok_or_else(|| Error::broken("the GLB has no JSON chunk"))?, binary))
}

pub(super) fn join_glb(json: &[u8], binary: &[u8]) -> Result<Vec<u8>> {
    let chunks = [(JSON_CHUNK, json, b' '), (BINARY_CHUNK, binary, 0)];
    let chunks = chunks.iter().filter(|(_, data, _)| !data.is_empty());
    let length = 12 + chunks.clone().map(|(_, data, _)| 8 + data.len().next_multiple_of(4)).sum::<usize>();
    let stated = u32::try_from(length).map_err(|_| {
        Error::new(ErrorKind::OverLimit, "a GLB cannot hold more than 4 GiB", "Use a larger palette or a smaller rig.")
    })?;
    let mut glb = Vec::with_capacity(length);
    glb.extend([*b"glTF", 2_u32.to_le_bytes(), stated.to_le_bytes()].as_flattened());
    for &(kind, data, padding) in chunks {
        glb.extend((data.len().next_multiple_of(4) as u32).to_le_bytes());
        glb.extend(kind);
        glb.extend(data);
        glb.resize(glb.len().next_multiple_of(4), padding);
    }
    Ok(glb)
}
