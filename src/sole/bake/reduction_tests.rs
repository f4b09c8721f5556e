//! The stated reduction error is a true bound, and a tight one, for point sets of any shape.
//!
//! The reduction error is the most, over all directions, by which the kept points reach less far than all the
//! points. Lengths are in metres.

use std::collections::BTreeSet;

use glam::{DVec3, IVec3, Mat4, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::certified;
use super::directions::{self, extreme_points, fibonacci_direction};
use super::foot_mesh::Kept;
use super::rigid::{BonePoints, RigidPoints};
use crate::Progress;

/// A sampled error may exceed the stated one by this much, because the stated one is rounded to `f32`.
const ROUNDING_SLACK: f64 = 1e-8;

/// Solid, flat, collinear, duplicated and one-point sets, on a coarse lattice so that ties are
/// common, and turned so that "flat" is only flat to rounding.
fn point_sets() -> impl Strategy<Value = Vec<Vec3>> {
    const CELL_SIZE: f32 = 0.005;
    const SOLID: Vec3 = Vec3::ONE;
    const FLAT: Vec3 = Vec3::new(1.0, 0.0, 1.0);
    const COLLINEAR: Vec3 = Vec3::X;
    const ONE_POINT: Vec3 = Vec3::ZERO;
    const NEARLY_FLAT: Vec3 = Vec3::new(1.0, 1e-4, 0.3);

    let cells = prop::collection::vec(prop::array::uniform3(-20..20_i32), 1..120);
    let scale = prop::sample::select(vec![SOLID, FLAT, COLLINEAR, ONE_POINT, NEARLY_FLAT]);
    let radians = prop::sample::select(vec![0.0, 0.7]);
    let copies = 1..3_usize;

    (cells, scale, radians, copies).prop_map(|(cells, scale, radians, copies)| {
        let turn = Quat::from_axis_angle(Vec3::ONE.normalize(), radians);
        let point_in = |&cell: &[i32; 3]| turn * (IVec3::from(cell).as_vec3() * CELL_SIZE * scale);
        let points: Vec<Vec3> = cells.iter().map(point_in).collect();
        points.repeat(copies)
    })
}

/// A foot of one bone with this scale at rest. A vertex's number is its index in `points`.
fn on_one_bone(points: &[Vec3], scale: Vec3) -> RigidPoints {
    let vertices = (0..points.len() as u32).collect();
    let bone = BonePoints::new(0, vertices, points.to_vec(), Mat4::from_scale(scale));
    RigidPoints { bones: vec![bone], weights_error_mm: 0.0 }
}

/// The first of the points that reach farthest along a direction.
fn extreme_by_plain_scan(points: &[Vec3], direction: Vec3) -> usize {
    let mut extreme = 0;
    for (index, point) in points.iter().enumerate() {
        if point.dot(direction) > points[extreme].dot(direction) {
            extreme = index;
        }
    }
    extreme
}

/// The worst height error that sampling directions finds, by plain dot products. It is at most the true worst.
fn worst_sampled_error(points: &[Vec3], kept: &Kept, scale: Vec3) -> f64 {
    const SPREAD_SAMPLES: usize = 2000;
    const REFINING_SAMPLES: usize = 1000;
    /// The side of the cube that the largest refining steps are drawn from.
    const WIDEST_STEP: f64 = 0.2;

    let all_points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3() * scale.as_dvec3()).collect();
    let kept_points: Vec<DVec3> = kept.vertices.iter().map(|&vertex| all_points[vertex as usize]).collect();
    let error_along = |direction: DVec3| reach_along(&all_points, direction) - reach_along(&kept_points, direction);

    let mut random = fastrand::Rng::with_seed(7);
    let mut worst = WorstDirection { direction: DVec3::Y, error: 0.0 };

    // First, directions from all over the sphere.
    for _ in 0..SPREAD_SAMPLES {
        let direction = random_point_in_unit_cube(&mut random).normalize();
        worst.keep_if_worse(direction, error_along(direction));
    }

    // Then steps from the worst direction so far. Cubing makes most steps tiny, to close in on the peak.
    for _ in 0..REFINING_SAMPLES {
        let step = random_point_in_unit_cube(&mut random) * WIDEST_STEP * random.f64().powi(3);
        let direction = (worst.direction + step).normalize();
        worst.keep_if_worse(direction, error_along(direction));
    }
    worst.error
}

/// The direction with the largest error so far.
struct WorstDirection {
    direction: DVec3,
    error: f64,
}

impl WorstDirection {
    fn keep_if_worse(&mut self, direction: DVec3, error: f64) {
        if error > self.error {
            *self = Self { direction, error };
        }
    }
}

/// The cube is centred on the origin.
fn random_point_in_unit_cube(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5
}

/// How far the farthest of the points reaches along a direction.
fn reach_along(points: &[DVec3], direction: DVec3) -> f64 {
    points.iter().map(|point| point.dot(direction)).fold(f64::MIN, f64::max)
}

fn repeatable_cases() -> ProptestConfig {
    ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(repeatable_cases())]

    #[test]
    fn extremes_are_those_of_a_plain_scan(points in point_sets(), direction_count in 6..300_usize) {
        let mut expected = BTreeSet::new();
        for index in 0..direction_count {
            let direction = fibonacci_direction(index, direction_count);
            expected.insert(extreme_by_plain_scan(&points, direction));
        }

        prop_assert_eq!(extreme_points(&points, direction_count), Vec::from_iter(expected));
    }

    #[test]
    fn no_direction_exceeds_the_stated_error_and_some_direction_comes_near_it(
        points in point_sets(),
        direction_count in 6..80_usize,
        stretch in 0.5..3.0_f32,
    ) {
        /// Sampling can miss a narrow peak, so it need only find this fraction of the stated error.
        const LEAST_FRACTION_SEEN: f64 = 0.5;
        /// It may fall short of that by this much more, since it can miss a very small error altogether.
        const SAMPLING_SLACK: f64 = 1e-3;

        // The bone is stretched along X and mirrored along Z, and the error must be measured at that scale.
        let scale = Vec3::new(stretch, 1.0, -1.0);
        let rigid_points = on_one_bone(&points, scale);

        let kept = directions::reduce(&rigid_points, direction_count);

        let stated = f64::from(rigid_points.reduction_error(&kept));
        let seen = worst_sampled_error(&points, &kept, scale);
        prop_assert!(seen <= stated + ROUNDING_SLACK, "stated {stated}, seen {seen}");
        let least_expected = LEAST_FRACTION_SEEN * stated - SAMPLING_SLACK;
        prop_assert!(seen >= least_expected, "stated {stated} is far over the {seen} seen");
    }

    #[test]
    fn certified_points_hold_their_tolerance_and_their_budget(
        points in point_sets(),
        tolerance in 0.0005..0.03_f32,
        budget in 1..12_usize,
    ) {
        let rigid_points = on_one_bone(&points, Vec3::ONE);
        let progress = Progress::default();

        let unlimited = certified::reduce(&rigid_points, tolerance, None, &progress).unwrap();
        let limited = certified::reduce(&rigid_points, tolerance, Some(budget), &progress).unwrap();

        prop_assert!(worst_sampled_error(&points, &unlimited, Vec3::ONE) <= f64::from(tolerance));
        prop_assert!(limited.vertices.len() <= budget);
        let stated = f64::from(rigid_points.reduction_error(&limited));
        prop_assert!(worst_sampled_error(&points, &limited, Vec3::ONE) <= stated + ROUNDING_SLACK);
    }
}

#[test]
fn the_error_of_a_cut_corner_is_its_height_over_the_cut() {
    let tetrahedron = on_one_bone(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO], Vec3::splat(2.0));
    let all_but_the_origin = Kept::rigid(vec![0, 1, 2]);

    let error = tetrahedron.reduction_error(&all_but_the_origin);

    // At a scale of 2 the kept corners span the plane x + y + z = 2, which is 2 / sqrt(3) from the origin.
    assert!((error - 2.0 / 3_f32.sqrt()).abs() < 1e-6);
}
