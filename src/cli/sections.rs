//! `rigscope sections`.

use super::Outcome;
use super::arguments::SectionsArguments;
use super::output::{Table, say, say_json, say_raw, warn};
use crate::formats::tables::SectionTable;
use crate::sections::influence_cost::influence_cost;
use crate::sections::{SectionSettings, SectionedSkin};
use crate::text::{counted, grouped, listed, printable};
use crate::{Progress, Result};

pub(super) fn run(arguments: &SectionsArguments) -> Result<Outcome> {
    let file = arguments.load.open(&arguments.rig)?;
    let (rig, progress) = (file.rig(), Progress::default());
    let settings = SectionSettings { palette: arguments.palette, influences: arguments.influences };
    let skin = SectionedSkin::new(rig, &settings, &progress).map_err(|error| error.in_file(file.path()))?;
    if skin.meshes().is_empty() {
        warn("the rig has no skinned mesh, so there is nothing to split");
    }
    let cost = settings.influences.map(|limit| influence_cost(rig, limit, &progress)).transpose()?;
    if cost.is_some() && rig.clips.is_empty() {
        warn("the rig has no clips, so the influence limit's cost is of the rest pose alone; add some with --clips");
    }
    if let Some(target) = &arguments.output {
        let (glb, warnings) = file.sectioned_glb(&skin)?;
        warnings.iter().for_each(|warning| warn(warning));
        file.export(target, &glb)?;
    }

    let mut sections = SectionTable::new(rig, &skin, &settings);
    sections.influence_cost_mm = cost.as_ref().map(|cost| cost.worst.mm);
    if arguments.json {
        say_json(&sections);
    } else if arguments.csv {
        say_raw(
            String::from_utf8_lossy(&sections.to_csv())
                .split('\n')
                .map(printable)
                .collect::<Vec<_>>()
                .join("\n")
                .as_bytes(),
        );
    } else {
        let duplicated = counted(skin.duplicated_vertex_count(), "duplicated vertex");
        say(&format!(
            "{}, at least {} needed; {duplicated}",
            counted(skin.section_count(), "section"),
            skin.least_section_count()
        ));
        if let Some(cost) = cost {
            let when = rig.moment_name(cost.worst.clip, cost.worst.seconds);
            say(&format!(
                "The influence limit changes {}, by at most {:.3} mm, in {when}.",
                counted(cost.changed_vertices, "vertex"),
                cost.worst.mm
            ));
        }
        let mut table = Table::new(&[
            "section",
            "mesh",
            "first vertex",
            "vertices",
            "first index",
            "triangles",
            "bones",
            "palette",
        ]);
        for (number, row) in sections.sections.iter().enumerate() {
            let numbers = [row.vertex_start, row.vertex_count, row.index_start, row.index_count / 3, row.bones.len()]
                .map(grouped);
            table.row([number.to_string(), row.mesh.to_owned()].into_iter().chain(numbers).chain([listed(&row.bones)]));
        }
        table.print();
    }
    Ok(Outcome::Done)
}
