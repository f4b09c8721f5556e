//! Clips, and the frames at which they are measured.

use super::channel::Channel;

/// Errors over a clip are measured at this rate.
pub(crate) const FRAMES_PER_SECOND: f32 = 30.0;

/// A clip whose first key is this late, or later, starts there and not at zero.
const LATE_START_SECONDS: f32 = 0.5;

/// Added before a time is rounded down to a frame: a last key at 0.7 s is stored as a little less, and must still
/// count as frame 21.
const ROUNDING_FRAMES: f64 = 1e-4;

/// A named animation of a rig's nodes.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(crate) name: String,
    pub(crate) channels: Vec<Channel>,
    first_key_seconds: f32,
    end_seconds: f32,
}

impl Clip {
    pub(crate) fn new(name: String, channels: Vec<Channel>) -> Self {
        let last_keys = channels.iter().filter_map(|channel| channel.seconds.last().copied());
        let end_seconds = last_keys.fold(0.0, f32::max);

        let first_keys = channels.iter().filter_map(|channel| channel.seconds.first().copied());
        let first_key_seconds = first_keys.fold(end_seconds, f32::min);

        Self { name, channels, first_key_seconds, end_seconds }
    }

    /// The clip's name, or `#` and its index where the file gives none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the last key.
    pub fn end_seconds(&self) -> f32 {
        self.end_seconds
    }

    /// The time of the first measured frame. It is zero unless the keys start late, as in a take cut from a long
    /// recording, where all earlier frames would show the same pose.
    pub(crate) fn start_seconds(&self) -> f32 {
        seconds_of_frame(self.first_frame())
    }

    /// The time of each frame at which errors are measured.
    pub(crate) fn frame_seconds(&self) -> impl Iterator<Item = f32> + use<> {
        let last_frame = (frames_in(self.end_seconds) + ROUNDING_FRAMES) as usize;
        (self.first_frame()..=last_frame).map(seconds_of_frame)
    }

    fn first_frame(&self) -> usize {
        if self.first_key_seconds < LATE_START_SECONDS {
            return 0;
        }
        frames_in(self.first_key_seconds) as usize
    }
}

fn frames_in(seconds: f32) -> f64 {
    f64::from(seconds) * f64::from(FRAMES_PER_SECOND)
}

fn seconds_of_frame(frame: usize) -> f32 {
    frame as f32 / FRAMES_PER_SECOND
}

/// The time of each of a clip's frames. `None` means the rest pose, which has one frame, at zero.
pub(crate) fn measured_seconds(clip: Option<&Clip>) -> Vec<f32> {
    match clip {
        Some(clip) => clip.frame_seconds().collect(),
        None => vec![0.0],
    }
}
