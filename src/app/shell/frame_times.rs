//! How long the window's frames take, for `rigscope screenshot --time-frames`.

use std::time::{Duration, Instant};

/// One frame that was timed.
pub(super) struct TimedFrame {
    pub began: Instant,
    /// The time in the program's own UI code, without the drawing.
    pub ui_time: Duration,
}

/// A summary of consecutive frames.
pub(crate) struct FrameTimes {
    pub median_frame_ms: f32,
    pub median_ui_ms: f32,
    pub worst_ui_ms: f32,
}

impl FrameTimes {
    /// Summarises the frames. A frame is timed from its start to the next frame's, so fewer than two give `None`.
    pub(super) fn of(frames: &[TimedFrame]) -> Option<Self> {
        if frames.len() < 2 {
            return None;
        }
        let frame_ms = sorted_ms(frames.windows(2).map(|pair| pair[1].began - pair[0].began));
        let ui_ms = sorted_ms(frames.iter().map(|frame| frame.ui_time));
        Some(Self {
            median_frame_ms: frame_ms[frame_ms.len() / 2],
            median_ui_ms: ui_ms[ui_ms.len() / 2],
            worst_ui_ms: ui_ms[ui_ms.len() - 1],
        })
    }
}

/// The durations in milliseconds, shortest first.
fn sorted_ms(durations: impl Iterator<Item = Duration>) -> Vec<f32> {
    let mut milliseconds: Vec<f32> = durations.map(|duration| 1e3 * duration.as_secs_f32()).collect();
    milliseconds.sort_by(f32::total_cmp);
    milliseconds
}
