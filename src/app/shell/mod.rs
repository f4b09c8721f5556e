//! The shell: the open rig, and the layout that the views fill.

mod actions;
mod dialogs;
mod help;
mod icon;
pub(super) mod launch;
mod menus;
mod opening;
mod outliner;
mod picture;
pub(super) mod script;
mod size_dialog;
mod status;
mod store;
#[cfg(test)]
mod tests;
mod watcher;

use std::sync::Arc;

use egui::{Frame, Margin, Panel, Ui};

use self::actions::Opening;
use super::commands;
use super::context::{Context, Purpose, Request};
use super::document::Document;
use super::jobs::{Task, Workers};
use super::selection::Selection;
use super::shell::dialogs::PathChooser;
use super::shell::help::help_window;
use super::shell::outliner::Outliner;
use super::shell::picture::Photographer;
use super::shell::size_dialog::size_dialog;
use super::shell::status::Status;
use super::shell::store::Store;
use super::shell::watcher::Watcher;
use super::timeline::{Motion, Timeline};
use super::ui::theme;
use super::ui::widgets;
use super::viewport::Viewport;
use super::viewport::camera::{Camera, Subject};
use super::views::{Views, whole_rig};
use crate::formats::Size;
use crate::text::printable;

/// Everything that belongs to one open rig.
pub(super) struct OpenRig {
    pub document: Arc<Document>,
    pub timeline: Timeline,
    pub selection: Selection,
    pub views: Views,
    /// Each view keeps its own, once it has something to frame.
    pub cameras: [Option<Camera>; 4],
    outliner: Outliner,
    watcher: Watcher,
}

impl OpenRig {
    fn new(ctx: &egui::Context, document: Arc<Document>, views: Views) -> Self {
        let (rig, watcher) = (document.file.rig(), Watcher::new(ctx, document.file.sources().to_vec()));
        Self {
            timeline: Timeline::new(rig),
            selection: Selection::new(rig),
            views,
            cameras: [None; 4],
            outliner: Outliner::default(),
            watcher,
            document,
        }
    }
}

/// What the camera is asked to fit in the next frame.
#[derive(Clone, Copy, PartialEq)]
enum Framing {
    Subject,
    WholeRig,
}

pub(super) struct Window {
    pub open: OpenRig,
    pub active_view: usize,
    pub status: Status,
    pub requests: Vec<Request>,
    store: Store,
    workers: Workers,
    viewport: Viewport,
    chooser: PathChooser,
    opening: Option<Opening>,
    /// Set until the first rig has been read.
    awaited_name: Option<String>,
    /// Each gives the news that it has saved, and any warnings.
    saving: Vec<Task<(String, Vec<crate::Warning>)>>,
    saving_settings: Option<Task<()>>,
    framing: Option<Framing>,
    edited_size: Option<Size>,
    shows_help: bool,
    photographer: Photographer,
}

impl Window {
    pub fn new(ctx: &egui::Context, document: Arc<Document>, store: Store) -> Self {
        theme::install(ctx);
        store.memory.light_theme.into_iter().for_each(|is_light| theme::set_light(ctx, is_light));
        let views = Views::new(store.recall(document.path()).choices);
        let mut window = Self {
            open: OpenRig::new(ctx, document, views),
            active_view: 0,
            status: Status::default(),
            requests: Vec::new(),
            store,
            workers: Workers::new(ctx),
            viewport: Viewport::default(),
            chooser: PathChooser::default(),
            opening: None,
            awaited_name: None,
            saving: Vec::new(),
            saving_settings: None,
            framing: None,
            edited_size: None,
            shows_help: false,
            photographer: Photographer::default(),
        };
        window.announce(ctx);
        window
    }

    /// Whether the last frame left work running or waiting.
    pub fn is_busy(&self) -> bool {
        !self.workers.activities.is_empty() || !self.requests.is_empty()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.workers.activities.clear();
        if !self.chooser.is_typing() && self.edited_size.is_none() {
            self.requests.extend(commands::pressed(&ctx).into_iter().map(Request::Command));
        }
        let dropped = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        self.requests.extend(dropped.map(|path| Request::UsePath(Purpose::Open, path)));
        self.collect_finished_work(&ctx);
        if let Some(name) = &self.awaited_name {
            egui::CentralPanel::default()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.heading(format!("Opening {}…", printable(name)))));
            return;
        }
        let before = self.open.views.choices();
        self.lay_out(ui);

        self.chooser.show(&ctx, &mut self.requests);
        help_window(&ctx, &mut self.shows_help);
        if let Some(confirmed) =
            self.edited_size.as_mut().and_then(|size| size_dialog(&ctx, self.open.document.file.rig(), size))
        {
            self.edited_size
                .take()
                .filter(|_| confirmed)
                .into_iter()
                .for_each(|size| self.reopen(|load| load.size = size));
        }
        if !self.requests.is_empty() || before != self.open.views.choices() {
            ctx.request_repaint();
        }
        std::mem::take(&mut self.requests).into_iter().for_each(|request| self.carry_out(&ctx, request));
        if !ctx.input(|input| input.pointer.any_down()) {
            self.save_settings();
        }
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        let OpenRig { document, timeline, selection, views, cameras, outliner, .. } = &mut self.open;
        let view = views.get(self.active_view);
        if matches!(timeline.motion, Motion::Bind | Motion::HeelToToe) && view.own_motion() != Some(timeline.motion) {
            timeline.go_to(None, 0.0);
        }
        let pose = timeline.advance(ui.ctx());
        let moment = (timeline.motion, timeline.seconds);
        let cx = &mut Context {
            document,
            rig: document.file.rig(),
            pose: &pose,
            timeline,
            selection,
            workers: &mut self.workers,
            requests: &mut self.requests,
            colours: theme::colours(ui.ctx()),
        };
        view.update(cx);

        let padded = |x: i8, y: i8| Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(x, y));
        let (bar, side, height) = (padded(8, 3), padded(10, 8), ui.available_height());
        Panel::top("menu")
            .frame(bar)
            .show(ui, |ui| menus::bar(ui, self.active_view, &self.store.memory.recent, cx.requests));
        self.status.banner(ui);
        Panel::bottom("status").frame(bar).show(ui, |ui| self.status.bar(ui, cx));
        Panel::bottom("timeline")
            .frame(side)
            .resizable(true)
            .default_size((0.3 * height).clamp(230.0, 290.0))
            .size_range(170.0..=(0.7 * height).max(171.0))
            .show(ui, |ui| {
                cx.timeline.show(ui, view.own_motion());
                ui.add_space(2.0);
                widgets::contained(ui, |ui| {
                    (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (egui::vec2(14.0, 1.0), 17.0);
                    ui.style_mut().text_styles.extend(
                        [egui::TextStyle::Body, egui::TextStyle::Button]
                            .map(|style| (style, egui::FontId::proportional(12.0))),
                    );
                    view.plots(ui, cx);
                });
            });
        Panel::left("outliner")
            .frame(side)
            .default_size(210.0)
            .size_range(150.0..=420.0)
            .show(ui, |ui| widgets::contained(ui, |ui| outliner.show(ui, cx)));
        Panel::right("controls").frame(side).default_size(360.0).size_range(340.0..=560.0).show(ui, |ui| {
            Panel::bottom("export").frame(Frame::new().inner_margin(Margin { top: 8, ..Margin::ZERO })).show(
                ui,
                |ui| {
                    ui.spacing_mut().interact_size.y = 26.0;
                    ui.horizontal(|ui| view.footer(ui, cx));
                },
            );
            let scrolled = egui::ScrollArea::vertical().id_salt(self.active_view).auto_shrink(false);
            widgets::contained(ui, |ui| scrolled.show(ui, |ui| view.panel(ui, cx)).inner);
        });
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let (camera, aspect) = (&mut cameras[self.active_view], ui.max_rect().aspect_ratio());
            match (self.framing.take(), camera.as_mut()) {
                (Some(Framing::WholeRig), Some(camera)) => camera.fit(whole_rig(cx).bounds, aspect),
                (Some(Framing::Subject), Some(camera)) => {
                    camera.fit(view.subject(cx).unwrap_or_else(|| whole_rig(cx)).bounds, aspect)
                }
                (_, None) if moment == (cx.timeline.motion, cx.timeline.seconds) => {
                    *camera = view.subject(cx).map(|subject| Camera::framing(subject, aspect))
                }
                _ => {}
            }
            let mut meanwhile =
                Camera::framing(Subject { bounds: cx.rig.rest_bounds(), seen_from: cx.document.forward }, aspect);
            if let Some(pick) = self.viewport.show(ui, cx, camera.as_mut().unwrap_or(&mut meanwhile), view.scene(cx)) {
                view.pick(pick, cx);
                ui.ctx().request_repaint();
            }
        });
        if moment != (cx.timeline.motion, cx.timeline.seconds) {
            ui.ctx().request_repaint();
        }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.show(ui);
    }

    fn on_exit(&mut self, _gl: Option<&eframe::glow::Context>) {
        self.finish_saving();
        super::viewport::renderer::release();
    }
}
