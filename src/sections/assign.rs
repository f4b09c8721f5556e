//! Gives each patch a section, so that few vertices lie on a seam.

use std::collections::VecDeque;

use super::bone_sets::{BoneSet, BoneSets, Border, is_subset};
use crate::geometry::topology::Lists;

/// Annealing tries this many moves for each patch, up to a total.
const MOVES_PER_PATCH: usize = 150;
const MOST_MOVES: usize = 150_000;

fn extra_copies(border: &Border, section_of_patch: &[u32]) -> usize {
    let section = |index: usize| section_of_patch[border.patches[index] as usize];
    border.vertex_count
        * (1..border.patches.len())
            .filter(|&index| (0..index).all(|earlier| section(earlier) != section(index)))
            .count()
}

pub(super) fn duplicated_vertices(sets: &BoneSets, section_of_patch: &[u32]) -> usize {
    sets.borders.iter().map(|border| extra_copies(border, section_of_patch)).sum()
}

/// Every patch must fit one of `palettes`. A section may trade its bones, within `size`.
pub(super) fn assign(sets: &BoneSets, palettes: &[BoneSet], size: usize) -> Vec<u32> {
    let pairs = sets
        .borders
        .iter()
        .zip(0..)
        .flat_map(|(border, number)| border.patches.iter().map(move |&patch| (patch, number)));
    let borders_of = Lists::gather(sets.set_of_patch.len(), pairs);
    let mut section_of_patch = grow(sets, palettes, &borders_of);
    anneal(sets, &borders_of, palettes.len(), size, &mut section_of_patch);
    section_of_patch
}

/// Each section in turn floods as far as it can from the patches that fit nowhere else, and
/// whatever is left floods from the first section that fits.
fn grow(sets: &BoneSets, palettes: &[BoneSet], borders_of: &Lists) -> Vec<u32> {
    let fitting: Vec<Vec<u32>> = sets
        .sets
        .iter()
        .map(|set| (0..palettes.len() as u32).filter(|&section| is_subset(set, &palettes[section as usize])).collect())
        .collect();
    let fits = |patch: usize| &fitting[sets.set_of_patch[patch] as usize];
    let mut sections: Vec<Option<u32>> =
        (0..sets.set_of_patch.len()).map(|patch| (fits(patch).len() == 1).then(|| fits(patch)[0])).collect();
    let mut seeds: Vec<usize> = (0..sections.len()).collect();
    seeds.sort_by_key(|&patch| (sections[patch].is_none(), sections[patch]));
    for seed in seeds {
        let section = *sections[seed].get_or_insert(fits(seed)[0]);
        let mut frontier = VecDeque::from([seed]);
        while let Some(patch) = frontier.pop_front() {
            for next in borders_of
                .get(patch)
                .iter()
                .flat_map(|&border| &sets.borders[border as usize].patches)
                .map(|&next| next as usize)
            {
                if sections[next].is_none() && fits(next).contains(&section) {
                    sections[next] = Some(section);
                    frontier.push_back(next);
                }
            }
        }
    }
    sections.into_iter().flatten().collect()
}

/// Moves patches across seams, taking a worse move ever less often, and keeps the best seen.
fn anneal(sets: &BoneSets, borders_of: &Lists, section_count: usize, size: usize, best: &mut Vec<u32>) {
    let mut sections = best.clone();
    let (mut users, mut bones_used) = (vec![vec![0_u32; sets.joint_count]; section_count], vec![0; section_count]);
    for (patch, &section) in sections.iter().enumerate() {
        sets.bones_of_patch(patch).iter().for_each(|&joint| users[section as usize][joint as usize] += 1);
    }
    bones_used
        .iter_mut()
        .zip(&users)
        .for_each(|(used, users)| *used = users.iter().filter(|&&count| count > 0).count());
    let mut cost = duplicated_vertices(sets, &sections);
    let (mut best_cost, mut random) = (cost, fastrand::Rng::with_seed(1));
    let moves = if cost == 0 { 0 } else { (MOVES_PER_PATCH * sections.len()).min(MOST_MOVES) };
    let hottest =
        0.6 * sets.borders.iter().map(|border| border.vertex_count).sum::<usize>() as f32 / sets.borders.len() as f32;
    for done in 0..moves {
        let between = &sets.borders[random.usize(..sets.borders.len())].patches;
        let [patch, neighbour] = [0; 2].map(|_| between[random.usize(..between.len())] as usize);
        let (from, to, bones) = (sections[patch] as usize, sections[neighbour] as usize, sets.bones_of_patch(patch));
        if from == to || bones_used[to] + bones.iter().filter(|&&joint| users[to][joint as usize] == 0).count() > size {
            continue;
        }
        let local_cost = |sections: &[u32]| {
            borders_of
                .get(patch)
                .iter()
                .map(|&border| extra_copies(&sets.borders[border as usize], sections))
                .sum::<usize>()
        };
        let before = local_cost(&sections);
        sections[patch] = to as u32;
        let after = local_cost(&sections);
        // A threshold, not an exponential, so that no library's rounding can change the result.
        if after as f32 - before as f32
            > 3.0 * hottest * (1.0 - done as f32 / moves as f32) * random.f32() * random.f32()
        {
            sections[patch] = from as u32;
            continue;
        }
        for joint in bones.iter().map(|&joint| joint as usize) {
            users[from][joint] -= 1;
            users[to][joint] += 1;
            bones_used[from] -= usize::from(users[from][joint] == 0);
            bones_used[to] += usize::from(users[to][joint] == 1);
        }
        cost = cost + after - before;
        if cost < best_cost {
            best_cost = cost;
            best.clone_from(&sections);
        }
    }
}
