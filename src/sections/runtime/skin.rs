//! A rig's skinned meshes, sectioned.

use std::collections::BTreeSet;

use super::mesh::SectionedMesh;
use super::section::SectionBone;
use crate::Result;
use crate::problem::SectionsProblem;
use crate::rig::Skeleton;
use crate::sections::settings::SectionSettings;

/// Every skinned mesh of a rig, in sections. A clone shares the skeleton.
#[derive(Clone, Debug)]
pub struct SectionedSkin {
    pub(in crate::sections) meshes: Vec<SectionedMesh>,
    pub(in crate::sections) settings: SectionSettings,
    /// How many primitives are left unskinned.
    pub(in crate::sections) rigid_mesh_count: usize,
    /// The rig's meshes that the export leaves out.
    pub(crate) dropped_meshes: Vec<usize>,
}

impl SectionedSkin {
    /// The settings that it was split with.
    pub(crate) fn settings(&self) -> &SectionSettings {
        &self.settings
    }

    /// A sectioned mesh for each skinned mesh of the rig, in the rig's order.
    pub fn meshes(&self) -> &[SectionedMesh] {
        &self.meshes
    }

    /// The number of draw calls for the whole rig: one for each section, and one for each unskinned primitive.
    pub fn draw_count(&self) -> usize {
        self.section_count() + self.rigid_mesh_count
    }

    /// How many bones carry weight.
    pub fn weighted_bone_count(&self) -> usize {
        let sections = self.meshes.iter().flat_map(|mesh| &mesh.sections);
        let nodes: BTreeSet<usize> = sections.flat_map(|section| &section.bones).map(|bone| bone.node).collect();
        nodes.len()
    }

    /// The number of draw calls for the skinned meshes.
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

    /// A copy attached to another skeleton, with each bone matched by name. The error names every bone that is
    /// missing there or ambiguous.
    pub fn reattached(&self, skeleton: &Skeleton) -> Result<Self> {
        self.reattached_among(skeleton, skeleton.parents_first())
    }

    /// The same as [`Self::reattached`], with only the node `root` and those under it, so that one of two characters
    /// in a scene can be chosen.
    pub fn reattached_under(&self, skeleton: &Skeleton, root: usize) -> Result<Self> {
        let node_count = skeleton.nodes.len();
        if root >= node_count {
            return Err(SectionsProblem::NoSuchRoot { root, node_count }.into());
        }
        self.reattached_among(skeleton, skeleton.subtree(root))
    }

    fn reattached_among(&self, skeleton: &Skeleton, nodes: &[usize]) -> Result<Self> {
        let mut copy = self.clone();
        let mut missing = BTreeSet::new();
        let mut ambiguous = BTreeSet::new();
        for bone in copy.bones_mut() {
            match find_bone(skeleton, nodes, bone) {
                BoneMatch::Node(node) => bone.node = node,
                BoneMatch::Missing => {
                    missing.insert(bone.name.clone());
                }
                BoneMatch::Ambiguous => {
                    ambiguous.insert(bone.name.clone());
                }
            }
        }

        if !missing.is_empty() || !ambiguous.is_empty() {
            let missing = Vec::from_iter(missing);
            let ambiguous = Vec::from_iter(ambiguous);
            return Err(SectionsProblem::CannotReattach { missing, ambiguous }.into());
        }
        Ok(copy)
    }

    /// Every entry of every section's palette.
    fn bones_mut(&mut self) -> impl Iterator<Item = &mut SectionBone> {
        let sections = self.meshes.iter_mut().flat_map(|mesh| &mut mesh.sections);
        sections.flat_map(|section| &mut section.bones)
    }
}

/// What a skeleton has under a bone's name.
enum BoneMatch {
    Node(usize),
    Missing,
    Ambiguous,
}

fn find_bone(skeleton: &Skeleton, nodes: &[usize], bone: &SectionBone) -> BoneMatch {
    match skeleton.named_among(nodes.iter().copied(), &bone.name).as_slice() {
        [node] => BoneMatch::Node(*node),
        [] if nodes.contains(&bone.node) && is_same_unnamed_node(skeleton, bone) => BoneMatch::Node(bone.node),
        [] => BoneMatch::Missing,
        _ => BoneMatch::Ambiguous,
    }
}

/// Whether the skeleton's node at the bone's index has the bone's label. This is how an unnamed bone is matched,
/// because its label is made from its index.
fn is_same_unnamed_node(skeleton: &Skeleton, bone: &SectionBone) -> bool {
    skeleton.label(bone.node) == bone.name
}
