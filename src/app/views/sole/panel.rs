//! The Sole view's figures and its method's controls.

use egui::Ui;

use super::SoleView;
use super::command_line::{command_line, sole_arguments};
use super::results::Baked;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::views::moment_name;
use crate::app::widgets::{self, Slider, figure, millimetres};
use crate::sole::inspect::Stance;
use crate::sole::slope::Gauge;
use crate::sole::{FootError, Method, SoleSettings};
use crate::text::{counted, grouped};

const REDUCTION: &str = "The exact worst height error against the rigid points, over all directions";
const SKINNED: &str =
    "The worst difference from the drawn foot on level ground, over the rest pose and the chosen clips";
const HELD_OUT: &str = "The worst difference from the drawn foot on poses and slopes that did not choose the points. It is measured, not proven.";
const BUILT_IN: &str =
    "With no clip to measure: the worst difference from the drawn foot over the built-in heel-to-toe motion";

impl SoleView {
    pub(super) fn show_panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.prepared.show_failure(ui);
        self.baked.show_failure(ui);
        let baked = self.shown().cloned();
        match &baked {
            Some(baked) => self.headlines(ui, baked),
            None if self.prepared.current().is_some_and(|prepared| prepared.baker.feet.is_empty()) => {
                widgets::callout(
                    ui,
                    cx.colours.blue,
                    "No feet were found. Click a foot in the 3D view, or select its bone in the list, and then add it here.",
                );
                return self.feet_controls(ui, cx);
            }
            None => {}
        }
        self.method_controls(ui);
        if let Some(baked) = &baked {
            self.sweeps.iter_mut().for_each(|sweep| sweep.show_failure(ui));
            self.heights.show_failure(ui);
            self.slope_track.show_failure(ui);
            self.map.show_failure(ui);
            self.misfit.show_failure(ui);
            self.advice(ui, cx, baked);
            self.table(ui, cx, baked);
            widgets::warnings(ui, baked.baker().warnings().iter().chain(&baked.bake.warnings));
        }
        if let Some(opened) = self.opened().cloned() {
            widgets::heading(ui, &opened.summary);
            widgets::warnings(ui, &opened.warnings);
            if widgets::button(ui, "Close the sole file", "Stop showing it") {
                self.opened_file = None;
            }
        }
        widgets::fold(ui, "Ground and ankle", "Tilt the ground, turn the foot, or stand the rig on the slope", |ui| {
            self.stance_controls(ui, cx)
        });
        widgets::fold(ui, "Feet", "Pick, add or remove feet", |ui| self.feet_controls(ui, cx));
        widgets::fold(ui, "Meshes", "Leave out spare boots and other levels of detail", |ui| {
            self.mesh_controls(ui, cx)
        });
        widgets::fold(ui, "Clips", "Choose the clips that are measured", |ui| self.clip_controls(ui, cx));
        widgets::fold(ui, "Command line", "The command that repeats these settings", |ui| {
            let command =
                command_line(&sole_arguments(&cx.document.file, &self.choices.subject, &self.choices.settings));
            ui.add(egui::Label::new(egui::RichText::new(&command).monospace().size(11.0)).wrap().selectable(true));
            if widgets::button(ui, "Copy", "Copy the command") {
                ui.ctx().copy_text(command);
            }
        });
    }

    pub(super) fn show_footer(&mut self, ui: &mut Ui, cx: &mut Context) {
        widgets::toggle(
            ui,
            &mut self.looks.saves_evaluators,
            "With evaluators",
            "Also save the Unity and three.js evaluators beside the file",
        );
        if widgets::main_button(
            ui,
            self.is_current() && self.shown().is_some(),
            "Export soles…",
            "Save the baked soles as JSON",
        ) {
            cx.command(Command::Export);
        }
    }

    fn headlines(&self, ui: &mut Ui, baked: &Baked) {
        let worst = |error: fn(&FootError) -> Option<f32>| {
            baked.bake.sole.feet.iter().filter_map(|foot| error(&foot.error)).reduce(f32::max).map(millimetres)
        };
        let points = baked.bake.sole.feet.iter().map(|foot| foot.point_count()).max().unwrap_or(0);
        let own = worst(|error| error.held_out_mm)
            .map(|mm| (mm, "held out, measured", HELD_OUT))
            .or(worst(|error| error.reduction_mm).map(|mm| (mm, "reduction error", REDUCTION)));
        let moving = worst(|error| error.heel_to_toe_mm)
            .map(|mm| (mm, "in the built-in step", BUILT_IN))
            .or(worst(|error| Some(error.skinned_mm)).map(|mm| (mm, "skinned error", SKINNED)));
        let figures: Vec<_> =
            [(grouped(points), "points a foot", "The most on any foot")].into_iter().chain(own).chain(moving).collect();
        widgets::headlines(ui, self.is_current(), &figures);
    }

    fn method_controls(&mut self, ui: &mut Ui) {
        let settings = &mut self.choices.settings;
        let methods = [
            (Method::Directions, "Directions", "Keep the rigid points that are extreme along a number of directions"),
            (
                Method::Certified,
                "Certified",
                "Keep few rigid points, with the reduction error proven within a tolerance",
            ),
            (
                Method::Fitted,
                "Fitted",
                "Keep real vertices with all their weights, so that the sole follows the drawn foot",
            ),
        ];
        if widgets::segments(ui, &mut settings.method, &methods) {
            self.looks.compares_methods = settings.method != Method::Directions;
        }
        if settings.method == Method::Directions {
            Slider::new("Direction count", SoleSettings::DIRECTIONS).logarithmic().show(
                ui,
                &mut settings.directions,
                "More directions keep more points, and lower the reduction error",
            );
        } else {
            Slider::new("Tolerance", 0.05..=20.0).unit(" mm", 2).logarithmic().show(
                ui,
                &mut settings.tolerance_mm,
                "The error to stay within",
            );
            let mut has_budget = settings.max_points.is_some();
            widgets::toggle(
                ui,
                &mut has_budget,
                "Limit the number of points",
                "A budget for each foot; it wins over the tolerance",
            );
            settings.max_points = has_budget.then(|| settings.max_points.unwrap_or(48));
            settings.max_points.iter_mut().for_each(|budget| {
                _ = Slider::new("Point budget", 4..=1024).logarithmic().show(ui, budget, "The most points on a foot")
            });
        }
        if settings.method == Method::Fitted {
            Slider::new("Slopes up to", SoleSettings::ANGLE_DEGREES).unit("°", 0).show(
                ui,
                &mut settings.max_tilt_degrees,
                "How far the ground may tilt",
            );
            Slider::new("Ankle up to", SoleSettings::ANGLE_DEGREES).unit("°", 0).show(
                ui,
                &mut settings.max_ankle_degrees,
                "How far IK may turn the ankle beyond the clips",
            );
        } else {
            Slider::new("Min. weight", 0.0..=1.0).unit("", 2).show(
                ui,
                &mut settings.min_dominant_weight,
                "A vertex whose heaviest weight is under this is dropped",
            );
        }
    }

    fn advice(&mut self, ui: &mut Ui, cx: &mut Context, baked: &Baked) {
        let advice = baked.bake.weights_advice.as_ref().filter(|_| self.choices.settings.method != Method::Fitted);
        advice.iter().for_each(|advice| widgets::callout(ui, cx.colours.orange, advice));
        ui.horizontal(|ui| {
            if advice.is_some() && widgets::button(ui, "Use fitted", "Keep real vertices with all their weights") {
                self.choices.settings.method = Method::Fitted;
            }
            let worst = baked.worst_foot().map(|(_, bake)| &bake.error).filter(|error| error.heel_to_toe_mm.is_none());
            let place = worst.map_or("the built-in step".into(), |error| {
                moment_name(cx, error.worst_clip_index, error.worst_time.unwrap_or(0.0))
            });
            if widgets::button(ui, "Worst frame", &format!("Go to {} (J)", crate::text::printable(&place))) {
                cx.command(Command::WorstFrame);
            }
            widgets::toggle(
                ui,
                &mut self.looks.shows_misfit,
                "Heat map",
                "Show where following one bone misplaces the foot's vertices",
            );
        });
    }

    fn table(&mut self, ui: &mut Ui, cx: &mut Context, baked: &Baked) {
        /// More feet than this are shown a page at a time.
        const COLUMNS: usize = 4;
        let feet = &baked.baker().feet;
        let names: Vec<(usize, &str, &str)> = feet
            .iter()
            .enumerate()
            .map(|(index, foot)| (index, foot.root.name.as_str(), "Plot and follow this foot"))
            .collect();
        ui.add_space(2.0);
        let mut changed = false;
        ui.horizontal(|ui| {
            if feet.len() > 2 {
                changed = widgets::choice(
                    ui,
                    "Foot",
                    "Plot and follow this foot",
                    &mut self.looks.foot,
                    &names.iter().map(|&(index, name, _)| (index, name.to_owned())).collect::<Vec<_>>(),
                );
            } else {
                ui.add_space(0.46 * ui.available_width());
                changed = widgets::segments(ui, &mut self.looks.foot, &names);
            }
        });
        if changed {
            cx.command(Command::FrameSubject);
        }
        let page = self.looks.foot / COLUMNS * COLUMNS..(self.looks.foot / COLUMNS * COLUMNS + COLUMNS).min(feet.len());
        if feet.len() > 2 {
            let titles = [""].into_iter().chain(page.clone().map(|foot| feet[foot].root.name.as_str()));
            let titles: Vec<_> =
                titles.map(|name| egui::RichText::new(crate::text::printable(name)).size(10.0).into()).collect();
            widgets::table_row(ui, 0.37, &titles);
        }
        let mut row = |name: &str, tooltip: &str, value: &dyn Fn(usize) -> Option<String>| {
            if page.clone().any(|foot| value(foot).is_some()) {
                widgets::facts(ui, name, page.clone().map(|foot| value(foot).unwrap_or_else(|| "none".into())))
                    .on_hover_text(tooltip);
            }
        };
        let stored = |foot: usize| baked.bake.sole.feet.iter().find(|stored| stored.name == feet[foot].root.name);
        let rigid_fates = |foot: usize| baked.fates[foot].as_ref().filter(|_| baked.settings.method != Method::Fitted);
        row("Vertices", "Drawn vertices whose heaviest bone is in the foot", &|foot| {
            Some(grouped(feet[foot].mesh.members.len()))
        });
        row("Dropped", "Those under the minimum weight", &|foot| {
            rigid_fates(foot).filter(|fates| fates.dropped_count > 0).map(|fates| grouped(fates.dropped_count))
        });
        row("Hull vertices", "The only rigid points that can be kept", &|foot| {
            Some(grouped(rigid_fates(foot)?.hull_vertex_count))
        });
        row("Kept points", "What the export holds", &|foot| Some(grouped(stored(foot)?.point_count())));
        row("Bytes", "Packed: 12 for a rigid point, 20 for each influence of a blended one", &|foot| {
            Some(grouped(stored(foot)?.packed_bytes()))
        });
        row("Reduction (mm)", REDUCTION, &|foot| stored(foot)?.error.reduction_mm.map(figure));
        row("Held out (mm)", HELD_OUT, &|foot| stored(foot)?.error.held_out_mm.map(figure));
        row("Skinned (mm)", SKINNED, &|foot| Some(figure(stored(foot)?.error.skinned_mm)));
        row("Near ground (mm)", "The skinned error over the frames near the ground", &|foot| {
            Some(figure(stored(foot)?.error.skinned_near_ground_mm))
        });
        row("Built-in step (mm)", BUILT_IN, &|foot| stored(foot)?.error.heel_to_toe_mm.map(figure));
    }

    fn stance_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (looks, angle) = (&mut self.looks, |label, most: f32| Slider::new(label, -most..=most).unit("°", 0));
        angle("Ground pitch", 90.0).show(ui, &mut looks.stance.pitch, "Positive is uphill ahead");
        angle("Ground roll", 90.0).show(ui, &mut looks.stance.roll, "Positive is uphill to the character's left");
        angle("Ankle angle", 90.0).show(ui, &mut looks.stance.ankle, "Added to the clip; positive is toes down");
        angle("Toe angle", 90.0).show(ui, &mut looks.stance.toes, "Added to the clip; positive is toes down");
        let mut stands = looks.gauge.is_some();
        if widgets::toggle(
            ui,
            &mut stands,
            "Stand on the slope",
            "Bend the legs to put the feet on the tilted ground, as a game would",
        ) {
            looks.gauge = stands.then_some(Gauge::BakedSole);
            looks.stance.pitch =
                if stands && (looks.stance.pitch, looks.stance.roll) == (0.0, 0.0) { 15.0 } else { looks.stance.pitch };
            cx.command(Command::FrameSubject);
        }
        if let Some(gauge) = &mut looks.gauge {
            widgets::segments(
                ui,
                gauge,
                &[
                    (Gauge::BakedSole, "By baked sole", "Place each foot by its lowest baked point"),
                    (Gauge::AnkleOffset, "By ankle offset", "Place each foot by a fixed height under the ankle"),
                ],
            );
            self.placed.get(looks.foot).iter().for_each(|placed| {
                widgets::note(
                    ui,
                    &format!(
                        "Remaining gap {}, after {}.",
                        millimetres(placed.gap_mm),
                        counted(placed.sole_evaluations, "sole evaluation")
                    ),
                )
            });
        }
        widgets::toggle(
            ui,
            &mut looks.keeps_camera_still,
            "Keep the camera still",
            "Do not move the camera with the foot",
        );
        if widgets::button(ui, "Level", "Set every angle to zero") {
            looks.stance = Stance::default();
        }
    }
}
