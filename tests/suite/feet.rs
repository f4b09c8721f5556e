//! Feet are found with no help, and can be picked.

use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::figure::{Cuboid, Figure, HIPS, ROOT};
use crate::glb::Glb;
use crate::support::*;

/// The feet as `name=root` pairs with spaces between, where `root` is the name that `figure` has for the root node.
fn named_roots(feet: &Value, figure: &Figure) -> String {
    let mut descriptions = Vec::new();
    for foot in feet.as_array().unwrap() {
        let name = foot["name"].as_str().unwrap();
        let root = &figure.bones[foot["rootNode"].as_u64().unwrap() as usize];
        descriptions.push(format!("{name}={}", root.name));
    }
    descriptions.join(" ")
}

/// The [`named_roots`] of the feet that `info` finds.
fn found(glb: &Glb, figure: &Figure) -> String {
    let folder = Folder::with("rig.glb", glb.bytes());
    let info = folder.run("info rig.glb --json", 0).json();
    named_roots(&info["feet"], figure)
}

/// The file with every node renamed `joint` and its index, so that names give nothing away.
fn nameless(mut glb: Glb) -> Glb {
    for (index, node) in glb.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        node["name"] = format!("joint{index}").into();
    }
    glb
}

#[track_caller]
fn assert_found_with_names_or_without(figure: &Figure, expected: &str) {
    assert_eq!(found(&figure.glb(), figure), expected, "with names");
    assert_eq!(found(&nameless(figure.glb()), figure), expected, "without names");
}

/// The [`named_roots`] of the biped's two feet.
const BOTH: &str = "left=foot.L right=foot.R";

#[test]
fn a_biped_skinned_or_in_rigid_parts() {
    assert_found_with_names_or_without(&Figure::biped(), BOTH);
    assert_found_with_names_or_without(&Figure { rigid: true, ..Figure::biped() }, BOTH);
}

#[test]
fn sides_are_the_characters_own_whichever_way_it_faces_and_at_any_size() {
    let figure = Figure::biped();
    for (degrees, scale) in [(90.0_f32, 100.0), (180.0, 1.0), (270.0, 0.01)] {
        let mut glb = nameless(figure.glb());
        let rotation = Quat::from_rotation_y(degrees.to_radians());
        glb.push("nodes", json!({ "children": [0], "rotation": rotation, "scale": Vec3::splat(scale) }));
        assert_eq!(found(&glb, &figure), BOTH, "turned by {degrees}");
    }
}

#[test]
fn ik_targets_called_foot_are_passed_over() {
    let mut figure = Figure::biped();
    figure.add_bone("LeftFoot", ROOT, vec3(0.1, 0.08, 0.0));
    figure.add_bone("ik_foot_r", ROOT, vec3(-0.1, 0.08, 0.0));
    figure.bone("foot.L").name = "a".into();
    figure.bone("foot.R").name = "b".into();
    assert_found_with_names_or_without(&figure, "left=a right=b");
}

#[test]
fn feet_parented_to_the_root() {
    let mut figure = Figure::biped();
    figure.bone("foot.L").parent = Some(ROOT);
    figure.bone("foot.R").parent = Some(ROOT);
    assert_found_with_names_or_without(&figure, BOTH);
}

#[test]
fn legs_of_one_bone() {
    let mut figure = Figure::trunk();
    for (name, x) in [("leg-right", -0.1), ("leg-left", 0.1)] {
        figure.add_part(name, HIPS, vec3(x, 0.9, 0.0), Cuboid::new([x - 0.08, 0.0, -0.08], [x + 0.08, 0.9, 0.08]));
    }
    assert_found_with_names_or_without(&figure, "left=leg-left right=leg-right");
}

#[test]
fn a_quadruped_whose_front_feet_are_called_hands_and_whose_tail_drags() {
    let mut figure = Figure::biped();
    let chest = figure.add_part("chest", HIPS, vec3(0.0, 0.95, 1.0), Cuboid::new([-0.2, 0.9, 0.1], [0.2, 1.4, 1.2]));
    for (side, x) in [("front.L", 0.1), ("front.R", -0.1)] {
        figure.add_leg(side, chest, x, 1.0);
        figure.bone(&format!("foot.{side}")).name = format!("hand.{side}");
    }
    figure.add_part("tail", HIPS, vec3(0.0, 0.9, -0.3), Cuboid::new([-0.03, 0.0, -0.5], [0.03, 0.9, -0.3]));

    let expected = "front-left=hand.front.L back-left=foot.L front-right=hand.front.R back-right=foot.R";
    assert_found_with_names_or_without(&figure, expected);
}

#[test]
fn a_vrm_map_of_either_version_wins_over_names() {
    let figure = Figure::biped();
    let left = figure.node("toe.L");
    let right = figure.node("toe.R");

    for (extension, bones) in [
        ("VRM", json!([{ "bone": "rightFoot", "node": right }, { "bone": "leftFoot", "node": left }])),
        ("VRMC_vrm", json!({ "leftFoot": { "node": left }, "rightFoot": { "node": right } })),
    ] {
        let mut glb = figure.glb();
        glb.json["extensions"][extension]["humanoid"]["humanBones"] = bones;
        assert_eq!(found(&glb, &figure), "left=toe.L right=toe.R");
    }
}

#[test]
fn a_rig_with_no_feet_opens_and_says_how_to_pick_one() {
    assert_found_with_names_or_without(&Figure::trunk(), "");
    let folder = Folder::with("rig.glb", Figure::trunk().glb().bytes());
    assert_says(folder.run("info rig.glb", 0).out, "--foot NAME=BONE");
    assert_says(folder.run("sole rig.glb", 1).err, "--foot NAME=BONE");
    folder.run("sole rig.glb --foot base=hips -o out.json", 0);
    assert_eq!(folder.json("out.json")["feet"][0]["side"], "centre");
}

#[test]
fn feet_are_picked_added_and_removed_by_flag() {
    let mut figure = Figure::biped();
    figure.add_bone("target", ROOT, Vec3::ZERO);
    figure.bone("thigh.R").name = "thigh.L".into();
    let folder = Folder::with("rig.glb", figure.glb().bytes());

    for (flags, expected) in [
        ("--foot tip=toe.R", "tip=toe.R"),
        ("--foot auto --foot tip=#5", "left=foot.L right=foot.R tip=toe.L"),
        ("--foot auto --foot left=toe.L", "right=foot.R left=toe.L"),
        ("--foot left=", "right=foot.R"),
    ] {
        folder.run(&format!("sole rig.glb {flags} -o out.json"), 0);
        assert_eq!(named_roots(&folder.json("out.json")["feet"], &figure), expected);
    }

    for (flags, words) in [
        ("--foot a=paw", "no bone \"paw\""),
        ("--foot a=thigh.L", "#2, #6"),
        ("--foot a=target", "no drawn vertex"),
        ("--foot a=toe.L --foot a=toe.R", "used twice"),
    ] {
        assert_says(folder.run(&format!("sole rig.glb {flags}"), 1).err, words);
    }
}
