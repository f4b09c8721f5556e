//! The camera, what is under the pointer, and the heat maps' scales, on the sample.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;

use super::app::App;
use crate::app::commands::Command;
use crate::app::navigation::Navigation;
use crate::app::selection::Item;
use crate::app::viewport::camera::Camera;

const VIEW: &str = "3D view";

fn rig_view() -> App {
    let mut app = App::start();
    app.click("Rig");
    app
}

fn camera(app: &App) -> Camera {
    app.window().open.cameras[&app.window().active_view]
}

fn node(app: &App, name: &str) -> usize {
    app.window().open.document.file.rig().skeleton.find(name).unwrap()
}

fn position(app: &App, name: &str) -> Vec3 {
    app.window().open.timeline.pose().position(node(app, name))
}

fn on_screen(app: &App, point: Vec3) -> Pos2 {
    camera(app).projector(app.rect_of(VIEW))(point).unwrap()
}

#[derive(Debug, PartialEq)]
enum Moved {
    Not,
    Orbited,
    Panned,
    Zoomed,
}

fn how_it_moves(app: &mut App, action: impl FnOnce(&mut App, Pos2)) -> Moved {
    let before = camera(app);
    action(app, app.rect_of(VIEW).center() + vec2(-250.0, 200.0));
    let after = camera(app);
    if after.backward() != before.backward() {
        Moved::Orbited
    } else if after.distance != before.distance {
        Moved::Zoomed
    } else if after.target != before.target {
        Moved::Panned
    } else {
        Moved::Not
    }
}

#[test]
fn each_mouse_habit_moves_the_camera_as_its_program_does() {
    use PointerButton::{Middle, Primary, Secondary};
    let mut app = rig_view();

    for (navigation, button, keys, expected) in [
        (Navigation::Simple, Primary, Modifiers::NONE, Moved::Orbited),
        (Navigation::Simple, Secondary, Modifiers::NONE, Moved::Panned),
        (Navigation::Blender, Primary, Modifiers::NONE, Moved::Not),
        (Navigation::Blender, Middle, Modifiers::NONE, Moved::Orbited),
        (Navigation::Blender, Middle, Modifiers::SHIFT, Moved::Panned),
        (Navigation::Blender, Middle, Modifiers::CTRL, Moved::Zoomed),
        (Navigation::Maya, Middle, Modifiers::NONE, Moved::Not),
        (Navigation::Maya, Primary, Modifiers::ALT, Moved::Orbited),
        (Navigation::Maya, Middle, Modifiers::ALT, Moved::Panned),
        (Navigation::Maya, Secondary, Modifiers::ALT, Moved::Zoomed),
    ] {
        app.command(Command::Navigate(navigation));
        let moved = how_it_moves(&mut app, |app, from| app.drag_with(button, keys, [from, from + vec2(40.0, 0.0)]));
        assert_eq!(moved, expected, "{navigation:?}, {button:?}, {keys:?}");
    }

    for (navigation, keys, expected) in [
        (Navigation::Simple, Modifiers::NONE, Moved::Zoomed),
        (Navigation::Trackpad, Modifiers::NONE, Moved::Orbited),
        (Navigation::Trackpad, Modifiers::SHIFT, Moved::Panned),
        (Navigation::Trackpad, Modifiers::COMMAND, Moved::Zoomed),
    ] {
        app.command(Command::Navigate(navigation));
        let moved = how_it_moves(&mut app, |app, at| app.scroll_at(at, vec2(0.0, 6.0), keys));
        assert_eq!(moved, expected, "{navigation:?}, {keys:?}");
    }
}

#[test]
fn the_wheel_zooms_toward_the_pointer() {
    let mut app = rig_view();
    app.press(Key::B);
    let head = position(&app, "Head");
    let pointer = on_screen(&app, head);
    let distance_before = camera(&app).distance;

    app.scroll_at(pointer, vec2(0.0, 300.0), Modifiers::NONE);

    assert!(camera(&app).distance < distance_before / 2.0);
    assert!(on_screen(&app, head).distance(pointer) < 0.5);
}

#[test]
fn the_axes_look_along_themselves_and_the_scale_bar_is_true() {
    let mut app = rig_view();
    assert!(!app.shows("Scale bar"));

    app.click("Look from X");
    assert!(camera(&app).looks_from(Vec3::X));
    app.click("Look from X");
    assert!(camera(&app).looks_from(Vec3::NEG_X));

    let metre_in_points = on_screen(&app, Vec3::ZERO).distance(on_screen(&app, Vec3::Y));
    assert!((app.rect_of("Scale bar: 200 mm").width() - 0.2 * metre_in_points).abs() < 0.1);
}

#[test]
fn a_framed_bone_stays_put_as_it_swings_until_following_is_off() {
    let mut app = rig_view();
    app.window_mut().open.selection.selected = Some(Item::Bone(node(&app, "Foot.L")));
    let whole_distance = camera(&app).distance;
    app.press(Key::F);
    assert!(camera(&app).distance < whole_distance / 3.0);
    let framed_at = on_screen(&app, position(&app, "Foot.L"));
    assert!(app.rect_of(VIEW).contains(framed_at));

    app.window_mut().open.timeline.seek(0.6);
    app.run_until_idle();
    assert!(on_screen(&app, position(&app, "Foot.L")).distance(framed_at) < 0.5);

    app.press(Key::C);
    app.press(Key::Home);
    assert!(on_screen(&app, position(&app, "Foot.L")).distance(framed_at) > 100.0);
}

#[test]
fn the_skin_and_the_bones_under_the_pointer_are_named() {
    let mut app = rig_view();
    let mid_shin = position(&app, "Shin.L").midpoint(position(&app, "Foot.L"));

    app.harness.hover_at(on_screen(&app, mid_shin));
    app.run_until_idle();
    assert!(app.shows("Under the pointer: Shin.L, in Body"));

    app.command(Command::ToggleXRay);
    assert!(app.harness.query_by_label("Under the pointer: Shin.L").is_some());
}

#[test]
fn a_heat_scale_holds_while_a_slider_moves_until_it_is_rescaled() {
    let held_top = |app: &mut App| app.window_mut().open.heat_scales.held_top("error by tilt", None).unwrap();
    let mut app = App::start();
    let fine_top = held_top(&mut app);
    assert!(!app.shows("Rescale"));

    app.set_slider("Direction count", 12.0);
    assert_eq!(held_top(&mut app), fine_top);
    assert!(app.shows("≥") && app.shows("Rescale"));

    app.press(Key::R);
    assert!(held_top(&mut app) > 5.0 * fine_top);
    assert!(!app.shows("≥") && !app.shows("Rescale"));
}
