//! `rigscope info`.

use serde_json::json;

use super::Outcome;
use super::arguments::InfoArguments;
use super::output::{Table, say, say_json, warn};
use crate::Result;
use crate::formats::RigFile;
use crate::formats::files::file_name;
use crate::rig::findings::{Finding, findings};
use crate::sole::Subject;
use crate::sole::feet::{Feet, choose_feet};
use crate::text::{counted, grouped};

pub(super) fn run(arguments: &InfoArguments) -> Result<Outcome> {
    let file = arguments.load.open(&arguments.rig)?;
    let (feet, findings) = (choose_feet(file.rig(), &Subject::default())?, findings(file.rig()));
    feet.warnings.iter().for_each(|warning| warn(warning));
    if arguments.json {
        print_json(&file, &feet, &findings)
    } else {
        print_text(&file, &feet, &findings)
    }
    Ok(Outcome::Done)
}

fn print_json(file: &RigFile, feet: &Feet, findings: &[Finding]) {
    let (rig, skeleton) = (file.rig(), &file.rig().skeleton);
    let meshes = rig.meshes.iter().map(|mesh| {
        json!({
            "name": mesh.label, "node": mesh.node, "material": rig.material_name(mesh), "vertices": mesh.drawn_vertices().count(), "triangles": mesh.triangles.len(),
            "skinned": mesh.skinned, "influences": mesh.influences.most_per_vertex(), "morphTargets": mesh.morphs.len(),
        })
    });
    let node = |node: usize| json!({ "node": node, "name": skeleton.nodes[node].name, "parent": skeleton.parent(node).map_or(-1, |parent| parent as i64) });
    let clips = rig.clips.iter().enumerate().map(|(index, clip)| json!({ "index": index, "name": clip.name, "duration": clip.end_seconds(), "channels": clip.channels.len() }));
    let roots = feet.feet.iter().map(|foot| json!({ "name": foot.name, "side": foot.side, "root": skeleton.label(foot.node), "rootNode": foot.node, "foundBy": foot.found_by }));
    say_json(&json!({
        "format": "rigscope.info", "version": 1, "file": file_name(file.path()), "heightMetres": rig.height() * rig.metres_per_unit,
        "meshes": meshes.collect::<Vec<_>>(),
        "bones": skeleton.bones().map(node).collect::<Vec<_>>(),
        "nodes": (0..skeleton.nodes.len()).map(node).collect::<Vec<_>>(),
        "clips": clips.collect::<Vec<_>>(),
        "feet": roots.collect::<Vec<_>>(),
        "findings": findings,
        "warnings": file.typed_warnings().iter().chain(&feet.warnings).map(ToString::to_string).collect::<Vec<_>>(),
    }));
}

fn print_text(file: &RigFile, feet: &Feet, findings: &[Finding]) {
    /// Deeper bones are indented no further.
    const DEEPEST_INDENT: usize = 24;
    let (rig, skeleton) = (file.rig(), &file.rig().skeleton);
    let counts = [(rig.drawn_vertex_count(), "vertex"), (rig.triangle_count(), "triangle")]
        .map(|(count, noun)| counted(count, noun));
    say(&format!(
        "{}: {:.3} m tall, {}",
        file_name(file.path()),
        rig.height() * rig.metres_per_unit,
        counts.join(", ")
    ));
    let mut meshes = Table::new(&["node", "mesh", "vertices", "triangles", "influences", "morphs", "material"]);
    for mesh in &rig.meshes {
        let influences = if mesh.skinned { mesh.influences.most_per_vertex().to_string() } else { "-".into() };
        meshes.row([
            mesh.node.to_string(),
            mesh.label.clone(),
            grouped(mesh.drawn_vertices().count()),
            grouped(mesh.triangles.len()),
            influences,
            mesh.morphs.len().to_string(),
            rig.material_name(mesh).into(),
        ]);
    }
    let mut bones = Table::new(&["node", "bone"]);
    skeleton.bones().for_each(|bone| {
        bones.row([bone.to_string(), " ".repeat(skeleton.depth(bone).min(DEEPEST_INDENT)) + &skeleton.label(bone)])
    });
    let mut clips = Table::new(&["index", "clip", "seconds", "channels"]);
    rig.clips.iter().enumerate().for_each(|(index, clip)| {
        clips.row([
            index.to_string(),
            clip.name.clone(),
            format!("{:.3}", clip.end_seconds()),
            clip.channels.len().to_string(),
        ])
    });
    let mut roots = Table::new(&["node", "foot", "root", "found by"]);
    feet.feet.iter().for_each(|foot| {
        roots.row([foot.node.to_string(), foot.name.clone(), skeleton.label(foot.node), foot.found_by.into()])
    });

    for (count, noun, table) in [
        (rig.meshes.len(), "mesh", meshes),
        (skeleton.bones().count(), "bone", bones),
        (rig.clips.len(), "clip", clips),
        (feet.feet.len(), "foot", roots),
    ] {
        say("");
        say(&counted(count, noun));
        table.print();
    }
    if feet.feet.is_empty() {
        say("Pick one with `rigscope sole --foot NAME=BONE`.");
    }
    say("");
    say(&counted(findings.len(), "finding"));
    findings.iter().for_each(|finding| say(&format!("- {}", finding.message)));
}
