//! The same skeleton, saved another way, moves exactly as its source does.

use rigscope::rig::ClipMatch;

use super::*;

/// Asserts that the rig draws, with this file's clip, what `truth` draws with its own.
#[track_caller]
fn assert_moves_as(rig: &Glb, clips: &Glb, truth: &Glb) {
    let file = try_with_clips(rig, clips).unwrap();
    assert_eq!(file.added_clips()[0].kind(), ClipMatch::SameSkeleton);
    assert!(!file.rig().clips()[0].is_retargeted());
    for seconds in [0.0, 0.4, 1.0] {
        assert_points(&in_clip(&file, 0, seconds), &in_clip(&open(truth.bytes()), 0, seconds));
    }
}

/// The tall humanoid, and the same with its trunk level, which is none.
fn humanoid_and_beast() -> [Figure; 2] {
    [TALL.figure(), TALL.with_level_trunk()]
}

#[test]
fn any_prefix_case_and_spelling_of_the_side() {
    let spellings: [fn(usize, &str) -> String; 8] = [
        |_, name| format!("mixamorig1:{name}"),
        |_, name| format!("mixamorig_{name}"),
        |_, name| format!("mixamorig{name}"),
        |_, name| name.to_uppercase(),
        |_, name| name.replace(".L", "_l").replace(".R", "_r"),
        |_, name| name.replace('.', "").to_lowercase(),
        |index, name| format!("{name}_0{index}"),
        |_, name| match name.split_once('.') {
            Some((part, "L")) => format!("Left{part}"),
            Some((part, _)) => format!("Right{part}"),
            None => name.to_owned(),
        },
    ];
    for figure in humanoid_and_beast() {
        for spelling in spellings {
            assert_moves_as(&figure.glb(), &with_names(PLAINLY.file(&figure), spelling), &Saving::with_skin(&figure));
        }
    }
}

#[test]
fn other_units_other_axes_or_another_rest_pose() {
    for figure in humanoid_and_beast() {
        for saving in [
            Saving { units_per_metre: 100.0, ..PLAINLY },
            Saving { axes: any_axes, units_per_metre: 100.0, ..PLAINLY },
            Saving { axes: |node| Quat::from_rotation_y(node as f32), ..PLAINLY },
            Saving { rests_in_stride: true, units_per_metre: 100.0, ..PLAINLY },
        ] {
            assert_moves_as(&figure.glb(), &saving.file(&figure), &Saving::with_skin(&figure));
        }
    }
}

#[test]
fn an_armature_that_is_keyed_into_other_units_does_not_resize_the_rig() {
    let figure = TALL.figure();
    for rest_scale in [1.0, 100.0] {
        let mut clips = PLAINLY.file(&figure);
        let armature =
            clips.push("nodes", json!({ "name": "Armature", "children": [ROOT], "scale": Vec3::splat(rest_scale) }));
        let sampler = json!({ "input": clips.floats(&[[0.0]]), "output": clips.floats(&[[100.0; 3]]) });
        let animation = &mut clips.json["animations"][0];
        let channel = json!({ "sampler": 2 * figure.bones.len(), "target": { "node": armature, "path": "scale" } });
        animation["samplers"].as_array_mut().unwrap().push(sampler);
        animation["channels"].as_array_mut().unwrap().push(channel);

        assert_moves_as(&figure.glb(), &clips, &Saving::with_skin(&figure));
    }
}

#[test]
fn a_clip_of_rotations_leaves_the_rigs_own_lengths_alone() {
    let kick = [Quat::IDENTITY, Quat::from_rotation_x(-1.0)].map(|rotation| rotation.to_array());
    let other_legs = Build { thigh: 0.3, shin: 0.5, ..TALL }.figure();
    let [mut clips, mut truth] = [other_legs.glb(), TALL.figure().glb()];
    for glb in [&mut clips, &mut truth] {
        animate(glb, "Kick", other_legs.node("thigh.L"), "rotation", &kick);
    }

    let file = try_with_clips(&TALL.figure().glb(), &clips).unwrap();

    assert_points(&in_clip(&file, 0, 0.5), &in_clip(&open(truth.bytes()), 0, 0.5));
}

#[test]
fn clothes_on_a_second_copy_of_the_skeleton_move_too() {
    let mut dressed = TALL.figure();
    let bone_count = dressed.bones.len();
    let shoe = dressed.bone("foot.L").cuboid;
    for index in 0..bone_count {
        let mut copy = dressed.bones[index].clone();
        copy.parent = copy.parent.map(|parent| parent + bone_count);
        copy.cuboid = shoe.filter(|_| copy.name == "foot.L");
        dressed.bones.push(copy);
    }

    let file = try_with_clips(&dressed.glb(), &PLAINLY.file(&TALL.figure())).unwrap();

    let joints = joints(&file, 0, 1.0);
    let toe = dressed.node("toe.L");
    assert!(joints[toe].distance(dressed.bones[toe].head) > 0.3);
    assert_points(&[joints[toe + bone_count]], &[joints[toe]]);
}

#[test]
fn a_vrm_animation_plays_through_the_humanoid_map() {
    let figure = TALL.figure();
    let mut bones = json!({});
    let trunk = [("hips", "hips"), ("spine", "spine0"), ("head", "head")];
    for (role, name) in trunk {
        bones[role] = json!({ "node": figure.node(name) });
    }
    let roles = ["UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand"];
    for (role, name) in roles.into_iter().zip(LIMB_BONES) {
        bones[format!("left{role}")] = json!({ "node": figure.node(&format!("{name}.L")) });
        bones[format!("right{role}")] = json!({ "node": figure.node(&format!("{name}.R")) });
    }
    let humanoid = json!({ "humanoid": { "humanBones": bones } });
    let mut avatar = nameless(figure.glb());
    avatar.json["extensions"] = json!({ "VRMC_vrm": humanoid });
    let mut animation = with_names(PLAINLY.file(&figure), |index, _| format!("n{}", 99 - index));
    animation.json["extensions"] = json!({ "VRMC_vrm_animation": humanoid });

    assert_moves_as(&avatar, &animation, &Saving::with_skin(&figure));
}

#[test]
fn cameras_and_lights_are_not_unmatched_bones() {
    let figure = TALL.figure();
    let mut clips = PLAINLY.file(&figure);
    clips.json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }]);
    let light = json!({ "name": "Sun", "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    for node in [json!({ "name": "Camera", "camera": 0 }), light, json!({ "name": "tail" })] {
        let node = clips.push("nodes", node);
        animate(&mut clips, "Drift", node, "translation", &[[0.0; 3], [1.0; 3]]);
    }

    let file = try_with_clips(&figure.glb(), &clips).unwrap();

    assert_eq!(file.added_clips()[0].unmatched(), ["tail"]);
    assert_eq!(file.rig().clips().len(), 1);
    assert_says(file.warnings().join("\n"), "move none of the rig's skin were left out: Drift");
}

#[test]
fn a_clip_that_moves_no_skin_or_is_for_another_creature_is_refused() {
    let [humanoid, beast] = humanoid_and_beast();
    let mut with_control = TALL.figure();
    let control = with_control.add_bone("control", ROOT, Vec3::Z);
    let mut of_the_control = with_control.glb();
    animate(&mut of_the_control, "Move", control, "translation", &[[0.0; 3], [1.0; 3]]);
    let of_a_beast = with_names(Saving::with_skin(&beast), |_, name| name.replace('.', "_back."));

    let refusal = |rig: &Figure, clips: &Glb| try_with_clips(&rig.glb(), clips).err().unwrap().to_string();

    assert_says(refusal(&with_control, &of_the_control), "move none of the rig's skin: they animate only control");
    assert_says(refusal(&humanoid, &of_a_beast), "it is not a humanoid");
}
