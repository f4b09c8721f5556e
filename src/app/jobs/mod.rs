//! Work off the UI thread. A [`Task`] runs once, and a [`Job`] runs again whenever its inputs change.

mod failure;
mod identity;
mod job;
mod priority;
mod task;

pub(super) use failure::show_failure;
pub(super) use identity::ByIdentity;
#[allow(unused_imports)]
pub(super) use job::Finished;
pub(super) use job::Job;
pub(super) use priority::yield_the_thread_pool;
#[allow(unused_imports)]
pub(super) use task::Activity;
pub(super) use task::{Task, Workers, panic_text};

#[deprecated(note = "use ByIdentity")]
pub(super) type Same<T> = ByIdentity<T>;

#[allow(dead_code)]
impl<Inputs: Clone + PartialEq + Send + 'static, T: Send + 'static> Job<Inputs, T> {
    #[deprecated(note = "use jobs::show_failure(ui, &mut job)")]
    pub fn show_failure(&mut self, ui: &mut egui::Ui) {
        show_failure(ui, self);
    }

    #[deprecated(note = "use last_finished, which gives a Finished { inputs, result }")]
    pub fn last_with_inputs(&self) -> Option<(&Inputs, &std::sync::Arc<T>)> {
        self.last_finished().map(|finished| (&finished.inputs, &finished.result))
    }
}
