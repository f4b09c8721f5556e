//! Decides which primitives can be drawn as one.
//!
//! A rigid primitive's *carrier* is the node that it is weighted to once it is merged.

use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;
use rustc_hash::FxHashMap;

use super::join::{Placed, join};
use crate::geometry::Bounds;
use crate::rig::{DrawState, Mesh, Pose, Rig, ScaleInheritance, Skin};
use crate::sections::runtime::Batch;

/// Two skins bind a bone alike if they put a mesh's corners within this many millimetres of each other.
const SAME_BINDING_MM: f32 = 0.02;

/// Why a batch was not merged with an earlier one of its material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Apart {
    /// Each has morph targets, and weights for those belong to a node.
    OwnMorphTargets,
    OtherBindPose,
    OtherSkeleton,
    /// It can be shown or hidden by itself, or is drawn at some levels of detail only.
    ShownByItself,
    /// One has normals or material variants that the other lacks.
    OtherShading,
}

impl std::fmt::Display for Apart {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::OwnMorphTargets => "it and another mesh of its material each have morph targets",
            Self::OtherBindPose => "it was bound in another pose than the rest of its material",
            Self::OtherSkeleton => "it hangs from another top node than the rest of its material",
            Self::ShownByItself => "it or another mesh of its material is shown or hidden by itself",
            Self::OtherShading => "it differs from the rest of its material in having normals, or in its variants",
        })
    }
}

/// What primitives must have in common to be merged.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Likeness<'a> {
    material: Option<usize>,
    state: &'a DrawState,
    levels_of_detail: Option<Range<usize>>,
    /// The node, for a mesh that the file hides or that has levels of detail. Those are shown node by node.
    shown_node: Option<usize>,
    /// The top of the tree that moves it. A skin's joints must have one.
    top_node: usize,
}

impl<'a> Likeness<'a> {
    fn of(rig: &Rig, mesh: &'a Mesh) -> Self {
        let is_shown_by_node = mesh.is_hidden_in_file || mesh.levels_of_detail.is_some();
        Self {
            material: mesh.material,
            state: &mesh.draw_state,
            levels_of_detail: mesh.levels_of_detail.clone(),
            shown_node: is_shown_by_node.then_some(mesh.node),
            top_node: rig.skeleton.lineage(mesh.skin.joints[0]).last().unwrap_or(mesh.node),
        }
    }
}

/// Primitives that are being gathered into one batch.
struct Group {
    placed: Vec<Placed>,
    /// The joints that carry weight so far, in the batch's space.
    skin: Skin,
    joint_of_node: FxHashMap<usize, u32>,
    /// The first part's whole skin, whose space the batch takes.
    first_skin: Arc<Skin>,
    morph_node: Option<usize>,
}

struct Poses<'a> {
    rest: &'a Pose,
    bind: &'a Pose,
}

/// Each of these primitives as a batch of its own.
pub(super) fn unmerged(meshes: Vec<usize>) -> Vec<Batch> {
    meshes.into_iter().map(Batch::alone).collect()
}

/// These primitives in as few batches as draw the same, in the order of their hosts.
pub(super) fn merged(rig: &Rig, meshes: Vec<usize>, bind_pose: &Pose) -> Vec<Batch> {
    let poses = Poses { rest: &rig.rest_pose(), bind: bind_pose };
    let is_keyed = keyed_nodes(rig);
    let mut groups: Vec<Group> = Vec::new();
    let mut groups_by_likeness: FxHashMap<Likeness, Vec<usize>> = FxHashMap::default();

    // Skinned meshes go first, since a rigid one fits any bind pose.
    let mut order = meshes;
    order.sort_by_key(|&index| !rig.meshes[index].skinned);

    for index in order {
        let mesh = &rig.meshes[index];
        let skin = if mesh.skinned { Arc::clone(&mesh.skin) } else { Arc::new(carried_skin(rig, mesh, &is_keyed)) };
        let candidate = Candidate::new(index, mesh, skin);

        let alike = groups_by_likeness.entry(Likeness::of(rig, mesh)).or_default();
        let has_joined = alike.iter().any(|&group| groups[group].try_add(rig, &candidate, &poses));
        if !has_joined {
            alike.push(groups.len());
            groups.push(Group::of(&candidate));
        }
    }

    let mut batches: Vec<Batch> = groups.into_iter().map(|group| group.into_batch(rig, poses.rest)).collect();
    batches.sort_by_key(|batch| batch.host);
    batches
}

/// For each batch, why it is not merged with the first of its material. `None` for that first one.
pub(crate) fn reasons_apart(rig: &Rig, batches: &[Batch]) -> Vec<Option<Apart>> {
    let mut first_of_material: FxHashMap<Option<usize>, &Mesh> = FxHashMap::default();
    let mut reasons = Vec::new();
    for batch in batches {
        let host = &rig.meshes[batch.host];
        let first = *first_of_material.entry(host.material).or_insert(host);
        reasons.push((!std::ptr::eq(first, host)).then(|| reason_apart(rig, host, first)));
    }
    reasons
}

fn reason_apart(rig: &Rig, mesh: &Mesh, other: &Mesh) -> Apart {
    let own = Likeness::of(rig, mesh);
    let others = Likeness::of(rig, other);
    if own == others {
        let both_morph = !mesh.morphs.is_empty() && !other.morphs.is_empty();
        if both_morph && mesh.node != other.node { Apart::OwnMorphTargets } else { Apart::OtherBindPose }
    } else if own.top_node != others.top_node {
        Apart::OtherSkeleton
    } else if own.state.has_normals != others.state.has_normals
        || own.state.material_variants != others.state.material_variants
    {
        Apart::OtherShading
    } else {
        Apart::ShownByItself
    }
}

/// By node, whether any clip takes it from its rest transform.
fn keyed_nodes(rig: &Rig) -> Vec<bool> {
    let mut is_keyed = vec![false; rig.skeleton.nodes.len()];
    for channel in rig.clips.iter().flat_map(|clip| &clip.channels) {
        is_keyed[channel.node] = is_keyed[channel.node] || rig.leaves_rest(channel);
    }
    is_keyed
}

/// A rigid mesh's skin on its carrier: the nearest node above it that is a bone or that moves.
fn carried_skin(rig: &Rig, mesh: &Mesh, is_keyed: &[bool]) -> Skin {
    let mut carrier = mesh.node;
    let mut carrier_from_mesh = Mat4::IDENTITY;
    loop {
        let node = &rig.skeleton.nodes[carrier];
        let is_fixed = !node.is_bone && !is_keyed[carrier] && node.scale_inheritance == ScaleInheritance::Plain;
        let Some(parent) = node.parent.filter(|_| is_fixed) else { break };
        carrier_from_mesh = node.parent_from_rest() * carrier_from_mesh;
        carrier = parent;
    }
    Skin { joints: vec![carrier], joint_from_mesh: vec![carrier_from_mesh] }
}

/// A primitive that is looking for a group.
struct Candidate<'a> {
    index: usize,
    mesh: &'a Mesh,
    skin: Arc<Skin>,
    /// The joints that carry weight, ascending.
    used_joints: Vec<usize>,
}

impl<'a> Candidate<'a> {
    fn new(index: usize, mesh: &'a Mesh, skin: Arc<Skin>) -> Self {
        let mut is_used = vec![false; skin.joints.len()];
        for joint in mesh.influences.all_joints() {
            is_used[joint as usize] = true;
        }
        let used_joints = (0..is_used.len()).filter(|&joint| is_used[joint]).collect();
        Self { index, mesh, skin, used_joints }
    }

    fn morph_node(&self) -> Option<usize> {
        (!self.mesh.morphs.is_empty()).then_some(self.mesh.node)
    }
}

impl Group {
    fn of(first: &Candidate) -> Self {
        let mut group = Self {
            placed: Vec::new(),
            skin: Skin::default(),
            joint_of_node: FxHashMap::default(),
            first_skin: Arc::clone(&first.skin),
            morph_node: None,
        };
        group.add(first, Mat4::IDENTITY);
        group
    }

    /// Adds the primitive, unless its morph targets or its bind pose keep it out.
    fn try_add(&mut self, rig: &Rig, candidate: &Candidate, poses: &Poses) -> bool {
        if self.morph_node.zip(candidate.morph_node()).is_some_and(|(own, other)| own != other) {
            return false;
        }

        // Most primitives are in the same space already, and then keep their numbers to the bit.
        let is_as_it_stands = candidate.mesh.skinned && self.binds_alike(rig, poses.rest, candidate, Mat4::IDENTITY);
        let is_same_skin = Arc::ptr_eq(&candidate.skin, &self.first_skin);
        let shares_a_bone = self.first_shared_joint(candidate).is_some();
        if is_as_it_stands && (is_same_skin || shares_a_bone) {
            self.add(candidate, Mat4::IDENTITY);
            return true;
        }

        let batch_from_part = self.space_for(rig, candidate, poses.bind);
        let fits =
            batch_from_part.inverse().is_finite() && self.binds_alike(rig, poses.rest, candidate, batch_from_part);
        if fits {
            self.add(candidate, batch_from_part);
        }
        fits
    }

    /// The candidate's first weighted joint whose bone the group has too.
    fn first_shared_joint(&self, candidate: &Candidate) -> Option<usize> {
        let is_shared = |&joint: &usize| self.joint_of_node.contains_key(&candidate.skin.joints[joint]);
        candidate.used_joints.iter().copied().find(is_shared)
    }

    /// The transform into the batch's space under which one of the candidate's bones is bound as the group binds it.
    fn space_for(&self, rig: &Rig, candidate: &Candidate, bind_pose: &Pose) -> Mat4 {
        let joint = self.first_shared_joint(candidate).unwrap_or(candidate.used_joints[0]);
        let node = candidate.skin.joints[joint];
        let node_from_batch = match self.joint_of_node.get(&node) {
            Some(&own_joint) => self.skin.joint_from_mesh[own_joint as usize],
            None => self.first_skin.node_from_mesh(node, &rig.skeleton, bind_pose),
        };
        (node_from_batch.as_dmat4().inverse() * candidate.skin.joint_from_mesh[joint].as_dmat4()).as_mat4()
    }

    /// Whether the group's matrices skin the candidate as its own do, once it is moved by `batch_from_part`.
    fn binds_alike(&self, rig: &Rig, rest: &Pose, candidate: &Candidate, batch_from_part: Mat4) -> bool {
        let bounds = Bounds::of(candidate.mesh.positions.iter().copied());

        for &joint in &candidate.used_joints {
            let node = candidate.skin.joints[joint];
            let Some(&own_joint) = self.joint_of_node.get(&node) else { continue };
            let as_merged = self.skin.joint_from_mesh[own_joint as usize] * batch_from_part;
            let difference = rest.world_from_node[node] * (as_merged - candidate.skin.joint_from_mesh[joint]);

            for corner in bounds.corners() {
                let gap_mm = (difference * corner.extend(1.0)).truncate().length() * rig.mm_per_unit();
                if gap_mm > SAME_BINDING_MM {
                    return false;
                }
            }
        }
        true
    }

    fn add(&mut self, candidate: &Candidate, batch_from_part: Mat4) {
        let part_from_batch = batch_from_part.as_dmat4().inverse();
        let mut batch_joint_of = FxHashMap::default();
        for &joint in &candidate.used_joints {
            let node = candidate.skin.joints[joint];
            let batch_joint = *self.joint_of_node.entry(node).or_insert_with(|| {
                let node_from_batch = candidate.skin.joint_from_mesh[joint].as_dmat4() * part_from_batch;
                self.skin.push(node, node_from_batch.as_mat4())
            });
            batch_joint_of.insert(joint as u32, batch_joint);
        }

        self.placed.push(Placed { mesh: candidate.index, batch_from_part, batch_joint_of });
        self.morph_node = self.morph_node.or(candidate.morph_node());
    }

    fn into_batch(mut self, rig: &Rig, rest: &Pose) -> Batch {
        // The morph targets stay on their node, where clips and expressions look for them.
        let has_morphs = |&mesh: &usize| !rig.meshes[mesh].morphs.is_empty();
        let host = self.placed.iter().map(|placed| placed.mesh).find(has_morphs).unwrap_or(self.placed[0].mesh);
        if self.placed.len() == 1 {
            return Batch::alone(host);
        }

        // The first skin's other bones stay known, so that a fold into one of them is bound as the file has it.
        if rig.meshes[self.placed[0].mesh].skinned {
            for (&node, &node_from_batch) in self.first_skin.joints.iter().zip(&self.first_skin.joint_from_mesh) {
                self.joint_of_node.entry(node).or_insert_with(|| self.skin.push(node, node_from_batch));
            }
        }
        Batch { host, merged: Some(Arc::new(join(rig, rest, host, &self.placed, self.skin))) }
    }
}
