//! A mesh reduced to what partitioning needs: which bones go together, and where they meet.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::geometry::topology::{Groups, Lists};
use crate::rig::Influences;

/// Joint indices, ascending.
pub(super) type BoneSet = Vec<u32>;

/// Vertices that the same patches share.
pub(super) struct Border {
    pub patches: Vec<u32>,
    pub vertex_count: usize,
}

/// A patch is connected triangles that need the same bones. It is never worth splitting.
pub(crate) struct BoneSets {
    pub(super) joint_count: usize,
    /// The distinct sets that triangles need, in order of first appearance.
    pub(super) sets: Vec<BoneSet>,
    /// Those that lie in no other, largest first. Palettes that hold these hold all.
    pub(super) maximal: Vec<BoneSet>,
    pub(super) set_of_patch: Vec<u32>,
    pub(super) borders: Vec<Border>,
    patch_of_triangle: Vec<u32>,
}

#[derive(Default)]
struct Interner {
    sets: Vec<BoneSet>,
    numbers: FxHashMap<BoneSet, u32>,
}

impl Interner {
    /// The number of the set in `joints`, which is left sorted.
    fn number(&mut self, joints: &mut BoneSet) -> u32 {
        joints.sort_unstable();
        joints.dedup();
        self.numbers.get(joints).copied().unwrap_or_else(|| {
            self.numbers.insert(joints.clone(), self.sets.len() as u32);
            self.sets.push(joints.clone());
            self.sets.len() as u32 - 1
        })
    }
}

pub(super) fn is_subset(small: &[u32], large: &[u32]) -> bool {
    small.iter().all(|joint| large.binary_search(joint).is_ok())
}

pub(super) fn union_size(a: &[u32], b: &[u32]) -> usize {
    a.len() + b.iter().filter(|joint| a.binary_search(joint).is_err()).count()
}

impl BoneSets {
    pub(super) fn new(triangles: &[[u32; 3]], influences: &Influences, joint_count: usize) -> Self {
        let (mut of_vertices, mut of_triangles, mut joints) = (Interner::default(), Interner::default(), Vec::new());
        let number_vertex = |own: &[crate::rig::Influence]| {
            joints.clear();
            joints.extend(own.iter().map(|influence| influence.joint));
            of_vertices.number(&mut joints)
        };
        let set_of_vertex: Vec<u32> = influences.iter().map(number_vertex).collect();
        let mut known = FxHashMap::default();
        let number_triangle = |corners: &[u32; 3]| {
            let sets = corners.map(|vertex| set_of_vertex[vertex as usize]);
            *known.entry(sets).or_insert_with(|| {
                of_triangles
                    .number(&mut sets.iter().flat_map(|&set| of_vertices.sets[set as usize].iter().copied()).collect())
            })
        };
        let set_of_triangle: Vec<u32> = triangles.iter().map(number_triangle).collect();

        let at_vertex = Lists::triangles_at_vertices(set_of_vertex.len(), triangles);
        let (mut groups, mut firsts, mut border_vertices) =
            (Groups::new(triangles.len()), Vec::<u32>::new(), Vec::new());
        for (vertex, around) in at_vertex.iter().enumerate() {
            firsts.clear();
            for &triangle in around {
                match firsts
                    .iter()
                    .find(|&&first| set_of_triangle[first as usize] == set_of_triangle[triangle as usize])
                {
                    Some(&first) => groups.join(first, triangle),
                    None => firsts.push(triangle),
                }
            }
            border_vertices.extend((firsts.len() > 1).then_some(vertex));
        }
        let (patch_of_triangle, patch_count) = groups.labels();
        let mut set_of_patch = vec![0; patch_count];
        patch_of_triangle.iter().zip(set_of_triangle).for_each(|(&patch, set)| set_of_patch[patch as usize] = set);
        let mut shared = BTreeMap::<Vec<u32>, usize>::new();
        for vertex in border_vertices {
            let mut patches: Vec<u32> =
                at_vertex.get(vertex).iter().map(|&triangle| patch_of_triangle[triangle as usize]).collect();
            patches.sort_unstable();
            patches.dedup();
            *shared.entry(patches).or_default() += 1;
        }
        let borders = shared.into_iter().map(|(patches, vertex_count)| Border { patches, vertex_count }).collect();
        Self {
            joint_count,
            maximal: maximal(&of_triangles.sets, joint_count),
            sets: of_triangles.sets,
            set_of_patch,
            borders,
            patch_of_triangle,
        }
    }

    /// The most bones that one triangle needs.
    pub fn largest(&self) -> usize {
        self.maximal.first().map_or(0, Vec::len)
    }

    /// The joints that have any weight.
    pub fn used_joints(&self) -> Vec<u32> {
        let mut joints = self.maximal.concat();
        joints.sort_unstable();
        joints.dedup();
        joints
    }

    pub(super) fn bones_of_patch(&self, patch: usize) -> &[u32] {
        &self.sets[self.set_of_patch[patch] as usize]
    }

    pub(super) fn per_triangle(&self, per_patch: &[u32]) -> Vec<u32> {
        self.patch_of_triangle.iter().map(|&patch| per_patch[patch as usize]).collect()
    }

    pub(super) fn triangles_over(&self, palette: usize) -> Vec<u32> {
        self.patch_of_triangle
            .iter()
            .zip(0..)
            .filter(|&(&patch, _)| self.bones_of_patch(patch as usize).len() > palette)
            .map(|(_, triangle)| triangle)
            .collect()
    }
}

fn maximal(sets: &[BoneSet], joint_count: usize) -> Vec<BoneSet> {
    let mut by_size: Vec<&BoneSet> = sets.iter().collect();
    by_size.sort_by_key(|set| std::cmp::Reverse(set.len()));
    let (mut kept, mut kept_with): (Vec<BoneSet>, Vec<Vec<usize>>) = (Vec::new(), vec![Vec::new(); joint_count]);
    for set in by_size {
        let rarest = set.iter().map(|&joint| &kept_with[joint as usize]).min_by_key(|with| with.len());
        if !rarest.is_some_and(|with| with.iter().any(|&other| is_subset(set, &kept[other]))) {
            set.iter().for_each(|&joint| kept_with[joint as usize].push(kept.len()));
            kept.push(set.clone());
        }
    }
    kept
}
