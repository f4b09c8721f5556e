//! What surrounds the data of any plot: its title, its axes and its answer to the pointer.

use egui::{RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Plot, PlotPoint, PlotResponse};

use super::axis::Axis;
use crate::app::ui::widgets::with_accessible_name;
use crate::text::printable;

/// In points.
const HEADER_HEIGHT: f32 = 17.0;
/// In points: what the ticks and label of the x axis take from a plot's height.
const X_AXIS_HEIGHT: f32 = 30.0;
/// In points: the height that each tick of the y axis should have to itself.
const Y_TICK_HEIGHT: f32 = 20.0;
const WANTED_X_TICKS: f64 = 6.5;
/// The fraction of the y axis, at its top, that gets no ticks, since a label there would run into the legend.
const SHARE_WITHOUT_TICKS: f64 = 0.05;

/// The title row, with a button to save the data. Returns whether that was clicked.
pub(crate) fn header(ui: &mut Ui, title: &str, tooltip: &str, has_data: bool) -> bool {
    let show_title = |ui: &mut Ui| {
        let text = RichText::new(printable(title)).strong();
        ui.add(egui::Label::new(text).truncate()).on_hover_text(tooltip);
    };
    let show_save_button = |ui: &mut Ui| {
        let button = egui::Button::new(RichText::new("CSV").small()).small();
        let name = format!("Save \"{title}\" as CSV");
        with_accessible_name(ui.add_enabled(has_data, button), &name)
    };

    let sides = egui::Sides::new().height(HEADER_HEIGHT).shrink_left().truncate();
    let ((), save_button) = sides.show(ui, show_title, show_save_button);
    save_button.clicked()
}

/// An empty plot that fills the rest of its column. Its bounds fit its data, and cannot be dragged or zoomed.
pub(crate) fn plot<'a>(ui: &Ui, id: &str, x_axis: Axis, y_axis: Axis) -> Plot<'a> {
    let room_for_y_ticks = (ui.available_height() - X_AXIS_HEIGHT) / Y_TICK_HEIGHT;
    let wanted_y_ticks = f64::from(room_for_y_ticks).clamp(2.5, 7.0);

    Plot::new(id)
        .height(ui.available_height())
        .min_size(egui::Vec2::splat(30.0))
        .set_margin_fraction(egui::vec2(0.04, 0.1))
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_crosshair(false)
        .grid_color(ui.visuals().widgets.noninteractive.bg_stroke.color)
        // This and `label_spacing` are tiny, so that egui_plot does not thin out the ticks that the axis chose.
        .grid_spacing(1.0..=2.0)
        .custom_x_axes(vec![labelled(AxisHints::new_x(), x_axis)])
        .custom_y_axes(vec![labelled(AxisHints::new_y(), y_axis).min_thickness(30.0)])
        .x_grid_spacer(move |in_sight| x_axis.ticks(&in_sight, WANTED_X_TICKS))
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
    let is_pressed = shown.response.clicked() || shown.response.dragged();
    if !is_pressed {
        return None;
    }
    let pointer = shown.response.interact_pointer_pos()?;
    Some(shown.transform.value_from_position(pointer))
}
