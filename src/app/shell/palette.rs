//! The command palette, which finds any command by what it is called or does.

use crate::app::commands::{self, Command, Entry};
use crate::app::ui::widgets::{SearchList, SearchRow};

// In points.
const WIDTH: f32 = 460.0;
const LIST_HEIGHT: f32 = 300.0;
const OFFSET_FROM_TOP: egui::Vec2 = egui::vec2(0.0, 60.0);

#[derive(Default)]
pub(super) struct Palette {
    /// `None` while it is closed.
    list: Option<SearchList>,
}

impl Palette {
    pub fn open(&mut self) {
        self.list = Some(SearchList::default());
    }

    pub fn is_open(&self) -> bool {
        self.list.is_some()
    }

    /// Returns the command that was taken, which closes the palette.
    pub fn show(&mut self, ctx: &egui::Context) -> Option<Command> {
        let list = self.list.as_mut()?;
        let entries: Vec<&Entry> = commands::all().filter(|entry| entry.command != Command::OpenPalette).collect();
        let row_of = |entry: &&Entry| SearchRow {
            label: entry.label.to_owned(),
            detail: entry.shortcut_text(ctx),
            description: entry.tooltip.to_owned(),
        };
        let rows: Vec<SearchRow> = entries.iter().map(row_of).collect();

        let id = egui::Id::unique("command palette");
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, OFFSET_FROM_TOP);
        let modal = egui::Modal::new(id).area(area).show(ctx, |ui| {
            ui.set_width(WIDTH);
            list.show(ui, "Search the commands", &rows, LIST_HEIGHT)
        });
        if modal.inner.is_some() || modal.should_close() {
            self.list = None;
        }
        modal.inner.map(|row| entries[row].command)
    }
}
