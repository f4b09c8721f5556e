//! Figures of the library's own functions.

use std::hint::black_box;

use glam::{DVec3, Vec3};
use rigscope::formats::{LoadSettings, RigFile};
use rigscope::sections::{SectionSettings, SectionedSkin};
use rigscope::sole::{Baker, Method, SoleSettings, Subject, extreme_points, measure};

use crate::large_rig::foot_point;
use crate::{median_ms, report, rigs};

const HALF_A_FRAME_MS: f64 = 1000.0 / 120.0;

/// Every vertex for every direction.
fn plain_scan(points: &[Vec3], directions: usize) -> Vec<usize> {
    let extreme = |index: usize| {
        let k = index as f64 + 0.5;
        let (y, angle) = (1.0 - 2.0 * k / directions as f64, k * std::f64::consts::PI * (3.0 - 5_f64.sqrt()));
        let along = DVec3::new((1.0 - y * y).sqrt() * angle.cos(), y, (1.0 - y * y).sqrt() * angle.sin()).as_vec3();
        points
            .iter()
            .map(|point| point.dot(along))
            .enumerate()
            .fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
            .0
    };
    (0..directions).map(extreme).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

pub fn reduce() {
    let points: Vec<Vec3> =
        (0..100_000).map(|vertex| foot_point((vertex % 250) as f32 / 250.0, (vertex / 250) as f32 / 399.0)).collect();
    assert_eq!(extreme_points(&points, 2048), plain_scan(&points, 2048), "the extremes differ");
    report(
        "100,000 vertices at 2048 directions, same extremes",
        median_ms(21, || extreme_points(&points, 2048)),
        "plain scan",
        median_ms(3, || plain_scan(&points, 2048)),
    );
}

pub fn soles() {
    for (name, path) in rigs() {
        let (file, progress) = (RigFile::open(path, &LoadSettings::default()).unwrap(), Default::default());
        let (rig, mut settings) = (file.rig(), SoleSettings::default());
        let baker = Baker::new(rig, &Subject::default(), &progress).unwrap();
        let Some(sole) = baker.bake(&settings, &progress).unwrap() else { continue };
        report(
            &format!("{name}, one slider step"),
            median_ms(31, || baker.bake(&settings, &progress)),
            "half a 60 Hz frame",
            HALF_A_FRAME_MS,
        );

        let (bound, pose) = (sole.bind(rig.skeleton().names_and_parents()).unwrap(), rig.rest_pose());
        let thousand =
            |query: &dyn Fn() -> Option<f32>| median_ms(31, || (0..1000).filter_map(|_| query()).sum::<f32>());
        let baked = thousand(&|| Some(bound.lowest_point(0, black_box(pose.world_from_node()), black_box(Vec3::Y))?.y));
        report(
            &format!("{name}, 1000 lowest points"),
            baked,
            "full-vertex",
            thousand(&|| baker.drawn_height(&sole.feet[0].name, black_box(&pose), black_box(Vec3::Y))),
        );

        settings.method = Method::Fitted;
        report(&format!("{name}, fitted"), median_ms(1, || measure(rig, &settings)), "the 2 s allowed", 2000.0);
    }
}

pub fn partition() {
    for (name, path) in rigs() {
        let (file, mut settings) = (RigFile::open(path, &LoadSettings::default()).unwrap(), SectionSettings::default());
        let time = |palette: usize| {
            settings.palette = palette;
            median_ms(5, || SectionedSkin::new(file.rig(), &settings, &Default::default()).unwrap())
        };
        report(
            &format!("{name}, the slowest of palettes 9, 12 and 16"),
            [9, 12, 16].into_iter().map(time).fold(0.0, f64::max),
            "the 100 ms allowed",
            100.0,
        );
    }
}
