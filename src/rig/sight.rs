//! Which side a part of a rig can be seen from.

use std::f32::consts::FRAC_PI_4;

use glam::{Quat, Vec3};

use super::{Mesh, Pose};
use crate::geometry::Bounds;
use crate::geometry::surface::area_vector;

/// The level direction to look at `part` from: `preferred`, or the nearest turn of it that has much less in the way.
pub(crate) fn clear_side<'a>(
    meshes: impl Iterator<Item = &'a Mesh>,
    pose: &Pose,
    part: Bounds,
    preferred: Vec3,
) -> Vec3 {
    /// In eighths of a turn, the nearest first.
    const TURNS: [f32; 8] = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, 4.0];
    /// No more of a mesh's triangles than this are looked at.
    const MOST_PROBES: usize = 4000;
    /// The camera looks down by about this much for each unit of distance.
    const RISE: f32 = 0.25;

    let size = part.size().length();
    let sides = TURNS.map(|eighths| Quat::from_rotation_y(FRAC_PI_4 * eighths) * preferred.normalize());
    let mut areas_in_the_way = [0.0; TURNS.len()];
    for mesh in meshes {
        let positions = mesh.posed_positions(pose);
        let stride = mesh.triangles.len().div_ceil(MOST_PROBES).max(1);
        for &corners in mesh.triangles.iter().step_by(stride) {
            let offset = corners.iter().map(|&corner| positions[corner as usize]).sum::<Vec3>() / 3.0 - part.centre();
            for (area, side) in areas_in_the_way.iter_mut().zip(sides) {
                let toward_eye = side.with_y(RISE).normalize();
                let is_between = (0.5 * size..2.5 * size).contains(&offset.dot(toward_eye));
                if is_between && offset.reject_from_normalized(toward_eye).length() < 0.4 * size {
                    *area += stride as f32 * area_vector(&positions, corners).length();
                }
            }
        }
    }

    let least = areas_in_the_way.into_iter().fold(f32::INFINITY, f32::min);
    let is_clear_enough = |&side: &usize| areas_in_the_way[side] <= least + 0.05 * size * size;
    sides[(0..sides.len()).find(is_clear_enough).unwrap_or(0)]
}
