//! Taking up the remembered look of the window, and keeping that memory up to date.

use super::store::{PanelSizes, WindowSize};
use super::welcome::Welcome;
use super::window::Window;
use crate::app::ui::theme;
use crate::app::ui::widgets::OpenFolds;

impl Window {
    pub fn recall_look(&mut self, ctx: &egui::Context) {
        let settings = &self.store.settings;
        if let Some(is_light) = settings.light_theme {
            theme::set_light(ctx, is_light);
        }
        settings.window.folds.clone().install(ctx);
        self.viewport.switches.navigation = settings.window.navigation;
        self.viewport.switches.is_plain = settings.window.is_plain;
    }

    /// The panels record their own sizes as they are dragged.
    pub fn remember_look(&mut self, ctx: &egui::Context) {
        let memory = &mut self.store.settings.window;
        memory.folds = OpenFolds::of(ctx);
        memory.navigation = self.viewport.switches.navigation;
        memory.is_plain = self.viewport.switches.is_plain;

        // egui's own zoom is not remembered, so it is taken out of the size.
        let size = (ctx.content_rect().size() * ctx.zoom_factor()).round();
        if self.last_size.replace(size).is_some_and(|last| last != size) {
            memory.size = Some(WindowSize { width: size.x, height: size.y });
        }
    }

    pub fn reset_layout(&mut self, ctx: &egui::Context) {
        self.store.settings.window.panels = PanelSizes::default();
        self.layout_reset_count += 1;
        OpenFolds::default().install(ctx);
    }

    /// Opens the welcome at first start, and at every start for a person who has asked for that.
    pub fn welcome_if_wanted(&mut self, ctx: &egui::Context) {
        if self.store.settings.window.shows_welcome != Some(false) {
            self.open_welcome(ctx);
        }
    }

    pub fn open_welcome(&mut self, ctx: &egui::Context) {
        self.welcome = Some(Welcome::new(ctx, self.store.settings.window.shows_welcome == Some(true)));
    }

    /// Any request closes it, so that a shortcut or a dropped file works as it always does.
    pub fn show_welcome(&mut self, ctx: &egui::Context) {
        let Some(welcome) = &mut self.welcome else { return };
        let is_closed = welcome.show(ctx, &self.store.settings.recent, &mut self.requests);
        self.store.settings.window.shows_welcome = Some(welcome.shows_at_every_start);
        if is_closed || !self.requests.is_empty() {
            self.welcome = None;
        }
    }
}
