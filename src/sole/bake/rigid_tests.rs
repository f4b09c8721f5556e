//! The stated reduction error is a true bound, and a tight one, for sets of any shape.

use glam::Quat;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Progress;

/// Solid, flat, collinear, duplicated and one-point sets, on a coarse lattice so that ties are
/// common, and turned so that "flat" is only flat to rounding.
fn point_sets() -> impl Strategy<Value = Vec<Vec3>> {
    let squash =
        prop::sample::select(vec![Vec3::ONE, Vec3::new(1.0, 0.0, 1.0), Vec3::X, Vec3::ZERO, Vec3::new(1.0, 1e-4, 0.3)]);
    let cells = prop::collection::vec(prop::array::uniform3(-20..20_i32), 1..120);
    (cells, squash, prop::sample::select(vec![0.0, 0.7]), 1..3_usize).prop_map(|(cells, squash, angle, repeats)| {
        let turn = Quat::from_axis_angle(Vec3::ONE.normalize(), angle);
        cells
            .iter()
            .map(|&cell| turn * (glam::IVec3::from(cell).as_vec3() * 0.005 * squash))
            .collect::<Vec<_>>()
            .repeat(repeats)
    })
}

fn one_bone(points: &[Vec3], scale: Vec3) -> RigidPoints {
    RigidPoints {
        bones: vec![BonePoints::new(0, (0..points.len() as u32).collect(), points.to_vec(), Mat4::from_scale(scale))],
        weights_error_mm: 0.0,
    }
}

/// The worst height error over many directions, refined round the worst one, by plain dot products.
fn worst_sampled_error(points: &[Vec3], kept: &Kept, scale: Vec3) -> f64 {
    let reach = |indices: &mut dyn Iterator<Item = u32>, along: DVec3| {
        indices.map(|i| (points[i as usize].as_dvec3() * scale.as_dvec3()).dot(along)).fold(f64::MIN, f64::max)
    };
    let error =
        |along: DVec3| reach(&mut (0..points.len() as u32), along) - reach(&mut kept.vertices.iter().copied(), along);
    let mut random = fastrand::Rng::with_seed(7);
    let mut best = (0.0, DVec3::Y);
    for step in 0..3000 {
        let jitter = DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
        let along = if step < 2000 { jitter } else { best.1 + jitter * 0.2 * random.f64().powi(3) }.normalize();
        best = if error(along) > best.0 { (error(along), along) } else { best };
    }
    best.0
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn extremes_are_those_of_a_plain_scan(points in point_sets(), directions in 6..300_usize) {
        let scan = |i| {
            let along = fibonacci_direction(i, directions);
            (0..points.len()).fold(0, |best, next| if points[next].dot(along) > points[best].dot(along) { next } else { best })
        };
        let expected: std::collections::BTreeSet<usize> = (0..directions).map(scan).collect();
        prop_assert_eq!(extreme_points(&points, directions), Vec::from_iter(expected));
    }

    #[test]
    fn no_direction_exceeds_the_stated_error(points in point_sets(), directions in 6..80_usize, stretch in 0.5..3.0_f32) {
        let scale = Vec3::new(stretch, 1.0, -1.0);
        let rigid_points = one_bone(&points, scale);
        let kept = rigid_points.extremes(directions);
        let (stated, seen) = (f64::from(rigid_points.reduction_error(&kept)), worst_sampled_error(&points, &kept, scale));
        prop_assert!(seen <= stated + 1e-8, "stated {stated}, seen {seen}");
        prop_assert!(seen >= 0.5 * stated - 1e-3, "stated {stated} is far over the {seen} seen");
    }

    #[test]
    fn certified_points_hold_their_tolerance_and_their_budget(points in point_sets(), tolerance in 0.0005..0.03_f32, budget in 1..12_usize) {
        let rigid_points = one_bone(&points, Vec3::ONE);
        let reduce = |budget| super::super::certified::reduce(&rigid_points, tolerance, budget, &Progress::default()).unwrap();
        prop_assert!(worst_sampled_error(&points, &reduce(None), Vec3::ONE) <= f64::from(tolerance));
        let capped = reduce(Some(budget));
        prop_assert!(capped.vertices.len() <= budget);
        prop_assert!(worst_sampled_error(&points, &capped, Vec3::ONE) <= f64::from(rigid_points.reduction_error(&capped)) + 1e-8);
    }
}

#[test]
fn the_error_of_a_cut_corner_is_its_height_over_the_cut() {
    let points = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO];
    let error = one_bone(&points, Vec3::splat(2.0)).reduction_error(&Kept::rigid(vec![0, 1, 2]));
    assert!((error - 2.0 / 3_f32.sqrt()).abs() < 1e-6);
}
