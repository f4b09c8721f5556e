//! The Sections view's plots.
//!
//! The palette curve is the counts of sections and duplicated vertices at a range of palette sizes.

use egui::Ui;

use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::ui::charts::{Axis, Chart, ChartPoint, Stroke};
use crate::app::ui::theme::Colours;
use crate::app::ui::widgets;
use crate::sections::study::Comparison;

impl SectionsView {
    /// Shows two plots against the palette size. Under an influence limit, a third plot shows the limit's cost
    /// over time.
    pub(super) fn show_plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        if !cx.rig.meshes.iter().any(|mesh| mesh.skinned) {
            widgets::note(ui, "The plots need a skinned mesh.");
            return;
        }

        let curve = self.curve_points();
        let cursor = self.palette_cursor();
        let sections_chart = sections_chart(&curve, cx.colours).with_cursor(cursor);
        let duplicates_chart = duplicates_chart(&curve, cx.colours).with_cursor(cursor);
        let cost_chart = self.cost_chart(cx);

        let column_count = if cost_chart.is_some() { 3 } else { 2 };
        ui.columns(column_count, |columns| {
            let pressed_in_sections = cx.show_chart(&mut columns[0], sections_chart);
            let pressed_in_duplicates = cx.show_chart(&mut columns[1], duplicates_chart);
            if let Some(pressed) = pressed_in_sections.or(pressed_in_duplicates) {
                self.choices.palette = Some(pressed.x.round().max(1.0) as usize);
            }

            if let Some(chart) = cost_chart {
                cx.show_chart_on_timeline(&mut columns[2], chart);
            }
        });
    }

    /// The palette curve's points, with a point added for the palette size that is on show.
    fn curve_points(&self) -> Vec<Comparison> {
        let Some(curve) = self.curve_job.last() else { return Vec::new() };

        if let Some(split) = self.split_job.last()
            && let Some(drawable) = split.drawable_skin()
        {
            curve.points_with(drawable.comparison, split.settings.influences)
        } else {
            curve.points().to_vec()
        }
    }

    /// Where the plots' cursor goes: at the palette size on show. `None` if that size is past the curve's end,
    /// where a cursor would only squeeze the plot.
    fn palette_cursor(&self) -> Option<f32> {
        let palette = self.split_job.last()?.settings.palette;
        let curve = self.curve_job.last()?;
        if curve.reaches(palette) { Some(palette as f32) } else { None }
    }

    /// A chart of the farthest that the influence limit moves a vertex, in each frame of the timeline's clip. It
    /// is `None` with no influence limit, and empty until the limit has been measured.
    fn cost_chart(&self, cx: &Context) -> Option<Chart> {
        let has_limit = self.choices.influences.is_some();
        if !has_limit {
            return None;
        }

        let mut points = Vec::new();
        if let Some(cost) = self.influence_cost() {
            for frame in cost.frames_of(cx.timeline.motion.clip_index()) {
                points.push(ChartPoint::new(frame.seconds, frame.mm));
            }
        }

        let tooltip = "The farthest that it moves any vertex. A click seeks.";
        let chart = Chart::new("Cost of the influence limit", tooltip, Axis::SECONDS, Axis::linear("mm"));
        Some(chart.with_series("worst vertex", cx.colours.purple, Stroke::Solid, points))
    }
}

fn sections_chart(curve: &[Comparison], colours: &Colours) -> Chart {
    let first_fit = by_palette(curve, |point| point.first_fit.sections);
    let baked = by_palette(curve, |point| point.baked.sections);
    let lower_bound = by_palette(curve, |point| point.lower_bound);

    empty_palette_chart("Sections by palette size", "sections")
        .with_series("first fit", colours.faint, Stroke::Solid, first_fit)
        .with_series("rigscope", colours.orange, Stroke::Dotted, baked)
        .with_series("lower bound", colours.blue, Stroke::Dashed, lower_bound)
}

fn duplicates_chart(curve: &[Comparison], colours: &Colours) -> Chart {
    let first_fit = by_palette(curve, |point| point.first_fit.duplicated_vertices);
    let baked = by_palette(curve, |point| point.baked.duplicated_vertices);

    empty_palette_chart("Duplicated vertices by palette size", "vertices")
        .with_series("first fit", colours.faint, Stroke::Solid, first_fit)
        .with_series("rigscope", colours.orange, Stroke::Dotted, baked)
}

fn empty_palette_chart(title: &str, y_label: &'static str) -> Chart {
    let tooltip =
        "First fit, the usual method, puts each triangle in the first section with room. A click sets the palette.";
    Chart::new(title, tooltip, Axis::count("bones in a palette"), Axis::count(y_label))
}

/// One of the curve's counts, against the palette size.
fn by_palette(curve: &[Comparison], count_of: fn(&Comparison) -> usize) -> Vec<ChartPoint> {
    curve.iter().map(|point| ChartPoint::new(point.palette_size as f32, count_of(point) as f32)).collect()
}
