//! Timing, and the line that each figure is printed as.

use std::time::Instant;

/// The median time of `work`, in milliseconds.
pub fn median_ms<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let mut times_ms = Vec::new();
    for _ in 0..runs {
        let began = Instant::now();
        std::hint::black_box(work());
        times_ms.push(1e3 * began.elapsed().as_secs_f64());
    }
    times_ms.sort_by(f64::total_cmp);
    times_ms[runs / 2]
}

/// Prints a time, its baseline's, and their ratio.
pub fn report(work: &str, ms: f64, baseline: &str, baseline_ms: f64) {
    let ratio = if ms <= baseline_ms {
        format!("{:.1} times as fast", baseline_ms / ms)
    } else {
        format!("{:.2} times the time", ms / baseline_ms)
    };
    println!("{work}: {ms:.3} ms; {baseline}: {baseline_ms:.3} ms; {ratio}");
}
