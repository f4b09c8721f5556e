//! Things about a rig that are legal, or were repaired, but that its author should know.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Mat4;
use serde::Serialize;

use super::{Mesh, Rig};
use crate::Warning;
use crate::text::{counted, listed};
use crate::warning::RigWarning;

/// Characters outside these heights are usually in the wrong units.
const PLAUSIBLE_HEIGHT_METRES: RangeInclusive<f32> = 0.2..=5.0;

/// Exporters' rounding makes the axes of a uniform scale differ by up to about this fraction.
const SCALE_NOISE: f32 = 1e-3;

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum FindingKind {
    /// Vertices whose weights did not sum to 1, or were negative.
    WeightSum,
    /// Skinned vertices with no weight.
    Unweighted,
    /// Bones that move no vertex, themselves or through a node under them.
    UnusedBones,
    /// Bones that share a name.
    DuplicateNames,
    /// Bones whose world scale at rest differs between axes.
    NonUniformScale,
    /// Bones whose world matrix at rest is a mirror image.
    MirroredScale,
    /// A height that suggests the wrong units.
    Units,
}

/// Something that a rig's author should know, with the nodes or vertices that it speaks of.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it is about.
    pub kind: FindingKind,
    /// The finding in words.
    pub message: String,
    /// The nodes that it speaks of, if any.
    pub nodes: Vec<usize>,
    /// The index of the mesh that it speaks of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<usize>,
    /// The vertices of that mesh that it speaks of.
    pub vertices: Vec<u32>,
}

impl Finding {
    fn new(kind: FindingKind, message: String) -> Self {
        Self { kind, message, nodes: Vec::new(), mesh: None, vertices: Vec::new() }
    }
}

/// Every finding of a rig: first about its weights, then its bones, then its size.
pub fn findings(rig: &Rig) -> Vec<Finding> {
    let mut found = Vec::new();

    for (index, mesh) in rig.meshes.iter().enumerate() {
        for repair in weight_repairs(mesh) {
            let finding = Finding::new(repair.kind, repair.warning.to_string());
            found.push(Finding { mesh: Some(index), vertices: repair.vertices.to_vec(), ..finding });
        }
    }

    let mut add_bones = |kind: FindingKind, bones: Vec<usize>, description: &str| {
        if !bones.is_empty() {
            let names = listed(bones.iter().map(|&bone| rig.skeleton.label(bone)));
            let message = format!("{} {description}: {names}", counted(bones.len(), "bone"));
            found.push(Finding { nodes: bones, ..Finding::new(kind, message) });
        }
    };
    add_bones(FindingKind::UnusedBones, unused_bones(rig), "moving no vertex");
    add_bones(FindingKind::DuplicateNames, bones_with_duplicate_names(rig), "with duplicate names");
    add_bones(FindingKind::NonUniformScale, bones_at_rest(rig, has_non_uniform_scale), "with non-uniform scale");
    add_bones(FindingKind::MirroredScale, bones_at_rest(rig, is_mirrored), "with mirrored scale");

    if let Some(warning) = units_warning(rig) {
        found.push(Finding::new(FindingKind::Units, warning.to_string()));
    }
    found
}

/// A warning for each repair that was made to skin weights on loading.
pub(crate) fn weight_warnings(rig: &Rig) -> Vec<Warning> {
    let repairs = rig.meshes.iter().flat_map(weight_repairs);
    repairs.map(|repair| repair.warning.into()).collect()
}

/// A warning if the rig's height suggests the wrong units.
pub(crate) fn units_warning(rig: &Rig) -> Option<Warning> {
    let metres = rig.height_metres();
    let is_implausible = metres > 0.0 && !PLAUSIBLE_HEIGHT_METRES.contains(&metres);
    if !is_implausible {
        return None;
    }
    Some(RigWarning::ImplausibleHeight { metres }.into())
}

/// One kind of repair to one mesh's weights. It is both a finding and a warning.
struct WeightRepair<'a> {
    kind: FindingKind,
    vertices: &'a [u32],
    warning: RigWarning,
}

fn weight_repairs(mesh: &Mesh) -> Vec<WeightRepair<'_>> {
    let mut repairs = Vec::new();

    let vertices = &mesh.weight_faults.not_summing_to_one;
    if !vertices.is_empty() {
        let warning = RigWarning::WeightsNormalised { mesh: mesh.label.clone(), vertex_count: vertices.len() };
        repairs.push(WeightRepair { kind: FindingKind::WeightSum, vertices, warning });
    }

    let vertices = &mesh.weight_faults.unweighted;
    if !vertices.is_empty() {
        let warning = RigWarning::Unweighted { mesh: mesh.label.clone(), vertex_count: vertices.len() };
        repairs.push(WeightRepair { kind: FindingKind::Unweighted, vertices, warning });
    }
    repairs
}

/// The bones that move no vertex, either themselves or through a node under them. A rig with no meshes only holds
/// clips, so none of its bones counts as unused.
fn unused_bones(rig: &Rig) -> Vec<usize> {
    if rig.meshes.is_empty() {
        return Vec::new();
    }
    let skeleton = &rig.skeleton;

    let mut moves_a_vertex = vec![false; skeleton.nodes.len()];
    for mesh in &rig.meshes {
        for influence in mesh.influences.iter().flatten() {
            moves_a_vertex[mesh.node_of(influence)] = true;
        }
    }
    for &node in skeleton.parents_first().iter().rev() {
        if let Some(parent) = skeleton.parent(node) {
            moves_a_vertex[parent] |= moves_a_vertex[node];
        }
    }

    skeleton.bones().filter(|&bone| !moves_a_vertex[bone]).collect()
}

fn bones_with_duplicate_names(rig: &Rig) -> Vec<usize> {
    let mut bones_by_name = BTreeMap::<&str, Vec<usize>>::new();
    for bone in rig.skeleton.bones() {
        let name = &rig.skeleton.nodes[bone].name;
        if !name.is_empty() {
            bones_by_name.entry(name).or_default().push(bone);
        }
    }
    bones_by_name.into_values().filter(|namesakes| namesakes.len() > 1).flatten().collect()
}

/// The bones whose world matrix at rest passes the test. Scale is judged in world space, since a
/// bone inherits it from the armature's node too.
fn bones_at_rest(rig: &Rig, test: fn(Mat4) -> bool) -> Vec<usize> {
    let rest = rig.rest_pose();
    rig.skeleton.bones().filter(|&bone| test(rest.world_from_node[bone])).collect()
}

fn has_non_uniform_scale(world_from_bone: Mat4) -> bool {
    let (signed_scale, _, _) = world_from_bone.to_scale_rotation_translation();
    let scale = signed_scale.abs();
    scale.max_element() - scale.min_element() > SCALE_NOISE * scale.max_element()
}

fn is_mirrored(world_from_bone: Mat4) -> bool {
    world_from_bone.determinant() < 0.0
}
