//! A program can tell errors and warnings apart, and read their data, without reading their words.

use std::path::Path;

use glam::vec3;
use gltf::json::accessor::FLOAT;
use rigscope::formats::{LoadSettings, RigFile, SoleFile};
use rigscope::problem::{
    FileProblem, FootDefect, ObjProblem, OtherFormat, Problem, Quantity, RigProblem, SoleFileProblem,
};
use rigscope::rig::{FindingKind, findings};
use rigscope::sole::{Baker, FootChoice, Subject};
use rigscope::warning::{FileWarning, RigWarning};
use rigscope::{Progress, Warning};
use serde_json::{Value, json};

use crate::figure::{Figure, ROOT};
use crate::glb::Channel;
use crate::support::*;

#[track_caller]
fn problem_opening(bytes: impl AsRef<[u8]>) -> Problem {
    let error = try_open(bytes).err().expect("the file was accepted");
    assert_eq!(error.file(), Some(Path::new("given.file")));
    error.problem().clone()
}

#[test]
fn a_file_of_another_format_says_which() {
    let problem = problem_opening("BLENDER-v304REND");
    assert!(matches!(problem, Problem::File(FileProblem::OtherFormat { format: OtherFormat::Blender, .. })));
}

#[test]
fn a_file_over_a_limit_gives_the_quantity_and_both_numbers() {
    let mut glb = mesh_of(&TRIANGLE);
    glb.json["accessors"][0] = json!({ "componentType": FLOAT, "type": "VEC3", "count": 9_000_000 });

    let Problem::File(FileProblem::OverLimit { quantity, amount, most, .. }) = problem_opening(glb.bytes()) else {
        panic!("not over a limit");
    };

    assert_eq!(quantity, Quantity::Vertices);
    assert_eq!(amount, 9_000_000);
    assert_eq!(most, 8_000_000);
}

#[test]
fn an_obj_index_past_the_end_gives_the_counts() {
    let problem = problem_opening("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1 2 4");
    assert!(matches!(
        problem,
        Problem::Obj(ObjProblem::IndexPastEnd { position_count: 3, uv_count: 1, normal_count: 0, .. })
    ));
}

#[test]
fn an_ambiguous_bone_gives_the_nodes_to_choose_from() {
    let mut figure = Figure::biped();
    let namesakes = [figure.node("foot.L"), figure.node("foot.R")];
    figure.bone("foot.R").name = "foot.L".into();
    let file = open(figure.glb().bytes());
    let mut subject = Subject::default();
    subject.feet.push(FootChoice::new("picked", "foot.L"));

    let error = Baker::new(file.rig(), &subject, &Progress::default()).err().unwrap();

    let Problem::Rig(RigProblem::AmbiguousBone { nodes, .. }) = error.problem() else {
        panic!("{error}");
    };
    assert_eq!(nodes, &namesakes);
}

#[test]
fn a_sole_file_that_names_a_missing_bone_gives_the_foot_and_the_index() {
    let mut json: Value = serde_json::from_slice(&fixture("sole-v1.json")).unwrap();
    json["feet"][1]["heel"]["bone"] = 99.into();

    let error = SoleFile::from_json(json.to_string().as_bytes()).unwrap_err();

    let Problem::SoleFile(SoleFileProblem::BadFoot { foot, defect, .. }) = error.problem() else {
        panic!("{error}");
    };
    assert_eq!(foot, "right");
    assert!(matches!(defect, FootDefect::BoneOutOfRange { bone: 99, .. }));
}

#[test]
fn a_weight_repair_is_a_typed_warning_a_worded_one_and_a_finding() {
    let file = open(skinned_triangle(&[(json!({}), 0.5)]).bytes());

    let [warning] = file.typed_warnings() else {
        panic!("{:?}", file.warnings());
    };
    assert!(matches!(warning, Warning::Rig(RigWarning::WeightsNormalised { vertex_count: 3, .. })));
    assert_eq!(file.warnings(), [warning.to_string()]);

    let findings = findings(file.rig());
    assert_eq!(findings[0].kind, FindingKind::WeightSum);
    assert_eq!(findings[0].vertices, [0, 1, 2]);
}

#[test]
fn added_clips_list_the_bones_that_did_not_match() {
    let mut with_tail = Figure::biped();
    let tail = with_tail.add_bone("tail", ROOT, vec3(0.0, 1.0, -0.2));
    let mut clips = with_tail.glb();
    let times = clips.floats(&[[0.0], [1.0]]);
    let values = clips.floats(&[[0.0; 3], [1.0; 3]]);
    clips.add_clip("Wag", &[tail, ROOT].map(|node| Channel { node, path: "translation", times, values }));
    let folder = Folder::with("rig.glb", Figure::biped().glb().bytes());
    let mut settings = LoadSettings::default();
    settings.clip_files.push(folder.write("wag.glb", clips.bytes()));

    let file = RigFile::open(folder.path("rig.glb"), &settings).unwrap();

    let [Warning::File(FileWarning::ClipBonesUnmatched { file: clip_file, bones, .. })] = file.typed_warnings() else {
        panic!("{:?}", file.warnings());
    };
    assert_eq!(clip_file, "wag.glb");
    assert_eq!(bones, &["tail"]);
}
