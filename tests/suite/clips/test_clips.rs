//! The test clips stand on the floor, loop, and go through their range.

use super::*;

const WALK: usize = 0;
const RUN: usize = 1;
const RANGE: usize = 2;

fn with_test_clips(rig: &Glb) -> RigFile {
    let mut settings = LoadSettings::default();
    settings.test_clips = true;
    RigFile::from_bytes(rig.bytes(), "rig.glb", &settings).unwrap()
}

fn frame_seconds(file: &RigFile, clip: usize) -> Vec<f32> {
    let frame_count = (30.0 * file.rig().clips()[clip].end_seconds()).round() as usize;
    (0..=frame_count).map(|frame| frame as f32 / 30.0).collect()
}

#[test]
fn each_loops_and_only_the_run_leaves_the_floor() {
    for build in [TALL, SHORT] {
        let file = with_test_clips(&build.figure().glb());
        let names: Vec<&str> = file.rig().clips().iter().map(|clip| clip.name()).collect();
        assert_eq!(names, ["Test walk", "Test run", "Test range"]);

        for clip in [WALK, RUN, RANGE] {
            assert_points(&in_clip(&file, clip, 100.0), &in_clip(&file, clip, 0.0));
            let heights =
                frame_seconds(&file, clip).into_iter().map(|seconds| lowest_y(&in_clip(&file, clip, seconds)));
            let heights: Vec<f32> = heights.collect();
            assert!(heights.iter().all(|&height| height > -0.002), "{heights:?}");
            assert_eq!(heights.iter().any(|&height| height > 0.01), clip == RUN, "{heights:?}");
        }
    }
}

#[test]
fn in_the_walk_the_arms_hang_and_a_flat_foot_moves_back_steadily() {
    let figure = TALL.figure();
    let file = with_test_clips(&figure.glb());
    for seconds in frame_seconds(&file, WALK) {
        let joints = joints(&file, WALK, seconds);
        let upper_arm = joints[figure.node("forearm.L")] - joints[figure.node("upperarm.L")];
        assert!(upper_arm.normalize().y < -0.85);
    }

    let ankle_z = [5.0, 7.0, 9.0].map(|frame| joints(&file, WALK, frame / 30.0)[figure.node("foot.L")].z);
    let steps = [ankle_z[0] - ankle_z[1], ankle_z[1] - ankle_z[2]];
    // On legs of 0.84 m, a foot goes 0.7 m back in 60% of 1.1 s.
    let in_two_frames = (0.87 / 0.84) * 0.7 / (0.6 * 1.1) * (2.0 / 30.0);
    assert!(steps.iter().all(|step| (step - in_two_frames).abs() < 0.005), "{steps:?}");
}

#[test]
fn a_foot_of_any_length_turns_smoothly() {
    for foot_length in [0.08, 0.2, 0.35] {
        let figure = Build { foot_length, ..TALL }.figure();
        let file = with_test_clips(&figure.glb());
        let up_at = |seconds: f32| {
            let pose = file.rig().pose(&file.rig().clips()[WALK], seconds);
            pose.world_from_node()[figure.node("foot.L")].y_axis.truncate()
        };

        // The source's own foot turns by up to 15 degrees in a frame.
        for frames in frame_seconds(&file, WALK).windows(2) {
            let degrees = up_at(frames[0]).angle_between(up_at(frames[1])).to_degrees();
            assert!(degrees < 22.0, "a foot of {foot_length} m turns {degrees} degrees at {} s", frames[0]);
        }
    }
}

#[test]
fn the_range_crouches_kicks_twists_and_reaches_up() {
    let figure = TALL.figure();
    let file = with_test_clips(&figure.glb());
    let frames: Vec<Vec<Vec3>> =
        frame_seconds(&file, RANGE).into_iter().map(|seconds| joints(&file, RANGE, seconds)).collect();
    let moves = |name: &str, direction: Vec3, metres: f32| {
        let node = figure.node(name);
        frames.iter().any(|joints| (joints[node] - figure.bones[node].head).dot(direction) > metres)
    };

    assert!(moves("hips", Vec3::NEG_Y, 0.3));
    assert!(moves("hips", Vec3::Y, 0.04));
    assert!(moves("foot.L", Vec3::Z, 0.6) && moves("foot.R", Vec3::Z, 0.6));
    assert!(moves("upperarm.L", Vec3::NEG_Z, 0.15) && moves("upperarm.R", Vec3::NEG_Z, 0.15));
    assert!(moves("hand.L", Vec3::Y, 0.45));
}

#[test]
fn another_creature_gets_none_and_is_told_why() {
    let file = with_test_clips(&skinned_triangle(&[(json!({ "name": "fin" }), 1.0)]));
    assert!(file.rig().clips().is_empty());
    assert_says(&file.warnings()[0], "not a humanoid");
}
