//! The Sections view's plots.

use egui::Ui;

use super::SectionsView;
use super::results::Split;
use crate::app::context::Context;
use crate::app::ui::charts::{Axis, Chart, Stroke};
use crate::app::ui::widgets;
use crate::sections::comparison::Comparison;

impl SectionsView {
    /// The curve skips some large sizes, so the one on show is put in.
    fn curve_through_current_split(&self) -> Vec<Comparison> {
        let Some((influences, curve)) = self.curve.last_with_inputs() else { return Vec::new() };
        let mut curve = curve.to_vec();
        if let Some(Split { settings, outcome: Ok(sectioned) }) = self.split.last().map(|split| &**split)
            && settings.influences == *influences
            && let Err(place) = curve.binary_search_by_key(&settings.palette, |point| point.palette)
            && place < curve.len()
        {
            curve.insert(place, sectioned.comparison);
        }
        curve
    }

    pub(super) fn show_plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        if !cx.rig.meshes.iter().any(|mesh| mesh.skinned) {
            return widgets::note(ui, "The plots need a skinned mesh.");
        }
        let (curve, colours) = (self.curve_through_current_split(), cx.colours);
        let by_palette = |value: fn(&Comparison) -> usize| {
            curve.iter().map(move |point| (point.palette as f32, value(point) as f32))
        };
        // Past the curve's end nothing changes, and a cursor there would only squeeze it.
        let palette = self
            .split
            .last()
            .zip(curve.last())
            .filter(|(split, end)| split.settings.palette <= end.palette)
            .map(|(split, _)| split.settings.palette as f32);
        let tooltip =
            "First fit, the usual method, puts each triangle in the first section with room. A click sets the palette.";
        let chart = |title, unit| {
            Chart::new(title, tooltip, Axis::count("bones in a palette"), Axis::count(unit)).cursor(palette)
        };
        let sections = chart("Sections by palette size", "sections")
            .series("first fit", colours.faint, Stroke::Solid, by_palette(|point| point.first_fit_sections))
            .series("rigscope", colours.orange, Stroke::Dotted, by_palette(|point| point.sections))
            .series("lower bound", colours.blue, Stroke::Dashed, by_palette(|point| point.lower_bound));
        let duplicates = chart("Duplicated vertices by palette size", "vertices")
            .series("first fit", colours.faint, Stroke::Solid, by_palette(|point| point.first_fit_duplicated_vertices))
            .series("rigscope", colours.orange, Stroke::Dotted, by_palette(|point| point.duplicated_vertices));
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
