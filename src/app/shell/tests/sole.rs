//! The Sole view's verdicts, its clip table and its ground, on the sample.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

use super::app::App;
use crate::Progress;
use crate::app::timeline::Motion;
use crate::app::ui::widgets::fixed_decimals;
use crate::formats::{LoadSettings, RigFile};
use crate::sole::{Method, SoleSettings, SoleStudy, Subject};

#[test]
fn the_cards_follow_the_targets_and_the_advice_can_be_taken() {
    let mut app = App::start();
    assert!(app.shows("over 128") && app.shows("within 2 mm"));
    assert!(app.shows("points is over your target of 128"));

    app.click("Settings and targets");
    app.set_slider("Points", 2000.0);
    assert!(app.shows("within 2,000") && app.shows("meet your targets"));

    app.set_slider("Points", 128.0);
    app.click("Use fitted");
    assert_eq!(app.window().open.views.sole.choices.settings.method, Method::Fitted);
    assert!(app.shows("meet your targets"));
}

#[test]
fn the_clip_table_sorts_and_a_click_goes_to_the_worst_frame() {
    let file = RigFile::sample(&LoadSettings::default()).unwrap();
    let study =
        SoleStudy::run(file.rig(), &Subject::default(), &SoleSettings::default(), &Progress::default()).unwrap();
    let worst = study.clip_figures().into_iter().max_by(|a, b| a.slide.mm.total_cmp(&b.slide.mm)).unwrap();
    let top_of = |app: &App, text: &str| app.harness.get_by_role_and_label(Role::Label, text).rect().top();
    let mut app = App::start();
    assert!(top_of(&app, &worst.name) > top_of(&app, "Idle"));

    app.click("Slide");
    assert!(top_of(&app, &worst.name) < top_of(&app, "Idle"));

    app.click(&format!("⚠ {}", fixed_decimals(worst.slide.mm, 1)));
    let timeline = &app.window().open.timeline;
    assert_eq!(timeline.motion, Motion::Clip(worst.clip));
    assert_eq!(timeline.seconds, worst.slide.seconds);
}

#[test]
fn a_floor_that_is_set_changes_the_sinks_and_stairs_are_stood_on() {
    let mut app = App::start();
    app.click("Ground and ankle");

    app.click("Set the floor");
    app.set_slider("Floor", 44.0);
    assert!(app.shows("⚠ 44.0"));

    app.click("Stairs");
    assert!(app.shows("Remaining gap"));
}
