//! The pointer in the 3D view, as a view's tools need it.

use egui::{PointerButton, Pos2, Rect, Response, Ui};
use glam::Vec3;

use super::camera::{Camera, Ray};

/// How far along a line on screen its nearest point to `place` is, from 0 to 1.
pub(in crate::app) fn share_along([start, end]: [Pos2; 2], place: Pos2) -> f32 {
    let along = end - start;
    ((place - start).dot(along) / along.length_sq().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

pub(in crate::app) struct Pointer {
    /// Where it is, if it is over the 3D view or dragging from there.
    pub position: Option<Pos2>,
    /// Where the present press began.
    pub pressed_at: Option<Pos2>,
    /// Whether the primary button went down in the 3D view, and is still down.
    pub is_down: bool,
    /// Whether it has just been clicked there.
    pub is_clicked: bool,
    camera: Camera,
    viewport: Rect,
}

impl Pointer {
    pub(super) fn new(ui: &Ui, viewport: &Response, camera: Camera) -> Self {
        let is_primary_down = ui.input(|input| input.pointer.button_down(PointerButton::Primary));
        let is_steering = ui.input(|input| input.modifiers.any());
        Self {
            position: viewport.interact_pointer_pos().or(viewport.hover_pos()),
            pressed_at: ui.input(|input| input.pointer.press_origin()),
            is_down: viewport.is_pointer_button_down_on() && is_primary_down && !is_steering,
            is_clicked: viewport.clicked(),
            camera,
            viewport: viewport.rect,
        }
    }

    /// The ray into the scene through a place on screen.
    pub fn ray_through(&self, on_screen: Pos2) -> Ray {
        self.camera.ray_through(self.viewport, on_screen)
    }

    /// A function that gives a world point's place on screen, unless it is behind the camera.
    pub fn projector(&self) -> impl Fn(Vec3) -> Option<Pos2> + use<> {
        self.camera.projector(self.viewport)
    }
}
