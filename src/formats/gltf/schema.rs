//! The parts of a glTF document that are read. Types are the `gltf` crate's, except where those
//! refuse valid files.

use std::collections::BTreeMap;

use gltf::json;
use serde::Deserialize;
use serde_json::Value;

use crate::Result;
use crate::problem::GltfProblem;

/// The attribute that gives each vertex's index in its source primitive.
pub(super) const SOURCE_VERTEX: &str = "_SOURCE_VERTEX";

/// Each pair of `JOINTS_n` and `WEIGHTS_n` attributes holds this many influences of a vertex.
pub(super) const INFLUENCES_PER_SET: usize = 4;

/// The top of the JSON. Materials, textures and extensions stay untyped, so that a fault in them does not stop the
/// file from opening.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Root {
    pub accessors: Vec<json::Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<BufferView>,
    pub extensions: Value,
    pub extensions_required: Vec<String>,
    pub extensions_used: Vec<String>,
    pub images: Vec<json::Image>,
    pub materials: Vec<Value>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<json::Node>,
    pub samplers: Vec<Value>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<Value>,
    pub asset: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub byte_length: usize,
    pub uri: Option<String>,
    #[serde(default)]
    pub extensions: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

/// Where a view's compressed data is, and how it decodes to `count` elements of `byte_stride` bytes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    /// The default weight of each morph target.
    pub weights: Vec<f32>,
    /// By custom, its `targetNames` name the morph targets.
    pub extras: Value,
}

/// Accessors by attribute name.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    /// How the indices join up: as points, lines or triangles. The default is a list of triangles.
    pub mode: Option<u32>,
    /// The morph targets.
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
    #[serde(rename = "KHR_materials_variants", default)]
    pub variants: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: usize,
    /// Draco's own id for each attribute, by name.
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<json::animation::Sampler>,
    pub extras: Value,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

/// What a channel moves: a node, and the name of one of its properties, or else a pointer in `extensions`.
#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<usize>,
    pub path: String,
    #[serde(default)]
    pub extensions: Value,
}

/// `items[index]`, or an error that says which `kind` of item is out of range.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, kind: &'static str) -> Result<&'a T> {
    check_index(index, items.len(), kind)?;
    Ok(&items[index])
}

/// Fails unless `index` names one of `count` items of this `kind`.
pub(super) fn check_index(index: usize, count: usize, kind: &'static str) -> Result<()> {
    if index >= count {
        return Err(GltfProblem::OutOfRange { item: kind, index, count }.into());
    }
    Ok(())
}
