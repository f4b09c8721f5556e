//! glTF, posed as its specification says.

use base64::Engine;
use glam::{Mat4, Quat, Vec3};
use rigscope::formats::{LoadSettings, RigFile};
use serde_json::json;

use crate::glb::Glb;
use crate::support::*;

fn lifted(y: f32) -> serde_json::Value {
    json!({ "translation": [0, y, 0] })
}

fn about_z(degrees: f32) -> [f32; 4] {
    Quat::from_rotation_z(degrees.to_radians()).to_array()
}

#[test]
fn a_skinned_mesh_ignores_its_own_node_and_missing_bind_matrices_are_identities() {
    let mut glb = skinned_triangle(&[(lifted(2.0), 1.0)]);
    glb.json["nodes"][0]["translation"] = json!([5, 5, 5]);
    assert_points(&at_rest(&open(glb.bytes())), &moved_triangle([0.0, 2.0, 0.0]));
}

#[test]
fn bind_matrices_undo_a_centimetre_armature() {
    let mut glb = skinned_triangle(&[(lifted(300.0), 1.0)]);
    glb.push("nodes", json!({ "scale": [0.01, 0.01, 0.01], "children": [1] }));
    let unbind = Mat4::from_translation(Vec3::Y * -200.0) * Mat4::from_scale(Vec3::splat(100.0));
    glb.json["skins"][0]["inverseBindMatrices"] = glb.floats(&[unbind.to_cols_array()]).into();
    assert_points(&at_rest(&open(glb.bytes())), &moved_triangle([0.0, 1.0, 0.0]));
}

#[test]
fn short_weights_are_normalised_with_a_warning() {
    let file = open(skinned_triangle(&[(lifted(4.0), 0.6), (lifted(8.0), 0.2)]).bytes());
    assert_points(&at_rest(&file), &moved_triangle([0.0, 5.0, 0.0]));
    assert_says(file.warnings().join("\n"), "sum");
}

#[test]
fn every_set_of_influences_counts() {
    let bones: Vec<_> = (1..=10).map(|y| (lifted(y as f32), 0.1)).collect();
    assert_points(&at_rest(&open(skinned_triangle(&bones).bytes())), &moved_triangle([0.0, 5.5, 0.0]));
}

#[test]
fn clips_move_nodes_by_index_and_not_by_name() {
    let mut glb = skinned_triangle(&[(json!({ "name": "twin" }), 0.25), (json!({ "name": "twin" }), 0.75)]);
    animate(&mut glb, "Go", 2, "translation", &[[0.0; 3], [0.0, 0.0, 8.0]]);
    assert_points(&in_clip(&open(glb.bytes()), 0, 0.5), &moved_triangle([0.0, 0.0, 3.0]));
}

#[test]
fn one_mesh_is_drawn_once_for_each_skin() {
    let mut glb = skinned_triangle(&[(lifted(1.0), 1.0)]);
    let bone = glb.push("nodes", lifted(3.0));
    let skin = glb.push("skins", json!({ "joints": [bone] }));
    glb.push("nodes", json!({ "mesh": 0, "skin": skin }));
    let expected = [moved_triangle([0.0, 1.0, 0.0]), moved_triangle([0.0, 3.0, 0.0])].concat();
    assert_points(&at_rest(&open(glb.bytes())), &expected);
}

#[test]
fn an_unskinned_mesh_follows_a_sheared_parent_and_other_scenes_are_not_drawn() {
    let mut glb = mesh_of(&TRIANGLE);
    glb.push("nodes", json!({ "children": [0], "matrix": [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1] }));
    glb.push("nodes", json!({ "mesh": 0 }));
    (glb.json["scene"], glb.json["scenes"]) = (json!(1), json!([{ "nodes": [2] }, { "nodes": [1] }]));
    assert_points(&at_rest(&open(glb.bytes())), &[[0.0, 0.0, 7.0], [1.0, 0.0, 7.0], [2.0, 1.0, 7.0]]);
}

#[test]
fn step_and_linear_keys_are_held_at_the_ends() {
    for (interpolation, between) in [("STEP", 1.0), ("LINEAR", 2.5)] {
        let mut glb = mesh_of(&TRIANGLE);
        animate(&mut glb, "Go", 0, "translation", &[[1.0, 0.0, 0.0], [3.0, 0.0, 0.0], [4.0, 0.0, 0.0]]);
        glb.json["animations"][0]["samplers"][0]["interpolation"] = interpolation.into();
        let file = open(glb.bytes());
        for (seconds, x) in [(-5.0, 1.0), (0.75, between), (1.0, 3.0), (9.0, 4.0)] {
            assert_points(&in_clip(&file, 0, seconds), &moved_triangle([x, 0.0, 0.0]));
        }
    }
}

#[test]
fn a_spline_scales_its_tangents_by_the_span() {
    let mut glb = mesh_of(&TRIANGLE);
    let (times, values) =
        (glb.floats(&[[0.0], [2.0]]), glb.floats(&[9.0, 1.0, 4.0, -2.0, 3.0, 9.0].map(|x| [x, 0.0, 0.0])));
    glb.clip("Go", &[(0, "translation", times, values)]);
    glb.json["animations"][0]["samplers"][0]["interpolation"] = "CUBICSPLINE".into();
    // The Hermite basis a quarter of the way along is 54, 9, 10 and -3 sixty-fourths.
    let x = (54.0 * 1.0 + 9.0 * 2.0 * 4.0 + 10.0 * 3.0 - 3.0 * 2.0 * -2.0) / 64.0;
    assert_points(&in_clip(&open(glb.bytes()), 0, 0.5), &moved_triangle([x, 0.0, 0.0]));
}

#[test]
fn rotations_turn_evenly_by_the_short_way() {
    let mut glb = mesh_of(&TRIANGLE);
    animate(&mut glb, "Turn", 0, "rotation", &[about_z(0.0), about_z(120.0).map(|part| -part)]);
    let cos = 0.75_f32.sqrt();
    assert_points(&in_clip(&open(glb.bytes()), 0, 0.25), &[[0.0; 3], [cos, 0.5, 0.0], [-0.5, cos, 0.0]]);
}

#[test]
fn morphs_apply_before_skinning_at_the_mesh_node_or_clip_weight() {
    let mut glb = skinned_triangle(&[(json!({ "rotation": about_z(90.0) }), 1.0)]);
    primitive(&mut glb)["targets"] = json!([{ "POSITION": glb.floats(&[[2.0, 0.0, 0.0]; 3]) }]);
    glb.json["meshes"][0]["weights"] = json!([0.5]);
    animate(&mut glb, "Swell", 0, "weights", &[[0.0], [3.0]]);
    let turned = |y: f32| [[0.0, y, 0.0], [0.0, y + 1.0, 0.0], [-1.0, y, 0.0]];
    assert_points(&at_rest(&open(glb.bytes())), &turned(1.0));
    assert_points(&in_clip(&open(glb.bytes()), 0, 0.5), &turned(3.0));
    glb.json["nodes"][0]["weights"] = json!([1.0]);
    assert_points(&at_rest(&open(glb.bytes())), &turned(2.0));
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, expected) in [(5, [[0, 1, 2], [1, 3, 2], [2, 3, 4]]), (6, [[1, 2, 0], [2, 3, 0], [3, 4, 0]])] {
        let mut glb = mesh_of(&[0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, x * x, 0.0]));
        primitive(&mut glb)["mode"] = mode.into();
        assert_eq!(open(glb.bytes()).rig().meshes()[0].triangles(), expected);
    }
}

pub fn sparse_triangle() -> Glb {
    let mut glb = mesh_of(&[[5.0; 3]; 3]);
    let (rows, values) = (glb.view(&[1, 2]), glb.view(bytemuck::cast_slice(&TRIANGLE[1..])));
    glb.json["accessors"][0]["sparse"] = json!({ "count": 2, "indices": { "bufferView": rows, "componentType": 5121 }, "values": { "bufferView": values } });
    glb
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut glb = sparse_triangle();
    assert_points(&at_rest(&open(glb.bytes())), &[[5.0; 3], TRIANGLE[1], TRIANGLE[2]]);
    glb.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_points(&at_rest(&open(glb.bytes())), &TRIANGLE);
}

#[test]
fn interleaved_and_quantised_positions_are_read() {
    let mut glb = mesh_of(&TRIANGLE);
    let rows: [[i16; 6]; 3] = [[7, 7, -32768, 0, 0, 7], [7, 7, 32767, 0, 0, 7], [7, 7, 0, -32767, 0, 7]];
    let view = glb.view(bytemuck::cast_slice(&rows));
    glb.json["bufferViews"][view]["byteStride"] = 12.into();
    glb.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    glb.json["accessors"][0] =
        json!({ "bufferView": view, "byteOffset": 4, "componentType": 5122, "type": "VEC3", "count": 3 });
    assert_points(&at_rest(&open(glb.bytes())), &[[-32768.0, 0.0, 0.0], [32767.0, 0.0, 0.0], [0.0, -32767.0, 0.0]]);
    glb.json["accessors"][0]["normalized"] = true.into();
    assert_points(&at_rest(&open(glb.bytes())), &[-Vec3::X, Vec3::X, -Vec3::Y]);
}

pub fn meshopt_triangle(extension: &str) -> Glb {
    let mut glb = mesh_of(&[[0.0; 3]; 3]);
    primitive(&mut glb)["indices"] = glb.indices(&[0; 3]).into();
    let streams = [
        (
            meshopt::encode_vertex_buffer(&meshopt::encode_filter_exp(&TRIANGLE, 15, meshopt::EncodeExpMode::Separate)),
            12,
            "ATTRIBUTES",
            "EXPONENTIAL",
        ),
        (meshopt::encode_index_buffer(&[0, 1, 2], 3), 4, "TRIANGLES", "NONE"),
    ];
    for (view, (packed, stride, mode, filter)) in streams.into_iter().enumerate() {
        let (offset, packed) = (glb.binary.len(), packed.unwrap());
        glb.binary.extend(&packed);
        glb.json["bufferViews"][view]["extensions"][extension] = json!({
            "buffer": 0, "byteOffset": offset, "byteLength": packed.len(),
            "byteStride": stride, "count": 3, "mode": mode, "filter": filter,
        });
    }
    glb.json["extensionsRequired"] = json!([extension]);
    glb
}

#[test]
fn meshopt_is_decoded_under_both_names() {
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        assert_points(&at_rest(&open(meshopt_triangle(extension).bytes())), &TRIANGLE);
    }
}

/// The fixture is the origin and the three unit points, through Google's encoder. The Y corner is
/// on joint 1, and the Z corner half on it.
pub fn draco_tetrahedron() -> Glb {
    let mut glb = skinned_triangle(&[(lifted(0.0), 1.0), (lifted(2.0), 0.0)]);
    glb.json["accessors"] = [(5126, "VEC3", 4), (5121, "VEC4", 4), (5126, "VEC4", 4), (5123, "SCALAR", 12)]
        .map(|(component, shape, count)| json!({ "componentType": component, "type": shape, "count": count }))
        .into();
    primitive(&mut glb)["indices"] = 3.into();
    primitive(&mut glb)["extensions"]["KHR_draco_mesh_compression"] = json!({
        "bufferView": glb.view(&fixture("tetrahedron.drc")),
        "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 },
    });
    glb.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    glb
}

#[test]
fn draco_is_decoded_with_its_skin() {
    let drawn = at_rest(&open(draco_tetrahedron().bytes()));
    assert_places(&drawn, &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 1.0, 1.0]]);
    let volume: f32 = drawn.chunks(3).map(|face| face[0].dot(face[1].cross(face[2])) / 6.0).sum();
    assert!((volume - 0.5).abs() < 1e-3, "{volume}");
}

#[test]
fn text_is_read_however_it_was_saved_and_whatever_it_is_called() {
    let glb = mesh_of(&TRIANGLE);
    let folder = Folder::with("模型 files/my 足.bin", &glb.binary);
    let beside = gltf_text(&glb, "my%20%E8%B6%B3.bin");
    let base64 = base64::engine::general_purpose::STANDARD.encode(&glb.binary);
    for bytes in [
        format!("\u{feff}{}", beside.replace('\n', "\r\n")).into_bytes(),
        utf16(&beside),
        gltf_text(&glb, "my 足.bin").into_bytes(),
        gltf_text(&glb, &format!("data:application/octet-stream;base64,{base64}")).into_bytes(),
        glb.bytes(),
    ] {
        let file = RigFile::open(folder.write("模型 files/a rig.FBX", bytes), &LoadSettings::default()).unwrap();
        assert_points(&at_rest(&file), &TRIANGLE);
    }
}

#[test]
fn a_missing_texture_and_a_material_extension_are_warnings() {
    let mut glb = mesh_of(&TRIANGLE);
    glb.push("images", json!({ "uri": "gone.png" }));
    glb.push("textures", json!({ "source": 0 }));
    glb.push("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    primitive(&mut glb)["material"] = 0.into();
    glb.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);
    let file = open(glb.bytes());
    assert_points(&at_rest(&file), &TRIANGLE);
    assert_says(file.warnings().join("\n"), "gone.png");
    assert_says(file.warnings().join("\n"), "KHR_materials_sheen");
}

#[test]
fn a_chain_of_ten_thousand_bones_goes_through_every_command() {
    let mut glb = skinned_triangle(&[(lifted(0.25), 1.0)]);
    let nodes = glb.json["nodes"].as_array_mut().unwrap();
    nodes.extend((1..10_000).map(|child| json!({ "translation": [0, 0.25, 0], "children": [child] })));
    glb.json["skins"][0]["joints"] = (1..=10_000).collect();
    let folder = Folder::with("chain.glb", glb.bytes());
    assert_eq!(folder.run("info chain.glb --json", 0).json()["bones"].as_array().unwrap().len(), 10_000);
    folder.run("sole chain.glb --foot tip=#1 -o sole.json", 0);
    folder.run("sections chain.glb -o split.glb", 0);
    folder.run("pose split.glb -o posed.obj", 0);
    assert_points(&obj_vertices(&folder.text("posed.obj")), &moved_triangle([0.0, 2500.0, 0.0]));
}

#[test]
fn clips_from_a_file_with_no_mesh_match_by_name_across_units() {
    let mut clips = Glb::default();
    clips.push("nodes", json!({ "name": "wing" }));
    clips.push("nodes", json!({ "name": "mixamorig:hips" }));
    clips.push("nodes", json!({ "name": "centimetres", "scale": [0.01, 0.01, 0.01], "children": [0, 1] }));
    let (times, values) = (clips.floats(&[[0.0], [1.0]]), clips.floats(&[[0.0; 3], [400.0, 0.0, 0.0]]));
    clips.clip("Take 001", &[(0, "translation", times, values), (1, "translation", times, values)]);
    let folder = Folder::with("walk.glb", clips.bytes());
    folder.write("rig.glb", skinned_triangle(&[(json!({ "name": "hips" }), 1.0)]).bytes());
    assert_says(folder.run("pose rig.glb --clips walk.glb --clip walk --time 0.5 -o out.obj", 0).err, "wing");
    assert_points(&obj_vertices(&folder.text("out.obj")), &moved_triangle([2.0, 0.0, 0.0]));

    assert_eq!(folder.run("info walk.glb --json", 0).json()["clips"][0]["name"], "Take 001");
    folder.write("other.glb", skinned_triangle(&[(json!({ "name": "fin" }), 1.0)]).bytes());
    assert_says(folder.run("pose other.glb --clips walk.glb", 1).err, "none of its animated bones match");
}

#[test]
fn a_scale_or_a_height_gives_metres() {
    let folder = Folder::with("rig.glb", mesh_of(&TRIANGLE.map(|corner| corner.map(|x| 80.0 * x))).bytes());
    for (flag, metres) in [("--scale 0.01", 0.8), ("--height 2", 2.0)] {
        folder.run(&format!("pose rig.glb {flag} -o out.obj"), 0);
        assert_points(&obj_vertices(&folder.text("out.obj")), &TRIANGLE.map(|corner| Vec3::from(corner) * metres));
    }
}
