//! The stated reduction error is a true bound, and a tight one, for sets of any shape.

use std::collections::BTreeSet;

use glam::{DVec3, IVec3, Mat4, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::certified;
use super::directions::{self, extreme_points, fibonacci_direction};
use super::foot_mesh::Kept;
use super::rigid::{BonePoints, RigidPoints};
use crate::Progress;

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

/// The worst height error over many directions, refined round the worst one, by plain dot products.
fn worst_sampled_error(points: &[Vec3], kept: &Kept, scale: Vec3) -> f64 {
    const SPREAD_SAMPLES: usize = 2000;
    const REFINING_SAMPLES: usize = 1000;

    let all_points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3() * scale.as_dvec3()).collect();
    let kept_points: Vec<DVec3> = kept.vertices.iter().map(|&vertex| all_points[vertex as usize]).collect();

    let mut random = fastrand::Rng::with_seed(7);
    let mut worst_error = 0.0;
    let mut worst_direction = DVec3::Y;
    for sample in 0..SPREAD_SAMPLES + REFINING_SAMPLES {
        let jitter = DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
        let direction = if sample < SPREAD_SAMPLES {
            jitter.normalize()
        } else {
            (worst_direction + jitter * 0.2 * random.f64().powi(3)).normalize()
        };

        let error = reach_along(&all_points, direction) - reach_along(&kept_points, direction);
        if error > worst_error {
            worst_error = error;
            worst_direction = direction;
        }
    }
    worst_error
}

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
    fn no_direction_exceeds_the_stated_error(
        points in point_sets(),
        direction_count in 6..80_usize,
        stretch in 0.5..3.0_f32,
    ) {
        let scale = Vec3::new(stretch, 1.0, -1.0);
        let rigid_points = on_one_bone(&points, scale);

        let kept = directions::reduce(&rigid_points, direction_count);

        let stated = f64::from(rigid_points.reduction_error(&kept));
        let seen = worst_sampled_error(&points, &kept, scale);
        prop_assert!(seen <= stated + 1e-8, "stated {stated}, seen {seen}");
        prop_assert!(seen >= 0.5 * stated - 1e-3, "stated {stated} is far over the {seen} seen");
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
        prop_assert!(worst_sampled_error(&points, &limited, Vec3::ONE) <= stated + 1e-8);
    }
}

#[test]
fn the_error_of_a_cut_corner_is_its_height_over_the_cut() {
    let tetrahedron = on_one_bone(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO], Vec3::splat(2.0));
    let all_but_the_origin = Kept::rigid(vec![0, 1, 2]);

    let error = tetrahedron.reduction_error(&all_but_the_origin);

    assert!((error - 2.0 / 3_f32.sqrt()).abs() < 1e-6);
}
