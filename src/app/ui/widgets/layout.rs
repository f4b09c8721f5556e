//! Placing and fitting a panel's content.

use egui::{Align, Color32, Layout, Ui, vec2};

/// In points. Every row's label is this wide, so that the controls line up.
const LABEL_WIDTH: f32 = 96.0;
/// In points. No glyph is narrower, which bounds how many can fit in a width.
const LEAST_GLYPH_WIDTH: f32 = 2.0;

/// Fills what is left of a resizable panel. Content that overflows cannot make the panel grow.
pub(crate) fn fill_panel(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let rect = ui.available_rect_before_wrap();
    content(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)));
    ui.advance_cursor_after_rect(rect);
}

/// Shows a label in the left column, then a control. `control` is given the label's id, so that screen readers can name
/// the control by the label.
pub(super) fn row<T>(ui: &mut Ui, label: &str, tooltip: &str, control: impl FnOnce(&mut Ui, egui::Id) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let label_id = row_label(ui, label, tooltip);
        control(ui, label_id)
    });
    row.inner
}

fn row_label(ui: &mut Ui, label: &str, tooltip: &str) -> egui::Id {
    let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    let column = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(egui::Label::new(label).truncate()).on_hover_text(tooltip)
    });
    column.inner.id
}

/// Clears a floating window's `is_open` flag if Escape was pressed. Returns the flag, to pass to `Window::open`.
pub(crate) fn closing_on_escape<'a>(ctx: &egui::Context, is_open: &'a mut bool) -> &'a mut bool {
    if ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
        *is_open = false;
    }
    is_open
}

/// `text`, cut to fit `width` on a button. A folder or a file before the name goes first, and then a remark in
/// brackets after it. Last its middle goes, since a rig's names often differ only at the end. If no cut fits, the text
/// comes back whole.
pub(crate) fn shorten_to_fit(ui: &Ui, text: &str, width: f32) -> String {
    let fits = |text: &str| button_text_width(ui, text) <= width;
    if fits(text) {
        return text.to_owned();
    }
    let name = text.rsplit(['/', '|']).find(|part| !part.is_empty()).unwrap_or(text);
    if name != text && fits(&format!("…/{name}")) {
        return format!("…/{name}");
    }
    let text = name.rsplit_once(" (").filter(|_| name.ends_with(')')).map_or(name, |(before, _)| before);
    if fits(text) {
        return text.to_owned();
    }

    let characters: Vec<char> = text.chars().collect();
    let too_many = characters.len().min((width / LEAST_GLYPH_WIDTH) as usize);
    for kept_count in (2..too_many).rev() {
        let shortened = without_middle(&characters, kept_count);
        if fits(&shortened) {
            return shortened;
        }
    }
    text.to_owned()
}

fn button_text_width(ui: &Ui, text: &str) -> f32 {
    let font = egui::TextStyle::Button.resolve(ui.style());
    let galley = ui.painter().layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER);
    galley.size().x
}

/// The first and last characters, `kept_count` in all, round an ellipsis.
fn without_middle(characters: &[char], kept_count: usize) -> String {
    debug_assert!(kept_count < characters.len());
    let head_end = kept_count / 2;
    let tail_start = characters.len() - kept_count.div_ceil(2);

    let mut text = String::from_iter(&characters[..head_end]);
    text.push('…');
    text.extend(&characters[tail_start..]);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_keeps_its_own_name_longest() {
        const LABEL: &str = "moves/human-base-animations/Walk_Loop (retargeted)";
        egui_kittest::Harness::new_ui(|ui| {
            for expected in [LABEL, "…/Walk_Loop (retargeted)", "Walk_Loop"] {
                assert_eq!(shorten_to_fit(ui, LABEL, button_text_width(ui, expected) + 1.0), expected);
            }
        })
        .run();
    }
}
