//! An orbiting camera.
//!
//! A *point* as a unit is egui's unit of length on screen.

use std::f32::consts::FRAC_PI_2;

use egui::{Pos2, Rect};
use glam::camera::rh::proj::opengl;
use glam::{EulerRot, Mat3, Mat4, Quat, Vec3, Vec4};

use crate::geometry::Bounds;

/// In radians. It is narrow, so that a rig's proportions are little distorted.
const VERTICAL_FIELD: f32 = 30.0_f32.to_radians();
/// The clipping planes, in multiples of the distance to the target, so that they suit a rig of any size.
const NEAR_PLANE: f32 = 0.03;
const FAR_PLANE: f32 = 200.0;
/// In the same multiples: an orthographic view shows what lies this far before the target and behind it.
const ORTHOGRAPHIC_REACH: f32 = 40.0;

/// In radians: a new camera looks a little down.
const FIRST_PITCH: f32 = -0.24;
/// A fitted box has this much room, as a multiple of its size.
const FIT_MARGIN: f32 = 1.1;
/// A fit also backs off by this share of the box's half depth, since its near side looks larger.
const FIT_DEPTH_SHARE: f32 = 0.4;

const ORBIT_RADIANS_PER_POINT: f32 = 0.008;
/// In world units. Zooming stops here, to keep the projection finite.
const LEAST_DISTANCE: f32 = 1e-6;
const MOST_DISTANCE: f32 = 1e10;

/// What a view is about, and the side to see it from.
#[derive(Clone, Copy)]
pub(in crate::app) struct Focus {
    pub bounds: Bounds,
    /// A level direction, from the bounds toward the camera.
    pub seen_from: Vec3,
}

/// What a camera moves with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum Anchor {
    /// The view's own subject, such as a foot.
    Subject,
    Node(usize),
    /// The whole character, where a clip takes it somewhere.
    Body,
}

/// Where an anchor is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Followed {
    pub anchor: Anchor,
    pub position: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Projection {
    Perspective,
    Orthographic,
    /// What a view along an axis gets, unless a person has chosen the orthographic one for good.
    OrthographicUntilOrbited,
}

/// A half-line in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) struct Ray {
    pub origin: Vec3,
    /// It is not of unit length.
    pub direction: Vec3,
}

/// A camera that orbits a target, and looks at it along its own -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) struct Camera {
    pub target: Vec3,
    /// From the eye to the target, in world units. Both projections show the target's plane at the same size.
    pub distance: f32,
    /// In radians, round the world's Y.
    yaw: f32,
    /// In radians; negative looks down.
    pitch: f32,
    projection: Projection,
    /// Whether a person has chosen the direction of view.
    is_turned_by_hand: bool,
    pub anchor: Anchor,
    /// As of the last frame.
    followed: Option<Followed>,
}

/// Half the height of what is in sight, one unit ahead of the eye.
fn half_height_at_unit_distance() -> f32 {
    (VERTICAL_FIELD / 2.0).tan()
}

/// The yaw of a camera that lies in this direction from its target.
fn yaw_of(toward_eye: Vec3) -> f32 {
    toward_eye.x.atan2(toward_eye.z)
}

impl Camera {
    /// A camera that fits the focus in a viewport whose width over its height is `aspect`.
    pub fn framing(focus: Focus, aspect: f32) -> Self {
        let mut camera = Self {
            target: Vec3::ZERO,
            distance: 1.0,
            yaw: 0.0,
            pitch: FIRST_PITCH,
            projection: Projection::Perspective,
            is_turned_by_hand: false,
            anchor: Anchor::Subject,
            followed: None,
        };
        camera.frame_subject(focus, aspect);
        camera
    }

    /// Fits a view's subject, from its own side unless a person has turned the camera.
    pub fn frame_subject(&mut self, focus: Focus, aspect: f32) {
        if !self.is_turned_by_hand {
            self.yaw = yaw_of(focus.seen_from);
        }
        self.fit(focus.bounds, Anchor::Subject, aspect);
    }

    /// Moves so that `bounds` fills the viewport, and keeps the direction of view.
    pub fn fit(&mut self, bounds: Bounds, anchor: Anchor, aspect: f32) {
        let view_from_world = Mat3::from_quat(self.orientation().inverse());
        let half_size_in_view = view_from_world.abs() * bounds.size() / 2.0;
        let half_height = half_size_in_view.y.max(half_size_in_view.x / aspect);
        let mut distance = FIT_MARGIN * half_height / half_height_at_unit_distance();
        if !self.is_orthographic() {
            distance += FIT_DEPTH_SHARE * half_size_in_view.z;
        }

        self.target = bounds.centre();
        // Empty bounds, or those of one point, give no distance.
        self.distance = if distance.is_normal() { distance } else { 1.0 };
        self.anchor = anchor;
        self.followed = None;
    }

    /// Moves the camera as far as its anchor has moved since the last call. `None` stops following.
    pub(super) fn follow(&mut self, followed: Option<Followed>) {
        if let Some(now) = followed
            && let Some(before) = self.followed
            && now.anchor == before.anchor
        {
            self.target += now.position - before.position;
        }
        self.followed = followed;
    }

    /// Looks along a level or an upright axis, orthographically. From above the character, which faces `forward`,
    /// points down the screen, and from below it points up.
    pub fn look_from(&mut self, toward_eye: Vec3, forward: Vec3) {
        self.is_turned_by_hand = true;
        let is_upright = toward_eye.y != 0.0;
        self.yaw = yaw_of(if is_upright { forward } else { toward_eye });
        self.pitch = if is_upright { -FRAC_PI_2 * toward_eye.y.signum() } else { 0.0 };
        if self.projection == Projection::Perspective {
            self.projection = Projection::OrthographicUntilOrbited;
        }
    }

    pub fn looks_from(&self, toward_eye: Vec3) -> bool {
        self.backward().abs_diff_eq(toward_eye, 1e-3)
    }

    pub fn is_orthographic(&self) -> bool {
        self.projection != Projection::Perspective
    }

    pub fn toggle_projection(&mut self) {
        self.projection = if self.is_orthographic() { Projection::Perspective } else { Projection::Orthographic };
    }

    /// The rotation from the camera's space to the world's.
    pub fn orientation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    /// The unit direction from the target to the eye.
    pub fn backward(&self) -> Vec3 {
        self.orientation() * Vec3::Z
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.backward() * self.distance
    }

    /// The eye as a homogeneous point, which an orthographic view has at infinity. For either projection,
    /// `xyz - w * point` leads from a point toward the eye, and is about as long as the camera's distance.
    pub fn homogeneous_eye(&self) -> Vec4 {
        if self.is_orthographic() { (self.backward() * self.distance).extend(0.0) } else { self.eye().extend(1.0) }
    }

    /// In the target's plane. An orthographic view has this scale at every depth.
    pub fn units_per_point(&self, viewport: Rect) -> f32 {
        2.0 * self.distance * half_height_at_unit_distance() / viewport.height()
    }

    pub fn clip_from_world(&self, viewport: Rect) -> Mat4 {
        let clip_from_view = if self.is_orthographic() {
            let half = viewport.size() * self.units_per_point(viewport) / 2.0;
            let reach = ORTHOGRAPHIC_REACH * self.distance;
            opengl::orthographic(-half.x, half.x, -half.y, half.y, self.distance - reach, self.distance + reach)
        } else {
            let near = NEAR_PLANE * self.distance;
            let far = FAR_PLANE * self.distance;
            opengl::perspective(VERTICAL_FIELD, viewport.aspect_ratio(), near, far)
        };
        let world_from_view = Mat4::from_rotation_translation(self.orientation(), self.eye());
        clip_from_view * world_from_view.inverse()
    }

    /// A function that gives a world point's place on screen, unless it is behind the camera.
    pub fn projector(&self, viewport: Rect) -> impl Fn(Vec3) -> Option<Pos2> + use<> {
        let clip_from_world = self.clip_from_world(viewport);
        move |point| {
            let clip = clip_from_world * point.extend(1.0);
            let is_ahead = clip.w > 0.0;
            // From -1 to 1 across the viewport. The screen's y runs down.
            let from_centre = egui::vec2(clip.x, -clip.y) / clip.w;
            is_ahead.then(|| viewport.center() + from_centre * viewport.size() / 2.0)
        }
    }

    /// The ray into the scene through a place on screen.
    pub fn ray_through(&self, viewport: Rect, on_screen: Pos2) -> Ray {
        let offset = (on_screen - viewport.center()) * self.units_per_point(viewport);
        let sideways = self.orientation() * Vec3::new(offset.x, -offset.y, 0.0);
        let backward = self.backward();
        if self.is_orthographic() {
            let origin = self.target + sideways + backward * ORTHOGRAPHIC_REACH * self.distance;
            Ray { origin, direction: -backward }
        } else {
            Ray { origin: self.eye(), direction: sideways / self.distance - backward }
        }
    }

    /// Turns round the target, by a drag in points.
    pub fn orbit(&mut self, drag: egui::Vec2) {
        if drag == egui::Vec2::ZERO {
            return;
        }
        self.is_turned_by_hand = true;
        self.yaw -= ORBIT_RADIANS_PER_POINT * drag.x;
        self.pitch = (self.pitch - ORBIT_RADIANS_PER_POINT * drag.y).clamp(-FRAC_PI_2, FRAC_PI_2);
        if self.projection == Projection::OrthographicUntilOrbited {
            self.projection = Projection::Perspective;
        }
    }

    /// Slides the camera sideways, so that anything at the target's distance stays under the pointer.
    pub fn pan(&mut self, drag: egui::Vec2, viewport: Rect) {
        self.target += self.orientation() * Vec3::new(-drag.x, drag.y, 0.0) * self.units_per_point(viewport);
    }

    /// Magnifies by `factor` round the place where `ray` is as deep as `at_depth_of`. That place stays put on screen.
    pub fn zoom(&mut self, factor: f32, ray: Ray, at_depth_of: Vec3) {
        let backward = self.backward();
        let along_ray = (at_depth_of - ray.origin).dot(backward) / ray.direction.dot(backward);
        let pivot = ray.origin + ray.direction * along_ray;

        let distance = (self.distance / factor).clamp(LEAST_DISTANCE, MOST_DISTANCE);
        self.target = pivot.lerp(self.target, distance / self.distance);
        self.distance = distance;
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    const VIEWPORT: Rect = Rect { min: pos2(100.0, 50.0), max: pos2(900.0, 650.0) };

    /// One of each projection.
    fn cameras() -> [Camera; 2] {
        let bounds = Bounds { min: Vec3::new(-0.5, 0.0, -0.2), max: Vec3::new(0.5, 2.0, 0.2) };
        let perspective = Camera::framing(Focus { bounds, seen_from: Vec3::new(0.6, 0.0, 1.0) }, 1.3);
        let mut orthographic = perspective;
        orthographic.toggle_projection();
        [perspective, orthographic]
    }

    #[test]
    fn the_ray_through_a_points_place_on_screen_meets_the_point() {
        let point = Vec3::new(0.4, 1.7, -0.3);
        for camera in cameras() {
            let ray = camera.ray_through(VIEWPORT, camera.projector(VIEWPORT)(point).unwrap());

            assert!((point - ray.origin).reject_from(ray.direction).length() < 1e-3);
        }
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer_in_place() {
        let point = Vec3::new(0.4, 1.7, -0.3);
        for mut camera in cameras() {
            let distance_before = camera.distance;
            let on_screen = camera.projector(VIEWPORT)(point).unwrap();

            camera.zoom(4.0, camera.ray_through(VIEWPORT, on_screen), point);

            assert_eq!(camera.distance, distance_before / 4.0);
            assert!(camera.projector(VIEWPORT)(point).unwrap().distance(on_screen) < 0.2);
        }
    }

    #[test]
    fn a_view_along_an_axis_has_one_scale_at_every_depth_until_it_is_orbited() {
        let [mut camera, _] = cameras();
        camera.look_from(Vec3::Z, Vec3::Z);

        let project = camera.projector(VIEWPORT);
        for z in [-3.0, 0.0, 3.0] {
            let span = project(Vec3::new(0.5, 0.0, z)).unwrap() - project(Vec3::new(0.0, 0.0, z)).unwrap();
            assert!((span * camera.units_per_point(VIEWPORT) - vec2(0.5, 0.0)).length() < 1e-4);
        }

        camera.orbit(vec2(5.0, 0.0));
        assert!(!camera.is_orthographic());
    }

    #[test]
    fn from_below_the_toes_point_up_the_screen() {
        let [mut camera, _] = cameras();
        camera.look_from(Vec3::NEG_Y, Vec3::X);

        assert!(camera.looks_from(Vec3::NEG_Y));
        assert!((camera.orientation() * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    }
}
