//! The `certified` reduction: few rigid points, with every other point proven to lie within a
//! tolerance of their hull.
//!
//! Points are added farthest first, those that became needless are pruned, and then one point is
//! swapped in wherever that lets two go.

use std::collections::BinaryHeap;

use glam::DVec3;

use super::foot_mesh::Kept;
use super::rigid::{BonePoints, RigidPoints};
use crate::geometry::hull_distance::{Witness, distance_to_hull};
use crate::{Error, Progress, Result};

/// How many kept points are tried for removal round a point that is swapped in.
const SWAP_NEIGHBOURS: usize = 5;
/// Swapping stops after about this many point visits, so that a dense foot stays quick.
const SWAP_WORK: usize = 20_000_000;

/// One bone's hull vertices, which of them are kept, and the proof for each of the others.
/// Distance to a convex set is convex, so the hull's vertices stand for all the points.
struct Selection {
    points: Vec<DVec3>,
    kept: Vec<u32>,
    witnesses: Vec<Witness>,
    /// An upper bound on each point's distance to the hull of the kept ones.
    bounds: Vec<f64>,
}

impl Selection {
    fn new(bone: &BonePoints) -> Self {
        let points: Vec<DVec3> = bone.hull_vertices().iter().map(|&index| bone.at_rest[index as usize]).collect();
        let centre = points.iter().sum::<DVec3>() / points.len() as f64;
        let first = (0..points.len())
            .max_by(|&a, &b| points[a].distance_squared(centre).total_cmp(&points[b].distance_squared(centre)))
            .unwrap_or(0);
        let bounds = points.iter().map(|point| point.distance(points[first])).collect();
        Self {
            kept: vec![first as u32],
            witnesses: vec![[first as u32].into_iter().collect(); points.len()],
            bounds,
            points,
        }
    }

    fn distance(&self, point: usize, witness: &mut Witness, near_enough: f64) -> f64 {
        let support = |direction: DVec3| {
            let reaches = self.kept.iter().map(|&index| (self.points[index as usize].dot(direction), index));
            reaches.fold((f64::NEG_INFINITY, self.kept[0]), |best, next| if next.0 > best.0 { next } else { best }).1
        };
        distance_to_hull(self.points[point], &self.points, support, witness, near_enough)
    }

    fn keep(&mut self, point: usize) {
        self.kept.push(point as u32);
        (self.witnesses[point], self.bounds[point]) = ([point as u32].into_iter().collect(), 0.0);
    }

    /// Lets a kept point go if every point that relied on it stays within the tolerance.
    fn try_to_drop(&mut self, dropped: u32, tolerance: f64) -> bool {
        let Some(slot) = self.kept.iter().position(|&index| index == dropped).filter(|_| self.kept.len() > 1) else {
            return false;
        };
        self.kept.remove(slot);
        let reliant = (0..self.points.len())
            .filter(|&point| point != dropped as usize && self.witnesses[point].indices().contains(&dropped));
        let prove = |point: usize| {
            let mut witness = self.witnesses[point].without(dropped);
            let distance = self.distance(point, &mut witness, tolerance);
            (distance <= tolerance).then_some((point, witness, distance))
        };
        match [dropped as usize].into_iter().chain(reliant).map(prove).collect::<Option<Vec<_>>>() {
            Some(proofs) => {
                proofs.into_iter().for_each(|(point, witness, distance)| {
                    (self.witnesses[point], self.bounds[point]) = (witness, distance)
                });
                true
            }
            None => {
                self.kept.insert(slot, dropped);
                false
            }
        }
    }

    fn prune(&mut self, tolerance: f64, progress: &Progress) -> Result<()> {
        self.kept.clone().into_iter().try_for_each(|index| {
            self.try_to_drop(index, tolerance);
            progress.check()
        })
    }

    /// An even swap is taken too, since it opens the way to others.
    fn swap(&mut self, tolerance: f64, progress: &Progress) -> Result<()> {
        let count = self.points.len();
        let mut random = fastrand::Rng::with_seed(count as u64);
        for _ in 0..(6 * count).min(SWAP_WORK / (count + 40 * self.kept.len())) {
            progress.check()?;
            let added = random.usize(..count);
            if self.kept.contains(&(added as u32)) {
                continue;
            }
            let mut nearest = self.kept.clone();
            nearest.sort_by_cached_key(|&index| {
                self.points[index as usize].distance_squared(self.points[added]).to_bits()
            });
            let before = (self.witnesses[added], self.bounds[added]);
            self.keep(added);
            if nearest.iter().take(SWAP_NEIGHBOURS).filter(|&&index| self.try_to_drop(index, tolerance)).count() == 0 {
                self.kept.pop();
                (self.witnesses[added], self.bounds[added]) = before;
            }
        }
        Ok(())
    }
}

fn point_count(bones: &[Selection]) -> usize {
    bones.iter().map(|bone| bone.kept.len()).sum()
}

/// Keeps the farthest point of any bone until all are within the tolerance or the budget is spent.
/// Returns a bound on the distance that remains.
fn add_farthest(bones: &mut [Selection], tolerance: f64, budget: usize, progress: &Progress) -> Result<f64> {
    // Distances only shrink, so a stale one is a bound and need not be renewed until it leads.
    // The bits of a float that is not negative sort as it does.
    let entries = bones.iter().enumerate().flat_map(|(bone, selection)| {
        selection.bounds.iter().enumerate().map(move |(point, bound)| (bound.to_bits(), bone, point))
    });
    let mut queue: BinaryHeap<(u64, usize, usize)> = entries.collect();
    while let Some((bound, bone, point)) = queue.pop().filter(|&(bound, ..)| f64::from_bits(bound) > tolerance) {
        let mut witness = bones[bone].witnesses[point];
        let distance = bones[bone].distance(point, &mut witness, tolerance).min(f64::from_bits(bound));
        (bones[bone].witnesses[point], bones[bone].bounds[point]) = (witness, distance);
        if distance <= tolerance || queue.peek().is_some_and(|&(next, ..)| next > distance.to_bits()) {
            queue.push((distance.to_bits(), bone, point));
        } else if point_count(bones) >= budget {
            return Ok(distance);
        } else {
            progress.check()?;
            bones[bone].keep(point);
        }
    }
    Ok(tolerance)
}

/// `tolerance` is in world units. A budget that is too small for it is spent on the least error.
pub(super) fn reduce(
    rigid_points: &RigidPoints,
    tolerance: f32,
    budget: Option<usize>,
    progress: &Progress,
) -> Result<Kept> {
    let budget = budget.unwrap_or(usize::MAX);
    if budget < rigid_points.bones.len() {
        return Err(Error::setting(
            format!(
                "a budget of {budget} is less than one point for each of the foot's {} bones",
                rigid_points.bones.len()
            ),
            "Allow more points.",
        ));
    }
    let fresh = || rigid_points.bones.iter().map(Selection::new).collect::<Vec<_>>();
    // Pruning seldom removes half, so a run that passes twice the budget is given up.
    let within = |tolerance: f64| -> Result<Option<Vec<Selection>>> {
        let mut bones = fresh();
        if add_farthest(&mut bones, tolerance, budget.saturating_mul(2), progress)? > tolerance {
            return Ok(None);
        }
        for (index, bone) in bones.iter_mut().enumerate() {
            progress.report(index, rigid_points.bones.len())?;
            bone.prune(tolerance, progress)?;
            bone.swap(tolerance, progress)?;
            bone.prune(tolerance, progress)?;
        }
        Ok(Some(bones).filter(|bones| point_count(bones) <= budget))
    };
    // A hair under, so that the error still reads as within the tolerance after rounding to f32.
    let tolerance = f64::from(tolerance) * (1.0 - 2e-4);
    let bones = match within(tolerance)? {
        Some(bones) => bones,
        None => {
            let mut best = fresh();
            let mut reached = add_farthest(&mut best, tolerance, budget, progress)?;
            let mut too_tight = tolerance.max(reached / 3.0);
            for _ in 0..5 {
                let middle = (too_tight * reached).sqrt();
                match within(middle)? {
                    Some(bones) => (best, reached) = (bones, middle),
                    None => too_tight = middle,
                }
            }
            add_farthest(&mut best, tolerance, budget, progress)?;
            best
        }
    };
    let vertices = rigid_points.bones.iter().zip(&bones).flat_map(|(bone, selection)| {
        selection.kept.iter().map(|&index| bone.vertices[bone.hull_vertices()[index as usize] as usize])
    });
    Ok(Kept::rigid(vertices.collect()))
}
