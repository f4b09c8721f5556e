//! `rigscope pose`.

use glam::Vec3;

use super::Outcome;
use super::arguments::PoseArguments;
use super::destination::deliver;
use super::output::{say, warn};
use super::table::Table;
use crate::Result;
use crate::formats::obj::posed_obj;
use crate::formats::output::Content;
use crate::rig::{Pose, Rig, drawn_bounds};
use crate::text::counted;
use crate::warning::RigWarning;

/// Poses the rig at a clip's time or at rest, prints its counts and bounds, and writes it as OBJ if there is an output.
pub(super) fn run(arguments: &PoseArguments) -> Result<Outcome> {
    let file = arguments.load.open(&arguments.rig)?;
    let rig = file.rig();

    let pose = match &arguments.frame.clip {
        Some(name_or_index) => {
            let clip = &rig.clips[rig.find_clip(name_or_index)?];
            rig.pose(clip, arguments.frame.time.unwrap_or(0.0))
        }
        None => rig.rest_pose(),
    };
    if rig.meshes.is_empty() {
        warn(RigWarning::NothingDrawn);
    }

    if let Some(target) = &arguments.output {
        deliver(target, Content::Obj, file.source_paths(), &posed_obj(rig, &pose)?)?;
    }

    say(&format!("{}, {}", counted(rig.drawn_vertex_count(), "vertex"), counted(rig.triangle_count(), "triangle")));
    print_bounds(rig, &pose);
    Ok(Outcome::Done)
}

/// Prints the corners of the box around the posed meshes, in metres. Prints nothing if no vertex is drawn.
fn print_bounds(rig: &Rig, pose: &Pose) {
    let bounds = drawn_bounds(&rig.meshes, pose);
    if bounds.is_empty() {
        return;
    }

    let mut table = Table::new(&["bounds", "x (m)", "y (m)", "z (m)"]);
    table.row(corner_row("min", bounds.min * rig.metres_per_unit));
    table.row(corner_row("max", bounds.max * rig.metres_per_unit));
    table.print();
}

fn corner_row(name: &str, metres: Vec3) -> [String; 4] {
    [name.to_owned(), format!("{:.4}", metres.x), format!("{:.4}", metres.y), format!("{:.4}", metres.z)]
}
