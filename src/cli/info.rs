//! `rigscope info`.

use super::Outcome;
use super::arguments::InfoArguments;
use super::output::{say, say_json, warn};
use super::table::Table;
use crate::Result;
use crate::formats::files::file_name;
use crate::formats::{RigFile, RigInfo};
use crate::rig::{Finding, Mesh, Rig, Skeleton, findings};
use crate::sole::Subject;
use crate::sole::feet::{Feet, choose_feet};
use crate::text::{counted, grouped, listed};

/// A bone is indented by one space for each level of its depth, up to this many.
const DEEPEST_INDENT: usize = 24;

/// Prints the rig's size, meshes, bones, clips, feet and findings, as tables or as JSON.
pub(super) fn run(arguments: &InfoArguments) -> Result<Outcome> {
    let file = arguments.load.open(&arguments.rig)?;
    let feet = choose_feet(file.rig(), &Subject::default())?;
    let findings = findings(file.rig());

    for warning in &feet.warnings {
        warn(warning);
    }
    if arguments.json {
        say_json(&RigInfo::new(&file, &feet, &findings));
    } else {
        print_size(&file);
        print_meshes(file.rig(), &file.rig().meshes, "mesh");
        if !file.rig().hidden_meshes.is_empty() {
            print_meshes(file.rig(), &file.rig().hidden_meshes, "hidden mesh");
            say("No figure counts these. Switch one on with --show-mesh NAME, or choose a level with --lod N.");
        }
        print_bones(&file.rig().skeleton);
        print_clips(file.rig());
        print_clip_files(&file);
        print_feet(&file.rig().skeleton, &feet);
        print_findings(&findings);
    }
    Ok(Outcome::Done)
}

/// Prints one line with the file's name, the rig's height, and its vertex and triangle counts.
fn print_size(file: &RigFile) {
    let rig = file.rig();
    let name = file_name(file.path());
    let vertices = counted(rig.drawn_vertex_count(), "vertex");
    let triangles = counted(rig.triangle_count(), "triangle");
    say(&format!("{name}: {:.3} m tall, {vertices}, {triangles}", rig.height_metres()));
}

/// Prints a blank line, and then a count such as "3 meshes".
fn print_heading(count: usize, noun: &str) {
    say("");
    say(&counted(count, noun));
}

fn print_meshes(rig: &Rig, meshes: &[Mesh], noun: &str) {
    print_heading(meshes.len(), noun);
    let mut table = Table::new(&["node", "mesh", "vertices", "triangles", "influences", "morphs", "material"]);
    for mesh in meshes {
        let influences = if mesh.skinned { mesh.influences.most_per_vertex().to_string() } else { "-".to_owned() };
        table.row([
            mesh.node.to_string(),
            mesh.label.clone(),
            grouped(mesh.drawn_vertices().count()),
            grouped(mesh.triangles.len()),
            influences,
            mesh.morphs.len().to_string(),
            rig.material_name(mesh).to_owned(),
        ]);
    }
    table.print();
}

fn print_bones(skeleton: &Skeleton) {
    print_heading(skeleton.bones().count(), "bone");
    let mut table = Table::new(&["node", "bone"]);
    for bone in skeleton.bones() {
        let indent = " ".repeat(skeleton.depth(bone).min(DEEPEST_INDENT));
        table.row([bone.to_string(), indent + &skeleton.label(bone)]);
    }
    table.print();
}

fn print_clips(rig: &Rig) {
    print_heading(rig.clips.len(), "clip");
    let mut table = Table::new(&["index", "clip", "start (s)", "end (s)", "channels"]);
    for (index, clip) in rig.clips.iter().enumerate() {
        let start = format!("{:.3}", clip.start_seconds());
        let end = format!("{:.3}", clip.end_seconds());
        table.row([index.to_string(), clip.label(), start, end, clip.channels.len().to_string()]);
    }
    table.print();
}

fn print_clip_files(file: &RigFile) {
    if file.added_clips().is_empty() {
        return;
    }
    print_heading(file.added_clips().len(), "clip source");
    let mut table = Table::new(&["from", "result", "bones whose motion is lost"]);
    for added in file.added_clips() {
        table.row([added.name().to_owned(), added.summary(file.rig()), listed(added.unmatched())]);
    }
    table.print();
}

fn print_feet(skeleton: &Skeleton, feet: &Feet) {
    print_heading(feet.feet.len(), "foot");
    let mut table = Table::new(&["node", "foot", "root", "found by"]);
    for foot in &feet.feet {
        table.row([
            foot.node.to_string(),
            foot.name.clone(),
            skeleton.label(foot.node),
            foot.found_by.name().to_owned(),
        ]);
    }
    table.print();

    if feet.feet.is_empty() {
        say("Pick one with `rigscope sole --foot NAME=BONE`.");
    }
}

fn print_findings(findings: &[Finding]) {
    print_heading(findings.len(), "finding");
    for finding in findings {
        say(&format!("- {}", finding.message));
    }
}
