//! The Cloth view: its cards, its paint and its capsules.

use egui::accesskit::Role;
use egui::vec2;
use egui_kittest::kittest::Queryable;
use serde_json::Value;

use super::app::App;
use crate::app::commands::Command;

fn exported(app: &mut App) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cloth.json");
    app.export(&path);
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn numbers_of(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn max_distances(app: &mut App) -> Vec<f64> {
    numbers_of(&exported(app)["sim"]["maxDistances"])
}

#[test]
fn it_binds_the_loose_part_and_each_mode_shows_its_own_cards() {
    let mut app = App::start();

    app.click("Cloth");
    app.click("Binding and clips");
    assert!(app.shows("4,825 render vertices") && app.shows("0 unbound"));
    assert!(app.shows("all clips") && !app.shows("into body"));
    assert_eq!(exported(&mut app)["source"]["region"], "auto");

    app.click("Worst frame");
    assert!(app.shows("Corners p0, p1, p2"));

    app.set_slider("Proxy vertices", 40.0);
    app.click("Simulated");
    assert!(app.shows("into body") && !app.shows("all clips"));
}

#[test]
fn a_fill_goes_into_the_export_and_is_remembered_and_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("settings.json");
    let mut app = App::start_with_settings(settings.clone());
    app.show_small_skirt(folder.path());
    let unpainted = max_distances(&mut app);

    app.click("Loose part and paint");
    app.click("Fill");
    app.set_slider("Max distance", 70.0);
    app.click_in_view(vec2(0.0, 0.0));
    let painted = max_distances(&mut app);
    assert!(painted.iter().all(|distance| (distance - 0.07).abs() < 1e-6), "{painted:?}");

    let mut restarted = App::start_with_settings(settings);
    restarted.click("Cloth");
    assert_eq!(max_distances(&mut restarted), painted);

    app.command(Command::Undo);
    assert_eq!(max_distances(&mut app), unpainted);
}

#[test]
fn a_brush_of_zero_takes_its_trail_out_of_the_cloth() {
    let cloth_count =
        |app: &mut App| numbers_of(&exported(app)["clothWeights"]).into_iter().filter(|&weight| weight > 0.0).count();
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::start();
    app.show_small_skirt(folder.path());
    let count_before = cloth_count(&mut app);

    app.click("Loose part and paint");
    app.click("Brush");
    app.set_slider("Max distance", 0.0);
    app.set_slider("Strength", 100.0);
    app.set_slider("Brush size", 150.0);
    app.drag_in_view(vec2(-60.0, 0.0), vec2(60.0, 0.0));

    let count_after = cloth_count(&mut app);
    assert!((count_before * 3 / 4..count_before).contains(&count_after), "{count_before}, then {count_after}");
}

#[test]
fn a_gradient_runs_from_pinned_to_its_max_distance() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::start();
    app.show_small_skirt(folder.path());

    app.click("Loose part and paint");
    app.click("Gradient");
    app.set_slider("Max distance", 90.0);
    app.drag_in_view(vec2(0.0, -40.0), vec2(0.0, 40.0));

    let max_distances = max_distances(&mut app);
    assert!(max_distances.contains(&0.0));
    assert!((max_distances.into_iter().fold(0.0, f64::max) - 0.09).abs() < 1e-6);
}

#[test]
fn a_capsule_that_is_clicked_can_be_resized_and_left_out() {
    let radii = |app: &mut App| -> Vec<f64> {
        let capsules = exported(app)["capsules"].as_array().unwrap().clone();
        capsules.iter().map(|capsule| capsule["radius"].as_f64().unwrap()).collect()
    };
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::start();
    app.show_small_skirt(folder.path());
    let fitted = radii(&mut app);

    app.click("Physics and capsules");
    app.click("Show capsules");
    app.click_in_view(vec2(60.0, 0.0));
    app.set_slider("Radius", 77.0);
    let mut changed = radii(&mut app);
    changed.retain(|radius| !fitted.contains(radius));
    assert!(changed.len() == 1 && (changed[0] - 0.077).abs() < 1e-5, "{changed:?}");

    app.harness.get_by_role_and_label(Role::CheckBox, "On").click();
    app.run_until_idle();
    assert_eq!(radii(&mut app).len(), fitted.len() - 1);
}

#[test]
fn the_evaluators_that_are_saved_with_it_have_all_that_they_import() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::start();
    app.show_small_skirt(folder.path());

    app.click("Export options");
    app.click("With evaluators");
    app.export(&folder.path().join("skirt.json"));

    for name in ["rigscope-cloth.mjs", "rigscope-cloth-match.mjs"] {
        let source = std::fs::read_to_string(folder.path().join(name)).unwrap();
        let imports: Vec<&str> = source.split("from './").skip(1).filter_map(|rest| rest.split('\'').next()).collect();
        assert!(!imports.is_empty() && imports.iter().all(|import| folder.path().join(import).exists()));
    }
    assert!(folder.path().join("RigscopeCloth.cs").exists() && folder.path().join("skirt.json").exists());
}

#[test]
fn the_demo_takes_the_views_settings_and_says_when_it_cannot_have_the_garment() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("demo.html");
    let mut app = App::start();
    app.window_mut().open.views.sole.choices.settings.directions = 77;
    app.show_small_skirt(folder.path());

    let open = &app.window().open;
    let warnings = (open.views.demo_export().write)(&open.document.file, &path).unwrap();

    let page = std::fs::read_to_string(path).unwrap();
    assert!(page.contains(r#"\"directions\": 77"#) && page.contains(r#""cloth":null"#));
    assert!(warnings[0].to_string().contains("so the demo has no cloth"));
}
