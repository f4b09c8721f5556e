//! The Sections view's plots.
//!
//! The palette curve is the counts of sections and duplicated vertices at a range of palette sizes.

use egui::Ui;

use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::plot_row::Slot;
use crate::app::timeline::WorstMark;
use crate::app::ui::charts::{Axis, Chart, ChartPoint, Stroke};
use crate::app::ui::theme::Colours;
use crate::app::ui::widgets;
use crate::sections::SectionSettings;
use crate::sections::study::{Comparison, FoldPoint};

#[derive(Clone, Copy)]
enum Plot {
    Sections,
    Duplicates,
    Folds,
    Cost,
}

impl SectionsView {
    /// Shows two plots against the palette size, and one against the fold distance. Where weights change, another
    /// shows their cost over time.
    pub(super) fn show_plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        if self.split().is_some_and(|split| split.drawable_skin().is_some() && !split.has_sections()) {
            widgets::note(ui, "The plots need a skinned mesh.");
            return;
        }

        let mut slots = [Plot::Sections, Plot::Duplicates, Plot::Folds].map(Slot::new).to_vec();
        if self.split().is_some_and(|split| split.recipe.changes_weights()) {
            slots.push(Slot::new(Plot::Cost));
        }
        let curve = self.palette_points();
        cx.show_plot_row(ui, &slots, |ui, cx, plot| match plot {
            Plot::Sections => self.show_palette_chart(ui, cx, sections_chart(&curve, cx.colours)),
            Plot::Duplicates => self.show_palette_chart(ui, cx, duplicates_chart(&curve, cx.colours)),
            Plot::Folds => self.show_fold_chart(ui, cx),
            Plot::Cost => cx.show_chart_on_timeline(ui, self.cost_chart(cx)),
        });
    }

    fn show_palette_chart(&mut self, ui: &mut Ui, cx: &mut Context, chart: Chart) {
        if let Some(pressed) = cx.show_chart(ui, chart.with_cursor(self.palette_cursor())) {
            self.choices.palette = Some(
                (pressed.x.round() as usize)
                    .clamp(*SectionSettings::PALETTES.start(), *SectionSettings::PALETTES.end()),
            );
        }
    }

    fn show_fold_chart(&mut self, ui: &mut Ui, cx: &mut Context) {
        if cx.rig.clips.is_empty() {
            widgets::note(ui, "Folding needs clips to measure in. The File menu can add some.");
            return;
        }
        let points = self.fold_points();
        let chart = fold_chart(&points, cx.colours).with_cursor(self.choices.edits.fold_mm);
        if let Some(pressed) = cx.show_chart(ui, chart)
            && let Some(point) = nearest_fold(&points, pressed.x)
        {
            self.choices.edits.fold_mm = point.fold_mm;
        }
    }

    /// `None` where nothing is moved in the timeline's clip.
    pub(super) fn mark_of_worst_cost(&self, cx: &Context) -> Option<WorstMark> {
        let worst =
            self.costs()?.total.worst_frame_of(cx.timeline.motion.clip_index()).filter(|worst| worst.mm > 0.0)?;
        let text = format!("Worst cost: {}", widgets::millimetres(worst.mm));
        Some(WorstMark { seconds: worst.seconds, text, colour: cx.colours.red })
    }

    /// The palette curve's points so far, in order, with one for the split that is on show.
    fn palette_points(&self) -> Vec<Comparison> {
        let Some(split) = self.split() else { return Vec::new() };
        let curve = self.work.palette_curve.newest();
        let is_of_the_split = curve.as_ref().is_none_or(|curve| curve.inputs == split.recipe);

        let mut points = curve.map(|curve| curve.list).unwrap_or_default();
        if is_of_the_split && self.palette_cursor().is_some() {
            points.extend(split.drawable_skin().map(|drawable| drawable.comparison));
        }
        points.sort_by_key(|point| point.palette_size);
        points.dedup_by_key(|point| point.palette_size);
        points
    }

    /// Where the plots' cursor goes: at the palette size on show. `None` if that is more than any mesh needs, where a
    /// cursor would only squeeze the plot.
    fn palette_cursor(&self) -> Option<f32> {
        let split = self.split()?;
        (split.settings.palette <= split.most_bones).then_some(split.settings.palette as f32)
    }

    fn fold_points(&self) -> Vec<FoldPoint> {
        let mut points = self.work.fold_curve.newest().map(|curve| curve.list).unwrap_or_default();
        points.sort_by(|a, b| position_of(a).total_cmp(&position_of(b)));
        points
    }

    /// A chart of the farthest that any vertex is moved, in each frame of the timeline's clip. It is empty until the
    /// cost has been measured.
    fn cost_chart(&self, cx: &Context) -> Chart {
        let mut points = Vec::new();
        if let Some(costs) = self.costs() {
            for frame in costs.total.frames_of(cx.timeline.motion.clip_index()) {
                points.push(ChartPoint::new(frame.seconds, frame.mm));
            }
        }

        let is_left_out = points.is_empty() && self.costs().is_some();
        let title = if is_left_out { "Cost: this clip is left out" } else { "Cost in this clip" };
        let tooltip = "The farthest that folds and the influence limit move any vertex. A click seeks.";
        let chart = Chart::new(title, tooltip, Axis::SECONDS, Axis::linear("mm"));
        chart.with_series("worst vertex", cx.colours.purple, Stroke::Solid, points)
    }
}

fn position_of(point: &FoldPoint) -> f32 {
    point.fold_mm.unwrap_or(0.0)
}

fn nearest_fold(points: &[FoldPoint], pressed_mm: f32) -> Option<&FoldPoint> {
    let distance = |point: &FoldPoint| (position_of(point) - pressed_mm).abs();
    points.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn fold_chart(points: &[FoldPoint], colours: &Colours) -> Chart {
    let bones = points.iter().map(|point| ChartPoint::new(position_of(point), point.weighted_bones as f32));
    let draws = points.iter().filter_map(|point| Some(ChartPoint::new(position_of(point), point.draws? as f32)));

    let tooltip = "What is left when bones are folded within each distance. The first point is no folding. A click \
                   takes a point.";
    Chart::new("Bones and draws by fold distance", tooltip, Axis::linear("fold within (mm)"), Axis::count("count"))
        .with_series("weighted bones", colours.green, Stroke::Steps, bones)
        .with_series("draw calls", colours.orange, Stroke::Steps, draws)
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
