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

fn sole_of(glb: &Glb, flags: &str) -> Value {
    Folder::with("rig.glb", glb.bytes()).run(format!("sole rig.glb -o - {flags}").trim(), 0).json()
}

/// What `info` warns of.
fn warnings_of(glb: &Glb) -> String {
    Folder::with("rig.glb", glb.bytes()).run("info rig.glb", 0).err
}

#[test]
fn a_toe_under_a_control_is_part_of_its_foot_and_rolls_with_it() {
    let mut chained = Figure::biped();
    chained.bone("foot.L").parent_weight = 0.4;
    let mut flat = Figure { bones: chained.bones.clone(), rigid: false };
    for side in ["L", "R"] {
        let toe = format!("toe.{side}");
        let head = flat.bone(&toe).head;
        let control = flat.add_bone(&format!("ORG-toe.{side}"), ROOT, head);
        flat.bone(&toe).parent = Some(control);
    }
    assert_found_with_names_or_without(&flat, BOTH);

    // With few directions, the error in the built-in step depends on how the toe moves.
    let expected = &sole_of(&chained.glb(), "--directions 6")["feet"][0];
    for glb in [flat.glb(), nameless(flat.glb())] {
        let foot = &sole_of(&glb, "--directions 6")["feet"][0];
        assert_eq!(foot["vertexCount"], 16);
        let step_mm = |foot: &Value| foot["error"]["heelToToeMm"].as_f64().unwrap();
        assert!((step_mm(foot) - step_mm(expected)).abs() < 0.01, "{} is not {}", step_mm(foot), step_mm(expected));
    }
    assert_says(warnings_of(&flat.glb()), "also takes in toe.L");
}

#[test]
fn a_shoe_on_a_second_skeleton_is_part_of_the_foot() {
    let mut figure = Figure::biped();
    for (side, x) in [("L", 0.1), ("R", -0.1)] {
        let shin = figure.add_bone(&format!("shoes:shin.{side}"), ROOT, vec3(x, 0.5, 0.03));
        let shoe = Cuboid::new([x - 0.06, -0.02, -0.07], [x + 0.06, 0.06, 0.21]);
        figure.add_part(&format!("shoes:foot.{side}"), shin, vec3(x, 0.08, 0.0), shoe);
    }

    for glb in [figure.glb(), nameless(figure.glb())] {
        let sole = sole_of(&glb, "");
        assert_eq!(sole["feet"].as_array().unwrap().len(), 2);
        assert_eq!(sole["feet"][0]["vertexCount"], 24);
        assert!((sole["feet"][0]["restLowest"]["y"].as_f64().unwrap() + 0.02).abs() < 1e-6);
    }
}

#[test]
fn the_hem_of_a_skirt_and_the_other_foot_are_no_branches() {
    let mut figure = Figure::trunk();
    figure.add_leg("L", HIPS, 0.05, 0.0);
    figure.add_leg("R", HIPS, -0.05, 0.0);
    let skirt = figure.add_part("skirt", HIPS, vec3(0.05, 0.9, 0.22), Cuboid::new([0.0, 0.05, 0.21], [0.1, 0.9, 0.23]));
    figure.add_part("hem", skirt, vec3(0.05, 0.05, 0.22), Cuboid::new([0.0, 0.0, 0.21], [0.1, 0.05, 0.23]));

    for glb in [figure.glb(), nameless(figure.glb())] {
        assert_eq!(sole_of(&glb, "--foot left=#4")["feet"][0]["vertexCount"], 16);
    }
}

#[test]
fn a_football_at_the_toe_is_no_branch() {
    let mut figure = Figure::biped();
    figure.add_part("Ball", HIPS, vec3(0.1, 0.05, 0.23), Cuboid::new([0.0, 0.0, 0.2], [0.2, 0.22, 0.42]));
    assert_eq!(sole_of(&figure.glb(), "--foot left=#4")["feet"][0]["vertexCount"], 16);
}

#[test]
fn legs_that_end_at_the_knee_are_in_doubt_whatever_they_are_called() {
    let mut figure = Figure::trunk();
    for (side, x) in [("Left", 0.15), ("Right", -0.15)] {
        let half = |bottom: f32, top: f32| Cuboid::new([x - 0.1, bottom, -0.2], [x + 0.1, top, 0.2]);
        let thigh = figure.add_part(&format!("{side}UpLeg"), HIPS, vec3(x, 0.9, 0.0), half(0.5, 0.9));
        figure.add_part(&format!("{side}Leg"), thigh, vec3(x, 0.5, 0.0), half(0.0, 0.5));
    }
    for glb in [figure.glb(), nameless(figure.glb())] {
        assert_says(warnings_of(&glb), "knees or shins");
    }
}

/// The biped with forelimbs that end half a metre up, in bones that are called feet.
fn dinosaur() -> Figure {
    let mut figure = Figure::biped();
    for (side, x) in [("L", 0.1), ("R", -0.1)] {
        let hand = Cuboid::new([x - 0.03, 0.5, 0.6], [x + 0.03, 0.6, 0.7]);
        figure.add_part(&format!("FrontFoot.{side}"), HIPS, vec3(x, 0.6, 0.6), hand);
    }
    figure
}

#[test]
fn forelimbs_are_feet_only_if_a_clip_walks_on_them() {
    let figure = dinosaur();
    let with_forelimbs_down_in = |clip: &str| {
        let mut glb = figure.glb();
        for (side, x) in [("L", 0.1), ("R", -0.1)] {
            // The hips are 0.95 m up, and a hand's origin is 0.1 m above its lowest vertex.
            animate(&mut glb, clip, figure.node(&format!("FrontFoot.{side}")), "translation", &[[x, -0.85, 0.6]; 2]);
        }
        animate(&mut glb, "Idle", ROOT, "translation", &[[0.0; 3]; 2]);
        glb
    };

    assert_eq!(found(&figure.glb(), &figure), BOTH);
    assert_says(warnings_of(&figure.glb()), "FrontFoot.L, FrontFoot.R were not taken for feet");
    assert_eq!(found(&with_forelimbs_down_in("Death"), &figure), BOTH);

    let on_all_fours = "front-left=FrontFoot.L back-left=foot.L front-right=FrontFoot.R back-right=foot.R";
    assert_eq!(found(&with_forelimbs_down_in("Walk"), &figure), on_all_fours);
}

#[test]
fn a_sharks_fins_are_not_feet() {
    let mut shark = Figure::trunk();
    shark.bone("hips").name = "body".into();
    shark.bone("body").head = Vec3::ZERO;
    shark.bone("body").cuboid = Some(Cuboid::new([-0.3, -0.3, -2.0], [0.3, 0.6, 1.5]));
    shark.add_part("fin.L", HIPS, vec3(0.3, -0.2, 0.5), Cuboid::new([0.3, -0.5, 0.1], [1.0, -0.2, 0.6]));
    shark.add_part("fin.R", HIPS, vec3(-0.3, -0.2, 0.5), Cuboid::new([-1.0, -0.5, 0.1], [-0.3, -0.2, 0.6]));

    assert_found_with_names_or_without(&shark, "");
    assert_says(warnings_of(&nameless(shark.glb())), "may be fins");
}

#[test]
fn feet_that_stand_on_nothing_are_taken_in_doubt() {
    let figure = Figure::biped();
    let mut floating = nameless(figure.glb());
    floating.json["nodes"][ROOT]["translation"] = json!([0, -0.95, 0]);

    assert_eq!(found(&floating, &figure), BOTH);
    assert_says(warnings_of(&floating), "were taken for feet, but");
    assert_eq!(warnings_of(&nameless(figure.glb())), "");
}

#[test]
fn knees_that_carry_a_robe_ahead_of_the_feet_are_not_more_feet() {
    let mut figure = Figure::biped();
    for (side, x) in [("L", 0.1), ("R", -0.1)] {
        let robe = Cuboid::new([x - 0.1, 0.0, 0.4], [x + 0.1, 0.5, 0.6]);
        figure.add_part(&format!("knee.{side}"), figure.node(&format!("thigh.{side}")), vec3(x, 0.5, 0.03), robe);
    }
    assert_eq!(found(&figure.glb(), &figure), BOTH);
}

#[test]
fn shins_with_bare_foot_bones_are_in_doubt_and_are_no_feet_if_a_hem_joins_them() {
    let mut figure = Figure::biped();
    for (side, x) in [("L", 0.1), ("R", -0.1)] {
        figure.bone(&format!("foot.{side}")).cuboid = None;
        figure.bone(&format!("toe.{side}")).cuboid = None;
        figure.bone(&format!("shin.{side}")).cuboid = Some(Cuboid::new([x - 0.08, 0.0, -0.2], [x + 0.08, 0.5, 0.2]));
    }
    assert_eq!(found(&figure.glb(), &figure), "left=shin.L right=shin.R");
    assert_says(warnings_of(&figure.glb()), "knees or shins");

    // The boxes are those of the hips, and of each thigh and shin. A box's first two corners are at its bottom.
    let mut robed = figure.glb();
    let mut hem = primitive(&mut robed).clone();
    hem["indices"] = robed.indices(&[16, 17, 32]).into();
    robed.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(hem);
    assert_eq!(found(&robed, &figure), "");
}

#[test]
fn only_a_clip_that_bends_the_foot_stands_in_for_the_built_in_step() {
    let figure = Figure::biped();
    let has_step_error = |node: &str, path: &str, keys: &[[f32; 4]]| {
        let mut glb = figure.glb();
        if path == "rotation" {
            animate(&mut glb, "Move", figure.node(node), path, keys);
        } else {
            let translations: Vec<[f32; 3]> = keys.iter().map(|&[x, y, z, _]| [x, y, z]).collect();
            animate(&mut glb, "Move", figure.node(node), path, &translations);
        }
        !sole_of(&glb, "")["feet"][0]["error"]["heelToToeMm"].is_null()
    };
    let turning = |degrees: f32| [0.0, degrees].map(|angle| Quat::from_rotation_x(angle.to_radians()).to_array());

    assert!(has_step_error("hips", "translation", &[[0.0, 0.95, 0.0, 0.0], [0.001, 0.95, 2.0, 0.0]]));
    assert!(has_step_error("thigh.L", "rotation", &turning(40.0)));
    assert!(has_step_error("foot.L", "rotation", &turning(1.0)));
    assert!(!has_step_error("foot.L", "rotation", &turning(15.0)));
    assert!(!has_step_error("toe.L", "rotation", &turning(15.0)));
}
