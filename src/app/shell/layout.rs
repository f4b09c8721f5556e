//! The window's panels: where each lies, and what fills it.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use egui::{FontId, Frame, Margin, Panel, TextStyle, Ui};

use super::controls::show_controls;
use super::framing::{Framing, temporary_camera};
use super::menus::MenuBar;
use super::open_rig::OpenRig;
use super::window::Window;
use crate::app::context::Context;
use crate::app::timeline::{Motion, Timeline};
use crate::app::ui::{theme, widgets};
use crate::app::view_kind::ViewKind;
use crate::app::viewport::Viewport;
use crate::app::viewport::camera::Camera;
use crate::app::views::View;

// Every length in this file is in points.
const BAR_MARGIN: Margin = Margin::symmetric(8, 3);
const PANEL_MARGIN: Margin = Margin::symmetric(10, 8);

/// Where the timeline is.
#[derive(Clone, Copy, PartialEq)]
struct Playhead {
    motion: Motion,
    seconds: f32,
}

impl Playhead {
    fn of(timeline: &Timeline) -> Self {
        Self { motion: timeline.motion, seconds: timeline.seconds }
    }
}

impl Window {
    /// Poses the rig, updates the active view, and draws the panels. Each panel takes its room from what the earlier
    /// panels leave.
    pub fn lay_out(&mut self, ui: &mut Ui) {
        let OpenRig {
            document, timeline, selection, views, cameras, outliner, comparison, heat_scales, plot_rows, ..
        } = &mut self.open;
        let view = views.get_mut(self.active_view);

        leave_other_views_motion(timeline, view);
        let pose = timeline.advance(ui.ctx(), view.hand_pose());
        let hand_pose = view.hand_pose().cloned();
        let posed_at = Playhead::of(timeline);
        let cx = &mut Context {
            document,
            rig: document.file.rig(),
            pose: &pose,
            timeline,
            selection,
            comparison,
            heat_scales,
            plot_row: plot_rows.entry(self.active_view).or_default(),
            workers: &mut self.workers,
            requests: &mut self.requests,
            colours: theme::colours(ui.ctx()),
        };
        // A project that is saved from any view has to name the garment.
        if views.cloth.awaits_likeliest(cx.rig) {
            views.cloth.want_likeliest(cx);
        }
        let view = views.get_mut(self.active_view);
        cx.comparison.subject.clear();
        view.update(cx);
        if std::mem::take(&mut self.wants_worst_frame) {
            view.go_to_worst_frame(cx);
            ui.ctx().request_repaint();
        }

        if !self.viewport.switches.is_bare {
            let window_height = ui.available_height();
            let bar_frame = Frame::new().inner_margin(BAR_MARGIN);
            let menu_bar = MenuBar {
                active_view: self.active_view,
                recent: &self.store.settings.recent,
                switches: &self.viewport.switches,
                camera: cameras.get(&self.active_view),
            };
            Panel::top("menu").frame(bar_frame).show(ui, |ui| menu_bar.show(ui, cx.requests));
            self.status.banner(ui);
            self.status.changes_banner(ui);
            Panel::bottom("status").frame(bar_frame).show(ui, |ui| self.status.bar(ui, cx));

            let sizes = &mut self.store.settings.window.panels;
            let reset_count = self.layout_reset_count;
            // A plot that fills the panel gets more height too, for as long as it does.
            let mut filled_height = None;
            let is_filled = cx.plot_row.is_filled();
            let height = if is_filled { &mut filled_height } else { &mut sizes.timeline_height };
            timeline_panel(window_height, is_filled).show(ui, reset_count, height, |ui| {
                show_timeline_and_plots(ui, cx, view);
            });
            OUTLINER_PANEL.show(ui, reset_count, &mut sizes.outliner_width, |ui| {
                widgets::fill_panel(ui, |ui| outliner.show(ui, cx));
            });
            CONTROLS_PANEL.show(ui, reset_count, &mut sizes.controls_width, |ui| {
                show_controls(ui, cx, view, self.active_view);
            });
        }

        let scene_panel = ScenePanel {
            viewport: &mut self.viewport,
            cameras,
            view_kind: self.active_view,
            framing: self.framing.take(),
            posed_at,
        };
        egui::CentralPanel::no_frame().show(ui, |ui| scene_panel.show(ui, cx, view));
        self.bone_map.show(ui.ctx(), cx);

        // The timeline or a bone was moved after this frame was posed, so the next frame has to catch up.
        if Playhead::of(cx.timeline) != posed_at || view.hand_pose() != hand_pose.as_ref() {
            ui.ctx().request_repaint();
        }
    }
}

/// Goes to the rest pose if the timeline is on a motion that only another view offers.
fn leave_other_views_motion(timeline: &mut Timeline, view: &dyn View) {
    let is_view_specific = matches!(timeline.motion, Motion::Bind | Motion::BuiltInStep);
    if is_view_specific && view.own_motion() != Some(timeline.motion) {
        timeline.go_to(None, 0.0);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Left,
    Right,
    Bottom,
}

/// A panel that a person can drag wider or taller.
struct DraggedPanel {
    name: &'static str,
    edge: Edge,
    default_size: f32,
    sizes: RangeInclusive<f32>,
}

#[derive(Clone, Copy)]
struct PanelSize {
    panel: f32,
    window: egui::Vec2,
}

const OUTLINER_PANEL: DraggedPanel =
    DraggedPanel { name: "outliner", edge: Edge::Left, default_size: 226.0, sizes: 150.0..=520.0 };
const CONTROLS_PANEL: DraggedPanel =
    DraggedPanel { name: "controls", edge: Edge::Right, default_size: 360.0, sizes: 340.0..=560.0 };

fn timeline_panel(window_height: f32, is_filled: bool) -> DraggedPanel {
    const LEAST_HEIGHT: f32 = 170.0;
    const DEFAULT_HEIGHTS: RangeInclusive<f32> = 256.0..=290.0;
    const DEFAULT_SHARE_OF_WINDOW: f32 = 0.3;
    const FILLED_SHARE_OF_WINDOW: f32 = 0.55;
    const GREATEST_SHARE_OF_WINDOW: f32 = 0.7;

    let default_size =
        (DEFAULT_SHARE_OF_WINDOW * window_height).clamp(*DEFAULT_HEIGHTS.start(), *DEFAULT_HEIGHTS.end());
    // The extra point keeps the range of heights from being empty in a very short window.
    let greatest_height = (GREATEST_SHARE_OF_WINDOW * window_height).max(LEAST_HEIGHT + 1.0);
    let panel =
        DraggedPanel { name: "timeline", edge: Edge::Bottom, default_size, sizes: LEAST_HEIGHT..=greatest_height };
    if is_filled {
        DraggedPanel { name: "filled timeline", default_size: FILLED_SHARE_OF_WINDOW * window_height, ..panel }
    } else {
        panel
    }
}

impl DraggedPanel {
    /// It starts at its `remembered` size, which a drag of its edge then sets.
    fn show(self, ui: &mut Ui, reset_count: u32, remembered: &mut Option<f32>, content: impl FnOnce(&mut Ui)) {
        let id = (self.name, reset_count);
        let panel = match self.edge {
            Edge::Left => Panel::left(id),
            Edge::Right => Panel::right(id),
            Edge::Bottom => Panel::bottom(id),
        };
        let first_size = remembered.unwrap_or(self.default_size).clamp(*self.sizes.start(), *self.sizes.end());
        let panel = panel.frame(Frame::new().inner_margin(PANEL_MARGIN)).resizable(true);
        let rect = panel.default_size(first_size).size_range(self.sizes).show(ui, content).response.rect;

        let size = if self.edge == Edge::Bottom { rect.height() } else { rect.width() }.round();
        // A panel also shrinks when the window does, which is no choice of a person's.
        let now = PanelSize { panel: size, window: ui.ctx().content_rect().size() };
        let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(egui::Id::unique(id), now), now));
        if now.panel != before.panel && now.window == before.window {
            *remembered = Some(size);
        }
    }
}

fn show_timeline_and_plots(ui: &mut Ui, cx: &mut Context, view: &mut dyn View) {
    let lanes = view.timeline_lanes(cx.timeline.motion);
    let marks = view.worst_marks(cx);
    cx.timeline.show(ui, view.own_motion(), &lanes, &marks);
    widgets::fill_panel(ui, |ui| {
        use_compact_style(ui);
        view.plots(ui, cx);
    });
}

/// Sets small text and tight rows, which leaves more of the panel's height for the plots.
fn use_compact_style(ui: &mut Ui) {
    let spacing = ui.spacing_mut();
    spacing.item_spacing = egui::vec2(14.0, 1.0);
    spacing.interact_size.y = 17.0;

    for style in [TextStyle::Body, TextStyle::Button] {
        ui.style_mut().text_styles.insert(style, FontId::proportional(12.0));
    }
}

/// The 3D view, in the middle.
struct ScenePanel<'a> {
    viewport: &'a mut Viewport,
    cameras: &'a mut HashMap<ViewKind, Camera>,
    view_kind: ViewKind,
    /// What the camera has been asked to fit, if anything.
    framing: Option<Framing>,
    /// Where the timeline was when this frame's pose was made.
    posed_at: Playhead,
}

impl ScenePanel<'_> {
    /// Draws the view's scene, and passes what the pointer does in it to the view.
    fn show(mut self, ui: &mut Ui, cx: &mut Context, view: &mut dyn View) {
        let aspect_ratio = ui.max_rect().aspect_ratio();
        self.update_camera(cx, view, aspect_ratio);

        let mut temporary = temporary_camera(cx, aspect_ratio);
        let camera = self.cameras.get_mut(&self.view_kind).unwrap_or(&mut temporary);
        let scene = view.scene(cx);
        let has_tool = scene.has_tool;
        let input = self.viewport.show_scene(ui, cx, camera, scene);
        if let Some(click) = input.click {
            view.pick(click.surface, cx);
        }
        view.follow_pointer(&input.pointer);

        // The scene was drawn before the view saw this input.
        if input.click.is_some() || (has_tool && ui.input(|input| !input.events.is_empty())) {
            ui.ctx().request_repaint();
        }
    }

    /// Fits the view's camera as asked, or gives the view its first camera once it knows its subject.
    fn update_camera(&mut self, cx: &Context, view: &dyn View, aspect_ratio: f32) {
        if let Some(camera) = self.cameras.get_mut(&self.view_kind) {
            if let Some(framing) = self.framing {
                framing.apply(camera, view, cx, aspect_ratio);
            }
            return;
        }

        // A view may move the timeline as it opens. Its camera then waits a frame, for the pose at the new time.
        let is_pose_current = Playhead::of(cx.timeline) == self.posed_at;
        if is_pose_current && let Some(subject) = view.picked_focus().or_else(|| view.subject(cx)) {
            self.cameras.insert(self.view_kind, Camera::framing(subject, aspect_ratio));
        }
    }
}
