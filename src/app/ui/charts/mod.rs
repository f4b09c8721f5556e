//! Plots, described as data so that one piece of code draws them all and saves them as CSV.

mod axis;
mod chart;
mod frame;
mod series;

pub(crate) use axis::{Axis, round_step};
pub(crate) use chart::Chart;
pub(crate) use frame::{header, name_plot, plot, pressed_point};
pub(crate) use series::{ChartPoint, Stroke};
