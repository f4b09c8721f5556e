//! Baking, binding, placing and storing soles.

use std::sync::LazyLock;

use glam::{Mat4, Quat, Vec3};
use rigscope::formats::{RigFile, SoleFile};
use rigscope::rig::{Pose, Rig};
use rigscope::sole::{self, Baker, BoundSole, FootChoice, Ground, Leg, Method, Sole, SoleSettings, Subject};
use rigscope::{ErrorKind, Progress};
use serde_json::{Value, json};

use crate::allocations::allocations_in;
use crate::figure::Figure;
use crate::support::*;

const METHODS: [Method; 3] = [Method::Directions, Method::Certified, Method::Fitted];
/// The left hip, knee and ankle of [`Figure::biped`].
const LEG: [usize; 3] = [2, 3, 4];

fn settings(method: Method) -> SoleSettings {
    let mut settings = SoleSettings::default();
    settings.method = method;
    settings
}

fn baked(file: &RigFile, method: Method) -> (Sole, BoundSole) {
    let sole = sole::measure(file.rig(), &settings(method)).unwrap().unwrap();
    let bound = sole.bind(file.rig().skeleton().names_and_parents()).unwrap();
    (sole, bound)
}

/// The sample's left foot by each method. Fitting takes seconds, so the tests share it.
static SAMPLE_SOLES: LazyLock<[(Sole, BoundSole); 3]> = LazyLock::new(|| {
    let (file, mut left, progress) = (open(SAMPLE), Subject::default(), Progress::default());
    left.feet.push(FootChoice::new("right", ""));
    let baker = Baker::new(file.rig(), &left, &progress).unwrap();
    METHODS.map(|method| {
        let sole = baker.bake(&settings(method), &progress).unwrap().unwrap();
        let bound = sole.bind(file.rig().skeleton().names_and_parents()).unwrap();
        (sole, bound)
    })
});

/// The lowest of the sample's left shoe, skinned whole.
fn shoe_height(rig: &Rig, pose: &Pose, up: Vec3) -> f32 {
    let shoe = rig.meshes().iter().find(|mesh| mesh.label() == "Shoe.L").unwrap();
    shoe.posed_positions(pose).iter().map(|point| point.dot(up)).fold(f32::INFINITY, f32::min)
}

fn frames(rig: &Rig, per_second: f32) -> Vec<Pose> {
    let of_clip = |clip: &rigscope::rig::Clip| {
        let last = (clip.end_seconds() * per_second + 1e-3) as usize;
        (0..=last).map(|frame| rig.pose(clip, frame as f32 / per_second)).collect::<Vec<_>>()
    };
    rig.clips().iter().flat_map(of_clip).chain([rig.rest_pose()]).collect()
}

fn error_mm(rig: &Rig, bound: &BoundSole, pose: &Pose, up: Vec3) -> f32 {
    1000.0 * (bound.lowest_point(0, pose.world_from_node(), up).unwrap().dot(up) - shoe_height(rig, pose, up)).abs()
}

#[test]
fn the_stated_skinned_error_is_the_one_that_a_game_gets() {
    let file = open(SAMPLE);
    let rig = file.rig();
    for (method, (sole, bound)) in METHODS.iter().zip(&*SAMPLE_SOLES) {
        let stated = &sole.feet[0].error;
        let worst = frames(rig, 30.0).iter().map(|pose| error_mm(rig, bound, pose, Vec3::Y)).fold(0.0, f32::max);
        assert!((worst - stated.skinned_mm).abs() < 0.002, "{method:?}: {worst} against {stated:?}");
        let there = rig.pose(&rig.clips()[stated.worst_clip_index.unwrap()], stated.worst_time.unwrap());
        assert!((error_mm(rig, bound, &there, Vec3::Y) - worst).abs() < 0.002, "{method:?}");
    }
}

#[test]
fn fitted_stays_within_its_tolerance_between_frames_and_on_slopes() {
    let file = open(SAMPLE);
    let [.., (sole, bound)] = &*SAMPLE_SOLES;
    assert!(sole.feet[0].error.reduction_mm.is_none() && sole.feet[0].point_count() < sole.feet[0].vertex_count / 10);
    let mut rng = fastrand::Rng::with_seed(5);
    for pose in frames(file.rig(), 47.0) {
        let tilted = Quat::from_rotation_x(30_f32.to_radians() * rng.f32()) * Vec3::Y;
        let up = Quat::from_rotation_y(std::f32::consts::TAU * rng.f32()) * tilted;
        let mm = error_mm(file.rig(), bound, &pose, up);
        assert!(mm <= 0.5, "{mm} mm along {up}");
    }
}

#[test]
fn a_box_foot_has_the_figures_worked_by_hand() {
    let (sole, bound) = baked(&open(Figure::soft_ankled().bytes()), Method::Directions);
    let foot = &sole.feet[0];
    assert_eq!((foot.vertex_count, bound.point_count(0), foot.packed_bytes()), (16, 16, 16 * 12));
    assert_eq!(foot.error.reduction_mm, Some(0.0));
    assert!((foot.ankle_height - 0.08).abs() < 1e-6);
    // The heel is 80 mm under the ankle and 60 mm behind it. As the foot tips, 40% of the
    // drawn one stays with the shin.
    let gaps = (0..=30).map(|frame| {
        let (sin, cos) = (2.0 * frame as f32).to_radians().sin_cos();
        0.4 * (80.0 * cos + 60.0 * sin - 80.0)
    });
    assert!((foot.error.skinned_mm - gaps.fold(0.0, f32::max)).abs() < 0.001, "{:?}", foot.error);
    let in_world = |mark: sole::BonePoint| foot.bones[mark.bone].rest_matrix.transform_point3(mark.point).with_x(0.0);
    assert_points(&[foot.heel, foot.toe].map(|mark| in_world(mark.unwrap())), &[[0.0, 0.0, -0.06], [0.0, 0.0, 0.2]]);
}

#[test]
fn vertices_under_the_minimum_weight_are_dropped_and_nothing_to_measure_is_none() {
    let mut strict = SoleSettings::default();
    strict.min_dominant_weight = 0.7;
    let sole = sole::measure(open(Figure::soft_ankled().bytes()).rig(), &strict).unwrap().unwrap();
    assert_eq!((sole.feet[0].vertex_count, sole.feet[0].point_count()), (16, 8));
    assert_eq!(sole::measure(open(Figure::trunk().glb().bytes()).rig(), &strict).unwrap(), None);
}

#[test]
fn a_point_budget_wins_and_a_bake_can_be_cancelled() {
    let (file, progress) = (open(Figure::soft_ankled().bytes()), Progress::default());
    let baker = Baker::new(file.rig(), &Subject::default(), &progress).unwrap();
    for method in [Method::Certified, Method::Fitted] {
        let mut budget = settings(method);
        budget.max_points = Some(3);
        assert!((1..=3).contains(&baker.bake(&budget, &progress).unwrap().unwrap().feet[0].point_count()));
    }
    progress.cancel();
    assert_eq!(baker.bake(&settings(Method::Fitted), &progress).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn fitted_spends_the_whole_of_a_budget_that_is_too_small_for_its_tolerance() {
    let (file, progress, mut subject) = (open(SAMPLE), Progress::default(), Subject::default());
    (subject.find_feet, subject.feet) = (false, vec![rigscope::sole::FootChoice::new("left", "Foot.L")]);
    let mut budget = settings(Method::Fitted);
    budget.max_points = Some(80);
    let sole = Baker::new(file.rig(), &subject, &progress).unwrap().bake(&budget, &progress).unwrap().unwrap();
    assert_eq!(sole.feet[0].point_count(), 80);
}

#[test]
fn contacts_are_the_frames_within_a_hundredth_of_the_height() {
    let mut glb = Figure::biped().glb();
    animate(&mut glb, "Hop", 0, "translation", &[[0.0; 3], [0.0, 0.1, 0.0], [0.0; 3]]);
    // Rising 0.1 m a second passes 0.018 m between frames 5 and 6.
    let (sole, _) = baked(&open(glb.bytes()), Method::Directions);
    let intervals = &sole.feet[0].contacts[0].intervals;
    let frames: Vec<_> = intervals.iter().map(|run| [run.start, run.end].map(|at| (30.0 * at).round())).collect();
    assert_eq!(frames, [[0.0, 5.0], [55.0, 60.0]]);
}

#[test]
fn a_scale_changes_the_figures_and_not_the_points() {
    let folder = Folder::with("rig.glb", Figure::soft_ankled().bytes());
    let [own, halved] = ["1", "0.5"].map(|scale| {
        folder.run(&format!("sole rig.glb --scale {scale} -o out.json"), 0);
        folder.json("out.json")["feet"][0].take()
    });
    assert_eq!(own["bones"], halved["bones"]);
    let [own, halved] = [own, halved].map(|foot| foot["error"]["skinnedMm"].as_f64().unwrap());
    assert!((own / halved - 2.0).abs() < 1e-5);
}

#[test]
fn chosen_meshes_and_clips_shape_the_result_and_are_recorded() {
    let folder = Folder::with("rig.glb", SAMPLE);
    folder.run("sole rig.glb --exclude-mesh Bo* --only-clip W* -o out.json", 0);
    let sole = folder.json("out.json");
    assert_eq!((&sole["source"]["excludedMeshes"], &sole["source"]["clips"]), (&json!(["Body"]), &json!(["Walk"])));
    assert_eq!(sole["feet"][0]["error"]["worstClip"], "Walk");
    let rig = open(SAMPLE);
    let shoe = rig.rig().meshes().iter().find(|mesh| mesh.label() == "Shoe.L").unwrap();
    assert!(sole["feet"][0]["vertexCount"].as_u64().unwrap() <= shoe.vertex_count() as u64);
}

#[test]
fn binding_takes_the_longest_tail_and_reports_what_it_cannot_resolve() {
    let (sole, _) = baked(&open(Figure::biped().glb().bytes()), Method::Directions);
    let places: Vec<Mat4> = (0..9).map(|node| Mat4::from_translation(Vec3::X * 10.0 * node as f32)).collect();
    let nodes_used = |skeleton: &[(&str, Option<usize>)]| {
        let bound = sole.bind(skeleton.iter().copied()).unwrap();
        let mut nodes: Vec<_> = bound.points(0, &places).map(|point| (point.x / 10.0).round() as usize).collect();
        nodes.dedup();
        (nodes, bound.problems()[0].clone())
    };
    let wrapped = [("foot.L", None), ("wrapper", None), ("shin.L", Some(1)), ("foot.L", Some(2)), ("toe.L", Some(3))];
    let (nodes, problem) = nodes_used(&wrapped);
    assert_eq!(nodes, [3, 4]);
    assert_says(problem, "no node matches \"root/hips/thigh.R/shin.R/foot.R\"");

    let (nodes, problem) = nodes_used(&[("foot.L", None), ("foot.L", None), ("toe.L", Some(0))]);
    assert_eq!((nodes, problem.candidates), (vec![2], vec![0, 1]));
    // The stored node index tells namesakes apart.
    assert_eq!(nodes_used(&[("foot.L", None); 6]).0, [LEG[2]]);
    assert!(sole.bind([("wing", None)]).is_none());
    assert_eq!(sole.bind_problems([("wing", None)]).len(), 4);
}

#[test]
fn binding_at_rest_does_not_depend_on_the_importers_bone_axes() {
    let file = open(Figure::soft_ankled().bytes());
    let (rig, mirror) = (file.rig(), Mat4::from_scale(Vec3::new(-100.0, 100.0, 100.0)));
    let imported = |pose: &Pose| -> Vec<Mat4> {
        let own_axes = |(node, &matrix): (usize, &Mat4)| mirror * matrix * Mat4::from_rotation_z(node as f32);
        pose.world_from_node().iter().enumerate().map(own_axes).collect()
    };
    let pose = rig.pose(&rig.clips()[0], 0.7);
    for method in METHODS {
        let (sole, plain) = baked(&file, method);
        let turned =
            sole.bind_at_rest(rig.skeleton().names_and_parents(), &imported(&rig.rest_pose()), mirror).unwrap();
        let back: Vec<_> =
            turned.points(0, &imported(&pose)).map(|point| mirror.inverse().transform_point3(point)).collect();
        assert_points(&back, &plain.points(0, pose.world_from_node()).collect::<Vec<_>>());
    }
}

#[test]
fn the_height_correction_puts_the_toe_on_a_slope() {
    let file = open(Figure::biped().glb().bytes());
    let ((_, bound), rest) = (baked(&file, Method::Directions), file.rig().rest_pose());
    let correction =
        |normal| bound.height_correction(0, rest.world_from_node(), &Ground::new(Vec3::Y * 0.3, normal), Vec3::Y);
    // The ground is y = 0.3 + z / 2, and the toe ends at z = 0.2.
    assert!((correction(Vec3::new(0.0, 2.0, -1.0)).unwrap() - 0.4).abs() < 1e-6);
    assert_eq!(correction(Vec3::X), None);
    assert_eq!(bound.lowest_point(0, &rest.world_from_node()[..3], Vec3::Y), None);
}

#[test]
fn a_leg_bends_until_its_sole_touches_and_allocates_nothing() {
    let file = open(Figure::soft_ankled().bytes());
    let (rest, nodes) = (file.rig().rest_pose(), || file.rig().skeleton().names_and_parents());
    let leg = Leg::new(nodes(), LEG[0], LEG[1], LEG[2]).unwrap();
    assert!(Leg::new(nodes(), LEG[1], LEG[0], LEG[2]).is_none());
    let lengths = |world: &[Mat4]| [0, 1].map(|bone| world[LEG[bone]].w_axis.distance(world[LEG[bone + 1]].w_axis));
    let ground = Ground::new(Vec3::Y * 0.2, Vec3::new(0.1, 1.0, 0.3));
    assert_eq!(allocations_in(|| vec![0_u8; 9]), 1);
    for (method, evaluations) in [(Method::Directions, 2..=2), (Method::Fitted, 3..=6)] {
        let ((_, bound), mut world) = (baked(&file, method), rest.world_from_node().to_vec());
        assert_eq!(allocations_in(|| bound.lowest_point(0, &world, Vec3::Y)), 0);
        assert_eq!(allocations_in(|| bound.solve_leg(0, &leg, &mut world, &ground, 1e-5)), 0);

        world.copy_from_slice(rest.world_from_node());
        let solve = bound.solve_leg(0, &leg, &mut world, &ground, 1e-5).unwrap();
        assert!(solve.touches && evaluations.contains(&solve.sole_evaluations), "{method:?}: {solve:?}");
        assert!(bound.points(0, &world).map(|point| ground.clearance(point)).fold(1.0, f32::min).abs() < 2e-5);
        assert!(lengths(&world).iter().zip(lengths(rest.world_from_node())).all(|(new, old)| (new - old).abs() < 1e-5));
        assert_eq!(world[6..], rest.world_from_node()[6..]);

        let pit = bound.solve_leg(0, &leg, &mut world, &Ground::new(-Vec3::Y, Vec3::Y), 1e-5).unwrap();
        assert!(!pit.touches && (0.95..1.05).contains(&pit.gap), "{pit:?}");
    }
}

#[test]
fn a_sole_file_comes_back_the_same_however_it_was_saved() {
    let file = open(Figure::soft_ankled().bytes());
    for method in METHODS {
        let written = SoleFile::new(baked(&file, method).0, &file, &Subject::default(), &settings(method));
        let text = written.to_json();
        let extended = text.replacen('{', "{ \"note\": [1],", 1).into_bytes();
        for bytes in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16(&text), extended] {
            assert_eq!(SoleFile::from_json(&bytes).unwrap(), written);
        }
        assert!(written.was_baked_from(&file) && !written.was_baked_from(&open(Figure::biped().glb().bytes())));
    }
}

#[test]
fn a_later_or_damaged_sole_file_is_refused_by_name() {
    let file = open(Figure::soft_ankled().bytes());
    let text =
        SoleFile::new(baked(&file, Method::Fitted).0, &file, &Subject::default(), &settings(Method::Fitted)).to_json();
    for (pointer, value, words) in [
        ("/version", json!(2), "version 2"),
        ("/format", json!("rigscope.cloth"), "not a sole file"),
        ("/feet/0/blendedPoints/0/influences/0/bone", json!(9), "bone 9"),
        ("/feet/0/blendedPoints/0/influences/0/weight", json!(5), "do not sum to 1"),
        ("/feet/0/bones/0/restMatrix/0", json!(1e39), "out of range"),
    ] {
        let mut json: Value = serde_json::from_str(&text).unwrap();
        *json.pointer_mut(pointer).unwrap() = value;
        assert_says(SoleFile::from_json(json.to_string().as_bytes()).unwrap_err(), words);
    }
}

#[test]
fn version_one_files_still_open_and_bind() {
    let file = open(SAMPLE);
    for name in ["sole-v1.json", "sole-v1-fitted.json"] {
        let sole = SoleFile::from_json(&fixture(name)).unwrap().sole;
        let bound = sole.bind(file.rig().skeleton().names_and_parents()).unwrap();
        assert_eq!(bound.problems(), []);
        for (index, foot) in sole.feet.iter().enumerate() {
            let lowest = bound.lowest_point(index, file.rig().rest_pose().world_from_node(), Vec3::Y).unwrap();
            assert!((lowest.y - foot.rest_lowest.y).abs() < 1e-5, "{name}");
        }
    }
}

#[test]
fn a_clip_that_holds_still_does_not_hide_the_error_of_a_step() {
    let folder = Folder::with("rig.glb", SAMPLE);
    let errors = |arguments: &str| {
        folder.run(&format!("sole {arguments} --json"), 0).json()["rigs"][0]["feet"][0]["error"].clone()
    };
    let mut still = Figure::biped().glb();
    animate(&mut still, "Take 001", 0, "translation", &[[0.0; 3]; 2]);
    folder.write("still.glb", still.bytes());
    assert!(errors("still.glb")["heelToToeMm"].is_number() && errors("rig.glb")["heelToToeMm"].is_null());
    assert_says(folder.run("sole rig.glb --no-clips --max-error 0.2", 0).err, "only because no clip moves it");
}
