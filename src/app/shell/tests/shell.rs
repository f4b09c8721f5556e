//! What the shell does whatever the view: opening, reloading, remembering, and staying idle.

use std::sync::Arc;
use std::time::Duration;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::app::App;
use crate::app::jobs::{Job, Workers, show_failure};
use crate::app::view_kind::ViewKind;
use crate::app::viewport::camera::Camera;
use crate::formats::{LoadSettings, SAMPLE_GLB};
use crate::problem::{Problem, ProgramProblem};

fn direction_count(app: &App) -> usize {
    app.window().open.views.sole.choices.settings.directions
}

fn sole_camera(app: &App) -> Camera {
    app.window().open.cameras[&ViewKind::Sole]
}

#[test]
fn an_idle_window_asks_for_no_repaint() {
    let mut app = App::start();
    for tab in ["Sections", "Rig", "Sole"] {
        app.click(tab);
        app.harness.remove_cursor();
        app.harness.run_steps(10);

        // egui gives the longest possible delay when nothing has asked for another frame.
        let output = &app.harness.output().viewport_output[&egui::ViewportId::ROOT];
        assert_eq!(output.repaint_delay, Duration::MAX, "{tab}");
    }
}

#[test]
fn a_rig_is_reloaded_remembered_and_kept_when_its_file_breaks() {
    let folder = tempfile::tempdir().unwrap();
    let rig_path = folder.path().join("hero.glb");
    let settings_path = folder.path().join("settings.json");
    std::fs::write(&rig_path, SAMPLE_GLB).unwrap();

    let mut app = App::start_with_settings(settings_path.clone());
    app.open(&rig_path);
    app.set_slider("Direction count", 77.0);
    let first_camera = sole_camera(&app);
    let first_document = Arc::clone(&app.window().open.document);

    // A file that is cut short leaves the open rig as it was.
    std::fs::write(&rig_path, &SAMPLE_GLB[..5000]).unwrap();
    app.run_until_idle_and(|window| window.status.alert.is_some());
    assert!(app.shows("cut short"));
    assert!(Arc::ptr_eq(&first_document, &app.window().open.document));

    // A whole file replaces the open rig, and the camera and the settings stay.
    std::fs::write(&rig_path, SAMPLE_GLB).unwrap();
    app.run_until_idle_and(|window| !Arc::ptr_eq(&first_document, &window.open.document));
    assert_eq!(sole_camera(&app), first_camera);
    assert_eq!(direction_count(&app), 77);

    // A later window remembers the setting for that rig alone: the sample still has the default of 2048.
    let mut later = App::start_with_settings(settings_path);
    assert_eq!(direction_count(&later), 2048);
    later.open(&rig_path);
    assert_eq!(direction_count(&later), 77);
}

#[test]
fn a_rig_that_fails_at_the_start_says_why_over_the_sample() {
    let mut app = App::start();

    app.window_mut().start_on(Some("absent.glb".into()), LoadSettings::default());
    app.run_until_idle();

    assert!(app.shows("the file is missing"));
    assert!(app.shows("built-in sample"));
}

#[test]
fn f1_opens_the_help_and_escape_closes_it() {
    let help_text = "Right, middle or Shift drag";
    let mut app = App::start();

    app.press(egui::Key::F1);
    assert!(app.shows(help_text));

    app.press(egui::Key::Escape);
    assert!(!app.shows(help_text));
}

#[test]
fn a_panic_in_a_job_becomes_an_error() {
    let mut workers = Workers::new(&egui::Context::default());
    let mut job = Job::<u8, u8>::default();

    loop {
        workers.activities.clear();
        job.want(&mut workers, "Testing", 1, |_, _| panic!("on purpose"));
        let has_ended = workers.activities.is_empty();
        if has_ended {
            break;
        }
    }

    let expected = ProgramProblem::JobPanicked { job: "Testing", reason: "on purpose".into() };
    assert_eq!(job.error().unwrap().problem(), &Problem::Program(expected));
    let panel = Harness::new_ui(|ui| show_failure(ui, &mut job));
    assert!(panel.query_by_label_contains("on purpose").is_some());
}
