//! A broken file gets an error that names the file, the cause and a remedy.

use gltf::json::accessor::FLOAT;
use rigscope::ErrorKind::{self, Broken, Io, OverLimit, Unsupported};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::support::*;

/// Checks the error's kind and cause, and that it starts with the file and ends with a remedy.
#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, kind: ErrorKind, cause: &str) {
    let error = try_open(bytes).err().expect("the file was accepted");
    assert_says(error.cause(), cause);
    assert_eq!(error.kind(), kind, "{error}");
    let remedy = error.to_string().replacen(&format!("given.file: {}. ", error.cause()), "", 1);
    assert!(remedy.starts_with(char::is_uppercase) && remedy.ends_with('.'), "{error}");
}

/// A skinned triangle with a clip, which has nothing wrong with it. Node 1 is the bone. Accessors 0 to 4, and the
/// buffer views with the same indices, hold the positions, joints, weights, key times and key values.
fn valid_rig() -> Glb {
    let mut glb = skinned_triangle(&[(json!({ "name": "bone", "children": [], "translation": [0, 0, 0] }), 1.0)]);
    animate(&mut glb, "Go", 1, "translation", &[[0.0; 3], [1.0; 3]]);
    glb
}

/// The bytes of [`valid_rig`], with the value at this JSON pointer replaced.
fn changed(pointer: &str, value: Value) -> Vec<u8> {
    let mut glb = valid_rig();
    *glb.json.pointer_mut(pointer).expect(pointer) = value;
    glb.bytes()
}

#[test]
fn files_that_are_not_rigs_are_named_for_what_they_are() {
    assert_refused("", Broken, "empty");
    assert_refused("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n", Broken, "Git LFS");
    assert_refused("BLENDER-v304REND", Unsupported, ".blend");
    assert_refused(b"PK\x03\x04....", Unsupported, "ZIP");
    assert_refused("<?xml version=\"1.0\"?><COLLADA>", Unsupported, "COLLADA");
    assert_refused("<!DOCTYPE html>", Unsupported, "HTML");
    assert_refused("{\"feet\": []}", Unsupported, "not glTF");
    assert_refused([0xfe; 100], Unsupported, "no known format");
    assert_refused(r#"{"asset": {"version": "1.0"}, "nodes": {"a": {}}}"#, Unsupported, "glTF 1.0");
    // A GLB header that states version 1 and a length of 20 bytes.
    assert_refused(b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0", Unsupported, "glTF 1.0");
}

#[test]
fn a_glb_cut_anywhere_says_so() {
    let bytes = valid_rig().bytes();
    for length in 1..bytes.len() {
        assert_refused(&bytes[..length], Broken, "cut short");
    }
    assert_refused(&gltf_text(&valid_rig(), "a.bin")[..200], Broken, "cut short");
}

#[test]
fn an_fbx_cut_anywhere_says_so() {
    for name in ["leg.fbx", "leg-binary.fbx"] {
        let bytes = fixture(name);
        // Only padding follows the last record.
        let end = bytes.iter().rposition(|byte| !b"\0\n\r".contains(byte)).unwrap();
        // A text file with less than its first five bytes, `; FBX`, cannot be told to be FBX.
        for length in 5..=end {
            assert_refused(&bytes[..length], Broken, "cut short");
        }
    }
}

#[test]
fn a_side_file_must_be_whole_and_regular() {
    let folder = Folder::with("rig.gltf", gltf_text(&valid_rig(), "lost.bin"));
    assert_says(folder.run("info rig.gltf", 1).err, "rig.gltf: buffer 0 \"lost.bin\": the file is missing");

    folder.write("lost.bin", [0; 10]);
    assert_says(folder.run("info rig.gltf", 1).err, "\"lost.bin\" is cut short");

    folder.write("lost.bin", "version https://git-lfs.github.com/spec/v1\n");
    assert_says(folder.run("info rig.gltf", 1).err, "Git LFS");

    #[cfg(unix)]
    {
        let _socket = std::os::unix::net::UnixListener::bind(folder.path("socket")).unwrap();
        folder.write("rig.gltf", gltf_text(&valid_rig(), "socket"));
        assert_says(folder.run("info rig.gltf", 1).err, "not a regular file");
    }

    let missing = rigscope::formats::RigFile::open(folder.path("absent.glb"), &Default::default());
    assert_eq!(missing.err().map(|error| error.kind()), Some(Io));
}

#[test]
fn nothing_is_fetched() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let uri = format!("http://{}/rig.bin", server.local_addr().unwrap());
    assert_refused(gltf_text(&valid_rig(), &uri), Unsupported, "nothing is fetched");
    assert!(server.accept().is_err());
}

#[test]
fn cycles_and_references_out_of_range_name_the_item() {
    assert_refused(changed("/nodes/1/children", json!([1])), Broken, "node 1 \"bone\" is its own ancestor");
    assert_refused(changed("/nodes/1/children", json!([9])), Broken, "child node 9");
    assert_refused(changed("/skins/0/joints/0", json!(9)), Broken, "joint node 9");
    assert_refused(changed("/nodes/0/mesh", json!(9)), Broken, "mesh 9");
    assert_refused(changed("/accessors/0/bufferView", json!(9)), Broken, "buffer view 9");
    assert_refused(changed("/animations/0/channels/0/target/node", json!(9)), Broken, "clip \"Go\"");
    assert_refused(changed("/nodes/1/translation", json!("up")), Broken, "nodes[1].translation");

    let mut glb = valid_rig();
    primitive(&mut glb)["attributes"]["JOINTS_0"] = glb.joints(&[[7, 0, 0, 0]; 3]).into();
    assert_refused(glb.bytes(), Broken, "joint 7");
    primitive(&mut glb)["indices"] = glb.indices(&[0, 1, 3]).into();
    assert_refused(glb.bytes(), Broken, "vertex index 3");
}

#[test]
fn numbers_that_are_not_finite_are_refused_wherever_they_are() {
    for (accessor, number) in [(0, f32::NAN), (3, f32::INFINITY), (3, f32::NAN), (4, f32::NEG_INFINITY)] {
        let mut glb = valid_rig();
        let offset = glb.json["bufferViews"][accessor]["byteOffset"].as_u64().unwrap() as usize;
        glb.binary[offset..offset + 4].copy_from_slice(&number.to_le_bytes());
        assert_refused(glb.bytes(), Broken, &format!("accessor {accessor}: element 0 holds {number}"));
    }
    // This is finite in JSON, but too large for an `f32`.
    assert_refused(changed("/nodes/1/translation/0", json!(1e39)), Broken, "node");
}

#[test]
fn counts_are_checked_before_anything_is_allocated() {
    let mut glb = mesh_of(&TRIANGLE);
    glb.json["accessors"][0]["count"] = 300.into();
    assert_refused(glb.bytes(), Broken, "count of 300");
    glb.json["accessors"][0] = json!({ "componentType": FLOAT, "type": "VEC3", "count": 3_000_000_000_u64 });
    assert_refused(glb.bytes(), OverLimit, "3,000,000,000 vertices");
    assert_refused(changed("/accessors/3/count", json!(4_000_000_000_u64)), OverLimit, "animation keys");

    let mut packed = crate::gltf::meshopt_triangle("EXT_meshopt_compression");
    packed.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = (1_u64 << 31).into();
    assert_refused(packed.bytes(), OverLimit, "decoded data");

    // The limit is 20,000 levels.
    let mut chain: Vec<Value> = (1..=20_001).map(|child| json!({ "children": [child] })).collect();
    chain.push(json!({}));
    let too_deep = json!({ "asset": { "version": "2.0" }, "nodes": chain });
    assert_refused(too_deep.to_string(), OverLimit, "levels");
}

#[test]
fn unknown_geometry_and_disordered_keys_are_not_guessed_at() {
    let mut glb = valid_rig();
    glb.json["animations"][0]["samplers"][0]["input"] = glb.floats(&[[1.0], [0.0]]).into();
    assert_refused(glb.bytes(), Broken, "go backwards");
    glb.json["extensionsRequired"] = json!(["ACME_folded_mesh"]);
    assert_refused(glb.bytes(), Unsupported, "ACME_folded_mesh");
}

#[test]
fn obj_and_fbx_faults_name_the_line_or_the_item() {
    for (line, cause) in [
        ("f 1 2 4", "line 4: an index is out of range"),
        ("f 0 1 2", "line 4: the index in \"0\""),
        ("f -4 1 2", "line 4: the index in \"-4\""),
        ("f 1 2", "line 4: a face has fewer than three"),
        ("v 0,5 1 2", "line 4: \"0,5\""),
        ("v nan 1 2", "line 4: \"nan\""),
        ("", "no faces"),
    ] {
        assert_refused(format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{line}"), Broken, cause);
    }

    // In turn: a polygon and a cluster name vertex 9 of four, the knee's translation overflows an `f32`, and the hip
    // becomes a child of the knee.
    let leg = text_fixture("leg.fbx");
    assert_refused(leg.replace("a: 0,1,2,-4", "a: 0,1,9,-4"), Broken, "out of range");
    assert_refused(leg.replace("a: 2,3", "a: 2,9"), Broken, "vertex 9");
    assert_refused(leg.replace("0,0,-50", "0,0,1e300"), Broken, "\"Knee\" has a transform that is not finite");
    assert_refused(leg.replace("C: \"OO\",1,0", "C: \"OO\",1,2"), Broken, "cycle");
}
