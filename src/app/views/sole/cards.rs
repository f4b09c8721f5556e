//! The Sole view's cards, which are the headline figures at the top of its panel. The table shares their tooltips.

use egui::Ui;

use crate::app::ui::widgets::{self, Card, millimetres};
use crate::sole::SoleStudy;
use crate::sole::study::figures::WorstFrame;
use crate::text::grouped;

pub(super) const REDUCTION_TOOLTIP: &str = "The exact worst height error against the rigid points, over all directions";
pub(super) const SKINNED_TOOLTIP: &str =
    "The worst difference from the drawn foot on level ground, over the rest pose and the chosen clips";
pub(super) const HELD_OUT_TOOLTIP: &str = "The worst difference from the drawn foot on poses and slopes that did not \
    choose the points. It is measured, not proven.";
pub(super) const BUILT_IN_STEP_TOOLTIP: &str = "No chosen clip bends the foot, so this is the worst difference from \
    the drawn foot over the built-in heel-to-toe motion";

/// Draws the worst figures of all the feet: the point count, the held-out or the reduction error, and the error against
/// the drawn foot. The cards are faded unless `is_current`, meaning that the study is of the present settings.
pub(super) fn show_cards(ui: &mut Ui, study: &SoleStudy, is_current: bool) {
    let figures = study.worst_figures();
    let mut cards = vec![Card::new(grouped(figures.point_count), "points a foot", "The most on any foot")];

    if let Some(held_out_mm) = figures.held_out_mm {
        cards.push(Card::new(millimetres(held_out_mm), "held-out error", HELD_OUT_TOOLTIP));
    } else if let Some(reduction_mm) = figures.reduction_mm {
        cards.push(Card::new(millimetres(reduction_mm), "reduction error", REDUCTION_TOOLTIP));
    }

    if let Some(moving_mm) = figures.moving_mm {
        let worst_frame = study.worst_foot().map(|foot| foot.worst_frame());
        if worst_frame == Some(WorstFrame::InBuiltInStep) {
            cards.push(Card::new(millimetres(moving_mm), "in the built-in step", BUILT_IN_STEP_TOOLTIP));
        } else {
            cards.push(Card::new(millimetres(moving_mm), "skinned error", SKINNED_TOOLTIP));
        }
    }
    widgets::cards_faded_unless(ui, is_current, &cards);
}
