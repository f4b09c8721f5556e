//! Tiny rigs, comparisons, and a folder to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use glam::Vec3;
use rigscope::formats::{LoadSettings, RigFile};
use rigscope::rig::{Pose, Rig};
use serde_json::{Value, json};

use crate::glb::{Channel, Glb};

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
pub const SAMPLE: &[u8] = include_bytes!("../../assets/mannequin.glb");

/// A file of `tests/fixtures`.
pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

/// A file of `tests/fixtures` as text, with LF line ends however Git checked it out.
pub fn text_fixture(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap().replace("\r\n", "\n")
}

/// A file whose node 0 draws these positions, with no indices.
pub fn mesh_of(positions: &[[f32; 3]]) -> Glb {
    let mut glb = Glb::default();
    let positions = glb.floats(positions);
    glb.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    glb.push("nodes", json!({ "name": "mesh", "mesh": 0 }));
    glb
}

/// The first primitive of the first mesh.
pub fn primitive(glb: &mut Glb) -> &mut Value {
    &mut glb.json["meshes"][0]["primitives"][0]
}

/// A file that draws [`TRIANGLE`], with the same weights on every corner. Each of `bones` is a node's JSON and its
/// weight; the bones become nodes 1, 2 and so on.
pub fn skinned_triangle(bones: &[(Value, f32)]) -> Glb {
    let mut glb = mesh_of(&TRIANGLE);
    let mut bone_nodes = Vec::new();
    for (node, _) in bones {
        bone_nodes.push(glb.push("nodes", node.clone()));
    }
    glb.json["nodes"][0]["skin"] = glb.push("skins", json!({ "joints": bone_nodes })).into();

    // Each pair of attributes holds four influences.
    for (set, bones_in_set) in bones.chunks(4).enumerate() {
        let mut joints = [0; 4];
        let mut weights = [0.0; 4];
        for (slot, (_, weight)) in bones_in_set.iter().enumerate() {
            joints[slot] = (4 * set + slot) as u16;
            weights[slot] = *weight;
        }
        primitive(&mut glb)["attributes"][format!("JOINTS_{set}")] = glb.joints(&[joints; 3]).into();
        primitive(&mut glb)["attributes"][format!("WEIGHTS_{set}")] = glb.floats(&[weights; 3]).into();
    }
    glb
}

/// Adds a linear clip of one channel, with its keys a second apart.
pub fn animate<const N: usize>(glb: &mut Glb, name: &str, node: usize, path: &str, keys: &[[f32; N]]) {
    let key_seconds: Vec<[f32; 1]> = (0..keys.len()).map(|key| [key as f32]).collect();
    let times = glb.floats(&key_seconds);
    let values = glb.floats(keys);
    glb.add_clip(name, &[Channel { node, path, times, values }]);
}

/// The file with every node renamed `joint` and its index, so that names give nothing away.
pub fn nameless(mut glb: Glb) -> Glb {
    for (index, node) in glb.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        node["name"] = format!("joint{index}").into();
    }
    glb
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
    let mut corners = Vec::new();
    for mesh in rig.meshes() {
        let positions = mesh.posed_positions(pose);
        for &vertex in mesh.triangles().as_flattened() {
            corners.push(positions[vertex as usize]);
        }
    }
    corners
}

/// The [`corners`] in the rest pose.
pub fn at_rest(file: &RigFile) -> Vec<Vec3> {
    corners(file.rig(), &file.rig().rest_pose())
}

/// The [`corners`] in one frame of a clip.
pub fn in_clip(file: &RigFile, clip: usize, seconds: f32) -> Vec<Vec3> {
    let rig = file.rig();
    corners(rig, &rig.pose(&rig.clips()[clip], seconds))
}

pub fn moved_triangle(by: [f32; 3]) -> [Vec3; 3] {
    TRIANGLE.map(|corner| Vec3::from(corner) + Vec3::from(by))
}

/// Asserts that the lists have the same points in the same order, to within `f32` rounding.
#[track_caller]
pub fn assert_points<P: Into<Vec3> + Copy>(actual: &[Vec3], expected: &[P]) {
    assert_eq!(actual.len(), expected.len(), "{actual:?}");
    for (index, actual) in actual.iter().enumerate() {
        let expected: Vec3 = expected[index].into();
        assert!(actual.abs_diff_eq(expected, 2e-5), "point {index} is {actual}, not {expected}");
    }
}

/// Asserts that each point of either list is in the other, in any order and however often. The tolerance is ten times
/// that of [`assert_points`], to allow for quantised and resampled data.
#[track_caller]
pub fn assert_places(actual: &[Vec3], expected: &[[f32; 3]]) {
    let is_same = |point: &Vec3, place: &[f32; 3]| point.abs_diff_eq(Vec3::from(*place), 2e-4);
    for point in actual {
        assert!(expected.iter().any(|place| is_same(point, place)), "{point} is not among {expected:?}");
    }
    for place in expected {
        assert!(actual.iter().any(|point| is_same(point, place)), "{actual:?} lacks {place:?}");
    }
}

#[track_caller]
pub fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "\"{words}\" is not in: {text}");
}

/// The `v` lines of an OBJ file.
pub fn obj_vertices(text: &str) -> Vec<Vec3> {
    let mut vertices = Vec::new();
    for numbers in text.lines().filter_map(|line| line.strip_prefix("v ")) {
        let coordinates: Vec<f32> = numbers.split(' ').map(|word| word.parse().unwrap()).collect();
        vertices.push(Vec3::from_slice(&coordinates));
    }
    vertices
}

/// The text as Windows saves "Unicode": little-endian UTF-16 with a byte-order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A temporary folder, which is removed when it is dropped.
pub struct Folder {
    directory: tempfile::TempDir,
}

/// A command's standard output and standard error.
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
        Self { directory: tempfile::tempdir().unwrap() }
    }

    /// A folder that holds one file.
    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, bytes);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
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
        command.args(arguments.split(' ')).current_dir(self.directory.path());
        Self::finish(command, status)
    }

    /// Runs a command, and checks its exit status.
    #[track_caller]
    pub fn finish(mut command: Command, status: i32) -> Printed {
        let output = command.output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}\n{err}");
        Printed { out, err }
    }
}
