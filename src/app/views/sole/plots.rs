//! The Sole view's plots.

use egui::Ui;
use egui_plot::{Line, PlotImage, PlotPoint, Points};

use super::SoleView;
use super::results::Baked;
use crate::app::context::{Context, Export};
use crate::app::ui::charts::{self, Axis, Chart, Stroke};
use crate::app::ui::widgets::{self, millimetres};
use crate::app::viewport::legend::heat_bar;
use crate::formats::tables::{Cell, csv};
use crate::rig::FRAMES_PER_SECOND;
use crate::sole::study::inspect::{DirectionMap, Heights, Trial};
use crate::sole::{Method, SoleSettings};

impl SoleView {
    pub(super) fn show_plots(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(baked) = self.shown().cloned() else {
            return widgets::note(ui, "The plots appear once a foot has been baked.");
        };
        ui.columns_const(|[setting, height, error, map]| {
            let tabs = [
                (false, "Direction curve", "Reduction error and kept points against the direction count"),
                (true, "All methods", "Error against point count, for all three methods"),
            ];
            widgets::segments(setting, &mut self.looks.compares_methods, &tabs);
            if self.looks.compares_methods {
                self.methods_plot(setting, cx, &baked)
            } else {
                self.directions_plot(setting, cx)
            }
            if self.looks.gauge.is_some() {
                self.slope_plot(height, cx)
            } else {
                self.height_plot(height, cx)
            }
            self.error_plot(error, cx, &baked);
            self.direction_map(map, cx);
        });
    }

    fn trials(&self, method: usize) -> &[Trial] {
        self.sweeps[method].last().map_or(&[], |trials| trials)
    }

    fn directions_plot(&mut self, ui: &mut Ui, cx: &mut Context) {
        let by_count = |value: fn(&Trial) -> f32| {
            self.trials(0).iter().map(move |trial| (trial.settings.directions as f32, value(trial)))
        };
        let settings = &self.choices.settings;
        let chart = Chart::new(
            "Error and points by direction count",
            "A click sets the count",
            Axis::log("directions"),
            Axis::log("mm, points"),
        )
        .series(
            "reduction error (mm)",
            cx.colours.orange,
            Stroke::Solid,
            by_count(|trial| trial.reduction_mm.unwrap_or(0.0)),
        )
        .series("kept points", cx.colours.blue, Stroke::Solid, by_count(|trial| trial.points as f32))
        .cursor((settings.method == Method::Directions).then_some(settings.directions as f32));
        if let Some([count, _]) = chart.show(ui, cx) {
            self.choices.settings.method = Method::Directions;
            self.choices.settings.directions =
                (count.round() as usize).clamp(*SoleSettings::DIRECTIONS.start(), *SoleSettings::DIRECTIONS.end());
        }
    }

    fn methods_plot(&mut self, ui: &mut Ui, cx: &mut Context, baked: &Baked) {
        let mut chart = Chart::new(
            "Error against the drawn foot",
            "Each dot is a real bake; a click takes the nearest",
            Axis::log("kept points"),
            Axis::log("mm"),
        )
        .current(
            baked
                .bake
                .feet
                .get(self.looks.foot)
                .and_then(Option::as_ref)
                .map(|bake| (bake.kept.vertices.len() as f32, bake.error.moving_mm())),
        );
        for (index, colour) in [cx.colours.orange, cx.colours.blue, cx.colours.green].into_iter().enumerate() {
            chart = chart.series(
                Method::ALL[index].name(),
                colour,
                Stroke::Dotted,
                self.trials(index).iter().map(|trial| (trial.points as f32, trial.moving_mm)),
            );
        }
        let Some([points, mm]) = chart.show(ui, cx) else { return };
        let away =
            |trial: &&Trial| (2.0 * (trial.points as f32 / points).ln()).hypot((trial.moving_mm.max(0.001) / mm).ln());
        if let Some(picked) = (0..3)
            .flat_map(|method| self.trials(method))
            .min_by(|a, b| away(a).total_cmp(&away(b)))
            .map(|trial| trial.settings.clone())
        {
            let settings = &mut self.choices.settings;
            settings.method = picked.method;
            match picked.method {
                Method::Directions => settings.directions = picked.directions,
                _ => (settings.tolerance_mm, settings.max_points) = (picked.tolerance_mm, None),
            }
        }
    }

    fn over_time(&self, value: fn(&Heights) -> f32) -> impl Iterator<Item = (f32, f32)> {
        self.heights
            .last()
            .into_iter()
            .flat_map(|heights| heights.iter())
            .map(move |frame| (frame.seconds, value(frame)))
    }

    fn height_plot(&self, ui: &mut Ui, cx: &mut Context) {
        Chart::new(
            "Sole height",
            "Above the ground, along its normal. A click seeks.",
            Axis::SECONDS,
            Axis::linear("mm"),
        )
        .series("full-vertex", cx.colours.green, Stroke::Wide, self.over_time(|frame| frame.drawn))
        .series("baked", cx.colours.orange, Stroke::Solid, self.over_time(|frame| frame.baked))
        .series("ankle offset", cx.colours.faint, Stroke::Dashed, self.over_time(|frame| frame.ankle_offset))
        .series("opened file", cx.colours.ink, Stroke::Dashed, self.over_time(|frame| frame.opened.unwrap_or(f32::NAN)))
        .show_on_timeline(ui, cx);
    }

    fn slope_plot(&self, ui: &mut Ui, cx: &mut Context) {
        let gaps = |gauge: usize| {
            self.slope_track
                .last()
                .into_iter()
                .flat_map(|track| &track.0)
                .map(move |(seconds, gaps)| (*seconds, gaps[gauge]))
        };
        Chart::new(
            "Gap left on the slope",
            "The drawn foot's clearance less what the clip gives it; negative is in the ground",
            Axis::SECONDS,
            Axis::linear("mm"),
        )
        .series("by baked sole", cx.colours.orange, Stroke::Solid, gaps(0))
        .series("by ankle offset", cx.colours.faint, Stroke::Dashed, gaps(1))
        .show_on_timeline(ui, cx);
    }

    fn error_plot(&self, ui: &mut Ui, cx: &mut Context, baked: &Baked) {
        // Fitted points keep their weights, so all else that parts them from the drawn foot is morphing.
        let is_fitted = baked.settings.method == Method::Fitted;
        let has_rest = !is_fitted || baked.baker().feet[self.looks.foot].mesh.is_morphed();
        let half_frame = 0.5 / FRAMES_PER_SECOND;
        let runs = self.heights.last().into_iter().flat_map(|heights| heights.split(|frame| !frame.is_near_ground));
        let near_ground = runs
            .filter_map(|run| {
                Some([run.first()?.seconds - half_frame, run.last()?.seconds + half_frame].map(f64::from))
            })
            .collect();
        Chart::new(
            if self.looks.gauge.is_some() {
                "Error through the clip, before placing"
            } else {
                "Error through the clip"
            },
            "The curves add up to the baked height less the drawn. A click seeks.",
            Axis::SECONDS,
            Axis::linear("mm"),
        )
        .series("reduction", cx.colours.orange, Stroke::Solid, self.over_time(|frame| frame.baked - frame.unreduced))
        .series(
            if is_fitted { "morph targets" } else { "weights" },
            cx.colours.purple,
            Stroke::Solid,
            self.over_time(|frame| frame.unreduced - frame.drawn).filter(|_| has_rest),
        )
        .shaded("near the ground", cx.colours.blue, near_ground)
        .show_on_timeline(ui, cx);
    }

    fn direction_map(&mut self, ui: &mut Ui, cx: &mut Context) {
        const TITLE: &str = "Error by ground tilt, this frame";
        let image = self.map.last().cloned();
        let Some((map, texture)) = image.as_ref().and_then(|image| image.0.as_ref()) else { return };
        if charts::header(
            ui,
            TITLE,
            "Sampled every 3 degrees, with rings 30 degrees apart. Tilts past the fitted range are greyed. A click tilts the ground.",
            true,
        ) {
            let rows = map.mm.iter().enumerate().filter_map(|(cell, mm)| {
                Some(
                    [DirectionMap::tilt(cell).x, DirectionMap::tilt(cell).y, (*mm)?]
                        .map(|number| Cell::Number(number.into()))
                        .into(),
                )
            });
            cx.export(Export::plot_data(csv(&["roll (degrees)", "pitch (degrees)", "mm"], rows)));
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let range = if map.covered_degrees < DirectionMap::MOST_DEGREES {
                format!(" to {:.0}°", map.covered_degrees)
            } else {
                String::new()
            };
            heat_bar(ui, 50.0, &(millimetres(map.worst_mm) + &range));
            ui.checkbox(&mut self.looks.maps_reduction_only, egui::RichText::new("reduction only").small())
                .on_hover_text("Leave out the error that the weights cause");
        });
        let (most, stance) = (f64::from(DirectionMap::MOST_DEGREES), &mut self.looks.stance);
        let shown = charts::plot(ui, TITLE, Axis::angle("roll (°)", most), Axis::angle("pitch (°)", most))
            .data_aspect(1.0)
            .set_margin_fraction(egui::Vec2::splat(0.06))
            .show_grid(false)
            .show(ui, |plot| {
                plot.image(PlotImage::new(
                    "",
                    texture.id(),
                    PlotPoint::new(0.0, 0.0),
                    egui::Vec2::splat(2.0 * DirectionMap::MOST_DEGREES),
                ));
                for radius in [30.0, 60.0, most] {
                    let ring: Vec<[f64; 2]> = (0..=48)
                        .map(|step| (f64::from(step) * std::f64::consts::TAU / 48.0).sin_cos())
                        .map(|(sin, cos)| [radius * cos, radius * sin])
                        .collect();
                    plot.line(Line::new("", ring).color(egui::Color32::from_white_alpha(50)).width(1.0));
                }
                plot.points(
                    Points::new("ground", vec![[stance.roll.into(), stance.pitch.into()]])
                        .color(egui::Color32::WHITE)
                        .filled(false)
                        .radius(4.0),
                );
            });
        if let Some([roll, pitch]) = charts::pressed_at(&shown, TITLE) {
            [stance.roll, stance.pitch] = [roll, pitch].map(|degrees| degrees.clamp(-most, most).round() as f32);
        }
    }
}
