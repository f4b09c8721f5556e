//! When an FBX take plays, and which of its curves go on beyond their keys.
//!
//! A take is an FBX clip. Several takes may be cut from one timeline, and share its curves.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::formats::limits::{CLIP_SECONDS, KEY_SECONDS};
use crate::formats::reading::Reading;
use crate::warning::FileWarning;

/// Curves between keys are sampled at least this often, on a multiple of the file's frame rate.
const LEAST_SAMPLES_PER_SECOND: f64 = 60.0;

const PLAUSIBLE_FRAMES_PER_SECOND: RangeInclusive<f64> = 1.0..=1000.0;

/// For a file whose own rate is not plausible.
const DEFAULT_FRAMES_PER_SECOND: f64 = 30.0;

/// The part of the file's timeline that a take plays.
#[derive(Clone, Copy)]
pub(super) struct TakeSpan {
    pub start_seconds: f64,
    pub stop_seconds: f64,
}

impl TakeSpan {
    /// The span that the take states. `None` if it states none or, with a warning, one that no clip could have.
    pub fn stated_by(scene: &ufbx::Scene, take: &ufbx::AnimStack, reading: &mut Reading) -> Option<Self> {
        let mut span = Self { start_seconds: take.time_begin, stop_seconds: take.time_end };
        // ufbx wants both ends, but a start of zero is often left out.
        if span.stop_seconds == 0.0
            && let Some(stop) = ufbx::find_prop(&take.element.props, "LocalStop")
        {
            span.stop_seconds = stop.value_int as f64 / scene.metadata.ktime_second as f64;
        }
        let length_seconds = span.stop_seconds - span.start_seconds;
        if span.start_seconds == 0.0 && span.stop_seconds == 0.0 {
            return None;
        }

        let is_plausible = length_seconds >= 0.0
            && length_seconds < CLIP_SECONDS.most as f64
            && span.stop_seconds.max(-span.start_seconds) < KEY_SECONDS.most as f64;
        if !is_plausible {
            reading.warn(FileWarning::FbxTakeSpanIgnored { take: take.element.name.to_string() });
            return None;
        }
        Some(span)
    }

    /// The start, the stop, and each multiple of the sampling interval between them.
    pub fn sample_seconds(self, samples_per_second: f64) -> Vec<f64> {
        let first_sample = (self.start_seconds * samples_per_second).floor() as i64 + 1;
        let last_sample = (self.stop_seconds * samples_per_second).ceil() as i64 - 1;

        let mut times = vec![self.start_seconds];
        times.extend((first_sample..=last_sample).map(|sample| sample as f64 / samples_per_second));
        times.push(self.stop_seconds);
        times
    }

    /// The ids of the elements, such as nodes, that have a curve which repeats or runs on within this span.
    pub fn elements_moved_beyond_keys(self, take: &ufbx::AnimStack) -> BTreeSet<u32> {
        let mut elements = BTreeSet::new();
        for property in take.layers.iter().flat_map(|layer| &layer.anim_props) {
            let mut curves = property.anim_value.curves.iter().flatten();
            if curves.any(|curve| self.has_motion_beyond_keys(curve)) {
                elements.insert(property.element.element_id);
            }
        }
        elements
    }

    fn has_motion_beyond_keys(self, curve: &ufbx::AnimCurve) -> bool {
        let goes_on = |extrapolation: &ufbx::Extrapolation| extrapolation.mode != ufbx::ExtrapolationMode::Constant;
        let moves_before = self.start_seconds < curve.min_time && goes_on(&curve.pre_extrapolation);
        let moves_after = self.stop_seconds > curve.max_time && goes_on(&curve.post_extrapolation);
        moves_before || moves_after
    }
}

/// `None` if the file's rate is not plausible.
pub(super) fn stated_frames_per_second(scene: &ufbx::Scene) -> Option<f64> {
    Some(scene.settings.frames_per_second).filter(|rate| PLAUSIBLE_FRAMES_PER_SECOND.contains(rate))
}

/// The smallest multiple of the file's frame rate that reaches [`LEAST_SAMPLES_PER_SECOND`].
pub(super) fn samples_per_second(scene: &ufbx::Scene) -> f64 {
    let frames_per_second = stated_frames_per_second(scene).unwrap_or(DEFAULT_FRAMES_PER_SECOND);
    let samples_per_frame = (LEAST_SAMPLES_PER_SECOND / frames_per_second).ceil();
    frames_per_second * samples_per_frame
}

#[cfg(test)]
mod tests {
    use crate::formats::{LoadSettings, RigFile};

    #[test]
    fn a_take_keeps_the_rate_that_its_file_states_though_it_is_resampled() {
        const UNIT_PROPERTY: &str = "P: \"UnitScaleFactor\"";
        // Time mode 11 is 24 frames a second.
        let at_film_rate = format!("P: \"TimeMode\", \"enum\", \"\", \"\",11\n{UNIT_PROPERTY}");
        let text = include_str!("../../../tests/fixtures/leg.fbx").replace(UNIT_PROPERTY, &at_film_rate);

        let file = RigFile::from_bytes(text.into_bytes(), "leg.fbx", &LoadSettings::default()).unwrap();

        assert_eq!(file.rig().clips[0].own_rate, Some(24.0));
    }
}
