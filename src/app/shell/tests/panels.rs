//! The outliner, the command palette, the welcome, and what the window remembers of its look.

use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;

use super::app::App;
use crate::app::commands::{self, Command};
use crate::app::navigation::Navigation;
use crate::app::selection::Item;
use crate::app::view_kind::ViewKind;

fn lists(app: &App, name: &str) -> bool {
    app.harness.query_by_role_and_label(Role::Button, name).is_some()
}

fn selected_name(app: &App) -> String {
    let open = &app.window().open;
    open.document.file.rig().skeleton.label(open.selection.bone().unwrap())
}

#[test]
fn the_outliner_reveals_a_selection_and_follows_the_arrow_keys() {
    let mut app = App::start();
    app.click("Rig");
    assert!(lists(&app, "Hand.L") && !lists(&app, "Index2.L"));

    let finger = app.window().open.document.file.rig().skeleton.find("Index2.L").unwrap();
    app.window_mut().open.selection.selected = Some(Item::Bone(finger));
    app.run_until_idle();
    assert!(lists(&app, "Index2.L"));

    app.press(Key::ArrowDown);
    assert_eq!(selected_name(&app), "Index3.L");

    app.harness.hover_at(app.rect_of("Show Body").center());
    app.press(Key::ArrowLeft);
    assert_eq!(selected_name(&app), "Index2.L");
    app.press(Key::ArrowLeft);
    assert!(!lists(&app, "Index3.L"));
    app.press(Key::ArrowRight);
    assert!(lists(&app, "Index3.L"));
    assert_eq!(app.window().open.timeline.seconds, 0.0, "the timeline did not get those keys");

    app.click("Fold Spine");
    assert!(!lists(&app, "Head") && lists(&app, "Foot.L"));
}

#[test]
fn no_two_commands_share_a_label_or_a_shortcut() {
    let entries: Vec<_> = commands::all().collect();
    for (index, entry) in entries.iter().enumerate() {
        for other in &entries[..index] {
            assert_ne!(entry.label, other.label);
            assert!(entry.shortcut.is_none() || entry.shortcut != other.shortcut, "{}", entry.label);
        }
    }
}

#[test]
fn the_palette_finds_a_command_by_its_name_or_by_what_it_does() {
    let mut app = App::start();

    for (words, navigation) in [("maya", Navigation::Maya), ("two fingers", Navigation::Trackpad)] {
        app.command(Command::OpenPalette);
        app.type_text(words);
        app.press(Key::Enter);

        assert_eq!(app.window().viewport.switches.navigation, navigation);
        assert!(!app.window().palette.is_open());
    }
}

#[test]
fn every_view_says_what_it_shows() {
    let mut app = App::start();
    let folder = tempfile::tempdir().unwrap();
    app.show_small_skirt(folder.path());

    for view in ViewKind::ALL {
        app.command(Command::ShowView(view));
        let picture = app.window_mut().open.views.get_mut(view).guide().picture;
        assert!(!app.shows(picture));

        app.click("What am I looking at?");
        assert!(app.shows(picture));
        app.press(Key::Escape);
    }
}

#[test]
fn a_slider_in_a_fold_keeps_its_place_and_its_drag_while_the_verdict_changes() {
    let slider = |app: &App| app.harness.get_by_role_and_label(Role::Slider, "Points").rect();
    let mut app = App::start();
    app.click("Settings and targets");
    let rail = slider(&app);

    app.harness.drag_at(rail.left_center() + vec2(8.0, 0.0));
    for share in [0.5, 0.9, 0.95, 1.2] {
        app.harness.hover_at(rail.lerp_inside(vec2(share, 0.5)));
        app.run_until_idle();
    }

    assert!(app.shows("meet your targets"));
    assert_eq!(slider(&app), rail);
    assert_eq!(app.window().open.views.sole.choices.targets.points, 4096);
}

#[test]
fn sizes_folds_and_habits_are_remembered_until_the_layout_is_reset() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("settings.json");
    let mut app = App::start_with_settings(settings.clone());
    app.harness.set_size(vec2(1300.0, 1000.0));
    app.run_until_idle();
    let edge = app.rect_of("3D view").left_center();

    app.drag_with(PointerButton::Primary, Modifiers::NONE, [edge - vec2(2.0, 0.0), edge + vec2(80.0, 0.0)]);
    app.click("Figures by foot");
    app.command(Command::Navigate(Navigation::Blender));
    app.command(Command::ToggleShadowAndSmoothing);
    drop(app);

    let mut app = App::start_with_settings(settings);
    let size = app.window().store.settings.window.size.unwrap();
    assert_eq!([size.width, size.height], [1300.0, 1000.0]);
    assert!((app.rect_of("3D view").left() - (edge.x + 80.0)).abs() < 2.0);
    assert!(app.shows("Hull vertices"));
    assert_eq!(app.window().viewport.switches.navigation, Navigation::Blender);
    assert!(app.window().viewport.switches.is_plain);

    app.command(Command::ResetLayout);
    app.harness.run_steps(10);
    assert_eq!(app.rect_of("3D view").left(), edge.x);
    assert!(!app.shows("Hull vertices"));
}

#[test]
fn the_welcome_shows_once_and_a_picture_opens_its_view() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let mut app = App::start_with_settings(folder.path().join("settings.json"));
        let ctx = app.harness.ctx.clone();
        app.window_mut().welcome_if_wanted(&ctx);
        app.run_until_idle();
        app
    };

    let mut app = start();
    app.click("Open the Sections view");
    assert_eq!(app.window().active_view, ViewKind::Sections);
    assert!(!app.shows("Try the sample"));
    drop(app);

    assert!(!start().shows("Try the sample"));
}
