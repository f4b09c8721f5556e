//! The errors that a sole states are those that a game gets, measured here on the sample's whole left shoe.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Quat, Vec3};
use rigscope::Progress;
use rigscope::rig::{Pose, Rig};
use rigscope::sole::{Baker, BoundSole, FootChoice, Method, Sole, Subject};

use super::{LEFT, METHODS, bind, default_settings};
use crate::support::{SAMPLE, open};

/// Two `f32` measurements of the same error may differ by this much, from rounding.
const ROUNDING_MM: f32 = 0.002;

/// The sample's left foot by one method.
struct SampleSole {
    method: Method,
    sole: Sole,
    bound: BoundSole,
}

/// The sample's left foot by each method. Fitting takes seconds, so the tests share these.
static SAMPLE_SOLES: LazyLock<[SampleSole; 3]> = LazyLock::new(|| {
    let file = open(SAMPLE);
    let progress = Progress::default();
    let mut without_right_foot = Subject::default();
    without_right_foot.feet.push(FootChoice::new("right", ""));
    let baker = Baker::new(file.rig(), &without_right_foot, &progress).unwrap();

    METHODS.map(|method| {
        let sole = baker.bake(&default_settings(method), &progress).unwrap().unwrap();
        let bound = bind(&sole, &file);
        SampleSole { method, sole, bound }
    })
});

/// Every clip at this frame rate, and then the rest pose.
fn poses(rig: &Rig, frames_per_second: f32) -> Vec<Pose> {
    let mut poses = Vec::new();
    for clip in rig.clips() {
        // The 1e-3 keeps a last frame that rounding puts just past the clip's end.
        let last_frame = (clip.end_seconds() * frames_per_second + 1e-3) as usize;
        for frame in 0..=last_frame {
            poses.push(rig.pose(clip, frame as f32 / frames_per_second));
        }
    }
    poses.push(rig.rest_pose());
    poses
}

/// The difference in height, along `up`, between the sole's lowest point and the lowest vertex of the skinned
/// left shoe.
fn error_mm(rig: &Rig, bound: &BoundSole, pose: &Pose, up: Vec3) -> f32 {
    let shoe = rig.meshes().iter().find(|mesh| mesh.label() == "Shoe.L").unwrap();
    let shoe_positions = shoe.posed_positions(pose);
    let shoe_height = shoe_positions.iter().map(|position| position.dot(up)).fold(f32::INFINITY, f32::min);
    let sole_height = bound.lowest_point(LEFT, pose.world_from_node(), up).unwrap().dot(up);
    1000.0 * (sole_height - shoe_height).abs()
}

#[test]
fn the_stated_skinned_error_is_the_one_that_a_game_gets() {
    let file = open(SAMPLE);
    let rig = file.rig();
    let poses = poses(rig, 30.0);

    for SampleSole { method, sole, bound } in SAMPLE_SOLES.iter() {
        let stated = &sole.feet[LEFT].error;
        let worst_mm = poses.iter().map(|pose| error_mm(rig, bound, pose, Vec3::Y)).fold(0.0, f32::max);
        assert!((worst_mm - stated.skinned_mm).abs() < ROUNDING_MM, "{method:?}: {worst_mm} against {stated:?}");

        let worst_clip = &rig.clips()[stated.worst_clip_index.unwrap()];
        let worst_pose = rig.pose(worst_clip, stated.worst_time.unwrap());
        let in_worst_pose_mm = error_mm(rig, bound, &worst_pose, Vec3::Y);
        assert!((in_worst_pose_mm - worst_mm).abs() < ROUNDING_MM, "{method:?}");
    }
}

#[test]
fn fitted_stays_within_its_tolerance_between_frames_and_on_slopes() {
    /// A rate whose frames fall between those that the bake measures.
    const FRAMES_PER_SECOND: f32 = 47.0;
    let file = open(SAMPLE);
    let fitted = SAMPLE_SOLES.iter().find(|sample| sample.method == Method::Fitted).unwrap();

    let foot = &fitted.sole.feet[LEFT];
    assert_eq!(foot.error.reduction_mm, None);
    assert!(foot.point_count() < foot.vertex_count / 10);

    // The default settings allow slopes of up to 30 degrees, and have a tolerance of 0.5 mm.
    let mut random = fastrand::Rng::with_seed(5);
    for pose in poses(file.rig(), FRAMES_PER_SECOND) {
        let tilt = Quat::from_rotation_x(30_f32.to_radians() * random.f32());
        let heading = Quat::from_rotation_y(TAU * random.f32());
        let up = heading * (tilt * Vec3::Y);
        let mm = error_mm(file.rig(), &fitted.bound, &pose, up);
        assert!(mm <= 0.5, "{mm} mm along {up}");
    }
}
