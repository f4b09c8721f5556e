//! A search box over a list, worked from the keyboard: type, choose with the arrow keys, and take with Enter.

use egui::{Key, Modifiers, RichText, Ui};

use super::buttons::with_accessible_name;
use super::layout::shorten_to_fit;
use crate::text::printable;

// In points.
const ROW_HEIGHT: f32 = 22.0;
/// What a row keeps for its detail.
const DETAIL_WIDTH: f32 = 90.0;

pub(crate) struct SearchRow {
    pub label: String,
    /// Shown faintly at the right.
    pub detail: String,
    /// Its tooltip, which is searched too.
    pub description: String,
}

#[derive(Default)]
pub(crate) struct SearchList {
    query: String,
    /// The row that Enter takes, counted among those that are found.
    highlighted: usize,
    has_been_shown: bool,
}

impl SearchList {
    /// A list with no query, scrolled to this row.
    pub fn starting_on(row: usize) -> Self {
        Self { highlighted: row, ..Self::default() }
    }

    /// Shows the box, and under it a list that is `height` points tall. Returns the row that was taken.
    pub fn show(&mut self, ui: &mut Ui, prompt: &str, rows: &[SearchRow], height: f32) -> Option<usize> {
        let highlighted_before = self.highlighted;
        // A dialog over the list has the keyboard.
        let has_keyboard = ui.memory(|memory| memory.allows_interaction(ui.layer_id()));
        let presses = |key| {
            if has_keyboard { ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) } else { 0 }
        };
        self.highlighted = (self.highlighted + presses(Key::ArrowDown)).saturating_sub(presses(Key::ArrowUp));
        let is_entered = presses(Key::Enter) > 0;

        let field = ui.add(egui::TextEdit::singleline(&mut self.query).hint_text(prompt).desired_width(f32::INFINITY));
        if has_keyboard {
            field.request_focus();
        }
        let has_new_query = with_accessible_name(field, prompt).changed();
        let found = rows_matching(rows, &self.query);
        self.highlighted = if has_new_query { 0 } else { self.highlighted.min(found.len().saturating_sub(1)) };

        let mut list = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
        if has_new_query || self.highlighted != highlighted_before || !self.has_been_shown {
            list = list.vertical_scroll_offset(((self.highlighted as f32 + 0.5) * ROW_HEIGHT - height / 2.0).max(0.0));
        }
        self.has_been_shown |= !ui.is_sizing_pass();

        let mut taken = found.get(self.highlighted).copied().filter(|_| is_entered);
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, ROW_HEIGHT, found.len(), |ui, in_sight| {
            if found.is_empty() {
                ui.weak("Nothing matches.");
            }
            for place in in_sight {
                if show_row(ui, &rows[found[place]], place == self.highlighted) {
                    taken = Some(found[place]);
                }
            }
        });
        taken
    }
}

/// Returns whether it was clicked.
fn show_row(ui: &mut Ui, row: &SearchRow, is_highlighted: bool) -> bool {
    let label = printable(&row.label);
    let fitting_label = shorten_to_fit(ui, &label, ui.available_width() - DETAIL_WIDTH);
    let detail = RichText::new(&row.detail).small();
    let detail = if is_highlighted { detail } else { detail.weak() };
    let button = egui::Button::selectable(is_highlighted, &fitting_label).right_text(detail).truncate();

    let mut response = ui.add_sized([ui.available_width(), ROW_HEIGHT], button);
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label.as_str()));
    if fitting_label != label {
        response = response.on_hover_text(&label);
    }
    if !row.description.is_empty() {
        response = response.on_hover_text(&row.description);
    }
    response.clicked()
}

/// The rows that hold every word of the query, in whatever case and order. A label that starts with the query comes
/// first, and a row that needs its description last.
fn rows_matching(rows: &[SearchRow], query: &str) -> Vec<usize> {
    let query = query.trim().to_lowercase();
    let holds_all_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));

    let mut starting = Vec::new();
    let mut holding = Vec::new();
    let mut described = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let label = row.label.to_lowercase();
        if label.starts_with(&query) {
            starting.push(index);
        } else if holds_all_words(&label) {
            holding.push(index);
        } else if holds_all_words(&format!("{label} {}", row.description.to_lowercase())) {
            described.push(index);
        }
    }
    [starting, holding, described].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_match_in_any_order_and_the_best_match_comes_first() {
        let row = |label: &str, description: &str| SearchRow {
            label: label.to_owned(),
            detail: String::new(),
            description: description.to_owned(),
        };
        let rows = [row("Idle", "Before a walk"), row("Crouch_Walk_Left", ""), row("Walk", ""), row("Run", "")];

        assert_eq!(rows_matching(&rows, " WALK "), [2, 1, 0]);
        assert_eq!(rows_matching(&rows, "left walk"), [1]);
        assert_eq!(rows_matching(&rows, ""), [0, 1, 2, 3]);
    }
}
