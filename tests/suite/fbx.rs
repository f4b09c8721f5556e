//! FBX. `leg.fbx` is in centimetres and Z-up, so its (x, y, z) is (x, z, -y) / 100.

use rigscope::Warning;
use rigscope::formats::SoleFile;
use rigscope::problem::{FbxProblem, Problem};
use rigscope::rig::Mesh;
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

/// FBX counts time in ticks.
const TICKS_PER_SECOND: f64 = 46_186_158_000.0;

/// `leg.fbx` with its take set to play between these times.
fn leg_playing(start_seconds: f64, stop_seconds: f64) -> String {
    let time =
        |name: &str, seconds: f64| format!("\"{name}\", \"KTime\", \"Time\", \"\",{}", seconds * TICKS_PER_SECOND);
    let leg = text_fixture("leg.fbx");
    leg.replace(&time("LocalStart", 0.0), &time("LocalStart", start_seconds))
        .replace(&time("LocalStop", 1.0), &time("LocalStop", stop_seconds))
}

/// The file with one more property on the node of this name, which has some already.
fn with_property(fbx: &str, node: &str, property: &str) -> String {
    const LIST_START: &str = "Properties70:  {\n";
    let node_start = fbx.find(&format!("\"Model::{node}\"")).unwrap();
    let place = node_start + fbx[node_start..].find(LIST_START).unwrap() + LIST_START.len();
    format!("{}P: {property}\n{}", &fbx[..place], &fbx[place..])
}

/// The file with more objects, and more connections.
fn with_objects(fbx: &str, objects: &str, connections: &str) -> String {
    fbx.replace("}\nConnections:  {\n", &format!("{objects}\n}}\nConnections:  {{\n{connections}\n"))
}

#[test]
fn a_take_plays_from_its_own_start_to_its_own_stop_and_is_exported_so() {
    let folder = Folder::with("leg.fbx", leg_playing(0.25, 0.75));
    folder.run("sections leg.fbx -o leg.glb", 0);

    for name in ["leg.fbx", "leg.glb"] {
        let file = open(folder.read(name));
        let clip = &file.rig().clips()[0];
        assert_eq!([clip.start_seconds(), clip.end_seconds()], [0.25, 0.75], "{name}");
        assert_places(&in_clip(&file, 0, 0.0), &leg_with_knee_at(22.5));
        assert_places(&in_clip(&file, 0, 0.5), &leg_with_knee_at(45.0));
        assert_places(&in_clip(&file, 0, 1.0), &leg_with_knee_at(67.5));
    }
}

#[test]
fn a_take_that_states_only_its_stop_starts_at_zero() {
    let file = open(leg_playing(0.0, 0.5).replace("LocalStart", "Unrelated"));
    let clip = &file.rig().clips()[0];
    assert_eq!([clip.start_seconds(), clip.end_seconds()], [0.0, 0.5]);
}

#[test]
fn a_take_that_misses_its_keys_or_has_no_possible_span_is_warned_of() {
    let missing = open(leg_playing(2.0, 3.0));
    assert!(matches!(missing.typed_warnings(), [Warning::File(FileWarning::FbxTakeMissesKeys { .. })]));
    assert_places(&in_clip(&missing, 0, 0.0), &leg_with_knee_at(90.0));

    let backward = open(leg_playing(0.75, 0.25));
    assert!(matches!(backward.typed_warnings(), [Warning::File(FileWarning::FbxTakeSpanIgnored { .. })]));
    assert_places(&in_clip(&backward, 0, 1.0), &leg_with_knee_at(90.0));
}

#[test]
fn a_curve_repeats_to_the_takes_stop() {
    // R repeats the curve, M mirrors it, and A goes on from where it ended.
    for (mode, degrees) in [("R", 22.5), ("M", 67.5), ("A", 112.5), ("C", 90.0)] {
        let going_on = format!("KeyVer: 4009\nPost-Extrapolation: {{\nType: {mode}\nRepetition: -1\n}}");
        let file = open(leg_playing(0.0, 3.0).replace("KeyVer: 4009", &going_on));
        assert_eq!(file.rig().clips()[0].end_seconds(), 3.0);
        assert_places(&in_clip(&file, 0, 1.25), &leg_with_knee_at(degrees));
    }
}

fn labels(meshes: &[Mesh]) -> Vec<&str> {
    meshes.iter().map(Mesh::label).collect()
}

#[test]
fn a_mesh_is_hidden_by_itself_by_its_parent_or_by_its_layer() {
    const INVISIBLE: &str = "\"Visibility\", \"Visibility\", \"\", \"A\",0";
    let leg = text_fixture("leg.fbx");
    let under_hidden_hip = with_property(&leg, "Hip", INVISIBLE);
    let layer = "CollectionExclusive: 40, \"DisplayLayer::Props\", \"DisplayLayer\" {\nProperties70: {\nP: \"Show\", \"bool\", \"\", \"\",0\n}\n}";

    for hidden in [
        with_property(&leg, "Badge", INVISIBLE),
        with_property(&leg, "Badge", "\"Show\", \"bool\", \"\", \"\",0"),
        under_hidden_hip.clone(),
        with_objects(&leg, layer, "C: \"OO\",20,40"),
    ] {
        let file = open(hidden);
        assert_eq!(labels(file.rig().meshes()), ["Leg"]);
        assert_eq!(labels(file.rig().hidden_meshes()), ["Badge"]);
    }

    let not_inheriting = "\"Visibility Inheritance\", \"Visibility Inheritance\", \"\", \"\",0";
    assert!(open(with_property(&under_hidden_hip, "Badge", not_inheriting)).rig().hidden_meshes().is_empty());
}

#[test]
fn the_first_child_of_a_group_of_levels_is_drawn() {
    let group =
        "Model: 40, \"Model::Levels\", \"LodGroup\" {\n}\nNodeAttribute: 41, \"NodeAttribute::\", \"LodGroup\" {\n}";
    let loose = text_fixture("leg.fbx").replace("C: \"OO\",10,0", "").replace("C: \"OO\",20,1\n", "");
    let file = open(with_objects(&loose, group, "C: \"OO\",40,0\nC: \"OO\",41,40\nC: \"OO\",10,40\nC: \"OO\",20,40"));

    assert_eq!(labels(file.rig().meshes()), ["Leg"]);
    assert_eq!(labels(file.rig().hidden_meshes()), ["Badge"]);
}

#[test]
fn a_vertex_cache_and_keyed_visibility_are_warnings() {
    let leg = text_fixture("leg.fbx");

    let cached =
        open(with_objects(&leg, "Deformer: 40, \"Deformer::Cache\", \"VertexCacheDeformer\" {\n}", "C: \"OO\",40,11"));
    assert!(matches!(cached.typed_warnings(), [Warning::File(FileWarning::FbxVertexCache { .. })]));

    let blinking = open(leg.replace("32,2,\"Lcl Rotation\"", "32,20,\"Visibility\""));
    assert!(matches!(blinking.typed_warnings(), [Warning::File(FileWarning::FbxVisibilityKeyed { .. })]));
}

/// `leg.fbx` with a knee that does not inherit the hip's scale, as Maya saves its joints.
fn leg_with_segment_scale() -> String {
    with_property(&text_fixture("leg.fbx"), "Knee", "\"InheritType\", \"enum\", \"\", \"\",2")
}

/// The [`leg_with_knee_at`] corners once the thigh is twice as long: the knee is 50 cm lower, and the shin as it was.
fn stretched_leg_with_knee_at(degrees: f32) -> Vec<[f32; 3]> {
    let mut corners = leg_with_knee_at(degrees);
    corners[0][1] -= 0.5;
    corners[1][1] -= 0.5;
    corners
}

#[test]
fn segment_scale_adds_no_node_to_the_rig_and_is_exported_exactly() {
    let stretched =
        with_property(&leg_with_segment_scale(), "Hip", "\"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",1,1,2");
    let folder = Folder::with("leg.fbx", stretched);

    folder.run("sole leg.fbx --foot left=Hip -o sole.json", 0);
    let sole = folder.json("sole.json");
    let paths: Vec<_> = sole["feet"][0]["bones"].as_array().unwrap().iter().map(|bone| &bone["path"]).collect();
    assert_eq!(paths, ["RootNode/Hip", "RootNode/Hip/Knee", "RootNode/Hip/Badge"]);

    assert_says(folder.run("sections leg.fbx -o leg.glb", 0).err, "adds 1 node");
    assert!(!String::from_utf8_lossy(&folder.read("leg.glb")).contains("scaleInheritance"));
    for name in ["leg.fbx", "leg.glb"] {
        let file = open(folder.read(name));
        assert_places(&at_rest(&file), &stretched_leg_with_knee_at(0.0));
        assert_places(&in_clip(&file, 0, 0.5), &stretched_leg_with_knee_at(45.0));
    }
}

#[test]
fn an_even_segment_scale_is_exported_with_no_added_node() {
    let doubled =
        with_property(&leg_with_segment_scale(), "Hip", "\"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",2,2,2");
    let folder = Folder::with("leg.fbx", doubled);

    assert_eq!(folder.run("sections leg.fbx -o leg.glb", 0).err, "");

    let mut expected = stretched_leg_with_knee_at(45.0);
    for [x, _, z] in &mut expected[2..] {
        *x *= 2.0;
        *z *= 2.0;
    }
    assert_places(&in_clip(&open(folder.read("leg.glb")), 0, 0.5), &expected);
}

#[test]
fn a_stretch_from_another_file_leaves_the_next_bone_its_size() {
    let folder = Folder::with("leg.fbx", leg_with_segment_scale());
    let stretching = leg_with_segment_scale()
        .replace("32,2,\"Lcl Rotation\"", "32,1,\"Lcl Scaling\"")
        .replace("\"A\",0\n", "\"A\",1\n")
        .replace("33,32,\"d|X\"", "33,32,\"d|Z\"")
        .replace("a: 0,90", "a: 1,2");
    folder.write("stretch.fbx", stretching);

    assert_says(
        folder.run("pose leg.fbx --clips stretch.fbx --clip stretch --time 1 -o out.obj", 0).err,
        "same skeleton",
    );
    assert_places(&obj_vertices(&folder.text("out.obj")), &stretched_leg_with_knee_at(0.0));

    folder.run("sections leg.fbx --clips stretch.fbx -o leg.glb", 0);
    assert_places(&in_clip(&open(folder.read("leg.glb")), 1, 1.0), &stretched_leg_with_knee_at(0.0));
}

#[test]
fn a_stored_path_that_ends_in_a_scale_helper_binds_to_its_bone() {
    let folder = Folder::with("leg.fbx", leg_with_segment_scale());
    folder.run("sole leg.fbx --foot left=Knee -o sole.json", 0);
    let stored = folder.text("sole.json").replace("Hip/Knee\"", "Hip/Knee/scale helper\"");
    let file = open(folder.read("leg.fbx"));

    let sole = SoleFile::from_json(stored.as_bytes()).unwrap().sole;
    let bound = sole.bind(file.rig().skeleton().names_and_parents()).unwrap();

    assert!(sole.feet[0].bones[0].path.ends_with("scale helper"));
    let points: Vec<_> = bound.points(0, file.rig().rest_pose().world_from_node()).collect();
    assert_places(&points, &leg_with_knee_at(0.0)[..2]);
}

#[test]
fn one_stray_byte_spoils_no_other_name() {
    let japanese = text_fixture("leg.fbx").replace("Model::Knee", "Model::左足首").replace("\"rigscope\"", "\"Ren~\"");
    let bytes: Vec<u8> = japanese.bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect();

    let file = open(bytes);

    assert!(file.rig().skeleton().names_and_parents().any(|(name, _)| name == "左足首"));
    assert_eq!(file.typed_warnings(), [Warning::File(FileWarning::TextNotUtf8)]);
}
