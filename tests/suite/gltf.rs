//! glTF, posed as its specification says.

use base64::Engine;
use glam::{Mat4, Quat, Vec3};
use gltf::json::accessor::{BYTE, FLOAT, SHORT, UNSIGNED_BYTE, UNSIGNED_SHORT};
use gltf::json::mesh::{TRIANGLE_FAN, TRIANGLE_STRIP};
use rigscope::formats::{LoadSettings, RigFile};
use rigscope::problem::{GltfProblem, Problem};
use rigscope::warning::{GltfWarning, RigWarning};
use rigscope::{ErrorKind, Warning};
use serde_json::{Value, json};

use crate::glb::{Channel, Glb};
use crate::support::*;

/// `mesh_of` and `skinned_triangle` draw their mesh on this node. The bones follow it.
const MESH_NODE: usize = 0;
const FIRST_CLIP: usize = 0;

/// The command line's exit statuses.
const SUCCESS: i32 = 0;
const FAILURE: i32 = 1;

/// A node at this height.
fn lifted(y: f32) -> Value {
    json!({ "translation": [0, y, 0] })
}

fn about_z(degrees: f32) -> [f32; 4] {
    Quat::from_rotation_z(degrees.to_radians()).to_array()
}

#[track_caller]
fn rest_corners(glb: &Glb) -> Vec<Vec3> {
    at_rest(&open(glb.bytes()))
}

#[track_caller]
fn corners_in_first_clip(glb: &Glb, seconds: f32) -> Vec<Vec3> {
    in_clip(&open(glb.bytes()), FIRST_CLIP, seconds)
}

/// Why the file is refused.
#[track_caller]
fn problem_of(glb: &Glb) -> GltfProblem {
    let error = try_open(glb.bytes()).err().expect("the file should be refused");
    match error.problem() {
        Problem::Gltf(problem) => problem.clone(),
        other => panic!("{other:?} is not a glTF problem"),
    }
}

#[test]
fn a_skinned_mesh_ignores_its_own_node_and_missing_bind_matrices_are_identities() {
    let mut glb = skinned_triangle(&[(lifted(2.0), 1.0)]);
    glb.json["nodes"][MESH_NODE]["translation"] = json!([5, 5, 5]);

    assert_points(&rest_corners(&glb), &moved_triangle([0.0, 2.0, 0.0]));
}

#[test]
fn bind_matrices_undo_a_centimetre_armature() {
    let mut glb = skinned_triangle(&[(lifted(300.0), 1.0)]);
    glb.push("nodes", json!({ "scale": [0.01, 0.01, 0.01], "children": [1] }));
    // The mesh was bound with the bone at 200 cm, a metre under where it rests.
    let bone_from_mesh = Mat4::from_translation(Vec3::Y * -200.0) * Mat4::from_scale(Vec3::splat(100.0));
    glb.json["skins"][0]["inverseBindMatrices"] = glb.floats(&[bone_from_mesh.to_cols_array()]).into();

    assert_points(&rest_corners(&glb), &moved_triangle([0.0, 1.0, 0.0]));
}

#[test]
fn weights_that_sum_to_under_one_are_normalised_with_a_warning() {
    let glb = skinned_triangle(&[(lifted(4.0), 0.6), (lifted(8.0), 0.2)]);

    let file = open(glb.bytes());

    // The weights become 0.75 and 0.25, and 0.75 * 4 + 0.25 * 8 = 5.
    assert_points(&at_rest(&file), &moved_triangle([0.0, 5.0, 0.0]));
    assert_says(file.warnings().join("\n"), "sum");
    let warnings = file.typed_warnings();
    assert!(matches!(warnings, [Warning::Rig(RigWarning::WeightsNormalised { vertex_count: 3, .. })]), "{warnings:?}");
}

#[test]
fn every_set_of_influences_counts() {
    let ten_bones: Vec<_> = (1..=10).map(|height| (lifted(height as f32), 0.1)).collect();
    let glb = skinned_triangle(&ten_bones);

    // Ten influences fill three pairs of attributes. The mean of the heights 1 to 10 is 5.5.
    assert_points(&rest_corners(&glb), &moved_triangle([0.0, 5.5, 0.0]));
}

#[test]
fn clips_move_nodes_by_index_and_not_by_name() {
    let twin = json!({ "name": "twin" });
    let mut glb = skinned_triangle(&[(twin.clone(), 0.25), (twin, 0.75)]);
    let heavier_twin = 2;
    animate(&mut glb, "Go", heavier_twin, "translation", &[[0.0; 3], [0.0, 0.0, 8.0]]);

    // Halfway through, the twin with 0.75 of the weight has moved 4.
    assert_points(&corners_in_first_clip(&glb, 0.5), &moved_triangle([0.0, 0.0, 3.0]));
}

#[test]
fn one_mesh_is_drawn_once_for_each_skin() {
    let mut glb = skinned_triangle(&[(lifted(1.0), 1.0)]);
    let other_bone = glb.push("nodes", lifted(3.0));
    let other_skin = glb.push("skins", json!({ "joints": [other_bone] }));
    glb.push("nodes", json!({ "mesh": 0, "skin": other_skin }));

    let expected = [moved_triangle([0.0, 1.0, 0.0]), moved_triangle([0.0, 3.0, 0.0])].concat();
    assert_points(&rest_corners(&glb), &expected);
}

#[test]
fn an_unskinned_mesh_follows_a_sheared_parent_and_other_scenes_are_not_drawn() {
    let mut glb = mesh_of(&TRIANGLE);
    // Adds twice Y to X, and 7 to Z.
    let shear = [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1];
    let sheared_parent = glb.push("nodes", json!({ "children": [MESH_NODE], "matrix": shear }));
    let undrawn_copy = glb.push("nodes", json!({ "mesh": 0 }));
    glb.json["scene"] = json!(1);
    glb.json["scenes"] = json!([{ "nodes": [undrawn_copy] }, { "nodes": [sheared_parent] }]);

    assert_points(&rest_corners(&glb), &[[0.0, 0.0, 7.0], [1.0, 0.0, 7.0], [2.0, 1.0, 7.0]]);
}

#[test]
fn step_and_linear_keys_are_held_at_the_ends() {
    // At 0.75 s, a linear channel from 1 to 3 is at 1 + 0.75 * 2.
    for (interpolation, x_between_keys) in [("STEP", 1.0), ("LINEAR", 2.5)] {
        let mut glb = mesh_of(&TRIANGLE);
        animate(&mut glb, "Go", MESH_NODE, "translation", &[[1.0, 0.0, 0.0], [3.0, 0.0, 0.0], [4.0, 0.0, 0.0]]);
        glb.json["animations"][FIRST_CLIP]["samplers"][0]["interpolation"] = interpolation.into();

        for (seconds, x) in [(-5.0, 1.0), (0.75, x_between_keys), (1.0, 3.0), (9.0, 4.0)] {
            assert_points(&corners_in_first_clip(&glb, seconds), &moved_triangle([x, 0.0, 0.0]));
        }
    }
}

#[test]
fn a_spline_scales_its_tangents_by_the_span() {
    let span_seconds = 2.0;
    let start_x = 1.0;
    let start_slope = 4.0;
    let end_x = 3.0;
    let end_slope = -2.0;
    let unused_slope = 9.0;
    // Each key is an in-tangent, a value and an out-tangent.
    let keys_along_x = [unused_slope, start_x, start_slope, end_slope, end_x, unused_slope];

    let mut glb = mesh_of(&TRIANGLE);
    let times = glb.floats(&[[0.0], [span_seconds]]);
    let values = glb.floats(&keys_along_x.map(|x| [x, 0.0, 0.0]));
    glb.add_clip("Go", &[Channel { node: MESH_NODE, path: "translation", times, values }]);
    glb.json["animations"][FIRST_CLIP]["samplers"][0]["interpolation"] = "CUBICSPLINE".into();

    // The Hermite basis a quarter of the way along is 54, 9, 10 and -3 sixty-fourths.
    let x = (54.0 * start_x + 9.0 * span_seconds * start_slope + 10.0 * end_x - 3.0 * span_seconds * end_slope) / 64.0;
    assert_points(&corners_in_first_clip(&glb, span_seconds / 4.0), &moved_triangle([x, 0.0, 0.0]));
}

#[test]
fn rotations_turn_evenly_by_the_short_way() {
    let mut glb = mesh_of(&TRIANGLE);
    // A negated quaternion is the same rotation, reached the long way round.
    let negated_end = about_z(120.0).map(|part| -part);
    animate(&mut glb, "Turn", MESH_NODE, "rotation", &[about_z(0.0), negated_end]);

    // A quarter of the way to 120 degrees is 30.
    let sin_30 = 0.5;
    let cos_30 = 0.75_f32.sqrt();
    assert_points(&corners_in_first_clip(&glb, 0.25), &[[0.0; 3], [cos_30, sin_30, 0.0], [-sin_30, cos_30, 0.0]]);
}

#[test]
fn morphs_apply_before_skinning_at_the_mesh_node_or_clip_weight() {
    // The morph moves along X, which the bone turns into Y.
    let mut glb = skinned_triangle(&[(json!({ "rotation": about_z(90.0) }), 1.0)]);
    let offsets = glb.floats(&[[2.0, 0.0, 0.0]; 3]);
    primitive(&mut glb)["targets"] = json!([{ "POSITION": offsets }]);
    glb.json["meshes"][0]["weights"] = json!([0.5]);
    animate(&mut glb, "Swell", MESH_NODE, "weights", &[[0.0], [3.0]]);
    let turned_and_lifted = |y: f32| [[0.0, y, 0.0], [0.0, y + 1.0, 0.0], [-1.0, y, 0.0]];

    // The lift is twice the weight: the mesh's 0.5 at rest, the clip's 1.5 halfway through, and then the node's 1.
    assert_points(&rest_corners(&glb), &turned_and_lifted(1.0));
    assert_points(&corners_in_first_clip(&glb, 0.5), &turned_and_lifted(3.0));

    glb.json["nodes"][MESH_NODE]["weights"] = json!([1.0]);
    assert_points(&rest_corners(&glb), &turned_and_lifted(2.0));
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let five_points = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, x * x, 0.0]);
    let strip = [[0, 1, 2], [1, 3, 2], [2, 3, 4]];
    let fan = [[1, 2, 0], [2, 3, 0], [3, 4, 0]];

    for (mode, expected) in [(TRIANGLE_STRIP, strip), (TRIANGLE_FAN, fan)] {
        let mut glb = mesh_of(&five_points);
        primitive(&mut glb)["mode"] = mode.into();

        let file = open(glb.bytes());

        assert_eq!(file.rig().meshes()[0].triangles(), expected);
    }
}

/// Three vertices stored at (5, 5, 5), with sparse values that replace the last two with the triangle's.
pub fn sparse_triangle() -> Glb {
    let mut glb = mesh_of(&[[5.0; 3]; 3]);
    let index_view = glb.view(&[1, 2]);
    let value_view = glb.view(bytemuck::cast_slice(&TRIANGLE[1..]));
    glb.json["accessors"][0]["sparse"] = json!({
        "count": 2,
        "indices": { "bufferView": index_view, "componentType": UNSIGNED_BYTE },
        "values": { "bufferView": value_view },
    });
    glb
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut glb = sparse_triangle();
    assert_points(&rest_corners(&glb), &[[5.0; 3], TRIANGLE[1], TRIANGLE[2]]);

    glb.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_points(&rest_corners(&glb), &TRIANGLE);
}

#[test]
fn interleaved_and_quantised_positions_are_read() {
    // The sevens stand for other attributes.
    let vertices: [[i16; 6]; 3] = [[7, 7, -32768, 0, 0, 7], [7, 7, 32767, 0, 0, 7], [7, 7, 0, -32767, 0, 7]];
    let mut glb = mesh_of(&TRIANGLE);
    let view = glb.view(bytemuck::cast_slice(&vertices));
    glb.json["bufferViews"][view]["byteStride"] = size_of_val(&vertices[0]).into();
    glb.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    glb.json["accessors"][0] =
        json!({ "bufferView": view, "byteOffset": 4, "componentType": SHORT, "type": "VEC3", "count": 3 });

    assert_points(&rest_corners(&glb), &[[-32768.0, 0.0, 0.0], [32767.0, 0.0, 0.0], [0.0, -32767.0, 0.0]]);

    glb.json["accessors"][0]["normalized"] = true.into();
    assert_points(&rest_corners(&glb), &[-Vec3::X, Vec3::X, -Vec3::Y]);
}

#[test]
fn counts_strides_and_offsets_too_large_to_multiply_are_refused() {
    let mut huge_stride = mesh_of(&TRIANGLE);
    huge_stride.json["bufferViews"][0]["byteStride"] = usize::MAX.into();
    assert!(matches!(problem_of(&huge_stride), GltfProblem::AccessorPastView { needed_bytes: usize::MAX, .. }));

    let mut huge_accessor_offset = mesh_of(&TRIANGLE);
    huge_accessor_offset.json["accessors"][0]["byteOffset"] = usize::MAX.into();
    let problem = problem_of(&huge_accessor_offset);
    assert!(matches!(problem, GltfProblem::AccessorPastView { offset_bytes: usize::MAX, .. }));

    let mut huge_view_offset = mesh_of(&TRIANGLE);
    huge_view_offset.json["bufferViews"][0]["byteOffset"] = usize::MAX.into();
    assert!(matches!(problem_of(&huge_view_offset), GltfProblem::ViewPastBuffer { buffer: 0, .. }));

    let mut huge_sparse_count = sparse_triangle();
    huge_sparse_count.json["accessors"][0]["sparse"]["count"] = usize::MAX.into();
    assert!(matches!(problem_of(&huge_sparse_count), GltfProblem::AccessorPastView { count: usize::MAX, .. }));

    let extension = "EXT_meshopt_compression";
    let mut huge_meshopt_count = meshopt_triangle(extension);
    huge_meshopt_count.json["bufferViews"][0]["extensions"][extension]["count"] = usize::MAX.into();
    let error = try_open(huge_meshopt_count.bytes()).err().expect("the file should be refused");
    assert_eq!(error.kind(), ErrorKind::OverLimit);
}

#[test]
fn a_negative_index_is_refused() {
    let mut glb = mesh_of(&TRIANGLE);
    let indices: [i8; 3] = [0, 1, -1];
    primitive(&mut glb)["indices"] = glb.accessor(bytemuck::cast_slice(&indices), BYTE, "SCALAR", 3).into();

    assert!(matches!(problem_of(&glb), GltfProblem::NotAnIndex { value, .. } if value == "-1"));
}

/// Three elements, compressed with meshopt.
struct MeshoptStream {
    bytes: Vec<u8>,
    stride: usize,
    mode: &'static str,
    filter: &'static str,
}

/// Appends the stream to the buffer, and returns the extension by which a view refers to it.
fn append_meshopt(glb: &mut Glb, stream: &MeshoptStream) -> Value {
    let offset = glb.binary.len();
    glb.binary.extend(&stream.bytes);
    json!({
        "buffer": 0,
        "byteOffset": offset,
        "byteLength": stream.bytes.len(),
        "byteStride": stream.stride,
        "count": 3,
        "mode": stream.mode,
        "filter": stream.filter,
    })
}

/// The triangle, compressed under this name of the extension. Its uncompressed data is all zeros.
pub fn meshopt_triangle(extension: &str) -> Glb {
    let mantissa_bits = 15;
    let filtered_positions = meshopt::encode_filter_exp(&TRIANGLE, mantissa_bits, meshopt::EncodeExpMode::Separate);
    let positions = MeshoptStream {
        bytes: meshopt::encode_vertex_buffer(&filtered_positions).unwrap(),
        stride: size_of::<[f32; 3]>(),
        mode: "ATTRIBUTES",
        filter: "EXPONENTIAL",
    };
    let indices = MeshoptStream {
        bytes: meshopt::encode_index_buffer(&[0, 1, 2], TRIANGLE.len()).unwrap(),
        stride: size_of::<u32>(),
        mode: "TRIANGLES",
        filter: "NONE",
    };

    let mut glb = mesh_of(&[[0.0; 3]; 3]);
    primitive(&mut glb)["indices"] = glb.indices(&[0; 3]).into();
    glb.json["bufferViews"][0]["extensions"][extension] = append_meshopt(&mut glb, &positions);
    glb.json["bufferViews"][1]["extensions"][extension] = append_meshopt(&mut glb, &indices);
    glb.json["extensionsRequired"] = json!([extension]);
    glb
}

#[test]
fn meshopt_is_decoded_under_both_names() {
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        assert_points(&rest_corners(&meshopt_triangle(extension)), &TRIANGLE);
    }
}

/// The fixture is the origin and the three unit points, through Google's encoder. The Y corner is
/// on joint 1, and the Z corner half on it.
pub fn draco_tetrahedron() -> Glb {
    let mut glb = skinned_triangle(&[(lifted(0.0), 1.0), (lifted(2.0), 0.0)]);
    let positions = json!({ "componentType": FLOAT, "type": "VEC3", "count": 4 });
    let joints = json!({ "componentType": UNSIGNED_BYTE, "type": "VEC4", "count": 4 });
    let weights = json!({ "componentType": FLOAT, "type": "VEC4", "count": 4 });
    let indices = json!({ "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": 12 });
    glb.json["accessors"] = json!([positions, joints, weights]);
    primitive(&mut glb)["indices"] = glb.push("accessors", indices).into();

    let draco_view = glb.view(&fixture("tetrahedron.drc"));
    primitive(&mut glb)["extensions"]["KHR_draco_mesh_compression"] = json!({
        "bufferView": draco_view,
        "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 },
    });
    glb.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    glb
}

#[test]
fn a_draco_morph_target_has_the_decoded_offsets_whatever_its_accessor_states() {
    let mut glb = draco_tetrahedron();
    let unmorphed = rest_corners(&glb);
    // The positions are their own target, and claim a sparse value far past their four vertices.
    let index_view = glb.view(&[200]);
    let value_view = glb.view(bytemuck::cast_slice(&TRIANGLE[1..2]));
    glb.json["accessors"][0]["count"] = 255.into();
    glb.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": index_view, "componentType": UNSIGNED_BYTE },
        "values": { "bufferView": value_view },
    });
    primitive(&mut glb)["targets"] = json!([{ "POSITION": 0 }]);
    glb.json["meshes"][0]["weights"] = json!([1.0]);

    let morphed = rest_corners(&glb);

    // No bone moves a vertex along x, so there the target exactly doubles it.
    for (morphed, unmorphed) in morphed.iter().zip(&unmorphed) {
        assert!((morphed.x - 2.0 * unmorphed.x).abs() < 1e-5, "{morphed} from {unmorphed}");
    }
    // Doubling would prove nothing if every x were zero.
    assert!(unmorphed.iter().any(|corner| corner.x > 0.9));
}

#[test]
fn draco_is_decoded_with_its_skin() {
    let corners = rest_corners(&draco_tetrahedron());

    // Joint 1 is 2 up, so it lifts the Y corner by 2 and the Z corner by 1.
    assert_places(&corners, &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 1.0, 1.0]]);
    // The signed volume is 1 * 3 * 1 / 6 only if the triangles and their winding are right. The tolerance allows for
    // Draco's quantising.
    let volume: f32 = corners.chunks(3).map(|face| face[0].dot(face[1].cross(face[2])) / 6.0).sum();
    assert!((volume - 0.5).abs() < 1e-3, "{volume}");
}

#[test]
fn text_is_read_however_it_was_saved_and_whatever_it_is_called() {
    let glb = mesh_of(&TRIANGLE);
    let folder = Folder::with("模型 files/my 足.bin", &glb.binary);
    let with_encoded_uri = gltf_text(&glb, "my%20%E8%B6%B3.bin");
    let with_mark_and_crlf = format!("\u{feff}{}", with_encoded_uri.replace('\n', "\r\n"));
    let with_plain_uri = gltf_text(&glb, "my 足.bin");
    let base64 = base64::engine::general_purpose::STANDARD.encode(&glb.binary);
    let with_data_uri = gltf_text(&glb, &format!("data:application/octet-stream;base64,{base64}"));

    for bytes in [
        with_mark_and_crlf.into_bytes(),
        utf16(&with_encoded_uri),
        with_plain_uri.into_bytes(),
        with_data_uri.into_bytes(),
        glb.bytes(),
    ] {
        let misnamed_path = folder.write("模型 files/a rig.FBX", bytes);

        let file = RigFile::open(misnamed_path, &LoadSettings::default()).unwrap();

        assert_points(&at_rest(&file), &TRIANGLE);
    }
}

#[test]
fn a_missing_texture_and_a_material_extension_are_warnings() {
    let mut glb = mesh_of(&TRIANGLE);
    let image = glb.push("images", json!({ "uri": "gone.png" }));
    let texture = glb.push("textures", json!({ "source": image }));
    let material =
        glb.push("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } } }));
    primitive(&mut glb)["material"] = material.into();
    glb.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);

    let file = open(glb.bytes());

    assert_points(&at_rest(&file), &TRIANGLE);
    assert_says(file.warnings().join("\n"), "gone.png");
    assert_says(file.warnings().join("\n"), "KHR_materials_sheen");
    let [
        Warning::Gltf(GltfWarning::ExtensionNotApplied { name: extension_name, .. }),
        Warning::Gltf(GltfWarning::TextureNotShown { name: texture_name, error, .. }),
    ] = file.typed_warnings()
    else {
        panic!("unexpected warnings: {:?}", file.typed_warnings());
    };
    assert_eq!(extension_name, "KHR_materials_sheen");
    assert_eq!(texture_name, "gone.png");
    assert_eq!(error.kind(), ErrorKind::Io);
}

#[test]
fn a_chain_of_ten_thousand_bones_goes_through_every_command() {
    // Node 1 is the tip, and each later node is the parent of the one before.
    let bone_count = 10_000;
    let mut glb = skinned_triangle(&[(lifted(0.25), 1.0)]);
    let nodes = glb.json["nodes"].as_array_mut().unwrap();
    for child in 1..bone_count {
        nodes.push(json!({ "translation": [0, 0.25, 0], "children": [child] }));
    }
    glb.json["skins"][0]["joints"] = (1..=bone_count).collect();
    let folder = Folder::with("chain.glb", glb.bytes());

    let info = folder.run("info chain.glb --json", SUCCESS).json();
    folder.run("sole chain.glb --foot tip=#1 -o sole.json", SUCCESS);
    folder.run("sections chain.glb -o split.glb", SUCCESS);
    folder.run("pose split.glb -o posed.obj", SUCCESS);

    assert_eq!(info["bones"].as_array().unwrap().len(), bone_count);
    // Each of the 10,000 bones adds 0.25.
    assert_points(&obj_vertices(&folder.text("posed.obj")), &moved_triangle([0.0, 2500.0, 0.0]));
}

/// A file with no mesh, in centimetres, whose one clip moves a wing and the hips 4 m along X in a second.
fn clip_without_mesh() -> Glb {
    let mut glb = Glb::default();
    let wing = glb.push("nodes", json!({ "name": "wing" }));
    let hips = glb.push("nodes", json!({ "name": "mixamorig:hips" }));
    glb.push("nodes", json!({ "name": "centimetres", "scale": [0.01, 0.01, 0.01], "children": [wing, hips] }));

    let times = glb.floats(&[[0.0], [1.0]]);
    let values = glb.floats(&[[0.0; 3], [400.0, 0.0, 0.0]]);
    let wing_channel = Channel { node: wing, path: "translation", times, values };
    let hips_channel = Channel { node: hips, path: "translation", times, values };
    glb.add_clip("Take 001", &[wing_channel, hips_channel]);
    glb
}

#[test]
fn clips_from_a_file_with_no_mesh_match_by_name_across_units() {
    let folder = Folder::with("walk.glb", clip_without_mesh().bytes());
    folder.write("rig.glb", skinned_triangle(&[(json!({ "name": "hips" }), 1.0)]).bytes());

    let printed = folder.run("pose rig.glb --clips walk.glb --clip walk --time 0.5 -o out.obj", SUCCESS);

    assert_says(printed.err, "wing");
    // Halfway through, the hips have moved 200 cm.
    assert_points(&obj_vertices(&folder.text("out.obj")), &moved_triangle([2.0, 0.0, 0.0]));
}

#[test]
fn a_file_with_no_mesh_opens_alone_with_its_own_clip_names() {
    let folder = Folder::with("walk.glb", clip_without_mesh().bytes());

    let info = folder.run("info walk.glb --json", SUCCESS).json();

    assert_eq!(info["clips"][0]["name"], "Take 001");
}

#[test]
fn clips_that_match_no_bone_are_refused() {
    let folder = Folder::with("walk.glb", clip_without_mesh().bytes());
    folder.write("other.glb", skinned_triangle(&[(json!({ "name": "fin" }), 1.0)]).bytes());

    let printed = folder.run("pose other.glb --clips walk.glb", FAILURE);

    assert_says(printed.err, "none of its animated bones match");
}

#[test]
fn a_scale_or_a_height_gives_metres() {
    let eighty_units_tall = TRIANGLE.map(|corner| corner.map(|coordinate| 80.0 * coordinate));
    let folder = Folder::with("rig.glb", mesh_of(&eighty_units_tall).bytes());

    for (flag, height_metres) in [("--scale 0.01", 0.8), ("--height 2", 2.0)] {
        folder.run(&format!("pose rig.glb {flag} -o out.obj"), SUCCESS);

        let expected = TRIANGLE.map(|corner| Vec3::from(corner) * height_metres);
        assert_points(&obj_vertices(&folder.text("out.obj")), &expected);
    }
}
