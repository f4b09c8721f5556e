//! Keeping the UI thread ahead of the workers.

use thread_priority::{ThreadPriority, set_current_thread_priority};

/// Out of 99. It is under the default on Linux, Windows and macOS.
/// The lowest priority would starve jobs under a software renderer.
const WORKER_PRIORITY: u8 = 30;

/// Lowers the calling thread's priority to a little under the UI thread's, so that the UI gets a core when all are
/// busy.
pub(super) fn yield_to_the_ui() {
    if let Ok(priority) = WORKER_PRIORITY.try_into() {
        // Where the system refuses, the work still runs.
        let _ = set_current_thread_priority(ThreadPriority::Crossplatform(priority));
    }
}

/// Starts rayon's global pool with the same lowered priority. It does nothing if the pool has started already.
pub(in crate::app) fn yield_the_thread_pool() {
    let pool = rayon::ThreadPoolBuilder::new().start_handler(|_| yield_to_the_ui());
    let _ = pool.build_global();
}
