//! A file of clips that rests in one of its frames still tells its neutral pose, if it has a bind pose.

use glam::{EulerRot, Mat4};

use super::*;

/// Its bones' axes say nothing of the body, so no estimate could find their twists.
const POSED: Saving = Saving { axes: any_axes, rests_in_stride: true, units_per_metre: 1.0 };

fn world_from_bound_bone(figure: &Figure, node: usize) -> Mat4 {
    Mat4::from_rotation_translation(any_axes(node), figure.bones[node].head)
}

/// Asserts that the short humanoid's bones turn in this file's clip as they do from a file that rests standing.
#[track_caller]
fn assert_turns_as_from_a_standing_rest(clips: Vec<u8>) {
    let figure = SHORT.figure();
    let folder = Folder::with("rig.glb", figure.glb().bytes());
    let mut settings = LoadSettings::default();
    settings.clip_files =
        vec![folder.write("posed", clips), folder.write("standing", PLAINLY.file(&TALL.figure()).bytes())];
    let file = RigFile::open(folder.path("rig.glb"), &settings).unwrap();

    let [found, wanted] = [0, 1].map(|clip| file.rig().pose(&file.rig().clips()[clip], 1.0));
    for bone in ["hips", "head", "thigh.L", "foot.L", "upperarm.L", "hand.L", "upperarm.R"] {
        let [found, wanted] = [&found, &wanted].map(|pose| Quat::from_mat4(&pose.world_from_node()[figure.node(bone)]));
        assert!(found.angle_between(wanted).to_degrees() < 0.5, "{bone}");
    }
}

#[test]
fn a_gltf_skin_that_no_mesh_uses() {
    let source = TALL.figure();
    let joints: Vec<usize> = (0..source.bones.len()).collect();
    let inverse_of = |&node: &usize| world_from_bound_bone(&source, node).inverse().to_cols_array();
    let mut clips = POSED.file(&source);
    let matrices = clips.floats(&joints.iter().map(inverse_of).collect::<Vec<_>>());
    clips.push("skins", json!({ "joints": joints, "inverseBindMatrices": matrices }));

    assert_turns_as_from_a_standing_rest(clips.bytes());
}

#[test]
fn an_fbx_bind_pose() {
    /// A take whose one curve holds the root, which is model 100, where it rests.
    const TAKE: &str = "AnimationStack: 1, \"AnimStack::Hold\", \"\" {\n}\nAnimationLayer: 2, \"AnimLayer::Base\", \"\" {\n}\n\
        AnimationCurveNode: 3, \"AnimCurveNode::T\", \"\" {\n}\nAnimationCurve: 4, \"AnimCurve::\", \"\" {\n\
        KeyTime: *1 {\na: 0\n}\nKeyValueFloat: *1 {\na: 0\n}\nKeyAttrFlags: *1 {\na: 4\n}\n\
        KeyAttrDataFloat: *4 {\na: 0,0,0,0\n}\nKeyAttrRefCount: *1 {\na: 1\n}\n}\n";
    let listed = |numbers: &[f32]| numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(",");

    let source = TALL.figure();
    let mut objects = TAKE.to_owned();
    let mut pose = String::new();
    let mut links =
        "C: \"OO\",2,1\nC: \"OO\",3,2\nC: \"OP\",3,100,\"Lcl Translation\"\nC: \"OP\",4,3,\"d|X\"\n".to_owned();
    for (node, bone) in source.bones.iter().enumerate() {
        let model = 100 + node;
        let attribute = 200 + node;
        let (z, y, x) = Quat::from_array(POSED.rotations(&source, node)[1]).to_euler(EulerRot::ZYX);
        let rotation = listed(&[x, y, z].map(f32::to_degrees));
        let translation = listed(&POSED.translations(&source, node)[1]);
        objects += &format!(
            "Model: {model}, \"Model::{}\", \"LimbNode\" {{\nProperties70: {{\n\
             P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",{translation}\n\
             P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",{rotation}\n}}\n}}\n\
             NodeAttribute: {attribute}, \"NodeAttribute::\", \"LimbNode\" {{\n}}\n",
            bone.name
        );
        let matrix = listed(&world_from_bound_bone(&source, node).to_cols_array());
        pose += &format!("PoseNode: {{\nNode: {model}\nMatrix: *16 {{\na: {matrix}\n}}\n}}\n");
        let parent = bone.parent.map_or(0, |parent| 100 + parent);
        links += &format!("C: \"OO\",{model},{parent}\nC: \"OO\",{attribute},{model}\n");
    }

    let fbx = format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n\
         Objects: {{\n{objects}Pose: 5, \"Pose::Bind\", \"BindPose\" {{\nType: \"BindPose\"\n{pose}}}\n}}\n\
         Connections: {{\n{links}}}\n"
    );
    assert_turns_as_from_a_standing_rest(fbx.into_bytes());
}
