//! One piece of work on a thread of its own.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::priority::yield_to_the_ui;
use crate::problem::ProgramProblem;
use crate::{Error, Progress, Result};

/// Work that is running, as the status bar shows it.
#[derive(Clone)]
pub(in crate::app) struct Activity {
    pub label: &'static str,
    pub progress: Arc<Progress>,
    pub started: Instant,
    /// False for work that writes a file, which always runs to its end.
    pub can_be_cancelled: bool,
    is_cancelled_by_person: Arc<AtomicBool>,
}

impl Activity {
    /// Stops the work for a person who has asked to. Its task fails at once, while its thread winds down.
    pub fn cancel_by_person(&self) {
        if self.can_be_cancelled {
            self.is_cancelled_by_person.store(true, Relaxed);
            self.progress.cancel();
        }
    }
}

/// Starts tasks, and lists those that were found running in this frame.
pub(in crate::app) struct Workers {
    pub ctx: egui::Context,
    /// The tasks that were started or polled unfinished in this frame.
    pub activities: Vec<Activity>,
    /// The same list for the frame before.
    earlier_activities: Vec<Activity>,
}

impl Workers {
    pub fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), activities: Vec::new(), earlier_activities: Vec::new() }
    }

    /// Starts a new list of activities. Polling an unfinished task adds it back.
    pub fn begin_frame(&mut self) {
        self.earlier_activities = std::mem::take(&mut self.activities);
    }

    /// Stops the work that nobody has asked after in this frame, such as that of a view that was left.
    pub fn end_frame(&mut self) {
        for earlier in self.earlier_activities.drain(..) {
            if !self.activities.iter().any(|activity| Arc::ptr_eq(&activity.progress, &earlier.progress)) {
                earlier.progress.cancel();
            }
        }
    }

    /// The same as [`Self::start`], for work that writes a file, and so is not offered for cancelling.
    pub fn start_writing<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Task<T> {
        let can_be_cancelled = false;
        self.spawn(label, can_be_cancelled, |_| work())
    }

    /// Runs `work` on a new thread, and repaints the window when it ends. A panic comes back as an error.
    pub fn start<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        let can_be_cancelled = true;
        self.spawn(label, can_be_cancelled, work)
    }

    fn spawn<T: Send + 'static>(
        &mut self,
        label: &'static str,
        can_be_cancelled: bool,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        let (sender, receiver) = channel();
        let progress = Arc::new(Progress::default());

        let thread_sender = sender.clone();
        let thread_progress = Arc::clone(&progress);
        let ctx = self.ctx.clone();
        let spawned = std::thread::Builder::new().name(label.into()).spawn(move || {
            yield_to_the_ui();
            let result = run_catching_panics(label, || work(&thread_progress));
            // The receiver is gone if nobody wants the result any more.
            let _ = thread_sender.send(result);
            ctx.request_repaint();
        });
        if let Err(error) = spawned {
            let _ = sender.send(Err(internal_fault(label, &error.to_string())));
        }

        let activity = Activity {
            label,
            progress,
            started: Instant::now(),
            can_be_cancelled,
            is_cancelled_by_person: Arc::default(),
        };
        self.activities.push(activity.clone());
        Task { activity, receiver }
    }
}

fn run_catching_panics<T>(label: &'static str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(panic) => Err(internal_fault(label, panic_text(&*panic))),
    }
}

/// The error for a job that panicked, or whose thread could not be started.
fn internal_fault(job: &'static str, reason: &str) -> Error {
    ProgramProblem::JobPanicked { job, reason: reason.to_owned() }.into()
}

/// The message that a caught panic carries.
pub(in crate::app) fn panic_text(panic: &(dyn Any + Send)) -> &str {
    if let Some(text) = panic.downcast_ref::<String>() {
        text
    } else if let Some(text) = panic.downcast_ref::<&str>() {
        text
    } else {
        "no reason given"
    }
}

/// One piece of work. Dropping it cancels it.
pub(in crate::app) struct Task<T> {
    activity: Activity,
    receiver: Receiver<Result<T>>,
}

impl<T> Task<T> {
    /// Takes the result if the work has ended; it is given only once. Otherwise lists the task in `workers` as running.
    pub fn poll(&self, workers: &mut Workers) -> Option<Result<T>> {
        if self.is_cancelled_by_person() {
            return Some(Err(ProgramProblem::Cancelled.into()));
        }
        let result = self.receiver.try_recv().ok();
        if result.is_none() {
            workers.activities.push(self.activity.clone());
        }
        result
    }

    /// Blocks until the work ends, whatever its result.
    pub fn wait(self) {
        let _ = self.receiver.recv();
    }

    pub fn is_cancelled_by_person(&self) -> bool {
        self.activity.is_cancelled_by_person.load(Relaxed)
    }

    pub(super) fn time_running(&self) -> Duration {
        self.activity.started.elapsed()
    }

    /// Asks the work to stop, which it does when it next reports its progress.
    pub(super) fn cancel(&self) {
        self.activity.progress.cancel();
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
