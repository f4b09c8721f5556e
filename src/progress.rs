//! Progress and cancellation for long work.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::Result;
use crate::problem::ProgramProblem;

/// Shared between long work and whoever watches it from another thread.
#[derive(Debug, Default)]
pub struct Progress {
    cancelled: AtomicBool,
    thousandths: AtomicU32,
}

impl Progress {
    /// Asks the work to stop. It then fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.thousandths.load(Relaxed) as f32 / 1000.0
    }

    /// Records that `done` of `total` steps are complete, and fails if the work is cancelled.
    pub(crate) fn report(&self, done: usize, total: usize) -> Result<()> {
        let thousandths = 1000 * done.min(total) / total.max(1);
        self.thousandths.store(thousandths as u32, Relaxed);
        self.check()
    }

    /// Fails if the work is cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) {
            return Err(ProgramProblem::Cancelled.into());
        }
        Ok(())
    }
}
