//! Plots, described as data so that one piece of code draws them all and saves them as CSV.

mod axis;
mod chart;
mod frame;
mod header;
mod series;
mod zoom;

pub(crate) use axis::Axis;
pub(crate) use chart::Chart;
pub(crate) use frame::{name_plot, plot, pressed_point};
pub(crate) use header::{Filling, Header, HeaderClick};
pub(crate) use series::{ChartPoint, Stroke};
pub(crate) use zoom::{ZoomedAxes, apply_zoom};
