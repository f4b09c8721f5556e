//! Key times on which several channels can be sampled together, and then played with linear interpolation.

use super::{Channel, Interpolation};

/// Curves are followed at this rate between their keys: twice the rate at which errors are measured.
const SAMPLES_PER_SECOND: f64 = 60.0;

/// Every key time of the channels, the instant before each sudden step, and even samples between, in order.
pub(crate) fn shared_key_seconds(channels: &[&Channel]) -> Vec<f32> {
    let mut times = Vec::new();
    for channel in channels {
        times.extend(&channel.seconds);
        if channel.interpolation == Interpolation::Step {
            times.extend(channel.seconds[1..].iter().map(|seconds| seconds.next_down()));
        }
    }

    let first_seconds = times.iter().copied().fold(f32::INFINITY, f32::min);
    let last_seconds = times.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let first_sample = (f64::from(first_seconds) * SAMPLES_PER_SECOND).ceil() as i64;
    let last_sample = (f64::from(last_seconds) * SAMPLES_PER_SECOND).floor() as i64;
    for sample in first_sample..=last_sample {
        times.push((sample as f64 / SAMPLES_PER_SECOND) as f32);
    }

    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}
