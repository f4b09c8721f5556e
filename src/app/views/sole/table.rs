//! The Sole view's headline figures, and its table of feet.

use super::SoleView;
use super::results::Baked;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::widgets::{self, figure, millimetres};
use crate::sole::{FootError, Method};
use crate::text::grouped;
use egui::Ui;

const REDUCTION: &str = "The exact worst height error against the rigid points, over all directions";
const SKINNED: &str =
    "The worst difference from the drawn foot on level ground, over the rest pose and the chosen clips";
const HELD_OUT: &str = "The worst difference from the drawn foot on poses and slopes that did not choose the points. It is measured, not proven.";
const BUILT_IN: &str =
    "With no clip to measure: the worst difference from the drawn foot over the built-in heel-to-toe motion";

impl SoleView {
    pub(super) fn headlines(&self, ui: &mut Ui, baked: &Baked) {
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

    pub(super) fn table(&mut self, ui: &mut Ui, cx: &mut Context, baked: &Baked) {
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
}
