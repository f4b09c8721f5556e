//! The searchable tree of meshes and bones.

mod hidden_meshes;
mod row;
mod tree;

use std::ops::Range;

use egui::{Key, Modifiers, Rect, Ui};

use self::hidden_meshes::level_list;
use self::tree::{Content, Tree};
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::selection::{Item, Selection};
use crate::app::ui::widgets::with_accessible_name;
use crate::rig::Rig;

pub(super) struct Outliner {
    tree: Tree,
    search: String,
    /// The selection that has been brought into sight.
    revealed: Option<Item>,

    // As of the last frame.
    rect: Rect,
    is_searching: bool,
    rows_in_sight: Range<usize>,
    /// In points, the widest row so far, so that scrolling down does not undo scrolling sideways.
    widest_row: f32,
    row_count: usize,
}

impl Outliner {
    pub fn new(rig: &Rig) -> Self {
        Self {
            tree: Tree::new(rig),
            search: String::new(),
            revealed: None,
            rect: Rect::NOTHING,
            is_searching: false,
            rows_in_sight: 0..0,
            widest_row: 0.0,
            row_count: 0,
        }
    }

    /// Takes the search and the folds of the same rig before it was read again.
    pub fn continue_from(&mut self, earlier: Self) {
        self.search = earlier.search;
        self.revealed = earlier.revealed;
        self.tree.keep_folds_of(earlier.tree);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.rect = ui.max_rect();
        cx.selection.hovered = None;

        const PROMPT: &str = "Search meshes and bones";
        let field = egui::TextEdit::singleline(&mut self.search).hint_text(PROMPT).desired_width(f32::INFINITY);
        self.is_searching = with_accessible_name(ui.add(field), PROMPT).has_focus();

        ui.horizontal(|ui| visibility_buttons(ui, cx));
        level_list(ui, cx);
        self.show_rows(ui, cx);
    }

    /// Consumes the arrow keys that are the tree's. Up and down move the selection. Left and right fold and unfold it
    /// while the pointer is over the outliner, and are otherwise the timeline's.
    pub fn take_keys(&mut self, ctx: &egui::Context, selection: &mut Selection) {
        let has_focus_elsewhere = ctx.egui_wants_keyboard_input() && !self.is_searching;
        if has_focus_elsewhere {
            return;
        }
        let presses = |key| ctx.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        for _ in 0..presses(Key::ArrowDown) {
            self.select_neighbour(selection, self.listed_lines().into_iter());
        }
        for _ in 0..presses(Key::ArrowUp) {
            self.select_neighbour(selection, self.listed_lines().into_iter().rev());
        }

        let is_under_pointer = ctx.pointer_hover_pos().is_some_and(|pointer| self.rect.contains(pointer));
        if selection.bone().is_none() || !is_under_pointer || self.is_searching || !self.is_tree() {
            return;
        }
        for _ in 0..presses(Key::ArrowLeft) {
            self.fold_or_go_up(selection);
        }
        for _ in 0..presses(Key::ArrowRight) {
            self.unfold_or_go_down(selection);
        }
    }

    fn is_tree(&self) -> bool {
        self.search.trim().is_empty()
    }

    fn listed_lines(&self) -> Vec<usize> {
        if self.is_tree() { self.tree.unfolded_lines() } else { self.tree.lines_matching(&self.search) }
    }

    fn item_of(&self, line: usize) -> Option<Item> {
        match self.tree.lines[line].content {
            Content::Item(item) => Some(item),
            Content::Group | Content::Switched(_) => None,
        }
    }

    fn selected_line(&self, selection: &Selection) -> Option<usize> {
        self.tree.line_of(selection.selected?)
    }

    /// Selects the item that follows the selected one among `lines`, or the first if none of them is selected.
    fn select_neighbour(&self, selection: &mut Selection, lines: impl Iterator<Item = usize>) {
        let items: Vec<Item> = lines.filter_map(|line| self.item_of(line)).collect();
        let next = items.iter().position(|&item| Some(item) == selection.selected).map_or(0, |place| place + 1);
        if let Some(&item) = items.get(next) {
            selection.selected = Some(item);
        }
    }

    fn fold_or_go_up(&mut self, selection: &mut Selection) {
        let Some(line) = self.selected_line(selection) else { return };
        if self.tree.lines[line].child_count > 0 && !self.tree.is_folded(line) {
            self.tree.set_folded(line, true);
        } else if let Some(parent) = self.tree.lines[line].parent.and_then(|parent| self.item_of(parent)) {
            selection.selected = Some(parent);
        }
    }

    fn unfold_or_go_down(&mut self, selection: &mut Selection) {
        let Some(line) = self.selected_line(selection) else { return };
        if self.tree.is_folded(line) {
            self.tree.set_folded(line, false);
        } else if self.tree.lines[line].child_count > 0 {
            selection.selected = self.item_of(line + 1);
        }
    }

    /// Draws the rows that are in sight. A selection that was made elsewhere is unfolded and scrolled to.
    fn show_rows(&mut self, ui: &mut Ui, cx: &mut Context) {
        let revealed_line = self.selected_line(cx.selection).filter(|_| self.revealed != cx.selection.selected);
        if let Some(line) = revealed_line {
            self.tree.unfold_above(line);
        }
        let lines = self.listed_lines();
        if lines.is_empty() {
            ui.weak("Nothing matches.");
        }
        if std::mem::replace(&mut self.row_count, lines.len()) != lines.len() {
            self.widest_row = 0.0;
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = row::HEIGHT;
        let mut scroll_area =
            egui::ScrollArea::both().id_salt(cx.document.file.path()).auto_shrink(false).animated(false);
        if let Some(place) = lines.iter().position(|&line| Some(line) == revealed_line)
            && !self.rows_in_sight.contains(&place)
        {
            let centring_offset = place as f32 * row::HEIGHT - ui.available_height() / 2.0;
            scroll_area = scroll_area.vertical_scroll_offset(centring_offset.max(0.0));
        }

        let is_tree = self.is_tree();
        scroll_area.show_rows(ui, row::HEIGHT, lines.len(), |ui, rows_in_sight| {
            ui.set_min_width(self.widest_row);
            for &line in &lines[rows_in_sight.clone()] {
                let shown = ui.horizontal(|ui| row::show(ui, cx, &mut self.tree, line, is_tree));
                self.widest_row = self.widest_row.max(shown.response.rect.width());
                if let Some(name) = shown.inner.filter(|_| Some(line) == revealed_line) {
                    name.scroll_to_me(None);
                }
            }
            self.rows_in_sight = rows_in_sight;
        });
        // This includes a click on a row, which is under the pointer and must not move.
        self.revealed = cx.selection.selected;
    }
}

fn visibility_buttons(ui: &mut Ui, cx: &mut Context) {
    let has_selection = cx.selection.selected.is_some();
    if button_enabled_if(ui, has_selection, "Isolate", "Hide everything but the selection (I)") {
        cx.command(Command::Isolate);
    }

    let is_any_hidden = cx.selection.hidden_meshes.contains(&true) || cx.selection.hidden_nodes.contains(&true);
    if button_enabled_if(ui, is_any_hidden, "Show all", "Show every mesh and bone (U)") {
        cx.command(Command::ShowAll);
    }
}

/// Draws a button that keeps its tooltip while it is disabled. Returns whether it was clicked.
fn button_enabled_if(ui: &mut Ui, is_enabled: bool, label: &str, tooltip: &str) -> bool {
    let response = ui.add_enabled(is_enabled, egui::Button::new(label));
    response.on_hover_text(tooltip).on_disabled_hover_text(tooltip).clicked()
}
