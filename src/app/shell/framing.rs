//! Pointing a view's camera at the whole rig, or at the view's subject: the part that it studies, such as a foot.

use crate::app::context::Context;
use crate::app::viewport::camera::{Camera, Focus};
use crate::app::views::{View, whole_rig};

/// What a camera is asked to fit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Framing {
    Subject,
    WholeRig,
}

impl Framing {
    /// Fits the camera without turning it. A view that has no subject yet gets the whole rig.
    pub fn apply(self, camera: &mut Camera, view: &dyn View, cx: &Context, aspect_ratio: f32) {
        let subject = match self {
            Self::Subject => view.subject(cx).unwrap_or_else(|| whole_rig(cx)),
            Self::WholeRig => whole_rig(cx),
        };
        camera.fit(subject.bounds, aspect_ratio);
    }
}

/// A camera on the rest pose from the front, for a view that does not know its subject yet.
pub(super) fn temporary_camera(cx: &Context, aspect_ratio: f32) -> Camera {
    let rig_at_rest = Focus { bounds: cx.rig.rest_bounds(), seen_from: cx.document.forward };
    Camera::framing(rig_at_rest, aspect_ratio)
}
