//! Telling the user that a job failed.

use egui::Ui;

use super::job::Job;
use crate::ErrorKind;
use crate::app::ui::widgets;

/// Shows the job's error if it has one, with a button to run cancelled work again.
pub(in crate::app) fn show_failure<Inputs, T>(ui: &mut Ui, job: &mut Job<Inputs, T>) {
    let Some(error) = job.error() else {
        return;
    };
    widgets::callout(ui, ui.visuals().error_fg_color, &error.to_string());

    let was_cancelled = error.kind() == ErrorKind::Cancelled;
    if was_cancelled && widgets::button(ui, "Start again", "Run the cancelled work again") {
        job.retry();
    }
}
