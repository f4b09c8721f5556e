//! FBX. `leg.fbx` is in centimetres and Z-up, so its (x, y, z) is (x, z, -y) / 100.

use rigscope::Warning;
use rigscope::problem::{FbxProblem, Problem};
use rigscope::warning::FileWarning;

use crate::support::*;

/// The corners of a rigid triangle, which its geometry transform moves 30 cm along X.
const BADGE: [[f32; 3]; 3] = [[0.3, 1.0, 0.0], [0.4, 1.0, 0.0], [0.3, 1.0, -0.1]];
/// The upper corners of the leg's quad. The second has half of the blend shape's 20 cm.
const HIP: [[f32; 3]; 2] = [[0.1, 1.0, 0.0], [0.0, 1.0, 0.1]];

/// Every corner of the file, with the knee bent by this angle. The quad's lower corners are bound 40 cm under the
/// knee, which rests 50 cm up.
fn leg_with_knee_at(degrees: f32) -> Vec<[f32; 3]> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let y = 0.5 - 0.4 * cos;
    let z = -0.4 * sin;

    let mut corners = vec![[0.0, y, z], [0.1, y, z]];
    corners.extend(HIP);
    corners.extend(BADGE);
    corners
}

#[test]
fn units_axes_clusters_shapes_and_geometry_transforms_are_applied() {
    let file = open(fixture("leg.fbx"));
    assert_places(&at_rest(&file), &leg_with_knee_at(0.0));
    // The quad's two triangles and the badge's one have three corners each.
    assert_eq!(at_rest(&file).len(), 3 * 3);
    assert_eq!(file.typed_warnings(), []);
}

#[test]
fn a_take_is_a_clip() {
    let file = open(fixture("leg.fbx"));
    let clip = &file.rig().clips()[0];
    assert_eq!(clip.name(), "Kick");
    assert_eq!(clip.end_seconds(), 1.0);
    // The knee bends evenly to 90 degrees in one second.
    for seconds in [0.0, 0.25, 1.0] {
        assert_places(&in_clip(&file, 0, seconds), &leg_with_knee_at(90.0 * seconds));
    }
}

#[test]
fn a_dual_quaternion_skin_is_blended_linearly_with_a_warning() {
    let file = open(text_fixture("leg.fbx").replace("\"Linear\"", "\"DualQuaternion\""));
    assert!(matches!(file.typed_warnings(), [Warning::File(FileWarning::FbxDualQuaternions { .. })]));
    assert_says(&file.warnings()[0], "dual-quaternion");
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
    const FIRST_RECORD_OFFSET: usize = 27;
    const END_MARKER_BYTES: usize = 13;
    let mut bytes = fixture("leg-binary.fbx");
    let record_end = u32::from_le_bytes(*bytes[FIRST_RECORD_OFFSET..].first_chunk().unwrap()) as usize;
    bytes[record_end - END_MARKER_BYTES..record_end].fill(0xff);

    let error = try_open(bytes).err().unwrap();

    assert_eq!(error.problem(), &Problem::Fbx(FbxProblem::NoEndMarkers));
    assert_says(error, "no end markers");
}

#[test]
fn a_take_from_a_file_with_no_mesh_plays_on_another_file() {
    let leg = text_fixture("leg.fbx");
    let folder = Folder::with("leg.fbx", &leg);
    // These connections join the two geometries to their nodes.
    let with_no_meshes = leg.replace("C: \"OO\",11,10", "").replace("C: \"OO\",21,20", "");
    let turning_30_degrees = with_no_meshes.replace("a: 0,90", "a: 0,30");
    folder.write("swing.fbx", turning_30_degrees);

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
