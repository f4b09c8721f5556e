//! The controls that every panel is made of. Each has a label, a unit and a tooltip.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Align, Color32, Layout, Response, RichText, Sense, Ui, vec2};

use crate::text::{grouped, noun_for, printable};

const LABEL_WIDTH: f32 = 96.0;
const VALUE_WIDTH: f32 = 76.0;

pub(crate) fn millimetres(mm: f32) -> String {
    format!("{} mm", figure(mm))
}

/// With as many decimals as are worth reading.
pub(crate) fn figure(value: f32) -> String {
    let decimals = match value.abs() {
        100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    fixed(value, decimals)
}

/// With no minus sign on a zero.
pub(crate) fn fixed(value: f32, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.bytes().all(|byte| b"-0.".contains(&byte)) { text.replace('-', "") } else { text }
}

/// Fills what is left of a resizable panel. Content that overflows cannot make the panel grow.
pub(crate) fn contained(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let rect = ui.available_rect_before_wrap();
    content(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)));
    ui.advance_cursor_after_rect(rect);
}

/// `text` with its middle cut out until it fits, since a rig's names often differ only at the end.
pub(crate) fn shortened(ui: &Ui, text: &str, width: f32) -> String {
    let font = egui::TextStyle::Button.resolve(ui.style());
    let fits =
        |text: &String| ui.painter().layout_no_wrap(text.clone(), font.clone(), Color32::PLACEHOLDER).size().x <= width;
    let chars: Vec<char> = text.chars().collect();
    let keeping =
        |kept: usize| chars[..kept / 2].iter().chain(&['…']).chain(&chars[chars.len() - kept.div_ceil(2)..]).collect();
    // No glyph is under two points wide.
    let cuts = (2..chars.len().min((width / 2.0) as usize)).rev().map(keeping);
    [text.to_owned()].into_iter().chain(cuts).find(fits).unwrap_or_else(|| text.to_owned())
}

/// A floating window's `open` flag, which Escape clears.
pub(crate) fn closing_on_escape<'a>(ctx: &egui::Context, is_open: &'a mut bool) -> &'a mut bool {
    *is_open &= !ctx.input(|input| input.key_pressed(egui::Key::Escape));
    is_open
}

/// A label in the left column, and a control that gets its id to be named by.
pub(crate) fn row<T>(ui: &mut Ui, label: &str, tooltip: &str, control: impl FnOnce(&mut Ui, egui::Id) -> T) -> T {
    let content = |ui: &mut Ui| {
        let label = ui.allocate_ui_with_layout(
            vec2(LABEL_WIDTH, ui.spacing().interact_size.y),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(LABEL_WIDTH);
                ui.add(egui::Label::new(label).truncate()).on_hover_text(tooltip)
            },
        );
        control(ui, label.inner.id)
    };
    ui.horizontal(content).inner
}

/// A slider with a box to type its value in.
pub(crate) struct Slider<'a, N> {
    label: &'a str,
    range: RangeInclusive<N>,
    unit: &'a str,
    decimals: usize,
    logarithmic: bool,
}

impl<'a, N: Numeric> Slider<'a, N> {
    pub fn new(label: &'a str, range: RangeInclusive<N>) -> Self {
        Self { label, range, unit: "", decimals: 0, logarithmic: false }
    }

    pub fn unit(self, unit: &'a str, decimals: usize) -> Self {
        Self { unit, decimals, ..self }
    }

    pub fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
    }

    /// Returns whether the value changed.
    pub fn show(self, ui: &mut Ui, value: &mut N, tooltip: &str) -> bool {
        row(ui, self.label, tooltip, |ui, label| {
            ui.spacing_mut().slider_width =
                (ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x).max(40.0);
            let slider = egui::Slider::new(value, self.range.clone())
                .logarithmic(self.logarithmic)
                .max_decimals(self.decimals)
                .clamping(egui::SliderClamping::Edits)
                .show_value(false);
            let slid = ui.add(slider).labelled_by(label).on_hover_text(tooltip).changed();
            let step = if self.logarithmic {
                value.to_f64() / 100.0
            } else {
                (self.range.end().to_f64() - self.range.start().to_f64()) / 300.0
            };
            let typed = egui::DragValue::new(value)
                .range(self.range)
                .clamp_existing_to_range(false)
                .update_while_editing(false)
                .speed(step)
                .fixed_decimals(self.decimals)
                .suffix(self.unit);
            ui.add_sized([VALUE_WIDTH, ui.spacing().interact_size.y], typed)
                .labelled_by(label)
                .on_hover_text(tooltip)
                .changed()
                || slid
        })
    }
}

/// Buttons side by side, of which one is on. Each option is its value, label and tooltip.
pub(crate) fn segments<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) -> bool {
    let before = *value;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let width = ((ui.available_width() + 2.0) / options.len() as f32 - 2.0).floor();
        for &(option, label, tooltip) in options {
            if ui
                .add_sized(
                    [width, ui.spacing().interact_size.y],
                    egui::Button::new(printable(label)).selected(*value == option).truncate(),
                )
                .on_hover_text(tooltip)
                .clicked()
            {
                *value = option;
            }
        }
    });
    before != *value
}

/// A labelled drop-down list. Returns whether the value changed.
pub(crate) fn choice<T: Clone + PartialEq>(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    value: &mut T,
    options: &[(T, String)],
) -> bool {
    row(ui, label, tooltip, |ui, id| {
        let before = value.clone();
        drop_down(ui, label, ui.available_width(), value, options).labelled_by(id).on_hover_text(tooltip);
        before != *value
    })
}

pub(crate) fn drop_down<T: Clone + PartialEq>(
    ui: &mut Ui,
    id: &str,
    width: f32,
    value: &mut T,
    options: &[(T, String)],
) -> Response {
    let shown =
        options.iter().find(|(option, _)| option == value).map_or("Choose…".into(), |(_, text)| printable(text));
    let list = |ui: &mut Ui| {
        options.iter().for_each(|(option, text)| drop(ui.selectable_value(value, option.clone(), printable(text))))
    };
    ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| {
        egui::ComboBox::from_id_salt(id)
            .width(width)
            .height(420.0)
            .truncate()
            .selected_text(shown)
            .show_ui(ui, list)
            .response
    })
    .inner
}

pub(crate) fn toggle(ui: &mut Ui, value: &mut bool, label: &str, tooltip: &str) -> bool {
    ui.checkbox(value, printable(label)).on_hover_text(tooltip).changed()
}

pub(crate) fn button(ui: &mut Ui, label: &str, tooltip: &str) -> bool {
    ui.button(printable(label)).on_hover_text(tooltip).clicked()
}

/// A panel's main action, filling what is left of its row. It waits for a result that is up to date.
pub(crate) fn main_button(ui: &mut Ui, is_ready: bool, label: &str, tooltip: &str) -> bool {
    let button = egui::Button::new(RichText::new(label).strong()).fill(ui.visuals().selection.bg_fill);
    let response = ui
        .add_enabled_ui(is_ready, |ui| ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button))
        .inner;
    response.on_hover_text(tooltip).on_disabled_hover_text("There is no result for these settings yet").clicked()
}

/// Gives a control with no text, or only a sign, its accessible name and its tooltip.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response.on_hover_text(name)
}

/// A large figure over its caption.
pub(crate) struct Headline {
    value: String,
    caption: String,
    tooltip: &'static str,
}

impl Headline {
    pub fn new(value: String, caption: &str, tooltip: &'static str) -> Self {
        Self { value, caption: caption.into(), tooltip }
    }

    pub fn count(count: usize, noun: &str, tooltip: &'static str) -> Self {
        Self { value: grouped(count), caption: noun_for(count, noun), tooltip }
    }
}

/// Headlines in a row. They fade while out of date.
pub(crate) fn headlines(ui: &mut Ui, is_current: bool, figures: &[Headline]) {
    ui.columns(figures.len(), |columns| {
        for (ui, Headline { value, caption, tooltip }) in columns.iter_mut().zip(figures) {
            let card = egui::Frame::new()
                .fill(ui.visuals().extreme_bg_color)
                .corner_radius(5)
                .inner_margin(egui::Margin::symmetric(7, 5))
                .show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.spacing_mut().item_spacing.y = 0.0;
                    let colour =
                        if is_current { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
                    ui.with_layout(Layout::top_down(Align::Min), |ui| {
                        ui.add(egui::Label::new(RichText::new(value).size(17.0).color(colour)).truncate());
                        ui.add(egui::Label::new(RichText::new(caption).small().weak()).truncate());
                    });
                });
            card.response.on_hover_text(*tooltip);
        }
    });
}

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.add(egui::Label::new(RichText::new(printable(text)).strong()).truncate());
}

pub(crate) fn note(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(printable(text)).small().weak()).wrap());
}

/// A message in a tinted box.
pub(crate) fn callout(ui: &mut Ui, colour: Color32, text: &str) {
    egui::Frame::new().fill(colour.gamma_multiply(0.14)).corner_radius(4).inner_margin(6).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(RichText::new(sentence(text)).size(12.0)).wrap());
    });
}

/// Messages start in lower case for the command line. One that starts with a path is left alone.
pub(crate) fn sentence(text: &str) -> String {
    let mut text = printable(text);
    if text.split(' ').next().is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase())) {
        text.get_mut(..1).map(str::make_ascii_uppercase);
    }
    text
}

pub(crate) fn warnings(ui: &mut Ui, warnings: impl IntoIterator<Item = impl ToString>) {
    warnings.into_iter().for_each(|warning| callout(ui, ui.visuals().warn_fg_color, &warning.to_string()));
}

/// Controls that are seldom needed.
pub(crate) fn fold(ui: &mut Ui, title: &str, tooltip: &str, content: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(RichText::new(title).strong())
        .show_unindented(ui, content)
        .header_response
        .on_hover_text(tooltip);
}

/// One row of equal cells after a wider first one, with the numbers set to the right.
pub(crate) fn table_row(ui: &mut Ui, first_share: f32, cells: &[egui::WidgetText]) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    let (first, rest) =
        (rect.width() * first_share, rect.width() * (1.0 - first_share) / (cells.len().max(2) - 1) as f32);
    for (index, cell) in cells.iter().enumerate().filter(|_| ui.is_rect_visible(rect)).collect::<Vec<_>>() {
        let (left, width, layout) = if index == 0 {
            (0.0, first, Layout::left_to_right(Align::Center))
        } else {
            (first + rest * (index - 1) as f32, rest, Layout::right_to_left(Align::Center))
        };
        let cell_rect = egui::Rect::from_min_size(rect.min + vec2(left, 0.0), vec2(width, rect.height()));
        ui.new_child(egui::UiBuilder::new().id_salt((response.id, index)).max_rect(cell_rect).layout(layout))
            .add(egui::Label::new(cell.clone()).truncate());
    }
    response
}

/// A name and its values.
pub(crate) fn facts(ui: &mut Ui, name: &str, values: impl IntoIterator<Item = String>) -> Response {
    let cells: Vec<egui::WidgetText> = [RichText::new(printable(name)).weak().into()]
        .into_iter()
        .chain(values.into_iter().map(|value| printable(&value).into()))
        .collect();
    table_row(ui, name_share(cells.len() - 1), &cells)
}

/// The share of a row of [`facts`] that its name takes.
pub(crate) fn name_share(value_count: usize) -> f32 {
    if value_count > 2 { 0.37 } else { 0.46 }
}

/// Text after a square of colour.
pub(crate) fn with_swatch(ui: &Ui, style: egui::TextStyle, colour: Color32, text: &str) -> egui::WidgetText {
    let (mut job, font) = (egui::text::LayoutJob::default(), style.resolve(ui.style()));
    job.append("■ ", 0.0, egui::TextFormat::simple(font.clone(), colour));
    job.append(&printable(text), 0.0, egui::TextFormat::simple(font, ui.visuals().text_color()));
    job.into()
}

/// A dialog's two buttons. Returns whether it was confirmed, once either is clicked.
pub(crate) fn confirm(ui: &mut Ui, verb: &str) -> Option<bool> {
    ui.add_space(4.0);
    let (confirmed, cancelled) = ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked())).inner;
    (confirmed || cancelled).then_some(confirmed)
}
