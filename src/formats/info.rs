//! The description of a rig that `info` prints as JSON: `rigscope.info`, version 1.

use serde::Serialize;

use super::files::file_name;
use super::{AddedClips, RigFile};
use crate::rig::{BonePair, Clip, ClipMatch, Finding, Mesh, Rig, Skeleton, UpAxis};
use crate::sole::Side;
use crate::sole::feet::{Feet, FootRoot};
use crate::warning::worded;

/// Stands for the parent of a top node, since Unity's `JsonUtility` has no null numbers.
const NO_PARENT: i64 = -1;

/// The whole document. Its `f32` figures are widened, so they print with every digit.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RigInfo<'a> {
    format: &'static str,
    version: u32,
    file: String,
    height_metres: f64,
    up_axis: UpAxis,
    levels_of_detail: &'a [usize],
    #[serde(skip_serializing_if = "Option::is_none")]
    level_of_detail: Option<usize>,
    meshes: Vec<MeshInfo<'a>>,
    hidden_meshes: Vec<MeshInfo<'a>>,
    bones: Vec<NodeInfo<'a>>,
    nodes: Vec<NodeInfo<'a>>,
    clips: Vec<ClipInfo<'a>>,
    clip_files: Vec<ClipFileInfo<'a>>,
    feet: Vec<FootInfo<'a>>,
    findings: &'a [Finding],
    warnings: Vec<String>,
}

impl<'a> RigInfo<'a> {
    pub fn new(file: &'a RigFile, feet: &'a Feet, findings: &'a [Finding]) -> Self {
        let rig = file.rig();
        let skeleton = &rig.skeleton;

        let mut warnings = file.warnings().to_vec();
        warnings.extend(worded(&feet.warnings));

        Self {
            format: "rigscope.info",
            version: 1,
            file: file_name(file.path()),
            height_metres: rig.height_metres().into(),
            up_axis: skeleton.up_axis,
            levels_of_detail: &rig.levels_of_detail,
            level_of_detail: rig.level_of_detail,
            meshes: rig.meshes.iter().map(|mesh| MeshInfo::new(rig, mesh)).collect(),
            hidden_meshes: rig.hidden_meshes.iter().map(|mesh| MeshInfo::new(rig, mesh)).collect(),
            bones: skeleton.bones().map(|bone| NodeInfo::new(skeleton, bone)).collect(),
            nodes: (0..skeleton.nodes.len()).map(|node| NodeInfo::new(skeleton, node)).collect(),
            clips: rig.clips.iter().enumerate().map(|(index, clip)| ClipInfo::new(index, clip)).collect(),
            clip_files: file.added_clips().iter().map(|added| ClipFileInfo::new(rig, added)).collect(),
            feet: feet.feet.iter().map(|foot| FootInfo::new(skeleton, foot)).collect(),
            findings,
            warnings,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MeshInfo<'a> {
    name: &'a str,
    node: usize,
    material: &'a str,
    vertices: usize,
    triangles: usize,
    skinned: bool,
    influences: usize,
    morph_targets: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    level_of_detail: Option<usize>,
}

impl<'a> MeshInfo<'a> {
    fn new(rig: &'a Rig, mesh: &'a Mesh) -> Self {
        Self {
            name: &mesh.label,
            node: mesh.node,
            material: rig.material_name(mesh),
            vertices: mesh.drawn_vertices().count(),
            triangles: mesh.triangles.len(),
            skinned: mesh.skinned,
            influences: mesh.influences.most_per_vertex(),
            morph_targets: mesh.morphs.len(),
            level_of_detail: mesh.levels_of_detail.as_ref().map(|levels| levels.start),
        }
    }
}

#[derive(Serialize)]
struct NodeInfo<'a> {
    node: usize,
    name: &'a str,
    parent: i64,
}

impl<'a> NodeInfo<'a> {
    fn new(skeleton: &'a Skeleton, node: usize) -> Self {
        let parent = skeleton.parent(node).map_or(NO_PARENT, |parent| parent as i64);
        Self { node, name: &skeleton.nodes[node].name, parent }
    }
}

#[derive(Serialize)]
struct ClipInfo<'a> {
    index: usize,
    name: &'a str,
    /// In seconds.
    start: f64,
    /// In seconds from zero, and not from the start: the time at which it ends.
    duration: f64,
    channels: usize,
    retargeted: bool,
}

impl<'a> ClipInfo<'a> {
    fn new(index: usize, clip: &'a Clip) -> Self {
        Self {
            index,
            name: &clip.name,
            start: clip.start_seconds().into(),
            duration: clip.end_seconds().into(),
            channels: clip.channels.len(),
            retargeted: clip.is_retargeted,
        }
    }
}

#[derive(Serialize)]
struct ClipFileInfo<'a> {
    file: &'a str,
    #[serde(rename = "match")]
    kind: ClipMatch,
    /// Their indices.
    clips: Vec<usize>,
    bones: Vec<BonePair>,
    unmatched: &'a [String],
}

impl<'a> ClipFileInfo<'a> {
    fn new(rig: &Rig, added: &'a AddedClips) -> Self {
        Self {
            file: added.name(),
            kind: added.kind(),
            clips: added.clips().collect(),
            bones: added.bone_map(rig),
            unmatched: added.unmatched(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FootInfo<'a> {
    name: &'a str,
    side: Side,
    root: String,
    root_node: usize,
    branch_nodes: &'a [usize],
    found_by: &'static str,
}

impl<'a> FootInfo<'a> {
    fn new(skeleton: &Skeleton, foot: &'a FootRoot) -> Self {
        Self {
            name: &foot.name,
            side: foot.side,
            root: skeleton.label(foot.node),
            root_node: foot.node,
            branch_nodes: &foot.branches,
            found_by: foot.found_by.name(),
        }
    }
}
