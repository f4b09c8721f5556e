//! The `certified` method: few rigid points, with every other point proven to lie within a tolerance
//! of their hull.
//!
//! Each bone has a [`Selection`]: the points that it keeps and, for each of the others, a proof of how far
//! at most it is from their hull. A selection within a tolerance is made in three steps:
//!
//! 1. **Add the farthest** point of any bone, again and again, until all are within the tolerance.
//! 2. **Prune** the points that later ones made needless.
//! 3. **Swap** a point in wherever that lets one or more of its neighbours go, and prune again.
//!
//! The budget is the most points that the foot may keep. If those steps need more, bisection finds the tightest
//! tolerance that the budget does allow, and what is left of the budget is spent on the farthest points.

mod selection;

use std::collections::BinaryHeap;

use self::selection::Selection;
use super::foot_mesh::Kept;
use super::rigid::RigidPoints;
use crate::problem::SoleProblem;
use crate::{Progress, Result};

/// The fraction of the tolerance that is aimed at: a hair under all of it, so that the error still reads as
/// within the tolerance after rounding to f32.
const AIMED_FRACTION: f64 = 1.0 - 2e-4;

/// Pruning seldom removes half of the points, so adding is given up at this many times the budget.
const MOST_BUDGETS_BEFORE_PRUNING: usize = 2;

/// The bisection does not look for an error more than this many times smaller than adding alone reaches.
const MOST_GAIN_OVER_ADDING: f64 = 3.0;

/// Each step takes the square root of the range's ratio, so five narrow a ratio of 3 to under 4%.
const BISECTION_STEPS: usize = 5;

/// Keeps few points, so that every other point is within `tolerance` of their hull, in world units. If that needs
/// more points than `budget`, it keeps to the budget with the least error that it can find. Fails if the budget
/// is less than one point for each bone.
pub(super) fn reduce(
    rigid_points: &RigidPoints,
    tolerance: f32,
    budget: Option<usize>,
    progress: &Progress,
) -> Result<Kept> {
    let budget = budget.unwrap_or(usize::MAX);
    let bone_count = rigid_points.bones.len();
    if budget < bone_count {
        return Err(SoleProblem::BudgetUnderBoneCount { budget, bone_count }.into());
    }

    let tolerance = f64::from(tolerance) * AIMED_FRACTION;
    let selections = match select_within(rigid_points, tolerance, budget, progress)? {
        Some(selections) => selections,
        None => select_least_error(rigid_points, tolerance, budget, progress)?,
    };

    let mut vertices = Vec::new();
    for (bone, selection) in rigid_points.bones.iter().zip(&selections) {
        vertices.extend(selection.kept_vertices(bone));
    }
    Ok(Kept::rigid(vertices))
}

/// Adds, prunes and swaps to get every bone within the tolerance. Gives `None` if that is over the budget.
fn select_within(
    rigid_points: &RigidPoints,
    tolerance: f64,
    budget: usize,
    progress: &Progress,
) -> Result<Option<Vec<Selection>>> {
    let mut selections = one_point_on_each_bone(rigid_points);
    let budget_before_pruning = budget.saturating_mul(MOST_BUDGETS_BEFORE_PRUNING);
    let reached = add_farthest(&mut selections, tolerance, budget_before_pruning, progress)?;
    if reached > tolerance {
        return Ok(None);
    }

    for (index, selection) in selections.iter_mut().enumerate() {
        progress.report(index, rigid_points.bones.len())?;
        selection.prune(tolerance, progress)?;
        selection.swap(tolerance, progress)?;
        selection.prune(tolerance, progress)?;
    }

    if kept_count(&selections) > budget {
        return Ok(None);
    }
    Ok(Some(selections))
}

/// Spends a budget that is too small for `tolerance` on the least error that can be found.
fn select_least_error(
    rigid_points: &RigidPoints,
    tolerance: f64,
    budget: usize,
    progress: &Progress,
) -> Result<Vec<Selection>> {
    let mut best = one_point_on_each_bone(rigid_points);
    let mut reached = add_farthest(&mut best, tolerance, budget, progress)?;

    let mut too_tight = tolerance.max(reached / MOST_GAIN_OVER_ADDING);
    for _ in 0..BISECTION_STEPS {
        let geometric_mean = (too_tight * reached).sqrt();
        match select_within(rigid_points, geometric_mean, budget, progress)? {
            Some(selections) => {
                best = selections;
                reached = geometric_mean;
            }
            None => too_tight = geometric_mean,
        }
    }

    // Pruning may have left some of the budget unspent.
    add_farthest(&mut best, tolerance, budget, progress)?;
    Ok(best)
}

fn one_point_on_each_bone(rigid_points: &RigidPoints) -> Vec<Selection> {
    rigid_points.bones.iter().map(Selection::new).collect()
}

fn kept_count(selections: &[Selection]) -> usize {
    selections.iter().map(Selection::kept_count).sum()
}

/// A point that may be the farthest from its bone's hull. Candidates sort by their bounds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// An upper bound on the point's distance from the hull, as an `f64`'s bits. A float has no `Ord`, but the
    /// bits of one that is not negative sort as the float does.
    bound_bits: u64,
    /// An index into the selections.
    bone: usize,
    point: usize,
}

/// Again and again keeps the point, of any bone, that is farthest from its bone's hull, until all are within the
/// tolerance or the budget is spent. Returns a bound on the distance that remains.
fn add_farthest(selections: &mut [Selection], tolerance: f64, budget: usize, progress: &Progress) -> Result<f64> {
    // Distances only shrink as points are added, so an old distance is still a bound. A point need not be
    // measured again until it leads the queue.
    let mut queue = every_point_by_bound(selections);

    while let Some(Candidate { bound_bits, bone, point }) = queue.pop()
        && f64::from_bits(bound_bits) > tolerance
    {
        let distance = selections[bone].tighten_bound(point, tolerance);
        let renewed = Candidate { bound_bits: distance.to_bits(), bone, point };
        let another_may_be_farther = queue.peek().is_some_and(|next| next.bound_bits > renewed.bound_bits);
        if distance <= tolerance || another_may_be_farther {
            queue.push(renewed);
            continue;
        }

        if kept_count(selections) >= budget {
            return Ok(distance);
        }
        progress.check()?;
        selections[bone].keep(point);
    }
    Ok(tolerance)
}

fn every_point_by_bound(selections: &[Selection]) -> BinaryHeap<Candidate> {
    let mut candidates = Vec::new();
    for (bone, selection) in selections.iter().enumerate() {
        for (point, bound) in selection.bounds().enumerate() {
            candidates.push(Candidate { bound_bits: bound.to_bits(), bone, point });
        }
    }
    BinaryHeap::from(candidates)
}
