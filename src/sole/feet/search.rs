//! Finds feet with no help: from the VRM map, then names together with geometry, then geometry alone.

use super::body::Body;
use super::branches::is_branch_of;
use super::doubts::{Verdict, judge};
use super::raised::raised_feet;
use super::{FoundBy, by_geometry, by_name};
use crate::rig::Rig;
use crate::rig::humanoid::Part;
use crate::rig::names::NamedSide;
use crate::sole::Side;
use crate::warning::FootDoubt;

/// A node that may be the root of a foot, before it has a name.
pub(super) struct Candidate {
    pub node: usize,
    /// The side that a VRM map gives. Any other foot's side is worked out later, once the facing is known.
    pub side: Option<Side>,
    pub found_by: FoundBy,
    pub verdict: Verdict,
}

impl Candidate {
    fn new(node: usize, found_by: FoundBy) -> Self {
        Self { node, side: None, found_by, verdict: Verdict::Foot }
    }

    pub fn is_taken(&self) -> bool {
        !matches!(self.verdict, Verdict::NotAFoot(_))
    }
}

/// The two feet of the VRM map, if both have vertices. Otherwise the feet found by name, and any more that
/// geometry finds, each with its verdict.
pub(super) fn find_candidates(rig: &Rig, body: &Body) -> Vec<Candidate> {
    if let [Some(left), Some(right)] = NamedSide::BOTH.map(|side| rig.mapped_roles.get(Part::Foot.on(side)))
        && body.subtree_vertex_count[left] > 0
        && body.subtree_vertex_count[right] > 0
    {
        return vec![
            Candidate { side: Some(Side::Left), ..Candidate::new(left, FoundBy::VrmMap) },
            Candidate { side: Some(Side::Right), ..Candidate::new(right, FoundBy::VrmMap) },
        ];
    }

    let named = by_name::named_feet(body);
    let standing = without_branches(body, by_geometry::standing_feet(body, &named), &named);
    let all = [named.as_slice(), &standing].concat();
    let raised = raised_feet(rig, body, &all);

    let mut candidates = Vec::new();
    for node in named {
        let verdict = if raised.contains(&node) { Verdict::NotAFoot(FootDoubt::Raised) } else { Verdict::Foot };
        candidates.push(Candidate { verdict, ..Candidate::new(node, FoundBy::Name) });
    }
    for node in standing {
        candidates.push(Candidate { verdict: judge(rig, body, node, &all), ..Candidate::new(node, FoundBy::Geometry) });
    }
    candidates
}

/// Drops each root that is only a branch of another foot, as a toe that is not its foot's child stands on its own.
fn without_branches(body: &Body, mut roots: Vec<usize>, named: &[usize]) -> Vec<usize> {
    // An ankle is higher than its toe.
    roots.sort_by(|&a, &b| body.position(b).y.total_cmp(&body.position(a).y));

    let mut kept = Vec::new();
    for root in roots {
        if !named.iter().chain(&kept).any(|&foot| is_branch_of(body, root, foot)) {
            kept.push(root);
        }
    }
    kept
}
