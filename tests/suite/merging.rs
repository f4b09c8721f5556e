//! Merging primitives. Each export is read back, and must draw what its source draws.

use glam::{Mat4, Quat, Vec3};
use rigscope::formats::RigFile;
use serde_json::{Value, json};

use crate::figure::{Cuboid, Figure, HIPS};
use crate::glb::Glb;
use crate::patch::Patch;
use crate::sections::glb_json;
use crate::support::*;

struct Merged {
    table: Value,
    file: RigFile,
    json: Value,
    printed: String,
}

/// Merges, and checks the export against the source at rest and in the middle of each clip.
#[track_caller]
fn merge(glb: &Glb, palette: usize) -> Merged {
    let folder = Folder::with("rig.glb", glb.bytes());
    let table = folder.run(&format!("sections rig.glb --merge --palette {palette} --json -o out.glb"), 0).json();
    let source = open(glb.bytes());
    let file = open(folder.read("out.glb"));

    assert_eq!(table["draws"], file.rig().meshes().len());
    assert_same_triangles(&at_rest(&file), &at_rest(&source));
    for clip in 0..source.rig().clips().len() {
        assert_same_triangles(&in_clip(&file, clip, 0.6), &in_clip(&source, clip, 0.6));
    }
    let printed = folder.run("sections rig.glb --merge", 0).out;
    Merged { table, file, json: glb_json(&folder.read("out.glb")), printed }
}

#[track_caller]
fn assert_same_triangles(actual: &[Vec3], expected: &[Vec3]) {
    let mut unmatched: Vec<&[Vec3]> = actual.chunks(3).collect();
    assert_eq!(actual.len(), expected.len());
    for triangle in expected.chunks(3) {
        let is_same = |other: &&[Vec3]| triangle.iter().all(|a| other.iter().any(|b| a.distance(*b) < 1e-5));
        let index = unmatched.iter().position(is_same).unwrap_or_else(|| panic!("{triangle:?} is not drawn"));
        unmatched.swap_remove(index);
    }
}

/// The biped, with a clip that turns its hips and one that turns its left shin.
fn moving_biped() -> Glb {
    let figure = Figure::biped();
    let mut glb = figure.glb();
    let turn = [Quat::IDENTITY, Quat::from_rotation_x(1.0)].map(|turn| turn.to_array());
    animate(&mut glb, "Bow", HIPS, "rotation", &turn);
    animate(&mut glb, "Kick", figure.node("shin.L"), "rotation", &turn);
    glb
}

/// Adds a rigid triangle under a node, with these further members, and returns its node.
fn add_prop(glb: &mut Glb, parent: usize, mut node: Value) -> usize {
    let positions = glb.floats(&TRIANGLE);
    node["mesh"] = glb.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] })).into();
    let prop = glb.push("nodes", node);
    glb.json["nodes"][parent]["children"].as_array_mut().unwrap().push(prop.into());
    prop
}

fn last_primitive(glb: &mut Glb) -> &mut Value {
    &mut glb.json["meshes"].as_array_mut().unwrap().last_mut().unwrap()["primitives"][0]
}

/// Gives the last mesh, which has `vertex_count` vertices and is on `node`, a morph target and a clip that plays it.
fn add_morph(glb: &mut Glb, node: usize, vertex_count: usize) {
    let offsets = glb.floats(&vec![[0.1, 0.2, 0.3]; vertex_count]);
    last_primitive(glb)["targets"] = json!([{ "POSITION": offsets }]);
    animate(glb, "Morph", node, "weights", &[[0.0], [1.0]]);
}

#[test]
fn props_join_the_skin_on_their_bones_or_on_their_own_moving_nodes() {
    let mut glb = moving_biped();
    let shin = Figure::biped().node("shin.L");
    add_prop(
        &mut glb,
        shin,
        json!({ "translation": [0.2, 0, 0], "rotation": Quat::from_rotation_z(0.5), "scale": [1, 2, 3] }),
    );
    let lantern = add_prop(&mut glb, HIPS, json!({ "name": "lantern" }));
    animate(&mut glb, "Swing", lantern, "translation", &[[0.0; 3], [1.0; 3]]);

    for (palette, draws) in [(32, 1), (5, 2)] {
        let merged = merge(&glb, palette);

        assert_eq!(merged.table["draws"], draws);
        assert_eq!(merged.table["weightedBones"], 10, "the biped's nine, and the lantern");
        assert_eq!(merged.json["meshes"].as_array().unwrap().len(), draws, "no unused mesh is left");
    }
}

#[test]
fn a_rig_of_rigid_parts_becomes_one_skin() {
    let mut glb = Figure { rigid: true, ..Figure::biped() }.glb();
    animate(&mut glb, "Bow", HIPS, "rotation", &[Quat::IDENTITY.to_array(), Quat::from_rotation_x(1.0).to_array()]);
    animate(&mut glb, "Lift", Figure::biped().node("foot.L"), "translation", &[[0.0; 3], [1.0; 3]]);

    assert_eq!(merge(&glb, 32).table["draws"], 1);
}

#[test]
fn a_mirrored_prop_keeps_its_front_its_normals_and_its_handedness() {
    let mut glb = moving_biped();
    let body_normals = glb.floats(&[[0.0, 1.0, 0.0]; 72]);
    primitive(&mut glb)["attributes"]["NORMAL"] = body_normals.into();
    add_prop(&mut glb, HIPS, json!({ "scale": [1, 1, -2] }));
    let normals = glb.floats(&[[0.0, 0.0, 1.0]; 3]);
    let tangents = glb.floats(&[[1.0, 0.0, 0.0, 1.0]; 3]);
    let colours = glb.floats(&[[0.5, 0.25, 0.0]; 3]);
    for (name, accessor) in [("NORMAL", normals), ("TANGENT", tangents), ("COLOR_0", colours)] {
        last_primitive(&mut glb)["attributes"][name] = accessor.into();
    }
    let folder = Folder::with("rig.glb", glb.bytes());

    folder.run("sections rig.glb --merge -o out.glb", 0);

    let corners = at_rest(&open(folder.read("out.glb")));
    let [a, b, c] = corners[corners.len() - 3..] else { unreachable!() };
    assert_eq!((b - a).cross(c - a), Vec3::NEG_Z);
    let attribute = |name: &str| first_primitives_floats(&folder.read("out.glb"), name);
    assert!(attribute("NORMAL").ends_with(&[0.0, 0.0, -1.0]));
    assert!(attribute("TANGENT").ends_with(&[1.0, 0.0, 0.0, -1.0]));
    assert!(attribute("COLOR_0").starts_with(&[1.0; 3]) && attribute("COLOR_0").ends_with(&[0.5, 0.25, 0.0]));
    assert!(attribute("_SOURCE_VERTEX").ends_with(&[0.0, 2.0, 1.0]));
    assert!(attribute("_SOURCE_PRIMITIVE").ends_with(&[0.0, 1.0, 1.0, 1.0]));
}

/// A float attribute of the first primitive of an export.
fn first_primitives_floats(glb: &[u8], name: &str) -> Vec<f32> {
    let json = glb_json(glb);
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let accessor = &json["accessors"][index(&json["meshes"][0]["primitives"][0]["attributes"][name])];
    let view = &json["bufferViews"][index(&accessor["bufferView"])];

    let binary = &glb[glb.len() - index(&json["buffers"][0]["byteLength"]).next_multiple_of(4)..];
    let bytes = &binary[index(&view["byteOffset"])..][..index(&view["byteLength"])];
    bytes.as_chunks::<4>().0.iter().map(|&float| f32::from_le_bytes(float)).collect()
}

#[test]
fn one_meshs_morph_targets_are_merged_and_a_seconds_keep_it_apart() {
    let mut glb = moving_biped();
    let visor = add_prop(&mut glb, HIPS, json!({ "name": "visor", "scale": [2, 2, 2] }));
    add_morph(&mut glb, visor, 3);
    assert_eq!(merge(&glb, 4).table["draws"], 3, "nine bones, four to a draw");

    let belt = Patch::tube(0.0, 0.3, &[0.9, 1.0], |_| vec![(HIPS, 1.0)]).add_to(&mut glb, "belt");
    add_morph(&mut glb, belt, 16);
    let merged = merge(&glb, 32);

    assert_eq!(merged.table["draws"], 2);
    assert_says(merged.printed, "each have morph targets");
}

#[test]
fn a_skin_in_another_space_is_merged_and_one_in_another_pose_is_not() {
    let figure = Figure::biped();
    let thigh = figure.node("thigh.L");
    for (thigh_shift, draws) in [(0.0, 1), (0.1, 2)] {
        let mut glb = moving_biped();
        let node = Patch::tube(0.0, 30.0, &[80.0, 100.0], |_| vec![(0, 0.5), (1, 0.5)]).add_to(&mut glb, "belt");
        let in_metres = Mat4::from_scale(Vec3::splat(0.01));
        let heads = [figure.bones[HIPS].head, figure.bones[thigh].head + thigh_shift];
        let matrices = glb.floats(&heads.map(|head| (Mat4::from_translation(-head) * in_metres).to_cols_array()));
        let skin = glb.push("skins", json!({ "joints": [HIPS, thigh], "inverseBindMatrices": matrices }));
        glb.json["nodes"][node]["skin"] = skin.into();

        let merged = merge(&glb, 32);

        assert_eq!(merged.table["draws"], draws);
        assert_eq!(merged.printed.contains("bound in another pose"), draws == 2);
    }
}

#[test]
fn hidden_meshes_and_other_materials_stay_out() {
    let mut glb = moving_biped();
    add_prop(&mut glb, HIPS, json!({ "name": "spare", "extensions": { "KHR_node_visibility": { "visible": false } } }));
    glb.json["extensionsUsed"] = json!(["KHR_node_visibility"]);
    add_prop(&mut glb, HIPS, json!({ "name": "gold" }));
    last_primitive(&mut glb)["material"] = glb.push("materials", json!({ "name": "gold" })).into();
    add_prop(&mut glb, HIPS, json!({ "name": "plain" }));

    let merged = merge(&glb, 32);

    assert_eq!(merged.table["draws"], 2);
    assert_eq!(merged.table["sections"][0]["mergedMeshes"], json!(["skin", "plain"]));
    assert_eq!(merged.file.rig().hidden_meshes()[0].label(), "spare");
}

#[test]
fn a_vrms_expressions_follow_their_mesh_and_its_first_person_flags_keep_meshes_apart() {
    let mut glb = moving_biped();
    for name in ["hair", "face"] {
        let mesh = Cuboid::new([0.0; 3], [0.1; 3]).add_skinned_mesh(&mut glb, HIPS);
        glb.push("nodes", json!({ "name": name, "mesh": mesh, "skin": 0 }));
    }
    let face = glb.json["nodes"].as_array().unwrap().len() - 1;
    add_morph(&mut glb, face, 8);
    let annotation = |mesh: usize, flag: &str| json!({ "mesh": mesh, "firstPersonFlag": flag });
    glb.json["extensions"]["VRM"] = json!({
        "blendShapeMaster": { "blendShapeGroups": [{ "binds": [{ "mesh": 2, "index": 0 }] }] },
        "firstPerson": { "meshAnnotations": [annotation(0, "Both"), annotation(1, "ThirdPersonOnly"), annotation(2, "ThirdPersonOnly")] },
    });

    let merged = merge(&glb, 32);

    let vrm = &merged.json["extensions"]["VRM"];
    assert_eq!(merged.json["nodes"][face]["mesh"], 1);
    assert_eq!(vrm["blendShapeMaster"]["blendShapeGroups"][0]["binds"], json!([{ "mesh": 1, "index": 0 }]));
    assert_eq!(vrm["firstPerson"]["meshAnnotations"], json!([annotation(0, "Both"), annotation(1, "ThirdPersonOnly")]));
}

#[test]
fn a_dropped_prop_is_neither_counted_nor_exported_but_keeps_its_node() {
    let mut glb = moving_biped();
    let spare = add_prop(&mut glb, HIPS, json!({ "name": "Spare sword" }));
    let folder = Folder::with("rig.glb", glb.bytes());
    let without_prop = open(moving_biped().bytes());

    for flags in ["--palette 32", "--merge"] {
        let run =
            folder.run(&format!("sections rig.glb --drop-mesh Spare* --drop-mesh Hat {flags} --json -o out.glb"), 0);

        let exported = open(folder.read("out.glb"));
        assert_eq!(run.json()["draws"], exported.rig().meshes().len());
        assert_same_triangles(&in_clip(&exported, 0, 0.6), &in_clip(&without_prop, 0, 0.6));
        assert_eq!(glb_json(&folder.read("out.glb"))["nodes"][spare], json!({ "name": "Spare sword" }));
        assert!(run.err.contains("no mesh matches \"Hat\""));
    }
    assert!(folder.run("sections rig.glb --drop-mesh *", 1).err.contains("every mesh is dropped"));
}
