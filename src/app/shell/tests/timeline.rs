//! The ruler, the loop, the list of clips and the plots, on the sample.

use std::sync::Arc;

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::app::App;
use crate::app::commands::Command;
use crate::app::timeline::{Motion, Timeline};
use crate::app::ui::widgets::millimetres;
use crate::formats::{LoadSettings, RigFile};
use crate::rig::{Channel, Clip, Property};
use crate::sole::{SoleSettings, SoleStudy, Subject};

/// The sample's walk lasts 1.2 s.
const WALK_FRAMES: f32 = 36.0;

fn frame(app: &App) -> f32 {
    30.0 * app.window().open.timeline.seconds
}

fn on_ruler(app: &App, frame: f32) -> Pos2 {
    let ruler = app.rect_of("Ruler").shrink2(vec2(14.0, 0.0));
    ruler.lerp_inside(vec2(frame / WALK_FRAMES, 0.1))
}

#[test]
fn the_ruler_seeks_whole_frames_and_playback_keeps_to_the_loop() {
    let mut app = App::start();
    app.click("Rig");

    app.drag_with(PointerButton::Primary, Modifiers::NONE, [on_ruler(&app, 2.0), on_ruler(&app, 9.3)]);
    assert!((frame(&app) - 9.0).abs() < 1e-4);

    app.drag_with(PointerButton::Primary, Modifiers::SHIFT, [on_ruler(&app, 24.0), on_ruler(&app, 12.0)]);
    app.window_mut().open.timeline.play_or_pause();
    for _ in 0..20 {
        app.harness.step();
        assert!((11.999..24.001).contains(&frame(&app)), "frame {}", frame(&app));
    }

    app.press(Key::End);
    assert!((frame(&app) - 24.0).abs() < 1e-4);
    app.command(Command::LoopWholeClip);
    app.press(Key::End);
    assert!((frame(&app) - WALK_FRAMES).abs() < 1e-4);
}

#[test]
fn a_step_is_one_of_the_clips_own_frames() {
    let sample = RigFile::sample(&LoadSettings::default()).unwrap();
    let seconds: Vec<f32> = (0..10).map(|frame| frame as f32 / 24.0).collect();
    let clip = Clip::new("Film".into(), vec![Channel::linear(0, Property::Translation, seconds, vec![0.0; 30])]);
    let rig = crate::rig::Rig::new(sample.rig().skeleton.clone(), Vec::new(), vec![clip]);
    let mut timeline = Timeline::new(&Arc::new(rig));

    timeline.step(1.0);
    timeline.step(1.0);

    assert_eq!(timeline.seconds, 2.0 / 24.0);
}

#[test]
fn a_mark_goes_to_the_clips_worst_error() {
    let file = RigFile::sample(&LoadSettings::default()).unwrap();
    let study = SoleStudy::run(file.rig(), &Subject::default(), &SoleSettings::default(), &Default::default()).unwrap();
    let worst = study.clip_figures().into_iter().find(|clip| clip.name == "Walk").unwrap().error.unwrap();
    let mut app = App::start();

    app.harness.get_by_label_contains(&format!("Worst error: {}", millimetres(worst.mm))).click();
    app.run_until_idle();

    assert_eq!(app.window().open.timeline.seconds, worst.seconds);
}

#[test]
fn clips_are_found_by_name_and_stepped_through() {
    let motion = |app: &App| app.window().open.timeline.motion;
    let mut app = App::start();
    app.click("Rig");

    // The sample's clips are Idle, Walk and Run.
    app.press(Key::L);
    app.type_text("RU");
    app.press(Key::Enter);
    assert_eq!(motion(&app), Motion::Clip(2));

    app.press(Key::PageDown);
    assert_eq!(motion(&app), Motion::Clip(0));
    app.press(Key::PageUp);
    assert_eq!(motion(&app), Motion::Clip(2));

    app.click("Clip: Run");
    app.press(Key::ArrowUp);
    app.press(Key::Enter);
    assert_eq!(motion(&app), Motion::Clip(1));
    assert_eq!(app.window().open.selection.selected, None, "the list took the arrow key from the outliner");
}

#[test]
fn a_plot_fills_the_panel_zooms_and_gives_its_values() {
    const PLOT: &str = "Plot: Sole height";
    let seek_at_right_edge = |app: &mut App| {
        let place = app.rect_of(PLOT).lerp_inside(vec2(0.9, 0.5));
        app.drag_with(PointerButton::Primary, Modifiers::NONE, [place - vec2(20.0, 0.0), place]);
        frame(app)
    };
    let mut app = App::start();
    let narrow_width = app.rect_of(PLOT).width();

    app.click("Fill the panel with \"Sole height\"");
    assert!(app.rect_of(PLOT).width() > 4.0 * narrow_width);
    assert!(seek_at_right_edge(&mut app) > 30.0);

    app.scroll_at(app.rect_of(PLOT).lerp_inside(vec2(0.1, 0.5)), vec2(0.0, 300.0), Modifiers::NONE);
    assert!(app.shows("full-vertex: ") && app.shows("baked: "));
    assert!(seek_at_right_edge(&mut app) < 15.0);

    app.click("Show all of \"Sole height\"");
    assert!(seek_at_right_edge(&mut app) > 30.0);
    app.click("Show every plot");
    assert!((app.rect_of(PLOT).width() - narrow_width).abs() < 10.0);
}
