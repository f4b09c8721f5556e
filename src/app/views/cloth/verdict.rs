//! The sentences that say what the Cloth view's cards mean. A large worst figure is often of one vertex or edge.

use super::ClothView;
use super::labels::measure_value;
use crate::app::context::Context;
use crate::cloth::study::clip_measures::ClipMeasures;
use crate::cloth::study::measure::{Measure, Mode};
use crate::text::counted;

const AT_REST: &str =
    "The rest pose has almost no error. Choose a clip, or add one from the File menu, to see it in motion.";
const AWAITED: &str =
    "Following the garment through the clip, which may take a moment. The cards fill in when that ends.";

impl ClothView {
    pub(super) fn verdict_text(&self, cx: &Context) -> String {
        let mode = self.mode();
        if mode == Mode::Skinned && cx.timeline.motion.clip_index().is_none() {
            return AT_REST.to_owned();
        }
        let measures = self.jobs.last_clip_measures().filter(|measures| measures.mode == mode);
        let text = measures.and_then(|measures| match mode {
            Mode::Skinned => skinned_text(measures),
            Mode::Simulated => simulated_text(measures),
        });
        text.unwrap_or_else(|| AWAITED.to_owned())
    }
}

fn skinned_text(measures: &ClipMeasures) -> Option<String> {
    let mean = measure_value(Measure::Position, measures.error(Measure::Position)?.mean);
    Some(format!(
        "The distances are of the one worst vertex; this clip's mean is {mean}. The last plot shows what other proxy \
         sizes would give. Simulated makes it swing."
    ))
}

fn simulated_text(measures: &ClipMeasures) -> Option<String> {
    let mean = measure_value(Measure::Stretch, measures.error(Measure::Stretch)?.mean);
    let mut text = format!(
        "These are the one worst vertex and edge; the mean stretch is {mean}. Play the clip to judge. Where red dots \
         show cloth in the body, enlarge a capsule or paint more room."
    );
    if measures.most_flipped() > 0 {
        text += &format!(" Up to {} may turn over in tight folds.", counted(measures.most_flipped(), "triangle"));
    }
    Some(text)
}
