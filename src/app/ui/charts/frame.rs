//! What surrounds the data of any plot: its axes and its answer to the pointer.

use egui::{Id, PointerButton, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Plot, PlotPoint, PlotResponse};

use super::axis::Axis;

/// In points: what the ticks and label of the x axis take from a plot's height.
const X_AXIS_HEIGHT: f32 = 30.0;
/// In points: the height that each tick of the y axis should have to itself.
const Y_TICK_HEIGHT: f32 = 20.0;
/// In points: the same for the width of a tick of the x axis.
const X_TICK_WIDTH: f32 = 46.0;
/// The fraction of the y axis, at its top, that gets no ticks, since a label there would run into the legend.
const SHARE_WITHOUT_TICKS: f64 = 0.05;

/// An empty plot that fills the rest of its column. Its bounds fit its data until it is zoomed or panned. The primary
/// button is left to the caller.
pub(crate) fn plot<'a>(ui: &Ui, id: Id, x_axis: Axis, y_axis: Axis) -> Plot<'a> {
    let room_for_y_ticks = (ui.available_height() - X_AXIS_HEIGHT) / Y_TICK_HEIGHT;
    let wanted_y_ticks = f64::from(room_for_y_ticks).clamp(2.5, 7.0);
    let wanted_x_ticks = f64::from(ui.available_width() / X_TICK_WIDTH).clamp(3.0, 16.0);

    Plot::new(id)
        .id(id)
        .height(ui.available_height())
        .min_size(egui::Vec2::splat(30.0))
        .set_margin_fraction(egui::vec2(0.04, 0.1))
        .allow_zoom(false)
        .allow_scroll(false)
        .pan_pointer_button(PointerButton::Secondary)
        .allow_double_click_reset(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_crosshair(false)
        .grid_color(ui.visuals().widgets.noninteractive.bg_stroke.color)
        // This and `label_spacing` are tiny, so that egui_plot does not thin out the ticks that the axis chose.
        .grid_spacing(1.0..=2.0)
        .custom_x_axes(vec![labelled(AxisHints::new_x(), x_axis)])
        .custom_y_axes(vec![labelled(AxisHints::new_y(), y_axis).min_thickness(30.0)])
        .x_grid_spacer(move |in_sight| x_axis.ticks(&in_sight, wanted_x_ticks))
        .y_grid_spacer(move |in_sight| ticks_clear_of_the_top(y_axis, &in_sight, wanted_y_ticks))
}

/// Gives `hints` the axis's label and its way of labelling ticks.
fn labelled(hints: AxisHints<'_>, axis: Axis) -> AxisHints<'_> {
    hints
        .label(RichText::new(axis.label).small())
        .label_spacing(4.0..=5.0)
        .formatter(move |tick, _| axis.tick_label(tick))
}

/// The axis's ticks, without those so near the top that their labels would run into the legend.
fn ticks_clear_of_the_top(axis: Axis, in_sight: &GridInput, wanted_count: f64) -> Vec<GridMark> {
    let (low, high) = in_sight.bounds;
    let highest_tick = high - SHARE_WITHOUT_TICKS * (high - low);

    let mut ticks = axis.ticks(in_sight, wanted_count);
    ticks.retain(|tick| tick.value <= highest_tick);
    ticks
}

/// Names a plot for screen readers.
pub(crate) fn name_plot<T>(shown: &PlotResponse<T>, title: &str) {
    let response = &shown.response;
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(format!("Plot: {title}")));
}

/// Where a plot was clicked or is being dragged, in the plot's positions: logarithms on a logarithmic axis.
pub(crate) fn pressed_point<T>(shown: &PlotResponse<T>) -> Option<PlotPoint> {
    let is_pressed = shown.response.clicked() || shown.response.dragged_by(PointerButton::Primary);
    if !is_pressed {
        return None;
    }
    let pointer = shown.response.interact_pointer_pos()?;
    Some(shown.transform.value_from_position(pointer))
}
