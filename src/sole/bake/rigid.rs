//! Rigid points: measuring them, the `directions` reduction, and the exact reduction error.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{DVec3, Mat4, Vec3};
use rayon::prelude::*;

use super::foot_mesh::{FootMesh, FootPose, Kept, WEIGHT_TIE};
use crate::geometry::hull::convex_hull;
use crate::geometry::hull_distance::{Witness, distance_to_hull};
use crate::geometry::support::{SupportTree, morton_order};

/// Direction `index` of a Fibonacci sphere of `count`.
fn fibonacci_direction(index: usize, count: usize) -> Vec3 {
    let k = index as f64 + 0.5;
    let y = 1.0 - 2.0 * k / count as f64;
    let (sin, cos) = (k * std::f64::consts::PI * (3.0 - 5_f64.sqrt())).sin_cos();
    let radius = (1.0 - y * y).sqrt();
    DVec3::new(radius * cos, y, radius * sin).as_vec3()
}

fn extremes_in(tree: &SupportTree, directions: usize) -> Vec<usize> {
    /// Fewer queries than this are not worth another thread.
    const RUN: usize = 256;
    let extreme = |index: usize| tree.extreme(fibonacci_direction(index, directions));
    let mut extremes: Vec<usize> = (0..directions).into_par_iter().with_min_len(RUN).map(extreme).collect();
    extremes.sort_unstable();
    extremes.dedup();
    extremes
}

/// The indices, ascending, of the points that are extreme along at least one of `directions`
/// directions on a Fibonacci sphere. Of equally extreme points, the first is kept.
pub fn extreme_points(points: &[Vec3], directions: usize) -> Vec<usize> {
    if points.is_empty() { Vec::new() } else { extremes_in(&SupportTree::new(points), directions) }
}

/// The rigid points of one bone. There is at least one.
pub(crate) struct BonePoints {
    /// An index into the foot's bones.
    pub bone: usize,
    /// The foot's vertex behind each point, ascending.
    pub vertices: Vec<u32>,
    /// In the bone's own space.
    pub local: Vec<Vec3>,
    /// At the rest pose's scale, about the first point.
    pub at_rest: Vec<DVec3>,
    tree: SupportTree,
    hull_vertices: OnceLock<Vec<u32>>,
}

impl BonePoints {
    pub fn new(bone: usize, vertices: Vec<u32>, local: Vec<Vec3>, rest_world_from_bone: Mat4) -> Self {
        let (rest, origin) = (rest_world_from_bone.as_dmat4(), local[0].as_dvec3());
        let at_rest = local.iter().map(|point| rest.transform_vector3(point.as_dvec3() - origin)).collect();
        Self { bone, vertices, tree: SupportTree::new(&local), local, at_rest, hull_vertices: OnceLock::new() }
    }

    /// Indices into this bone's points.
    pub fn hull_vertices(&self) -> &[u32] {
        self.hull_vertices.get_or_init(|| convex_hull(&self.local).vertices)
    }

    /// The indices of this bone's points that are kept.
    pub fn kept_among(&self, kept: &Kept) -> Vec<u32> {
        kept.vertices
            .iter()
            .filter_map(|vertex| self.vertices.binary_search(vertex).ok())
            .map(|index| index as u32)
            .collect()
    }

    /// The largest distance from any point to the hull of the `kept` ones, which must not be empty.
    pub fn distance_to_hull_of(&self, kept: &[u32]) -> f64 {
        let tree =
            SupportTree::new(&kept.iter().map(|&index| self.at_rest[index as usize].as_vec3()).collect::<Vec<_>>());
        let support = |direction: DVec3| kept[tree.extreme(direction.as_vec3())];
        // Neighbours share a witness, and a point no farther than the worst so far needs no exact answer.
        let worst_in = |run: &[u32]| {
            let (mut worst, mut witness) = (0.0_f64, Witness::default());
            for index in run.iter().filter(|index| kept.binary_search(index).is_err()) {
                worst = worst.max(distance_to_hull(
                    self.at_rest[*index as usize],
                    &self.at_rest,
                    support,
                    &mut witness,
                    worst,
                ));
            }
            worst
        };
        morton_order(&self.local).par_chunks(4096).map(worst_in).reduce(|| 0.0, f64::max)
    }
}

/// The vertices of a foot that are heavy enough on one bone to be stored rigidly.
pub(crate) struct RigidPoints {
    pub bones: Vec<BonePoints>,
    /// The error against the drawn foot with every one of these points kept.
    pub weights_error_mm: f32,
}

impl RigidPoints {
    pub(super) fn new(mesh: &FootMesh, rest: &FootPose, min_dominant_weight: f32) -> Self {
        let mut by_bone = BTreeMap::<usize, Vec<u32>>::new();
        for vertex in mesh.vertices().filter(|&vertex| mesh.dominant(vertex).weight >= min_dominant_weight - WEIGHT_TIE)
        {
            by_bone.entry(mesh.dominant(vertex).bone as usize).or_default().push(vertex);
        }
        let bones = by_bone.into_iter().map(|(bone, vertices)| {
            let local = vertices.iter().map(|&vertex| mesh.dominant(vertex).point).collect();
            BonePoints::new(bone, vertices, local, rest.world_from_bone[bone])
        });
        Self { bones: bones.collect(), weights_error_mm: 0.0 }
    }

    pub fn hull_vertex_count(&self) -> usize {
        self.bones.iter().map(|bone| bone.hull_vertices().len()).sum()
    }

    /// The least height along `up` of all the rigid points.
    pub fn height(&self, pose: &FootPose, up: Vec3) -> f32 {
        let rows = pose.height_rows(up);
        let lowest = |bone: &BonePoints| {
            rows[bone.bone].dot(bone.local[bone.tree.extreme(-rows[bone.bone].truncate())].extend(1.0))
        };
        self.bones.iter().map(lowest).fold(f32::INFINITY, f32::min)
    }

    pub fn extremes(&self, directions: usize) -> Kept {
        Kept::rigid(
            self.bones
                .iter()
                .flat_map(|bone| extremes_in(&bone.tree, directions).into_iter().map(|index| bone.vertices[index]))
                .collect(),
        )
    }

    /// The worst height error over all directions, in world units. Every bone must keep a point.
    pub fn reduction_error(&self, kept: &Kept) -> f32 {
        self.bones.iter().map(|bone| bone.distance_to_hull_of(&bone.kept_among(kept))).fold(0.0, f64::max) as f32
    }
}

#[cfg(test)]
#[path = "rigid_tests.rs"]
mod tests;
