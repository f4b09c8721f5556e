//! `rigscope cloth`: binds a garment, writes its map, and prints its errors.

use std::path::PathBuf;

use super::Outcome;
use super::arguments::ClothArguments;
use super::destination::{self, deliver, is_standard_output};
use super::output::{say, warn};
use super::progress_bar::with_bar;
use super::table::Table;
use crate::Result;
use crate::cloth::{ClipError, ClothSettings, ClothStudy};
use crate::formats::cloth::{map_binary, map_json, sim_obj};
use crate::formats::files;
use crate::formats::output::{Content, real_path};
use crate::problem::ProgramProblem;
use crate::project::cloth::{self, ClothFromFiles, MeshSource};
use crate::rig::Clip;
use crate::text::{counted, printable};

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

    let ClothFromFiles { study, mesh_files } =
        with_bar("binding", |progress| cloth::study(source, &settings, progress))?;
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
        inputs.extend(file.source_paths().cloned());
    }
    check_outputs(arguments, &inputs)?;
    write_outputs(arguments, &inputs, &study)?;

    print_rest_errors(&study);
    if let Some(clip) = clip {
        print_clip_errors(&study, &study.rig().clips[clip])?;
    }
    Ok(Outcome::Done)
}

/// Fails if either output would be refused, so that neither is written alone.
fn check_outputs(arguments: &ClothArguments, inputs: &[PathBuf]) -> Result<()> {
    if let Some(path) = &arguments.output {
        destination::check(path, Content::Other, inputs)?;
    }
    if let Some(path) = &arguments.proxy_out {
        destination::check(path, Content::Obj, inputs)?;
    }
    refuse_one_file_for_both(arguments)
}

fn refuse_one_file_for_both(arguments: &ClothArguments) -> Result<()> {
    if let (Some(map), Some(proxy)) = (&arguments.output, &arguments.proxy_out)
        && !is_standard_output(map)
        && !is_standard_output(proxy)
        && real_path(map) == real_path(proxy)
    {
        return Err(ProgramProblem::MapAndProxyOneOutput.into());
    }
    Ok(())
}

/// Writes the files that were asked for: the map, as binary for a `.bin` path and otherwise JSON, and the simulated
/// mesh.
fn write_outputs(arguments: &ClothArguments, inputs: &[PathBuf], study: &ClothStudy) -> Result<()> {
    if let Some(path) = &arguments.output {
        let bytes = if files::has_extension(path, "bin") { map_binary(study) } else { map_json(study) };
        deliver(path, Content::Other, inputs, &bytes)?;
    }
    if let Some(path) = &arguments.proxy_out {
        // Only now that the map exists does a file system that ignores case show that two names are one.
        refuse_one_file_for_both(arguments)?;
        deliver(path, Content::Obj, inputs, &sim_obj(study))?;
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
    let errors = with_bar("measuring", |progress| study.clip_errors(clip, progress))?;

    let title = format!("skinned through {}", printable(&clip.label()));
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
