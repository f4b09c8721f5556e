//! The Cloth view's cards: the worst of each measure in the clip.

use super::labels::measure_value;
use crate::app::ui::widgets::Card;
use crate::cloth::study::clip_measures::ClipMeasures;
use crate::cloth::study::measure::{Measure, Mode};

const POSITION_TOOLTIP: &str = "The worst in this clip, against the directly skinned render mesh";
const DIRECTION_TOOLTIP: &str = "The worst in this clip, against the skinned direction. Skinning ignores the shear \
    where weights change quickly, and a rebuilt direction follows it, so the two can differ widely there.";
const SIMULATION_TOOLTIP: &str = "The worst in this clip. A simulation has no true position to compare with.";

/// One card for each of the mode's measures, and in the simulated mode a card for flipped triangles.
pub(super) fn cards_of(clip_measures: &ClipMeasures) -> Vec<Card> {
    let mut cards: Vec<Card> =
        clip_measures.mode.measures().iter().map(|&measure| measure_card(clip_measures, measure)).collect();
    if clip_measures.mode == Mode::Simulated {
        cards.push(Card::count(clip_measures.most_flipped(), "flipped triangle", SIMULATION_TOOLTIP));
    }
    cards
}

fn measure_card(clip_measures: &ClipMeasures, measure: Measure) -> Card {
    let worst = measure_value(measure, clip_measures.error(measure).unwrap_or_default().worst);
    match measure {
        Measure::Position => Card::new(worst, "worst position", POSITION_TOOLTIP),
        Measure::Normal => Card::new(worst, "worst normal", DIRECTION_TOOLTIP),
        Measure::Tangent => Card::new(worst, "worst tangent", DIRECTION_TOOLTIP),
        Measure::Stretch => Card::new(worst, "worst stretch", SIMULATION_TOOLTIP),
        Measure::NormalToSurface => Card::new(worst, "normal to surface", SIMULATION_TOOLTIP),
    }
}
