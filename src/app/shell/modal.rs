//! What the shell's modal dialogs share.

use crate::app::ui::widgets::Answer;

/// The answer that a dialog's contents gave. Failing that, Escape or a click outside it cancels it.
pub(super) fn answer_of(modal: &egui::ModalResponse<Option<Answer>>) -> Option<Answer> {
    let is_dismissed = modal.should_close();
    if modal.inner.is_none() && is_dismissed {
        return Some(Answer::Cancelled);
    }
    modal.inner
}
