//! Saving draws in the Sections view, and findings and turned bones in the Rig view, on the sample.

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use glam::Vec3;

use super::app::App;
use crate::Progress;
use crate::app::ui::widgets::millimetres;
use crate::formats::{LoadSettings, RigFile};
use crate::sections::{SectionSettings, SectionStudy};

/// What the library makes of the view's choices, with the file that it would export.
fn study_of(app: &App) -> (SectionStudy, Vec<u8>) {
    let sample = RigFile::sample(&LoadSettings::default()).unwrap();
    let choices = &app.window().open.views.sections.choices;
    let settings = SectionSettings { palette: choices.palette.unwrap(), influences: choices.influences };
    let study = SectionStudy::run_edited(sample.rig(), &settings, &choices.edits, &Progress::default()).unwrap();
    let (glb, _) = sample.sectioned_glb(study.skin()).unwrap();
    (study, glb)
}

#[test]
fn a_fit_shows_its_cost_before_it_is_taken_and_the_export_has_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.glb");
    let mut app = App::start();
    app.click("Sections");
    app.set_slider("Palette (auto)", 10.0);
    assert!(!app.shows("(auto)"));
    app.click("Merge, fold and limit");
    app.click("Merge");
    let (before, _) = study_of(&app);
    let wanted = before.skin().draw_count() - 1;

    app.click("Ways to save draws");
    app.click("Fit a number of draws");
    app.set_slider("Draws", wanted as f64);
    assert!(app.shows(&format!("⚠ over {wanted}")));
    app.click("Fit");

    let (after, expected_glb) = study_of(&app);
    assert!(after.skin().draw_count() <= wanted);
    assert!(app.shows(&format!("by at most {}", millimetres(after.cost().worst().mm))));
    assert!(app.shows("The present settings are the cheapest"));
    assert_eq!(app.window().open.views.sections.choices.palette, Some(10), "a chosen palette holds");
    app.export(&path);
    assert!(std::fs::read(&path).unwrap() == expected_glb);

    assert!(app.shows("After: as exported"));
    app.press(Key::X);
    assert!(app.shows("BEFORE"));
}

#[test]
fn taking_a_saving_saves_a_draw() {
    let mut app = App::start();
    app.click("Sections");
    app.set_slider("Palette (auto)", 10.0);
    let (before, _) = study_of(&app);
    app.click("Ways to save draws");

    app.harness.get_all_by_label("Take").nth(1).unwrap().click();
    app.run_until_idle();

    assert!(study_of(&app).0.skin().draw_count() < before.skin().draw_count());
}

#[test]
fn a_turned_bone_moves_its_children_in_the_rig_view_alone_until_it_is_reset() {
    let toe_position = |app: &App| {
        let toe = app.window().open.document.file.rig().skeleton.find("Toe.L").unwrap();
        app.window().open.timeline.pose().position(toe)
    };
    let mut app = App::start();
    app.click("Rig");
    app.harness.get_by_role_and_label(Role::Button, "Foot.L").click();
    app.run_until_idle();
    app.click("Pose");
    let unturned: Vec3 = toe_position(&app);

    app.harness
        .get_all_by_role(Role::SpinButton)
        .find(|node| node.value().is_some_and(|v| v.starts_with("X ")))
        .unwrap()
        .focus();
    app.run_until_idle();
    for _degree in 0..5 {
        app.press(Key::ArrowUp);
    }
    assert!(app.shows("1 bone turned by hand"));
    assert!(toe_position(&app).distance(unturned) > 0.001);

    app.click("Sections");
    assert_eq!(toe_position(&app), unturned);
    app.click("Rig");
    app.click("Reset");
    assert_eq!(toe_position(&app), unturned);
}

#[test]
fn hidden_meshes_can_be_left_out_and_the_export_opens_with_the_draws_that_it_has() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.glb");
    let mut app = App::start();
    app.click("Sections");
    app.set_slider("Palette (auto)", 64.0);

    app.click("Show Skirt");
    assert!(app.shows("still have 1 hidden mesh"));
    app.click("Leave out");
    assert!(!app.shows("hidden mesh"));
    app.export(&path);
    app.open(&path);

    let labels: Vec<&str> = app.window().open.document.file.rig().meshes.iter().map(|mesh| mesh.label()).collect();
    assert_eq!(labels, ["Body", "Shoe.L", "Shoe.R"]);
    assert!(app.shows("3 sections"));
}
