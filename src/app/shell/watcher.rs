//! Notices when the open rig's files change.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::Duration;

use crate::formats::source_file::{SourceFile, Stamp};

/// Short enough that a reload feels immediate, and long enough to cost nothing.
const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// Polls some files' sizes and times on a thread of its own, so that an idle window need not wake.
pub(super) struct Watcher {
    has_changed: Arc<AtomicBool>,
}

impl Watcher {
    /// Starts watching for any change since the files were stamped. The thread ends soon after the watcher is dropped.
    pub fn new(ctx: &egui::Context, files: Vec<SourceFile>) -> Self {
        let has_changed = Arc::new(AtomicBool::new(false));
        let flag = Arc::downgrade(&has_changed);
        let ctx = ctx.clone();
        let first_stamps = files.iter().map(|file| file.stamp).collect();
        let paths: Vec<PathBuf> = files.into_iter().map(|file| file.path).collect();
        std::thread::spawn(move || watch(&paths, first_stamps, &flag, &ctx));
        Self { has_changed }
    }

    /// Whether a file has changed since the last call.
    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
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
