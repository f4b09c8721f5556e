//! Notices when the open rig's files change.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

/// Looks at some files' sizes and times on a thread of its own, so that an idle window need not wake.
pub(crate) struct Watcher {
    has_changed: Arc<AtomicBool>,
}

impl Watcher {
    pub fn new(ctx: &egui::Context, paths: Vec<PathBuf>) -> Self {
        const INTERVAL: Duration = Duration::from_millis(300);
        let stamps = move || -> Vec<Option<(u64, Option<SystemTime>)>> {
            paths
                .iter()
                .map(|path| std::fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok())))
                .collect()
        };
        let has_changed = Arc::new(AtomicBool::new(false));
        let (flag, ctx, mut reported) = (Arc::downgrade(&has_changed), ctx.clone(), stamps());
        std::thread::spawn(move || {
            let mut last = reported.clone();
            while let Some(flag) = flag.upgrade() {
                let now = stamps();
                // A change counts once it has stopped, so a file is seldom read half written.
                if now == last && now != reported {
                    reported.clone_from(&now);
                    flag.store(true, Relaxed);
                    ctx.request_repaint();
                }
                last = now;
                drop(flag);
                std::thread::sleep(INTERVAL);
            }
        });
        Self { has_changed }
    }

    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
    }
}
