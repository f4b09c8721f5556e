//! Figures of the library's own functions.

use std::collections::BTreeSet;
use std::f64::consts::PI;
use std::hint::black_box;

use glam::{DVec3, Vec3};
use rigscope::Progress;
use rigscope::rig::Rig;
use rigscope::sections::{SectionSettings, SectionedSkin};
use rigscope::sole::{Baker, Method, Sole, SoleSettings, Subject, extreme_points, measure};

use crate::large_rig::foot_point;
use crate::rigs::timed_rigs;
use crate::timing::{median_ms, report};

const HALF_A_FRAME_MS: f64 = 1000.0 / 120.0;

/// The indices of the extreme points, by trying every point for every direction.
fn plain_scan(points: &[Vec3], direction_count: usize) -> Vec<usize> {
    let mut extremes = BTreeSet::new();
    for index in 0..direction_count {
        let direction = fibonacci_direction(index, direction_count);
        let mut farthest = 0;
        let mut farthest_distance = f32::MIN;
        for (point_index, point) in points.iter().enumerate() {
            let distance = point.dot(direction);
            if distance > farthest_distance {
                farthest = point_index;
                farthest_distance = distance;
            }
        }
        extremes.insert(farthest);
    }
    extremes.into_iter().collect()
}

/// One of `count` directions spread evenly over a sphere. It must match the library's.
fn fibonacci_direction(index: usize, count: usize) -> Vec3 {
    let k = index as f64 + 0.5;
    let y = 1.0 - 2.0 * k / count as f64;
    let radius = (1.0 - y * y).sqrt();
    // Each direction is the golden angle round from the one before.
    let angle = k * PI * (3.0 - 5_f64.sqrt());
    DVec3::new(radius * angle.cos(), y, radius * angle.sin()).as_vec3()
}

/// Times `extreme_points`, which searches a tree of boxes, against a plain scan of a foot-sized ellipsoid.
pub fn time_extreme_points() {
    const COLUMNS: usize = 250;
    const ROWS: usize = 400;
    const DIRECTIONS: usize = 2048;

    let mut points = Vec::new();
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            // A ring closes, so `round` stops short of 1.
            let round = column as f32 / COLUMNS as f32;
            let along = row as f32 / (ROWS - 1) as f32;
            points.push(foot_point(round, along));
        }
    }
    assert_eq!(extreme_points(&points, DIRECTIONS), plain_scan(&points, DIRECTIONS), "the extremes differ");

    let tree_ms = median_ms(21, || extreme_points(&points, DIRECTIONS));
    let scan_ms = median_ms(3, || plain_scan(&points, DIRECTIONS));
    report("100,000 vertices at 2048 directions, same extremes", tree_ms, "plain scan", scan_ms);
}

/// For each rig, times a bake on a prepared baker, lowest-point queries, and a fitted bake from scratch.
pub fn time_soles() {
    for timed in timed_rigs() {
        let file = timed.open();
        let rig = file.rig();
        let progress = Progress::default();
        let mut settings = SoleSettings::default();
        let baker = Baker::new(rig, &Subject::default(), &progress).unwrap();
        let Some(sole) = baker.bake(&settings, &progress).unwrap() else {
            continue;
        };

        // This is what moving the direction slider costs. A new minimum weight costs more.
        let rebake_ms = median_ms(31, || baker.bake(&settings, &progress));
        report(&format!("{}, one slider step", timed.name), rebake_ms, "half a 60 Hz frame", HALF_A_FRAME_MS);

        time_lowest_point(&timed.name, rig, &baker, &sole);

        settings.method = Method::Fitted;
        // `measure` makes a new baker, so this includes following the clips.
        let fitted_ms = median_ms(1, || measure(rig, &settings));
        report(&format!("{}, fitted", timed.name), fitted_ms, "the 2 s allowed", 2000.0);
    }
}

/// Times 1000 queries of the first foot's height, by the baked sole and by full-vertex evaluation.
fn time_lowest_point(name: &str, rig: &Rig, baker: &Baker, sole: &Sole) {
    let bound = sole.bind(rig.skeleton().names_and_parents()).unwrap();
    let pose = rig.rest_pose();
    let foot_name = &sole.feet[0].name;

    let baked_ms = thousand_calls_ms(|| bound.lowest_point(0, black_box(pose.world_from_node()), black_box(Vec3::Y)));
    let drawn_ms = thousand_calls_ms(|| baker.drawn_height(foot_name, black_box(&pose), black_box(Vec3::Y)));
    report(&format!("{name}, 1000 lowest points"), baked_ms, "full-vertex", drawn_ms);
}

fn thousand_calls_ms<T>(query: impl Fn() -> T) -> f64 {
    median_ms(31, || {
        for _ in 0..1000 {
            black_box(query());
        }
    })
}

/// For each rig, times splitting its skin, and reports the slowest of three palette sizes.
pub fn time_partition() {
    for timed in timed_rigs() {
        let file = timed.open();
        let mut settings = SectionSettings::default();
        let mut slowest_ms = 0.0_f64;
        for palette in [9, 12, 16] {
            settings.palette = palette;
            let ms = median_ms(5, || SectionedSkin::new(file.rig(), &settings, &Progress::default()).unwrap());
            slowest_ms = slowest_ms.max(ms);
        }
        let work = format!("{}, the slowest of palettes 9, 12 and 16", timed.name);
        report(&work, slowest_ms, "the 100 ms allowed", 100.0);
    }
}
