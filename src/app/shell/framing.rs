//! Pointing a view's camera: at the selection, at the whole rig, or at the view's subject, such as a foot.

use crate::app::context::Context;
use crate::app::navigation::Side;
use crate::app::selection::Item;
use crate::app::viewport::camera::{Anchor, Camera, Focus};
use crate::app::views::{View, whole_rig};
use crate::rig::inspect::bone_bounds;
use crate::rig::{Pose, drawn_bounds};

/// A framed selection takes in at least this share of the rig's longest side, to show where it is.
const LEAST_FRAMED_SHARE: f32 = 0.1;

/// What a camera is asked to do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Framing {
    /// With nothing selected, it frames the subject.
    Selection,
    Subject,
    WholeRig,
    /// Asked again, it goes round to the opposite side.
    From(Side),
    OtherProjection,
}

impl Framing {
    /// A view that has no subject yet gets the whole rig.
    pub fn apply(self, camera: &mut Camera, view: &dyn View, cx: &Context, aspect_ratio: f32) {
        match self {
            Self::Selection => match (view.picked_focus(), cx.selection.selected) {
                (Some(picked), _) => camera.frame_subject(picked, aspect_ratio),
                (None, Some(item)) => frame_item(camera, cx, &view.scene(cx).pose, item, aspect_ratio),
                (None, None) => Self::Subject.apply(camera, view, cx, aspect_ratio),
            },
            Self::Subject => {
                let subject = view.subject(cx).unwrap_or_else(|| whole_rig(cx));
                camera.frame_subject(subject, aspect_ratio);
            }
            Self::WholeRig => camera.fit(whole_rig(cx).bounds, Anchor::Body, aspect_ratio),
            Self::From(side) => {
                let toward_eye = side.toward_eye(cx.document.forward);
                let is_there = camera.looks_from(toward_eye);
                camera.look_from(if is_there { -toward_eye } else { toward_eye }, cx.document.forward);
                if side == Side::Below && !is_there {
                    Self::Subject.apply(camera, view, cx, aspect_ratio);
                }
            }
            Self::OtherProjection => camera.toggle_projection(),
        }
    }
}

fn frame_item(camera: &mut Camera, cx: &Context, pose: &Pose, item: Item, aspect_ratio: f32) {
    let (bounds, anchor) = match item {
        Item::Bone(bone) => (bone_bounds(cx.rig, pose, bone), Anchor::Node(bone)),
        Item::Mesh(mesh) => (drawn_bounds([&cx.rig.meshes[mesh]], pose), Anchor::Body),
    };
    camera.fit(bounds.at_least(LEAST_FRAMED_SHARE * cx.rig.longest_side()), anchor, aspect_ratio);
}

/// A camera on the rest pose from the front, for a view that does not know its subject yet.
pub(super) fn temporary_camera(cx: &Context, aspect_ratio: f32) -> Camera {
    let rig_at_rest = Focus { bounds: cx.rig.rest_bounds(), seen_from: cx.document.forward };
    Camera::framing(rig_at_rest, aspect_ratio)
}
