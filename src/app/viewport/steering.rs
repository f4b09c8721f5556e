//! Turns the mouse and the trackpad into moves of the camera.

use egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Response, Ui, Vec2};
use glam::Vec3;

use super::camera::Camera;
use crate::app::navigation::Navigation;

/// The logarithm of the zoom, for each point scrolled or dragged.
const ZOOM_RATE_PER_POINT: f32 = 0.004;
/// One notch of a wheel counts as this many points.
const POINTS_PER_LINE: f32 = 40.0;
/// Fingers scroll farther than a hand drags, so they orbit by this share.
const SCROLLED_ORBIT_SHARE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Move {
    Orbit,
    Pan,
    Zoom,
}

/// What the pointer can do to the camera in this frame.
pub(super) struct Steering {
    pub navigation: Navigation,
    /// Whether the primary button, with no key held, works a tool of the view.
    pub has_tool: bool,
    /// The place on the rig that is under the pointer, which a zoom goes toward.
    pub hovered_position: Option<Vec3>,
}

impl Steering {
    pub fn steer(&self, ui: &Ui, viewport: &Response, camera: &mut Camera) {
        let modifiers = ui.input(|input| input.modifiers);
        for button in [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle] {
            if !viewport.dragged_by(button) {
                continue;
            }
            let drag = viewport.drag_delta();
            match self.move_of_drag(button, modifiers) {
                Some(Move::Orbit) => camera.orbit(drag),
                Some(Move::Pan) => camera.pan(drag, viewport.rect),
                Some(Move::Zoom) => {
                    let through_middle = camera.ray_through(viewport.rect, viewport.rect.center());
                    camera.zoom((ZOOM_RATE_PER_POINT * (drag.x - drag.y)).exp(), through_middle, camera.target);
                }
                None => {}
            }
        }

        let Some(pointer) = viewport.hover_pos() else { return };
        // egui turns a pinch, and a scroll with Ctrl held, into this.
        let mut zoom = ui.input(|input| input.zoom_delta());
        for scroll in scrolls(ui) {
            match self.move_of_scroll(&scroll) {
                Move::Orbit => camera.orbit(SCROLLED_ORBIT_SHARE * scroll.points),
                Move::Pan => camera.pan(scroll.points, viewport.rect),
                Move::Zoom => zoom *= (ZOOM_RATE_PER_POINT * scroll.points.y).exp(),
            }
        }
        if zoom != 1.0 {
            let at_depth_of = self.hovered_position.unwrap_or(camera.target);
            camera.zoom(zoom, camera.ray_through(viewport.rect, pointer), at_depth_of);
        }
    }

    fn move_of_drag(&self, button: PointerButton, modifiers: Modifiers) -> Option<Move> {
        if self.has_tool && modifiers.is_none() && button != PointerButton::Middle {
            return (button == PointerButton::Secondary).then_some(Move::Orbit);
        }
        match self.navigation {
            Navigation::Simple | Navigation::Trackpad => {
                Some(if button == PointerButton::Primary && !modifiers.shift { Move::Orbit } else { Move::Pan })
            }
            Navigation::Blender => blender_move(button, modifiers),
            Navigation::Maya => maya_move(button, modifiers),
        }
    }

    fn move_of_scroll(&self, scroll: &Scroll) -> Move {
        if !scroll.is_from_trackpad && self.navigation != Navigation::Trackpad {
            Move::Zoom
        } else if scroll.holds_shift {
            Move::Pan
        } else {
            Move::Orbit
        }
    }
}

/// Alt makes the primary button stand in for a middle one.
fn blender_move(button: PointerButton, modifiers: Modifiers) -> Option<Move> {
    let is_middle = button == PointerButton::Middle || (button == PointerButton::Primary && modifiers.alt);
    if !is_middle {
        None
    } else if modifiers.shift {
        Some(Move::Pan)
    } else if modifiers.ctrl {
        Some(Move::Zoom)
    } else {
        Some(Move::Orbit)
    }
}

fn maya_move(button: PointerButton, modifiers: Modifiers) -> Option<Move> {
    match button {
        _ if !modifiers.alt => None,
        PointerButton::Primary => Some(Move::Orbit),
        PointerButton::Middle => Some(Move::Pan),
        _ => Some(Move::Zoom),
    }
}

struct Scroll {
    points: Vec2,
    is_from_trackpad: bool,
    holds_shift: bool,
}

/// This frame's scrolls, as they came. egui's own sum of them loses their source, and turns Shift into sideways.
fn scrolls(ui: &Ui) -> Vec<Scroll> {
    let scroll_of = |event: &Event| {
        let &Event::MouseWheel { unit, delta, source, modifiers, .. } = event else { return None };
        let scroll = Scroll {
            points: if unit == MouseWheelUnit::Point { delta } else { delta * POINTS_PER_LINE },
            is_from_trackpad: matches!(source, MouseWheelSource::Trackpad | MouseWheelSource::Momentum),
            holds_shift: modifiers.shift,
        };
        let is_zoomed_by_egui = modifiers.ctrl || modifiers.command;
        (!is_zoomed_by_egui).then_some(scroll)
    };
    ui.input(|input| input.events.iter().filter_map(scroll_of).collect())
}
