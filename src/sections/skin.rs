//! A rig's skinned meshes, sectioned.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::{Mat4, Vec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bone_sets::BoneSets;
use super::partition::{Partition, partition};
use super::{Section, SectionBone};
use crate::geometry::topology::Lists;
use crate::rig::{Influence, Influences, Mesh, Pose, Rig, Skeleton, skin_point};
use crate::text::{counted, listed};
use crate::{Error, Progress, Result};

/// The limits of the target GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SectionSettings {
    /// The most bones in one section.
    pub palette: usize,
    /// The most influences on one vertex, from 1 to 8. The heaviest are kept and renormalised.
    pub influences: Option<usize>,
}

impl Default for SectionSettings {
    fn default() -> Self {
        Self { palette: 32, influences: None }
    }
}

impl SectionSettings {
    pub(crate) const INFLUENCES: RangeInclusive<usize> = 1..=8;

    pub(crate) fn check(&self) -> Result<()> {
        if !(1..=usize::from(u16::MAX)).contains(&self.palette) {
            return Err(Error::setting("the palette size is out of range", "Give a value from 1 to 65535."));
        }
        if self.influences.is_some_and(|limit| !Self::INFLUENCES.contains(&limit)) {
            return Err(Error::setting("the influence limit is out of range", "Give a value from 1 to 8."));
        }
        Ok(())
    }
}

/// One skinned primitive, with its vertices and triangles in section order.
#[derive(Clone, Debug)]
pub struct SectionedMesh {
    source_mesh: usize,
    sections: Vec<Section>,
    source_vertices: Vec<u32>,
    indices: Vec<u32>,
    /// Joints index the vertex's own section's bones.
    pub(crate) influences: Influences,
    /// The section of each of the source's triangles.
    pub(crate) section_of_triangle: Vec<u32>,
    pub(crate) duplicated_vertices: usize,
    pub(crate) least_sections: usize,
}

impl SectionedMesh {
    fn new(rig: &Rig, source: &Source, partition: Partition, palette: usize) -> Self {
        let mesh = &rig.meshes[source.mesh];
        let section_of_triangle = source.sets.per_triangle(&partition.section_of_patch);
        let (mut sections, mut source_vertices, mut indices, mut influences) =
            (Vec::new(), Vec::new(), Vec::new(), Influences::default());
        let (mut new_vertex, mut new_joint) = (vec![None; mesh.positions.len()], vec![0; mesh.skin.joints.len()]);
        for (triangles, joints) in
            Lists::by_label(partition.palettes.len(), &section_of_triangle).iter().zip(&partition.palettes)
        {
            let (first_vertex, first_index) = (source_vertices.len() as u32, indices.len());
            joints.iter().zip(0..).for_each(|(&joint, slot)| new_joint[joint as usize] = slot);
            for old in triangles.iter().flat_map(|&triangle| mesh.triangles[triangle as usize]) {
                let known = new_vertex[old as usize].filter(|&vertex| vertex >= first_vertex);
                indices.push(*new_vertex[old as usize].insert(known.unwrap_or(source_vertices.len() as u32)));
                if known.is_none() {
                    source_vertices.push(old);
                    influences.push_exact(
                        source
                            .influences
                            .of(old as usize)
                            .iter()
                            .map(|own| Influence { joint: new_joint[own.joint as usize], ..*own }),
                    );
                }
            }
            let mut section =
                Section::new(first_vertex as usize..source_vertices.len(), first_index..indices.len(), palette);
            let bone = |&joint: &u32| {
                let node = mesh.skin.joints[joint as usize];
                SectionBone {
                    name: rig.skeleton.label(node),
                    node,
                    bone_from_mesh: mesh.skin.joint_from_mesh[joint as usize],
                }
            };
            section.bones = joints.iter().map(bone).collect();
            sections.push(section);
        }
        let duplicated_vertices = source_vertices.len() - new_vertex.iter().flatten().count();
        Self {
            source_mesh: source.mesh,
            sections,
            source_vertices,
            indices,
            influences,
            section_of_triangle,
            duplicated_vertices,
            least_sections: partition.lower_bound,
        }
    }

    /// The index of the rig's mesh that this was made from.
    pub fn source_mesh(&self) -> usize {
        self.source_mesh
    }

    /// The draw calls, in order.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// The source's vertex behind each vertex. One on a seam appears once for each of its sections.
    pub fn source_vertices(&self) -> &[u32] {
        &self.source_vertices
    }

    /// Three to a triangle, counted from the mesh's first vertex and not the section's.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// A vertex's joint indices into its section's bones, with their weights, heaviest first.
    pub fn joints_and_weights(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.influences.of(vertex).iter().map(|influence| (influence.joint as usize, influence.weight))
    }

    /// Every vertex in world space, skinned by its own section's palette. `source` is the mesh that
    /// this was made from, and `pose` is of the skeleton that it is attached to.
    pub fn posed_positions(&self, source: &Mesh, pose: &Pose) -> Vec<Vec3> {
        let positions = source.morphed_positions(pose);
        let mut posed = Vec::with_capacity(self.source_vertices.len());
        for section in &self.sections {
            let palette: Vec<Mat4> = section.palette(Mat4::IDENTITY, pose).collect();
            posed.extend(section.vertices().map(|vertex| {
                skin_point(positions[self.source_vertices[vertex] as usize], self.influences.of(vertex), &palette)
            }));
        }
        posed
    }
}

/// A skinned mesh under an influence limit, ready to be partitioned at any palette size.
pub(crate) struct Source<'a> {
    pub mesh: usize,
    pub influences: Cow<'a, Influences>,
    pub sets: BoneSets,
}

impl<'a> Source<'a> {
    /// Every skinned mesh of the rig.
    pub fn all(rig: &'a Rig, influence_limit: Option<usize>) -> Vec<Self> {
        let source = |(index, mesh): (usize, &'a Mesh)| {
            let limit = influence_limit.filter(|&limit| limit < mesh.influences.most_per_vertex());
            let influences =
                limit.map_or(Cow::Borrowed(&mesh.influences), |limit| Cow::Owned(mesh.influences.limited(limit)));
            Self { mesh: index, sets: BoneSets::new(&mesh.triangles, &influences, mesh.skin.joints.len()), influences }
        };
        rig.meshes.par_iter().enumerate().filter(|(_, mesh)| mesh.skinned).map(source).collect()
    }

    /// The smallest palette that holds every triangle.
    pub fn smallest_palette(sources: &[Self]) -> usize {
        sources.iter().map(|source| source.sets.largest()).max().unwrap_or(1)
    }
}

/// Why a palette cannot hold some triangles, and what would.
#[derive(Clone, Debug)]
pub(crate) struct PaletteTooSmall {
    pub palette: usize,
    pub smallest_palette: usize,
    /// The highest influence limit that lets every triangle through, if any does.
    pub influence_limit: Option<usize>,
    /// Each mesh's triangles that do not fit.
    pub triangles: Vec<(usize, Vec<u32>)>,
}

impl PaletteTooSmall {
    pub fn find(rig: &Rig, sources: &[Source], palette: usize) -> Option<Self> {
        let smallest_palette = Some(Source::smallest_palette(sources)).filter(|&smallest| smallest > palette)?;
        let most = sources.iter().map(|source| source.influences.most_per_vertex()).max().unwrap_or(1);
        let influence_limit = SectionSettings::INFLUENCES
            .rev()
            .filter(|&limit| limit < most)
            .find(|&limit| Source::smallest_palette(&Source::all(rig, Some(limit))) <= palette);
        let triangles = sources
            .iter()
            .map(|source| (source.mesh, source.sets.triangles_over(palette)))
            .filter(|(_, over)| !over.is_empty())
            .collect();
        Some(Self { palette, smallest_palette, influence_limit, triangles })
    }

    pub fn error(&self, rig: &Rig) -> Error {
        let count = counted(self.triangles.iter().map(|(_, over)| over.len()).sum(), "triangle");
        let meshes = listed(self.triangles.iter().map(|(mesh, _)| &rig.meshes[*mesh].label));
        let other_way = self.influence_limit.map_or("no influence limit would let them through".into(), |limit| {
            format!("an influence limit of {limit} would let them through")
        });
        Error::setting(
            format!("a palette of {} is too small for {count} of {meshes}", self.palette),
            format!("The smallest palette that works is {}; {other_way}.", self.smallest_palette),
        )
    }
}

/// Every skinned mesh of a rig, in sections. A clone shares the skeleton.
#[derive(Clone, Debug)]
pub struct SectionedSkin {
    meshes: Vec<SectionedMesh>,
}

impl SectionedSkin {
    /// Splits each skinned primitive into the fewest sections that it can, and then with the fewest
    /// duplicated vertices. The result is deterministic. Fails if some triangle needs more bones
    /// than the palette holds.
    pub fn new(rig: &Rig, settings: &SectionSettings, progress: &Progress) -> Result<Self> {
        settings.check()?;
        Self::from_sources(rig, &Source::all(rig, settings.influences), settings.palette, progress)
    }

    pub(crate) fn from_sources(rig: &Rig, sources: &[Source], palette: usize, progress: &Progress) -> Result<Self> {
        if let Some(too_small) = PaletteTooSmall::find(rig, sources, palette) {
            return Err(too_small.error(rig));
        }
        let split = |source: &Source| {
            progress.check().map(|()| SectionedMesh::new(rig, source, partition(&source.sets, palette), palette))
        };
        Ok(Self { meshes: sources.par_iter().map(split).collect::<Result<_>>()? })
    }

    /// One for each skinned mesh of the rig, in its order.
    pub fn meshes(&self) -> &[SectionedMesh] {
        &self.meshes
    }

    /// The number of draw calls.
    pub fn section_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.sections.len()).sum()
    }

    /// A proven lower bound: no split of these primitives has fewer sections.
    pub fn least_section_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.least_sections).sum()
    }

    /// How many vertices the seams add.
    pub fn duplicated_vertex_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.duplicated_vertices).sum()
    }

    /// A copy whose bones are those of the same names in another skeleton. The error names every
    /// bone that is missing there or ambiguous.
    pub fn reattached(&self, skeleton: &Skeleton) -> Result<Self> {
        let (mut copy, mut missing, mut ambiguous) = (self.clone(), BTreeSet::new(), BTreeSet::new());
        for bone in copy.meshes.iter_mut().flat_map(|mesh| &mut mesh.sections).flat_map(|section| &mut section.bones) {
            match skeleton.named(&bone.name)[..] {
                [node] => bone.node = node,
                // An unnamed bone is known by its index.
                [] if bone.node < skeleton.nodes.len() && skeleton.label(bone.node) == bone.name => {}
                [] => drop(missing.insert(bone.name.clone())),
                _ => drop(ambiguous.insert(bone.name.clone())),
            }
        }
        let faults: Vec<String> = [("missing", missing), ("ambiguous", ambiguous)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(fault, names)| format!("{fault} bones: {}", Vec::from_iter(names).join(", ")))
            .collect();
        if faults.is_empty() {
            Ok(copy)
        } else {
            Err(Error::setting(
                format!("the skin cannot be reattached; {}", faults.join("; ")),
                "Use a skeleton that has each of its bones once.",
            ))
        }
    }
}
