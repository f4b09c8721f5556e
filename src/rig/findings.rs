//! Things about a rig that are legal, or were repaired, but that its author should know.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Rig;
use crate::text::{counted, listed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum FindingKind {
    WeightSum,
    Unweighted,
    UnusedBones,
    DuplicateNames,
    NonUniformScale,
    MirroredScale,
    Units,
}

/// A remark, with the nodes or vertices that it speaks of.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub kind: FindingKind,
    pub message: String,
    pub nodes: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<usize>,
    pub vertices: Vec<u32>,
}

/// Characters outside these heights, in metres, are usually in the wrong units.
const PLAUSIBLE_HEIGHT_METRES: std::ops::RangeInclusive<f32> = 0.2..=5.0;

/// Exporters leave rounding of about this share on a uniform scale.
const SCALE_NOISE: f32 = 1e-3;

/// The repairs made to skin weights on loading.
pub(crate) fn weight_findings(rig: &Rig) -> Vec<Finding> {
    let mut found = Vec::new();
    for (index, mesh) in rig.meshes.iter().enumerate() {
        let faults = [
            (
                FindingKind::WeightSum,
                &mesh.weight_faults.not_summing_to_one,
                "with weights that do not sum to 1; they were normalised",
            ),
            (
                FindingKind::Unweighted,
                &mesh.weight_faults.unweighted,
                "with no weight; each follows its first listed joint",
            ),
        ];
        for (kind, vertices, what) in faults.into_iter().filter(|(_, vertices, _)| !vertices.is_empty()) {
            let message = format!("mesh \"{}\" has {} {what}", mesh.label, counted(vertices.len(), "vertex"));
            found.push(Finding { kind, message, nodes: Vec::new(), mesh: Some(index), vertices: vertices.clone() });
        }
    }
    found
}

/// A remark on the rig's height, if that suggests the wrong units.
pub(crate) fn units_warning(rig: &Rig) -> Option<crate::Warning> {
    let metres = rig.height() * rig.metres_per_unit;
    (metres > 0.0 && !PLAUSIBLE_HEIGHT_METRES.contains(&metres))
        .then(|| crate::warning::RigWarning::ImplausibleHeight { metres }.into())
}

pub(crate) fn findings(rig: &Rig) -> Vec<Finding> {
    let skeleton = &rig.skeleton;
    let mut found = weight_findings(rig);
    let mut about_bones = |kind, nodes: Vec<usize>, what: &str| {
        if !nodes.is_empty() {
            let message = format!(
                "{} {what}: {}",
                counted(nodes.len(), "bone"),
                listed(nodes.iter().map(|&node| skeleton.label(node)))
            );
            found.push(Finding { kind, message, nodes, mesh: None, vertices: Vec::new() });
        }
    };

    let mut moves_something = vec![rig.meshes.is_empty(); skeleton.nodes.len()];
    for mesh in &rig.meshes {
        mesh.influences.iter().flatten().for_each(|influence| moves_something[mesh.node_of(influence)] = true);
    }
    for &node in skeleton.parents_first().iter().rev() {
        if let Some(parent) = skeleton.parent(node) {
            moves_something[parent] |= moves_something[node];
        }
    }
    about_bones(
        FindingKind::UnusedBones,
        skeleton.bones().filter(|&bone| !moves_something[bone]).collect(),
        "moving no vertex",
    );

    let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
    skeleton.bones().for_each(|bone| by_name.entry(&skeleton.nodes[bone].name).or_default().push(bone));
    by_name.remove("");
    about_bones(
        FindingKind::DuplicateNames,
        by_name.into_values().filter(|bones| bones.len() > 1).flatten().collect(),
        "with duplicate names",
    );

    // Scale is judged in world space, since a bone inherits it from the armature's node too.
    let rest = rig.rest_pose();
    let uneven = |&bone: &usize| {
        let scale = rest.world_from_node[bone].to_scale_rotation_translation().0.abs();
        scale.max_element() - scale.min_element() > SCALE_NOISE * scale.max_element()
    };
    about_bones(FindingKind::NonUniformScale, skeleton.bones().filter(uneven).collect(), "with non-uniform scale");
    about_bones(
        FindingKind::MirroredScale,
        skeleton.bones().filter(|&bone| rest.world_from_node[bone].determinant() < 0.0).collect(),
        "with mirrored scale",
    );

    found.extend(units_warning(rig).map(|warning| Finding {
        kind: FindingKind::Units,
        message: warning.to_string(),
        nodes: Vec::new(),
        mesh: None,
        vertices: Vec::new(),
    }));
    found
}
