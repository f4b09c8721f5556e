//! Zooming a plot with the wheel, and going back to the whole of it.

use egui::{Id, Vec2, vec2};
use egui_plot::{PlotMemory, PlotUi};

/// The logarithm of the zoom, for each point scrolled.
const ZOOM_RATE_PER_POINT: f32 = 0.005;
/// Zooming in stops at this width or height, in the plot's own positions. Ticks and pixels then stay distinct.
const LEAST_SPAN: f64 = 1e-3;
const MOST_SPAN: f64 = 1e9;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ZoomedAxes {
    /// The wheel zooms along x, and with Shift along y.
    OneAtATime,
    Both,
}

pub(super) fn is_zoomed(ctx: &egui::Context, plot_id: Id) -> bool {
    PlotMemory::load(ctx, plot_id).is_some_and(|memory| !memory.auto_bounds.all())
}

/// Has the next [`apply_zoom`] of this plot fit its data.
pub(super) fn ask_to_unzoom(ctx: &egui::Context, plot_id: Id) {
    ctx.data_mut(|data| data.insert_temp(plot_id.with("unzoom"), true));
    ctx.request_repaint();
}

/// Applies this frame's scrolling and pinching to the plot with this id. egui_plot itself would pan with it.
pub(crate) fn apply_zoom(plot: &mut PlotUi, plot_id: Id, axes: ZoomedAxes) {
    if plot.ctx().data_mut(|data| data.remove_temp::<bool>(plot_id.with("unzoom"))).is_some() {
        plot.set_auto_bounds(true);
        return;
    }
    let Some(pointer) = plot.pointer_coordinate().filter(|_| plot.response().hovered()) else { return };
    let (scrolled, holds_shift) = plot.ctx().input(|input| (input.smooth_scroll_delta(), input.modifiers.shift));
    let pinch = plot.ctx().input(|input| input.zoom_delta());
    if scrolled == Vec2::ZERO && pinch == 1.0 {
        return;
    }

    // egui turns a scroll with Shift held into a sideways one.
    let zoom = pinch * (ZOOM_RATE_PER_POINT * if holds_shift { scrolled.x + scrolled.y } else { scrolled.y }).exp();
    let factors = match axes {
        ZoomedAxes::Both => Vec2::splat(zoom),
        ZoomedAxes::OneAtATime if holds_shift => vec2(1.0, zoom),
        ZoomedAxes::OneAtATime => vec2(zoom, 1.0),
    };

    let bounds = plot.plot_bounds();
    let zoomed = |axis: usize, pivot: f64| {
        let [low, high] =
            [bounds.min()[axis], bounds.max()[axis]].map(|end| pivot + (end - pivot) / f64::from(factors[axis]));
        (factors[axis] != 1.0 && (LEAST_SPAN..MOST_SPAN).contains(&(high - low))).then_some(low..=high)
    };
    if let Some(range) = zoomed(0, pointer.x) {
        plot.set_plot_bounds_x(range);
    }
    if let Some(range) = zoomed(1, pointer.y) {
        plot.set_plot_bounds_y(range);
    }
    if !holds_shift && scrolled.x.abs() > scrolled.y.abs() {
        let shift = f64::from(-scrolled.x) * plot.transform().dvalue_dpos()[0];
        plot.set_plot_bounds_x(bounds.min()[0] + shift..=bounds.max()[0] + shift);
    }
}
