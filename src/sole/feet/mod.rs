//! Chooses a rig's feet: those that are found, with a person's additions and removals.
//!
//! A foot is a root node and everything under it, with any branches: parts of it that hang elsewhere in the tree. The
//! facing, or `forward`, is the level world axis that the rig faces along.

mod body;
mod branches;
mod by_geometry;
mod by_name;
mod doubts;
mod raised;
mod search;

use glam::{Quat, Vec3};

use self::body::Body;
use self::doubts::Verdict;
use self::search::{Candidate, find_candidates};
use super::{Side, Subject};
use crate::problem::SoleProblem;
use crate::rig::names::{NamedSide, side_in_name};
use crate::rig::{Pose, Rig, Skeleton};
use crate::warning::{FootDoubt, SoleWarning};
use crate::{Result, Warning};

/// How a node came to be a foot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FoundBy {
    VrmMap,
    Name,
    Geometry,
    /// A person chose it.
    Picked,
}

impl FoundBy {
    /// The word that `info` uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::VrmMap => "VRM map",
            Self::Name => "name",
            Self::Geometry => "geometry",
            Self::Picked => "picked",
        }
    }
}

/// A foot of a rig.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FootRoot {
    pub name: String,
    pub side: Side,
    pub node: usize,
    /// The top bones of the foot's parts that are not under `node`.
    pub branches: Vec<usize>,
    pub found_by: FoundBy,
}

impl FootRoot {
    /// The root, and then the top of each branch.
    pub fn tops(&self) -> impl Iterator<Item = usize> + '_ {
        std::iter::once(self.node).chain(self.branches.iter().copied())
    }

    /// Whether a node is part of the foot.
    pub fn contains(&self, skeleton: &Skeleton, node: usize) -> bool {
        self.tops().any(|top| skeleton.contains(top, node))
    }

    /// Turns the whole foot about its root, by a world-space rotation.
    pub fn turn(&self, skeleton: &Skeleton, pose: &mut Pose, rotation: Quat) {
        let ankle = pose.position(self.node);
        for top in self.tops() {
            pose.turn_about(skeleton, top, rotation, ankle);
        }
    }
}

impl From<NamedSide> for Side {
    fn from(side: NamedSide) -> Self {
        match side {
            NamedSide::Left => Self::Left,
            NamedSide::Right => Self::Right,
        }
    }
}

/// A rig's feet, and which way it faces.
pub(crate) struct Feet {
    pub feet: Vec<FootRoot>,
    /// A level world axis.
    pub forward: Vec3,
    pub warnings: Vec<Warning>,
}

/// A foot that a person named.
struct PickedFoot<'a> {
    name: &'a str,
    node: usize,
}

/// The rig's feet: those that are found automatically, if `subject` asks for that, with its additions and
/// removals applied. Also finds the facing, and warns of doubtful feet and of what the feet leave out.
pub(crate) fn choose_feet(rig: &Rig, subject: &Subject) -> Result<Feet> {
    let body = Body::new(rig, subject);
    let candidates = find_candidates(rig, &body);
    let found: Vec<&Candidate> = candidates.iter().filter(|candidate| candidate.is_taken()).collect();
    let picked = picked_feet(rig, subject)?;

    let nodes_that_show_facing: Vec<usize> = if found.is_empty() {
        picked.iter().map(|foot| foot.node).collect()
    } else {
        found.iter().map(|foot| foot.node).collect()
    };
    let forward = body.facing(&nodes_that_show_facing);

    let mut feet = if subject.find_feet { name_feet(&body, &found, forward) } else { Vec::new() };
    remove_feet(&mut feet, subject)?;
    add_picked_feet(&mut feet, &picked, &body, forward)?;
    branches::add_branches(&body, &mut feet);

    let mut warnings = if subject.find_feet { doubt_warnings(&body, &candidates, &feet) } else { Vec::new() };
    for foot in &feet {
        if !foot.branches.is_empty() {
            let bones = foot.branches.iter().map(|&branch| rig.skeleton.distinct_label(branch)).collect();
            warnings.push(SoleWarning::FootHasBranches { foot: foot.name.clone(), bones }.into());
        }
        let bones = low_bones_outside(&body, foot, &feet);
        if !bones.is_empty() {
            warnings.push(SoleWarning::LowBonesOutsideFoot { foot: foot.name.clone(), bones }.into());
        }
    }
    Ok(Feet { feet, forward, warnings })
}

/// Warns of the candidates that were passed over, and of those that were taken in doubt, unless a person has since
/// picked or removed them.
fn doubt_warnings(body: &Body, candidates: &[Candidate], feet: &[FootRoot]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for doubt in FootDoubt::ALL {
        let mut passed_over = Vec::new();
        let mut unsure = Vec::new();
        for candidate in candidates {
            let foot = feet.iter().find(|foot| foot.node == candidate.node);
            let label = body.skeleton.label(candidate.node);
            if candidate.verdict == Verdict::NotAFoot(doubt) && foot.is_none() {
                passed_over.push(label);
            } else if candidate.verdict == Verdict::Unsure(doubt)
                && foot.is_some_and(|foot| foot.found_by != FoundBy::Picked)
            {
                unsure.push(label);
            }
        }

        if !passed_over.is_empty() {
            warnings.push(SoleWarning::NotTakenForFeet { bones: passed_over, doubt }.into());
        }
        if !unsure.is_empty() {
            warnings.push(SoleWarning::UnsureFeet { bones: unsure, doubt }.into());
        }
    }
    warnings
}

/// The subject's foot choices that name a bone, with that bone's node. A choice with no bone is a removal, and is
/// skipped.
fn picked_feet<'a>(rig: &Rig, subject: &'a Subject) -> Result<Vec<PickedFoot<'a>>> {
    let mut picked = Vec::new();
    for choice in subject.feet.iter().filter(|choice| !choice.bone.is_empty()) {
        picked.push(PickedFoot { name: &choice.name, node: rig.skeleton.find(&choice.bone)? });
    }
    Ok(picked)
}

/// Gives each foot its side and name, and orders them by side and then from the front.
fn name_feet(body: &Body, found: &[&Candidate], forward: Vec3) -> Vec<FootRoot> {
    let mut feet = Vec::new();
    for foot in found {
        let side = foot.side.unwrap_or_else(|| body.side_of(foot.node, forward));
        feet.push(FootRoot {
            name: String::new(),
            side,
            node: foot.node,
            branches: Vec::new(),
            found_by: foot.found_by,
        });
    }

    let distance_ahead = |foot: &FootRoot| body.centre(foot.node).dot(forward);
    feet.sort_by(|a, b| a.side.cmp(&b.side).then(distance_ahead(b).total_cmp(&distance_ahead(a))));

    for feet_on_side in feet.chunk_by_mut(|a, b| a.side == b.side) {
        let count = feet_on_side.len();
        for (index, foot) in feet_on_side.iter_mut().enumerate() {
            foot.name = foot_name(foot.side, index, count);
        }
    }
    feet
}

/// `left` and `right`; with two a side, `front-left` and so on; with more, `left-1` from the front.
fn foot_name(side: Side, index_from_front: usize, count_on_side: usize) -> String {
    let side = side.name();
    match count_on_side {
        1 => side.to_owned(),
        2 if index_from_front == 0 => format!("front-{side}"),
        2 => format!("back-{side}"),
        _ => format!("{side}-{}", index_from_front + 1),
    }
}

/// Removes each foot that `subject` names with no bone.
fn remove_feet(feet: &mut Vec<FootRoot>, subject: &Subject) -> Result<()> {
    for choice in subject.feet.iter().filter(|choice| choice.bone.is_empty()) {
        let Some(index) = feet.iter().position(|foot| foot.name == choice.name) else {
            let names = feet.iter().map(|foot| foot.name.clone()).collect();
            return Err(SoleProblem::NoFootToRemove { foot: choice.name.clone(), feet: names }.into());
        };
        feet.remove(index);
    }
    Ok(())
}

/// Adds the picked feet. Each replaces any found foot with the same name or root. Fails on an empty or repeated name.
fn add_picked_feet(feet: &mut Vec<FootRoot>, picked: &[PickedFoot], body: &Body, forward: Vec3) -> Result<()> {
    for (index, &PickedFoot { name, node }) in picked.iter().enumerate() {
        let is_repeated = picked[..index].iter().any(|earlier| earlier.name == name);
        if name.is_empty() || is_repeated {
            return Err(SoleProblem::BadFootName { foot: name.to_owned() }.into());
        }

        feet.retain(|foot| foot.found_by == FoundBy::Picked || (foot.name != name && foot.node != node));
        let side = side_in_name(name).map_or_else(|| body.side_of(node, forward), Side::from);
        feet.push(FootRoot { name: name.to_owned(), side, node, branches: Vec::new(), found_by: FoundBy::Picked });
    }
    Ok(())
}

/// The labels of the bones that are outside every foot, but touch this one and reach as low: a heel
/// weighted to the shin, or the hem of a robe. No sole covers their vertices.
fn low_bones_outside(body: &Body, foot: &FootRoot, feet: &[FootRoot]) -> Vec<String> {
    /// A bone touches the foot if their boxes are within a margin: this fraction of the foot's longest side.
    const TOUCHING_FRACTION: f32 = 0.05;
    /// A bone reaches as low as the foot if its lowest vertex is less than this fraction of the margin higher.
    const AS_LOW_FRACTION: f32 = 0.2;

    let foot_bounds = body.subtree_bounds[foot.node];
    let margin = TOUCHING_FRACTION * foot_bounds.size().max_element();

    let mut labels = Vec::new();
    for node in body.nodes().filter(|&node| body.is_bone(node)) {
        let bounds = body.own_bounds[node];
        let touches =
            (bounds.min - margin).cmple(foot_bounds.max).all() && (bounds.max + margin).cmpge(foot_bounds.min).all();
        let reaches_as_low = bounds.min.y < foot_bounds.min.y + AS_LOW_FRACTION * margin;
        let is_in_a_foot = feet.iter().any(|foot| foot.contains(body.skeleton, node));
        if touches && reaches_as_low && !is_in_a_foot {
            labels.push(body.skeleton.label(node));
        }
    }
    labels
}
