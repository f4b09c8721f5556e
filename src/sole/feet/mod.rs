//! Finds feet: from the VRM map, then names together with geometry, then geometry alone.

mod body;
mod by_geometry;
mod by_name;

use glam::Vec3;

use self::body::Body;
use self::by_name::side_in_name;
use super::{Side, Subject};
use crate::rig::Rig;
use crate::text::listed;
use crate::{Error, Result};

/// A foot of a rig.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FootRoot {
    pub name: String,
    pub side: Side,
    pub node: usize,
    /// How it came to be a foot.
    pub found_by: &'static str,
}

/// A rig's feet, and which way it faces.
pub(crate) struct Feet {
    pub feet: Vec<FootRoot>,
    /// A level world axis.
    pub forward: Vec3,
    pub warnings: Vec<crate::Warning>,
}

/// The feet that are found, changed by those that `subject` names.
pub(crate) fn choose_feet(rig: &Rig, subject: &Subject) -> Result<Feet> {
    let body = Body::new(rig, subject);
    let found = find(&body);
    let picked = subject
        .feet
        .iter()
        .filter(|choice| !choice.bone.is_empty())
        .map(|choice| Ok((choice, rig.skeleton.find(&choice.bone)?)))
        .collect::<Result<Vec<_>>>()?;
    let evidence: Vec<usize> = if found.is_empty() {
        picked.iter().map(|&(_, node)| node).collect()
    } else {
        found.iter().map(|foot| foot.node).collect()
    };
    let forward = body.facing(&evidence);
    let mut feet = if subject.find_feet { name_feet(&body, found, forward) } else { Vec::new() };

    for removed in subject.feet.iter().filter(|choice| choice.bone.is_empty()) {
        let known = || {
            Error::setting(
                format!("there is no foot \"{}\" to remove", removed.name),
                format!("The feet are: {}.", listed(feet.iter().map(|foot| &foot.name))),
            )
        };
        let index = feet.iter().position(|foot| foot.name == removed.name).ok_or_else(known)?;
        feet.remove(index);
    }
    for (index, &(choice, node)) in picked.iter().enumerate() {
        if choice.name.is_empty() || picked[..index].iter().any(|(earlier, _)| earlier.name == choice.name) {
            return Err(Error::setting(
                format!("the foot name \"{}\" is empty or used twice", choice.name),
                "Give each foot a name of its own.",
            ));
        }
        feet.retain(|foot| foot.found_by == PICKED || (foot.name != choice.name && foot.node != node));
        let side = side_in_name(&choice.name).unwrap_or_else(|| body.side_of(node, forward));
        feet.push(FootRoot { name: choice.name.clone(), side, node, found_by: PICKED });
    }
    let warnings = feet.iter().filter_map(|foot| body.stray_sole_warning(foot, &feet)).collect();
    Ok(Feet { feet, forward, warnings })
}

const PICKED: &str = "picked";

struct Found {
    node: usize,
    side: Option<Side>,
    by: &'static str,
}

fn find(body: &Body) -> Vec<Found> {
    let mapped = body.rig.mapped_feet.into_iter().zip([Side::Left, Side::Right]);
    let mapped: Vec<Found> = mapped
        .filter_map(|(node, side)| {
            Some(Found { node: node.filter(|&node| body.count[node] > 0)?, side: Some(side), by: "VRM map" })
        })
        .collect();
    if mapped.len() == 2 && mapped[0].node != mapped[1].node {
        return mapped;
    }
    let named = by_name::named_feet(body);
    let standing = by_geometry::standing_feet(body, &named);
    let tagged = |nodes: Vec<usize>, by| nodes.into_iter().map(move |node| Found { node, side: None, by });
    tagged(named, "name").chain(tagged(standing, "geometry")).collect()
}

/// `left` and `right`; with two a side, `front-left` and so on; with more, `left-1` from the front.
fn name_feet(body: &Body, found: Vec<Found>, forward: Vec3) -> Vec<FootRoot> {
    let root = |found: Found| FootRoot {
        name: String::new(),
        side: found.side.unwrap_or_else(|| body.side_of(found.node, forward)),
        node: found.node,
        found_by: found.by,
    };
    let mut feet: Vec<FootRoot> = found.into_iter().map(root).collect();
    let ahead = |foot: &FootRoot| body.all[foot.node].centre().dot(forward);
    feet.sort_by(|a, b| a.side.cmp(&b.side).then(ahead(b).total_cmp(&ahead(a))));
    for same_side in feet.chunk_by_mut(|a, b| a.side == b.side) {
        let count = same_side.len();
        for (index, foot) in same_side.iter_mut().enumerate() {
            foot.name = match (count, foot.side.name()) {
                (1, side) => side.to_owned(),
                (2, side) => format!("{}-{side}", ["front", "back"][index]),
                (_, side) => format!("{side}-{}", index + 1),
            };
        }
    }
    feet
}
