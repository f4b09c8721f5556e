//! A rig's skinned meshes, sectioned.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::partition::partition;
use super::{PaletteTooSmall, SectionSettings, SectionedMesh, Source};
use crate::rig::{Rig, Skeleton};
use crate::{Error, Progress, Result};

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
        let sources = Source::all(rig, settings.influences);
        match PaletteTooSmall::find(rig, &sources, settings.palette) {
            Some(too_small) => Err(too_small.error(rig)),
            None => Self::from_sources(rig, &sources, settings.palette, progress),
        }
    }

    /// Every triangle must fit the palette; see [`PaletteTooSmall::find`].
    pub(crate) fn from_sources(rig: &Rig, sources: &[Source], palette: usize, progress: &Progress) -> Result<Self> {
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
