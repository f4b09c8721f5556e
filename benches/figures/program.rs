//! Times the built program: its commands, and its window's frames.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::{NamedTempFile, TempDir};

use crate::large_rig::{BipedSize, biped, biped_with};
use crate::rigs::timed_rigs;
use crate::timing::{median_ms, report};

const PROGRAM: &str = env!("CARGO_BIN_EXE_rigscope");

/// One frame at 60 Hz.
const FRAME_MS: f64 = 1000.0 / 60.0;

/// The views that have a main slider and an overlay. The Rig view draws the plain mesh.
const VIEWS: [&str; 4] = ["sole", "sections", "cloth", "rig"];
const TECHNIQUE_VIEWS: [&str; 3] = ["sole", "sections", "cloth"];

/// `program subcommand rig`, with what it prints thrown away.
fn quiet_command(program: &str, subcommand: &str, rig: &Path) -> Command {
    let mut command = Command::new(program);
    command.arg(subcommand).arg(rig).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// The median time of a command, after one run to warm up. `None` if it is missing or fails.
fn command_ms(runs: usize, command: &mut Command) -> Option<f64> {
    if !command.status().ok()?.success() {
        return None;
    }
    Some(median_ms(runs, || command.status()))
}

/// Runs a command, and returns the last peak of resident memory that Linux reported for it. `None` on other systems.
fn peak_mebibytes(command: &mut Command) -> Option<u64> {
    let mut child = command.spawn().ok()?;
    let mut peak = None;
    while child.try_wait().ok()?.is_none() {
        if let Some(kibibytes) = peak_kibibytes_so_far(child.id()) {
            peak = Some(kibibytes / 1024);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    peak
}

/// A running process's peak resident memory, which Linux calls its high-water mark (`VmHWM`).
fn peak_kibibytes_so_far(process_id: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process_id}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    value.trim().strip_suffix(" kB")?.parse().ok()
}

fn biped_file(vertex_count: usize) -> NamedTempFile {
    file_of(&biped(vertex_count))
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// Times `rigscope info` on each rig, beside assimp reading the same file with no post-processing (`-r`).
pub fn info() {
    for rig in timed_rigs() {
        let our_ms = command_ms(15, &mut quiet_command(PROGRAM, "info", &rig.path)).unwrap();
        match command_ms(9, quiet_command("assimp", "info", &rig.path).arg("-r")) {
            Some(assimp_ms) => report(&rig.name, our_ms, "assimp info -r", assimp_ms),
            None => println!("{}: {our_ms:.3} ms; assimp could not be run on it", rig.name),
        }
    }
}

/// Times the sole and sections exports on a million vertices, beside the same on a tenth as many.
pub fn scaling() {
    let small_rig = biped_file(100_000);
    let large_rig = biped_file(1_000_000);
    let folder = tempfile::tempdir().unwrap();

    for subcommand in ["sole", "sections"] {
        let export = |rig: &NamedTempFile| {
            let mut command = quiet_command(PROGRAM, subcommand, rig.path());
            command.arg("-o").arg(folder.path().join("out"));
            command
        };

        let mut work = format!("{subcommand} on 1,000,000 vertices");
        if let Some(peak) = peak_mebibytes(&mut export(&large_rig)) {
            work += &format!(" in {peak} MiB");
        }
        let large_ms = command_ms(3, &mut export(&large_rig)).unwrap();
        let small_ms = command_ms(5, &mut export(&small_rig)).unwrap();
        report(&work, large_ms, "on 100,000", small_ms);
    }
}

/// Times `fitted` on smooth feet of 20,000 vertices, beside another build and beside feet ten times as dense.
pub fn fitted() {
    let fitted_ms = |program: &str, rig: &NamedTempFile| {
        command_ms(1, quiet_command(program, "sole", rig.path()).args(["--method", "fitted"]))
    };
    let rig = biped_file(200_000);
    let our_ms = fitted_ms(PROGRAM, &rig).unwrap();

    match std::env::var("RIGSCOPE_BASELINE").ok().and_then(|baseline| fitted_ms(&baseline, &rig)) {
        Some(baseline_ms) => report("fitted on feet of 20,000 vertices", our_ms, "RIGSCOPE_BASELINE", baseline_ms),
        None => println!("RIGSCOPE_BASELINE could not be run"),
    }
    report("fitted on feet of 200,000", fitted_ms(PROGRAM, &biped_file(2_000_000)).unwrap(), "of 20,000", our_ms);
}

/// Times the influence limit's cost in 300 clips beside another build, and folding each rig.
pub fn edits() {
    let many_clips = file_of(&biped_with(BipedSize { vertex_count: 50_000, bones_per_limb: 12, clip_count: 300 }));
    let cost_ms = |program: &str| {
        command_ms(1, quiet_command(program, "sections", many_clips.path()).args(["--influences", "1"]))
    };
    let our_ms = cost_ms(PROGRAM).unwrap();
    match std::env::var("RIGSCOPE_BASELINE").ok().and_then(|baseline| cost_ms(&baseline)) {
        Some(baseline_ms) => {
            report("the influence limit's cost in 300 clips", our_ms, "RIGSCOPE_BASELINE", baseline_ms)
        }
        None => println!("RIGSCOPE_BASELINE could not be run"),
    }

    let fold_ms = |rig: &Path| command_ms(3, quiet_command(PROGRAM, "sections", rig).args(["--fold-bones", "50"]));
    for rig in timed_rigs() {
        match fold_ms(&rig.path) {
            Some(ms) => report(&format!("{}, folded within 50 mm", rig.name), ms, "the 1 s allowed", 1000.0),
            None => println!("{} has no motion to fold in", rig.name),
        }
    }

    let with_bones =
        |bones_per_limb| file_of(&biped_with(BipedSize { vertex_count: 200_000, bones_per_limb, clip_count: 1 }));
    let few_bones_ms = fold_ms(with_bones(18).path()).unwrap();
    report("folding 900 bones on 200,000 vertices", fold_ms(with_bones(180).path()).unwrap(), "90 bones", few_bones_ms);
}

/// Times adding a folder of clips beside doing so on one thread, and baking a folder again beside the first time.
pub fn folders() {
    let sample = include_bytes!("../../assets/mannequin.glb");
    let rig = folder_of_copies(sample, 1);
    let clips = folder_of_copies(sample, 300);
    let mut adding = quiet_command(PROGRAM, "info", &rig.path().join("0.glb"));
    adding.arg("--clips").arg(clips.path());
    let parallel_ms = command_ms(3, &mut adding).unwrap();
    let serial_ms = command_ms(3, adding.env("RAYON_NUM_THREADS", "1")).unwrap();
    report("adding 300 files of clips", parallel_ms, "on one thread", serial_ms);

    let rigs = folder_of_copies(&biped(1000), 2000);
    let mut baking = quiet_command(PROGRAM, "sole", rigs.path());
    baking.arg("-o").arg(rigs.path());
    let first_ms = median_ms(1, || assert!(baking.status().unwrap().success()));
    report("baking 2,000 rigs again", command_ms(1, &mut baking).unwrap(), "the first time", first_ms);
}

/// Times checking 500 projects with a report, beside checking 50, and prints the peak memory of each.
pub fn projects() {
    let time_and_print_memory = |count: usize| {
        let folder = folder_of_copies(&biped(5000), count);
        for index in 0..count {
            let project = serde_json::json!({
                "format": "rigscope.project",
                "version": 1,
                "rig": format!("{index}.glb"),
                "sole": { "output": format!("{index}.sole.json") },
                "sections": { "palette": 12, "output": format!("{index}.sections.glb") },
            });
            std::fs::write(folder.path().join(format!("{index}.rigscope.json")), project.to_string()).unwrap();
        }
        let mut checking = quiet_command(PROGRAM, "check", folder.path());
        checking.args(["--write", "--report"]).arg(folder.path().join("report.html"));

        let ms = command_ms(3, &mut checking).unwrap();
        if let Some(mebibytes) = peak_mebibytes(&mut checking) {
            println!("{count} projects: {mebibytes} MiB at most");
        }
        ms
    };
    let few_ms = time_and_print_memory(50);
    report("checking 500 projects", time_and_print_memory(500), "50 projects", few_ms);
}

fn folder_of_copies(bytes: &[u8], count: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..count {
        std::fs::write(folder.path().join(format!("{index}.glb")), bytes).unwrap();
    }
    folder
}

/// What `screenshot --time-frames` prints.
struct FrameTimes {
    median_frame_ms: f64,
    median_ui_ms: f64,
    worst_ui_ms: f64,
}

/// A command that times 40 frames of a view as a clip plays. It opens the sample unless a rig's path is added.
fn timed_window(view: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(["screenshot", "--time-frames", "40", "--view", view]);
    command
}

/// Runs a [`timed_window`] command, and reads the times that it prints. `None` if it prints none, as when there is no
/// display.
fn frame_times(command: &mut Command) -> Option<FrameTimes> {
    let output = command.output().ok()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let line = printed.lines().find(|line| line.starts_with("frame"))?;

    let numbers: Vec<f64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
    let [median_frame_ms, median_ui_ms, worst_ui_ms] = numbers[..] else {
        return None;
    };
    Some(FrameTimes { median_frame_ms, median_ui_ms, worst_ui_ms })
}

/// Times a frame of each view, with its shadow and smoothing and without, beside the baseline build's.
pub fn playback() {
    let Some(baseline) = std::env::var_os("RIGSCOPE_BASELINE") else {
        println!("set RIGSCOPE_BASELINE to an earlier build, to compare playback with");
        return;
    };
    for view in VIEWS {
        let mut plain = timed_window(view);
        plain.arg("--plain");
        let mut earlier = Command::new(&baseline);
        earlier.args(timed_window(view).get_args());

        let Some([full_ms, plain_ms, earlier_ms]) = frame_ms_in_turn([timed_window(view), plain, earlier]) else {
            println!("there is no display");
            return;
        };
        report(&format!("a frame of the {view} view"), full_ms, "the baseline build", earlier_ms);
        report("the same with no shadow or smoothing", plain_ms, "the baseline build", earlier_ms);
    }
}

/// Each command's median frame time. They take turns, so that a busy moment weighs on all alike.
fn frame_ms_in_turn<const N: usize>(mut commands: [Command; N]) -> Option<[f64; N]> {
    const ROUND_COUNT: usize = 5;

    let mut times = [const { Vec::new() }; N];
    for _ in 0..ROUND_COUNT {
        for (command, of_command) in commands.iter_mut().zip(&mut times) {
            of_command.push(frame_times(command)?.median_frame_ms);
        }
    }
    Some(times.map(|mut of_command| {
        of_command.sort_by(f64::total_cmp);
        of_command[ROUND_COUNT / 2]
    }))
}

/// Times the UI thread on a large rig, while each view's main slider or the timeline moves.
pub fn drag() {
    let rig = biped_file(200_000);
    for view in TECHNIQUE_VIEWS {
        report_ui_time(view, "main slider", timed_window(view).arg(rig.path()).arg("--drag"));
    }

    // Dragging the timeline asks the same of the UI thread as playing does.
    for view in VIEWS {
        report_ui_time(view, "timeline", timed_window(view).arg(rig.path()));
    }

    let many_bones = file_of(&biped_with(BipedSize { vertex_count: 200_000, bones_per_limb: 180, clip_count: 1 }));
    report_ui_time("rig", "timeline, 900 bones in the outliner", timed_window("rig").arg(many_bones.path()));
}

/// Runs `command`, and reports the UI thread's time for a frame. `view` and `slider` only label the report.
fn report_ui_time(view: &str, slider: &str, command: &mut Command) {
    let Some(times) = frame_times(command) else {
        println!("there is no display");
        return;
    };
    let work = format!("UI thread, {view} view, {slider}, 200,000 vertices (worst {:.1} ms)", times.worst_ui_ms);
    report(&work, times.median_ui_ms, "a 60 Hz frame", FRAME_MS);
}
