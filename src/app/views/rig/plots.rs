//! The Rig view's plots.

use egui::Ui;

use super::state::RigView;
use crate::app::context::Context;
use crate::app::plot_row::Slot;
use crate::app::ui::charts::{Axis, Chart, ChartPoint, Stroke};
use crate::rig::inspect::PathPoint;

#[derive(Clone, Copy)]
enum Plot {
    Influences,
    BonePath,
}

impl RigView {
    pub(super) fn show_plots(&self, ui: &mut Ui, cx: &mut Context) {
        cx.show_plot_row(ui, &[Plot::Influences, Plot::BonePath].map(Slot::new), |ui, cx, plot| match plot {
            Plot::Influences => _ = cx.show_chart(ui, self.influence_count_chart(cx)),
            Plot::BonePath => cx.show_chart_on_timeline(ui, self.bone_path_chart(cx)),
        });
    }

    /// A bar for each number of influences, as tall as the number of vertices that have it.
    fn influence_count_chart(&self, cx: &Context) -> Chart {
        let mut bars = Vec::new();
        if let Some(skin) = self.shaded_skin.last() {
            for (influence_count, &vertex_count) in (1..).zip(&skin.weights.vertices_by_influence_count) {
                bars.push(ChartPoint::new(influence_count as f32, vertex_count as f32));
            }
        }

        let x_axis = Axis::count("influences");
        let y_axis = Axis::count("vertices");
        let chart = Chart::new("Vertices by influence count", "Over every drawn vertex", x_axis, y_axis);
        chart.with_series("drawn vertices", cx.colours.blue, Stroke::Bars, bars)
    }

    /// A chart of one bone's world x, y and z through the clip. It is empty until a bone's path has been computed.
    fn bone_path_chart(&self, cx: &Context) -> Chart {
        let path: &[PathPoint] = match self.bone_path.last() {
            Some(path) => path,
            None => &[],
        };
        let x_curve = path.iter().map(|point| ChartPoint::new(point.seconds, point.position_metres.x));
        let y_curve = path.iter().map(|point| ChartPoint::new(point.seconds, point.position_metres.y));
        let z_curve = path.iter().map(|point| ChartPoint::new(point.seconds, point.position_metres.z));

        Chart::new(self.bone_path_title(cx), "Its world position. A click seeks.", Axis::SECONDS, Axis::linear("m"))
            .with_series("x", cx.colours.red, Stroke::Solid, x_curve)
            .with_series("y", cx.colours.green, Stroke::Solid, y_curve)
            .with_series("z", cx.colours.blue, Stroke::Solid, z_curve)
    }

    /// The path chart's title. It names the bone that is plotted, which is still the previous bone while a newly
    /// selected bone's path is being computed.
    fn bone_path_title(&self, cx: &Context) -> String {
        let Some(finished) = self.bone_path.last_finished() else {
            return "Select a bone to plot its position".into();
        };
        let name = cx.rig.skeleton.label(finished.inputs.bone);
        let hint = if cx.selection.bone().is_none() { " (select a bone to follow another)" } else { "" };
        format!("Position of {name}{hint}")
    }
}
