//! Controls that are folded away under a title, and the record of which are open.

use std::collections::BTreeMap;

use egui::{Id, Ui};
use serde::{Deserialize, Serialize};

/// Whether each fold that a person has clicked is open, by its scope and title. It lives in egui's memory while the window runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct OpenFolds {
    by_title: BTreeMap<String, bool>,
}

impl OpenFolds {
    pub fn of(ctx: &egui::Context) -> Self {
        ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    pub fn install(self, ctx: &egui::Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
    }
}

#[derive(Clone, Copy)]
struct Scope(&'static str);

/// Tells the folds that are drawn from now on from others with the same titles.
pub(crate) fn set_fold_scope(ctx: &egui::Context, name: &'static str) {
    ctx.data_mut(|data| data.insert_temp(Id::NULL, Scope(name)));
}

/// Controls that are seldom needed. Returns whether the fold is open.
pub(crate) fn fold(ui: &mut Ui, title: &str, tooltip: &str, content: impl FnOnce(&mut Ui)) -> bool {
    let starts_open = false;
    show_fold(ui, title, tooltip, starts_open, content)
}

/// The same as [`fold`], but open until it is folded away.
pub(crate) fn fold_open(ui: &mut Ui, title: &str, tooltip: &str, content: impl FnOnce(&mut Ui)) -> bool {
    let starts_open = true;
    show_fold(ui, title, tooltip, starts_open, content)
}

/// A fold within another.
pub(crate) fn inner_fold(ui: &mut Ui, title: &str, tooltip: &str, content: impl FnOnce(&mut Ui)) {
    ui.indent(title, |ui| fold(ui, title, tooltip, content));
}

fn show_fold(ui: &mut Ui, title: &str, tooltip: &str, starts_open: bool, content: impl FnOnce(&mut Ui)) -> bool {
    let mut folds = OpenFolds::of(ui.ctx());
    let Scope(scope) = ui.data(|data| data.get_temp(Id::NULL)).unwrap_or(Scope(""));
    let key = format!("{scope}: {title}");
    let is_open = folds.by_title.get(&key).copied().unwrap_or(starts_open);

    let line_y = ui.cursor().top() - 1.0;
    ui.painter().hline(ui.max_rect().x_range(), line_y, ui.visuals().widgets.noninteractive.bg_stroke);
    let usual_gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 2.0);
    let header = egui::CollapsingHeader::new(title).default_open(is_open).open(Some(is_open));
    let shown = header.show_unindented(ui, |ui| {
        ui.spacing_mut().item_spacing.y = usual_gap;
        content(ui);
        ui.add_space(usual_gap);
    });
    ui.spacing_mut().item_spacing.y = usual_gap;

    if shown.header_response.on_hover_text(tooltip).clicked() {
        folds.by_title.insert(key, !is_open);
        folds.install(ui.ctx());
        ui.ctx().request_repaint();
    }
    is_open
}
