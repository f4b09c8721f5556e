//! The `directions` method: on each bone, the rigid points that are extreme along some direction of a
//! Fibonacci sphere in that bone's own space.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::foot_mesh::Kept;
use super::rigid::RigidPoints;
use crate::geometry::support::SupportTree;

/// Fewer directions than this are not worth another thread.
const LEAST_DIRECTIONS_PER_THREAD: usize = 256;

/// Keeps each bone's extreme points.
pub(super) fn reduce(rigid_points: &RigidPoints, direction_count: usize) -> Kept {
    let mut vertices = Vec::new();
    for bone in &rigid_points.bones {
        for point in extremes_in(&bone.local_tree, direction_count) {
            vertices.push(bone.vertices[point]);
        }
    }
    Kept::rigid(vertices)
}

/// The indices, ascending, of the points that are extreme along at least one of `directions`
/// directions on a Fibonacci sphere. Of equally extreme points, the first is kept.
pub fn extreme_points(points: &[Vec3], directions: usize) -> Vec<usize> {
    if points.is_empty() {
        return Vec::new();
    }
    extremes_in(&SupportTree::new(points), directions)
}

/// [`extreme_points`], for points that are in a tree already.
fn extremes_in(tree: &SupportTree, direction_count: usize) -> Vec<usize> {
    let mut extremes: Vec<usize> = (0..direction_count)
        .into_par_iter()
        .with_min_len(LEAST_DIRECTIONS_PER_THREAD)
        .map(|index| tree.extreme(fibonacci_direction(index, direction_count)))
        .collect();
    extremes.sort_unstable();
    extremes.dedup();
    extremes
}

/// Direction `index` of a Fibonacci sphere of `count`: even steps down the Y axis, each a golden angle
/// farther round it.
pub(super) fn fibonacci_direction(index: usize, count: usize) -> Vec3 {
    debug_assert!(index < count);
    let steps = index as f64 + 0.5;
    let y = 1.0 - 2.0 * steps / count as f64;
    let radius = (1.0 - y * y).sqrt();
    // The golden angle is pi * (3 - sqrt(5)) radians.
    let angle = steps * PI * (3.0 - 5_f64.sqrt());
    let (sin, cos) = angle.sin_cos();
    DVec3::new(radius * cos, y, radius * sin).as_vec3()
}
