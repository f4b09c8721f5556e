//! The window, driven through its accessible names with no display. The harness also fails any
//! control that has no name, and any glyph that the fonts lack.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Window;
use super::opening::open_rig;
use super::store::Store;
use crate::app::context::{Purpose, Request};
use crate::app::jobs::{Job, Workers};
use crate::app::timeline::Motion;
use crate::formats::{LoadSettings, RigFile, SAMPLE_GLB, Size, SoleFile};
use crate::sole::{Method, SoleSettings, measure};
use crate::text::grouped;

type App = Harness<'static, Window>;

/// Runs frames until `is_done`, and then until all work has ended.
fn settle_when(app: &mut App, is_done: impl Fn(&Window) -> bool) {
    let (began, mut quiet_frames) = (Instant::now(), 0);
    while quiet_frames < 4 {
        app.step();
        quiet_frames = if app.state().is_busy() || !is_done(app.state()) { 0 } else { quiet_frames + 1 };
        std::thread::sleep(Duration::from_millis(if quiet_frames == 0 { 20 } else { 0 }));
        assert!(began.elapsed() < Duration::from_secs(300), "the window never settled");
    }
}

fn settle(app: &mut App) {
    settle_when(app, |_| true);
}

fn start(settings_file: Option<PathBuf>) -> App {
    let (sample, store) = (open_rig(None, &LoadSettings::default()).unwrap(), Store::open(settings_file).0);
    let mut app = Harness::builder()
        .with_size([1440.0, 1400.0])
        .build_eframe(|creation| Window::new(&creation.egui_ctx, sample, store));
    settle(&mut app);
    app
}

fn click(app: &mut App, label: &str) {
    app.get_by_label(label).click();
    settle(app);
}

fn slide(app: &mut App, label: &str, value: f64) {
    app.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
    settle(app);
}

fn shows(app: &App, text: &str) -> bool {
    app.query_all_by_label_contains(text).next().is_some()
}

fn open(app: &mut App, path: &Path) {
    app.state_mut().requests.push(Request::UsePath(Purpose::Open, path.into()));
    settle(app);
}

fn export(app: &mut App, path: &Path) {
    let window = app.state_mut();
    let (export, file) = (
        window.open.views.get(window.active_view).export(&window.open.timeline.pose()).unwrap(),
        window.open.document.file.clone(),
    );
    window.requests.push(Request::UsePath(Purpose::Save(export, file), path.into()));
    settle(app);
}

#[test]
fn the_sole_view_shows_exports_and_reopens_what_the_library_bakes() {
    let (mut app, folder) = (start(None), tempfile::tempdir().unwrap());
    slide(&mut app, "Direction count", 40.0);
    let file = RigFile::sample(&LoadSettings::default()).unwrap();
    let expected = measure(file.rig(), &SoleSettings { directions: 40, ..SoleSettings::default() }).unwrap().unwrap();
    let worst =
        expected.feet.iter().map(|foot| &foot.error).max_by(|a, b| a.skinned_mm.total_cmp(&b.skinned_mm)).unwrap();
    assert!(
        shows(&app, &crate::app::ui::widgets::millimetres(worst.skinned_mm))
            && shows(&app, &grouped(expected.feet[0].packed_bytes()))
    );

    let path = folder.path().join("sole.json");
    export(&mut app, &path);
    assert_eq!(SoleFile::from_json(&std::fs::read(&path).unwrap()).unwrap().sole, expected);
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("Toe.L", "Claw")).unwrap();
    open(&mut app, &path);
    assert!(shows(&app, "Foot.L/Claw") && !shows(&app, "the rig has changed"));

    click(&mut app, "Worst frame");
    let timeline = &app.state().open.timeline;
    assert!(expected.feet.iter().any(|foot| (foot.error.worst_clip_index, foot.error.worst_time)
        == (timeline.motion.clip_index(), Some(timeline.seconds))));
}

#[test]
fn feet_can_be_removed_and_picked_again() {
    let mut app = start(None);
    click(&mut app, "Feet");
    for _ in 0..2 {
        app.get_all_by_label("Remove").next().unwrap().click();
        settle(&mut app);
    }
    assert!(shows(&app, "No feet were found"));
    app.get_by_role_and_label(Role::Button, "Toe.L").click();
    settle(&mut app);
    click(&mut app, "Add the selected bone");
    assert_eq!(app.state().open.views.sole.choices.subject.feet, [crate::sole::FootChoice::new("Toe.L", "Toe.L")]);
    assert!(shows(&app, "Kept points"));
}

#[test]
fn a_palette_that_is_too_small_is_explained_and_can_be_mended() {
    let mut app = start(None);
    click(&mut app, "Sections");
    slide(&mut app, "Palette", 3.0);
    assert!(shows(&app, "The smallest palette that works is"));
    click(&mut app, "Limit to 1 influence");
    click(&mut app, "Select section 0");
    assert!(shows(&app, "Palette: 0") && shows(&app, "That moves"));
}

#[test]
fn the_cloth_view_binds_the_skirt_and_shows_its_worst_vertex() {
    let mut app = start(None);
    click(&mut app, "Cloth");
    assert!(shows(&app, "4,825 render vertices") && shows(&app, "0 unbound"));
    click(&mut app, "Worst frame");
    assert!(shows(&app, "Corners p0, p1, p2"));
    slide(&mut app, "Proxy vertices", 60.0);
    click(&mut app, "Simulated");
    assert!(shows(&app, "worst stretch"));
}

#[test]
fn the_outliner_isolates_and_the_rig_view_shows_the_bind_pose() {
    let mut app = start(None);
    click(&mut app, "Rig");
    click(&mut app, "Skirt");
    click(&mut app, "Isolate");
    assert_eq!(app.state().open.selection.hidden_meshes, [true, true, true, false]);
    click(&mut app, "Bind pose");
    assert_eq!(app.state().open.timeline.motion, Motion::Bind);
}

#[test]
fn an_idle_window_asks_for_no_repaint() {
    let mut app = start(None);
    for tab in ["Sections", "Rig", "Sole"] {
        click(&mut app, tab);
        app.remove_cursor();
        app.run_steps(10);
        assert_eq!(app.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay, Duration::MAX, "{tab}");
    }
}

#[test]
fn a_rig_is_reloaded_remembered_and_kept_when_its_file_breaks() {
    let folder = tempfile::tempdir().unwrap();
    let (rig, settings) = (folder.path().join("hero.glb"), folder.path().join("settings.json"));
    std::fs::write(&rig, SAMPLE_GLB).unwrap();
    let mut app = start(Some(settings.clone()));
    open(&mut app, &rig);
    slide(&mut app, "Direction count", 77.0);
    let (camera, first) = (app.state().open.cameras[0], app.state().open.document.clone());

    std::fs::write(&rig, &SAMPLE_GLB[..5000]).unwrap();
    settle_when(&mut app, |window| window.status.alert.is_some());
    assert!(shows(&app, "cut short") && std::sync::Arc::ptr_eq(&first, &app.state().open.document));
    std::fs::write(&rig, SAMPLE_GLB).unwrap();
    settle_when(&mut app, |window| !std::sync::Arc::ptr_eq(&first, &window.open.document));
    assert_eq!((app.state().open.cameras[0], app.state().open.views.sole.choices.settings.directions), (camera, 77));

    let mut later = start(Some(settings));
    assert_eq!(later.state().open.views.sole.choices.settings.directions, 2048);
    open(&mut later, &rig);
    assert_eq!(later.state().open.views.sole.choices.settings.directions, 77);
}

#[test]
fn version_one_settings_open_whole_and_damaged_ones_are_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    std::fs::write(&path, include_str!("../../../tests/fixtures/settings-v1.json")).unwrap();
    let (store, notice) = Store::open(Some(path.clone()));
    let hero = store.recall(Some(Path::new("hero.glb")));
    assert_eq!(
        (notice, hero.load.size, hero.choices.sole.settings.method, hero.choices.sections.palette),
        (None, Size::Height(1.75), Method::Fitted, Some(12))
    );
    let stored: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(serde_json::to_value(&store.memory).unwrap()["rigs"], stored["rigs"]);

    std::fs::write(&path, "{ \"rigs\": [").unwrap();
    let (store, notice) = Store::open(Some(path.clone()));
    assert!(
        store.memory.rigs.is_empty()
            && notice.unwrap().contains("damaged")
            && path.with_extension("damaged-1.json").exists()
    );
}

#[test]
fn a_panic_in_a_job_becomes_an_error() {
    let (mut workers, mut job) = (Workers::new(&egui::Context::default()), Job::<u8, u8>::default());
    loop {
        workers.activities.clear();
        job.want(&mut workers, "Testing", 1, |_, _| panic!("on purpose"));
        if workers.activities.is_empty() {
            break;
        }
    }
    let panel = Harness::new_ui(|ui| job.show_failure(ui));
    assert!(panel.query_by_label_contains("on purpose").is_some());
}

#[test]
fn no_palette_widens_the_panel() {
    let mut app = start(None);
    click(&mut app, "Sections");
    let left_edge = |app: &App| app.get_by_label("JSON…").rect().left();
    let before = left_edge(&app);
    slide(&mut app, "Palette", 256.0);
    app.run_steps(20);
    assert_eq!(left_edge(&app), before);
}

#[test]
fn the_palette_curve_agrees_with_the_split_that_is_exported() {
    use crate::sections::comparison::Comparison;
    use crate::sections::{SectionSettings, SectionedSkin, Source};
    let file = RigFile::sample(&LoadSettings::default()).unwrap();
    let sources = Source::all(file.rig(), None);
    for palette in [9, 13, 64] {
        let skin = SectionedSkin::new(file.rig(), &SectionSettings { palette, influences: None }, &Default::default())
            .unwrap();
        assert_eq!(Comparison::new(&sources, palette), Comparison::of_skin(&sources, palette, &skin));
    }
}

#[test]
fn escape_closes_the_help_and_every_view_has_an_export() {
    let mut app = start(None);
    for (key, is_shown) in [(egui::Key::F1, true), (egui::Key::Escape, false)] {
        app.key_press(key);
        settle(&mut app);
        app.run_steps(10);
        assert_eq!(shows(&app, "Right, middle or Shift drag"), is_shown);
    }
    let folder = tempfile::tempdir().unwrap();
    for (tab, start) in [("Sections", "glTF"), ("Cloth", "{\"format\":\"rigscope.cloth\""), ("Rig", "o ")] {
        click(&mut app, tab);
        export(&mut app, &folder.path().join(tab));
        assert!(std::fs::read(folder.path().join(tab)).unwrap().starts_with(start.as_bytes()), "{tab}");
    }
}

#[test]
fn a_rig_that_fails_at_the_start_says_why_over_the_sample() {
    let mut app = start(None);
    app.state_mut().start_on(Some("absent.glb".into()), LoadSettings::default());
    settle(&mut app);
    assert!(shows(&app, "the file is missing") && shows(&app, "built-in sample"));
}
