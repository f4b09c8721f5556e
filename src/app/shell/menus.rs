//! The menu bar, with its tabs.

use std::path::PathBuf;

use egui::{RichText, Ui};

use crate::app::commands::{Command, Entry, MENUS, Menu, TABS};
use crate::app::context::{Purpose, Request};
use crate::app::view_kind::ViewKind;
use crate::formats::files::file_name;
use crate::text::printable;

// In points.
const BAR_HEIGHT: f32 = 24.0;
const TAB_WIDTH: f32 = 86.0;

/// Draws the menus on the left and the tabs in the middle. A click adds to `requests`.
pub(super) fn menu_bar(ui: &mut Ui, active_view: ViewKind, recent: &[PathBuf], requests: &mut Vec<Request>) {
    let middle_x = ui.max_rect().center().x;
    ui.spacing_mut().interact_size.y = BAR_HEIGHT;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for menu in MENUS {
            ui.menu_button(menu.title, |ui| menu_contents(ui, menu, recent, requests));
        }
        tabs(ui, middle_x, active_view, requests);
    });
}

/// Draws a menu's groups of entries, with separators between them. The group with Open also gets the recent files.
fn menu_contents(ui: &mut Ui, menu: &Menu, recent: &[PathBuf], requests: &mut Vec<Request>) {
    for (index, &group) in menu.groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for entry in group {
            menu_item(ui, entry, requests);
        }

        let is_opening_group = group.iter().any(|entry| entry.command == Command::Open);
        if is_opening_group {
            ui.menu_button("Open recent", |ui| recent_files(ui, recent, requests));
        }
    }
}

fn menu_item(ui: &mut Ui, entry: &Entry, requests: &mut Vec<Request>) {
    let button = egui::Button::new(entry.label).shortcut_text(shortcut_text(ui, entry));
    if ui.add(button).on_hover_text(entry.tooltip).clicked() {
        requests.push(Request::Command(entry.command));
    }
}

fn recent_files(ui: &mut Ui, recent: &[PathBuf], requests: &mut Vec<Request>) {
    if recent.is_empty() {
        ui.weak("No file has been opened yet");
    }
    for path in recent {
        let name = printable(&file_name(path));
        let whole_path = printable(&path.to_string_lossy());
        if ui.button(name).on_hover_text(whole_path).clicked() {
            requests.push(Request::UsePath(Purpose::Open, path.clone()));
        }
    }
}

/// Draws the tabs centred on `middle_x`, or straight after the menus in a narrow window.
fn tabs(ui: &mut Ui, middle_x: f32, active_view: ViewKind, requests: &mut Vec<Request>) {
    let tabs_width = TABS.len() as f32 * (TAB_WIDTH + ui.spacing().item_spacing.x);
    let first_tab_x = middle_x - tabs_width / 2.0;
    let gap = first_tab_x - ui.cursor().left();
    ui.add_space(gap.max(0.0));

    for tab in TABS {
        let is_active = tab.command == Command::ShowView(active_view);
        let button = egui::Button::new(RichText::new(tab.label).size(14.0)).selected(is_active);
        let tooltip = format!("{} ({})", tab.tooltip, shortcut_text(ui, tab));
        if ui.add_sized([TAB_WIDTH, BAR_HEIGHT], button).on_hover_text(tooltip).clicked() {
            requests.push(Request::Command(tab.command));
        }
    }
}

/// The entry's shortcut as this system writes it, or an empty string if it has no shortcut.
fn shortcut_text(ui: &Ui, entry: &Entry) -> String {
    match &entry.shortcut {
        Some(shortcut) => ui.ctx().format_shortcut(shortcut),
        None => String::new(),
    }
}
