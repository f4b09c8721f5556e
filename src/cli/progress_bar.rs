//! A progress bar on standard error. It shows only when that is a terminal.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Progress;

const BAR_STEPS: f32 = 1000.0;
/// Often enough to look smooth.
const UPDATE_INTERVAL: Duration = Duration::from_millis(80);

/// Does one piece of work under a bar that follows its progress.
pub(super) fn with_bar<T>(label: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    with_bar_over(label, std::slice::from_ref(&progress), || work(&progress))
}

/// Does the work while another thread keeps a bar at the mean of `parts`.
pub(super) fn with_bar_over<T>(label: &str, parts: &[Progress], work: impl FnOnce() -> T) -> T {
    let template = "{spinner} {msg} {wide_bar} {percent}% {elapsed}";
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style).with_message(label.to_owned());
    // A hidden bar needs no updates, so its thread stops at once.
    let should_stop = AtomicBool::new(bar.is_hidden());

    thread::scope(|scope| {
        let updater = scope.spawn(|| {
            while !should_stop.load(Relaxed) {
                advance(&bar, parts);
                thread::park_timeout(UPDATE_INTERVAL);
            }
        });

        // The scope waits for the updater, so a panic must stop it too.
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));

        should_stop.store(true, Relaxed);
        updater.thread().unpark();
        let _ = updater.join();
        bar.finish_and_clear();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Moves the bar to the parts' mean progress, but never backward.
fn advance(bar: &ProgressBar, parts: &[Progress]) {
    let mean_fraction = parts.iter().map(Progress::fraction).sum::<f32>() / parts.len() as f32;
    bar.set_position(((BAR_STEPS * mean_fraction) as u64).max(bar.position()));
    bar.tick();
}
