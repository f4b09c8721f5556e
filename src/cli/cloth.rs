//! `rigscope cloth`: binds a garment, writes its map, and prints its errors.

use std::path::PathBuf;

use super::Outcome;
use super::arguments::ClothArguments;
use super::output::{say, warn};
use super::table::Table;
use crate::cloth::{ClipError, ClothSettings, ClothStudy};
use crate::formats::cloth::{map_binary, map_json, sim_obj};
use crate::formats::files;
use crate::problem::ProgramProblem;
use crate::project::cloth::{self, ClothFromFiles, MeshSource};
use crate::rig::Clip;
use crate::text::{counted, printable};
use crate::{Progress, Result};

pub(super) fn run(arguments: &ClothArguments) -> Result<Outcome> {
    let rig_file = match &arguments.rig {
        Some(path) => Some(arguments.load.open(path)?),
        None => None,
    };
    let source = match &rig_file {
        Some(file) => MeshSource::RigOrFiles(file),
        None => MeshSource::Files(arguments.load.settings().size),
    };
    let settings = ClothSettings {
        render: arguments.render.clone(),
        sim: arguments.sim.clone(),
        proxy_vertices: arguments.proxy_vertices,
    };

    let ClothFromFiles { study, mesh_files } = cloth::study(source, &settings, &Progress::default())?;
    for warning in study.warnings() {
        warn(warning);
    }

    // A wrong clip is refused before anything is written.
    let clip = match &arguments.clip {
        Some(name) => Some(study.rig().find_clip(name)?),
        None => None,
    };

    let mut inputs = mesh_files;
    if let Some(file) = &rig_file {
        inputs.extend_from_slice(file.sources());
    }
    check_outputs(arguments, &inputs)?;
    write_outputs(arguments, &study)?;

    print_rest_errors(&study);
    if let Some(clip) = clip {
        print_clip_errors(&study, &study.rig().clips[clip])?;
    }
    Ok(Outcome::Done)
}

/// Fails if an output would replace an input, or the other output.
fn check_outputs(arguments: &ClothArguments, inputs: &[PathBuf]) -> Result<()> {
    if let Some(path) = &arguments.output {
        files::refuse_to_replace(path, inputs)?;
    }
    if let Some(path) = &arguments.proxy_out {
        files::refuse_to_replace(path, inputs)?;
    }
    if arguments.output.is_some() && arguments.output == arguments.proxy_out {
        return Err(ProgramProblem::MapAndProxyOneOutput.into());
    }
    Ok(())
}

/// Writes the files that were asked for: the map, as binary for a `.bin` path and otherwise JSON, and the simulated
/// mesh.
fn write_outputs(arguments: &ClothArguments, study: &ClothStudy) -> Result<()> {
    if let Some(path) = &arguments.output {
        let bytes = if files::has_extension(path, "bin") { map_binary(study) } else { map_json(study) };
        files::write(path, &bytes)?;
    }
    if let Some(path) = &arguments.proxy_out {
        files::write(path, &sim_obj(study))?;
    }
    Ok(())
}

fn print_rest_errors(study: &ClothStudy) {
    let render_vertices = counted(study.map().entries().len(), "render vertex");
    let sim_vertices = counted(study.sim_positions().len(), "simulated vertex");
    say(&format!("{render_vertices} on {sim_vertices}; {} unbound", study.unbound_count()));

    let errors = study.rest_errors();
    say(&format!(
        "At rest: {:.5} mm, normals {:.4} degrees, tangents {:.4} degrees",
        errors.position_mm, errors.normal_degrees, errors.tangent_degrees
    ));
}

fn print_clip_errors(study: &ClothStudy, clip: &Clip) -> Result<()> {
    let errors = study.clip_errors(clip, &Progress::default())?;

    let title = format!("skinned through {}", printable(clip.name()));
    let mut table = Table::new(&[&title, "worst", "mean", "worst at (s)", "vertex"]);
    table.row(error_row("position (mm)", errors.position_mm));
    table.row(error_row("normal (degrees)", errors.normal_degrees));
    table.row(error_row("tangent (degrees)", errors.tangent_degrees));
    table.print();
    Ok(())
}

fn error_row(measure: &str, error: ClipError) -> Vec<String> {
    vec![
        measure.to_owned(),
        format!("{:.3}", error.worst),
        format!("{:.3}", error.mean),
        format!("{:.3}", error.worst_seconds),
        error.worst_vertex.to_string(),
    ]
}
