//! The rate that a clip was animated at, for a file that does not state it.

/// In frames a second. Sparse keys may fit several, so the likeliest come first.
const USUAL_RATES: [f32; 10] =
    [30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 120.0, 30_000.0 / 1001.0, 24_000.0 / 1001.0, 60_000.0 / 1001.0];
/// Evenly spaced keys are a bake if there are this many, at a rate of at least [`LEAST_BAKED_RATE`].
const LEAST_BAKED_KEYS: usize = 5;
const LEAST_BAKED_RATE: f32 = 10.0;
/// In frames: how far a key may be from a frame, since exporters round times.
const SLACK_FRAMES: f64 = 0.02;

/// The frames a second of keys at these times: their own rate if they are a bake, or else the likeliest usual rate
/// that has a frame at each. `None` if there is none, or there are too few keys to tell.
pub(super) fn rate_of_keys(seconds: &[f32]) -> Option<f32> {
    let [first, _, .., last] = *seconds else { return None };
    let frame_of = |key: f32, rate: f32| f64::from(key - first) * f64::from(rate);

    if seconds.len() >= LEAST_BAKED_KEYS && last > first {
        let mean_rate = (seconds.len() - 1) as f32 / (last - first);
        for rate in [mean_rate.round()].into_iter().chain(USUAL_RATES) {
            let is_in_turn = |(index, &key): (usize, &f32)| (frame_of(key, rate) - index as f64).abs() < SLACK_FRAMES;
            if rate >= LEAST_BAKED_RATE && seconds.iter().enumerate().all(is_in_turn) {
                return Some(rate);
            }
        }
    }

    let is_whole = |frame: f64| (frame - frame.round()).abs() < SLACK_FRAMES;
    USUAL_RATES.into_iter().find(|&rate| seconds.iter().all(|&key| is_whole(frame_of(key, rate))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(frames: impl IntoIterator<Item = u16>, rate: f32) -> Vec<f32> {
        frames.into_iter().map(|frame| f32::from(frame) / rate).collect()
    }

    #[test]
    fn a_bake_gives_its_own_rate() {
        for rate in [12.0, 24.0, 30.0, 60.0, 100.0, 30_000.0 / 1001.0] {
            assert_eq!(rate_of_keys(&keys(1..200, rate)), Some(rate));
        }
    }

    #[test]
    fn sparse_keys_give_the_usual_rate_that_they_lie_on() {
        assert_eq!(rate_of_keys(&keys([0, 7, 9, 20], 24.0)), Some(24.0));
        assert_eq!(rate_of_keys(&keys([0, 7, 9, 20], 60.0)), Some(60.0));
    }

    #[test]
    fn keys_on_no_frames_and_a_lone_pair_give_none() {
        assert_eq!(rate_of_keys(&[0.0, 0.123, 0.777, 1.004]), None);
        assert_eq!(rate_of_keys(&[0.0, 1.0]), None);
    }
}
