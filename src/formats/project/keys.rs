//! The keys of a project file. Their comments are the schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bounded::*;
use crate::cloth::paint::Paint;
use crate::cloth::{Fabric, Region};
use crate::rig::UpAxis;
use crate::sole::Method;

/// Everything that shapes the exports of one rig. Paths are relative to this file, with `/`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ProjectKeys {
    /// Where an editor finds this schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// Always `rigscope.project`.
    #[schemars(extend("const" = super::FORMAT))]
    pub format: String,
    /// Always 1.
    #[schemars(extend("const" = super::VERSION))]
    pub version: Count,
    /// The rig's file.
    pub rig: String,
    /// Files, or folders of files, whose clips are added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<String>,
    /// Whether a humanoid gets the test clips. One that no clip moves gets them anyway.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_clips: Option<bool>,
    /// A bone map file for the added clips.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bone_map: Option<String>,
    /// Rows that override the bone map's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mapped_bones: Vec<MappedBoneKeys>,
    /// The metres in one of the rig's units. Give this or `height`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Metres>,
    /// The rig's height in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<Metres>,
    /// The axis of the rig's file that points up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<UpAxis>,
    /// The level of detail to measure. By default, the finest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lod: Option<Level>,
    /// Hidden meshes to draw and measure: names or patterns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub show_meshes: Vec<String>,
    /// Morph targets that are held at a weight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub morphs: Vec<MorphKeys>,
    /// The soles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sole: Option<SoleKeys>,
    /// The skin sections.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sections: Option<SectionsKeys>,
    /// The garments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cloth: Vec<GarmentKeys>,
    /// What `rigscope check` holds the figures to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budgets: Option<BudgetKeys>,
    /// Painted max distances. They come last, since they are long.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paint: Vec<PaintKeys>,
}

/// One row of a bone map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct MappedBoneKeys {
    /// The rig's bone.
    pub rig: String,
    /// The clips' bone that moves it, or nothing for none.
    pub clip: String,
}

/// A held morph target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct MorphKeys {
    /// Its name, or a pattern.
    pub target: String,
    /// Its weight.
    pub weight: MorphShare,
}

/// How the soles are baked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct SoleKeys {
    /// How the points are chosen. By default, `directions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// For `directions`: how many. By default, 2048.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directions: Option<Directions>,
    /// For `directions` and `certified`: a vertex whose heaviest weight is under this is dropped. By default, 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_weight: Option<Share>,
    /// For `certified` and `fitted`: the error to stay within. By default, 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance_mm: Option<ToleranceMm>,
    /// For `certified` and `fitted`: the most points on a foot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_points: Option<Count>,
    /// For `fitted`: how far the ground may tilt. By default, 30.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tilt_degrees: Option<Angle>,
    /// For `fitted`: how far IK may turn the ankle beyond the clips. By default, 20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_ankle_degrees: Option<Angle>,
    /// Whether to start from the feet that are found. By default, true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub find_feet: Option<bool>,
    /// Feet to add or remove.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub feet: Vec<FootKeys>,
    /// Meshes to leave out: names or patterns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude_meshes: Vec<String>,
    /// The clips to measure: names, patterns or indices. By default, all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_clips: Option<Vec<String>>,
    /// The floor's height. By default, where the rig stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor_mm: Option<FloorMm>,
    /// Where the sole file goes. It must end in `.json`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

/// A foot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct FootKeys {
    /// Its name in the export.
    pub name: String,
    /// Its root bone, or nothing to remove the found foot of this name.
    pub bone: String,
}

/// How the skin is split.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct SectionsKeys {
    /// A known engine or platform, as `--target` names it, whose limits are the defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The most bones in one draw call. By default, the target's, or 32.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub palette: Option<Palette>,
    /// The most weights on a vertex. By default, the target's, or all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub influences: Option<Influences>,
    /// Whether primitives that share a material are joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge: Option<bool>,
    /// Meshes to leave out of the draws and the output: names or patterns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drop_meshes: Vec<String>,
    /// Bones are folded while no vertex moves farther than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fold_mm: Option<FoldMm>,
    /// Bones that are folded whatever it costs: names or patterns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub always_fold: Vec<String>,
    /// Bones that are never folded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keep_bones: Vec<String>,
    /// The clips to measure: names, patterns or indices. By default, all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_clips: Option<Vec<String>>,
    /// Where the sectioned rig goes. It must end in `.glb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

/// One garment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct GarmentKeys {
    /// The detailed mesh: one of the rig's, or a file.
    pub render: String,
    /// The coarse mesh, in the same way. By default, a proxy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sim: Option<String>,
    /// The proxy's size. By default, 300.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxy_vertices: Option<ProxyVertices>,
    /// Which part is cloth. By default, `all`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// For the region `all`: the share of its height, from the top, that is pinned. By default, 0.15.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pinned_band: Option<Share>,
    /// The clips to measure: names, patterns or indices. By default, all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_clips: Option<Vec<String>>,
    /// Whether it has capsules. By default, true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collides: Option<bool>,
    /// Changes to the fitted capsules.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub capsules: Vec<CapsuleKeys>,
    /// For the window's simulation, as are the next three. They shape no export.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fabric: Option<Fabric>,
    /// In metres a second squared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gravity: Option<Gravity>,
    /// In metres a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wind_speed: Option<WindSpeed>,
    /// 0 is +Z, and 90 is +X.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wind_from_degrees: Option<Heading>,
    /// Where the cloth file goes. It must end in `.json`, or in `.bin` for the entries alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

/// A change to one bone's capsule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct CapsuleKeys {
    /// The bone's name, or `#` and its index.
    pub bone: String,
    /// By default, true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<bool>,
    /// Multiplies its radius.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius_scale: Option<CapsuleScale>,
    /// Multiplies its length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length_scale: Option<CapsuleScale>,
}

/// The most that each figure may be. One that is left out is not judged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct BudgetKeys {
    /// Each foot's `worstMm`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sole_mm: Option<BudgetMm>,
    /// Each foot's point count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sole_points: Option<Count>,
    /// How deep a foot goes under the floor, in the chosen clips.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sink_mm: Option<BudgetMm>,
    /// How far a planted foot slides in them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide_mm: Option<BudgetMm>,
    /// The number of sections.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draws: Option<Count>,
    /// Each garment's `movingMm`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloth_mm: Option<BudgetMm>,
}

/// The paint on one mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct PaintKeys {
    /// The mesh, as a garment names it.
    pub render: String,
    /// Base64 of four little-endian `f32` for each painted vertex: its place in the mesh's own space, and its max
    /// distance in millimetres.
    #[schemars(with = "String")]
    pub dabs: Paint,
}
