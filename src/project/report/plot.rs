//! A line plot, laid out for the report's template to draw as SVG.

use glam::{Vec2, vec2};
use serde::Serialize;

use crate::text::{decimals_to_show, fixed_decimals, round_step};

/// Where the axes' least and greatest values are drawn, in the template's 360 by 190 picture.
const LEAST_CORNER: Vec2 = vec2(44.0, 156.0);
const GREATEST_CORNER: Vec2 = vec2(348.0, 10.0);

/// An axis has about this many steps.
const TICK_STEPS: f32 = 4.0;
/// No axis is shorter, so that rounding noise is not blown up to fill a plot.
const LEAST_SPAN: f32 = 0.1;
/// A longer series keeps only the lowest and the highest point of each of this many runs.
const MOST_RUNS: usize = 150;

pub(super) struct Series {
    name: String,
    points: Vec<Vec2>,
}

impl Series {
    pub fn new(name: &str, points: impl Iterator<Item = Vec2>) -> Self {
        let all: Vec<Vec2> = points.filter(|point| point.is_finite()).collect();
        let mut points = Vec::new();
        for run in all.chunks(all.len().div_ceil(MOST_RUNS).max(1)) {
            points.extend(run.iter().copied().min_by(|a, b| a.y.total_cmp(&b.y)));
            points.extend(run.iter().copied().max_by(|a, b| a.y.total_cmp(&b.y)));
        }
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points.dedup();
        Self { name: name.to_owned(), points }
    }
}

#[derive(Serialize)]
pub(super) struct Plot {
    title: String,
    x_label: &'static str,
    x_ticks: Vec<Tick>,
    y_ticks: Vec<Tick>,
    lines: Vec<Line>,
    /// Where an upright line marks the present setting.
    mark: Option<f32>,
    #[serde(skip)]
    x_axis: Axis,
}

#[derive(Serialize)]
struct Tick {
    at: f32,
    label: String,
}

#[derive(Serialize)]
struct Line {
    name: String,
    /// As an SVG polyline takes them.
    points: String,
}

/// A range of values, and the two places in the picture that its ends are drawn at.
#[derive(Clone, Copy)]
struct Axis {
    least: f32,
    greatest: f32,
    step: f32,
    places: [f32; 2],
}

impl Axis {
    /// It always has zero, and ends on round numbers.
    fn over(values: impl Iterator<Item = f32> + Clone, places: [f32; 2]) -> Self {
        let least = values.clone().fold(0.0, f32::min);
        let greatest = values.fold(least + LEAST_SPAN, f32::max).max(0.0);
        let step = round_step(f64::from((greatest - least) / TICK_STEPS)) as f32;
        Self { least: (least / step).floor() * step, greatest: (greatest / step).ceil() * step, step, places }
    }

    fn place_of(self, value: f32) -> f32 {
        let [from, to] = self.places;
        from + (to - from) * (value - self.least) / (self.greatest - self.least)
    }

    fn ticks(self) -> Vec<Tick> {
        let decimals = decimals_to_show(self.step.into());
        let step_count = ((self.greatest - self.least) / self.step).round() as usize;
        let values = (0..=step_count).map(|index| self.least + index as f32 * self.step);
        values.map(|value| Tick { at: self.place_of(value), label: fixed_decimals(value, decimals) }).collect()
    }
}

impl Plot {
    pub fn new(title: String, x_label: &'static str, series: Vec<Series>) -> Self {
        let points = series.iter().flat_map(|series| &series.points);
        let x_axis = Axis::over(points.clone().map(|point| point.x), [LEAST_CORNER.x, GREATEST_CORNER.x]);
        let y_axis = Axis::over(points.map(|point| point.y), [LEAST_CORNER.y, GREATEST_CORNER.y]);

        let mut lines = Vec::new();
        for Series { name, points } in series {
            let text_of = |point: &Vec2| format!("{:.1},{:.1} ", x_axis.place_of(point.x), y_axis.place_of(point.y));
            lines.push(Line { name, points: points.iter().map(text_of).collect() });
        }
        Self { title, x_label, x_ticks: x_axis.ticks(), y_ticks: y_axis.ticks(), lines, mark: None, x_axis }
    }

    /// A value that is off the plot gets no mark.
    pub fn marked_at(self, x: f32) -> Self {
        Self { mark: (x <= self.x_axis.greatest).then(|| self.x_axis.place_of(x)), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_end_on_round_numbers_and_a_long_series_keeps_its_spike() {
        let spiked = (0..3000).map(|frame| vec2(frame as f32 / 30.0, if frame == 1234 { -37.0 } else { 3.0 }));

        let plot = Plot::new(String::new(), "", vec![Series::new("left", spiked)]);

        let labels: Vec<&str> = plot.y_ticks.iter().map(|tick| tick.label.as_str()).collect();
        assert_eq!(labels, ["-40", "-30", "-20", "-10", "0", "10"]);
        // The spike is 3 of the axis's 50 from its foot, which is drawn 146 high from 156.
        assert!(plot.lines[0].points.contains(",147.2 "));
        assert!(plot.lines[0].points.split(' ').count() <= 2 * MOST_RUNS + 1);
    }
}
