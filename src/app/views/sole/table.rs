//! The Sole view's headline figures, and its table of feet.

use std::ops::Range;

use egui::{RichText, Ui};

use super::SoleView;
use super::results::Baked;
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::ui::widgets::{self, Headline, figure, millimetres};
use crate::sole::bake::study::FootStudy;
use crate::sole::{FootError, Method};
use crate::text::{grouped, printable};

const REDUCTION: &str = "The exact worst height error against the rigid points, over all directions";
const SKINNED: &str =
    "The worst difference from the drawn foot on level ground, over the rest pose and the chosen clips";
const HELD_OUT: &str = "The worst difference from the drawn foot on poses and slopes that did not choose the points. It is measured, not proven.";
const BUILT_IN: &str = "No chosen clip moves the foot, so this is the worst difference from the drawn foot over the built-in heel-to-toe motion";

impl SoleView {
    pub(super) fn headlines(&self, ui: &mut Ui, baked: &Baked) {
        let worst = |error: fn(&FootError) -> Option<f32>| {
            baked.bake.sole.feet.iter().filter_map(|foot| error(&foot.error)).reduce(f32::max).map(millimetres)
        };
        let points = baked.bake.sole.feet.iter().map(|foot| foot.point_count()).max().unwrap_or(0);
        let own = worst(|error| error.held_out_mm)
            .map(|mm| Headline::new(mm, "held-out error", HELD_OUT))
            .or(worst(|error| error.reduction_mm).map(|mm| Headline::new(mm, "reduction error", REDUCTION)));
        let is_built_in = baked.worst_foot().is_some_and(|(_, bake)| bake.error.is_worst_in_built_in_step());
        let (caption, tooltip) =
            if is_built_in { ("in the built-in step", BUILT_IN) } else { ("skinned error", SKINNED) };
        let moving = worst(|error| Some(error.moving_mm())).map(|mm| Headline::new(mm, caption, tooltip));
        let figures: Vec<_> = [Headline::new(grouped(points), "points a foot", "The most on any foot")]
            .into_iter()
            .chain(own)
            .chain(moving)
            .collect();
        widgets::headlines(ui, self.is_current(), &figures);
    }

    /// The table's heads, which are buttons. Returns the feet that have a column.
    fn choose_foot(&mut self, ui: &mut Ui, cx: &mut Context, feet: &[FootStudy]) -> Range<usize> {
        /// More feet than this are shown a page at a time.
        const COLUMNS: usize = 4;
        const TOOLTIP: &str = "Plot and follow this foot";
        let before = self.looks.foot;
        ui.add_space(2.0);
        if feet.len() > COLUMNS {
            let names: Vec<_> = feet.iter().map(|foot| foot.root.name.clone()).enumerate().collect();
            widgets::choice(ui, "Foot", TOOLTIP, &mut self.looks.foot, &names);
        }
        let first = self.looks.foot / COLUMNS * COLUMNS;
        let page = first..(first + COLUMNS).min(feet.len());
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 2.0);
            let height = if page.len() > 2 { 32.0 } else { ui.spacing().interact_size.y };
            let corner = egui::vec2(widgets::name_share(page.len()) * ui.available_width(), height);
            ui.allocate_ui_with_layout(corner, egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.set_min_size(corner);
                widgets::note(ui, if feet.len() > 1 { "The cards show the worst foot" } else { "" });
            });
            let size = [((ui.available_width() + 2.0) / page.len() as f32 - 2.0).floor(), height];
            for foot in page.clone() {
                let name = printable(&feet[foot].root.name);
                let label = if page.len() > 2 {
                    RichText::new(name.replacen('-', "\n", 1)).small()
                } else {
                    RichText::new(&name)
                };
                let button = egui::Button::new(label).selected(foot == self.looks.foot).wrap();
                if widgets::named(ui.add_sized(size, button), &format!("{TOOLTIP}: {name}")).clicked() {
                    self.looks.foot = foot;
                }
            }
        });
        if before != self.looks.foot {
            cx.command(Command::FrameSubject);
        }
        page
    }

    pub(super) fn table(&mut self, ui: &mut Ui, cx: &mut Context, baked: &Baked) {
        let feet = &baked.baker().feet;
        let page = self.choose_foot(ui, cx, feet);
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
        row("Built-in step (mm)", BUILT_IN, &|foot| stored(foot)?.error.heel_to_toe_mm.map(figure));
        let is_still = baked.baker().feet_hold_still();
        row(if is_still { "Standing still (mm)" } else { "Skinned (mm)" }, SKINNED, &|foot| {
            Some(figure(stored(foot)?.error.skinned_mm))
        });
        row("Near ground (mm)", "The skinned error over the frames near the ground", &|foot| {
            Some(figure(stored(foot).filter(|_| !is_still)?.error.skinned_near_ground_mm))
        });
    }
}
