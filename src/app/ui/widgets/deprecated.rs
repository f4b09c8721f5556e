//! Old names, to be deleted once nothing uses them.
#![allow(dead_code)]

use egui::{Response, Ui};

use super::{Answer, Card, Choice, Segment, Slider};

#[deprecated(note = "use short_number")]
pub(crate) fn figure(value: f32) -> String {
    super::short_number(value)
}

#[deprecated(note = "use fixed_decimals")]
pub(crate) fn fixed(value: f32, decimals: usize) -> String {
    super::fixed_decimals(value, decimals)
}

#[deprecated(note = "use fill_panel")]
pub(crate) fn contained(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    super::fill_panel(ui, content);
}

#[deprecated(note = "use shorten_to_fit")]
pub(crate) fn shortened(ui: &Ui, text: &str, width: f32) -> String {
    super::shorten_to_fit(ui, text, width)
}

#[deprecated(note = "use with_accessible_name")]
pub(crate) fn named(response: Response, name: &str) -> Response {
    super::with_accessible_name(response, name)
}

#[deprecated(note = "use segmented_buttons(ui, value, &[Segment::new(value, label, tooltip), ..])")]
pub(crate) fn segments<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) -> bool {
    let options: Vec<_> = options.iter().map(|&(value, label, tooltip)| Segment::new(value, label, tooltip)).collect();
    super::segmented_buttons(ui, value, &options)
}

#[deprecated(note = "use drop_down_row(ui, label, tooltip, value, &[Choice::new(value, label), ..])")]
pub(crate) fn choice<T: Clone + PartialEq>(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    value: &mut T,
    options: &[(T, String)],
) -> bool {
    let options: Vec<_> = options.iter().map(|(value, label)| Choice::new(value.clone(), label)).collect();
    super::drop_down_row(ui, label, tooltip, value, &options)
}

#[deprecated(note = "use Card")]
pub(crate) type Headline = Card;

#[deprecated(note = "use cards(ui, &cards), or cards_faded_unless(ui, is_current, &cards)")]
pub(crate) fn headlines(ui: &mut Ui, is_current: bool, cards: &[Card]) {
    super::cards_faded_unless(ui, is_current, cards);
}

#[deprecated(note = "use values_row")]
pub(crate) fn facts(ui: &mut Ui, name: &str, values: impl IntoIterator<Item = String>) -> Response {
    super::values_row(ui, name, values)
}

#[deprecated(note = "use name_column_share")]
pub(crate) fn name_share(value_count: usize) -> f32 {
    super::name_column_share(value_count)
}

#[deprecated(note = "use dialog_buttons, which gives an Answer")]
pub(crate) fn confirm(ui: &mut Ui, verb: &str) -> Option<bool> {
    super::dialog_buttons(ui, verb).map(|answer| answer == Answer::Confirmed)
}

impl<'a, N: egui::emath::Numeric> Slider<'a, N> {
    #[deprecated(note = "use .suffix(unit).decimals(count); no decimals is the default")]
    pub fn unit(self, unit: &'a str, decimals: usize) -> Self {
        self.suffix(unit).decimals(decimals)
    }
}
