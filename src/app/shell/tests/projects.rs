//! Saving, opening and exporting projects.

use std::fs;
use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::vec2;
use egui_kittest::kittest::Queryable;

use super::app::App;
use crate::Progress;
use crate::app::commands::Command;
use crate::app::context::{Purpose, Request};
use crate::formats::SAMPLE_GLB;
use crate::project::check::{Batch, CheckSettings, Verdict};
use crate::project::figures::FigureKind;

const PROJECT: &str = "hero.rigscope.json";

/// A window on a copy of the sample in `folder`.
fn app_on_rig_in(folder: &Path) -> App {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("hero.glb"), SAMPLE_GLB).unwrap();
    let mut app = App::start();
    app.open(&folder.join("hero.glb"));
    app.set_slider("Direction count", 77.0);
    app
}

fn save_in(app: &mut App, folder: &Path) -> PathBuf {
    app.request(Request::UsePath(Purpose::SaveProject, folder.join(PROJECT)));
    folder.join(PROJECT)
}

fn direction_count(app: &App) -> usize {
    app.window().open.views.sole.choices.settings.directions
}

#[test]
fn a_moved_project_opens_with_empty_settings_and_gives_the_same_exports() {
    const OUTPUTS: [(&str, &str); 3] =
        [("Sole", "hero.sole.json"), ("Sections", "hero.sections.glb"), ("Cloth", "hero.skirt_obj.cloth.json")];

    let root = tempfile::tempdir().unwrap();
    let (first, moved) = (root.path().join("first"), root.path().join("moved"));
    let mut app = app_on_rig_in(&first);
    app.command(Command::ToggleTestClips);
    app.show_small_skirt(&first);
    app.click("Loose part and paint");
    app.click("Fill");
    app.set_slider("Max distance", 70.0);
    app.click_in_view(vec2(0.0, 0.0));
    for (view, name) in OUTPUTS {
        app.click(view);
        app.export(&root.path().join(name));
    }
    save_in(&mut app, &first);
    drop(app);

    fs::rename(&first, &moved).unwrap();
    let mut app = App::start();
    app.open(&moved.join(PROJECT));
    assert_eq!(app.window().title, "hero.rigscope.json - rigscope");
    assert_eq!(app.window().open.views.cloth.choices.paint.len(), 1);
    app.command(Command::ExportAll);

    for (_, name) in OUTPUTS {
        assert!(fs::read(moved.join(name)).expect(name) == fs::read(root.path().join(name)).unwrap(), "{name}");
    }
    let checked = Batch::read(&[moved]).check(CheckSettings::default(), &Progress::default());
    assert_eq!(checked[0].verdict(), Verdict::Passed);
}

#[test]
fn unsaved_changes_show_in_the_title_and_are_asked_about() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = app_on_rig_in(folder.path());
    let path = save_in(&mut app, folder.path());
    let saved = fs::read_to_string(&path).unwrap();

    app.set_slider("Direction count", 99.0);
    assert_eq!(app.window().title, "*hero.rigscope.json - rigscope");
    app.command(Command::OpenSample);
    app.click("Cancel");
    assert_eq!(direction_count(&app), 99);

    app.command(Command::OpenSample);
    app.click("Save");
    assert!(app.window().open.project.is_none());
    assert_eq!(fs::read_to_string(&path).unwrap(), saved.replace("\"directions\": 77", "\"directions\": 99"));
}

#[test]
fn a_project_that_changed_on_disk_is_not_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = app_on_rig_in(folder.path());
    let path = save_in(&mut app, folder.path());
    let colleagues = fs::read_to_string(&path).unwrap().replace("\"directions\": 77", "\"directions\": 500");
    fs::write(&path, &colleagues).unwrap();

    app.command(Command::SaveProject);

    assert!(app.shows("has changed since it was opened"));
    assert_eq!(fs::read_to_string(&path).unwrap(), colleagues);
}

#[test]
fn missing_files_are_asked_for_and_no_setting_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let mut app = app_on_rig_in(&at("old"));
    for name in ["old/moved.glb", "gone.glb"] {
        fs::write(at(name), SAMPLE_GLB).unwrap();
    }
    app.request(Request::AddClips(vec![at("old/moved.glb"), at("gone.glb")]));
    let path = save_in(&mut app, folder.path());
    let saved = fs::read_to_string(&path).unwrap();
    drop(app);
    fs::rename(at("old"), at("new")).unwrap();
    fs::remove_file(at("gone.glb")).unwrap();

    let mut app = App::start();
    app.open(&path);
    assert!(app.shows("Where is hero.glb?"));
    app.request(Request::UsePath(Purpose::Locate { is_folder: false }, at("new/hero.glb")));
    assert!(app.shows("Where is gone.glb?"));
    app.click("Open without it");

    app.command(Command::ExportAll);
    assert!(app.shows("Nothing was written"));
    app.command(Command::SaveProject);
    assert_eq!(fs::read_to_string(&path).unwrap(), saved.replace("old/", "new/"));
}

#[test]
fn each_tuned_garment_is_kept_in_order_and_one_that_was_only_looked_at_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::start();
    let cloth = &mut app.window_mut().open.views.cloth;
    for (render, proxy_vertices) in [("Skirt", Some(50)), ("Shoe", None), ("Body", Some(70))] {
        cloth.choose_render_mesh(render.to_owned());
        cloth.choices.meshes.proxy_vertices = proxy_vertices;
    }
    cloth.choose_render_mesh("Skirt".to_owned());
    assert_eq!(cloth.choices.meshes.proxy_vertices, Some(50));

    let path = save_in(&mut app, folder.path());

    let project: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let garment = |render: &str, proxy_vertices: usize| {
        let output = format!("hero.{render}.cloth.json");
        serde_json::json!({ "render": render, "proxyVertices": proxy_vertices, "region": "auto", "output": output })
    };
    assert_eq!(project["cloth"], serde_json::json!([garment("Skirt", 50), garment("Body", 70)]));
    assert!(fs::read(folder.path().join(project["rig"].as_str().unwrap())).unwrap() == SAMPLE_GLB);
}

#[test]
fn the_dialog_sets_a_budget_in_one_step() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = app_on_rig_in(folder.path());
    let path = save_in(&mut app, folder.path());

    app.command(Command::ProjectSettings);
    app.harness.get_by_role_and_label(Role::CheckBox, "Sink").click();
    app.run_until_idle();
    app.click("Apply");
    app.command(Command::SaveProject);
    assert!(fs::read_to_string(path).unwrap().contains("\"sinkMm\": 10"));

    app.command(Command::Undo);
    assert!(app.window().open.views.project.budgets.0.is_empty());
    assert_eq!(direction_count(&app), 77);
}

#[test]
fn a_project_that_could_not_be_read_back_does_not_replace_the_saved_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = app_on_rig_in(folder.path());
    let path = save_in(&mut app, folder.path());
    let saved = fs::read(&path).unwrap();

    app.window_mut().open.views.project.budgets.set(FigureKind::Draws, Some(0.0));
    app.command(Command::SaveProject);

    assert!(app.shows("budgets.draws"));
    assert_eq!(fs::read(&path).unwrap(), saved);
}

#[test]
fn a_value_that_is_still_being_typed_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = app_on_rig_in(folder.path());
    let path = save_in(&mut app, folder.path());

    app.harness.get_all_by_role(Role::SpinButton).find(|field| field.value().as_deref() == Some("77")).unwrap().click();
    app.run_until_idle();
    app.harness.event(egui::Event::Text("123".to_owned()));
    app.harness.step();
    app.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::S);
    app.run_until_idle();

    assert!(fs::read_to_string(path).unwrap().contains("\"directions\": 123"));
}
