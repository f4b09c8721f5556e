//! How the flags of `rigscope sole` shape a bake.

use serde_json::{Value, json};

use super::LEFT;
use crate::figure::Figure;
use crate::support::{Folder, SAMPLE, animate, assert_says, open};

/// The left foot that the command exports from `rig.glb` at this scale.
fn exported_foot(folder: &Folder, scale: f32) -> Value {
    folder.run(&format!("sole rig.glb --scale {scale} -o out.json"), 0);
    folder.json("out.json")["feet"][LEFT].take()
}

/// The left foot's errors, as the command reports them for this file.
fn reported_errors(folder: &Folder, file_name: &str) -> Value {
    let printed = folder.run(&format!("sole {file_name} --json"), 0);
    printed.json()["rigs"][0]["feet"][LEFT]["error"].take()
}

#[test]
fn a_scale_changes_the_figures_and_not_the_points() {
    let folder = Folder::with("rig.glb", Figure::soft_ankled().bytes());

    let whole = exported_foot(&folder, 1.0);
    let halved = exported_foot(&folder, 0.5);

    assert_eq!(whole["bones"], halved["bones"]);
    let whole_mm = whole["error"]["skinnedMm"].as_f64().unwrap();
    let halved_mm = halved["error"]["skinnedMm"].as_f64().unwrap();
    assert!((whole_mm / halved_mm - 2.0).abs() < 1e-5);
}

#[test]
fn chosen_meshes_and_clips_shape_the_result_and_are_recorded() {
    let folder = Folder::with("rig.glb", SAMPLE);
    let file = open(SAMPLE);
    let shoe = file.rig().meshes().iter().find(|mesh| mesh.label() == "Shoe.L").unwrap();

    folder.run("sole rig.glb --exclude-mesh Bo* --only-clip W* -o out.json", 0);

    let exported = folder.json("out.json");
    assert_eq!(exported["source"]["excludedMeshes"], json!(["Body"]));
    assert_eq!(exported["source"]["clips"], json!(["Walk"]));
    let foot = &exported["feet"][LEFT];
    assert_eq!(foot["error"]["worstClip"], "Walk");
    assert!(foot["vertexCount"].as_u64().unwrap() <= shoe.vertex_count() as u64);
}

#[test]
fn a_clip_that_holds_still_does_not_hide_the_error_of_a_step() {
    let mut still = Figure::biped().glb();
    animate(&mut still, "Take 001", 0, "translation", &[[0.0; 3]; 2]);
    let folder = Folder::with("moving.glb", SAMPLE);
    folder.write("still.glb", still.bytes());

    assert!(reported_errors(&folder, "still.glb")["heelToToeMm"].is_number());
    assert!(reported_errors(&folder, "moving.glb")["heelToToeMm"].is_null());

    let without_clips = folder.run("sole moving.glb --no-clips --max-error 0.2", 0);
    assert_says(without_clips.err, "only because no clip bends it");
}
