//! The menu bar, with its tabs.

use std::path::PathBuf;

use egui::{RichText, Ui};

use crate::app::commands::{self, Command, Entry, MENUS, TABS};
use crate::app::context::{Purpose, Request};
use crate::app::view_kind::ViewKind;
use crate::app::viewport::Switches;
use crate::app::viewport::camera::Camera;
use crate::formats::files::file_name;
use crate::text::printable;

// In points.
const BAR_HEIGHT: f32 = 24.0;
const TAB_WIDTH: f32 = 86.0;

/// What the menus show of the window's state.
pub(super) struct MenuBar<'a> {
    pub active_view: ViewKind,
    pub recent: &'a [PathBuf],
    pub switches: &'a Switches,
    pub camera: Option<&'a Camera>,
}

impl MenuBar<'_> {
    /// Draws the menus on the left, the tabs in the middle and the search on the right. A click adds to `requests`.
    pub fn show(&self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let middle_x = ui.max_rect().center().x;
        ui.spacing_mut().interact_size.y = BAR_HEIGHT;
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            for menu in MENUS {
                ui.menu_button(menu.title, |ui| self.menu_contents(ui, menu.groups, requests));
            }
            tabs(ui, middle_x, self.active_view, requests);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| search_button(ui, requests));
        });
    }

    /// The menu with Open also gets the recent files, after its first group.
    fn menu_contents(&self, ui: &mut Ui, groups: &[&[Entry]], requests: &mut Vec<Request>) {
        let is_on = |command| self.switches.is_on(command, self.camera);
        let (first, others) = groups.split_at(1);
        requests.extend(commands::menu_items(ui, first, is_on).map(Request::Command));
        if first[0].iter().any(|entry| entry.command == Command::Open) {
            ui.menu_button("Open recent", |ui| recent_files(ui, self.recent, requests));
        }
        if !others.is_empty() {
            ui.separator();
            requests.extend(commands::menu_items(ui, others, is_on).map(Request::Command));
        }
    }
}

fn search_button(ui: &mut Ui, requests: &mut Vec<Request>) {
    let button = ui.button(RichText::new("🔍 Commands").weak());
    if button.on_hover_text(commands::hint(ui.ctx(), Command::OpenPalette)).clicked() {
        requests.push(Request::Command(Command::OpenPalette));
    }
}

pub(super) fn recent_files(ui: &mut Ui, recent: &[PathBuf], requests: &mut Vec<Request>) {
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
        let tooltip = commands::hint(ui.ctx(), tab.command);
        if ui.add_sized([TAB_WIDTH, BAR_HEIGHT], button).on_hover_text(tooltip).clicked() {
            requests.push(Request::Command(tab.command));
        }
    }
}
