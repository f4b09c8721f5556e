//! The real program in a real window. `tests/run` runs this under Xvfb; it needs xdotool and zenity.

use std::path::Path;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rigscope::formats::{LoadSettings, RigFile, SoleFile};
use rigscope::sole::{SoleSettings, measure};

const PROGRAM: &str = env!("CARGO_BIN_EXE_rigscope");

// The middle of the direction slider's rail, in pixels, in a window of the default size.
const SLIDER_X: i32 = 1280;
const SLIDER_Y: i32 = 156;

/// The program's process, which ends with the test even if that fails.
struct RunningProgram {
    process: Child,
}

impl RunningProgram {
    /// Starts the program at one pixel to the point, with its settings in `settings_folder`.
    fn start(settings_folder: &Path) -> Self {
        let mut command = Command::new(PROGRAM);
        command.env("RIGSCOPE_CONFIG_DIR", settings_folder).env("WINIT_X11_SCALE_FACTOR", "1");
        Self { process: command.spawn().unwrap() }
    }
}

impl Drop for RunningProgram {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Runs xdotool, and returns what it printed.
fn xdotool(arguments: &[&str]) -> String {
    let output = Command::new("xdotool").args(arguments).output().expect("xdotool is installed");
    // With no window manager, focus and keys need a moment to arrive.
    sleep(Duration::from_millis(400));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Repeats `attempt` until it gives something, or fails the test.
fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    const TIMEOUT: Duration = Duration::from_secs(90);

    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < TIMEOUT, "gave up waiting for {what}");
        sleep(Duration::from_millis(200));
    }
}

/// The id of a visible window whose title matches this regular expression.
fn find_window(title_pattern: &str) -> Option<String> {
    let ids = xdotool(&["search", "--onlyvisible", "--name", title_pattern]);
    ids.lines().next().map(str::to_owned)
}

/// How to reach one of the system's file dialogs from the keyboard.
struct FileDialog {
    /// The program's shortcut for it.
    shortcut: &'static str,
    /// The key in the dialog after which typing gives the whole path.
    key_to_type_path: &'static str,
}

const OPEN_DIALOG: FileDialog = FileDialog { shortcut: "ctrl+o", key_to_type_path: "ctrl+l" };
const EXPORT_DIALOG: FileDialog = FileDialog { shortcut: "ctrl+e", key_to_type_path: "ctrl+a" };

impl FileDialog {
    const TITLE_PATTERN: &str = "^zenity$";

    /// Presses the shortcut in `window` until the dialog is up, and answers it with `path`.
    fn answer(&self, window: &str, path: &Path) {
        let dialog = wait_for("the dialog", || {
            let dialog = find_window(Self::TITLE_PATTERN);
            if dialog.is_none() {
                xdotool(&["windowfocus", window, "key", self.shortcut, "sleep", "1"]);
            }
            dialog
        });

        xdotool(&["sleep", "1", "windowfocus", &dialog]);
        xdotool(&["key", self.key_to_type_path]);
        xdotool(&["type", "--delay", "25", path.to_str().unwrap()]);

        wait_for("the dialog to close", || {
            xdotool(&["key", "Return", "sleep", "1"]);
            let is_closed = find_window(Self::TITLE_PATTERN).is_none();
            is_closed.then_some(())
        });
    }
}

/// Drags the direction slider from its middle towards fewer directions.
fn drag_slider_left(window: &str) {
    const DRAG_PIXELS: i32 = 45;

    let from_x = SLIDER_X.to_string();
    let to_x = (SLIDER_X - DRAG_PIXELS).to_string();
    let y = SLIDER_Y.to_string();
    xdotool(&["windowfocus", window, "mousemove", "--window", window, &from_x, &y, "sleep", "1", "mousedown", "1"]);
    xdotool(&["mousemove", "--window", window, &to_x, &y, "sleep", "0.5", "mouseup", "1", "sleep", "1"]);
}

/// The direction count that the program has saved, once it has saved one.
fn remembered_direction_count(settings_folder: &Path) -> Option<usize> {
    let bytes = std::fs::read(settings_folder.join("settings.json")).ok()?;
    let settings: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
    let count = settings["rigs"][0]["choices"]["sole"]["settings"]["directions"].as_u64()?;
    Some(count as usize)
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn a_rig_is_opened_tuned_and_exported_through_the_real_dialogs() {
    /// The slider runs from 6 to 16,384 on a logarithmic scale, so its middle is about 314. A count under this limit
    /// shows that the slider was dragged, and not only pressed.
    const DRAGGED_BELOW: usize = 200;

    let folder = tempfile::tempdir().unwrap();
    let rig_path = folder.path().join("hero.glb");
    let sole_path = folder.path().join("baked.json");
    std::fs::write(&rig_path, include_bytes!("../assets/mannequin.glb")).unwrap();
    let _program = RunningProgram::start(folder.path());
    let window = wait_for("the window", || find_window("^mannequin.glb - rigscope"));

    OPEN_DIALOG.answer(&window, &rig_path);
    wait_for("the rig's name in the title", || find_window("^hero.glb - rigscope"));
    let direction_count = wait_for("the slider to move", || {
        drag_slider_left(&window);
        remembered_direction_count(folder.path()).filter(|&count| count < DRAGGED_BELOW)
    });
    EXPORT_DIALOG.answer(&window, &sole_path);
    let exported_bytes = wait_for("the export", || std::fs::read(&sole_path).ok());

    let exported = SoleFile::from_json(&exported_bytes).unwrap();
    let rig_file = RigFile::open(&rig_path, &LoadSettings::default()).unwrap();
    assert!(exported.was_baked_from(&rig_file));
    assert_eq!(exported.source.file, "hero.glb");

    let mut settings = SoleSettings::default();
    settings.directions = direction_count;
    assert_eq!(Some(exported.sole), measure(rig_file.rig(), &settings).unwrap());
}

/// How many pixels are brighter than the backdrop and the grid, in the middle of the 3D view and clear of the legend.
fn bright_pixels_in_viewport(screenshot: &Path) -> usize {
    const LEFT: u32 = 520;
    const TOP: u32 = 120;
    const WIDTH: u32 = 260;
    const HEIGHT: u32 = 400;
    /// Of 255. No channel of the backdrop or the grid is over it.
    const DARK_LEVEL: u8 = 110;

    let middle = image::open(screenshot).unwrap().crop_imm(LEFT, TOP, WIDTH, HEIGHT).into_rgb8();
    let is_bright = |image::Rgb(channels): &image::Rgb<u8>| channels.iter().any(|&channel| channel > DARK_LEVEL);
    middle.pixels().filter(|pixel| is_bright(pixel)).count()
}

#[test]
#[ignore = "needs a display; tests/run provides one"]
fn every_view_draws_its_subject() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("view.png");
    for view in ["sole", "sections", "cloth", "rig"] {
        let status = Command::new(PROGRAM).args(["screenshot", "--view", view, "-o"]).arg(&path).status().unwrap();
        assert!(status.success(), "{view}: {status}");

        let bright_pixels = bright_pixels_in_viewport(&path);
        // That is about 4% of the 260 by 400 pixels that are looked at, where an empty view would have none.
        assert!(bright_pixels > 4000, "{view}: {bright_pixels} bright pixels");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_program_says_so_and_points_to_the_subcommands() {
    let mut command = Command::new(PROGRAM);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");

    let output = command.output().unwrap();

    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("needs a display"), "{message}");
    assert!(message.contains("subcommands"), "{message}");
    assert!(!message.contains("panicked"), "{message}");
}
