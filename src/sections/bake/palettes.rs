//! Searches for a small number of palettes that hold every set. The search does not always find the fewest.
//!
//! A set is the bones that one triangle needs, and it is covered when some palette holds all of them. A greedy
//! start is improved by removing a palette and repairing the rest: an uncovered set is forced into the palette
//! where that uncovers least, and a set that stays uncovered rises in priority.
//!
//! Work is counted in set visits. One visit is one look at one set in an inner loop.

use super::bone_sets::{BoneSet, sets_with_each_joint};
use crate::geometry::Lists;

/// One attempt to save a palette stops after this many set visits. Counting work and not time keeps
/// the result the same on every machine.
const WORK_PER_ATTEMPT: usize = 2_500_000;
/// No attempt starts after this many set visits in all, which bounds the time on a large mesh.
const MOST_WORK: usize = 20 * WORK_PER_ATTEMPT;
/// The fixed cost of a repair step, in set visits.
const WORK_PER_STEP: usize = 200;
/// The fixed cost of considering one joint for eviction, in set visits.
const WORK_PER_JOINT: usize = 2;
/// How many palettes an uncovered set is tried in at each repair step.
const PALETTES_TRIED: usize = 3;
/// Ties between joints to evict are broken by a random number below this.
const TIE_BREAK_RANGE: u64 = 256;
/// Fixed, so that a mesh always splits the same way.
const SEED: u64 = 1;

/// Palettes of at most `palette_size` bones that cover `sets`, as few as the search can find. It stops early on
/// reaching `lower_bound`.
pub(super) fn find_palettes(
    sets: &[BoneSet],
    joint_count: usize,
    palette_size: usize,
    lower_bound: usize,
) -> Vec<BoneSet> {
    debug_assert!(sets.iter().all(|set| set.len() <= palette_size));
    debug_assert!(lower_bound >= 1);

    let mut search = Search::new(sets, joint_count, palette_size);
    search.fill_greedily();

    let mut best = search.sorted_palettes();
    while best.len() > lower_bound && search.work <= MOST_WORK {
        search.remove_least_needed_palette();
        search.repair();
        if !search.covers_every_set() {
            break;
        }
        best = search.sorted_palettes();
    }
    best
}

struct Palette {
    /// In the order that they were added.
    joints: Vec<u32>,
    /// For each set, how many of its bones this palette lacks. At zero it covers the set.
    missing_counts: Vec<u16>,
}

/// A change to one palette's joints.
struct Exchange {
    palette: usize,
    added: Vec<u32>,
    evicted: Vec<u32>,
}

/// What it costs to evict a joint from a palette. Costs compare field by field, in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EvictionCost {
    /// The summed priority of the sets that the eviction would uncover.
    lost_priority: u64,
    random_tie_break: u64,
    /// The lower joint wins where the random numbers tie too.
    joint: u32,
}

/// Palettes under repair, with running counts of what they cover.
struct Search<'a> {
    sets: &'a [BoneSet],
    sets_with_joint: Lists,
    palette_size: usize,
    palettes: Vec<Palette>,
    /// For each set, how many palettes cover it.
    cover_counts: Vec<u32>,
    /// For each set, how much it matters to cover it.
    priorities: Vec<u64>,
    /// The summed priority of the sets that no palette covers.
    uncovered_priority: u64,
    /// The set visits so far.
    work: usize,
    random: fastrand::Rng,
}

impl<'a> Search<'a> {
    /// A search with no palettes, in which every set has a priority of 1.
    fn new(sets: &'a [BoneSet], joint_count: usize, palette_size: usize) -> Self {
        Self {
            sets,
            sets_with_joint: sets_with_each_joint(sets, joint_count),
            palette_size,
            palettes: Vec::new(),
            cover_counts: vec![0; sets.len()],
            priorities: vec![1; sets.len()],
            uncovered_priority: sets.len() as u64,
            work: 0,
            random: fastrand::Rng::with_seed(SEED),
        }
    }

    /// Fills one palette at a time until every set is covered, always with the set that adds fewest bones.
    fn fill_greedily(&mut self) {
        while !self.covers_every_set() {
            let palette = self.palettes.len();
            let missing_counts = self.sets.iter().map(|set| set.len() as u16).collect();
            self.palettes.push(Palette { joints: Vec::new(), missing_counts });

            let mut next_set = self.uncovered_sets().next();
            while let Some(set) = next_set {
                let missing = self.missing_joints(palette, set);
                self.add_joints(palette, &missing);
                next_set = self.cheapest_set_that_fits(palette);
            }
        }
    }

    /// The uncovered set that adds fewest bones to the palette, of those that it has room for.
    fn cheapest_set_that_fits(&self, palette: usize) -> Option<usize> {
        let Palette { joints, missing_counts } = &self.palettes[palette];
        let room = self.palette_size - joints.len();
        let fitting = self.uncovered_sets().filter(|&set| usize::from(missing_counts[set]) <= room);
        fitting.min_by_key(|&set| missing_counts[set])
    }

    /// Removes the palette that is the only cover of the fewest sets, and resets every priority to 1.
    fn remove_least_needed_palette(&mut self) {
        debug_assert!(self.covers_every_set());
        self.priorities.fill(1);

        let reliant_set_count = |palette: usize| {
            let sets = 0..self.sets.len();
            sets.filter(|&set| self.relies_on(set, &self.palettes[palette])).count()
        };
        let least_needed = (0..self.palettes.len()).min_by_key(|&palette| reliant_set_count(palette)).unwrap_or(0);

        let joints = self.palettes[least_needed].joints.clone();
        self.remove_joints(least_needed, &joints);
        self.palettes.remove(least_needed);
    }

    /// Trades bones between the palettes until they cover every set, or the attempt's work is spent.
    fn repair(&mut self) {
        let work_limit = self.work + WORK_PER_ATTEMPT;
        while !self.covers_every_set() && self.work < work_limit {
            let uncovered: Vec<usize> = self.uncovered_sets().collect();
            let set = uncovered[self.random.usize(..uncovered.len())];

            self.cover_at_least_cost(set);
            self.raise_uncovered_priorities();
            self.work += self.sets.len() + self.palettes.len() + WORK_PER_STEP;
        }
    }

    /// Tries the set in a few palettes, and puts it in the palette that leaves the least priority uncovered.
    fn cover_at_least_cost(&mut self, set: usize) {
        let mut best_exchange = None;
        let mut least_left_uncovered = u64::MAX;
        for palette in self.palettes_to_try(set) {
            let exchange = self.force_into(palette, set);
            let left_uncovered = self.uncovered_priority;
            self.undo(&exchange);

            if left_uncovered < least_left_uncovered {
                least_left_uncovered = left_uncovered;
                best_exchange = Some(exchange);
            }
        }

        if let Some(exchange) = best_exchange {
            self.redo(&exchange);
        }
    }

    /// Up to [`PALETTES_TRIED`] palettes for the set. All but the last are those that lack fewest of its bones,
    /// with ties in random order. The last is the next nearest or a random more distant one.
    fn palettes_to_try(&mut self, set: usize) -> Vec<usize> {
        let mut nearest_first: Vec<usize> = (0..self.palettes.len()).collect();
        self.random.shuffle(&mut nearest_first);
        nearest_first.sort_by_key(|&palette| self.palettes[palette].missing_counts[set]);

        // One of all the palettes is drawn, and takes the last place unless it is among those tried already.
        // So the more palettes there are, the more often the last one tried is a distant one.
        let last_place = PALETTES_TRIED.min(nearest_first.len()) - 1;
        let random_place = self.random.usize(..nearest_first.len());
        if random_place > last_place {
            nearest_first.swap(last_place, random_place);
        }
        nearest_first.truncate(PALETTES_TRIED);
        nearest_first
    }

    /// Makes the palette cover the set, evicting the bones that cost least to make room.
    fn force_into(&mut self, palette: usize, set: usize) -> Exchange {
        let added = self.missing_joints(palette, set);
        self.add_joints(palette, &added);

        let mut evicted = Vec::new();
        while self.palettes[palette].joints.len() > self.palette_size {
            let joint = self.cheapest_joint_to_evict(palette, set);
            self.remove_joint(palette, joint);
            evicted.push(joint);
        }
        Exchange { palette, added, evicted }
    }

    /// The palette's joint, outside `kept_set`, that has the least [`EvictionCost`].
    fn cheapest_joint_to_evict(&mut self, palette: usize, kept_set: usize) -> u32 {
        let palette = &self.palettes[palette];
        let mut least_cost = EvictionCost { lost_priority: u64::MAX, random_tie_break: 0, joint: 0 };
        for &joint in &palette.joints {
            if self.sets[kept_set].contains(&joint) {
                continue;
            }

            let sets = self.sets_with_joint.get(joint as usize);
            let reliant_sets = sets.iter().filter(|&&set| self.relies_on(set as usize, palette));
            let lost_priority: u64 = reliant_sets.map(|&set| self.priorities[set as usize]).sum();
            self.work += sets.len() + WORK_PER_JOINT;

            let random_tie_break = self.random.u64(..TIE_BREAK_RANGE);
            least_cost = least_cost.min(EvictionCost { lost_priority, random_tie_break, joint });
        }
        least_cost.joint
    }

    /// Makes each uncovered set matter more, so that the search does not go round in circles.
    fn raise_uncovered_priorities(&mut self) {
        for (priority, &cover_count) in self.priorities.iter_mut().zip(&self.cover_counts) {
            if cover_count == 0 {
                *priority += 1;
                self.uncovered_priority += 1;
            }
        }
    }

    fn undo(&mut self, exchange: &Exchange) {
        self.add_joints(exchange.palette, &exchange.evicted);
        self.remove_joints(exchange.palette, &exchange.added);
    }

    fn redo(&mut self, exchange: &Exchange) {
        self.add_joints(exchange.palette, &exchange.added);
        self.remove_joints(exchange.palette, &exchange.evicted);
    }

    fn add_joints(&mut self, palette: usize, joints: &[u32]) {
        for &joint in joints {
            self.add_joint(palette, joint);
        }
    }

    fn remove_joints(&mut self, palette: usize, joints: &[u32]) {
        for &joint in joints {
            self.remove_joint(palette, joint);
        }
    }

    /// Adds a joint that the palette lacks, and counts the sets that this completes as covered.
    fn add_joint(&mut self, palette: usize, joint: u32) {
        let Palette { joints, missing_counts } = &mut self.palettes[palette];
        joints.push(joint);

        for &set in self.sets_with_joint.get(joint as usize) {
            let set = set as usize;
            missing_counts[set] -= 1;
            if missing_counts[set] == 0 {
                if self.cover_counts[set] == 0 {
                    self.uncovered_priority -= self.priorities[set];
                }
                self.cover_counts[set] += 1;
            }
        }
    }

    /// Removes a joint that the palette has. The palette stops covering the sets that need the joint.
    fn remove_joint(&mut self, palette: usize, joint: u32) {
        let Palette { joints, missing_counts } = &mut self.palettes[palette];
        joints.retain(|&other| other != joint);

        for &set in self.sets_with_joint.get(joint as usize) {
            let set = set as usize;
            if missing_counts[set] == 0 {
                self.cover_counts[set] -= 1;
                if self.cover_counts[set] == 0 {
                    self.uncovered_priority += self.priorities[set];
                }
            }
            missing_counts[set] += 1;
        }
    }

    fn covers_every_set(&self) -> bool {
        self.uncovered_priority == 0
    }

    fn uncovered_sets(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.sets.len()).filter(|&set| self.cover_counts[set] == 0)
    }

    /// Whether this palette is the only one that covers the set.
    fn relies_on(&self, set: usize, palette: &Palette) -> bool {
        palette.missing_counts[set] == 0 && self.cover_counts[set] == 1
    }

    /// The set's joints that the palette lacks.
    fn missing_joints(&self, palette: usize, set: usize) -> Vec<u32> {
        let present = &self.palettes[palette].joints;
        self.sets[set].iter().copied().filter(|joint| !present.contains(joint)).collect()
    }

    fn sorted_palettes(&self) -> Vec<BoneSet> {
        let mut palettes: Vec<BoneSet> = self.palettes.iter().map(|palette| palette.joints.clone()).collect();
        for joints in &mut palettes {
            joints.sort_unstable();
        }
        palettes
    }
}
