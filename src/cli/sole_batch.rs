//! Bakes the rigs of a `sole` command in parallel, under one progress bar.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::Progress;
use crate::project::sole::{BakeOutcome, BakeTask, BatchSettings, bake_rig_file};

const BAR_STEPS_PER_RIG: u64 = 100;
/// Often enough to look smooth.
const BAR_UPDATE_INTERVAL: Duration = Duration::from_millis(80);

/// Bakes the rigs in parallel. Returns one outcome for each task, in the same order.
pub(super) fn bake_all(tasks: &[BakeTask], settings: &BatchSettings) -> Vec<BakeOutcome> {
    let progress_by_rig: Vec<Progress> = tasks.iter().map(|_| Progress::default()).collect();
    with_progress_bar(&progress_by_rig, || {
        // Rigs differ widely in cost, so a thread takes one at a time.
        let work = tasks.par_iter().zip(&progress_by_rig).with_max_len(1);
        work.map(|(task, progress)| bake_rig_file(task, settings, progress)).collect()
    })
}

/// Does the work while another thread keeps the bar up to date. The bar shows only when standard error is a terminal.
fn with_progress_bar<T>(progress_by_rig: &[Progress], work: impl FnOnce() -> T) -> T {
    let template = "baking {wide_bar} {percent}%";
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(BAR_STEPS_PER_RIG * progress_by_rig.len() as u64).with_style(style);
    // A hidden bar needs no updates, so its thread stops at once.
    let should_stop = AtomicBool::new(bar.is_hidden());

    thread::scope(|scope| {
        let updater = scope.spawn(|| {
            while !should_stop.load(Relaxed) {
                advance(&bar, progress_by_rig);
                thread::park_timeout(BAR_UPDATE_INTERVAL);
            }
        });

        let result = work();

        should_stop.store(true, Relaxed);
        updater.thread().unpark();
        bar.finish_and_clear();
        result
    })
}

/// Moves the bar to the rigs' total progress, but never backward.
fn advance(bar: &ProgressBar, progress_by_rig: &[Progress]) {
    let steps_of = |progress: &Progress| (BAR_STEPS_PER_RIG as f32 * progress.fraction()) as u64;
    let done_steps: u64 = progress_by_rig.iter().map(steps_of).sum();
    bar.set_position(done_steps.max(bar.position()));
}
