//! Gathers a foot's vertices from the rig's meshes.
//!
//! A member is a drawn vertex that belongs to the foot. Members that are exact copies, as at a UV seam, share one
//! of the foot's own vertex numbers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FootMesh, FootMorph, LocalInfluence, Member, MorphOffset, ROOT_BONE, WEIGHT_TIE};
use crate::rig::{Influence, Mesh, Property, Rig, VertexOffset};
use crate::sole::Subject;
use crate::sole::feet::FootRoot;

impl FootMesh {
    /// The drawn vertices whose dominant bone is part of the foot, from the subject's meshes.
    pub fn gather(rig: &Rig, root: &FootRoot, subject: &Subject) -> Self {
        let morphed_nodes = nodes_with_animated_morphs(rig);
        let mut builder = FootMeshBuilder::new(root.node);

        for (index, mesh) in rig.meshes.iter().enumerate() {
            if subject.excludes(mesh) {
                continue;
            }
            let joint_is_in_foot: Vec<bool> =
                mesh.skin.joints.iter().map(|&node| root.contains(&rig.skeleton, node)).collect();
            if joint_is_in_foot.contains(&true) {
                let is_morphed = morphed_nodes.contains(&mesh.node);
                builder.add_mesh(&Source { index, mesh, joint_is_in_foot, is_morphed });
            }
        }
        builder.foot
    }
}

/// The nodes whose morph weights any of the rig's clips animates.
fn nodes_with_animated_morphs(rig: &Rig) -> FxHashSet<usize> {
    let channels = rig.clips.iter().flat_map(|clip| &clip.channels);
    channels.filter(|channel| channel.property == Property::MorphWeights).map(|channel| channel.node).collect()
}

/// A mesh whose skin has a joint in the foot.
struct Source<'a> {
    /// An index into the rig's meshes.
    index: usize,
    mesh: &'a Mesh,
    joint_is_in_foot: Vec<bool>,
    /// Whether a clip animates its morph targets.
    is_morphed: bool,
}

impl Source<'_> {
    /// The index of the dominant bone among the vertex's influences, or `None` if that bone is not in the foot.
    /// Of bones that tie for the heaviest weight, one in the foot counts as dominant.
    fn dominant_slot_in_foot(&self, mesh_vertex: usize) -> Option<usize> {
        let heaviest_first = self.mesh.influences.of(mesh_vertex);
        let least_tied_weight = heaviest_first.first()?.weight - WEIGHT_TIE;
        let mut tied = heaviest_first.iter().take_while(|influence| influence.weight >= least_tied_weight);
        tied.position(|influence| self.joint_is_in_foot[influence.joint as usize])
    }
}

struct FootMeshBuilder {
    foot: FootMesh,
    bone_of_node: FxHashMap<usize, u32>,
}

impl FootMeshBuilder {
    fn new(root: usize) -> Self {
        let foot = FootMesh {
            root,
            bones: vec![root],
            members: Vec::new(),
            influences: Vec::new(),
            influence_starts: vec![0],
            morphs: Vec::new(),
        };
        Self { foot, bone_of_node: FxHashMap::from_iter([(root, ROOT_BONE as u32)]) }
    }

    fn add_mesh(&mut self, source: &Source) {
        let first_member = self.foot.members.len();
        self.add_vertices(source);
        if source.is_morphed {
            self.add_morphs(source.mesh, first_member);
        }
    }

    /// Adds the mesh's vertices that are in the foot. A vertex's twin is the first vertex at the same position.
    /// It takes its twin's number if their influences match too, unless a morph target could part them.
    fn add_vertices(&mut self, source: &Source) {
        let mesh = source.mesh;
        let mut first_vertex_at = FxHashMap::default();
        let mut influences = Vec::new();

        for mesh_vertex in mesh.drawn_vertices() {
            let Some(dominant_slot) = source.dominant_slot_in_foot(mesh_vertex) else {
                continue;
            };
            influences.clear();
            for influence in mesh.influences.of(mesh_vertex) {
                influences.push(self.local_influence(mesh, mesh_vertex, influence));
            }
            influences.swap(0, dominant_slot);

            let next_vertex = self.foot.vertex_count() as u32;
            let position_bits = mesh.positions[mesh_vertex].to_array().map(f32::to_bits);
            let twin = *first_vertex_at.entry(position_bits).or_insert(next_vertex);
            let repeats_twin = twin != next_vertex && !source.is_morphed && self.foot.influences(twin) == influences;

            let vertex = if repeats_twin { twin } else { self.push_vertex(&influences) };
            self.foot.members.push(Member { mesh: source.index as u32, mesh_vertex: mesh_vertex as u32, vertex });
        }
    }

    /// Adds a distinct vertex, and returns its number.
    fn push_vertex(&mut self, influences: &[LocalInfluence]) -> u32 {
        let vertex = self.foot.vertex_count() as u32;
        self.foot.influences.extend_from_slice(influences);
        self.foot.influence_starts.push(self.foot.influences.len() as u32);
        vertex
    }

    /// The influence, with the vertex put in its bone's space. The bone is added to the foot's bones if it is new.
    fn local_influence(&mut self, mesh: &Mesh, mesh_vertex: usize, influence: &Influence) -> LocalInfluence {
        let node = mesh.node_of(influence);
        let next_bone = self.foot.bones.len() as u32;
        let bone = *self.bone_of_node.entry(node).or_insert(next_bone);
        if bone == next_bone {
            self.foot.bones.push(node);
        }

        let joint_from_mesh = &mesh.skin.joint_from_mesh[influence.joint as usize];
        let point = joint_from_mesh.transform_point3(mesh.positions[mesh_vertex]);
        LocalInfluence { point, weight: influence.weight, bone }
    }

    /// Adds the mesh's morph targets that move any of its members, which start at `first_member`.
    fn add_morphs(&mut self, mesh: &Mesh, first_member: usize) {
        for (target, morph) in mesh.morphs.iter().enumerate() {
            let offsets = self.morph_offsets(mesh, target, &self.foot.members[first_member..]);
            if !offsets.is_empty() {
                let default_weight = morph.default_weight;
                self.foot.morphs.push(FootMorph { node: mesh.node, target, default_weight, offsets });
            }
        }
    }

    /// How one of the mesh's morph targets moves the mesh's `members`, bone by bone.
    fn morph_offsets(&self, mesh: &Mesh, target: usize, members: &[Member]) -> Vec<MorphOffset> {
        debug_assert!(members.is_sorted_by_key(|member| member.mesh_vertex));
        let mut offsets = Vec::new();

        for &VertexOffset { vertex: mesh_vertex, offset: mesh_offset } in mesh.morphs[target].position_offsets.iter() {
            let Ok(member) = members.binary_search_by_key(&mesh_vertex, |member| member.mesh_vertex) else {
                continue;
            };
            for influence in mesh.influences.of(mesh_vertex as usize) {
                let joint_from_mesh = &mesh.skin.joint_from_mesh[influence.joint as usize];
                offsets.push(MorphOffset {
                    vertex: members[member].vertex,
                    bone: self.bone_of_node[&mesh.node_of(influence)],
                    weighted_offset: joint_from_mesh.transform_vector3(mesh_offset) * influence.weight,
                });
            }
        }
        offsets
    }
}
