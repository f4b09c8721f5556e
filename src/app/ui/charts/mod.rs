//! Plots, described as data so that one piece of code draws them all and saves them as CSV.

mod axis;
mod chart;
mod frame;
mod series;

pub(crate) use axis::{Axis, round_step};
pub(crate) use chart::Chart;
pub(crate) use frame::{header, name_plot, plot, pressed_point};
pub(crate) use series::{ChartPoint, Stroke};

#[deprecated(note = "use name_plot(&shown, title), then pressed_point(&shown)")]
pub(crate) fn pressed_at<T>(shown: &egui_plot::PlotResponse<T>, title: &str) -> Option<[f64; 2]> {
    name_plot(shown, title);
    pressed_point(shown).map(|point| [point.x, point.y])
}
