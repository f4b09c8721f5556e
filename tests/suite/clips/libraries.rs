//! Folders of clips, clips' names, and bone maps.

use super::*;

/// The short humanoid as `rig.glb`, and the tall one's stride as `stride.glb`.
fn with_stride() -> Folder {
    let folder = Folder::with("rig.glb", SHORT.figure().glb().bytes());
    folder.write("stride.glb", PLAINLY.file(&TALL.figure()).bytes());
    folder
}

fn clip_names(printed: &Printed) -> Vec<String> {
    let info = printed.json();
    info["clips"].as_array().unwrap().iter().map(|clip| clip["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_folder_gives_its_clips_in_order_and_passes_over_what_it_cannot_use() {
    let folder = with_stride();
    folder.write("run/fast.GLB", folder.read("stride.glb"));
    folder.write("broken.fbx", "not a file of clips");
    folder.write("notes.txt", "");

    let printed = folder.run("info rig.glb --clips . --json", 0);

    assert_eq!(clip_names(&printed), ["run/fast", "stride"]);
    assert_says(&printed.err, "passed over");
    assert_says(&printed.err, "broken.fbx");
    assert!(!printed.err.contains("rig.glb"));
}

#[test]
fn a_folder_with_nothing_to_use_is_refused() {
    let folder = with_stride();
    folder.write("empty/notes.txt", "");
    folder.write("still/other.glb", folder.read("rig.glb"));

    assert_says(folder.run("info rig.glb --clips empty", 1).err, "the folder has no");
    assert_says(folder.run("info rig.glb --clips still", 1).err, "other.glb: the file has no clips");
}

#[test]
fn a_clip_is_named_without_its_file_where_that_is_clear() {
    let folder = with_stride();
    for (file, clip) in [("a", "Hop"), ("b", "Skip")] {
        let mut clips = PLAINLY.file(&TALL.figure());
        animate(&mut clips, clip, ROOT, "translation", &[[0.0; 3], [1.0; 3]]);
        folder.write(&format!("moves/{file}.glb"), clips.bytes());
    }
    let pose = |clip: &str, status: i32| {
        folder.run(&format!("pose rig.glb --clips moves --time 1 -o - --clip {clip}"), status)
    };

    assert_eq!(pose("Hop", 0).out, pose("a/Hop", 0).out);
    assert_says(pose("Stride", 1).err, "Give one of a/Stride, b/Stride");
    assert_eq!(
        folder.run("sole rig.glb --clips moves --only-clip Sk* -o -", 0).json()["source"]["clips"],
        json!(["b/Skip"])
    );
}

#[test]
fn a_folder_bake_skips_files_of_clips_alone() {
    let folder = with_stride();
    for flags in ["", " --clips stride.glb"] {
        let printed = folder.run(&format!("sole . --json{flags}"), 0);
        assert_says(&printed.err, "stride.glb: skipped");
        assert_eq!(printed.json()["rigs"][0]["feet"].as_array().unwrap().len(), 2);
        assert_eq!(printed.json()["rigs"][1]["skipped"], true);
    }
    folder.run("sole stride.glb", 1);
}

/// The fixture holds the left forearm still, and moves the left upper arm by the source's right one.
#[test]
fn a_bone_map_overrides_the_pairs_however_it_is_saved() {
    let folder = with_stride();
    let text = text_fixture("bone-map-v1.json");
    let by_flags = "--map-bone forearm.L= --map-bone upperarm.L=upperarm.R";
    let posed = |flags: &str| {
        folder.run(format!("pose rig.glb --clips stride.glb --clip 0 --time 1 -o - {flags}").trim(), 0).out
    };

    for bytes in
        [text.clone().into_bytes(), utf16(&text), format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()]
    {
        folder.write("map.json", bytes);
        assert_eq!(posed("--bone-map map.json"), posed(by_flags));
    }
    assert_ne!(posed(by_flags), posed(""));

    let info = folder.run("info rig.glb --clips stride.glb --bone-map map.json --json", 0).json();
    let rows = info["clipFiles"][0]["bones"].as_array().unwrap();
    assert!(rows.contains(&json!({ "rig": "forearm.L", "clip": "" })));
    assert!(rows.contains(&json!({ "rig": "upperarm.L", "clip": "upperarm.R" })));
}

#[test]
fn a_bone_map_makes_a_humanoid_of_a_rig_that_is_not_seen_as_one() {
    let folder = with_stride();
    let stooped = SHORT.with_level_trunk();
    folder.write("stooped.glb", with_names(stooped.glb(), |node, _| format!("j{node}")).bytes());
    let rows =
        stooped.bones.iter().enumerate().map(|(node, bone)| json!({ "rig": format!("j{node}"), "clip": bone.name }));
    let map = json!({ "format": "rigscope.bone-map", "version": 1, "bones": rows.collect::<Vec<_>>() });
    folder.write("map.json", map.to_string());

    folder.run("pose stooped.glb --clips stride.glb --clip 0", 1);
    let posed = folder.run("pose stooped.glb --clips stride.glb --clip 0 --time 1 --bone-map map.json -o -", 0);

    assert_says(posed.err, "retargeted");
    assert!(lowest_y(&obj_vertices(&posed.out)).abs() < 0.001);
}

#[test]
fn a_bad_bone_map_is_refused_by_its_cause() {
    let folder = with_stride();
    let good = text_fixture("bone-map-v1.json");
    for (map, cause) in [
        (good.replace("forearm.L", "wing"), "there is no bone \"wing\""),
        (good.replace("upperarm.R", "fin"), "no file of clips has: fin"),
        (good.replace("forearm.L", "upperarm.L"), "two different clip bones"),
        (good.replace("\"version\": 1", "\"version\": 2"), "version 2"),
        (good.replace("bone-map", "sole"), "its format is \"rigscope.sole\""),
        (good.replace("\"clip\"", "\"clips\""), "missing field `clip`"),
    ] {
        folder.write("map.json", map);
        let printed = folder.run("info rig.glb --clips stride.glb --bone-map map.json", 1);
        assert_says(&printed.err, "map.json: ");
        assert_says(&printed.err, cause);
    }
}
