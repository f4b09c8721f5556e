//! glTF that breaks a rule and that other readers open is repaired with a warning, and exported mended.

use glam::Vec3;
use rigscope::Warning;
use rigscope::problem::{GltfProblem, Problem};
use rigscope::warning::{GltfWarning, RigWarning};
use serde_json::json;

use crate::glb::Glb;
use crate::support::*;

fn on_one_bone() -> Glb {
    skinned_triangle(&[(json!({ "name": "bone" }), 1.0)])
}

/// Asserts that the file draws [`TRIANGLE`] and that its sectioned export needs no repair. Returns its warnings.
#[track_caller]
fn warnings_from_mending(glb: &Glb) -> Vec<Warning> {
    let folder = Folder::with("rig.glb", glb.bytes());
    folder.run("sections rig.glb -o out.glb", 0);
    let exported = open(folder.read("out.glb"));
    assert_eq!(exported.typed_warnings(), []);
    assert_points(&at_rest(&exported), &TRIANGLE);

    let file = open(glb.bytes());
    assert_points(&at_rest(&file), &TRIANGLE);
    file.typed_warnings().to_vec()
}

#[test]
fn indices_of_minus_one_and_stray_keys_in_a_morph_target_are_dropped() {
    let mut glb = on_one_bone();
    let offsets = glb.floats(&[[0.0, 0.0, 1.0]; 3]);
    primitive(&mut glb)["targets"] = json!([{ "POSITION": offsets, "NORMAL": -1, "extra": { "name": "Smile" } }]);
    primitive(&mut glb)["attributes"]["TANGENT"] = (-1).into();
    primitive(&mut glb)["material"] = (-1).into();
    glb.json["nodes"][1]["mesh"] = (-1).into();
    glb.json["skins"][0]["skeleton"] = (-1).into();

    let expected = [GltfWarning::UnsetIndices.into(), GltfWarning::StrayTargetMembers.into()];
    assert_eq!(warnings_from_mending(&glb), expected);
}

#[test]
fn integers_may_be_written_as_decimals() {
    let mut glb = on_one_bone();
    glb.json["accessors"][0]["count"] = 3.0.into();
    glb.json["accessors"][0]["componentType"] = 5126.0.into();
    glb.json["skins"][0]["joints"] = json!([1.0]);
    assert_eq!(warnings_from_mending(&glb), [GltfWarning::IntegersAsDecimals.into()]);

    glb.json["accessors"][0]["count"] = 2.5.into();
    assert_says(try_open(glb.bytes()).err().unwrap(), "accessors[0].count");
}

#[test]
fn an_attribute_of_the_wrong_length_is_dropped_unless_it_places_vertices() {
    let mut glb = on_one_bone();
    let two = glb.floats(&[[0.0, 0.0, 1.0]; 2]);
    let three = glb.floats(&[[0.0, 0.0, 1.0]; 3]);
    primitive(&mut glb)["attributes"]["NORMAL"] = two.into();
    primitive(&mut glb)["targets"] = json!([{ "POSITION": three, "NORMAL": three }]);

    let warnings = warnings_from_mending(&glb);
    assert!(matches!(warnings[..], [Warning::Gltf(GltfWarning::AttributeIgnored { .. })]));
    assert_says(&warnings[0], "NORMAL");

    primitive(&mut glb)["targets"][0]["POSITION"] = two.into();
    let error = try_open(glb.bytes()).err().unwrap();
    assert!(matches!(error.problem(), Problem::Gltf(GltfProblem::WrongAttributeCount { .. })));
}

#[test]
fn a_weight_that_is_not_a_number_gets_what_the_others_leave() {
    let mut glb = skinned_triangle(&[(json!({}), 0.25), (json!({ "translation": [0, 4, 0] }), 0.75)]);
    let sound = [0.25, 0.75, 0.0, 0.0];
    let damaged = [0.25, f32::NAN, f32::INFINITY, 0.0];
    primitive(&mut glb)["attributes"]["WEIGHTS_0"] = glb.floats(&[sound, damaged, sound]).into();

    let file = open(glb.bytes());

    assert_points(&at_rest(&file), &moved_triangle([0.0, 3.0, 0.0]));
    assert!(matches!(file.typed_warnings(), [Warning::Rig(RigWarning::WeightsNotNumbers { vertex_count: 1, .. })]));

    primitive(&mut glb)["attributes"]["WEIGHTS_0"] = glb.floats(&[damaged, damaged, sound]).into();
    assert_says(try_open(glb.bytes()).err().unwrap(), "most of its vertices");
}

#[test]
fn keys_before_zero_are_played_and_measured() {
    let figure = crate::figure::Figure::soft_ankled();
    let mut early = figure.clone();
    early.json["animations"][0]["samplers"][0]["input"] = early.floats(&[[-1.0], [0.0]]).into();
    // The same turn, mirrored in time.
    let values = [-60.0_f32, 0.0].map(|degrees| glam::Quat::from_rotation_x(degrees.to_radians()).to_array());
    early.json["animations"][0]["samplers"][0]["output"] = early.floats(&values).into();
    let error_of = |glb: &Glb| {
        let report = Folder::with("rig.glb", glb.bytes()).run("sole rig.glb --json", 0).json();
        report["rigs"][0]["feet"][0]["error"].clone()
    };

    let error = error_of(&early);

    let mirrored = error_of(&figure);
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert!(number(&mirrored["worstTime"]) > 0.0);
    assert!((number(&error["worstTime"]) + number(&mirrored["worstTime"])).abs() < 1e-6);
    assert!((number(&error["skinnedMm"]) - number(&mirrored["skinnedMm"])).abs() < 1e-3);
    assert_says(&open(early.bytes()).warnings()[0], "starts at -1 s");
}

/// Makes the last clip's one channel name its target by this pointer.
fn point_at(glb: &mut Glb, pointer: &str) {
    let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    let clips = glb.json["animations"].as_array_mut().unwrap();
    clips.last_mut().unwrap()["channels"][0]["target"] = target;
    glb.json["extensionsRequired"] = json!(["KHR_animation_pointer"]);
}

#[test]
fn pointers_move_nodes_and_morph_weights_in_the_file_and_in_its_sections() {
    // Two triangles on a bone each, with one morph target along X and one along Z, of which the first is half on.
    let mut glb = skinned_triangle(&[(json!({}), 1.0), (json!({}), 0.0)]);
    let mut on_second_bone = primitive(&mut glb).clone();
    on_second_bone["attributes"]["JOINTS_0"] = glb.joints(&[[1, 0, 0, 0]; 3]).into();
    glb.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(on_second_bone);
    let targets = [Vec3::X, Vec3::Z].map(|offset| json!({ "POSITION": glb.floats(&[offset.to_array(); 3]) }));
    for index in 0..2 {
        glb.json["meshes"][0]["primitives"][index]["targets"] = json!(targets);
    }
    glb.json["meshes"][0]["weights"] = json!([0.5, 0.0]);

    animate(&mut glb, "Lift", 0, "", &[[0.0; 3], [0.0, 2.0, 0.0]]);
    point_at(&mut glb, "/nodes/1/translation");
    animate(&mut glb, "Lone", 0, "", &[[0.0], [1.0]]);
    point_at(&mut glb, "/nodes/0/weights/1");
    animate(&mut glb, "Both", 0, "", &[[0.0], [1.0]]);
    point_at(&mut glb, "/nodes/0/weights");
    glb.json["animations"][2]["samplers"][0]["output"] = glb.floats(&[[0.0], [0.0], [2.0], [4.0]]).into();

    let folder = Folder::with("rig.glb", glb.bytes());
    assert_eq!(folder.run("sections rig.glb -o out.glb", 0).err, "");

    for name in ["rig.glb", "out.glb"] {
        let file = open(folder.read(name));
        let both_moved_by = |first, second| [moved_triangle(first), moved_triangle(second)].concat();
        assert_points(&in_clip(&file, 0, 0.5), &both_moved_by([0.5, 1.0, 0.0], [0.5, 0.0, 0.0]));
        assert_points(&in_clip(&file, 1, 0.5), &both_moved_by([0.5, 0.0, 0.5], [0.5, 0.0, 0.5]));
        assert_points(&in_clip(&file, 2, 0.5), &both_moved_by([1.0, 0.0, 2.0], [1.0, 0.0, 2.0]));
    }
}

#[test]
fn a_pointer_that_is_not_played_is_named_also_in_a_file_of_clips() {
    const POINTER: &str = "/nodes/1/extensions/KHR_node_visibility/visible";
    let mut glb = on_one_bone();
    animate(&mut glb, "Blink", 0, "", &[[0.0], [1.0]]);
    point_at(&mut glb, POINTER);
    animate(&mut glb, "Slide", 1, "translation", &[[0.0; 3], [1.0; 3]]);
    let folder = Folder::with("blink.glb", glb.bytes());
    folder.write("rig.glb", on_one_bone().bytes());

    assert_says(folder.run("info blink.glb", 0).err, POINTER);
    assert_says(folder.run("info rig.glb --clips blink.glb", 0).err, POINTER);
}
