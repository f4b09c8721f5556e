//! The simulation against physics and arithmetic.

use glam::Vec3;

use super::ClothStudy;
use super::physics::Simulation;
use super::simulate::Recording;
use super::test_rigs::{SHEET_COLUMNS, bar, mesh, moving, rig_of, sheet, study_of};
use crate::Progress;
use crate::cloth::settings::{ClothSettings, SimSettings};
use crate::formats::{LoadSettings, RigFile};
use crate::geometry::topology::edges_of;
use crate::rig::{Clip, Mesh};

const CLOTH: &str = "Cloth";
const CLOTH_NODE: usize = 0;
const BAR_NODE: usize = 1;

/// The middle of a sheet's pinned edge.
const TOP: Vec3 = Vec3::new(0.0, 1.5, 0.0);
/// The middle of the hem of a sheet, 1 m long, that hangs straight down.
const HANGING_HEM: Vec3 = Vec3::new(0.0, 0.5, 0.0);
/// The middle of the hem when the sheet is held out to the front: 0.6 m down and 0.8 m out, so still 1 m long.
const RAISED_HEM: Vec3 = Vec3::new(0.0, 0.9, 0.8);

const GRAVITY: f32 = 9.81;
/// The cloth loses speed at this rate.
const DRAG_PER_SECOND: f32 = 1.0;
/// The cloth has moved for this long when a recording starts.
const LEAD_IN_SECONDS: f32 = 1.0;
/// A band of zero pins only the particles at the very top.
const TOP_ROW_PINNED: SimSettings = SimSettings { pinned_band: 0.0, gravity: GRAVITY, collides: true };

/// A study of the first mesh as its own simulated mesh, so that its vertices are the particles.
fn cloth_study(meshes: Vec<Mesh>) -> ClothStudy {
    study_of(&rig_of(meshes), CLOTH, CLOTH)
}

fn record(study: &ClothStudy, clip: &Clip, settings: SimSettings) -> Recording {
    study.simulate(Some(clip), &settings, &Progress::default()).unwrap()
}

fn standing_still(seconds: f32) -> Clip {
    moving(CLOTH_NODE, &[0.0, seconds], &[Vec3::ZERO, Vec3::ZERO])
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) < tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[test]
fn cloth_with_no_pins_falls_as_far_as_gravity_and_drag_say() {
    let study = cloth_study(vec![sheet(CLOTH, TOP, HANGING_HEM)]);
    let rest = study.rig().rest_pose();
    let mut simulation = Simulation::new(study.garment(), &[], &[], GRAVITY).unwrap();

    let seconds = 0.5;
    // There are 60 steps to a second.
    for _ in 0..30 {
        simulation.step(&rest);
    }

    // Under a drag of k, speed is g/k * (1 - e^(-kt)), and the drop is its integral. The 2% allows for finite steps.
    let terminal_speed = GRAVITY / DRAG_PER_SECOND;
    let drop = terminal_speed * (seconds - (1.0 - (-DRAG_PER_SECOND * seconds).exp()) / DRAG_PER_SECOND);
    for (particle, &start) in simulation.particles().into_iter().zip(study.sim_positions()) {
        assert_near(particle, start - drop * Vec3::Y, 0.02 * drop);
    }
}

#[test]
fn a_raised_sheet_comes_to_hang_straight_down() {
    let study = cloth_study(vec![sheet(CLOTH, TOP, RAISED_HEM)]);

    let recording = record(&study, &standing_still(9.0), TOP_ROW_PINNED);

    let hanging = sheet(CLOTH, TOP, HANGING_HEM);
    for (particle, expected) in recording.particles_at(9.0).into_iter().zip(hanging.positions) {
        assert_near(particle, expected, 0.015);
    }
}

#[test]
fn a_raised_sheet_stays_raised_with_no_gravity() {
    let study = cloth_study(vec![sheet(CLOTH, TOP, RAISED_HEM)]);

    let recording = record(&study, &standing_still(0.5), SimSettings { gravity: 0.0, ..TOP_ROW_PINNED });

    for (particle, &start) in recording.particles_at(0.5).into_iter().zip(study.sim_positions()) {
        assert_near(particle, start, 1e-3);
    }
}

/// Lets go of a triangle, 1.8 m tall and pinned at its two top corners, and checks its tip against a damped pendulum.
fn assert_swings_as_a_pendulum(units_per_metre: f32) {
    let height = 1.8_f32;
    let first_swing = 0.2_f32;
    let corners = [Vec3::new(-0.5, height, 0.0), Vec3::new(0.5, height, 0.0), Vec3::new(0.0, 0.0, first_swing)];
    let positions = corners.iter().map(|&metres| metres * units_per_metre).collect();
    let study = cloth_study(vec![mesh(CLOTH, positions, vec![[0, 2, 1]])]);

    // The clip is too long to be run twice as a cycle.
    let recording = record(&study, &standing_still(3.0), TOP_ROW_PINNED);

    // A damped oscillator let go from rest: its swing decays at half the drag, and its angular frequency is the root
    // of g/length - decay^2. The tolerance of 5 mm is 2.5% of the first swing.
    let decay = DRAG_PER_SECOND / 2.0;
    let radians_per_second = (GRAVITY / height.hypot(first_swing) - decay * decay).sqrt();
    for clip_seconds in [0.0, 0.4, 0.8, 1.2, 1.6, 2.0] {
        let seconds = LEAD_IN_SECONDS + clip_seconds;
        let (sine, cosine) = (radians_per_second * seconds).sin_cos();
        let expected = first_swing * (-decay * seconds).exp() * (cosine + sine * decay / radians_per_second);
        let swing = recording.particles_at(clip_seconds)[2].z / units_per_metre;
        assert!((swing - expected).abs() < 0.005, "{swing} m and not {expected} m at {clip_seconds} s");
    }
}

#[test]
fn a_triangle_swings_as_a_pendulum() {
    assert_swings_as_a_pendulum(1.0);
}

#[test]
fn a_rig_in_the_wrong_units_swings_as_one_of_a_persons_height() {
    assert_swings_as_a_pendulum(100.0);
    assert_swings_as_a_pendulum(0.01);
}

#[test]
fn the_pinned_band_is_a_share_of_the_height_from_the_top() {
    let study = cloth_study(vec![sheet(CLOTH, TOP, HANGING_HEM)]);

    // The rows are 0.125 m apart, so three lie in the top 0.3 m.
    let recording = record(&study, &standing_still(0.0), SimSettings { pinned_band: 0.3, ..TOP_ROW_PINNED });

    let top_three_rows: Vec<u32> = (0..3 * SHEET_COLUMNS).collect();
    assert_eq!(recording.pinned, top_three_rows);
}

/// Checks that at each of `times` the pins are where the clip's one bone puts them. Callers give times on the steps,
/// between steps (0.508 s is 30.48 steps), and outside the clip.
fn assert_pins_follow(clip: &Clip, times: &[f32]) {
    let study = cloth_study(vec![sheet(CLOTH, TOP, HANGING_HEM)]);

    let recording = record(&study, clip, TOP_ROW_PINNED);

    assert_eq!(recording.pinned.len(), SHEET_COLUMNS as usize);
    for &seconds in times {
        let translation = study.rig().pose(clip, seconds).position(CLOTH_NODE);
        let particles = recording.particles_at(seconds);
        for &pin in &recording.pinned {
            assert_near(particles[pin as usize], study.sim_positions()[pin as usize] + translation, 1e-4);
        }
    }
}

#[test]
fn pins_follow_their_bone_from_the_first_frame_to_the_last() {
    let away_from_rest = Vec3::new(0.2, 0.0, 0.0);
    let clip = moving(CLOTH_NODE, &[0.0, 1.0], &[away_from_rest, away_from_rest + Vec3::Z]);

    assert_pins_follow(&clip, &[-1.0, 0.0, 0.25, 0.508, 1.0, 2.0]);
}

#[test]
fn a_clip_that_starts_late_is_recorded_from_its_own_start() {
    let clip = moving(CLOTH_NODE, &[2.0, 3.0], &[Vec3::ZERO, Vec3::Z]);

    assert_pins_follow(&clip, &[0.0, 2.0, 2.25, 2.508, 3.0]);
}

#[test]
fn a_cycle_is_recorded_on_its_second_run() {
    let cycle = moving(CLOTH_NODE, &[0.0, 0.5, 1.0], &[Vec3::ZERO, 0.3 * Vec3::Z, Vec3::ZERO]);
    let study = cloth_study(vec![sheet(CLOTH, TOP, HANGING_HEM)]);

    let recording = record(&study, &cycle, TOP_ROW_PINNED);

    // The lead-in alone would leave the sheet hanging still.
    let hem = *recording.particles_at(0.0).last().unwrap();
    assert!(hem.z.abs() > 0.05, "{hem}");
    assert_pins_follow(&cycle, &[0.0, 0.25, 0.5, 0.758, 1.0]);
}

#[test]
fn edges_keep_their_length_as_the_cloth_trails_its_bone() {
    let study = cloth_study(vec![sheet(CLOTH, TOP, HANGING_HEM)]);
    let clip = moving(CLOTH_NODE, &[0.0, 1.0], &[Vec3::ZERO, Vec3::Z]);

    let recording = record(&study, &clip, TOP_ROW_PINNED);

    let hem = *recording.particles_at(0.25).last().unwrap();
    assert!(hem.z < 0.1, "the pins have gone 0.25 m, and the hem {} m", hem.z);

    let at_rest = study.sim_positions();
    for seconds in clip.frame_seconds() {
        let particles = recording.particles_at(seconds);
        for edge in study.sim_triangles().iter().flat_map(|&corners| edges_of(corners)) {
            let [from, to] = edge.map(|particle| particle as usize);
            let ratio = particles[from].distance(particles[to]) / at_rest[from].distance(at_rest[to]);
            assert!((ratio - 1.0).abs() < 0.02, "{ratio} times its length at {seconds} s");
        }
    }
}

const BAR_CENTRE: Vec3 = Vec3::new(0.0, 1.0, -0.3);
const BAR_RADIUS: f32 = 0.15;

#[test]
fn a_capsule_is_fitted_to_the_body_and_not_to_the_cloth() {
    let study = cloth_study(vec![sheet(CLOTH, TOP, HANGING_HEM), bar(BAR_CENTRE, BAR_RADIUS)]);

    let recording = record(&study, &standing_still(0.0), TOP_ROW_PINNED);

    assert_eq!(recording.capsules.len(), 1);
    let capsule = recording.capsules[0];
    assert!((capsule.radius - BAR_RADIUS).abs() < 1e-3, "{}", capsule.radius);

    // The bar reaches 0.5 each way, and a capsule's axis stops 0.6 radii short of each end.
    let half_length = 0.5 - 0.6 * BAR_RADIUS;
    let [from, to] = capsule.ends_in(&study.rig().rest_pose());
    assert_near(from, BAR_CENTRE - half_length * Vec3::X, 1e-3);
    assert_near(to, BAR_CENTRE + half_length * Vec3::X, 1e-3);
}

/// Moves a bar to where a sheet hangs, and gives the least distance from a particle to the bar's axis.
fn distance_from_a_pushing_bar(settings: SimSettings) -> f32 {
    let study = cloth_study(vec![sheet(CLOTH, TOP, HANGING_HEM), bar(BAR_CENTRE, BAR_RADIUS)]);
    let push = 0.3 * Vec3::Z;
    let clip = moving(BAR_NODE, &[0.0, 1.0, 3.0], &[Vec3::ZERO, push, push]);

    let particles = record(&study, &clip, settings).particles_at(3.0);

    let from_axis = |particle: &Vec3| (*particle - (BAR_CENTRE + push)).with_x(0.0).length();
    particles.iter().map(from_axis).fold(f32::INFINITY, f32::min)
}

#[test]
fn a_capsule_keeps_the_cloth_out() {
    let distance = distance_from_a_pushing_bar(TOP_ROW_PINNED);

    // The cloth lies on the bar: its particles keep 12 mm from the surface, and up to 30 mm counts as touching.
    assert!((BAR_RADIUS..BAR_RADIUS + 0.03).contains(&distance), "{distance}");
}

#[test]
fn the_body_goes_through_the_cloth_when_collisions_are_off() {
    let distance = distance_from_a_pushing_bar(SimSettings { collides: false, ..TOP_ROW_PINNED });

    assert!(distance < 0.01, "{distance}");
}

#[test]
fn a_simulated_skirt_repeats_and_stays_near_the_body() {
    let file = RigFile::sample(&LoadSettings::default()).unwrap();
    let settings = ClothSettings { proxy_vertices: Some(80), ..ClothSettings::new("Skirt") };
    let study = ClothStudy::run(file.rig(), &settings, &Progress::default()).unwrap();
    let run = &file.rig().clips[2];
    let seconds = 0.3;

    let particles = record(&study, run, SimSettings::default()).particles_at(seconds);
    let repeated = record(&study, run, SimSettings::default()).particles_at(seconds);

    assert_eq!(particles, repeated);

    // The skirt swings over 20 mm from its skinned position, but by less than its own length of 0.49 m.
    let skinned = study.garment().sim.posed_positions(&file.rig().pose(run, seconds));
    let distances = particles.iter().zip(skinned).map(|(particle, skinned)| particle.distance(skinned));
    let farthest = distances.fold(0.0, f32::max);
    assert!((0.02..0.49).contains(&farthest), "{farthest}");
}
