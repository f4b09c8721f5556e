//! The Cloth view's plots: one for each measure through the clip, and a last plot that depends on the mode.
//! That is the error by proxy size when skinned, and the count of flipped triangles when simulated.

use egui::Ui;

use super::labels::{axis_label, measure_name, measure_value};
use super::{ClothView, OFFERED_PROXY_SIZES};
use crate::app::context::Context;
use crate::app::plot_row::Slot;
use crate::app::timeline::WorstMark;
use crate::app::ui::charts::{Axis, Chart, ChartPoint, Stroke};
use crate::app::ui::theme::Colours;
use crate::app::ui::widgets;
use crate::cloth::study::clip_measures::ClipMeasures;
use crate::cloth::study::measure::{Measure, Mode};
use crate::cloth::study::sizes::SizePoint;

#[derive(Clone, Copy)]
enum Plot {
    Measure(Measure),
    Sizes,
    Flipped,
}

impl ClothView {
    pub(super) fn show_plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(clip_measures) =
            self.jobs.last_clip_measures().filter(|measures| measures.mode == self.mode()).cloned()
        else {
            widgets::note(ui, "The plots appear once the garment has been followed through the clip.");
            return;
        };

        let mode = clip_measures.mode;
        let mut slots: Vec<_> = mode.measures().iter().map(|&measure| Slot::new(Plot::Measure(measure))).collect();
        slots.push(Slot::new(if mode == Mode::Skinned { Plot::Sizes } else { Plot::Flipped }));
        cx.show_plot_row(ui, &slots, |ui, cx, plot| match plot {
            Plot::Measure(measure) => cx.show_chart_on_timeline(ui, measure_chart(&clip_measures, measure, cx.colours)),
            Plot::Sizes => self.show_size_plot(ui, cx),
            Plot::Flipped => cx.show_chart_on_timeline(ui, flipped_chart(&clip_measures, cx.colours)),
        });
    }

    /// A mark for each measure whose card gives its worst.
    pub(super) fn marks_of_clip(&self, cx: &Context) -> Vec<WorstMark> {
        let Some(measures) = self.jobs.clip_measures.current() else { return Vec::new() };
        let mut marks = Vec::new();
        for measure in [Measure::Stretch, Measure::Depth, Measure::Position] {
            if let Some(error) = measures.error(measure).filter(|error| error.worst > 0.0) {
                let name = measure_name(measure).to_lowercase();
                marks.push(WorstMark {
                    seconds: error.worst_seconds,
                    text: format!("Worst {name}: {}", measure_value(measure, error.worst)),
                    colour: if measure == Measure::Stretch { cx.colours.orange } else { cx.colours.red },
                });
            }
        }
        marks
    }

    /// Plots the error by proxy size; a click on the plot chooses a proxy of that size. Where the plot is slow to
    /// make, a button that asks for it is shown first.
    fn show_size_plot(&mut self, ui: &mut Ui, cx: &mut Context) {
        if self.is_size_plot_held_back() {
            if widgets::button(ui, "Plot the error by proxy size", "This binds the garment six times") {
                self.is_size_plot_asked_for = true;
            }
            return;
        }

        let curve = self.jobs.size_curve.last().cloned().unwrap_or_default();
        let chart = size_chart(&curve, cx.colours).with_cursor(self.bound_proxy_size());

        if let Some(pressed) = cx.show_chart(ui, chart) {
            let size = (pressed.x as usize).clamp(*OFFERED_PROXY_SIZES.start(), *OFFERED_PROXY_SIZES.end());
            self.choices.meshes.sim = None;
            self.choices.meshes.proxy_vertices = Some(size);
        }
    }

    /// The simulated mesh's vertex count, if it is a proxy.
    fn bound_proxy_size(&self) -> Option<f32> {
        let study = self.jobs.last_study()?;
        let is_proxy = study.settings().sim.is_none();
        is_proxy.then_some(study.sim_positions().len() as f32)
    }
}

/// The worst and the mean of one measure at each frame of the clip.
fn measure_chart(clip_measures: &ClipMeasures, measure: Measure, colours: &Colours) -> Chart {
    let curve = clip_measures.curve(measure);
    let worst = curve.iter().map(|point| ChartPoint::new(point.seconds, point.summary.worst));
    let mean = curve.iter().map(|point| ChartPoint::new(point.seconds, point.summary.mean));

    let tooltip = "Over the render mesh's vertices. A click seeks.";
    Chart::new(measure_name(measure), tooltip, Axis::SECONDS, Axis::linear(axis_label(measure)))
        .with_series("worst", colours.orange, Stroke::Solid, worst)
        .with_series("mean", colours.blue, Stroke::Solid, mean)
}

fn flipped_chart(clip_measures: &ClipMeasures, colours: &Colours) -> Chart {
    let counts = clip_measures.frames.iter().map(|frame| ChartPoint::new(frame.seconds, frame.flipped_count as f32));

    let tooltip = "Those that face against their normals. A click seeks.";
    let chart = Chart::new("Flipped triangles", tooltip, Axis::SECONDS, Axis::count("triangles"));
    chart.with_series("flipped", colours.red, Stroke::Solid, counts)
}

fn size_chart(curve: &[SizePoint], colours: &Colours) -> Chart {
    let worst = curve.iter().map(|point| ChartPoint::new(point.vertex_count as f32, point.position_mm.worst));
    let mean = curve.iter().map(|point| ChartPoint::new(point.vertex_count as f32, point.position_mm.mean));

    let tooltip = "Through this clip. A click sets the size.";
    Chart::new("Position error by proxy size", tooltip, Axis::log("proxy vertices"), Axis::log("mm"))
        .with_series("worst", colours.orange, Stroke::Dotted, worst)
        .with_series("mean", colours.blue, Stroke::Dotted, mean)
}
