//! Plots, described as data so that one piece of code draws them all and saves them as CSV.

use egui::{Color32, RichText, Ui};
use egui_plot::{Bar, BarChart, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, Points, Span, VLine};

use super::widgets::{self, figure};
use crate::app::context::{Context, Export};
use crate::formats::tables::{Cell, csv};

/// A logarithmic axis shows smaller values, zero among them, at this floor.
const LOG_FLOOR: f64 = 0.001;
/// No value axis ends under this.
const LEAST_SPAN: f64 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Axis {
    /// The quantity and its unit.
    label: &'static str,
    is_log: bool,
    /// Whether its ticks are whole numbers.
    is_count: bool,
    /// No tick is farther than this from zero.
    reach: f64,
}

impl Axis {
    pub const SECONDS: Self = Self::linear("time (s)");

    pub const fn linear(label: &'static str) -> Self {
        Self { label, is_log: false, is_count: false, reach: f64::INFINITY }
    }

    pub const fn count(label: &'static str) -> Self {
        Self { is_count: true, ..Self::linear(label) }
    }

    /// Degrees, from minus `most` to `most`.
    pub const fn angle(label: &'static str, most: f64) -> Self {
        Self { reach: most, ..Self::linear(label) }
    }

    pub const fn log(label: &'static str) -> Self {
        Self { is_log: true, ..Self::linear(label) }
    }

    fn place(self, value: f64) -> f64 {
        if self.is_log { value.max(LOG_FLOOR).log10() } else { value }
    }

    fn value(self, place: f64) -> f64 {
        if self.is_log { 10_f64.powf(place) } else { place }
    }

    fn tick(self, mark: GridMark) -> String {
        let value = self.value(mark.value);
        let decimals = (-(if self.is_log { value } else { mark.step_size }).log10() - 1e-6).ceil().max(0.0) as usize;
        format!("{}{value:.decimals$}", if self.is_log && value < 1.5 * LOG_FLOOR { "≤" } else { "" })
    }

    /// Powers of ten on a logarithmic axis, with 3s between if there are few; round steps on a linear one.
    fn grid(self, input: &GridInput, wanted_marks: f64) -> Vec<GridMark> {
        let (low, high) = (input.bounds.0.max(-self.reach), input.bounds.1.min(self.reach));
        let rough = (high - low) / wanted_marks;
        let step = match self {
            Self { is_log: true, .. } => rough.ceil(),
            Self { is_count: true, .. } => round_step(rough).max(1.0),
            _ if self.reach.is_finite() => {
                self.reach / if input.bounds.1 - input.bounds.0 < 3.0 * self.reach { 2.0 } else { 1.0 }
            }
            _ => round_step(rough),
        };
        let marks =
            ((low / step).floor() as i64..=(high / step).ceil() as i64).take(100).map(|index| index as f64 * step);
        let between = marks.clone().filter(|_| self.is_log && rough < 0.55).map(|value| value + 3_f64.log10());
        marks
            .chain(between)
            .filter(|&value| (low..=high).contains(&value) && !(self.is_log && self.value(value) < 0.9 * LOG_FLOOR))
            .map(|value| GridMark { value, step_size: step })
            .collect()
    }
}

/// The least 1, 2 or 5 times a power of ten that is not under `rough`.
pub(crate) fn round_step(rough: f64) -> f64 {
    let decade = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|multiple| multiple * decade).find(|&step| step >= rough).unwrap_or(10.0 * decade)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    Solid,
    Wide,
    Dashed,
    Dotted,
    Bars,
}

struct Series {
    name: String,
    colour: Color32,
    stroke: Stroke,
    points: Vec<[f64; 2]>,
}

pub(crate) struct Chart {
    title: String,
    tooltip: &'static str,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    /// The current time or setting.
    cursor: Option<f64>,
    current: Option<[f64; 2]>,
    shaded: Option<(&'static str, Color32, Vec<[f64; 2]>)>,
}

impl Chart {
    pub fn new(title: impl Into<String>, tooltip: &'static str, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), tooltip, x, y, series: Vec::new(), cursor: None, current: None, shaded: None }
    }

    /// A series with no points is left out.
    pub fn series(
        mut self,
        name: &str,
        colour: Color32,
        stroke: Stroke,
        points: impl IntoIterator<Item = (f32, f32)>,
    ) -> Self {
        let points: Vec<[f64; 2]> = points
            .into_iter()
            .filter(|(x, y)| x.is_finite() && y.is_finite())
            .map(|(x, y)| [x.into(), y.into()])
            .collect();
        self.series.extend((!points.is_empty()).then(|| Series { name: name.into(), colour, stroke, points }));
        self
    }

    pub fn cursor(self, x: Option<f32>) -> Self {
        Self { cursor: x.map(f64::from), ..self }
    }

    /// Rings the current setting's point.
    pub fn current(self, point: Option<(f32, f32)>) -> Self {
        Self { current: point.map(|(x, y)| [x.into(), y.into()]), ..self }
    }

    pub fn shaded(self, name: &'static str, colour: Color32, spans: Vec<[f64; 2]>) -> Self {
        Self { shaded: Some((name, colour, spans)), ..self }
    }

    /// On the timeline's axis: shows the current time, and a click seeks.
    pub fn show_on_timeline(self, ui: &mut Ui, cx: &mut Context) {
        let now = (!self.series.is_empty()).then_some(cx.timeline.seconds);
        if let Some([seconds, _]) = self.cursor(now).show(ui, cx).filter(|_| now.is_some()) {
            cx.timeline.seek(seconds);
        }
    }

    /// Returns the values under a click or a drag.
    pub fn show(self, ui: &mut Ui, cx: &mut Context) -> Option<[f32; 2]> {
        let (x, y, ink) = (self.x, self.y, cx.colours.ink);
        if header(ui, &self.title, self.tooltip, !self.series.is_empty()) {
            let rows = self.series.iter().flat_map(|series| {
                series.points.iter().map(|&[x, y]| vec![Cell::Text(&series.name), Cell::Number(x), Cell::Number(y)])
            });
            cx.export(Export::plot_data(csv(&["series", x.label, y.label], rows)));
        }
        let entries = self.series.iter().map(|series| (series.name.as_str(), series.colour));
        key(ui, entries.chain(self.shaded.iter().map(|&(name, colour, _)| (name, colour.gamma_multiply(0.45)))));
        let mut plot = plot(ui, &self.title, x, y).label_formatter(move |hover| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } => Some(format!(
                "{plot_name}\n{}: {}\n{}: {}",
                x.label,
                figure(x.value(position.x) as f32),
                y.label,
                figure(y.value(position.y) as f32)
            )),
            HoverPosition::Elsewhere { .. } => None,
        });
        plot = plot.show_axes(!self.series.is_empty()).show_grid(!self.series.is_empty());
        if !x.is_log && self.series.iter().all(|series| series.points.len() == 1) {
            plot = plot.include_x(0.0).include_x(1.0);
        }
        // Rounding noise is not blown up to fill the plot.
        let highest = self.series.iter().flat_map(|series| &series.points).map(|point| point[1]).fold(0.0, f64::max);
        if !y.is_log || highest < LEAST_SPAN {
            plot = plot.include_y(y.place(0.0)).include_y(y.place(if y.is_count { 1.0 } else { LEAST_SPAN }));
        }
        let shown = plot.show(ui, |plot| {
            for (colour, &[from, to]) in
                self.shaded.iter().flat_map(|(_, colour, spans)| spans.iter().map(move |span| (colour, span)))
            {
                plot.span(Span::new("", from..=to).fill(colour.gamma_multiply(0.13)).border_width(0.0));
            }
            for Series { name, colour, stroke, points } in self.series {
                let placed: Vec<[f64; 2]> = points.iter().map(|&[a, b]| [x.place(a), y.place(b)]).collect();
                if stroke == Stroke::Bars {
                    plot.bar_chart(
                        BarChart::new(name, placed.iter().map(|&[a, b]| Bar::new(a, b).width(0.7)).collect())
                            .color(colour),
                    );
                    continue;
                }
                if stroke == Stroke::Dotted || placed.len() == 1 {
                    plot.points(Points::new(name.clone(), placed.clone()).color(colour).radius(2.6));
                }
                let style = if stroke == Stroke::Dashed { LineStyle::dashed_dense() } else { LineStyle::Solid };
                let colour = if stroke == Stroke::Wide { colour.gamma_multiply(0.55) } else { colour };
                plot.line(Line::new(name, placed).color(colour).style(style).width(if stroke == Stroke::Wide {
                    5.0
                } else {
                    1.6
                }));
            }
            self.cursor
                .into_iter()
                .for_each(|at| plot.vline(VLine::new("", x.place(at)).color(ink.gamma_multiply(0.7)).width(1.0)));
            self.current.into_iter().for_each(|[a, b]| {
                plot.points(Points::new("current", vec![[x.place(a), y.place(b)]]).color(ink).filled(false).radius(6.0))
            });
        });
        pressed_at(&shown, &self.title).map(|[a, b]| [x.value(a) as f32, y.value(b) as f32])
    }
}

/// A plot that fills the rest of its column, with its bounds fitted to its data.
pub(crate) fn plot<'a>(ui: &Ui, id: &str, x: Axis, y: Axis) -> Plot<'a> {
    let small = |label: &str| RichText::new(label).small();
    let rows = f64::from((ui.available_height() - 30.0) / 20.0).clamp(2.5, 7.0);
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
        .grid_spacing(1.0..=2.0)
        .custom_x_axes(vec![
            egui_plot::AxisHints::new_x()
                .label(small(x.label))
                .label_spacing(4.0..=5.0)
                .formatter(move |mark, _| x.tick(mark)),
        ])
        .custom_y_axes(vec![
            egui_plot::AxisHints::new_y()
                .label(small(y.label))
                .label_spacing(4.0..=5.0)
                .min_thickness(30.0)
                .formatter(move |mark, _| y.tick(mark)),
        ])
        .x_grid_spacer(move |input| x.grid(&input, 6.5))
        .y_grid_spacer(move |input| {
            // A tick at the very top would run into the key above it.
            let top = input.bounds.1 - 0.05 * (input.bounds.1 - input.bounds.0);
            y.grid(&input, rows).into_iter().filter(|mark| mark.value <= top).collect()
        })
}

/// Names a plot for screen readers, and returns where it was clicked or is being dragged.
pub(crate) fn pressed_at<T>(shown: &egui_plot::PlotResponse<T>, title: &str) -> Option<[f64; 2]> {
    shown.response.ctx.accesskit_node_builder(shown.response.id, |node| node.set_label(format!("Plot: {title}")));
    let position =
        shown.response.interact_pointer_pos().filter(|_| shown.response.clicked() || shown.response.dragged())?;
    let point = shown.transform.value_from_position(position);
    Some([point.x, point.y])
}

/// The title row. Returns whether the data should be saved.
pub(crate) fn header(ui: &mut Ui, title: &str, tooltip: &str, has_data: bool) -> bool {
    let title_label = |ui: &mut Ui| {
        drop(
            ui.add(egui::Label::new(RichText::new(crate::text::printable(title)).strong()).truncate())
                .on_hover_text(tooltip),
        )
    };
    let save = |ui: &mut Ui| {
        widgets::named(
            ui.add_enabled(has_data, egui::Button::new(RichText::new("CSV").small()).small()),
            &format!("Save \"{title}\" as CSV"),
        )
        .clicked()
    };
    egui::Sides::new().height(17.0).shrink_left().truncate().show(ui, title_label, save).1
}

fn key<'a>(ui: &mut Ui, entries: impl Iterator<Item = (&'a str, Color32)>) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 0.0);
        ui.set_min_height(14.0);
        entries.for_each(|(name, colour)| {
            drop(ui.add(egui::Label::new(widgets::with_swatch(ui, egui::TextStyle::Small, colour, name)).extend()))
        });
    });
}
