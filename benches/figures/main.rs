//! Prints each speed figure beside its baseline, from one run.
//!
//!     xvfb-run -s '-screen 0 1600x1000x24' cargo bench --bench figures [-- NAME...]
//!
//! `RIGSCOPE_RIGS` lists real rigs to time beside the sample, as `PATH` lists folders. A figure whose
//! peer (assimp, Blender, a display) is missing says so.

mod cloth;
#[path = "../../assets/generator/glb.rs"]
mod glb;
mod large_rig;
mod library;
mod program;

use std::path::PathBuf;
use std::time::Instant;

/// The median time of `work`, in milliseconds.
fn median_ms<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let mut time = |_| {
        let began = Instant::now();
        std::hint::black_box(work());
        1e3 * began.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..runs).map(&mut time).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

fn report(work: &str, ms: f64, baseline: &str, baseline_ms: f64) {
    let ratio = if ms <= baseline_ms {
        format!("{:.1} times as fast", baseline_ms / ms)
    } else {
        format!("{:.2} times the time", ms / baseline_ms)
    };
    println!("{work}: {ms:.3} ms; {baseline}: {baseline_ms:.3} ms; {ratio}");
}

/// The sample and the listed rigs, each with its file name.
fn rigs() -> Vec<(String, PathBuf)> {
    let listed = std::env::var_os("RIGSCOPE_RIGS")
        .map(|list| std::env::split_paths(&list).collect::<Vec<_>>())
        .unwrap_or_default();
    let all = [PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb"))].into_iter().chain(listed);
    all.map(|path| (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path)).collect()
}

fn main() {
    let figures: [(&str, fn()); 8] = [
        ("reduce", library::reduce),
        ("soles", library::soles),
        ("partition", library::partition),
        ("cloth", cloth::bind_and_rebuild),
        ("info", program::info),
        ("scaling", program::scaling),
        ("playback", program::playback),
        ("drag", program::drag),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, figure) in
        figures.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("\n{name}");
        figure();
    }
}
