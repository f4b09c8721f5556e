//! The menu bar with its tabs.

use std::path::PathBuf;

use egui::{RichText, Ui};

use crate::app::commands::{self, Command, Entry};
use crate::app::context::{Purpose, Request};
use crate::formats::files::file_name;
use crate::text::printable;

fn items(ui: &mut Ui, group: &[Entry], requests: &mut Vec<Request>) {
    for entry in group {
        let shortcut = entry.shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
        if ui.add(egui::Button::new(entry.label).shortcut_text(shortcut)).on_hover_text(entry.tooltip).clicked() {
            requests.push(Request::Command(entry.command));
        }
    }
}

fn recent_menu(ui: &mut Ui, recent: &[PathBuf], requests: &mut Vec<Request>) {
    ui.menu_button("Open recent", |ui| {
        if recent.is_empty() {
            ui.weak("No file has been opened yet");
        }
        for path in recent {
            if ui.button(printable(&file_name(path))).on_hover_text(printable(&path.to_string_lossy())).clicked() {
                requests.push(Request::UsePath(Purpose::Open, path.clone()));
            }
        }
    });
}

pub(crate) fn bar(ui: &mut Ui, active_view: usize, recent: &[PathBuf], requests: &mut Vec<Request>) {
    const TAB_WIDTH: f32 = 86.0;
    let middle = ui.max_rect().center().x;
    ui.spacing_mut().interact_size.y = 24.0;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, groups) in [("File", commands::FILE), ("View", commands::VIEW), ("Help", commands::HELP)] {
            ui.menu_button(title, |ui| {
                for (index, group) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    items(ui, group, requests);
                    if group[0].command == Command::Open {
                        recent_menu(ui, recent, requests);
                    }
                }
            });
        }
        ui.add_space((middle - 2.0 * (TAB_WIDTH + ui.spacing().item_spacing.x) - ui.cursor().left()).max(0.0));
        for (index, tab) in commands::TABS.iter().enumerate() {
            let button = egui::Button::new(RichText::new(tab.label).size(14.0)).selected(index == active_view);
            if ui
                .add_sized([TAB_WIDTH, 24.0], button)
                .on_hover_text(format!("{} ({})", tab.tooltip, index + 1))
                .clicked()
            {
                requests.push(Request::Command(tab.command));
            }
        }
    });
}
