//! The fewest palettes such that each maximal bone set lies in one of them.
//!
//! A greedy start is improved by removing a palette and repairing the rest: a set that no palette
//! holds is forced into the one where that costs least, and sets that stay out grow heavier.

use super::bone_sets::{BoneSet, BoneSets};
use crate::geometry::topology::Lists;

/// One attempt to save a palette stops after this many set visits. Counting work and not time keeps
/// the result the same on every machine.
const WORK_PER_ATTEMPT: usize = 2_500_000;
/// Only this many of the palettes that lack fewest of a set's bones are tried for it.
const PALETTES_TRIED: usize = 3;

struct Palette {
    joints: Vec<u32>,
    /// How many of each set's bones are absent.
    lacking: Vec<u16>,
}

struct Search<'a> {
    sets: &'a [BoneSet],
    sets_with: Lists,
    size: usize,
    palettes: Vec<Palette>,
    holders: Vec<u32>,
    weights: Vec<u64>,
    /// The summed weight of the sets that no palette holds.
    homeless_weight: u64,
    work: usize,
    random: fastrand::Rng,
}

impl Search<'_> {
    fn add(&mut self, palette: usize, joint: u32) {
        let Palette { joints, lacking } = &mut self.palettes[palette];
        joints.push(joint);
        for set in self.sets_with.get(joint as usize).iter().map(|&set| set as usize) {
            lacking[set] -= 1;
            if lacking[set] == 0 {
                self.homeless_weight -= if self.holders[set] == 0 { self.weights[set] } else { 0 };
                self.holders[set] += 1;
            }
        }
    }

    fn remove(&mut self, palette: usize, joint: u32) {
        let Palette { joints, lacking } = &mut self.palettes[palette];
        joints.retain(|&other| other != joint);
        for set in self.sets_with.get(joint as usize).iter().map(|&set| set as usize) {
            if lacking[set] == 0 {
                self.holders[set] -= 1;
                self.homeless_weight += if self.holders[set] == 0 { self.weights[set] } else { 0 };
            }
            lacking[set] += 1;
        }
    }

    fn homeless(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.sets.len()).filter(|&set| self.holders[set] == 0)
    }

    fn absent_joints(&self, palette: usize, set: usize) -> Vec<u32> {
        self.sets[set].iter().copied().filter(|joint| !self.palettes[palette].joints.contains(joint)).collect()
    }

    /// Fills one palette at a time, always with the set that adds fewest bones.
    fn fill_greedily(&mut self) {
        while self.homeless_weight > 0 {
            let palette = self.palettes.len();
            self.palettes
                .push(Palette { joints: Vec::new(), lacking: self.sets.iter().map(|set| set.len() as u16).collect() });
            let mut next = self.homeless().next();
            while let Some(set) = next {
                self.absent_joints(palette, set).into_iter().for_each(|joint| self.add(palette, joint));
                let Palette { joints, lacking } = &self.palettes[palette];
                next = self
                    .homeless()
                    .filter(|&set| joints.len() + usize::from(lacking[set]) <= self.size)
                    .min_by_key(|&set| lacking[set]);
            }
        }
    }

    /// Makes the palette hold the set, evicting the bones that cost least. Returns those added and evicted.
    fn force(&mut self, palette: usize, set: usize) -> (Vec<u32>, Vec<u32>) {
        let (added, mut evicted) = (self.absent_joints(palette, set), Vec::new());
        added.iter().for_each(|&joint| self.add(palette, joint));
        while self.palettes[palette].joints.len() > self.size {
            let Palette { joints, lacking } = &self.palettes[palette];
            let mut cheapest = (u64::MAX, 0);
            for &joint in joints.iter().filter(|joint| !self.sets[set].contains(joint)) {
                let users = self.sets_with.get(joint as usize);
                let loss: u64 = users
                    .iter()
                    .map(|&user| user as usize)
                    .filter(|&user| lacking[user] == 0 && self.holders[user] == 1)
                    .map(|user| self.weights[user])
                    .sum();
                self.work += users.len() + 2;
                // The low bits break ties at random.
                cheapest = cheapest.min((loss << 8 | self.random.u64(..256), joint));
            }
            self.remove(palette, cheapest.1);
            evicted.push(cheapest.1);
        }
        (added, evicted)
    }

    fn step(&mut self) {
        let homeless: Vec<usize> = self.homeless().collect();
        let set = homeless[self.random.usize(..homeless.len())];
        let mut nearest: Vec<usize> = (0..self.palettes.len()).collect();
        self.random.shuffle(&mut nearest);
        nearest.sort_by_key(|&palette| self.palettes[palette].lacking[set]);
        // Now and then a distant palette gets its chance too.
        let wild = self.random.usize(..nearest.len());
        let last_tried = PALETTES_TRIED.min(nearest.len()) - 1;
        nearest.swap(last_tried, wild.max(last_tried));
        let mut best = (u64::MAX, 0, Vec::new(), Vec::new());
        for &palette in &nearest[..=last_tried] {
            let (added, evicted) = self.force(palette, set);
            let weight = self.homeless_weight;
            self.exchange(palette, &evicted, &added);
            if weight < best.0 {
                best = (weight, palette, added, evicted);
            }
        }
        self.exchange(best.1, &best.2, &best.3);
        for set in self.homeless().collect::<Vec<_>>() {
            self.weights[set] += 1;
            self.homeless_weight += 1;
        }
        self.work += self.sets.len() + self.palettes.len() + 200;
    }

    fn exchange(&mut self, palette: usize, added: &[u32], removed: &[u32]) {
        added.iter().for_each(|&joint| self.add(palette, joint));
        removed.iter().for_each(|&joint| self.remove(palette, joint));
    }

    /// Removes the palette that the fewest sets rely on, and tries to house those in the others.
    fn save_one(&mut self) -> bool {
        let reliant = |palette: &Palette| {
            (0..self.sets.len()).filter(|&set| palette.lacking[set] == 0 && self.holders[set] == 1).count()
        };
        let lightest = (0..self.palettes.len()).min_by_key(|&palette| reliant(&self.palettes[palette])).unwrap_or(0);
        self.weights.fill(1);
        self.exchange(lightest, &[], &self.palettes[lightest].joints.clone());
        self.palettes.remove(lightest);
        let limit = self.work + WORK_PER_ATTEMPT;
        while self.homeless_weight > 0 && self.work < limit {
            self.step();
        }
        self.homeless_weight == 0
    }
}

/// Stops early on reaching `lower_bound`.
pub(super) fn fewest_palettes(bone_sets: &BoneSets, size: usize, lower_bound: usize) -> Vec<BoneSet> {
    let sets = &bone_sets.maximal;
    let sets_with = Lists::gather(
        bone_sets.joint_count,
        sets.iter().zip(0..).flat_map(|(set, number)| set.iter().map(move |&joint| (joint, number))),
    );
    let (holders, weights) = (vec![0; sets.len()], vec![1; sets.len()]);
    let mut search = Search {
        sets,
        sets_with,
        size,
        palettes: Vec::new(),
        holders,
        weights,
        homeless_weight: sets.len() as u64,
        work: 0,
        random: fastrand::Rng::with_seed(1),
    };
    search.fill_greedily();
    loop {
        let mut best: Vec<BoneSet> = search.palettes.iter().map(|palette| palette.joints.clone()).collect();
        if best.len() <= lower_bound.max(1) || search.work > 20 * WORK_PER_ATTEMPT || !search.save_one() {
            best.iter_mut().for_each(|joints| joints.sort_unstable());
            return best;
        }
    }
}
