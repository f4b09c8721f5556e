//! Writes the export's nodes and meshes.
//!
//! A draw is one primitive with its skin, and a sectioned node is one whose mesh was split into sections. A glTF skin
//! belongs to a node, so a sectioned node keeps its first draw, and gets a new child node for each other draw. A
//! node whose primitives were all dropped, or merged into other nodes', is left with no mesh.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::mesh_slots::MeshSlots;
use super::morph_bindings::{IndexCopy, share_morph_bindings};
use super::sections::{Draw, write_sections};
use super::writer::Writer;
use crate::Result;
use crate::formats::gltf::builder::Usage;
use crate::formats::gltf::json::{as_index, list, members_mut, remove_member};
use crate::rig::{Mesh, Rig};
use crate::sections::{SectionedMesh, SectionedSkin};
use crate::warning::GltfWarning;

/// One of the rig's meshes, and its sections.
#[derive(Clone, Copy)]
pub(super) struct SplitMesh<'a> {
    source: &'a Mesh,
    sectioned: &'a SectionedMesh,
}

impl<'a> SplitMesh<'a> {
    /// Pairs each mesh of a skin with the one of `sources` that it was split from.
    pub fn list(skin: &'a SectionedSkin, sources: &'a [Mesh]) -> Vec<Self> {
        skin.meshes().iter().map(|sectioned| Self { source: &sources[sectioned.source_mesh()], sectioned }).collect()
    }
}

/// A node that draws sectioned primitives, or had primitives that are now dropped or merged into others.
struct SectionedNode<'a> {
    /// The name that the rig gives the node's primitives.
    name: &'a str,
    meshes: Vec<SplitMesh<'a>>,
    /// The indices of its primitives that some node's sections draw, or that are dropped.
    sectioned_primitives: FxHashSet<usize>,
}

/// The sectioned nodes, by node index.
type SectionedNodes<'a> = BTreeMap<usize, SectionedNode<'a>>;

/// Replaces the nodes and meshes of `root`, whose animations are written already. `dropped` indexes the rig's meshes.
pub(super) fn write_meshes(
    writer: &mut Writer,
    root: &mut Value,
    split_meshes: Vec<SplitMesh>,
    dropped: &[usize],
) -> Result<()> {
    let sectioned_nodes = group_by_node(writer.rig, split_meshes, dropped);
    let mut nodes = list(&writer.source["nodes"]).to_vec();
    for (index, node) in nodes.iter_mut().enumerate() {
        if !sectioned_nodes.contains_key(&index) {
            copy_node_data(writer, index, node)?;
        }
    }
    let mut meshes = copy_whole_meshes(writer, &sectioned_nodes)?;

    for (&node, sectioned) in &sectioned_nodes {
        let source_mesh = as_index(&nodes[node]["mesh"]).unwrap_or_default();
        let draws = write_draws(writer, sectioned, node, source_mesh)?;
        if draws.is_empty() {
            for member in ["mesh", "skin", "weights"] {
                remove_member(&mut nodes[node], member);
            }
        }

        for (number, draw) in draws.into_iter().enumerate() {
            let mut mesh = writer.source["meshes"][source_mesh].clone();
            mesh["primitives"] = json!([draw.primitive]);
            let new_mesh = meshes.place(mesh, source_mesh);

            let new_node = match number {
                0 => node,
                _ => add_child(&mut nodes, node, format!("{} section {number}", sectioned.name)),
            };
            set_mesh_and_skin(&mut nodes[new_node], new_mesh, draw.skin);

            let node_copy = IndexCopy { source: node, copy: new_node };
            let mesh_copy = IndexCopy { source: source_mesh, copy: new_mesh };
            share_morph_bindings(root, node_copy, mesh_copy);
        }
    }

    root["nodes"] = nodes.into();
    meshes.write(root);
    Ok(())
}

fn group_by_node<'a>(rig: &'a Rig, split_meshes: Vec<SplitMesh<'a>>, dropped: &[usize]) -> SectionedNodes<'a> {
    let mut nodes = SectionedNodes::new();
    for mesh in split_meshes {
        for part in mesh.sectioned.merged_meshes() {
            take_primitive(&mut nodes, &rig.meshes[part]);
        }
        take_primitive(&mut nodes, mesh.source).meshes.push(mesh);
    }
    for &mesh in dropped {
        take_primitive(&mut nodes, &rig.meshes[mesh]);
    }
    nodes
}

/// Keeps a primitive from being copied whole, and gives its node.
fn take_primitive<'a, 'n>(nodes: &'n mut SectionedNodes<'a>, source: &'a Mesh) -> &'n mut SectionedNode<'a> {
    let node = nodes.entry(source.node).or_insert_with(|| SectionedNode {
        name: &source.name,
        meshes: Vec::new(),
        sectioned_primitives: FxHashSet::default(),
    });
    node.sectioned_primitives.insert(source.primitive);
    node
}

/// Points a node that is not sectioned at copies of its skin, with a warning, and of its GPU instancing accessors.
fn copy_node_data(writer: &mut Writer, index: usize, node: &mut Value) -> Result<()> {
    if let Some(source_skin) = as_index(&node["skin"]) {
        node["skin"] = writer.copy_skin(source_skin)?.into();
        writer.warn(GltfWarning::NodeSkinLeftWhole { node: writer.rig.skeleton.label(index) });
    }
    for (_, accessor) in members_mut(node, "/extensions/EXT_mesh_gpu_instancing/attributes") {
        writer.copy_accessor(accessor, Usage::Other)?;
    }
    Ok(())
}

/// A slot for each of the source's meshes. It holds a copy of the mesh, or is empty if only sectioned nodes draw it.
fn copy_whole_meshes(writer: &mut Writer, sectioned_nodes: &SectionedNodes) -> Result<MeshSlots> {
    let mut drawn_in_sections = FxHashSet::default();
    let mut drawn_whole = FxHashSet::default();
    for (index, node) in list(&writer.source["nodes"]).iter().enumerate() {
        let Some(mesh) = as_index(&node["mesh"]) else { continue };
        if sectioned_nodes.contains_key(&index) {
            drawn_in_sections.insert(mesh);
        } else {
            drawn_whole.insert(mesh);
        }
    }

    let mut slots = Vec::new();
    for (index, source) in list(&writer.source["meshes"]).iter().enumerate() {
        if drawn_in_sections.contains(&index) && !drawn_whole.contains(&index) {
            slots.push(None);
        } else {
            slots.push(Some(copy_mesh(writer, source)?));
        }
    }
    Ok(MeshSlots::new(slots))
}

fn copy_mesh(writer: &mut Writer, source: &Value) -> Result<Value> {
    let mut primitives = Vec::new();
    for primitive in list(&source["primitives"]) {
        primitives.push(writer.copy_primitive(primitive)?);
    }

    let mut mesh = source.clone();
    mesh["primitives"] = primitives.into();
    Ok(mesh)
}

/// A sectioned node's draws: its sections, then whole copies of its mesh's other primitives.
fn write_draws(writer: &mut Writer, sectioned: &SectionedNode, node: usize, source_mesh: usize) -> Result<Vec<Draw>> {
    let source = writer.source;
    let source_primitives = list(&source["meshes"][source_mesh]["primitives"]);
    let source_skin = as_index(&source["nodes"][node]["skin"]);

    let mut draws = Vec::new();
    for &mesh in &sectioned.meshes {
        draws.extend(write_sections(writer, mesh.sectioned, mesh.source)?);
    }

    for (index, primitive) in source_primitives.iter().enumerate() {
        if sectioned.sectioned_primitives.contains(&index) {
            continue;
        }
        let mut skin = None;
        if let Some(source_skin) = source_skin.filter(|_| primitive["attributes"].get("JOINTS_0").is_some()) {
            skin = Some(writer.copy_skin(source_skin)?);
            writer.warn(GltfWarning::PrimitiveSkinLeftWhole { mesh: sectioned.name.to_owned(), primitive: index });
        }
        draws.push(Draw { primitive: writer.copy_primitive(primitive)?, skin });
    }
    Ok(draws)
}

/// Adds a node under `parent`, with the same default morph weights, and returns its index.
fn add_child(nodes: &mut Vec<Value>, parent: usize, name: String) -> usize {
    let mut child = json!({ "name": name });
    if let Some(weights) = nodes[parent].get("weights") {
        child["weights"] = weights.clone();
    }
    let child_index = nodes.len();
    nodes.push(child);

    let mut children = list(&nodes[parent]["children"]).to_vec();
    children.push(child_index.into());
    nodes[parent]["children"] = children.into();
    child_index
}

fn set_mesh_and_skin(node: &mut Value, mesh: usize, skin: Option<usize>) {
    node["mesh"] = mesh.into();
    match skin {
        Some(skin) => node["skin"] = skin.into(),
        None => remove_member(node, "skin"),
    }
}
