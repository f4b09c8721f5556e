//! What is measured is what is drawn, the right way up: hidden meshes, levels of detail, and the up axis.

use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::figure::{Cuboid, Figure, HIPS, ROOT};
use crate::glb::Glb;
use crate::support::*;

/// Adds a node that draws a box this deep under the biped's left foot, skinned to that foot. Returns the node.
fn add_platform(glb: &mut Glb, name: &str, depth: f32) -> usize {
    let platform = Cuboid::new([0.05, -depth, -0.06], [0.15, 0.0, 0.12]);
    let mesh = platform.add_skinned_mesh(glb, Figure::biped().node("foot.L"));
    glb.push("nodes", json!({ "name": name, "mesh": mesh, "skin": 0 }))
}

fn hide(glb: &mut Glb, node: usize) {
    glb.json["nodes"][node]["extensions"]["KHR_node_visibility"] = json!({ "visible": false });
    glb.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
}

/// Asserts how far the left sole is under the floor at rest, when it is baked with these flags.
#[track_caller]
fn assert_depth(glb: &Glb, flags: &str, depth: f64) {
    let sole = Folder::with("rig.glb", glb.bytes()).run(format!("sole rig.glb -o - {flags}").trim(), 0).json();
    let lowest = sole["feet"][0]["restLowest"]["y"].as_f64().unwrap();
    assert!((lowest + depth).abs() < 1e-6, "with \"{flags}\" the sole is at {lowest}");
}

fn info(glb: &Glb, flags: &str) -> Value {
    Folder::with("rig.glb", glb.bytes()).run(format!("info rig.glb --json {flags}").trim(), 0).json()
}

/// The given field of each item of a list.
fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn a_hidden_mesh_is_listed_and_is_measured_only_when_switched_on() {
    let mut by_itself = Figure::biped().glb();
    let platform = add_platform(&mut by_itself, "Platform", 0.08);
    let mut by_its_parent = by_itself.clone();
    let parent = by_its_parent.push("nodes", json!({ "children": [platform] }));
    hide(&mut by_itself, platform);
    hide(&mut by_its_parent, parent);

    for glb in [by_itself, by_its_parent] {
        assert_depth(&glb, "", 0.0);
        assert_depth(&glb, "--show-mesh Plat*", 0.08);
        let listed = info(&glb, "");
        assert_eq!(each(&listed["hiddenMeshes"], "name"), ["Platform"]);
        assert_eq!(each(&listed["findings"], "kind"), ["hiddenMeshes"]);
    }
}

/// The biped with a shoe at three levels of detail, 10, 20 and 30 mm deep, under these names.
fn with_shoes(names: [&str; 3]) -> (Glb, [usize; 3]) {
    let mut glb = Figure::biped().glb();
    let nodes = [0, 1, 2].map(|level| add_platform(&mut glb, names[level], 0.01 * (level + 1) as f32));
    (glb, nodes)
}

#[test]
fn the_finest_level_is_measured_however_the_levels_are_told() {
    let (by_suffix, _) = with_shoes(["Shoe_LOD0", "Shoe_LOD1", "Shoe_LOD2"]);
    let (finest_unmarked, _) = with_shoes(["Shoe", "Shoe_lod1", "Shoe_lod2"]);

    let (by_word, _) = with_shoes(["shoe_hipoly", "shoe_midpoly", "shoe_lowpoly"]);

    let (mut by_group, nodes) = with_shoes(["a", "b", "c"]);
    for (level, node) in nodes.into_iter().enumerate() {
        by_group.push("nodes", json!({ "name": format!("LOD{level}"), "children": [node] }));
    }

    let (mut by_extension, [finest, coarser, coarsest]) = with_shoes(["a", "b", "c"]);
    by_extension.json["nodes"][finest]["extensions"] = json!({ "MSFT_lod": { "ids": [coarser, coarsest] } });
    let mut in_a_scene = by_extension.clone();
    in_a_scene.json["scenes"] = json!([{ "nodes": [ROOT, finest - 1, finest] }]);

    let mut coarser_hidden = by_suffix.clone();
    hide(&mut coarser_hidden, coarser);

    for glb in [by_suffix, finest_unmarked, by_word, by_group, by_extension, in_a_scene, coarser_hidden] {
        assert_depth(&glb, "", 0.01);
        assert_depth(&glb, "--lod 1", 0.02);
        assert_eq!(each(&info(&glb, "")["findings"], "kind"), ["levelsOfDetail"]);
    }
}

#[test]
fn a_part_with_fewer_levels_stays_at_its_coarsest_until_a_merged_mesh_takes_over() {
    let (mut glb, _) = with_shoes(["Shoe_LOD0", "Shoe_LOD1", "Merged_LOD2"]);
    add_platform(&mut glb, "Spur_LOD0", 0.001);

    assert_eq!(each(&info(&glb, "--lod 1")["meshes"], "name"), ["skin", "Shoe_LOD1", "Spur_LOD0"]);
    assert_eq!(each(&info(&glb, "--lod 2")["meshes"], "name"), ["skin", "Merged_LOD2"]);
}

#[test]
fn a_hidden_finest_level_is_measured_with_a_warning() {
    let (mut glb, [finest, ..]) = with_shoes(["Shoe_LOD0", "Shoe_LOD1", "Shoe_LOD2"]);
    hide(&mut glb, finest);

    assert_depth(&glb, "", 0.01);
    assert_says(&info(&glb, "")["warnings"], "finest level of detail");
}

#[test]
fn leaving_out_the_finest_level_bakes_the_next() {
    let (glb, _) = with_shoes(["Shoe_LOD0", "Shoe_LOD1", "Shoe_LOD2"]);
    assert_depth(&glb, "--exclude-mesh *LOD0", 0.02);
    assert_depth(&glb, "--exclude-mesh *LOD1 --exclude-mesh *LOD2", 0.01);
}

#[test]
fn the_sectioned_export_splits_hidden_meshes_and_keeps_them_hidden() {
    let mut glb = Figure::biped().glb();
    let copy = glb.push("nodes", json!({ "name": "Spare", "mesh": 0, "skin": 0 }));
    hide(&mut glb, copy);
    let folder = Folder::with("rig.glb", glb.bytes());

    assert_says(folder.run("sections rig.glb --palette 3 -o out.glb", 0).err, "also splits hidden meshes");

    // Nine bones carry boxes, so each copy of the mesh is three sections.
    let exported = open(folder.read("out.glb"));
    assert_eq!(exported.rig().meshes().len(), 3);
    assert_eq!(exported.rig().hidden_meshes().len(), 3);
}

#[test]
fn a_hidden_mesh_can_be_the_simulated_mesh() {
    let mut glb = Figure::biped().glb();
    let copy = glb.push("nodes", json!({ "name": "Coarse", "mesh": 0, "skin": 0 }));
    hide(&mut glb, copy);

    let printed = Folder::with("rig.glb", glb.bytes()).run("cloth rig.glb --render skin --sim Coarse", 0);

    assert_says(printed.out, "72 render vertices");
}

/// The soft-ankled biped, turned so that it stands along another axis.
fn standing_along(axis: Vec3) -> Glb {
    let mut glb = Figure::soft_ankled();
    glb.push(
        "nodes",
        json!({ "name": "turn", "children": [ROOT], "rotation": Quat::from_rotation_arc(Vec3::Y, axis) }),
    );
    glb
}

#[test]
fn another_up_axis_is_found_and_once_set_gives_the_upright_figures() {
    let error_of = |glb: &Glb, flags: &str| {
        let sole = Folder::with("rig.glb", glb.bytes()).run(&format!("sole rig.glb {flags}"), 0).json();
        let error = &sole["feet"][0]["error"];
        let step_error = &sole["feet"][1]["error"]["heelToToeMm"];
        [error["skinnedMm"].as_f64().unwrap(), step_error.as_f64().unwrap()]
    };
    let upright = error_of(&Figure::soft_ankled(), "-o -");

    for (name, axis) in [("z", Vec3::Z), ("-z", Vec3::NEG_Z), ("x", Vec3::X), ("-x", Vec3::NEG_X)] {
        let glb = standing_along(axis);
        let findings = &info(&glb, "")["findings"];
        assert!(each(findings, "kind").contains(&&json!("upAxis")), "{name}");
        assert_says(findings, &format!("--up={name})"));
        assert_eq!(info(&glb, &format!("--up {name}"))["findings"], json!([]));

        assert_depth(&glb, &format!("--up {name}"), 0.0);
        for (turned_mm, upright_mm) in error_of(&glb, &format!("-o - --up {name}")).into_iter().zip(upright) {
            assert!((turned_mm - upright_mm).abs() < 0.01, "{name}: {turned_mm} is not {upright_mm}");
        }
    }
}

#[test]
fn z_up_is_found_with_no_names_and_is_warned_of_by_sole() {
    let glb = nameless(standing_along(Vec3::Z));
    assert_says(Folder::with("rig.glb", glb.bytes()).run("sole rig.glb --foot a=#4", 0).err, "stand along Z");
}

#[test]
fn a_long_body_on_four_short_legs_stands_along_its_legs() {
    let mut figure = Figure::biped();
    let chest = figure.add_part("chest", HIPS, vec3(0.0, 0.95, 5.0), Cuboid::new([-0.2, 0.9, 0.1], [0.2, 1.3, 5.5]));
    figure.add_leg("front.L", chest, 0.1, 5.0);
    figure.add_leg("front.R", chest, -0.1, 5.0);
    let mut turned = figure.glb();
    turned.push("nodes", json!({ "children": [ROOT], "rotation": Quat::from_rotation_arc(Vec3::Y, Vec3::Z) }));

    assert_eq!(info(&figure.glb(), "")["findings"], json!([]));
    assert_says(&info(&turned, "")["findings"], "--up=z)");
}

#[test]
fn clips_from_a_file_of_either_axis_play_upright() {
    let folder = Folder::with("rig.glb", standing_along(Vec3::Z).bytes());
    let upright = Figure::soft_ankled().bytes();
    folder.write("y.glb", &upright);
    folder.write("z.glb", standing_along(Vec3::Z).bytes());

    for clip in ["y", "z"] {
        let posed = folder.run(&format!("pose rig.glb --up z --clips {clip}.glb --clip {clip} --time 1 -o -"), 0);
        assert_points(&at_rest(&open(posed.out)), &in_clip(&open(&upright), 0, 1.0));
    }
}

#[test]
fn a_mesh_away_from_its_bones_is_a_finding() {
    let figure = Figure::biped();
    let far_bind_matrices: Vec<[f32; 16]> = figure
        .bones
        .iter()
        .map(|bone| glam::Mat4::from_translation(Vec3::X * 3.0 - bone.head).to_cols_array())
        .collect();
    let mut glb = figure.glb();
    glb.json["skins"][0]["inverseBindMatrices"] = glb.floats(&far_bind_matrices).into();

    let findings = &info(&glb, "")["findings"];

    assert_eq!(each(findings, "kind"), ["meshOffSkeleton"]);
    assert_eq!(findings[0]["vertexCount"], 72);
    assert_eq!(info(&figure.glb(), "")["findings"], json!([]));
}
