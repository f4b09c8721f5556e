//! Distance to a line segment.

use glam::Vec3;

pub(crate) fn distance_to_segment(point: Vec3, [from, to]: [Vec3; 2]) -> f32 {
    let length_squared = from.distance_squared(to).max(f32::MIN_POSITIVE);
    let share_along = (point - from).dot(to - from) / length_squared;
    let nearest = from.lerp(to, share_along.clamp(0.0, 1.0));
    point.distance(nearest)
}
