//! The Rig view's plots.

use std::sync::Arc;

use egui::Ui;

use super::RigView;
use crate::app::context::Context;
use crate::app::ui::charts::{Axis, Chart, Stroke};

impl RigView {
    pub(super) fn show_plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        let colours = cx.colours;
        ui.columns_const(|[counts, path]| {
            let by_count = self
                .painted
                .last()
                .into_iter()
                .flat_map(|painted| painted.vertices_by_influences.iter().zip(1..))
                .map(|(&vertices, influences)| (influences as f32, vertices as f32));
            Chart::new(
                "Vertices by influence count",
                "Over every drawn vertex",
                Axis::count("influences"),
                Axis::count("vertices"),
            )
            .series("drawn vertices", colours.blue, Stroke::Bars, by_count)
            .show(counts, cx);
            let followed = self.path.last_with_inputs();
            let title = followed.map_or("Select a bone to plot its position".into(), |(&(bone, _), _)| {
                let hint = if cx.selection.bone().is_none() { " (select a bone to follow another)" } else { "" };
                format!("Position of {}{hint}", cx.rig.skeleton.label(bone))
            });
            let frames = followed.map(|(_, path)| Arc::clone(path)).unwrap_or_default();
            let chart = Chart::new(title, "Its world position. A click seeks.", Axis::SECONDS, Axis::linear("m"));
            let axes = [("x", colours.red), ("y", colours.green), ("z", colours.blue)].into_iter().enumerate();
            axes.fold(chart, |chart, (axis, (name, colour))| {
                chart.series(name, colour, Stroke::Solid, frames.iter().map(|(seconds, at)| (*seconds, at[axis])))
            })
            .show_on_timeline(path, cx);
        });
    }
}
