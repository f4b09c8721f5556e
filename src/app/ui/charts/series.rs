//! One series of a chart, and how it is drawn.

use egui::Color32;
use egui_plot::{Bar, BarChart, Line, LineStyle, PlotUi, Points};

use super::axis::Axis;

/// In points.
const LINE_WIDTH: f32 = 1.6;
/// In points.
const WIDE_LINE_WIDTH: f32 = 5.0;
const WIDE_LINE_OPACITY: f32 = 0.55;
/// In points.
const DOT_RADIUS: f32 = 2.6;
/// In the units of the x axis, along which bars stand one apart.
const BAR_WIDTH: f64 = 0.7;

/// A point of a chart, in the units of its axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ChartPoint {
    pub x: f32,
    pub y: f32,
}

impl ChartPoint {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    /// Where a plot with these axes draws it.
    pub(super) fn position(self, x_axis: Axis, y_axis: Axis) -> [f64; 2] {
        [x_axis.position_of(self.x.into()), y_axis.position_of(self.y.into())]
    }
}

/// How a series is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    Solid,
    /// Wide and faint, so that a solid line can be seen over it.
    Wide,
    Dashed,
    /// A solid line with a dot at each point.
    Dotted,
    /// A dot at each point, whose value holds until the next.
    Steps,
    Bars,
}

#[derive(Clone)]
pub(super) struct Series {
    pub name: String,
    pub colour: Color32,
    pub stroke: Stroke,
    /// All finite, and at least one.
    pub points: Vec<ChartPoint>,
}

impl Series {
    pub fn draw(&self, plot: &mut PlotUi, x_axis: Axis, y_axis: Axis) {
        let positions: Vec<[f64; 2]> = self.points.iter().map(|point| point.position(x_axis, y_axis)).collect();

        if self.stroke == Stroke::Bars {
            let bars = positions.iter().map(|&[x, height]| Bar::new(x, height).width(BAR_WIDTH)).collect();
            plot.bar_chart(BarChart::new(&self.name, bars).color(self.colour));
            return;
        }

        // A line through one point would not show.
        if matches!(self.stroke, Stroke::Dotted | Stroke::Steps) || positions.len() == 1 {
            plot.points(Points::new(&self.name, positions.clone()).color(self.colour).radius(DOT_RADIUS));
        }

        // Short legs at sharp angles would smear as one line, so each is a line of its own.
        if matches!(self.stroke, Stroke::Steps | Stroke::Dotted) {
            let corners = if self.stroke == Stroke::Steps { stepped(&positions) } else { positions };
            for leg in corners.windows(2) {
                plot.line(Line::new(&self.name, leg.to_vec()).color(self.colour).width(LINE_WIDTH));
            }
            return;
        }

        let line = Line::new(&self.name, positions).color(self.colour).width(LINE_WIDTH);
        plot.line(match self.stroke {
            Stroke::Wide => line.color(self.colour.gamma_multiply(WIDE_LINE_OPACITY)).width(WIDE_LINE_WIDTH),
            Stroke::Dashed => line.style(LineStyle::dashed_dense()),
            Stroke::Solid | Stroke::Dotted | Stroke::Steps | Stroke::Bars => line,
        });
    }
}

/// The corners of a line that runs level from each position, and then straight up or down to the next.
fn stepped(positions: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mut corners: Vec<[f64; 2]> = Vec::new();
    for &[x, y] in positions {
        if let Some(&[earlier_x, earlier_y]) = corners.last()
            && earlier_x != x
            && earlier_y != y
        {
            corners.push([x, earlier_y]);
        }
        corners.push([x, y]);
    }
    corners
}
