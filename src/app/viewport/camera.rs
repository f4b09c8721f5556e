//! An orbiting camera.

use egui::{Pos2, Rect};
use glam::{EulerRot, Mat4, Quat, Vec3};

use crate::geometry::Bounds;

const VERTICAL_FIELD: f32 = 30.0_f32.to_radians();

/// What a view is about, and the side to see it from.
#[derive(Clone, Copy)]
pub(in crate::app) struct Focus {
    pub bounds: Bounds,
    /// Level, from the focus toward the camera.
    pub seen_from: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) struct Camera {
    pub target: Vec3,
    pub distance: f32,
    yaw: f32,
    pitch: f32,
    /// Where the followed point was in the last frame.
    followed: Option<Vec3>,
}

impl Camera {
    pub fn framing(focus: Focus, aspect: f32) -> Self {
        let mut camera = Self {
            target: Vec3::ZERO,
            distance: 1.0,
            yaw: focus.seen_from.x.atan2(focus.seen_from.z),
            pitch: -0.2,
            followed: None,
        };
        camera.fit(focus.bounds, aspect);
        camera
    }

    /// Keeps the direction of view.
    pub fn fit(&mut self, bounds: Bounds, aspect: f32) {
        let in_view = glam::Mat3::from_quat(self.orientation().inverse()).abs() * bounds.size() / 2.0;
        let distance = 1.04 * in_view.y.max(in_view.x / aspect) / (VERTICAL_FIELD / 2.0).tan() + 0.4 * in_view.z;
        (self.target, self.distance, self.followed) =
            (bounds.centre(), if distance.is_normal() { distance } else { 1.0 }, None);
    }

    pub fn follow(&mut self, point: Option<Vec3>) {
        self.target += point.zip(self.followed).map_or(Vec3::ZERO, |(now, before)| now - before);
        self.followed = point;
    }

    pub fn orientation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.orientation() * Vec3::Z * self.distance
    }

    pub fn clip_from_world(&self, rect: Rect) -> Mat4 {
        let projection = glam::camera::rh::proj::opengl::perspective(
            VERTICAL_FIELD,
            rect.aspect_ratio(),
            0.03 * self.distance,
            200.0 * self.distance,
        );
        projection * Mat4::from_rotation_translation(self.orientation(), self.eye()).inverse()
    }

    /// Gives a point's place on screen, unless it is behind the camera.
    pub fn projector(&self, rect: Rect) -> impl Fn(Vec3) -> Option<Pos2> + use<> {
        let clip_from_world = self.clip_from_world(rect);
        move |point| {
            let clip = clip_from_world * point.extend(1.0);
            (clip.w > 0.0).then(|| rect.center() + egui::vec2(clip.x, -clip.y) / clip.w * rect.size() / 2.0)
        }
    }

    /// The direction from the eye through a place on screen.
    pub fn ray(&self, rect: Rect, at: Pos2) -> Vec3 {
        let offset = (at - rect.center()) / rect.height() * 2.0 * (VERTICAL_FIELD / 2.0).tan();
        self.orientation() * Vec3::new(offset.x, -offset.y, -1.0)
    }

    pub fn steer(&mut self, ui: &egui::Ui, response: &egui::Response) {
        let (drag, shift) = (response.drag_delta(), ui.input(|input| input.modifiers.shift));
        if response.dragged_by(egui::PointerButton::Primary) && !shift {
            self.yaw -= 0.008 * drag.x;
            self.pitch = (self.pitch - 0.008 * drag.y).clamp(-1.55, 1.55);
        } else {
            let units_per_point = 2.0 * self.distance * (VERTICAL_FIELD / 2.0).tan() / response.rect.height();
            self.target += self.orientation() * Vec3::new(-drag.x, drag.y, 0.0) * units_per_point;
        }
        if response.hovered() {
            let zoom = ui.input(|input| input.zoom_delta() * (0.003 * input.smooth_scroll_delta().y).exp());
            self.distance = (self.distance / zoom).clamp(1e-6, 1e10);
        }
    }
}

#[deprecated(note = "use Focus")]
pub(in crate::app) type Subject = Focus;
