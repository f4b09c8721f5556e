//! A chart: series on two axes, under a title and a legend.

use std::ops::RangeInclusive;

use egui::{Color32, Id, Ui};
use egui_plot::{HoverPosition, Plot, PlotUi, Points, Span, VLine};

use super::axis::Axis;
use super::frame::{name_plot, plot, pressed_point};
use super::header::Header;
use super::series::{ChartPoint, Series, Stroke};
use super::zoom::{ZoomedAxes, apply_zoom};
use crate::app::ui::theme;
use crate::app::ui::widgets::{short_number, with_swatch};
use crate::formats::tables::{Cell, csv};

/// No y axis ends under this value, so that rounding noise is not blown up to fill the plot.
const LEAST_Y_TOP: f64 = 0.1;
/// In points.
const LEGEND_LINE_HEIGHT: f32 = 14.0;
const SHADING_OPACITY: f32 = 0.13;
const PINNED_OPACITY: f32 = 0.35;
/// Stronger than the shading itself, since a swatch is small.
const SHADING_SWATCH_OPACITY: f32 = 0.45;

/// Stretches of the x axis that are tinted.
#[derive(Clone)]
struct Shading {
    name: &'static str,
    colour: Color32,
    spans: Vec<RangeInclusive<f32>>,
}

/// What a chart shows. It is built anew in each frame.
#[derive(Clone)]
pub(crate) struct Chart {
    title: String,
    tooltip: &'static str,
    x_axis: Axis,
    y_axis: Axis,
    series: Vec<Series>,
    cursor_x: Option<f32>,
    current_point: Option<ChartPoint>,
    shading: Option<Shading>,
}

impl Chart {
    pub fn new(title: impl Into<String>, tooltip: &'static str, x_axis: Axis, y_axis: Axis) -> Self {
        Self {
            title: title.into(),
            tooltip,
            x_axis,
            y_axis,
            series: Vec::new(),
            cursor_x: None,
            current_point: None,
            shading: None,
        }
    }

    /// Adds a series of the finite points among `points`. If there are none, no series is added.
    pub fn with_series(
        mut self,
        name: &str,
        colour: Color32,
        stroke: Stroke,
        points: impl IntoIterator<Item = ChartPoint>,
    ) -> Self {
        let points: Vec<ChartPoint> = points.into_iter().filter(ChartPoint::is_finite).collect();
        if !points.is_empty() {
            self.series.push(Series { name: name.into(), colour, stroke, points });
        }
        self
    }

    /// Draws an upright line at the current time or setting.
    pub fn with_cursor(self, cursor_x: Option<f32>) -> Self {
        Self { cursor_x, ..self }
    }

    /// Draws a ring round the point that the current settings give.
    pub fn with_current_point(self, current_point: Option<ChartPoint>) -> Self {
        Self { current_point, ..self }
    }

    /// Tints these spans of the x axis, which must be linear.
    pub fn with_shading(self, name: &'static str, colour: Color32, spans: Vec<RangeInclusive<f32>>) -> Self {
        debug_assert!(!self.x_axis.is_log());
        Self { shading: Some(Shading { name, colour, spans }), ..self }
    }

    pub fn has_data(&self) -> bool {
        !self.series.is_empty()
    }

    /// What tells it from every other chart.
    pub fn name(&self) -> String {
        format!("{}: {}", self.title, self.y_axis.label)
    }

    pub fn is_over_time(&self) -> bool {
        self.x_axis.label == Axis::SECONDS.label
    }

    /// The title row that goes over it. `scope` is as for [`Self::draw`].
    pub fn header(&self, scope: Id) -> Header<'_> {
        let plot_id = Some(self.plot_id(scope));
        Header { title: &self.title, tooltip: self.tooltip, has_data: self.has_data(), plot_id }
    }

    fn plot_id(&self, scope: Id) -> Id {
        scope.with(self.name())
    }

    /// Draws the chart over the rest of `ui`, with the series of `pinned` faintly behind its own. Charts over time with
    /// one `scope` zoom together, and share the pointer's line. Returns the values under a click or a drag.
    pub fn draw(&self, ui: &mut Ui, scope: Id, pinned: Option<&Self>) -> Option<ChartPoint> {
        let pinned_series = pinned.map_or(&[][..], |pinned| &pinned.series);
        self.draw_legend(ui, !pinned_series.is_empty());

        let ink = theme::colours(ui.ctx()).ink;
        let shown = self.empty_plot(ui, scope).show(ui, |plot| {
            apply_zoom(plot, self.plot_id(scope), ZoomedAxes::OneAtATime);
            for series in pinned_series {
                let name = format!("pinned {}", series.name);
                let faint = Series { name, colour: series.colour.gamma_multiply(PINNED_OPACITY), ..series.clone() };
                faint.draw(plot, self.x_axis, self.y_axis);
            }
            self.draw_data(plot, ink);
        });
        name_plot(&shown, &self.title);

        let position = pressed_point(&shown)?;
        Some(ChartPoint::new(self.x_axis.value_at(position.x) as f32, self.y_axis.value_at(position.y) as f32))
    }

    fn draw_legend(&self, ui: &mut Ui, has_pin: bool) {
        ui.spacing_mut().interact_size.y = LEGEND_LINE_HEIGHT;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(8.0, 0.0);
            ui.set_min_height(LEGEND_LINE_HEIGHT);
            for series in &self.series {
                legend_entry(ui, &series.name, series.colour);
            }
            if let Some(shading) = &self.shading {
                legend_entry(ui, shading.name, shading.colour.gamma_multiply(SHADING_SWATCH_OPACITY));
            }
            if has_pin {
                legend_entry(ui, "pinned", ui.visuals().text_color().gamma_multiply(PINNED_OPACITY));
            }
        });
    }

    /// The plot without its data. Its axes are given a least range, so that a lone point or values near zero do not
    /// fill the plot.
    fn empty_plot(&self, ui: &Ui, scope: Id) -> Plot<'_> {
        let Self { x_axis, y_axis, .. } = *self;
        let mut plot = plot(ui, self.plot_id(scope), x_axis, y_axis)
            .label_formatter(|hover| self.hover_text(hover))
            .show_crosshair(true)
            .show_y(false)
            .cursor_color(ui.visuals().weak_text_color())
            .show_axes(self.has_data())
            .show_grid(self.has_data());
        if self.is_over_time() && self.has_data() {
            plot = plot.link_axis(scope, [true, false]).link_cursor(scope, [true, false]);
        }

        let has_only_lone_points = self.series.iter().all(|series| series.points.len() == 1);
        if has_only_lone_points && !x_axis.is_log() {
            plot = plot.include_x(0.0).include_x(1.0);
        }

        let mut points = self.series.iter().flat_map(|series| &series.points);
        let is_all_noise = points.all(|point| f64::from(point.y) < LEAST_Y_TOP);
        if is_all_noise || !y_axis.is_log() {
            let least_top = if y_axis.is_count() { 1.0 } else { LEAST_Y_TOP };
            plot = plot.include_y(y_axis.position_of(0.0)).include_y(y_axis.position_of(least_top));
        }
        plot
    }

    /// Draws the shading and the series, and then the cursor and the current point in the colour `ink`.
    fn draw_data(&self, plot: &mut PlotUi, ink: Color32) {
        if let Some(shading) = &self.shading {
            let fill = shading.colour.gamma_multiply(SHADING_OPACITY);
            for span in &shading.spans {
                let positions = f64::from(*span.start())..=f64::from(*span.end());
                plot.span(Span::new("", positions).fill(fill).border_width(0.0));
            }
        }

        for series in &self.series {
            series.draw(plot, self.x_axis, self.y_axis);
        }

        if let Some(cursor_x) = self.cursor_x {
            let position = self.x_axis.position_of(cursor_x.into());
            plot.vline(VLine::new("", position).color(ink.gamma_multiply(0.7)).width(1.0));
        }
        if let Some(point) = self.current_point {
            let position = point.position(self.x_axis, self.y_axis);
            plot.points(Points::new("current", vec![position]).color(ink).filled(false).radius(6.0));
        }
    }

    /// Each series' value at its point nearest the pointer along x. Series that have their points at one x share a line
    /// for it.
    fn hover_text(&self, hover: &HoverPosition) -> Option<String> {
        let (HoverPosition::NearDataPoint { position, .. } | HoverPosition::Elsewhere { position }) = hover;
        let distance = |point: &ChartPoint| (self.x_axis.position_of(point.x.into()) - position.x).abs();

        let mut lines = Vec::new();
        let mut last_x = None;
        for series in &self.series {
            let point = series.points.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            if last_x != Some(point.x) {
                lines.push(format!("{}: {}", self.x_axis.label, value_text(point.x)));
                last_x = Some(point.x);
            }
            lines.push(format!("  {}: {} {}", series.name, value_text(point.y), self.y_axis.unit()));
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The chart's data as CSV, with a row for each point of each series.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut rows = Vec::new();
        for series in &self.series {
            for point in &series.points {
                rows.push(vec![Cell::Text(&series.name), Cell::Number(point.x.into()), Cell::Number(point.y.into())]);
            }
        }
        csv(&["series", self.x_axis.label, self.y_axis.label], rows)
    }
}

fn legend_entry(ui: &mut Ui, name: &str, colour: Color32) {
    let text = with_swatch(ui, egui::TextStyle::Small, colour, name);
    ui.add(egui::Label::new(text).extend());
}

/// A whole number has no decimals, since many axes count.
fn value_text(value: f32) -> String {
    if value.fract() == 0.0 { format!("{value}") } else { short_number(value) }
}
