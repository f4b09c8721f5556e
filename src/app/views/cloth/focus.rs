//! What the camera frames in the Cloth view.

use glam::Vec3;

use super::results::ShownFrame;
use crate::app::context::Context;
use crate::app::viewport::camera::Focus;
use crate::app::views::view::whole_rig;
use crate::geometry::Bounds;
use crate::rig::drawn_bounds;

/// How far round a picked vertex is framed, as a share of the garment's diagonal.
const VERTEX_MARGIN: f32 = 0.06;
/// A garment is behind the body when its centre is behind the body's by over this share of the garment's depth.
const BEHIND_SHARE_OF_DEPTH: f32 = 0.3;

fn bounds_of(shown: &ShownFrame) -> Bounds {
    let vertices = shown.binding.study().garment().render().drawn_vertices();
    Bounds::of(vertices.map(|vertex| shown.positions[vertex]))
}

pub(super) fn on_garment(cx: &Context, shown: &ShownFrame) -> Focus {
    let bounds = bounds_of(shown);
    let whole = whole_rig(cx);
    if bounds.is_empty() {
        return whole;
    }

    // A cape is seen from behind.
    let seen_from = if is_behind_the_body(cx, shown, bounds) { -whole.seen_from } else { whole.seen_from };
    Focus { bounds, seen_from }
}

/// Frames a vertex from outside and to one side, so that its offset along the normal can be seen.
pub(super) fn on_vertex(shown: &ShownFrame, vertex: usize) -> Option<Focus> {
    let position = *shown.positions.get(vertex)?;
    let normal = shown.normals[vertex];
    let margin = VERTEX_MARGIN * bounds_of(shown).size().length();
    let bounds = Bounds { min: position - margin, max: position + margin };
    Some(Focus { bounds, seen_from: normal + Vec3::Y.cross(normal) })
}

/// Whether the garment hangs behind the rig's skinned meshes, as a cape does.
fn is_behind_the_body(cx: &Context, shown: &ShownFrame, garment: Bounds) -> bool {
    let skinned_meshes = cx.rig.meshes.iter().filter(|mesh| mesh.skinned);
    let body = drawn_bounds(skinned_meshes, &shown.pose);

    let forward = cx.document.forward;
    let distance_behind = (body.centre() - garment.centre()).dot(forward);
    let depth = garment.size().dot(forward.abs());
    distance_behind > BEHIND_SHARE_OF_DEPTH * depth
}
