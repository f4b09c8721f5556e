//! Writing and reading sole files.

use glam::Vec3;
use rigscope::Error;
use rigscope::formats::{RigFile, SoleFile};
use rigscope::problem::{FootDefect, Problem, SoleFileProblem};
use rigscope::sole::{Method, Subject};
use serde_json::{Value, json};

use super::{METHODS, bake, bind, default_settings};
use crate::figure::Figure;
use crate::support::{SAMPLE, assert_says, fixture, open, utf16};

fn sole_file(rig_file: &RigFile, method: Method) -> SoleFile {
    SoleFile::new(bake(rig_file, method), rig_file, &Subject::default(), &default_settings(method))
}

/// The error of reading a sole file in which the value at a JSON pointer has been replaced.
fn error_with(text: &str, pointer: &str, value: Value) -> Error {
    let mut json: Value = serde_json::from_str(text).unwrap();
    *json.pointer_mut(pointer).unwrap() = value;
    SoleFile::from_json(json.to_string().as_bytes()).unwrap_err()
}

#[track_caller]
fn file_problem(error: &Error) -> &SoleFileProblem {
    let Problem::SoleFile(problem) = error.problem() else {
        panic!("{error:?}");
    };
    problem
}

#[track_caller]
fn foot_defect(error: &Error) -> FootDefect {
    let SoleFileProblem::BadFoot { defect, .. } = file_problem(error) else {
        panic!("{error:?}");
    };
    *defect
}

#[test]
fn a_sole_file_comes_back_the_same_however_it_was_saved() {
    let rig_file = open(Figure::soft_ankled().bytes());
    let other_rig_file = open(Figure::biped().glb().bytes());

    for method in METHODS {
        let written = sole_file(&rig_file, method);
        let text = written.to_json();
        let with_mark_and_crlf = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
        let with_unknown_field = text.replacen('{', "{ \"note\": [1],", 1).into_bytes();

        for bytes in [with_mark_and_crlf, utf16(&text), with_unknown_field] {
            assert_eq!(SoleFile::from_json(&bytes).unwrap(), written);
        }
        assert!(written.was_baked_from(&rig_file));
        assert!(!written.was_baked_from(&other_rig_file));
    }
}

#[test]
fn a_later_or_damaged_sole_file_is_refused_by_name() {
    let rig_file = open(Figure::soft_ankled().bytes());
    let text = sole_file(&rig_file, Method::Fitted).to_json();

    let later_version = error_with(&text, "/version", json!(2));
    assert!(matches!(file_problem(&later_version), SoleFileProblem::LaterVersion { version: 2.0, known: 1, .. }));
    assert_says(later_version, "version 2");

    let other_format = error_with(&text, "/format", json!("rigscope.cloth"));
    assert_eq!(file_problem(&other_format), &SoleFileProblem::OtherFormat);
    assert_says(other_format, "not a sole file");

    let missing_bone = error_with(&text, "/feet/0/blendedPoints/0/influences/0/bone", json!(9));
    assert!(matches!(foot_defect(&missing_bone), FootDefect::BoneOutOfRange { bone: 9, .. }));
    assert_says(missing_bone, "bone 9");

    let too_heavy = error_with(&text, "/feet/0/blendedPoints/0/influences/0/weight", json!(5));
    assert!(matches!(foot_defect(&too_heavy), FootDefect::WeightSum { point: 0, .. }));
    assert_says(too_heavy, "do not sum to 1");

    let too_large_for_f32 = error_with(&text, "/feet/0/bones/0/restMatrix/0", json!(1e39));
    assert!(matches!(file_problem(&too_large_for_f32), SoleFileProblem::BadJson { .. }));
    assert_says(too_large_for_f32, "out of range");
}

#[test]
fn version_one_files_still_open_and_bind() {
    let rig_file = open(SAMPLE);
    let rest = rig_file.rig().rest_pose();

    for name in ["sole-v1.json", "sole-v1-fitted.json"] {
        let sole = SoleFile::from_json(&fixture(name)).unwrap().sole;
        let bound = bind(&sole, &rig_file);

        assert_eq!(bound.problems(), []);
        for (index, foot) in sole.feet.iter().enumerate() {
            let lowest = bound.lowest_point(index, rest.world_from_node(), Vec3::Y).unwrap();
            assert!((lowest.y - foot.rest_lowest.y).abs() < 1e-5, "{name}");
        }
    }
}
