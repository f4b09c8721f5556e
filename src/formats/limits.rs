//! Limits on what is read, far above any real character. They keep a damaged file from exhausting memory or time.
//!
//! [`Quantity`] says what each limit counts.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::Result;
use crate::problem::{FileProblem, Quantity};

const MEBIBYTE: usize = 1 << 20;

/// The most of one quantity that is read.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub most: usize,
    quantity: Quantity,
}

pub(super) const FILE_BYTES: Limit = Limit { most: 768 * MEBIBYTE, quantity: Quantity::FileBytes };
pub(super) const JSON_BYTES: Limit = Limit { most: 512 * MEBIBYTE, quantity: Quantity::JsonBytes };
pub(super) const DECODED_BYTES: Limit = Limit { most: 768 * MEBIBYTE, quantity: Quantity::DecodedBytes };
pub(super) const VERTICES: Limit = Limit { most: 8_000_000, quantity: Quantity::Vertices };
pub(super) const NODES: Limit = Limit { most: 200_000, quantity: Quantity::Nodes };
pub(super) const DEPTH: Limit = Limit { most: 20_000, quantity: Quantity::Depth };
pub(super) const PRIMITIVES: Limit = Limit { most: 100_000, quantity: Quantity::Primitives };
pub(super) const INFLUENCES: Limit = Limit { most: 256, quantity: Quantity::Influences };
pub(super) const KEYS: Limit = Limit { most: 30_000_000, quantity: Quantity::Keys };
pub(super) const CLIP_SECONDS: Limit = Limit { most: 20_000, quantity: Quantity::ClipSeconds };
pub(super) const KEY_SECONDS: Limit = Limit { most: 100_000, quantity: Quantity::KeySeconds };
pub(super) const CLIP_FILES: Limit = Limit { most: 10_000, quantity: Quantity::ClipFiles };
pub(super) const ADDED_KEYS: Limit = Limit { most: 200_000_000, quantity: Quantity::AddedKeys };
pub(super) const COORDINATE: Limit = Limit { most: 1_000_000_000, quantity: Quantity::Coordinate };
pub(super) const IMAGE_SIDE: Limit = Limit { most: 16_384, quantity: Quantity::ImageSide };

impl Limit {
    /// Fails if `amount` is over the limit.
    pub fn check(self, amount: usize) -> Result<()> {
        if amount > self.most {
            return Err(FileProblem::OverLimit { quantity: self.quantity, amount, most: self.most }.into());
        }
        Ok(())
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

    /// Adds to the total, and fails if the total is then over the limit.
    pub fn spend(&self, amount: usize) -> Result<()> {
        // Checking the amount alone first keeps the sum from overflowing.
        self.limit.check(amount)?;
        let spent_before = self.spent.fetch_add(amount, Relaxed);
        self.limit.check(spent_before + amount)
    }
}
