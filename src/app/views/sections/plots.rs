//! The Sections view's plots.

use super::SectionsView;
use crate::app::charts::{Axis, Chart, Stroke};
use crate::app::context::Context;
use crate::sections::comparison::Comparison;
use egui::Ui;

impl SectionsView {
    pub(super) fn show_plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (curve, colours) = (self.curve.last().cloned().unwrap_or_default(), cx.colours);
        let by_palette = |value: fn(&Comparison) -> usize| {
            curve.iter().map(move |point| (point.palette as f32, value(point) as f32))
        };
        let palette = self.split.last().map(|split| split.settings.palette as f32);
        let chart = |title, unit| {
            Chart::new(title, "A click sets the palette", Axis::count("bones in a palette"), Axis::count(unit))
                .cursor(palette)
        };
        let sections = chart("Sections by palette size", "sections")
            .series("first fit", colours.faint, Stroke::Solid, by_palette(|point| point.first_fit_sections))
            .series("ours", colours.orange, Stroke::Dotted, by_palette(|point| point.sections))
            .series("lower bound", colours.blue, Stroke::Dashed, by_palette(|point| point.lower_bound));
        let duplicates = chart("Duplicated vertices by palette size", "vertices")
            .series("first fit", colours.faint, Stroke::Solid, by_palette(|point| point.first_fit_duplicated_vertices))
            .series("ours", colours.orange, Stroke::Dotted, by_palette(|point| point.duplicated_vertices));
        let frames = self
            .cost()
            .into_iter()
            .flat_map(|cost| &cost.measured.frames)
            .filter(|frame| frame.clip == cx.timeline.motion.clip_index());
        let cost = self.choices.influences.map(|_| {
            Chart::new(
                "Cost of the influence limit",
                "The farthest that it moves any vertex. A click seeks.",
                Axis::SECONDS,
                Axis::linear("mm"),
            )
            .series(
                "worst vertex",
                colours.purple,
                Stroke::Solid,
                frames.map(|frame| (frame.seconds, frame.mm)),
            )
        });
        ui.columns(2 + usize::from(cost.is_some()), |columns| {
            if let Some([palette, _]) = sections.show(&mut columns[0], cx).or(duplicates.show(&mut columns[1], cx)) {
                self.choices.palette = Some(palette.round().max(1.0) as usize);
            }
            cost.into_iter().for_each(|cost| cost.show_on_timeline(&mut columns[2], cx));
        });
    }
}
