//! Tiny rigs, comparisons, and a folder to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use glam::Vec3;
use rigscope::formats::{LoadSettings, RigFile};
use rigscope::rig::{Pose, Rig};
use serde_json::{Value, json};

use crate::glb::Glb;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub const SAMPLE: &[u8] = include_bytes!("../../assets/mannequin.glb");

pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

pub fn text_fixture(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap().replace("\r\n", "\n")
}

/// Node 0 draws these positions, with no indices.
pub fn mesh_of(positions: &[[f32; 3]]) -> Glb {
    let mut glb = Glb::default();
    let positions = glb.floats(positions);
    glb.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    glb.push("nodes", json!({ "name": "mesh", "mesh": 0 }));
    glb
}

pub fn primitive(glb: &mut Glb) -> &mut Value {
    &mut glb.json["meshes"][0]["primitives"][0]
}

/// The triangle, with every corner weighted alike to `bones`, which become nodes 1 and on.
pub fn skinned_triangle(bones: &[(Value, f32)]) -> Glb {
    let mut glb = mesh_of(&TRIANGLE);
    let joints: Vec<usize> = bones.iter().map(|(bone, _)| glb.push("nodes", bone.clone())).collect();
    glb.json["nodes"][0]["skin"] = glb.push("skins", json!({ "joints": joints })).into();
    for (set, four) in bones.chunks(4).enumerate() {
        let joints = [0, 1, 2, 3].map(|slot| if slot < four.len() { (4 * set + slot) as u16 } else { 0 });
        let weights = [0, 1, 2, 3].map(|slot| four.get(slot).map_or(0.0, |(_, weight)| *weight));
        primitive(&mut glb)["attributes"][format!("JOINTS_{set}")] = glb.joints(&[joints; 3]).into();
        primitive(&mut glb)["attributes"][format!("WEIGHTS_{set}")] = glb.floats(&[weights; 3]).into();
    }
    glb
}

/// Adds a linear clip of one channel, with its keys a second apart.
pub fn animate<const N: usize>(glb: &mut Glb, name: &str, node: usize, path: &str, keys: &[[f32; N]]) {
    let times = glb.floats(&(0..keys.len()).map(|key| [key as f32]).collect::<Vec<_>>());
    let values = glb.floats(keys);
    glb.clip(name, &[(node, path, times, values)]);
}

/// The document as a `.gltf` whose buffer is at `uri`.
pub fn gltf_text(glb: &Glb, uri: &str) -> String {
    let mut json = glb.json.clone();
    json["buffers"] = json!([{ "uri": uri, "byteLength": glb.binary.len() }]);
    format!("{json:#}")
}

pub fn try_open(bytes: impl AsRef<[u8]>) -> rigscope::Result<RigFile> {
    RigFile::from_bytes(bytes.as_ref().to_vec(), "given.file", &LoadSettings::default())
}

#[track_caller]
pub fn open(bytes: impl AsRef<[u8]>) -> RigFile {
    try_open(bytes).unwrap()
}

/// The corners of every drawn triangle, in order.
pub fn corners(rig: &Rig, pose: &Pose) -> Vec<Vec3> {
    let of_mesh = |mesh: &rigscope::rig::Mesh| {
        let posed = mesh.posed_positions(pose);
        mesh.triangles().iter().flatten().map(|&vertex| posed[vertex as usize]).collect::<Vec<_>>()
    };
    rig.meshes().iter().flat_map(of_mesh).collect()
}

pub fn at_rest(file: &RigFile) -> Vec<Vec3> {
    corners(file.rig(), &file.rig().rest_pose())
}

pub fn in_clip(file: &RigFile, clip: usize, seconds: f32) -> Vec<Vec3> {
    corners(file.rig(), &file.rig().pose(&file.rig().clips()[clip], seconds))
}

pub fn moved_triangle(by: [f32; 3]) -> [Vec3; 3] {
    TRIANGLE.map(|corner| Vec3::from(corner) + Vec3::from(by))
}

#[track_caller]
pub fn assert_points<P: Into<Vec3> + Copy>(actual: &[Vec3], expected: &[P]) {
    assert_eq!(actual.len(), expected.len(), "{actual:?}");
    for (index, (actual, expected)) in actual.iter().zip(expected.iter().map(|&point| point.into())).enumerate() {
        assert!(actual.abs_diff_eq(expected, 2e-5), "point {index} is {actual}, not {expected}");
    }
}

/// The same places, in any order and however often.
#[track_caller]
pub fn assert_places(actual: &[Vec3], expected: &[[f32; 3]]) {
    let same = |a: &Vec3, b: &[f32; 3]| a.abs_diff_eq((*b).into(), 2e-4);
    assert!(actual.iter().all(|a| expected.iter().any(|b| same(a, b))), "{actual:?} is not within {expected:?}");
    assert!(expected.iter().all(|b| actual.iter().any(|a| same(a, b))), "{actual:?} lacks some of {expected:?}");
}

#[track_caller]
pub fn assert_says(text: impl ToString, words: &str) {
    assert!(text.to_string().contains(words), "\"{words}\" is not in: {}", text.to_string());
}

/// The `v` lines of an OBJ file.
pub fn obj_vertices(text: &str) -> Vec<Vec3> {
    let point = |line: &str| Vec3::from_slice(&line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<_>>());
    text.lines().filter_map(|line| line.strip_prefix("v ")).map(point).collect()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub struct Folder(tempfile::TempDir);

pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Printed {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, bytes);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// Runs the binary here on arguments split at spaces, and checks its exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rigscope"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        Self::finish(command, status)
    }

    #[track_caller]
    pub fn finish(mut command: Command, status: i32) -> Printed {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}\n{err}");
        Printed { out, err }
    }
}
