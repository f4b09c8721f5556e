//! Work off the UI thread.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use thread_priority::{ThreadPriority, set_current_thread_priority};

use crate::{Error, ErrorKind, Progress, Result};

/// Superseded work that has run this long is cancelled. Quicker work is let finish, so that
/// results keep coming during a drag.
const PATIENCE: Duration = Duration::from_millis(250);

/// Puts the calling thread a little under the UI thread, which otherwise waits for a core when all
/// are busy. The lowest priority would starve jobs under a software renderer.
fn yield_to_the_ui() {
    /// Of 99. It is under the default on Linux, Windows and macOS.
    const PRIORITY: u8 = 30;
    // Where the system refuses, the work still runs.
    let _ = PRIORITY.try_into().map(|value| set_current_thread_priority(ThreadPriority::Crossplatform(value)));
}

/// Does the same for rayon's threads, unless they have started already.
pub(super) fn yield_the_thread_pool() {
    let _ = rayon::ThreadPoolBuilder::new().start_handler(|_| yield_to_the_ui()).build_global();
}

/// Compares by identity, for large inputs of a job.
pub(super) struct Same<T>(pub Arc<T>);

impl<T> Same<T> {
    pub fn of(shared: &Arc<T>) -> Self {
        Self(Arc::clone(shared))
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Work that is running, as the status bar shows it.
#[derive(Clone)]
pub(super) struct Activity {
    pub label: &'static str,
    pub progress: Arc<Progress>,
    pub started: Instant,
}

/// Starts work, and lists what was found running in this frame.
pub(super) struct Workers {
    pub ctx: egui::Context,
    pub activities: Vec<Activity>,
}

impl Workers {
    pub fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), activities: Vec::new() }
    }

    /// A panic in `work` comes back as an error.
    pub fn start<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        let ((sender, result), progress) = (channel(), Arc::new(Progress::default()));
        let (ctx, shared, on_failure) = (self.ctx.clone(), Arc::clone(&progress), sender.clone());
        let fault = move |why: &str| {
            Error::new(
                ErrorKind::Broken,
                format!("\"{label}\" stopped on an internal fault ({why})"),
                "Please report it, with the file.",
            )
        };
        let spawned = std::thread::Builder::new().name(label.into()).spawn(move || {
            yield_to_the_ui();
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&shared)))
                .unwrap_or_else(|panic| Err(fault(panic_text(&*panic))));
            // The receiver is gone if nobody wants the result any more.
            let _ = sender.send(outcome);
            ctx.request_repaint();
        });
        if let Err(error) = spawned {
            let _ = on_failure.send(Err(fault(&error.to_string())));
        }
        let activity = Activity { label, progress, started: Instant::now() };
        self.activities.push(activity.clone());
        Task { activity, result }
    }
}

pub(super) fn panic_text(panic: &(dyn std::any::Any + Send)) -> &str {
    panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no reason given")
}

/// One piece of work. Dropping it cancels it.
pub(super) struct Task<T> {
    activity: Activity,
    result: Receiver<Result<T>>,
}

impl<T> Task<T> {
    /// The result, once. Until then the task is listed as running.
    pub fn poll(&self, workers: &mut Workers) -> Option<Result<T>> {
        let result = self.result.try_recv().ok();
        workers.activities.extend(result.is_none().then(|| self.activity.clone()));
        result
    }

    /// Blocks until the work ends, whatever its result.
    pub fn wait(self) {
        let _ = self.result.recv();
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.activity.progress.cancel();
    }
}

/// A result that follows its inputs. The last one stays up until the newest arrives.
pub(super) struct Job<Inputs, T> {
    wanted: Option<Inputs>,
    running: Option<(Inputs, Task<T>)>,
    /// Whether the running work was cancelled for newer inputs, and not by a person.
    is_superseded: bool,
    done: Option<(Inputs, Arc<T>)>,
    failed: Option<(Inputs, Error)>,
}

impl<Inputs, T> Default for Job<Inputs, T> {
    fn default() -> Self {
        Self { wanted: None, running: None, is_superseded: false, done: None, failed: None }
    }
}

impl<Inputs: Clone + PartialEq + Send + 'static, T: Send + 'static> Job<Inputs, T> {
    /// Call this every frame. It runs `work` only when the inputs have changed.
    pub fn want(
        &mut self,
        workers: &mut Workers,
        label: &'static str,
        inputs: Inputs,
        work: impl FnOnce(&Inputs, &Progress) -> Result<T> + Send + 'static,
    ) {
        if let Some((running, task)) = self.running.take() {
            match task.poll(workers) {
                Some(Ok(result)) => self.done = Some((running, Arc::new(result))),
                Some(Err(_)) if self.is_superseded => {}
                Some(Err(error)) => self.failed = Some((running, error)),
                None => {
                    // The next run waits for this one to stop, so a drag cannot pile up threads.
                    if running != inputs && task.activity.started.elapsed() > PATIENCE {
                        task.activity.progress.cancel();
                        self.is_superseded = true;
                    }
                    self.running = Some((running, task));
                }
            }
        }
        self.failed.take_if(|(failed, _)| *failed != inputs);
        if self.running.is_none() && self.failed.is_none() && self.done.as_ref().is_none_or(|(done, _)| *done != inputs)
        {
            let moved = inputs.clone();
            self.is_superseded = false;
            self.running = Some((inputs.clone(), workers.start(label, move |progress| work(&moved, progress))));
        }
        self.wanted = Some(inputs);
    }

    /// The newest result, which may be of earlier inputs. A failure hides it.
    pub fn last(&self) -> Option<&Arc<T>> {
        self.last_with_inputs().map(|(_, result)| result)
    }

    pub fn last_with_inputs(&self) -> Option<(&Inputs, &Arc<T>)> {
        self.done.as_ref().filter(|_| self.failed.is_none()).map(|(inputs, result)| (inputs, result))
    }

    /// The result for the inputs last asked for.
    pub fn current(&self) -> Option<&Arc<T>> {
        self.last_with_inputs().filter(|(inputs, _)| self.wanted.as_ref() == Some(inputs)).map(|(_, result)| result)
    }

    /// Shows a failure, with a button to run cancelled work again.
    pub fn show_failure(&mut self, ui: &mut egui::Ui) {
        let Some((_, error)) = &self.failed else { return };
        super::ui::widgets::callout(ui, ui.visuals().error_fg_color, &error.to_string());
        if error.kind() == ErrorKind::Cancelled
            && ui.button("Start again").on_hover_text("Run the cancelled work again").clicked()
        {
            self.failed = None;
        }
    }
}
