//! `rigscope pose`.

use super::arguments::PoseArguments;
use super::output::{Table, say};
use super::{Outcome, output};
use crate::Result;
use crate::formats::obj::posed_obj;
use crate::rig::drawn_bounds;
use crate::text::counted;

pub(super) fn run(arguments: &PoseArguments) -> Result<Outcome> {
    let file = arguments.load.open(&arguments.rig)?;
    let rig = file.rig();
    let clip =
        arguments.moment.clip.as_deref().map(|clip| rig.find_clip(clip)).transpose()?.map(|clip| &rig.clips[clip]);
    if clip.is_none() && arguments.moment.time.is_some() {
        output::warn("--time does nothing without --clip; this is the rest pose");
    }
    let pose = rig.pose_or_rest(clip, arguments.moment.time.unwrap_or(0.0));
    if rig.meshes.is_empty() {
        output::warn("the file draws no triangles");
    }
    if let Some(target) = &arguments.output {
        file.export(target, &posed_obj(rig, &pose)?)?;
    }
    say(&format!("{}, {}", counted(rig.drawn_vertex_count(), "vertex"), counted(rig.triangle_count(), "triangle")));
    let bounds = drawn_bounds(&rig.meshes, &pose);
    if !bounds.is_empty() {
        let mut table = Table::new(&["bounds", "x (m)", "y (m)", "z (m)"]);
        for (name, corner) in [("min", bounds.min), ("max", bounds.max)] {
            table.row(
                [name.to_owned()]
                    .into_iter()
                    .chain(corner.to_array().map(|units| format!("{:.4}", units * rig.metres_per_unit))),
            );
        }
        table.print();
    }
    Ok(Outcome::Done)
}
