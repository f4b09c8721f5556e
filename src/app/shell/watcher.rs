//! Notices when the open rig's files change.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::{Duration, SystemTime};

/// Short enough that a reload feels immediate, and long enough to cost nothing.
const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// Polls some files' sizes and times on a thread of its own, so that an idle window need not wake.
pub(super) struct Watcher {
    has_changed: Arc<AtomicBool>,
}

impl Watcher {
    /// Starts watching. The thread ends soon after the watcher is dropped.
    pub fn new(ctx: &egui::Context, paths: Vec<PathBuf>) -> Self {
        let has_changed = Arc::new(AtomicBool::new(false));
        let flag = Arc::downgrade(&has_changed);
        let ctx = ctx.clone();
        let first_stamps = stamps_of(&paths);
        std::thread::spawn(move || watch(&paths, first_stamps, &flag, &ctx));
        Self { has_changed }
    }

    /// Whether a file has changed since the last call.
    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
    }
}

/// What shows that a file has changed, without reading it.
#[derive(Clone, PartialEq)]
struct Stamp {
    byte_count: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// `None` for a file that is missing.
    fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self { byte_count: metadata.len(), modified: metadata.modified().ok() })
    }
}

fn stamps_of(paths: &[PathBuf]) -> Vec<Option<Stamp>> {
    paths.iter().map(|path| Stamp::of(path)).collect()
}

/// Polls the files until the [`Watcher`] that owns `flag` is dropped. After each change, sets the flag and wakes the
/// window.
fn watch(paths: &[PathBuf], first_stamps: Vec<Option<Stamp>>, flag: &Weak<AtomicBool>, ctx: &egui::Context) {
    let mut reported = first_stamps.clone();
    let mut previous = first_stamps;
    while let Some(has_changed) = flag.upgrade() {
        let current = stamps_of(paths);

        // A change is reported only when two polls in a row agree, so that a file is seldom read half written.
        let has_stopped = current == previous;
        if has_stopped && current != reported {
            reported.clone_from(&current);
            has_changed.store(true, Relaxed);
            ctx.request_repaint();
        }
        previous = current;

        // Only the watcher holds the flag during the sleep, so dropping the watcher ends the loop.
        drop(has_changed);
        std::thread::sleep(POLL_INTERVAL);
    }
}
