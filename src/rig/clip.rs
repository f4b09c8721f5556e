//! Clips, and the frames at which they are measured.

use super::channel::Channel;
use super::frame_rate::rate_of_keys;

/// Errors over a clip are measured at this rate.
pub(crate) const FRAMES_PER_SECOND: f32 = 30.0;

/// A clip whose first key is this late, or later, starts there and not at zero.
const LATE_START_SECONDS: f32 = 0.5;

/// Added before a time is rounded down to a frame: a last key at 0.7 s is stored as a little less, and must still
/// count as frame 21.
const ROUNDING_FRAMES: f64 = 1e-4;

/// A frame less than this many frames after a clip's start is the start itself.
const SAME_FRAME: f64 = 0.01;

/// A named animation of a rig's nodes.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(crate) name: String,
    pub(crate) channels: Vec<Channel>,
    pub(crate) is_retargeted: bool,
    /// The frames a second that it was animated at, if its file or its keys tell. No figure depends on it.
    pub(crate) own_rate: Option<f32>,
    start_seconds: f32,
    end_seconds: f32,
}

impl Clip {
    pub(crate) fn new(name: String, channels: Vec<Channel>) -> Self {
        let last_keys = channels.iter().filter_map(|channel| channel.seconds.last().copied());
        let end_seconds = last_keys.reduce(f32::max).unwrap_or(0.0);
        let start_seconds = start_by_keys(&channels);
        let densest = channels.iter().max_by_key(|channel| channel.seconds.len());
        let own_rate = densest.and_then(|channel| rate_of_keys(&channel.seconds));
        Self { name, channels, is_retargeted: false, own_rate, start_seconds, end_seconds }
    }

    /// The same clip, starting at a time that its file states. A time after its last key is taken as that key's.
    pub(crate) fn starting_at(mut self, seconds: f32) -> Self {
        self.start_seconds = seconds.min(self.end_seconds);
        self
    }

    /// A clip with this name and these times, that plays other channels.
    pub(crate) fn with_channels(&self, channels: Vec<Channel>) -> Self {
        Self { name: self.name.clone(), channels, ..*self }
    }

    /// The clip's name, or `#` and its index where the file gives none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the clip was adapted from another skeleton, so that its motion is not quite as its author made it.
    pub fn is_retargeted(&self) -> bool {
        self.is_retargeted
    }

    /// The name, as it stands beside a figure that comes from the clip.
    pub(crate) fn label(&self) -> String {
        marked_name(&self.name, self.is_retargeted)
    }

    /// Each ending of the name that leaves out a folder or a file before it, as `Walk` does of `moves/Walk`.
    pub(crate) fn short_names(&self) -> impl Iterator<Item = &str> {
        self.name.match_indices('/').map(|(slash, _)| &self.name[slash + 1..])
    }

    /// The time of the first measured frame, on the file's own timeline. An FBX take starts where it says. Any other
    /// clip starts at zero, unless its first key is before zero, or is so late that many frames would show one pose.
    pub fn start_seconds(&self) -> f32 {
        self.start_seconds
    }

    /// The time of the last key, which for an FBX take is its stop.
    pub fn end_seconds(&self) -> f32 {
        self.end_seconds
    }

    pub(crate) fn length_seconds(&self) -> f32 {
        self.end_seconds - self.start_seconds
    }

    /// The time that is this share of the way through, from 0 to 1.
    pub(crate) fn seconds_at_share(&self, share: f32) -> f32 {
        self.start_seconds + share * self.length_seconds()
    }

    /// The start, if the keys alone would give another.
    pub(crate) fn stated_start_seconds(&self) -> Option<f32> {
        (self.start_seconds != start_by_keys(&self.channels)).then_some(self.start_seconds)
    }

    /// The time of each frame at which errors are measured: the start, and each later multiple of 1/30 s.
    pub(crate) fn frame_seconds(&self) -> impl Iterator<Item = f32> + use<> {
        let second_frame = (frames_in(self.start_seconds) + SAME_FRAME).floor() as i64 + 1;
        let last_frame = (frames_in(self.end_seconds) + ROUNDING_FRAMES).floor() as i64;
        std::iter::once(self.start_seconds).chain((second_frame..=last_frame).map(seconds_of_frame))
    }
}

/// A clip's name, with a mark if the clip is retargeted.
pub(crate) fn marked_name(name: &str, is_retargeted: bool) -> String {
    if is_retargeted { format!("{name} (retargeted)") } else { name.to_owned() }
}

/// Where a clip starts if its file does not say.
fn start_by_keys(channels: &[Channel]) -> f32 {
    let first_keys = channels.iter().filter_map(|channel| channel.seconds.first().copied());
    let first_key_seconds = first_keys.reduce(f32::min).unwrap_or(0.0);
    if first_key_seconds < 0.0 {
        first_key_seconds
    } else if first_key_seconds < LATE_START_SECONDS {
        0.0
    } else {
        seconds_of_frame(frames_in(first_key_seconds) as i64)
    }
}

fn frames_in(seconds: f32) -> f64 {
    f64::from(seconds) * f64::from(FRAMES_PER_SECOND)
}

fn seconds_of_frame(frame: i64) -> f32 {
    frame as f32 / FRAMES_PER_SECOND
}

/// The time of each of a clip's frames. `None` means the rest pose, which has one frame, at zero.
pub(crate) fn measured_seconds(clip: Option<&Clip>) -> Vec<f32> {
    match clip {
        Some(clip) => clip.frame_seconds().collect(),
        None => vec![0.0],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::Property;

    fn keyed_at(seconds: [f32; 2]) -> Clip {
        Clip::new(String::new(), vec![Channel::linear(0, Property::MorphWeights, seconds.to_vec(), vec![0.0, 1.0])])
    }

    #[test]
    fn keys_before_zero_are_measured() {
        let frames: Vec<f32> = keyed_at([-0.05, 0.04]).frame_seconds().collect();
        assert_eq!(frames, [-0.05, -1.0 / 30.0, 0.0, 1.0 / 30.0]);
    }

    #[test]
    fn a_stated_start_on_a_frame_is_measured_once() {
        let frames: Vec<f32> = keyed_at([0.1, 0.2]).starting_at(0.1).frame_seconds().collect();
        assert_eq!(frames, [0.1, 4.0 / 30.0, 5.0 / 30.0, 6.0 / 30.0]);
    }
}
