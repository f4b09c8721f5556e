//! The Cloth view's plots.

use std::sync::Arc;

use egui::Ui;

use super::ClothView;
use super::results::measure_names;
use crate::app::context::Context;
use crate::app::ui::charts::{Axis, Chart, Stroke};
use crate::app::ui::widgets;

impl ClothView {
    pub(super) fn show_plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some((track, is_simulated)) = self.track().map(|(track, is_simulated)| (Arc::clone(track), is_simulated))
        else {
            return widgets::note(ui, "The plots appear once a garment is bound.");
        };
        let (colours, names) = (cx.colours, measure_names(is_simulated));
        ui.columns(names.len() + 1, |columns| {
            for (measure, &(name, unit)) in names.iter().enumerate() {
                Chart::new(
                    name,
                    "Over the render mesh's vertices. A click seeks.",
                    Axis::SECONDS,
                    Axis::linear(if unit == "°" { "degrees" } else { unit.trim() }),
                )
                .series(
                    "worst",
                    colours.orange,
                    Stroke::Solid,
                    track.iter().map(|point| (point.seconds, point.spreads[measure].worst)),
                )
                .series(
                    "mean",
                    colours.blue,
                    Stroke::Solid,
                    track.iter().map(|point| (point.seconds, point.spreads[measure].mean)),
                )
                .show_on_timeline(&mut columns[measure], cx);
            }
            let last = &mut columns[names.len()];
            if is_simulated {
                let chart = Chart::new(
                    "Flipped triangles",
                    "Those that face against their normals. A click seeks.",
                    Axis::SECONDS,
                    Axis::count("triangles"),
                );
                return chart
                    .series(
                        "flipped",
                        colours.red,
                        Stroke::Solid,
                        track.iter().map(|point| (point.seconds, point.flipped as f32)),
                    )
                    .show_on_timeline(last, cx);
            }
            if self.waits_to_try_sizes() {
                self.tries_sizes =
                    widgets::button(last, "Plot the error by proxy size", "This binds the garment seven times");
                return;
            }
            let sizes = self.sizes.last().cloned().unwrap_or_default();
            let chart = Chart::new(
                "Position error by proxy size",
                "Through this clip. A click sets the size.",
                Axis::log("proxy vertices"),
                Axis::log("mm"),
            )
            .series("worst", colours.orange, Stroke::Dotted, sizes.iter().map(|&[size, worst, _]| (size, worst)))
            .series("mean", colours.blue, Stroke::Dotted, sizes.iter().map(|&[size, _, mean]| (size, mean)))
            .cursor(
                self.bound
                    .last()
                    .filter(|bound| bound.settings.sim.is_none())
                    .map(|bound| bound.garment.sim.positions.len() as f32),
            );
            if let Some([size, _]) = chart.show(last, cx) {
                (self.choices.meshes.sim, self.choices.meshes.proxy_vertices) =
                    (None, Some(size.clamp(8.0, 2000.0) as usize));
            }
        });
    }
}
