//! Loads a document's buffers, and cuts them into its buffer views.

use std::sync::Arc;

use super::bytes::Bytes;
use super::meshopt::decode_meshopt;
use super::schema::{Buffer, BufferView, Root, item};
use super::uri::{is_side_file, read_uri};
use crate::Result;
use crate::formats::limits::Budget;
use crate::formats::reading::Reading;
use crate::problem::GltfProblem;

/// The data of a document's buffers.
pub(super) struct Buffers {
    by_index: Vec<Bytes>,
    /// The buffers that are in other files, in order.
    pub from_side_files: Vec<Arc<Vec<u8>>>,
}

impl Buffers {
    /// Reads each buffer from its URI. The first buffer with no URI takes the GLB's binary chunk, and fallback
    /// buffers are left empty.
    pub fn load(
        root: &Root,
        mut binary_chunk: Option<Bytes>,
        byte_budget: &Budget,
        reading: &mut Reading,
    ) -> Result<Self> {
        let mut by_index = Vec::new();
        let mut from_side_files = Vec::new();
        for (index, buffer) in root.buffers.iter().enumerate() {
            if is_fallback(buffer) {
                by_index.push(Bytes::default());
                continue;
            }

            let bytes = if let Some(uri) = &buffer.uri {
                let bytes = Arc::new(read_buffer(index, uri, reading)?);
                byte_budget.spend(bytes.len())?;
                if is_side_file(uri) {
                    from_side_files.push(Arc::clone(&bytes));
                }
                Bytes::from(bytes)
            } else {
                binary_chunk.take().unwrap_or_default()
            };
            check_length(index, buffer, bytes.len())?;
            by_index.push(bytes);
        }
        Ok(Self { by_index, from_side_files })
    }

    /// The data of each buffer view, with meshopt compression undone.
    pub fn cut_views(&self, root: &Root, byte_budget: &Budget) -> Result<Vec<Bytes>> {
        let mut views = Vec::with_capacity(root.buffer_views.len());
        for (index, view) in root.buffer_views.iter().enumerate() {
            let bytes =
                self.cut_view(view, byte_budget).map_err(|error| error.within(format_args!("buffer view {index}")))?;
            views.push(bytes);
        }
        Ok(views)
    }

    fn cut_view(&self, view: &BufferView, byte_budget: &Budget) -> Result<Bytes> {
        let Some(meshopt) = &view.extensions.meshopt else {
            return self.cut(view.buffer, view.byte_offset, view.byte_length);
        };
        let compressed = self.cut(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
        decode_meshopt(meshopt, &compressed, byte_budget)
    }

    fn cut(&self, buffer: usize, offset: usize, length: usize) -> Result<Bytes> {
        let whole = item(&self.by_index, buffer, "buffer")?;
        whole.part(offset, length).ok_or_else(|| GltfProblem::ViewPastBuffer { buffer }.into())
    }
}

/// Whether this is a meshopt fallback buffer: uncompressed data for readers without meshopt, which need not exist.
fn is_fallback(buffer: &Buffer) -> bool {
    buffer.extensions.values().any(|extension| extension["fallback"] == true)
}

/// Reads a buffer's URI, naming the buffer in any error.
fn read_buffer(index: usize, uri: &str, reading: &mut Reading) -> Result<Vec<u8>> {
    let label = if is_side_file(uri) { format!("buffer {index} \"{uri}\"") } else { format!("buffer {index}") };
    read_uri(uri, reading).map_err(|error| error.within(label))
}

/// Fails if a buffer that must have data has less than it states.
fn check_length(index: usize, buffer: &Buffer, byte_count: usize) -> Result<()> {
    // glTF gives the binary chunk to buffer 0, and lets a later buffer with no URI have no data.
    let must_have_data = buffer.uri.is_some() || index == 0;
    if must_have_data && byte_count < buffer.byte_length {
        let side_file = buffer.uri.clone().filter(|uri| is_side_file(uri));
        let stated_bytes = buffer.byte_length;
        return Err(GltfProblem::BufferCutShort { buffer: index, side_file, byte_count, stated_bytes }.into());
    }
    Ok(())
}
