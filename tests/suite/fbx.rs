//! FBX. `leg.fbx` is in centimetres and Z-up, so its (x, y, z) is (x, z, -y) / 100.

use crate::support::*;

const BADGE: [[f32; 3]; 3] = [[0.3, 1.0, 0.0], [0.4, 1.0, 0.0], [0.3, 1.0, -0.1]];
/// The second corner has half of the blend shape's 20 cm.
const HIP: [[f32; 3]; 2] = [[0.1, 1.0, 0.0], [0.0, 1.0, 0.1]];

/// The lower corners are bound 40 cm under the knee, which rests 50 cm up.
fn leg_with_knee_at(degrees: f32) -> Vec<[f32; 3]> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [0.0, 0.1].map(|x| [x, 0.5 - 0.4 * cos, -0.4 * sin]).into_iter().chain(HIP).chain(BADGE).collect()
}

#[test]
fn units_axes_clusters_shapes_and_geometry_transforms_are_applied() {
    let file = open(fixture("leg.fbx"));
    assert_places(&at_rest(&file), &leg_with_knee_at(0.0));
    assert_eq!(at_rest(&file).len(), 3 * 3);
    assert_eq!(file.warnings(), [""; 0]);
}

#[test]
fn a_take_is_a_clip() {
    let file = open(fixture("leg.fbx"));
    assert_eq!((file.rig().clips()[0].name(), file.rig().clips()[0].end_seconds()), ("Kick", 1.0));
    for seconds in [0.0, 0.25, 1.0] {
        assert_places(&in_clip(&file, 0, seconds), &leg_with_knee_at(90.0 * seconds));
    }
}

#[test]
fn a_dual_quaternion_skin_is_blended_linearly_with_a_warning() {
    let file = open(text_fixture("leg.fbx").replace("\"Linear\"", "\"DualQuaternion\""));
    assert_says(file.warnings().join("\n"), "dual-quaternion");
    assert_places(&in_clip(&file, 0, 1.0), &leg_with_knee_at(90.0));
}

#[test]
fn a_byte_order_mark_and_any_line_end_change_nothing() {
    for line_end in ["\r\n", "\r"] {
        let file = open(format!("\u{feff}{}", text_fixture("leg.fbx").replace('\n', line_end)));
        assert_places(&at_rest(&file), &leg_with_knee_at(0.0));
    }
}

#[test]
fn a_binary_file_with_no_end_markers_is_refused_by_that_cause() {
    let mut bytes = fixture("leg-binary.fbx");
    let first_end = u32::from_le_bytes(*bytes[27..].first_chunk().unwrap()) as usize;
    bytes[first_end - 13..first_end].fill(0xff);
    assert_says(try_open(bytes).err().unwrap(), "no end markers");
}

#[test]
fn a_file_with_no_mesh_lends_its_take() {
    let leg = text_fixture("leg.fbx");
    let folder = Folder::with("leg.fbx", &leg);
    folder.write(
        "swing.fbx",
        leg.replace("C: \"OO\",11,10", "").replace("C: \"OO\",21,20", "").replace("a: 0,90", "a: 0,30"),
    );
    assert_eq!(folder.run("info swing.fbx --json", 0).json()["meshes"], serde_json::json!([]));
    folder.run("pose leg.fbx --clips swing.fbx --clip swing --time 1 -o out.obj", 0);
    assert_places(&obj_vertices(&folder.text("out.obj")), &leg_with_knee_at(30.0));
}

#[test]
fn sections_writes_a_glb_that_poses_the_same() {
    let folder = Folder::with("leg.fbx", fixture("leg.fbx"));
    folder.run("sections leg.fbx -o leg.glb", 0);
    assert_places(&in_clip(&open(folder.read("leg.glb")), 0, 0.5), &leg_with_knee_at(45.0));
}

/// The fixture holds the records of `leg.fbx`, with its longer arrays deflated.
#[test]
fn binary_files_are_read() {
    let file = open(fixture("leg-binary.fbx"));
    assert_places(&at_rest(&file), &leg_with_knee_at(0.0));
    assert_places(&in_clip(&file, 0, 0.5), &leg_with_knee_at(45.0));
}
