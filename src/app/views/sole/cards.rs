//! The Sole view's cards, which are the headline figures at the top of its panel. The table shares their tooltips.

use egui::Ui;

use crate::app::context::Context;
use crate::app::ui::widgets::{Card, CardFigure, millimetres};
use crate::sole::SoleStudy;
use crate::sole::bake::worst::Cause;
use crate::sole::study::advice::Targets;
use crate::text::grouped;

pub(super) const REDUCTION_TOOLTIP: &str = "The exact worst height error against the rigid points, over all directions";
pub(super) const SKINNED_TOOLTIP: &str =
    "The worst difference from the drawn foot on level ground, over the rest pose and the chosen clips";
pub(super) const HELD_OUT_TOOLTIP: &str = "The worst difference from the drawn foot on poses and slopes that did not \
    choose the points. It is measured, not proven.";
pub(super) const BUILT_IN_STEP_TOOLTIP: &str = "No chosen clip bends the foot, so this is the worst difference from \
    the drawn foot over the built-in heel-to-toe motion";
pub(super) const MORPH_TOOLTIP: &str =
    "The most that one morph target at full weight changes the drawn foot's height. No sole follows it.";
pub(super) const LEFT_OUT_TOOLTIP: &str = "The worst difference from the drawn foot in the clips that are not chosen";
pub(super) const WORST_TOOLTIP: &str = "The largest error against the drawn foot: in the chosen clips, in the built-in \
    step, in unseen poses, or under a morph target. It is the export's worstMm.";

/// Draws the worst figures of all the feet, each against its target: the error against the drawn foot, the point count,
/// and the method's own error. The cards are faded unless the study `is_current`.
pub(super) fn show_cards(ui: &mut Ui, cx: &mut Context, study: &SoleStudy, targets: &Targets, is_current: bool) {
    let figures = study.worst_figures();
    let error_card = |mm: f32, caption: &str, tooltip: &'static str| {
        let card =
            Card::new(millimetres(mm), caption, tooltip).comparing(Some(CardFigure::new(tooltip, mm, millimetres)));
        card.judged(mm <= targets.error_mm, format!("{} mm", targets.error_mm))
    };

    let mut cards = Vec::new();
    if let Some(worst) = figures.worst {
        cards.push(error_card(worst.mm, caption_of(worst.cause, study), WORST_TOOLTIP));
    }
    let points = Card::new(grouped(figures.point_count), "points a foot", "The most on any foot")
        .comparing(Some(CardFigure::count("points a foot", figures.point_count)));
    cards.push(points.judged(figures.point_count <= targets.points, grouped(targets.points)));

    // No figure is shown twice.
    if figures.worst.is_some_and(|worst| worst.cause == Cause::HeldOutPoses) {
        cards.push(error_card(figures.skinned_mm, "in the clips", SKINNED_TOOLTIP));
    } else if let Some(held_out_mm) = figures.held_out_mm {
        cards.push(error_card(held_out_mm, "in unseen poses", HELD_OUT_TOOLTIP));
    } else if let Some(reduction_mm) = figures.reduction_mm {
        cards.push(error_card(reduction_mm, "reduction error", REDUCTION_TOOLTIP));
    }
    cx.show_cards(ui, is_current, &mut cards);
}

/// A sentence for the cards that are over their targets, so that no warning sign stands unexplained.
pub(super) fn reasons_over_target(study: &SoleStudy, targets: &Targets) -> Vec<String> {
    let figures = study.worst_figures();
    let error_target = format!("your target of {} mm", targets.error_mm);
    let mut reasons = Vec::new();

    if figures.worst.is_some_and(|worst| worst.mm > targets.error_mm) {
        reasons.push(format!("The error is over {error_target}."));
    } else if let Some(mm) = figures.reduction_mm.filter(|&mm| mm > targets.error_mm) {
        let mm = millimetres(mm);
        reasons.push(format!("The clips meet {error_target}, but at its worst tilt the ground would show {mm}."));
    }
    if figures.point_count > targets.points {
        let count = grouped(figures.point_count);
        reasons.push(format!("{count} points is over your target of {}.", grouped(targets.points)));
    }
    reasons
}

fn caption_of(cause: Cause, study: &SoleStudy) -> &'static str {
    match cause {
        Cause::Clips if study.baker().clips.is_empty() => "worst, at rest",
        Cause::Clips => "worst, in clips",
        Cause::BuiltInStep => "worst, in a step",
        Cause::HeldOutPoses => "worst, unseen",
        Cause::Morph => "worst, morphed",
    }
}
