//! What the baker keeps, measures, warns of and refuses.

use glam::Vec3;
use rigscope::problem::{Problem, SoleProblem, SoleSetting};
use rigscope::sole::{self, Baker, BonePoint, Foot, FootChoice, Method, SoleSettings, Subject};
use rigscope::warning::SoleWarning;
use rigscope::{ErrorKind, Progress, Warning};

use super::{LEFT, bake, bind, default_settings};
use crate::figure::Figure;
use crate::support::{SAMPLE, animate, assert_points, open};

/// Where a stored point is at rest, seen from the side.
fn side_view_at_rest(foot: &Foot, point: BonePoint) -> Vec3 {
    foot.bones[point.bone].rest_matrix.transform_point3(point.point).with_x(0.0)
}

/// How far the rigid heel of [`Figure::soft_ankled`] is from the drawn one, in a frame of its clip.
/// The heel is 80 mm under the ankle and 60 mm behind it. As the foot tips, by 2 degrees a frame, 40% of
/// the drawn heel stays with the shin.
fn soft_heel_error_mm(frame: usize) -> f32 {
    let (sin, cos) = (2.0 * frame as f32).to_radians().sin_cos();
    let rigid_drop_mm = 80.0 * cos + 60.0 * sin - 80.0;
    0.4 * rigid_drop_mm
}

#[test]
fn a_box_foot_has_the_figures_worked_by_hand() {
    let file = open(Figure::soft_ankled().bytes());

    let sole = bake(&file, Method::Directions);

    // The foot and the toe are boxes of 8 corners each. Every corner is kept, as a rigid point of 12 bytes.
    let foot = &sole.feet[LEFT];
    assert_eq!(foot.vertex_count, 16);
    assert_eq!(bind(&sole, &file).point_count(LEFT), 16);
    assert_eq!(foot.packed_bytes(), 16 * 12);
    assert_eq!(foot.error.reduction_mm, Some(0.0));
    assert!((foot.ankle_height - 0.08).abs() < 1e-6);

    let expected_mm = (0..=30).map(soft_heel_error_mm).fold(0.0, f32::max);
    assert!((foot.error.skinned_mm - expected_mm).abs() < 0.001, "{:?}", foot.error);

    let heel = side_view_at_rest(foot, foot.heel.unwrap());
    let toe = side_view_at_rest(foot, foot.toe.unwrap());
    assert_points(&[heel, toe], &[[0.0, 0.0, -0.06], [0.0, 0.0, 0.2]]);
}

#[test]
fn vertices_under_the_minimum_weight_are_dropped_and_nothing_to_measure_is_none() {
    let soft_ankled = open(Figure::soft_ankled().bytes());
    let legless = open(Figure::trunk().glb().bytes());
    let mut strict = SoleSettings::default();
    strict.min_dominant_weight = 0.7;

    let sole = sole::measure(soft_ankled.rig(), &strict).unwrap().unwrap();

    // The foot box's 8 corners have a dominant weight of 0.6, so only the toe box's 8 are left.
    assert_eq!(sole.feet[LEFT].vertex_count, 16);
    assert_eq!(sole.feet[LEFT].point_count(), 8);
    assert_eq!(sole::measure(legless.rig(), &strict).unwrap(), None);
}

#[test]
fn a_point_budget_wins_and_a_bake_can_be_cancelled() {
    let file = open(Figure::soft_ankled().bytes());
    let progress = Progress::default();
    let baker = Baker::new(file.rig(), &Subject::default(), &progress).unwrap();

    for method in [Method::Certified, Method::Fitted] {
        let mut settings = default_settings(method);
        settings.max_points = Some(3);
        let sole = baker.bake(&settings, &progress).unwrap().unwrap();
        assert!((1..=3).contains(&sole.feet[LEFT].point_count()), "{method:?}");
    }

    progress.cancel();
    let error = baker.bake(&default_settings(Method::Fitted), &progress).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}

#[test]
fn fitted_spends_the_whole_of_a_budget_that_is_too_small_for_its_tolerance() {
    let file = open(SAMPLE);
    let progress = Progress::default();
    let mut left_foot = Subject::default();
    left_foot.find_feet = false;
    left_foot.feet = vec![FootChoice::new("left", "Foot.L")];
    let mut settings = default_settings(Method::Fitted);
    settings.max_points = Some(80);
    let baker = Baker::new(file.rig(), &left_foot, &progress).unwrap();

    let sole = baker.bake(&settings, &progress).unwrap().unwrap();

    assert_eq!(sole.feet[LEFT].point_count(), 80);
}

#[test]
fn contacts_are_the_frames_within_a_hundredth_of_the_height() {
    let mut glb = Figure::biped().glb();
    animate(&mut glb, "Hop", 0, "translation", &[[0.0; 3], [0.0, 0.1, 0.0], [0.0; 3]]);

    let sole = bake(&open(glb.bytes()), Method::Directions);

    // A hundredth of the figure's 1.8 m is 0.018 m. Rising 0.1 m a second, at 30 frames a second, the foot passes
    // that between frames 5 and 6, and comes back under it 5 frames before the end at frame 60.
    let frame_at = |seconds: f32| (30.0 * seconds).round() as usize;
    let intervals = &sole.feet[LEFT].contacts[0].intervals;
    let frames: Vec<_> = intervals.iter().map(|contact| frame_at(contact.start)..=frame_at(contact.end)).collect();
    assert_eq!(frames, [0..=5, 55..=60]);
}

#[test]
fn patterns_that_match_nothing_are_warned_of_as_data_and_in_words() {
    let file = open(Figure::soft_ankled().bytes());
    let mut subject = Subject::default();
    subject.excluded_meshes = vec!["Hat".into()];
    subject.only_clips = Some(vec!["Tip".into(), "Swim".into()]);

    let baker = Baker::new(file.rig(), &subject, &Progress::default()).unwrap();

    let [mesh_warning, clip_warning] = baker.typed_warnings() else {
        panic!("{:?}", baker.typed_warnings());
    };
    assert!(matches!(mesh_warning, Warning::Sole(SoleWarning::NoMeshMatches { pattern, .. }) if pattern == "Hat"));
    assert!(matches!(clip_warning, Warning::Sole(SoleWarning::NoClipMatches { pattern, .. }) if pattern == "Swim"));
    assert_eq!(baker.warnings(), ["no mesh matches \"Hat\"", "no clip matches \"Swim\""]);
}

#[test]
fn a_setting_out_of_range_is_refused_by_kind() {
    let file = open(Figure::soft_ankled().bytes());
    let assert_refused = |expected: SoleSetting, spoil: fn(&mut SoleSettings)| {
        let mut settings = SoleSettings::default();
        spoil(&mut settings);
        let error = sole::measure(file.rig(), &settings).unwrap_err();
        let Problem::Sole(SoleProblem::SettingOutOfRange { setting, .. }) = error.problem() else {
            panic!("{error:?}");
        };
        assert_eq!(*setting, expected);
    };

    assert_refused(SoleSetting::Directions, |settings| settings.directions = 5);
    assert_refused(SoleSetting::MinDominantWeight, |settings| settings.min_dominant_weight = 1.1);
    assert_refused(SoleSetting::Tolerance, |settings| settings.tolerance_mm = f32::NAN);
    assert_refused(SoleSetting::MaxPoints, |settings| settings.max_points = Some(0));
    assert_refused(SoleSetting::MaxTilt, |settings| settings.max_tilt_degrees = 91.0);
    assert_refused(SoleSetting::MaxAnkleTurn, |settings| settings.max_ankle_degrees = -1.0);
}

#[test]
fn certified_refuses_a_budget_of_less_than_a_point_for_each_bone() {
    let file = open(Figure::soft_ankled().bytes());
    let mut settings = default_settings(Method::Certified);
    settings.max_points = Some(1);

    let error = sole::measure(file.rig(), &settings).unwrap_err();

    let problem = error.problem();
    assert!(matches!(problem, Problem::Sole(SoleProblem::BudgetUnderBoneCount { budget: 1, bone_count: 2, .. })));
}
