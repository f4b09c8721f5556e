//! The timeline's searchable list of clips.

use egui::{Popup, PopupCloseBehavior, Ui};

use super::{Motion, Timeline};
use crate::app::ui::widgets::{SearchList, SearchRow, shorten_to_fit, with_accessible_name};
use crate::text::printable;

// In points.
const BUTTON_SIZE: egui::Vec2 = egui::vec2(180.0, 20.0);
/// What the button keeps for its arrow and its padding.
const ARROW_WIDTH: f32 = 34.0;
const LIST_WIDTH: f32 = 400.0;
const MOST_LIST_HEIGHT: f32 = 340.0;
const LIST_HEIGHT_PER_ROW: f32 = 22.0;

impl Timeline {
    /// `view_motion` is an extra motion that the active view adds to the list.
    pub fn open_clip_list(&mut self, view_motion: Option<Motion>) {
        let present = self.motions(view_motion).iter().position(|&motion| motion == self.motion);
        self.clip_list = Some(SearchList::starting_on(present.unwrap_or(0)));
    }

    /// Shows the button that names the motion and, once that is clicked, the list.
    pub(super) fn show_clip_list(&mut self, ui: &mut Ui, view_motion: Option<Motion>) {
        let name = printable(&self.name_of(self.motion));
        let fitting_name = shorten_to_fit(ui, &name, BUTTON_SIZE.x - ARROW_WIDTH);
        let button = ui.add_sized(BUTTON_SIZE, egui::Button::new(fitting_name).right_text("⏷").truncate());
        let button = with_accessible_name(button, &format!("Clip: {name}"));
        let button = button.on_hover_text("L searches the clips. Page Up and Page Down step through them.");
        if button.clicked() && self.clip_list.take().is_none() {
            self.open_clip_list(view_motion);
        }

        let Some(mut list) = self.clip_list.take() else { return };
        let motions = self.motions(view_motion);
        let rows: Vec<SearchRow> = motions.iter().map(|&motion| self.row_of(motion)).collect();
        let height = (LIST_HEIGHT_PER_ROW * rows.len() as f32).min(MOST_LIST_HEIGHT);

        let mut stays_open = true;
        let popup = Popup::from_response(&button)
            .open_bool(&mut stays_open)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .width(LIST_WIDTH);
        let shown = popup.show(|ui| list.show(ui, "Search the clips", &rows, height));
        if let Some(row) = shown.and_then(|shown| shown.inner) {
            self.change_to(motions[row]);
        } else if stays_open {
            self.clip_list = Some(list);
        }
    }

    fn motions(&self, view_motion: Option<Motion>) -> Vec<Motion> {
        let mut motions = vec![Motion::Rest];
        motions.extend(view_motion);
        motions.extend((0..self.rig.clips.len()).map(Motion::Clip));
        motions
    }

    fn name_of(&self, motion: Motion) -> String {
        match motion {
            Motion::Rest => "Rest pose".to_owned(),
            Motion::Bind => "Bind pose".to_owned(),
            Motion::BuiltInStep => "Heel to toe (built in)".to_owned(),
            Motion::Clip(index) => self.rig.clips[index].label(),
        }
    }

    fn row_of(&self, motion: Motion) -> SearchRow {
        let detail = match motion.clip(&self.rig, self.built_in_step.as_deref()) {
            Some(clip) => format!("{:.2} s", clip.length_seconds()),
            None => String::new(),
        };
        SearchRow { label: self.name_of(motion), detail, description: String::new() }
    }
}
