//! A glTF document with its buffers loaded and its compression undone.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use rustc_hash::FxHashMap;

use super::buffers::Buffers;
use super::bytes::Bytes;
use super::container::split_chunks;
use super::draco::decode_draco;
use super::elements::Elements;
use super::extensions::check_extensions;
use super::misfits::drop_misfit_attributes;
use super::parse::{Parsed, parse_root};
use super::schema::Root;
use crate::Result;
use crate::formats::limits::{Budget, DECODED_BYTES, JSON_BYTES};
use crate::formats::reading::Reading;
use crate::warning::GltfWarning;

/// Some tools leave these after the JSON: a zero, and the end-of-file mark of DOS.
const TRAILING_PADDING: [char; 2] = ['\0', '\x1a'];

/// All that a glTF file and its side buffers hold. The indices in it are not checked yet.
pub(in crate::formats) struct Document {
    pub(super) root: Root,
    /// The JSON as UTF-8 and with its repairs, kept whole so that an export loses nothing that `root` leaves
    /// out.
    pub(super) json: Bytes,
    /// The data of each of `root`'s buffer views.
    pub(super) views: Vec<Bytes>,
    /// The data that came out of Draco, by accessor index.
    pub(super) draco_accessors: FxHashMap<usize, Elements>,
    side_buffers: Vec<Arc<Vec<u8>>>,
}

impl Document {
    /// Loads a `.gltf` or a GLB, and the buffers that it refers to.
    pub fn parse(file: Arc<Vec<u8>>, reading: &mut Reading) -> Result<Self> {
        let chunks = split_chunks(file.into())?;
        JSON_BYTES.check(chunks.json.len())?;

        let text = reading.text(&chunks.json);
        if Encoding::for_bom(&chunks.json).is_some_and(|(encoding, _)| encoding != UTF_8) {
            reading.warn(GltfWarning::JsonInUtf16);
        }
        let text = text.trim_end_matches(TRAILING_PADDING);
        let Parsed { root, repaired_json } = parse_root(text, reading)?;
        check_extensions(&root, reading)?;

        // The chunk is shared, not copied, if decoding and trimming changed nothing. Equal lengths prove that only
        // for ASCII.
        let text_is_whole_chunk = text.len() == chunks.json.len() && text.is_ascii();
        let json = match repaired_json {
            Some(repaired) => repaired.into_bytes().into(),
            None if text_is_whole_chunk => chunks.json.clone(),
            None => text.as_bytes().to_vec().into(),
        };

        let byte_budget = Budget::new(DECODED_BYTES);
        let buffers = Buffers::load(&root, chunks.binary, &byte_budget, reading)?;
        let views = buffers.cut_views(&root, &byte_budget)?;
        let draco_accessors = decode_draco(&root, &views, &byte_budget, reading.progress)?;

        let mut document = Self { root, json, views, draco_accessors, side_buffers: buffers.from_side_files };
        drop_misfit_attributes(&mut document, reading)?;
        Ok(document)
    }

    /// The buffers that came from other files.
    pub fn side_buffers(&self) -> &[Arc<Vec<u8>>] {
        &self.side_buffers
    }
}
