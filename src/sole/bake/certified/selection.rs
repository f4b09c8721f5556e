//! The points that one bone keeps, with a proof of how near each of its other points is to their hull.

use glam::DVec3;

use crate::geometry::hull_distance::{Simplex, distance_to_hull};
use crate::sole::bake::rigid::BonePoints;
use crate::{Progress, Result};

/// How many kept points are tried for removal round a point that is swapped in.
const SWAP_NEIGHBOURS: usize = 5;

/// How many swaps are tried for each of the bone's points, unless [`MOST_SWAP_VISITS`] allows fewer.
const SWAPS_PER_POINT: usize = 6;

/// Swapping stops after about this many visits, so that a dense foot stays quick. A visit is one look at one point.
const MOST_SWAP_VISITS: usize = 20_000_000;

/// About how often one swap visits each kept point, in its searches for distances.
const SWAP_VISITS_PER_KEPT_POINT: usize = 40;

/// One bone's hull vertices, which of them are kept, and the proof for each.
/// Distance to a convex set is convex, so the hull's vertices stand for all the bone's points.
pub(super) struct Selection {
    /// The hull's vertices, at the rest pose's scale.
    points: Vec<DVec3>,
    /// Indices into `points`. There is at least one.
    kept: Vec<u32>,
    /// One for each of `points`.
    proofs: Vec<Proof>,
}

/// Shows that a point is at most `bound` from the hull of the kept points: the corners of `simplex` are kept
/// points, and some position inside it is that near. The proof holds for as long as those corners are kept.
#[derive(Clone, Copy)]
struct Proof {
    simplex: Simplex,
    bound: f64,
}

impl Selection {
    /// A selection that keeps one point: the hull vertex that is farthest from their mean.
    pub fn new(bone: &BonePoints) -> Self {
        let points: Vec<DVec3> = bone.hull_vertices().iter().map(|&point| bone.at_rest[point as usize]).collect();

        let centre = points.iter().sum::<DVec3>() / points.len() as f64;
        let from_centre = |point: usize| points[point].distance_squared(centre);
        let first = (0..points.len()).max_by(|&a, &b| from_centre(a).total_cmp(&from_centre(b))).unwrap_or(0);

        let simplex = Simplex::single(first as u32);
        let proofs = points.iter().map(|point| Proof { simplex, bound: point.distance(points[first]) }).collect();
        Self { points, kept: vec![first as u32], proofs }
    }

    pub fn kept_count(&self) -> usize {
        self.kept.len()
    }

    /// The foot's vertices behind the kept points. `bone` is the one that this selection was made from.
    pub fn kept_vertices(&self, bone: &BonePoints) -> Vec<u32> {
        let hull_vertices = bone.hull_vertices();
        debug_assert_eq!(hull_vertices.len(), self.points.len());
        let bone_points = self.kept.iter().map(|&point| hull_vertices[point as usize]);
        bone_points.map(|bone_point| bone.vertices[bone_point as usize]).collect()
    }

    /// An upper bound on each point's distance to the hull of the kept ones.
    pub fn bounds(&self) -> impl Iterator<Item = f64> {
        self.proofs.iter().map(|proof| proof.bound)
    }

    pub fn keep(&mut self, point: usize) {
        self.kept.push(point as u32);
        self.proofs[point] = Proof { simplex: Simplex::single(point as u32), bound: 0.0 };
    }

    /// Measures a point against the points that are kept now, and returns its new bound. A bound over the
    /// tolerance is the point's exact distance.
    pub fn tighten_bound(&mut self, point: usize, tolerance: f64) -> f64 {
        let old = self.proofs[point];
        let mut proof = self.prove(point, old.simplex, tolerance);
        proof.bound = proof.bound.min(old.bound);
        self.proofs[point] = proof;
        proof.bound
    }

    /// Removes each kept point that the others can do without.
    pub fn prune(&mut self, tolerance: f64, progress: &Progress) -> Result<()> {
        for point in self.kept.clone() {
            self.try_to_remove(point, tolerance);
            progress.check()?;
        }
        Ok(())
    }

    /// Tries to swap in points at random.
    pub fn swap(&mut self, tolerance: f64, progress: &Progress) -> Result<()> {
        let point_count = self.points.len();
        let visits_per_swap = point_count + SWAP_VISITS_PER_KEPT_POINT * self.kept.len();
        let swap_count = (SWAPS_PER_POINT * point_count).min(MOST_SWAP_VISITS / visits_per_swap);

        let mut random = fastrand::Rng::with_seed(point_count as u64);
        for _ in 0..swap_count {
            progress.check()?;
            let point = random.usize(..point_count);
            if !self.kept.contains(&(point as u32)) {
                self.try_to_swap_in(point, tolerance);
            }
        }
        Ok(())
    }

    /// Keeps the point `added` if that lets any of the kept points nearest to it be removed. Trading one point
    /// for one gains nothing in itself, but is accepted too, since it opens the way to other swaps.
    fn try_to_swap_in(&mut self, added: usize, tolerance: f64) {
        // Nearest first. The bits of a float that is not negative sort as the float does.
        let mut neighbours = self.kept.clone();
        neighbours
            .sort_by_cached_key(|&kept| self.points[kept as usize].distance_squared(self.points[added]).to_bits());
        neighbours.truncate(SWAP_NEIGHBOURS);

        let old_proof = self.proofs[added];
        self.keep(added);

        let count_with_added = self.kept.len();
        for neighbour in neighbours {
            self.try_to_remove(neighbour, tolerance);
        }

        let removed_none = self.kept.len() == count_with_added;
        if removed_none {
            self.kept.pop();
            self.proofs[added] = old_proof;
        }
    }

    /// Removes a kept point if it, and every point whose proof uses it, stays within the tolerance. The only kept
    /// point is never removed.
    fn try_to_remove(&mut self, removed: u32, tolerance: f64) {
        if self.kept.len() == 1 {
            return;
        }
        let Some(slot) = self.kept.iter().position(|&kept| kept == removed) else {
            return;
        };

        self.kept.remove(slot);
        match self.proofs_without(removed, tolerance) {
            Some(new_proofs) => {
                for (point, proof) in new_proofs {
                    self.proofs[point] = proof;
                }
            }
            None => self.kept.insert(slot, removed),
        }
    }

    /// Each point whose proof used `removed`, with a new proof. Gives `None` if any is over the tolerance.
    fn proofs_without(&self, removed: u32, tolerance: f64) -> Option<Vec<(usize, Proof)>> {
        let prove_again = |point: usize| {
            let start = self.proofs[point].simplex.without(removed);
            let proof = self.prove(point, start, tolerance);
            (proof.bound <= tolerance).then_some(proof)
        };

        // The removed point itself is the likeliest to fail, so it goes first.
        let removed_point = removed as usize;
        let own_proof = prove_again(removed_point)?;
        let mut new_proofs = vec![(removed_point, own_proof)];

        for (point, proof) in self.proofs.iter().enumerate() {
            if point != removed_point && proof.simplex.contains(removed) {
                new_proofs.push((point, prove_again(point)?));
            }
        }
        Some(new_proofs)
    }

    /// A proof for a point, found by searching from the simplex `start` for the nearest position in the kept
    /// points' hull. The search stops early once it is within the tolerance.
    fn prove(&self, point: usize, start: Simplex, tolerance: f64) -> Proof {
        let farthest_kept = |direction: DVec3| self.farthest_kept(direction);
        let mut simplex = start;
        let bound = distance_to_hull(self.points[point], &self.points, farthest_kept, &mut simplex, tolerance);
        Proof { simplex, bound }
    }

    /// The kept point that reaches farthest along a direction; of equals, the first.
    fn farthest_kept(&self, direction: DVec3) -> u32 {
        let mut farthest = self.kept[0];
        let mut farthest_reach = f64::NEG_INFINITY;
        for &point in &self.kept {
            let reach = self.points[point as usize].dot(direction);
            if reach > farthest_reach {
                farthest = point;
                farthest_reach = reach;
            }
        }
        farthest
    }
}
