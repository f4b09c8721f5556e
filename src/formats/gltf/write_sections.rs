//! The sectioned export: the source document, with each section as a primitive under its own skin.
//!
//! A glTF skin belongs to a node, so a mesh's first section stays on its node and each of the
//! others gets a new child of it. The source's node indices do not change.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::accessor::Accessors;
use super::builder::{Builder, Usage};
use super::document::{COMPRESSION_EXTENSIONS, Document};
use super::elements::Elements;
use super::schema::item;
use crate::formats::image;
use crate::rig::Rig;
use crate::sections::{Section, SectionedMesh, SectionedSkin};
use crate::{Error, Result};

/// Extensions that point at accessors or buffer views, whose indices change here.
const EXTENSIONS_WITH_DATA: [&str; 4] =
    ["EXT_structural_metadata", "CESIUM_primitive_outline", "EXT_mesh_manifold", "KHR_audio_emitter"];

struct Writer<'a> {
    accessors: Accessors<'a>,
    builder: Builder,
    source: &'a Value,
    /// New indices of what was copied whole.
    copied_accessors: FxHashMap<(usize, Usage), usize>,
    copied_skins: FxHashMap<usize, usize>,
    skins: Vec<Value>,
    warnings: Vec<String>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

fn members<'a>(value: &'a mut Value, pointer: &str) -> impl Iterator<Item = (&'a String, &'a mut Value)> + use<'a> {
    value.pointer_mut(pointer).and_then(Value::as_object_mut).into_iter().flatten()
}

fn entries<'a>(value: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}

fn remove(value: &mut Value, key: &str) {
    value.as_object_mut().map(|object| object.shift_remove(key));
}

pub(in crate::formats) fn write_sectioned(
    document: &Document,
    rig: &Rig,
    skin: &SectionedSkin,
) -> Result<(Vec<u8>, Vec<crate::Warning>)> {
    let source: Value = serde_json::from_slice(&document.json)
        .map_err(|error| Error::broken(format!("the JSON cannot be read: {error}")))?;
    let are_objects = |items: &Value| list(items).iter().all(Value::is_object);
    let lists = ["nodes", "meshes", "skins", "images", "animations"].map(|key| &source[key]).into_iter();
    let nested = list(&source["meshes"])
        .iter()
        .map(|mesh| &mesh["primitives"])
        .chain(list(&source["animations"]).iter().flat_map(|clip| [&clip["channels"], &clip["samplers"]]));
    if !source.is_object() || !lists.chain(nested).all(are_objects) {
        return Err(Error::broken("the JSON has a list where glTF needs an object"));
    }
    let mut writer = Writer {
        accessors: Accessors::new(document),
        builder: Builder::default(),
        source: &source,
        copied_accessors: FxHashMap::default(),
        copied_skins: FxHashMap::default(),
        skins: Vec::new(),
        warnings: Vec::new(),
    };
    let mut root = source.clone();
    writer.write_animations(&mut root, rig)?;
    writer.write_meshes(&mut root, rig, skin)?;
    writer.write_images(&mut root, rig);
    for key in ["extensionsUsed", "extensionsRequired"] {
        root[key] = list(&source[key])
            .iter()
            .filter(|name| !COMPRESSION_EXTENSIONS.iter().any(|undone| name == undone))
            .cloned()
            .collect();
    }
    for name in
        EXTENSIONS_WITH_DATA.iter().filter(|&name| list(&source["extensionsUsed"]).iter().any(|used| used == name))
    {
        writer.warnings.push(format!("the data of the extension {name} is not carried into the export"));
    }
    root["skins"] = writer.skins.into();
    Ok((writer.builder.into_glb(root)?, writer.warnings.into_iter().map(Into::into).collect()))
}

impl Writer<'_> {
    /// Points `reference` at a copy of the accessor that it names.
    fn copy_accessor(&mut self, reference: &mut Value, usage: Usage) -> Result<()> {
        let Some(old) = index(reference) else { return Ok(()) };
        if !self.copied_accessors.contains_key(&(old, usage)) {
            let new = self.builder.add_elements(&self.accessors.elements(old)?, usage);
            self.copied_accessors.insert((old, usage), new);
        }
        *reference = self.copied_accessors[&(old, usage)].into();
        Ok(())
    }

    fn copy_skin(&mut self, old: usize) -> Result<usize> {
        if !self.copied_skins.contains_key(&old) {
            let mut skin = item(list(&self.source["skins"]), old, "skin")?.clone();
            skin.get_mut("inverseBindMatrices")
                .map(|matrices| self.copy_accessor(matrices, Usage::Other))
                .transpose()?;
            self.copied_skins.insert(old, self.skins.len());
            self.skins.push(skin);
        }
        Ok(self.copied_skins[&old])
    }

    fn copy_primitive(&mut self, source: &Value) -> Result<Value> {
        let mut primitive = without_compression(source);
        for (name, accessor) in members(&mut primitive, "/attributes") {
            self.copy_accessor(accessor, Usage::of_attribute(name))?;
        }
        for (name, accessor) in entries(&mut primitive, "/targets").flat_map(|target| members(target, "")) {
            self.copy_accessor(accessor, Usage::of_attribute(name))?;
        }
        primitive.get_mut("indices").map(|indices| self.copy_accessor(indices, Usage::Indices)).transpose()?;
        Ok(primitive)
    }

    fn write_animations(&mut self, root: &mut Value, rig: &Rig) -> Result<()> {
        let mut animations = list(&self.source["animations"]).to_vec();
        for sampler in animations.iter_mut().flat_map(|animation| entries(animation, "/samplers")) {
            self.copy_accessor(&mut sampler["input"], Usage::KeyTimes)?;
            self.copy_accessor(&mut sampler["output"], Usage::Other)?;
        }
        let added_clips = rig.clips.iter().skip(animations.len()).filter(|clip| !clip.channels.is_empty());
        animations.extend(added_clips.map(|clip| self.builder.add_animation(clip)));
        root["animations"] = animations.into();
        Ok(())
    }

    fn write_images(&mut self, root: &mut Value, rig: &Rig) {
        for (entry, image) in entries(root, "/images").zip(&rig.images) {
            let as_png = || image::decode(&image.encoded).and_then(|pixels| image::encode_png(&pixels)).ok();
            let embedded = image::gltf_media_type(&image.encoded)
                .map(|media| (image.encoded.to_vec(), media))
                .or_else(|| Some((as_png()?, "image/png")));
            remove(entry, "bufferView");
            if let Some((bytes, media_type)) = embedded {
                remove(entry, "uri");
                (entry["bufferView"], entry["mimeType"]) = (self.builder.add_view(&bytes).into(), media_type.into());
            } else {
                if entry["uri"].is_null() {
                    entry["uri"] =
                        percent_encoding::utf8_percent_encode(&image.name, percent_encoding::NON_ALPHANUMERIC)
                            .to_string()
                            .into();
                }
                self.warnings.push(format!(
                    "texture \"{}\" could not be read, so the export only refers to it by name",
                    image.name
                ));
            }
        }
    }

    fn write_meshes(&mut self, root: &mut Value, rig: &Rig, skin: &SectionedSkin) -> Result<()> {
        let mut sectioned = BTreeMap::<usize, Vec<&SectionedMesh>>::new();
        skin.meshes()
            .iter()
            .for_each(|mesh| sectioned.entry(rig.meshes[mesh.source_mesh()].node).or_default().push(mesh));
        let (source_meshes, mut nodes) = (list(&self.source["meshes"]), list(&self.source["nodes"]).to_vec());
        let mut meshes: Vec<Option<Value>> = vec![None; source_meshes.len()];
        for (node_index, node) in nodes.iter_mut().enumerate().filter(|(node, _)| !sectioned.contains_key(node)) {
            if let Some(old) = index(&node["skin"]) {
                node["skin"] = self.copy_skin(old)?.into();
                self.warnings.push(format!(
                    "node {} has a skin but draws no skinned triangles in the scene, so its skin is left whole",
                    rig.skeleton.label(node_index)
                ));
            }
            for (_, accessor) in members(node, "/extensions/EXT_mesh_gpu_instancing/attributes") {
                self.copy_accessor(accessor, Usage::Other)?;
            }
        }
        // A sectioned node takes over its mesh's index, unless another node needs the mesh whole.
        let mut is_free = vec![false; meshes.len()];
        for is_sectioned in [true, false] {
            let users = nodes.iter().enumerate().filter(|(node, _)| sectioned.contains_key(node) == is_sectioned);
            for mesh in users.filter_map(|(_, node)| index(&node["mesh"])).filter(|&mesh| mesh < source_meshes.len()) {
                is_free[mesh] = is_sectioned;
            }
        }
        for (old, source) in source_meshes.iter().enumerate().filter(|&(old, _)| !is_free[old]) {
            let mut mesh = source.clone();
            mesh["primitives"] = list(&source["primitives"])
                .iter()
                .map(|primitive| self.copy_primitive(primitive))
                .collect::<Result<_>>()?;
            meshes[old] = Some(mesh);
        }

        for (node, parts) in sectioned {
            let old_mesh = index(&nodes[node]["mesh"]).unwrap_or_default();
            let pieces = self.pieces(rig, &parts, &nodes[node], &source_meshes[old_mesh])?;
            for (number, (primitive, skin)) in pieces.into_iter().enumerate() {
                let mut mesh = source_meshes[old_mesh].clone();
                mesh["primitives"] = json!([primitive]);
                let new_mesh = if meshes[old_mesh].is_none() { old_mesh } else { meshes.len() };
                meshes.resize(meshes.len().max(new_mesh + 1), None);
                meshes[new_mesh] = Some(mesh);
                let holder = if number == 0 {
                    node
                } else {
                    add_child(&mut nodes, node, format!("{} section {number}", rig.meshes[parts[0].source_mesh()].name))
                };
                nodes[holder]["mesh"] = new_mesh.into();
                nodes[holder]["skin"] = skin.into();
                if skin.is_none() {
                    remove(&mut nodes[holder], "skin");
                }
                share_morph_weights(root, (node, holder), (old_mesh, new_mesh));
            }
        }
        (root["nodes"], root["meshes"]) = (nodes.into(), meshes.into());
        Ok(())
    }

    /// A node's primitives with their skins: its sections, then whatever else its mesh has.
    fn pieces(
        &mut self,
        rig: &Rig,
        parts: &[&SectionedMesh],
        node: &Value,
        mesh: &Value,
    ) -> Result<Vec<(Value, Option<usize>)>> {
        let (primitives, old_skin) = (list(&mesh["primitives"]), index(&node["skin"]).unwrap_or_default());
        let mut pieces = Vec::new();
        for part in parts {
            let source = &primitives[rig.meshes[part.source_mesh()].primitive];
            let mut sections: Vec<Value> =
                part.sections().iter().map(|section| self.bare_section(source, part, section)).collect();
            self.split_attributes(source, "/attributes", part, &mut sections)?;
            for target in 0..list(&source["targets"]).len() {
                self.split_attributes(source, &format!("/targets/{target}"), part, &mut sections)?;
            }
            for (primitive, section) in sections.into_iter().zip(part.sections()) {
                let mut skin = self.source["skins"][old_skin].clone();
                skin["joints"] = section.bones().iter().map(|bone| bone.node).collect();
                skin["inverseBindMatrices"] =
                    self.builder.add_matrices(section.bones().iter().map(|bone| bone.bone_from_mesh)).into();
                pieces.push((primitive, Some(self.skins.len())));
                self.skins.push(skin);
            }
        }
        for (number, source) in primitives
            .iter()
            .enumerate()
            .filter(|&(number, _)| parts.iter().all(|part| rig.meshes[part.source_mesh()].primitive != number))
        {
            let skin = source["attributes"].get("JOINTS_0").map(|_| self.copy_skin(old_skin)).transpose()?;
            if skin.is_some() {
                self.warnings.push(format!(
                    "primitive {number} of \"{}\" has no triangles, so its skin is left whole",
                    rig.meshes[parts[0].source_mesh()].name
                ));
            }
            pieces.push((self.copy_primitive(source)?, skin));
        }
        Ok(pieces)
    }

    /// A section's primitive, with its indices, joints and weights.
    fn bare_section(&mut self, source: &Value, part: &SectionedMesh, section: &Section) -> Value {
        let mut primitive = without_compression(source);
        let mut attributes = Map::new();
        self.builder.add_influences(
            &section.vertices().map(|vertex| part.influences.of(vertex)).collect::<Vec<_>>(),
            &mut attributes,
        );
        let indices: Vec<u32> =
            part.indices()[section.indices()].iter().map(|&vertex| vertex - section.vertices().start as u32).collect();
        (primitive["attributes"], primitive["indices"]) =
            (attributes.into(), self.builder.add_indices(&indices).into());
        remove(&mut primitive, "mode");
        primitive
    }

    /// Gives each section its own vertices of the attributes at `pointer`, in their stored types.
    fn split_attributes(
        &mut self,
        source: &Value,
        pointer: &str,
        part: &SectionedMesh,
        sections: &mut [Value],
    ) -> Result<()> {
        let attributes = source.pointer(pointer).and_then(Value::as_object).into_iter().flatten();
        for (name, accessor) in
            attributes.filter(|(name, _)| !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_"))
        {
            // Each is dropped before the next is read, so none counts against the total.
            let whole = Accessors::new(self.accessors.document).elements(index(accessor).unwrap_or_default())?;
            let add: fn(&mut Builder, &Elements, Usage) -> usize =
                if pointer == "/attributes" { Builder::add_elements } else { Builder::add_morph_elements };
            for (primitive, section) in sections.iter_mut().zip(part.sections()) {
                let new = add(
                    &mut self.builder,
                    &whole.select(&part.source_vertices()[section.vertices()]),
                    Usage::of_attribute(name),
                );
                if let Some(attributes) = primitive.pointer_mut(pointer) {
                    attributes[name] = new.into();
                }
            }
        }
        Ok(())
    }
}

fn without_compression(primitive: &Value) -> Value {
    let mut primitive = primitive.clone();
    if let Some(extensions) = primitive.get_mut("extensions") {
        remove(extensions, "KHR_draco_mesh_compression");
        if extensions.as_object().is_some_and(Map::is_empty) {
            remove(&mut primitive, "extensions");
        }
    }
    primitive
}

fn add_child(nodes: &mut Vec<Value>, parent: usize, name: String) -> usize {
    let mut child = json!({ "name": name });
    if let Some(weights) = nodes[parent].get("weights") {
        child["weights"] = weights.clone();
    }
    nodes[parent]["children"] = list(&nodes[parent]["children"]).iter().cloned().chain([nodes.len().into()]).collect();
    nodes.push(child);
    nodes.len() - 1
}

/// Makes every clip and VRM expression that drives the old node or mesh drive the new one too.
fn share_morph_weights(root: &mut Value, nodes: (usize, usize), meshes: (usize, usize)) {
    let repeat = |items: Option<&mut Value>, pointer: &str, (old, new): (usize, usize), applies: fn(&Value) -> bool| {
        let Some(items) = items.and_then(Value::as_array_mut).filter(|_| old != new) else { return };
        let mut copies: Vec<Value> = items
            .iter()
            .filter(|item| item.pointer(pointer).and_then(index) == Some(old) && applies(item))
            .cloned()
            .collect();
        copies.iter_mut().filter_map(|copy| copy.pointer_mut(pointer)).for_each(|target| *target = new.into());
        items.extend(copies);
    };
    for animation in entries(root, "/animations") {
        repeat(animation.get_mut("channels"), "/target/node", nodes, |channel| channel["target"]["path"] == "weights");
    }
    for group in entries(root, "/extensions/VRM/blendShapeMaster/blendShapeGroups") {
        repeat(group.get_mut("binds"), "/mesh", meshes, |_| true);
    }
    for (_, expression) in members(root, "/extensions/VRMC_vrm/expressions").flat_map(|(_, group)| members(group, "")) {
        repeat(expression.get_mut("morphTargetBinds"), "/node", nodes, |_| true);
    }
    repeat(root.pointer_mut("/extensions/VRM/firstPerson/meshAnnotations"), "/mesh", meshes, |_| true);
    repeat(root.pointer_mut("/extensions/VRMC_vrm/firstPerson/meshAnnotations"), "/node", nodes, |_| true);
}
