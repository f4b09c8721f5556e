//! What the shell's modal dialogs share.

use crate::app::ui::widgets::Answer;

/// How a dialog was answered in this frame: by its own controls, or else cancelled by Escape or a click outside it.
/// `None` means that it stays open.
pub(super) fn answer_of(modal: &egui::ModalResponse<Option<Answer>>) -> Option<Answer> {
    let is_dismissed = modal.should_close();
    if modal.inner.is_none() && is_dismissed {
        return Some(Answer::Cancelled);
    }
    modal.inner
}
