//! Each view's panel and export, on the sample.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

use super::app::App;
use crate::app::timeline::Motion;
use crate::app::ui::widgets::millimetres;
use crate::formats::{LoadSettings, RigFile, SoleFile};
use crate::sole::{FootChoice, SoleSettings, measure};
use crate::text::grouped;

#[test]
fn the_sole_view_shows_exports_and_reopens_what_the_library_bakes() {
    let sample = RigFile::sample(&LoadSettings::default()).unwrap();
    let settings = SoleSettings { directions: 40, ..SoleSettings::default() };
    let expected = measure(sample.rig(), &settings).unwrap().unwrap();
    let worst_mm = expected.feet.iter().map(|foot| foot.error.skinned_mm).max_by(f32::total_cmp).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sole.json");
    let mut app = App::start();

    app.set_slider("Direction count", 40.0);
    assert!(app.shows(&millimetres(worst_mm)));
    app.click("Figures by foot");
    assert!(app.shows(&grouped(expected.feet[0].packed_bytes())));

    app.export(&path);
    let exported = std::fs::read_to_string(&path).unwrap();
    assert_eq!(SoleFile::from_json(exported.as_bytes()).unwrap().sole, expected);

    // With one bone renamed in the sole file, the view names the missing bone but does not say that the rig changed.
    std::fs::write(&path, exported.replace("Toe.L", "Claw")).unwrap();
    app.open(&path);
    assert!(app.shows("Foot.L/Claw") && app.shows("Present bake"));
    assert!(!app.shows("the rig has changed"));

    app.click("Worst frame");
    let timeline = &app.window().open.timeline;
    let is_at_a_worst_frame = expected.feet.iter().any(|foot| {
        foot.error.worst_clip_index == timeline.motion.clip_index() && foot.error.worst_time == Some(timeline.seconds)
    });
    assert!(is_at_a_worst_frame);
}

#[test]
fn feet_can_be_removed_and_picked_again() {
    let mut app = App::start();

    app.click("Feet, meshes and clips");
    for _foot in 0..2 {
        app.harness.get_all_by_label("Remove").next().unwrap().click();
        app.run_until_idle();
    }
    assert!(app.shows("No feet were found"));

    app.harness.get_by_role_and_label(Role::Button, "Toe.L").click();
    app.run_until_idle();
    app.click("Add the selected bone");
    assert_eq!(app.window().open.views.sole.choices.subject.feet, [FootChoice::new("Toe.L", "Toe.L")]);
    assert!(app.shows("Kept points"));
}

#[test]
fn a_palette_that_is_too_small_is_explained_and_can_be_mended() {
    let mut app = App::start();
    app.click("Sections");

    app.set_slider("Palette (auto)", 3.0);
    assert!(app.shows("The smallest palette that works is"));

    app.click("Limit to 1 influence");
    app.click("Table of sections");
    app.click("■ 0 Body");
    assert!(app.shows("Palette: 0"));
    assert!(app.shows("That moves"));
}

#[test]
fn no_palette_widens_the_panel() {
    let left_edge = |app: &App| app.harness.get_by_label("Export GLB…").rect().left();
    let mut app = App::start();
    app.click("Sections");
    let edge_before = left_edge(&app);

    app.set_slider("Palette (auto)", 256.0);
    app.harness.run_steps(20);

    assert_eq!(left_edge(&app), edge_before);
}

#[test]
fn the_outliner_isolates_and_the_rig_view_shows_the_bind_pose() {
    let mut app = App::start();
    app.click("Rig");

    app.click("Skirt");
    app.click("Isolate");
    // The skirt is the last of the sample's four meshes.
    assert_eq!(app.window().open.selection.hidden_meshes, [true, true, true, false]);

    app.click("Pose");
    app.click("Bind pose");
    assert_eq!(app.window().open.timeline.motion, Motion::Bind);
}

#[test]
fn each_shading_of_the_rig_view_has_its_legend() {
    let mut app = App::start();
    app.click("Rig");

    app.click("Influences");
    assert!(app.shows("2 influences"));

    app.click("Weights");
    assert!(app.shows("select a bone to see its weights"));

    app.harness.get_by_role_and_label(Role::Button, "Toe.L").click();
    app.run_until_idle();
    assert!(app.shows("Weight of Toe.L"));
    assert!(app.shows("Position of Toe.L"));

    app.click("Dominant");
    assert!(app.shows("Toe.L (colours repeat)"));
}

#[test]
fn the_other_views_each_export_their_own_format() {
    // How a GLB file, a cloth map and an OBJ file begin.
    let first_bytes_by_tab = [("Sections", "glTF"), ("Cloth", "{\"format\":\"rigscope.cloth\""), ("Rig", "o ")];
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::start();
    app.show_small_skirt(folder.path());

    for (tab, first_bytes) in first_bytes_by_tab {
        let path = folder.path().join(tab);
        app.click(tab);
        app.export(&path);

        let exported = std::fs::read(&path).unwrap();
        assert!(exported.starts_with(first_bytes.as_bytes()), "{tab}");
    }
}
