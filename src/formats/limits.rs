//! Limits on what is read, far above any real character. Each is checked before allocating.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::text::grouped;
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub most: usize,
    what: &'static str,
}

pub(super) const FILE_BYTES: Limit = Limit { most: 768 << 20, what: "bytes in one file" };
pub(super) const JSON_BYTES: Limit = Limit { most: 512 << 20, what: "bytes of JSON" };
pub(super) const DECODED_BYTES: Limit = Limit { most: 768 << 20, what: "bytes of decoded data" };
pub(super) const VERTICES: Limit = Limit { most: 8_000_000, what: "vertices" };
pub(super) const NODES: Limit = Limit { most: 200_000, what: "nodes" };
pub(super) const DEPTH: Limit = Limit { most: 20_000, what: "levels of nodes" };
pub(super) const PRIMITIVES: Limit = Limit { most: 100_000, what: "drawn primitives" };
pub(super) const INFLUENCES: Limit = Limit { most: 256, what: "influences on a vertex" };
pub(super) const KEYS: Limit = Limit { most: 30_000_000, what: "animation keys" };
pub(super) const CLIP_SECONDS: Limit = Limit { most: 20_000, what: "seconds of clips" };
pub(super) const KEY_SECONDS: Limit = Limit { most: 100_000, what: "seconds to a key" };
pub(super) const COORDINATE: Limit = Limit { most: 1_000_000_000, what: "units from the origin" };
pub(super) const IMAGE_SIDE: Limit = Limit { most: 16_384, what: "pixels along an image's side" };

impl Limit {
    pub fn check(self, amount: usize) -> Result<()> {
        if amount <= self.most {
            return Ok(());
        }
        let cause = format!("{} {} is over the limit of {}", grouped(amount), self.what, grouped(self.most));
        Err(Error::new(
            ErrorKind::OverLimit,
            cause,
            "If the file is sound, export the character alone, or at a lower level of detail.",
        ))
    }
}

/// A running total under a limit.
pub(super) struct Budget {
    limit: Limit,
    spent: AtomicUsize,
}

impl Budget {
    pub fn new(limit: Limit) -> Self {
        Self { limit, spent: AtomicUsize::new(0) }
    }

    pub fn spend(&self, amount: usize) -> Result<()> {
        self.limit.check(amount)?;
        self.limit.check(self.spent.fetch_add(amount, Relaxed) + amount)
    }
}
