//! Figures of the built program.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use tempfile::NamedTempFile;

use crate::large_rig::biped;
use crate::{median_ms, report, rigs};

const PROGRAM: &str = env!("CARGO_BIN_EXE_rigscope");

fn quiet(program: &str, arguments: &[&OsStr]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// `None` if the program is missing or fails.
fn run_ms(runs: usize, program: &str, arguments: &[&OsStr]) -> Option<f64> {
    quiet(program, arguments).status().ok()?.success().then(|| median_ms(runs, || quiet(program, arguments).status()))
}

/// The peak resident memory that Linux last reported before the program ended.
fn peak_mebibytes(arguments: &[&OsStr]) -> Option<u64> {
    let (mut child, mut peak) = (quiet(PROGRAM, arguments).spawn().ok()?, None);
    while child.try_wait().ok()?.is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok())
            .or(peak);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    peak.map(|kibibytes| kibibytes / 1024)
}

fn biped_file(vertex_count: usize) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, biped(vertex_count)).unwrap();
    file
}

pub fn info() {
    for (name, path) in rigs() {
        let ours = run_ms(15, PROGRAM, &["info".as_ref(), path.as_ref()]).unwrap();
        match run_ms(9, "assimp", &["info".as_ref(), path.as_ref(), "-r".as_ref()]) {
            Some(theirs) => report(&name, ours, "assimp info -r", theirs),
            None => println!("{name}: {ours:.3} ms; assimp could not be run on it"),
        }
    }
}

pub fn scaling() {
    let (small, large, folder) = (biped_file(100_000), biped_file(1_000_000), tempfile::tempdir().unwrap());
    let output = folder.path().join("out");
    for command in ["sole", "sections"] {
        let [small, large] =
            [&small, &large].map(|rig| [command.as_ref(), rig.path().as_os_str(), "-o".as_ref(), output.as_os_str()]);
        let memory = peak_mebibytes(&large).map_or(String::new(), |peak| format!(" in {peak} MiB"));
        report(
            &format!("{command} on 1,000,000 vertices{memory}"),
            run_ms(3, PROGRAM, &large).unwrap(),
            "on 100,000",
            run_ms(5, PROGRAM, &small).unwrap(),
        );
    }
}

/// The median frame, the median time in UI code and the worst such time, in milliseconds.
fn frame_times(arguments: &[&OsStr]) -> Option<[f64; 3]> {
    let output = Command::new(PROGRAM).args(["screenshot", "--time-frames", "40"]).args(arguments).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    text.lines()
        .find(|line| line.starts_with("frame"))?
        .split(' ')
        .filter_map(|word| word.parse().ok())
        .collect::<Vec<f64>>()
        .try_into()
        .ok()
}

pub fn playback() {
    let frame_ms = |view: &str| frame_times(&["--view".as_ref(), view.as_ref()]).map(|times| times[0]);
    let Some(plain) = frame_ms("rig") else { return println!("there is no display") };
    ["sole", "sections", "cloth"].into_iter().for_each(|view| {
        report(&format!("a frame of the {view} view"), frame_ms(view).unwrap(), "the plain lit mesh", plain)
    });
}

pub fn drag() {
    let rig = biped_file(200_000);
    // Dragging the timeline asks the same of the UI thread as playing does.
    let main_sliders = ["sole", "sections", "cloth"].map(|view| (view, "main slider", Some("--drag")));
    let timelines = ["sole", "sections", "cloth", "rig"].map(|view| (view, "timeline", None));
    for (view, slider, flag) in main_sliders.into_iter().chain(timelines) {
        let flags = ["--view", view].into_iter().chain(flag).map(OsStr::new);
        let Some([_, median, worst]) =
            frame_times(&[rig.path().as_os_str()].into_iter().chain(flags).collect::<Vec<_>>())
        else {
            return println!("there is no display");
        };
        report(
            &format!("UI thread, {view} view, {slider}, 200,000 vertices (worst {worst:.1} ms)"),
            median,
            "a 60 Hz frame",
            1000.0 / 60.0,
        );
    }
}
