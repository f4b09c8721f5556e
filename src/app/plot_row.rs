//! The row of plots under the timeline, of which any one can be made to fill the panel.

use egui::{Rect, Ui, UiBuilder, vec2};

use super::ui::charts::Filling;

/// One place in the row: what a view draws there, and its width against the others'.
#[derive(Clone, Copy)]
pub(super) struct Slot<T> {
    pub content: T,
    width: f32,
}

impl<T> Slot<T> {
    pub fn new(content: T) -> Self {
        Self { content, width: 1.0 }
    }

    pub fn widened(self, factor: f32) -> Self {
        Self { width: self.width * factor, ..self }
    }
}

/// One view's row.
#[derive(Default)]
pub(super) struct PlotRow {
    slot_count: usize,
    /// The slot that fills the panel.
    filling: Option<usize>,
    /// The slot that is being drawn.
    drawn: usize,
    /// Whether that slot has a button that gives the other slots their room back.
    has_way_back: bool,
}

impl PlotRow {
    /// Each slot's place in `ui`, or `None` for those that another has pushed out. Other slots start side by side.
    pub fn places<T>(&mut self, ui: &Ui, slots: &[Slot<T>]) -> Vec<Option<Rect>> {
        let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if slots.len() != self.slot_count || !self.has_way_back || is_escaped {
            self.filling = None;
        }
        if is_escaped {
            ui.ctx().request_repaint();
        }
        self.slot_count = slots.len();
        self.has_way_back = false;

        let whole = ui.available_rect_before_wrap();
        if let Some(filling) = self.filling {
            return (0..slots.len()).map(|index| (index == filling).then_some(whole)).collect();
        }

        let gap = ui.spacing().item_spacing.x;
        let total_width: f32 = slots.iter().map(|slot| slot.width).sum();
        let points_per_width = (whole.width() - gap * (slots.len() as f32 - 1.0)).max(0.0) / total_width;
        let mut corner = whole.min;
        let mut places = Vec::new();
        for slot in slots {
            let place = Rect::from_min_size(corner, vec2((slot.width * points_per_width).floor(), whole.height()));
            corner.x = place.right() + gap;
            places.push(Some(place));
        }
        places
    }

    /// Starts on a slot, and gives the `Ui` to draw it in.
    pub fn begin(&mut self, ui: &mut Ui, index: usize, place: Rect) -> Ui {
        self.drawn = index;
        ui.new_child(UiBuilder::new().id_salt(index).max_rect(place))
    }

    /// For the button of the slot that is being drawn.
    pub fn filling(&mut self) -> Filling {
        self.has_way_back = true;
        if self.filling.is_some() { Filling::Panel } else { Filling::Slot }
    }

    pub fn is_filled(&self) -> bool {
        self.filling.is_some()
    }

    pub fn toggle_filling(&mut self) {
        self.filling = if self.filling.is_some() { None } else { Some(self.drawn) };
    }
}
