//! What a pipeline relies on: exit statuses, files that are never lost, and names that stay text.

use std::process::Command;

use serde_json::{Value, json};

use crate::figure::Figure;
use crate::glb::Glb;
use crate::support::*;

/// Every command that writes a file, up to the file's name.
const EXPORTS: [&str; 7] = [
    "pose rig.glb --clip Tip --time 0.5 -o",
    "sole rig.glb -o",
    "sole rig.glb --method certified -o",
    "sole rig.glb --method fitted -o",
    "sections rig.glb --palette 3 -o",
    "cloth rig.glb --render skin -o",
    "cloth rig.glb --render skin --proxy-out",
];

fn with_rig() -> Folder {
    Folder::with("rig.glb", Figure::soft_ankled().bytes())
}

/// The sorted names of the entries in a subfolder.
fn names_in(folder: &Folder, inside: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(inside)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_exit_status_tells_failure_from_wrong_usage_and_too_much_error() {
    let folder = with_rig();
    for (arguments, status, words) in [
        ("sole absent.glb", 1, "absent.glb: the file is missing"),
        ("pose rig.glb --clip Dance", 1, "The clips are: Tip"),
        ("sole rig.glb --only-clip Dance", 1, "The clips are: Tip"),
        ("cloth rig.glb --render Cape", 1, "The meshes are: skin"),
        ("sole rig.glb --directions 5", 2, "from 6 to 16384"),
        ("sole rig.glb --min-weight nan", 2, "from 0 to 1"),
        ("sole rig.glb --foot left", 2, "NAME=BONE"),
        ("sections rig.glb --influences 9", 2, "from 1 to 8"),
        ("info rig.glb --scale 2 --height 2", 2, "--height"),
        ("sole rig.glb --max-error 1", 3, "--method fitted"),
    ] {
        assert_says(folder.run(arguments, status).err, words);
    }
    assert_says(folder.run("sole rig.glb --max-error 1 --method fitted", 0).out, "not proven");
    assert_eq!(names_in(&folder, ""), ["rig.glb"]);
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::with("rig.glb", SAMPLE);
    let fitted = "sole --method fitted --only-clip Walk --tolerance 4 --foot left=Foot.L";
    let exported = |export: &str, thread_count: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rigscope"));
        command.args(export.split(' ')).args(["rig.glb", "-o", "out"]).current_dir(folder.path(""));
        command.env("RAYON_NUM_THREADS", thread_count);
        Folder::finish(command, 0);
        let bytes = folder.read("out");
        std::fs::remove_file(folder.path("out")).unwrap();
        bytes
    };

    for export in [fitted, "sole --method certified", "sections --palette 9", "cloth --render Skirt"] {
        assert!(exported(export, "1") == exported(export, "3"), "{export}");
    }
}

#[test]
fn no_export_replaces_its_source() {
    let folder = with_rig();
    for export in EXPORTS {
        assert_says(folder.run(&format!("{export} ./rig.glb"), 1).err, "would replace");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("rig.glb", folder.path("link")).unwrap();
        assert_says(folder.run("sections rig.glb -o link", 1).err, "would replace");
    }

    let glb = Figure::soft_ankled();
    folder.write("rig.gltf", gltf_text(&glb, "side.bin"));
    folder.write("side.bin", &glb.binary);
    assert_says(folder.run("pose rig.gltf -o side.bin", 1).err, "would replace");
    assert_says(folder.run("pose rig.gltf --clips rig.glb -o rig.glb", 1).err, "would replace");

    assert!(folder.read("rig.glb") == glb.bytes());
    assert!(folder.read("side.bin") == glb.binary);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_part_way_leaves_the_earlier_file_and_no_draft() {
    let folder = with_rig();
    folder.write("out", "earlier");
    for export in EXPORTS {
        // A file size limit of one block stands in for a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {export} out");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_rigscope")]).current_dir(folder.path(""));
        assert_says(Folder::finish(command, 1).err, "out: the file cannot be written");
        assert_eq!(folder.text("out"), "earlier");
        assert_eq!(names_in(&folder, ""), ["out", "rig.glb"]);
    }
}

#[test]
fn a_batch_carries_on_past_a_bad_file_and_keeps_namesakes_apart() {
    let folder = Folder::new();
    let rig = Figure::biped().glb().bytes();
    for name in ["in/hero.glb", "in/hero.vrm", "in/more/hero.GLB", "other/hero.glb"] {
        folder.write(name, &rig);
    }
    folder.write("in/bad.glb", &rig[..100]);
    folder.write("in/notes.txt", "not a rig");

    let printed = folder.run("sole in other/hero.glb in/hero.glb -o out --json", 1);

    assert_says(&printed.err, "bad.glb: the file is cut short");
    let report = printed.json();
    let failed: Vec<bool> = report["rigs"].as_array().unwrap().iter().map(|rig| rig["error"].is_string()).collect();
    assert_eq!(failed, [true, false, false, false, false]);
    assert_eq!(names_in(&folder, "out"), ["hero-2.sole.json", "hero-3.sole.json", "hero.sole.json", "more"]);
    assert_eq!(folder.json("out/hero-2.sole.json")["source"]["file"], "hero.vrm");
    assert_eq!(folder.json("out/more/hero.sole.json")["source"]["file"], "hero.GLB");
    assert_says(folder.run("sole in -o one.json", 1).err, "cannot be written to one file");
}

/// A name that is a formula to a spreadsheet, a vertex to OBJ, an order to a terminal, and a path.
const ODD_NAME: &str = "=1+1,\"左足\"\nv 9 9 9\r\u{1b}[2J\u{9b}\u{202e}/%\\";

/// A rig whose left foot, mesh and clip are all called [`ODD_NAME`].
fn oddly_named_rig() -> Glb {
    let mut glb = Figure::soft_ankled();
    let foot = Figure::biped().node("foot.L");
    let mesh_node = glb.json["nodes"].as_array().unwrap().len() - 1;
    glb.json["nodes"][foot]["name"] = ODD_NAME.into();
    glb.json["nodes"][mesh_node]["name"] = ODD_NAME.into();
    glb.json["animations"][0]["name"] = ODD_NAME.into();
    glb
}

/// Runs a command, and checks that the odd name neither steers the terminal nor starts a line.
#[track_caller]
fn run_printing_plain_text(folder: &Folder, arguments: &str, status: i32) -> Printed {
    let printed = folder.run(arguments, status);
    for text in [&printed.out, &printed.err] {
        assert!(!text.contains(['\r', '\u{1b}', '\u{9b}', '\u{202e}']), "{arguments}: {text:?}");
        // A quoted CSV cell may hold a line end.
        assert!(arguments.contains("--csv") || !text.contains("\nv 9"), "{arguments}: {text:?}");
    }
    printed
}

#[test]
fn odd_names_stay_text_in_the_terminal() {
    let folder = Folder::with("rig.glb", oddly_named_rig().bytes());
    for arguments in ["info rig.glb", "sole rig.glb", "sections rig.glb", "cloth rig.glb --render * --clip 0"] {
        assert_says(run_printing_plain_text(&folder, arguments, 0).out, "左足");
    }
    assert_says(run_printing_plain_text(&folder, "pose rig.glb --clip none", 1).err, "左足");
}

#[test]
fn odd_names_stay_text_in_json() {
    let folder = Folder::with("rig.glb", oddly_named_rig().bytes());
    let foot = Figure::biped().node("foot.L");

    let info = run_printing_plain_text(&folder, "info rig.glb --json", 0).json();
    assert_eq!(info["nodes"][foot]["name"], ODD_NAME);

    let table = run_printing_plain_text(&folder, "sections rig.glb --json", 0).json();
    assert_eq!(table["sections"][0]["mesh"], ODD_NAME);

    run_printing_plain_text(&folder, "sole rig.glb -o sole.json", 0);
    let path = format!("root/hips/thigh.L/shin.L/{}", ODD_NAME.replace("/%", "%2F%25"));
    assert_eq!(folder.json("sole.json")["feet"][0]["bones"][0]["path"], path);
}

#[test]
fn odd_names_stay_text_in_csv() {
    let folder = Folder::with("rig.glb", oddly_named_rig().bytes());

    let table = run_printing_plain_text(&folder, "sections rig.glb --csv", 0).out;

    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 1);
    assert_eq!(rows[0].iter().filter(|cell| cell.starts_with("'=1+1,\"左足\"")).count(), 2);
}

#[test]
fn odd_names_stay_text_in_obj() {
    let rig = oddly_named_rig().bytes();
    let folder = Folder::with("rig.glb", &rig);

    run_printing_plain_text(&folder, "pose rig.glb -o out.obj", 0);

    assert_points(&at_rest(&open(folder.read("out.obj"))), &at_rest(&open(rig)));
}

#[test]
fn the_sample_can_be_written_and_baked_with_no_other_file() {
    let folder = Folder::new();
    folder.run("sample -o mannequin.glb", 0);
    assert!(folder.read("mannequin.glb") == SAMPLE);
    folder.run("sole mannequin.glb -o sole.json", 0);
    assert_eq!(folder.json("sole.json")["feet"][1]["root"], "Foot.R");
}

/// The kind, nodes and vertices of each finding that `info` lists.
fn findings_of(glb: &Glb) -> Vec<Value> {
    let info = Folder::with("rig.glb", glb.bytes()).run("info rig.glb --json", 0).json();
    let findings = info["findings"].as_array().unwrap();
    findings.iter().map(|finding| json!([finding["kind"], finding["nodes"], finding["vertices"]])).collect()
}

#[test]
fn info_names_the_nodes_and_vertices_of_each_finding() {
    let sound = skinned_triangle(&[(json!({ "name": "a" }), 1.0)]);
    assert!(findings_of(&sound).is_empty());

    let faulty = skinned_triangle(&[
        (json!({ "name": "twin", "scale": [1, 90, 1] }), 0.25),
        (json!({ "name": "twin", "scale": [-1, 1, 1] }), 0.25),
        (json!({ "name": "idle" }), 0.0),
    ]);
    let expected = [
        json!(["weightSum", [], [0, 1, 2]]),
        json!(["unusedBones", [3], []]),
        json!(["duplicateNames", [1, 2], []]),
        json!(["nonUniformScale", [1], []]),
        json!(["mirroredScale", [2], []]),
        json!(["units", [], []]),
    ];
    assert_eq!(findings_of(&faulty), expected);
}
