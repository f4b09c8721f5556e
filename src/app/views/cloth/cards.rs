//! The Cloth view's cards: each of a mode's measures in the clip.

use super::labels::{measure_name, measure_value};
use crate::app::ui::widgets::{Card, CardFigure};
use crate::cloth::MovingError;
use crate::cloth::study::clip_measures::ClipMeasures;
use crate::cloth::study::measure::{Measure, Mode};
use crate::text::grouped;

/// Stands for a figure that has not arrived.
const AWAITED: &str = "…";

const MOVING_TOOLTIP: &str = "The farthest that a drawn vertex gets from its directly skinned place, in every frame of \
    the chosen clips. It is the export's movingMm.";
const POSITION_TOOLTIP: &str = "The farthest that a drawn vertex gets from its directly skinned place in this clip";
const DIRECTION_TOOLTIP: &str = "The mean angle in this clip from the directly skinned surface's. The plot also shows \
    the worst, which is large wherever that surface creases more sharply than the simulated mesh can.";
const DEPTH_TOOLTIP: &str = "The deepest that the cloth enters the body's mesh in this clip. Larger capsules or max \
    distances help.";
const STRETCH_TOOLTIP: &str = "The most that a render edge is stretched in this clip. Short max distances force the \
    cloth to stretch as its skinning does.";
const SURFACE_TOOLTIP: &str = "The mean angle in this clip between a rebuilt normal and the rebuilt surface's own. The \
    plot also shows the worst.";
const FLIPPED_TOOLTIP: &str = "The most triangles that face against their normals in one frame of this clip";

/// The cards of `mode`. `measures` of the other mode are never shown.
pub(super) fn cards_of(mode: Mode, measures: Option<&ClipMeasures>, moving: Option<&Option<MovingError>>) -> Vec<Card> {
    let measures = measures.filter(|measures| measures.mode == mode);

    let mut cards = Vec::new();
    if mode == Mode::Skinned {
        let value = match moving {
            Some(Some(error)) => measure_value(Measure::Position, error.worst_mm),
            Some(None) => "no clip".to_owned(),
            None => AWAITED.to_owned(),
        };
        let text_of = |mm| measure_value(Measure::Position, mm);
        let figure = moving.copied().flatten().map(|error| CardFigure::new("in motion", error.worst_mm, text_of));
        cards.push(Card::new(value, "all clips", MOVING_TOOLTIP).comparing(figure));
    }
    cards.extend(mode.measures().iter().map(|&measure| measure_card(measures, measure)));
    if mode == Mode::Simulated {
        let count = measures.map_or(AWAITED.to_owned(), |measures| grouped(measures.most_flipped()));
        let figure = measures.map(|measures| CardFigure::count("flipped", measures.most_flipped()).of_clip());
        cards.push(Card::new(count, "flipped", FLIPPED_TOOLTIP).comparing(figure));
    }
    cards
}

fn measure_card(measures: Option<&ClipMeasures>, measure: Measure) -> Card {
    let error = measures.and_then(|measures| measures.error(measure));
    let worst = error.map(|error| error.worst);
    let mean = error.map(|error| error.mean);
    let (value, caption, tooltip) = match measure {
        Measure::Position => (worst, "this clip", POSITION_TOOLTIP),
        Measure::Normal => (mean, "avg. normal", DIRECTION_TOOLTIP),
        Measure::Tangent => (mean, "avg. tangent", DIRECTION_TOOLTIP),
        Measure::Depth => (worst, "into body", DEPTH_TOOLTIP),
        Measure::Stretch => (worst, "stretch", STRETCH_TOOLTIP),
        Measure::NormalToSurface => (mean, "avg. normal", SURFACE_TOOLTIP),
    };

    let text_of = move |value| measure_value(measure, value);
    let figure = value.map(|value| CardFigure::new(measure_name(measure), value, text_of).of_clip());
    Card::new(value.map_or(AWAITED.to_owned(), text_of), caption, tooltip).comparing(figure)
}
