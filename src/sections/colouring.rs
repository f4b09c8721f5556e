//! Seams between sections, and colour numbers that tell neighbours apart and stay steady.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::SectionedSkin;
use crate::geometry::topology::{Weld, edges_of};
use crate::rig::Rig;

/// Sections are numbered through the whole skin, mesh after mesh.
#[derive(Clone, Default)]
pub(crate) struct Colouring {
    /// Each section's colour number.
    pub colours: Vec<usize>,
    /// Each sectioned mesh's edges between two sections, as source vertices.
    pub seams: Vec<Vec<[u32; 2]>>,
    /// The colour number of every skinned triangle.
    triangle_colours: Vec<u32>,
}

impl Colouring {
    /// Each section takes the colour that most of its triangles had in `earlier`, where it can.
    /// Colours repeat only when more than `colour_count` sections need them, and then not on neighbours.
    pub fn new(rig: &Rig, skin: &SectionedSkin, earlier: &Self, colour_count: usize) -> Self {
        let count = skin.section_count();
        let (mut neighbours, mut seams, mut sections) = (vec![BTreeSet::new(); count], Vec::new(), Vec::new());
        let mut first_section = 0;
        for part in skin.meshes() {
            let mesh = &rig.meshes[part.source_mesh()];
            // A UV seam parts vertices but not the surface.
            let welded = (part.sections().len() > 1).then(|| Weld::new(&mesh.positions).welded_of);
            let (mut section_at_edge, mut own_seams) = (FxHashMap::default(), Vec::new());
            for (&triangle, &local) in mesh.triangles.iter().zip(&part.section_of_triangle) {
                let section = first_section + local as usize;
                sections.push(section);
                for (edge, [a, b]) in welded.iter().flat_map(|welded| {
                    edges_of(triangle).map(|edge| (edge, edge.map(|vertex| welded[vertex as usize])))
                }) {
                    if let Some(other) =
                        section_at_edge.insert([a.min(b), a.max(b)], section).filter(|&other| other != section)
                    {
                        neighbours[section].insert(other);
                        neighbours[other].insert(section);
                        own_seams.push(edge);
                    }
                }
            }
            seams.push(own_seams);
            first_section += part.sections().len();
        }

        let mut overlap = vec![vec![0_usize; colour_count]; count];
        sections
            .iter()
            .zip(&earlier.triangle_colours)
            .for_each(|(&section, &colour)| overlap[section][colour as usize % colour_count] += 1);
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|&section| std::cmp::Reverse(overlap[section].iter().max().copied()));
        let (mut colours, mut uses) = (vec![usize::MAX; count], vec![0_usize; colour_count]);
        for section in order {
            let rank = |&colour: &usize| {
                let clashes = neighbours[section].iter().filter(|&&other| colours[other] == colour).count();
                (
                    clashes,
                    uses[colour] >= count.div_ceil(colour_count),
                    std::cmp::Reverse(overlap[section][colour]),
                    uses[colour],
                )
            };
            colours[section] = (0..colour_count).min_by_key(rank).unwrap_or(0);
            uses[colours[section]] += 1;
        }
        Self { triangle_colours: sections.iter().map(|&section| colours[section] as u32).collect(), colours, seams }
    }
}
