//! Rotations that line directions up, and scales seen along other axes.

use glam::{Mat3, Quat, Vec3};

/// `turn`, followed by the least swing that makes it take `from` to `to`. A direction of no length changes nothing.
pub(super) fn swung(turn: Mat3, from: Vec3, to: Vec3) -> Mat3 {
    match ((turn * from).try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => Mat3::from_quat(Quat::from_rotation_arc(from, to)) * turn,
        _ => turn,
    }
}

/// `turn`, followed by the twist about `axis` that brings `from` nearest to `to`.
pub(super) fn twisted(turn: Mat3, axis: Vec3, from: Vec3, to: Vec3) -> Mat3 {
    let Some(axis) = axis.try_normalize() else { return turn };
    let from = (turn * from).reject_from_normalized(axis);
    let to = to.reject_from_normalized(axis);
    Mat3::from_axis_angle(axis, from.cross(to).dot(axis).atan2(from.dot(to))) * turn
}

const AXES: [Vec3; 6] = [Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];

/// The world axis that is nearest to a direction.
pub(super) fn nearest_axis(direction: Vec3) -> Vec3 {
    AXES.into_iter().fold(Vec3::Y, |best, axis| if axis.dot(direction) > best.dot(direction) { axis } else { best })
}

/// The 24 rotations that take axes to axes. The identity is first, and then the others that keep Y up.
pub(super) fn quarter_turns() -> Vec<Mat3> {
    let mut turns = Vec::new();
    for y in AXES {
        for x in AXES.into_iter().filter(|x| x.dot(y) == 0.0) {
            turns.push(Mat3::from_cols(x, y, x.cross(y)));
        }
    }
    turns
}

/// A scale along one node's axes, as a scale along another's. It is exact if the scale is even, or each axis lies along
/// one of the other's. A scale that is no number, as from a rest scale of zero, changes nothing.
pub(super) fn scale_in_axes(scale: Vec3, own_from_other: Mat3) -> Vec3 {
    if !scale.is_finite() || scale == Vec3::ONE {
        return Vec3::ONE;
    }
    let along = |axis: Vec3| (axis * axis).dot(scale);
    Vec3::new(along(own_from_other.x_axis), along(own_from_other.y_axis), along(own_from_other.z_axis))
}
