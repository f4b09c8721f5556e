//! Background work that runs again whenever its inputs change.

use std::sync::Arc;
use std::time::Duration;

use super::task::{Task, Workers};
use crate::{Error, ErrorKind, Progress, Result};

/// Work on outdated inputs is cancelled once it has run this long. Quicker work is allowed to finish, so that results
/// keep coming during a drag.
const CANCEL_OUTDATED_AFTER: Duration = Duration::from_millis(250);

struct Running<Inputs, T> {
    inputs: Inputs,
    task: Task<T>,
}

/// A result, and the inputs that gave it.
pub(in crate::app) struct Finished<Inputs, T> {
    pub inputs: Inputs,
    pub result: Arc<T>,
}

struct Failed<Inputs> {
    inputs: Inputs,
    error: Error,
}

/// Computes a `T` off the UI thread, and again whenever the inputs change. The last result stays available until a
/// newer one arrives.
pub(in crate::app) struct Job<Inputs, T> {
    /// The inputs last asked for.
    wanted: Option<Inputs>,
    running: Option<Running<Inputs, T>>,
    finished: Option<Finished<Inputs, T>>,
    /// The last failure. It is kept while its inputs are still wanted, so that the work is not tried again each frame.
    failed: Option<Failed<Inputs>>,
}

impl<Inputs, T> Default for Job<Inputs, T> {
    fn default() -> Self {
        Self { wanted: None, running: None, finished: None, failed: None }
    }
}

impl<Inputs: Clone + PartialEq + Send + 'static, T: Send + 'static> Job<Inputs, T> {
    /// Asks for the result for `inputs`; call it every frame. It starts `work` unless these inputs have a result or a
    /// failure already, or other work is still running. `label` names the work in the status bar.
    pub fn want(
        &mut self,
        workers: &mut Workers,
        label: &'static str,
        inputs: Inputs,
        work: impl FnOnce(&Inputs, &Progress) -> Result<T> + Send + 'static,
    ) {
        self.poll_running(workers, &inputs);
        if self.failed.as_ref().is_some_and(|failed| failed.inputs != inputs) {
            self.failed = None;
        }

        // A run waits for the one before it to stop, so that a drag cannot pile up threads.
        let is_idle = self.running.is_none();
        let has_result = self.finished.as_ref().is_some_and(|finished| finished.inputs == inputs);
        if is_idle && !has_result && self.failed.is_none() {
            let task_inputs = inputs.clone();
            let task = workers.start(label, move |progress| work(&task_inputs, progress));
            self.running = Some(Running { inputs: inputs.clone(), task });
        }
        self.wanted = Some(inputs);
    }

    /// Takes the outcome of work that has ended, and cancels slow work that is not on the `wanted` inputs.
    fn poll_running(&mut self, workers: &mut Workers, wanted: &Inputs) {
        let Some(running) = self.running.take() else {
            return;
        };
        match running.task.poll(workers) {
            Some(Ok(result)) => self.finished = Some(Finished { inputs: running.inputs, result: Arc::new(result) }),
            // Work that was stopped for newer inputs, or while its view was left, starts again if it is still wanted.
            Some(Err(error)) if error.kind() == ErrorKind::Cancelled && !running.task.is_cancelled_by_person() => {}
            Some(Err(error)) => self.failed = Some(Failed { inputs: running.inputs, error }),
            None => {
                if running.inputs != *wanted && running.task.time_running() > CANCEL_OUTDATED_AFTER {
                    running.task.cancel();
                }
                self.running = Some(running);
            }
        }
    }

    /// The result for the inputs last asked for, or `None` if it has not arrived.
    pub fn current(&self) -> Option<&Arc<T>> {
        let finished = self.last_finished()?;
        let is_wanted = self.wanted.as_ref() == Some(&finished.inputs);
        is_wanted.then_some(&finished.result)
    }
}

impl<Inputs, T> Job<Inputs, T> {
    /// The newest result, which may be for earlier inputs. `None` while the wanted inputs have failed.
    pub fn last(&self) -> Option<&Arc<T>> {
        self.last_finished().map(|finished| &finished.result)
    }

    /// The same result as [`Self::last`], with its inputs.
    pub fn last_finished(&self) -> Option<&Finished<Inputs, T>> {
        if self.failed.is_some() {
            return None;
        }
        self.finished.as_ref()
    }

    /// Why the inputs last asked for gave no result.
    pub fn error(&self) -> Option<&Error> {
        self.failed.as_ref().map(|failed| &failed.error)
    }

    /// Forgets a failure, so that the next [`Self::want`] runs the work again.
    pub fn retry(&mut self) {
        self.failed = None;
    }
}
