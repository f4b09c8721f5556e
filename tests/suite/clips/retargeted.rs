//! Another humanoid's limbs point as the source's do, keep their lengths, and stand on the floor.

use rigscope::rig::ClipMatch;

use super::*;

/// Each limb's bone, with the one at its far end.
const LIMBS: [[&str; 2]; 4] = [["thigh", "shin"], ["shin", "foot"], ["upperarm", "forearm"], ["forearm", "hand"]];

const NAMINGS: [[&str; 8]; 8] = [
    ["m:*UpLeg", "m:*Leg", "m:*Foot", "m:*ToeBase", "m:*Shoulder", "m:*Arm", "m:*ForeArm", "m:*Hand"],
    ["thigh_?", "calf_?", "foot_?", "ball_?", "clavicle_?", "upperarm_?", "lowerarm_?", "hand_?"],
    [
        "DEF-thigh.?",
        "DEF-shin.?",
        "DEF-foot.?",
        "DEF-toe.?",
        "DEF-shoulder.?",
        "DEF-upper_arm.?",
        "DEF-forearm.?",
        "DEF-hand.?",
    ],
    [
        "Bip01 ? Thigh",
        "Bip01 ? Calf",
        "Bip01 ? Foot",
        "Bip01 ? Toe0",
        "Bip01 ? Clavicle",
        "Bip01 ? UpperArm",
        "Bip01 ? Forearm",
        "Bip01 ? Hand",
    ],
    [
        "J_Bip_?_UpperLeg",
        "J_Bip_?_LowerLeg",
        "J_Bip_?_Foot",
        "J_Bip_?_ToeBase",
        "J_Bip_?_Shoulder",
        "J_Bip_?_UpperArm",
        "J_Bip_?_LowerArm",
        "J_Bip_?_Hand",
    ],
    [
        "CC_Base_?_Thigh",
        "CC_Base_?_Calf",
        "CC_Base_?_Foot",
        "CC_Base_?_ToeBase",
        "CC_Base_?_Clavicle",
        "CC_Base_?_Upperarm",
        "CC_Base_?_Forearm",
        "CC_Base_?_Hand",
    ],
    ["?ThighBend", "?Shin", "?Foot", "?Toe", "?Collar", "?ShldrBend", "?ForearmBend", "?Hand"],
    ["?_Hip", "?_Knee", "?_Ankle", "?_Foot", "?_Collar", "?_Shoulder", "?_Elbow", "?_Wrist"],
];

/// Asserts that `rig`, which is `figure` saved some way and turned by `facing`, takes the tall humanoid's stride.
#[track_caller]
fn assert_strides(figure: &Figure, rig: &Glb, facing: Quat, clips: &Glb) {
    let source = TALL.figure();
    let truth = open(Saving::with_skin(&source).bytes());
    let file = try_with_clips(rig, clips).unwrap();
    assert_eq!(file.added_clips()[0].kind(), ClipMatch::Retargeted);

    for seconds in [0.0, 0.5, 1.0] {
        let [wanted, found] = [&truth, &file].map(|file| joints(file, 0, seconds));
        for (limb, side) in LIMBS.into_iter().flat_map(|limb| [(limb, "L"), (limb, "R")]) {
            let [top, end] = limb.map(|bone| format!("{bone}.{side}"));
            let wanted = facing * (wanted[source.node(&end)] - wanted[source.node(&top)]);
            let found = found[figure.node(&end)] - found[figure.node(&top)];
            let length = figure.bones[figure.node(&end)].head.distance(figure.bones[figure.node(&top)].head);
            assert!(found.angle_between(wanted).to_degrees() < 6.0, "{top} at {seconds} s: {found}, not {wanted}");
            assert!((found.length() - length).abs() < 1e-4, "{top} is {} long", found.length());
        }
    }

    // The right foot stays flat on the floor, and the hips travel in the rig's own lengths of leg.
    let pose = file.rig().pose(&file.rig().clips()[0], 1.0);
    let foot_up = pose.world_from_node()[figure.node("foot.R")].y_axis;
    assert!(foot_up.y > 0.999, "{foot_up}");
    assert!(lowest_y(&in_clip(&file, 0, 1.0)).abs() < 0.001, "{}", lowest_y(&in_clip(&file, 0, 1.0)));
    let travel = joints(&file, 0, 1.0)[HIPS] - joints(&file, 0, 0.0)[HIPS];
    assert!(travel.abs_diff_eq(facing * TRAVEL_IN_LEGS * (SHORT.thigh + SHORT.shin), 0.002), "{travel}");
}

#[test]
fn every_tools_names_are_read_on_either_side() {
    let [source, figure] = [TALL.figure(), SHORT.figure()];
    for names in NAMINGS {
        assert_strides(&figure, &renamed(&figure, names).glb(), Quat::IDENTITY, &Saving::with_skin(&source));

        let renamed_source = renamed(&source, names);
        let clips = with_names(PLAINLY.file(&source), |node, _| renamed_source.bones[node].name.clone());
        assert_strides(&figure, &figure.glb(), Quat::IDENTITY, &clips);
    }
}

#[test]
fn meaningless_names_are_read_by_shape_whichever_way_the_rig_faces() {
    let figure = SHORT.figure();
    for degrees in [0.0_f32, 90.0, 180.0] {
        let facing = Quat::from_rotation_y(degrees.to_radians());
        let mut rig = nameless(figure.glb());
        rig.json["nodes"][ROOT]["rotation"] = json!(facing);

        assert_strides(&figure, &rig, facing, &nameless(PLAINLY.file(&TALL.figure())));
    }
}

#[test]
fn sides_that_are_named_as_seen_from_the_front_are_told_by_the_feet() {
    let figure = SHORT.figure();
    let rig = with_names(figure.glb(), |_, name| name.replace(".L", ".r").replace(".R", ".l"));
    assert_strides(&figure, &rig, Quat::IDENTITY, &Saving::with_skin(&TALL.figure()));
}

#[test]
fn a_source_in_other_axes_and_units_may_rest_in_its_clip() {
    let figure = SHORT.figure();
    let in_other_axes = Saving { axes: any_axes, units_per_metre: 100.0, ..PLAINLY };
    let quarter_turned = |node: usize| Quat::from_rotation_z(std::f32::consts::FRAC_PI_2 * node as f32);
    for saving in [in_other_axes, Saving { axes: quarter_turned, rests_in_stride: true, ..in_other_axes }] {
        assert_strides(&figure, &figure.glb(), Quat::IDENTITY, &saving.file(&TALL.figure()));
    }
}

#[test]
fn a_source_with_the_same_names_and_axes_may_rest_in_its_clip() {
    let figure = Build { spine_count: 3, arm_drop_degrees: 0.0, ..SHORT }.figure();
    let clips = Saving { rests_in_stride: true, ..PLAINLY }.file(&TALL.figure());
    let truth = open(Saving::with_skin(&TALL.figure()).bytes());

    let file = try_with_clips(&figure.glb(), &clips).unwrap();

    for bone in ["hips", "spine0", "head", "upperarm.L", "hand.L", "upperarm.R"] {
        let [found, wanted] = [&file, &truth].map(|file| {
            let pose = file.rig().pose(&file.rig().clips()[0], 1.0);
            Quat::from_mat4(&pose.world_from_node()[figure.node(bone)])
        });
        assert!(found.angle_between(wanted).to_degrees() < 0.5, "{bone}");
    }
}

#[test]
fn a_source_that_rests_under_its_floor_adds_no_hover() {
    for depth in [0.15_f32, 0.95] {
        let mut clips = PLAINLY.file(&TALL.figure());
        clips.json["nodes"][ROOT]["translation"] = json!([0, -depth, 0]);
        assert_strides(&SHORT.figure(), &SHORT.figure().glb(), Quat::IDENTITY, &clips);
    }
}

#[test]
fn twist_bones_and_limbs_that_hang_from_the_root() {
    let mut figure = SHORT.figure();
    for side in ["L", "R"] {
        let [thigh, shin] = ["thigh", "shin"].map(|bone| figure.node(&format!("{bone}.{side}")));
        let halfway = figure.bones[thigh].head.midpoint(figure.bones[shin].head);
        figure.bones[shin].parent = Some(add_joint(&mut figure, &format!("thigh_twist.{side}"), thigh, halfway));
        figure.bone(&format!("foot.{side}")).parent = Some(ROOT);
        figure.bone(&format!("clavicle.{side}")).parent = Some(ROOT);
    }
    assert_strides(&figure, &figure.glb(), Quat::IDENTITY, &Saving::with_skin(&TALL.figure()));
}

#[test]
fn the_sources_own_jump_and_sink_survive_to_scale() {
    let source = TALL.figure();
    let mut clips = source.glb();
    animate(&mut clips, "Jump", ROOT, "translation", &[[0.0, 0.29, 0.0], [0.0, -0.058, 0.0]]);

    let file = try_with_clips(&SHORT.figure().glb(), &clips).unwrap();

    // The legs are 0.87 m and 0.6 m long.
    assert!((lowest_y(&in_clip(&file, 0, 0.0)) - 0.2).abs() < 1e-4);
    assert!((lowest_y(&in_clip(&file, 0, 1.0)) + 0.04).abs() < 1e-4);
}

#[test]
fn a_retargeted_clip_is_marked_wherever_it_gives_a_figure() {
    let mut figure = SHORT.figure();
    figure.bone("foot.L").parent_weight = 0.4;
    let folder = Folder::with("rig.glb", figure.glb().bytes());
    folder.write("stride.glb", PLAINLY.file(&TALL.figure()).bytes());
    let run = |command: &str| folder.run(&format!("{command} --clips stride.glb"), 0);

    assert_says(run("pose rig.glb --clip stride").err, "stride.glb: 1 clip, retargeted");
    for command in
        ["info rig.glb", "sole rig.glb", "sections rig.glb --influences 1", "cloth rig.glb --render skin --clip 0"]
    {
        assert_says(run(command).out, "stride (retargeted)");
    }
    let sole = run("sole rig.glb -o -").json();
    assert_eq!(sole["source"]["retargetedClips"], json!(["stride"]));
    assert_eq!(sole["feet"][0]["error"]["worstClipRetargeted"], true);
    assert_eq!(run("info rig.glb --json").json()["clipFiles"][0]["match"], "retargeted");

    assert_eq!(run("sections rig.glb --influences 1 --json").json()["influenceCostRetargeted"], true);

    run("sections rig.glb -o out.glb");
    assert!(open(folder.read("out.glb")).rig().clips()[0].is_retargeted());
}
