//! `rigscope cloth`.

use super::Outcome;
use super::arguments::ClothArguments;
use super::output::{Table, say, warn};
use crate::cloth::bake::garment::Garment;
use crate::cloth::study::frame::Scales;
use crate::formats::cloth::{ClothSettings, map_binary, map_json, open_garment, sim_obj};
use crate::formats::files;
use crate::text::counted;
use crate::{Error, Progress, Result};

pub(super) fn run(arguments: &ClothArguments) -> Result<Outcome> {
    let file = arguments.rig.as_deref().map(|rig| arguments.load.open(rig)).transpose()?;
    let settings = ClothSettings {
        render: arguments.render.clone(),
        sim: arguments.sim.clone(),
        proxy_vertices: arguments.proxy_vertices,
    };
    let (mut garment, mut sources) = open_garment(file.as_ref(), &settings, &Progress::default())?;
    if file.is_none() {
        let metres_per_unit = arguments.load.settings().size.metres_per_unit(&garment.rig)?;
        std::sync::Arc::make_mut(&mut garment.rig).metres_per_unit = metres_per_unit;
    }
    garment.warnings.iter().for_each(|warning| warn(warning));
    let clip = arguments.clip.as_deref().map(|clip| garment.rig.find_clip(clip)).transpose()?;

    sources.extend(file.iter().flat_map(|file| file.sources()).cloned());
    let targets = || arguments.output.iter().chain(&arguments.proxy_out);
    targets().try_for_each(|target| files::refuse_to_replace(target, &sources))?;
    if arguments.output.is_some() && arguments.output == arguments.proxy_out {
        return Err(Error::setting(
            "the map and the proxy would be written to one file",
            "Give each a name of its own.",
        ));
    }
    if let Some(target) = &arguments.output {
        files::write(
            target,
            &if files::has_extension(target, "bin") { map_binary(&garment) } else { map_json(&garment) },
        )?;
    }
    if let Some(target) = &arguments.proxy_out {
        files::write(target, &sim_obj(&garment))?;
    }

    let (map, error) = (&garment.map, garment.map.rest_error);
    say(&format!(
        "{} on {}; {} unbound",
        counted(map.entries.len(), "render vertex"),
        counted(map.sim_positions.len(), "simulated vertex"),
        error.unbound
    ));
    say(&format!(
        "At rest: {:.5} mm, normals {:.4} degrees, tangents {:.4} degrees",
        error.position * garment.rig.mm_per_unit(),
        error.normal_degrees,
        error.tangent_degrees
    ));
    clip.map(|clip| print_clip_errors(&garment, clip)).transpose()?;
    Ok(Outcome::Done)
}

fn print_clip_errors(garment: &Garment, clip: usize) -> Result<()> {
    let clip = &garment.rig.clips[clip];
    let track = garment.track(Some(clip), None, Scales::ONE, &Progress::default())?;
    let mut table = Table::new(&[
        &format!("skinned through {}", crate::text::printable(&clip.name)),
        "worst",
        "mean",
        "worst at (s)",
        "vertex",
    ]);
    for (measure, name) in ["position (mm)", "normal (degrees)", "tangent (degrees)"].into_iter().enumerate() {
        let Some(worst) = track.iter().max_by(|a, b| a.spreads[measure].worst.total_cmp(&b.spreads[measure].worst))
        else {
            continue;
        };
        let mean = track.iter().map(|point| point.spreads[measure].mean).sum::<f32>() / track.len() as f32;
        let figures = [worst.spreads[measure].worst, mean, worst.seconds].map(|figure| format!("{figure:.3}"));
        table
            .row([name.to_owned()].into_iter().chain(figures).chain([worst.spreads[measure].worst_vertex.to_string()]));
    }
    table.print();
    Ok(())
}
