//! Shared byte ranges, so that a file is cut into chunks, buffers, views and accessors with no copying.

use std::ops::{Deref, Range};
use std::sync::Arc;

/// A range of a shared buffer.
#[derive(Clone, Default)]
pub(super) struct Bytes {
    whole: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Bytes {
    /// `length` bytes from `offset`, if there are that many.
    pub fn part(&self, offset: usize, length: usize) -> Option<Self> {
        let end = offset.checked_add(length)?;
        if end > self.len() {
            return None;
        }
        let range = self.range.start + offset..self.range.start + end;
        Some(Self { whole: Arc::clone(&self.whole), range })
    }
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
