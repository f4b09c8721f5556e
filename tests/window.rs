//! The real program in a real window. `tests/run` runs this under Xvfb; it needs xdotool and zenity.

use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rigscope::formats::{LoadSettings, RigFile, SoleFile};
use rigscope::sole::{SoleSettings, measure};

const PROGRAM: &str = env!("CARGO_BIN_EXE_rigscope");

/// The middle of the direction slider's rail, in a window of the default size.
const SLIDER: [i32; 2] = [1280, 122];

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn xdotool(arguments: &[&str]) -> String {
    let output = Command::new("xdotool").args(arguments).output().expect("xdotool is installed");
    // With no window manager, focus and keys need a moment to arrive.
    sleep(Duration::from_millis(400));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match attempt() {
            Some(found) => return found,
            None => assert!(began.elapsed() < Duration::from_secs(90), "gave up waiting for {what}"),
        }
        sleep(Duration::from_millis(200));
    }
}

fn find_window(title: &str) -> Option<String> {
    xdotool(&["search", "--onlyvisible", "--name", title]).lines().next().map(str::to_owned)
}

/// Presses a shortcut until its dialog is up, and answers it with a path.
fn answer_dialog(window: &str, shortcut: &str, select_path: &str, path: &std::path::Path) {
    let title = "^zenity$";
    let dialog = wait_for("the dialog", || {
        find_window(title).or_else(|| {
            xdotool(&["windowfocus", window, "key", shortcut, "sleep", "1"]);
            None
        })
    });
    xdotool(&["sleep", "1", "windowfocus", &dialog]);
    xdotool(&["key", select_path]);
    xdotool(&["type", "--delay", "25", path.to_str().unwrap()]);
    wait_for("the dialog to close", || {
        xdotool(&["key", "Return", "sleep", "1"]);
        find_window(title).is_none().then_some(())
    });
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn a_rig_is_opened_tuned_and_exported_through_the_real_dialogs() {
    let folder = tempfile::tempdir().unwrap();
    let (rig, sole) = (folder.path().join("hero.glb"), folder.path().join("baked.json"));
    std::fs::write(&rig, include_bytes!("../assets/mannequin.glb")).unwrap();
    let _program = Running(
        Command::new(PROGRAM)
            .env("RIGSCOPE_CONFIG_DIR", folder.path())
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .spawn()
            .unwrap(),
    );

    let window = wait_for("the window", || find_window("^mannequin.glb - rigscope"));
    answer_dialog(&window, "ctrl+o", "ctrl+l", &rig);
    wait_for("the rig's name in the title", || find_window("^hero.glb - rigscope"));
    let remembered = || {
        let settings: serde_json::Value =
            serde_json::from_slice(&std::fs::read(folder.path().join("settings.json")).ok()?).ok()?;
        settings["rigs"][0]["choices"]["sole"]["settings"]["directions"].as_u64().filter(|&count| count < 200)
    };
    let directions = wait_for("the slider to move", || {
        let [x, y, left] = [SLIDER[0], SLIDER[1], SLIDER[0] - 45].map(|pixels| pixels.to_string());
        xdotool(&["windowfocus", &window, "mousemove", "--window", &window, &x, &y, "sleep", "1", "mousedown", "1"]);
        xdotool(&["mousemove", "--window", &window, &left, &y, "sleep", "0.5", "mouseup", "1", "sleep", "1"]);
        remembered()
    });
    answer_dialog(&window, "ctrl+e", "ctrl+a", &sole);

    let exported = SoleFile::from_json(&wait_for("the export", || std::fs::read(&sole).ok())).unwrap();
    let (file, mut settings) = (RigFile::open(&rig, &LoadSettings::default()).unwrap(), SoleSettings::default());
    settings.directions = directions as usize;
    assert!(exported.was_baked_from(&file) && exported.source.file == "hero.glb");
    assert_eq!(Some(exported.sole), measure(file.rig(), &settings).unwrap());
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn every_view_draws_its_subject() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("view.png");
    for view in ["sole", "sections", "cloth", "rig"] {
        assert!(
            Command::new(PROGRAM).args(["screenshot", "--view", view, "-o"]).arg(&path).status().unwrap().success()
        );
        // The middle of the 3D view, clear of the legend. Its backdrop and grid are dark.
        let picture = image::open(&path).unwrap().crop_imm(520, 120, 260, 400).into_rgb8();
        let bright = picture.pixels().filter(|pixel| pixel.0.into_iter().any(|channel| channel > 110)).count();
        assert!(bright > 4000, "{view}: {bright} bright pixels");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_program_says_so_and_points_to_the_subcommands() {
    let output = Command::new(PROGRAM)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && message.contains("needs a display")
            && message.contains("subcommands")
            && !message.contains("panicked"),
        "{message}"
    );
}
