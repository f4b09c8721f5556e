//! A foot's rigid points, and the exact reduction error of keeping only some of them.
//!
//! A rigid point is a vertex made to follow its dominant bone alone. A bone's height row is the `Vec4` whose dot
//! product with a point `(x, y, z, 1)` in that bone's space is the point's height.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{DVec3, Mat4, Vec3, Vec4};
use rayon::prelude::*;

use super::foot_mesh::{FootMesh, FootPose, Kept, WEIGHT_TIE};
use crate::geometry::hull::convex_hull;
use crate::geometry::hull_distance::{Simplex, distance_to_hull};
use crate::geometry::morton_order;
use crate::geometry::support::SupportTree;

/// How many neighbouring points one thread measures in a row.
const POINTS_PER_RUN: usize = 4096;

/// The vertices of a foot that are heavy enough on one bone to be stored rigidly.
pub(crate) struct RigidPoints {
    /// The points, grouped by bone. Bones with no rigid points are left out.
    pub bones: Vec<BonePoints>,
    /// The error against the drawn foot that comes from each point following one bone, before any reduction.
    pub weights_error_mm: f32,
}

impl RigidPoints {
    /// Drops each vertex whose dominant weight is under the minimum, and groups the others by dominant bone.
    /// `weights_error_mm` needs the foot's frames, so it is left at zero for the caller to set.
    pub(super) fn new(mesh: &FootMesh, rest: &FootPose, min_dominant_weight: f32) -> Self {
        let mut vertices_by_bone = BTreeMap::<usize, Vec<u32>>::new();
        for vertex in mesh.vertices() {
            let dominant = mesh.dominant(vertex);
            if dominant.weight >= min_dominant_weight - WEIGHT_TIE {
                vertices_by_bone.entry(dominant.bone as usize).or_default().push(vertex);
            }
        }

        let mut bones = Vec::new();
        for (bone, vertices) in vertices_by_bone {
            let local = vertices.iter().map(|&vertex| mesh.dominant(vertex).point).collect();
            bones.push(BonePoints::new(bone, vertices, local, rest.world_from_bone[bone]));
        }
        Self { bones, weights_error_mm: 0.0 }
    }

    /// How many of the points are vertices of their bone's hull.
    pub fn hull_vertex_count(&self) -> usize {
        self.bones.iter().map(|bone| bone.hull_vertices().len()).sum()
    }

    /// The least height along `up` of all the rigid points.
    pub fn height(&self, pose: &FootPose, up: Vec3) -> f32 {
        let height_rows = pose.height_rows(up);
        let heights = self.bones.iter().map(|points| points.least_height(height_rows[points.bone]));
        heights.fold(f32::INFINITY, f32::min)
    }

    /// The worst height error over all directions, in world units: the largest distance from a point to the
    /// hull of those that its bone keeps. Every bone must keep a point.
    pub fn reduction_error(&self, kept: &Kept) -> f32 {
        let errors = self.bones.iter().map(|bone| bone.reduction_error(kept));
        errors.fold(0.0, f64::max) as f32
    }
}

/// The rigid points of one bone. There is at least one.
pub(crate) struct BonePoints {
    /// An index into the foot's bones.
    pub bone: usize,
    /// The foot's vertex behind each point, ascending.
    pub vertices: Vec<u32>,
    /// The points in the bone's own space.
    local: Vec<Vec3>,
    pub local_tree: SupportTree,
    /// The points as the rest pose turns and scales them, as offsets from the first point. Distances between
    /// these are in world units.
    pub at_rest: Vec<DVec3>,
    hull_vertices: OnceLock<Vec<u32>>,
}

impl BonePoints {
    pub fn new(bone: usize, vertices: Vec<u32>, local: Vec<Vec3>, rest_world_from_bone: Mat4) -> Self {
        debug_assert_eq!(vertices.len(), local.len());
        debug_assert!(vertices.is_sorted());

        let world_from_bone = rest_world_from_bone.as_dmat4();
        let origin = local[0].as_dvec3();
        let at_rest = local.iter().map(|point| world_from_bone.transform_vector3(point.as_dvec3() - origin)).collect();
        let local_tree = SupportTree::new(&local);
        Self { bone, vertices, local, local_tree, at_rest, hull_vertices: OnceLock::new() }
    }

    /// The vertices of the points' hull, as indices into the points. The hull is built on first use.
    pub fn hull_vertices(&self) -> &[u32] {
        self.hull_vertices.get_or_init(|| convex_hull(&self.local).vertices)
    }

    /// The height of the lowest point, given the bone's height row.
    fn least_height(&self, height_row: Vec4) -> f32 {
        let local_down = -height_row.truncate();
        let lowest = self.local[self.local_tree.extreme(local_down)];
        height_row.dot(lowest.extend(1.0))
    }

    /// The largest distance from any of the points to the hull of those that are kept.
    fn reduction_error(&self, kept: &Kept) -> f64 {
        let kept_points = self.indices_of(kept);
        debug_assert!(!kept_points.is_empty(), "every bone keeps a point");
        let kept_at_rest: Vec<Vec3> = kept_points.iter().map(|&point| self.at_rest[point as usize].as_vec3()).collect();
        let kept_tree = SupportTree::new(&kept_at_rest);

        morton_order(&self.local)
            .par_chunks(POINTS_PER_RUN)
            .map(|run| self.largest_distance_in(run, &kept_points, &kept_tree))
            .reduce(|| 0.0, f64::max)
    }

    /// The indices, ascending, of the points that are kept.
    fn indices_of(&self, kept: &Kept) -> Vec<u32> {
        let points = kept.vertices.iter().filter_map(|vertex| self.vertices.binary_search(vertex).ok());
        points.map(|point| point as u32).collect()
    }

    /// The largest distance from a run of neighbouring points to the hull of `kept_points`, which `kept_tree` holds.
    fn largest_distance_in(&self, run: &[u32], kept_points: &[u32], kept_tree: &SupportTree) -> f64 {
        let farthest_kept = |direction: DVec3| kept_points[kept_tree.extreme(direction.as_vec3())];

        // Each search starts from the simplex where the last one ended, and a point no farther than the largest
        // distance so far needs no exact answer.
        let mut simplex = Simplex::default();
        let mut largest = 0.0_f64;
        for &point in run {
            if kept_points.binary_search(&point).is_ok() {
                continue;
            }
            let target = self.at_rest[point as usize];
            let distance = distance_to_hull(target, &self.at_rest, farthest_kept, &mut simplex, largest);
            largest = largest.max(distance);
        }
        largest
    }
}
