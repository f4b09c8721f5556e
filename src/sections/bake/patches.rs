//! A mesh reduced to what partitioning needs: which bones go together, and where they meet.
//!
//! A patch is a connected group of triangles that need the same set of bones. A border is where patches meet.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bone_sets::{BoneSet, DistinctSets, maximal_sets, sort_and_dedup, union_of};
use crate::geometry::{Lists, UnionFind};
use crate::rig::Influences;

/// A mesh as patches. Partitioning keeps each patch whole, in one section.
pub(crate) struct Patches {
    /// How many joints the mesh's skin has.
    pub(super) joint_count: usize,
    /// The distinct sets of bones that triangles need, in order of first appearance.
    pub(super) sets: Vec<BoneSet>,
    /// The sets that are not a subset of any other, largest first. Palettes that hold these hold every set.
    pub(super) maximal_sets: Vec<BoneSet>,
    /// Each patch's index into `sets`. Patches are numbered in order of their first triangle.
    pub(super) set_of_patch: Vec<u32>,
    pub(super) borders: Vec<Border>,
    patch_of_triangle: Vec<u32>,
}

/// The vertices that the same two or more patches share.
pub(super) struct Border {
    pub patches: Vec<u32>,
    pub vertex_count: usize,
}

impl Border {
    /// How many vertices this border adds: a copy of each of its vertices for each section there after the first.
    pub fn duplicated_vertices(&self, section_of_patch: &[u32]) -> usize {
        let mut extra_sections = 0;
        for (index, &patch) in self.patches.iter().enumerate().skip(1) {
            let section = section_of_patch[patch as usize];
            let earlier_patches = &self.patches[..index];
            if earlier_patches.iter().all(|&earlier| section_of_patch[earlier as usize] != section) {
                extra_sections += 1;
            }
        }
        self.vertex_count * extra_sections
    }
}

impl Patches {
    pub(super) fn new(triangles: &[[u32; 3]], influences: &Influences, joint_count: usize) -> Self {
        let vertex_sets = sets_of_vertices(influences);
        let triangle_sets = sets_of_triangles(triangles, &vertex_sets);

        let triangles_at_vertex = Lists::triangles_at_vertices(vertex_sets.set_of_item.len(), triangles);
        let Grouping { patch_of_triangle, patch_count, border_vertices } =
            group_triangles(&triangles_at_vertex, &triangle_sets.set_of_item);

        let mut set_of_patch = vec![0; patch_count];
        for (&patch, &set) in patch_of_triangle.iter().zip(&triangle_sets.set_of_item) {
            set_of_patch[patch as usize] = set;
        }

        Self {
            joint_count,
            maximal_sets: maximal_sets(&triangle_sets.sets, joint_count),
            sets: triangle_sets.sets,
            set_of_patch,
            borders: gather_borders(&border_vertices, &triangles_at_vertex, &patch_of_triangle),
            patch_of_triangle,
        }
    }

    pub fn count(&self) -> usize {
        self.set_of_patch.len()
    }

    /// The [`BoneSet`] that a patch needs.
    pub fn joints_of(&self, patch: usize) -> &[u32] {
        &self.sets[self.set_of_patch[patch] as usize]
    }

    /// How many vertices the seams add when the patches lie in these sections.
    pub fn duplicated_vertices(&self, section_of_patch: &[u32]) -> usize {
        debug_assert_eq!(section_of_patch.len(), self.count());
        self.borders.iter().map(|border| border.duplicated_vertices(section_of_patch)).sum()
    }

    /// The most bones that one triangle needs.
    pub(super) fn largest_set_size(&self) -> usize {
        self.maximal_sets.first().map_or(0, Vec::len)
    }

    /// The joints that have weight on any triangle.
    pub(super) fn used_joints(&self) -> BoneSet {
        union_of(&self.maximal_sets)
    }

    /// For each patch, the indices of the borders that it lies on.
    pub(super) fn borders_of_each_patch(&self) -> Lists {
        let numbered_borders = self.borders.iter().enumerate();
        let memberships =
            numbered_borders.flat_map(|(index, border)| border.patches.iter().map(move |&patch| (patch, index as u32)));
        Lists::gather(self.count(), memberships)
    }

    /// Gives each triangle the value of its patch.
    pub(super) fn per_triangle(&self, value_of_patch: &[u32]) -> Vec<u32> {
        self.patch_of_triangle.iter().map(|&patch| value_of_patch[patch as usize]).collect()
    }

    pub(super) fn triangles_too_large_for(&self, palette_size: usize) -> Vec<u32> {
        let mut triangles = Vec::new();
        for (triangle, &patch) in self.patch_of_triangle.iter().enumerate() {
            if self.joints_of(patch as usize).len() > palette_size {
                triangles.push(triangle as u32);
            }
        }
        triangles
    }
}

/// The bones that each vertex, or each triangle, needs.
struct NeededSets {
    /// The distinct sets, in order of first appearance.
    sets: Vec<BoneSet>,
    /// Each vertex's or triangle's index into `sets`.
    set_of_item: Vec<u32>,
}

fn sets_of_vertices(influences: &Influences) -> NeededSets {
    let mut distinct = DistinctSets::default();
    let mut set_of_vertex = Vec::with_capacity(influences.iter().len());
    let mut joints = Vec::new();
    for vertex_influences in influences.iter() {
        joints.clear();
        joints.extend(vertex_influences.iter().map(|influence| influence.joint));
        sort_and_dedup(&mut joints);
        set_of_vertex.push(distinct.insert(&joints));
    }
    NeededSets { sets: distinct.sets, set_of_item: set_of_vertex }
}

/// The set that each triangle needs: the union of its three corners' sets.
fn sets_of_triangles(triangles: &[[u32; 3]], vertex_sets: &NeededSets) -> NeededSets {
    let mut distinct = DistinctSets::default();
    let mut set_of_triangle = Vec::with_capacity(triangles.len());
    // Most triangles have the same three corner sets as some other, so each union is worked out once.
    let mut known_unions: FxHashMap<[u32; 3], u32> = FxHashMap::default();
    for corners in triangles {
        let corner_sets = corners.map(|vertex| vertex_sets.set_of_item[vertex as usize]);
        let set = known_unions.entry(corner_sets).or_insert_with(|| {
            let joints = union_of(corner_sets.map(|set| &vertex_sets.sets[set as usize]));
            distinct.insert(&joints)
        });
        set_of_triangle.push(*set);
    }
    NeededSets { sets: distinct.sets, set_of_item: set_of_triangle }
}

/// Triangles grouped into patches.
struct Grouping {
    patch_of_triangle: Vec<u32>,
    patch_count: usize,
    /// The vertices where two or more patches meet.
    border_vertices: Vec<usize>,
}

/// Joins the triangles that share a vertex and need the same set.
fn group_triangles(triangles_at_vertex: &Lists, set_of_triangle: &[u32]) -> Grouping {
    let mut groups = UnionFind::new(set_of_triangle.len());
    let mut border_vertices = Vec::new();
    // One triangle for each distinct set round the vertex in hand.
    let mut representatives: Vec<u32> = Vec::new();
    for (vertex, triangles) in triangles_at_vertex.iter().enumerate() {
        representatives.clear();
        for &triangle in triangles {
            let set = set_of_triangle[triangle as usize];
            match representatives.iter().find(|&&other| set_of_triangle[other as usize] == set) {
                Some(&representative) => groups.join(representative, triangle),
                None => representatives.push(triangle),
            }
        }
        if representatives.len() > 1 {
            border_vertices.push(vertex);
        }
    }

    let patches = groups.into_labels();
    Grouping { patch_of_triangle: patches.label_of, patch_count: patches.count, border_vertices }
}

/// Groups the border vertices into borders: one for each distinct list of patches that meet at a vertex.
fn gather_borders(border_vertices: &[usize], triangles_at_vertex: &Lists, patch_of_triangle: &[u32]) -> Vec<Border> {
    let mut vertex_counts: BTreeMap<Vec<u32>, usize> = BTreeMap::new();
    for &vertex in border_vertices {
        let triangles = triangles_at_vertex.get(vertex);
        let mut patches: Vec<u32> = triangles.iter().map(|&triangle| patch_of_triangle[triangle as usize]).collect();
        patches.sort_unstable();
        patches.dedup();
        *vertex_counts.entry(patches).or_default() += 1;
    }
    vertex_counts.into_iter().map(|(patches, vertex_count)| Border { patches, vertex_count }).collect()
}
