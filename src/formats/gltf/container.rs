//! The GLB container: a header, then a JSON chunk and a binary chunk.

use super::bytes::Bytes;
use crate::problem::GltfProblem;
use crate::{Error, Result};

const MAGIC: &[u8; 4] = b"glTF";
const VERSION: u32 = 2;

/// The file's header is the magic, the version and the file's length, at four bytes each.
const HEADER_BYTES: usize = 12;
const VERSION_OFFSET: usize = 4;
const LENGTH_OFFSET: usize = 8;

/// A chunk's header is its length and its kind, at four bytes each.
const CHUNK_HEADER_BYTES: usize = 8;
const CHUNK_KIND_OFFSET: usize = 4;
const CHUNK_ALIGNMENT_BYTES: usize = 4;

const JSON_CHUNK: &[u8; 4] = b"JSON";
const BINARY_CHUNK: &[u8; 4] = b"BIN\0";

/// The two parts of a glTF file.
pub(super) struct Chunks {
    pub json: Bytes,
    pub binary: Option<Bytes>,
}

/// The chunks of a GLB. Any other file is all JSON.
pub(super) fn split_chunks(file: Bytes) -> Result<Chunks> {
    if !file.starts_with(MAGIC) {
        return Ok(Chunks { json: file, binary: None });
    }
    let stated_length = read_header(&file)?;

    let mut json = None;
    let mut binary = None;
    let mut chunk_start = HEADER_BYTES;
    while chunk_start + CHUNK_HEADER_BYTES <= stated_length {
        let data_start = chunk_start + CHUNK_HEADER_BYTES;
        let data_length = read_u32(&file, chunk_start)? as usize;
        let data_end = data_start.saturating_add(data_length);
        let data = file.part(data_start, data_length).ok_or_else(|| cut_short(&file, data_end))?;

        // Only the first chunk of each kind counts, and unknown kinds are skipped.
        let kind = &file[chunk_start + CHUNK_KIND_OFFSET..data_start];
        if kind == JSON_CHUNK && json.is_none() {
            json = Some(data);
        } else if kind == BINARY_CHUNK && binary.is_none() {
            binary = Some(data);
        }
        chunk_start = data_end;
    }

    let json = json.ok_or(GltfProblem::NoJsonChunk)?;
    Ok(Chunks { json, binary })
}

/// Checks the version, and returns the length that the GLB states, which is within the file.
fn read_header(file: &[u8]) -> Result<usize> {
    match read_u32(file, VERSION_OFFSET)? {
        VERSION => {}
        1 => return Err(GltfProblem::VersionOne.into()),
        version => return Err(GltfProblem::UnknownGlbVersion { version }.into()),
    }

    let stated_length = read_u32(file, LENGTH_OFFSET)? as usize;
    if stated_length > file.len() {
        return Err(cut_short(file, stated_length));
    }
    Ok(stated_length)
}

fn read_u32(file: &[u8], offset: usize) -> Result<u32> {
    let rest = file.get(offset..).unwrap_or_default();
    match rest.first_chunk() {
        Some(&bytes) => Ok(u32::from_le_bytes(bytes)),
        None => Err(cut_short(file, offset + size_of::<u32>())),
    }
}

fn cut_short(file: &[u8], needed_bytes: usize) -> Error {
    GltfProblem::GlbCutShort { byte_count: file.len(), needed_bytes }.into()
}

/// A GLB of these two chunks. An empty chunk is left out.
pub(super) fn join_glb(json: &[u8], binary: &[u8]) -> Result<Vec<u8>> {
    let length = HEADER_BYTES + chunk_length(json) + chunk_length(binary);
    let stated_length = u32::try_from(length).map_err(|_| GltfProblem::GlbTooLarge)?;

    let mut glb = Vec::with_capacity(length);
    glb.extend(MAGIC);
    glb.extend(VERSION.to_le_bytes());
    glb.extend(stated_length.to_le_bytes());
    append_chunk(&mut glb, JSON_CHUNK, json, b' ');
    append_chunk(&mut glb, BINARY_CHUNK, binary, b'\0');

    debug_assert_eq!(glb.len(), length);
    Ok(glb)
}

/// How many bytes [`append_chunk`] writes for this data.
fn chunk_length(data: &[u8]) -> usize {
    if data.is_empty() { 0 } else { CHUNK_HEADER_BYTES + data.len().next_multiple_of(CHUNK_ALIGNMENT_BYTES) }
}

fn append_chunk(glb: &mut Vec<u8>, kind: &[u8; 4], data: &[u8], padding: u8) {
    if data.is_empty() {
        return;
    }
    let padded_length = data.len().next_multiple_of(CHUNK_ALIGNMENT_BYTES);
    glb.extend((padded_length as u32).to_le_bytes());
    glb.extend(kind);
    glb.extend(data);
    glb.resize(glb.len().next_multiple_of(CHUNK_ALIGNMENT_BYTES), padding);
}
