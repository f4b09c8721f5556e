//! The Cloth view's cards: the worst of each measure in the clip.

use super::labels::measure_value;
use crate::app::ui::widgets::Card;
use crate::cloth::study::measure::{Measure, Mode};
use crate::cloth::study::track::Track;

const POSITION_TOOLTIP: &str = "The worst in this clip, against the directly skinned render mesh";
const DIRECTION_TOOLTIP: &str = "The worst in this clip, against the skinned direction. Skinning ignores the shear \
    where weights change quickly, and a rebuilt direction follows it, so the two can differ widely there.";
const SIMULATION_TOOLTIP: &str = "The worst in this clip. A simulation has no true position to compare with.";

pub(super) fn cards_of(track: &Track) -> Vec<Card> {
    let mut cards: Vec<Card> = track.mode.measures().iter().map(|&measure| measure_card(track, measure)).collect();
    if track.mode == Mode::Simulated {
        cards.push(Card::count(track.most_flipped(), "flipped triangle", SIMULATION_TOOLTIP));
    }
    cards
}

fn measure_card(track: &Track, measure: Measure) -> Card {
    let worst = measure_value(measure, track.error(measure).unwrap_or_default().worst);
    match measure {
        Measure::Position => Card::new(worst, "worst position", POSITION_TOOLTIP),
        Measure::Normal => Card::new(worst, "worst normal", DIRECTION_TOOLTIP),
        Measure::Tangent => Card::new(worst, "worst tangent", DIRECTION_TOOLTIP),
        Measure::Stretch => Card::new(worst, "worst stretch", SIMULATION_TOOLTIP),
        Measure::NormalToSurface => Card::new(worst, "normal to surface", SIMULATION_TOOLTIP),
    }
}
