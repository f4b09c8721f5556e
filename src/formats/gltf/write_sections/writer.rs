//! The state of an export, and the copying of what it takes unchanged from the source.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::builder::{Builder, Usage};
use crate::formats::gltf::document::Document;
use crate::formats::gltf::json::{as_index, list, list_mut, members_mut, remove_member};
use crate::formats::gltf::schema::SOURCE_VERTEX;
use crate::formats::gltf::schema::item;
use crate::rig::{Mesh, Rig};
use crate::warning::GltfWarning;
use crate::{Result, Warning};

/// What an export reads from, and what it has written so far apart from its root.
pub(super) struct Writer<'a> {
    pub document: &'a Document,
    /// The document's JSON, whole.
    pub source: &'a Value,
    pub rig: &'a Rig,
    source_accessors: Accessors<'a>,

    pub builder: Builder,
    pub skins: Vec<Value>,
    pub warnings: Vec<Warning>,

    /// The new index of each accessor that was copied, so that what was shared stays shared.
    copied_accessors: FxHashMap<AccessorUse, usize>,
    /// The new index of each skin that was copied, by its index in the source.
    copied_skins: FxHashMap<usize, usize>,
}

/// An accessor is copied once for each usage, since each is stored differently.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AccessorUse {
    source_index: usize,
    usage: Usage,
}

impl<'a> Writer<'a> {
    pub fn new(document: &'a Document, source: &'a Value, rig: &'a Rig) -> Self {
        Self {
            document,
            source,
            rig,
            source_accessors: Accessors::new(document),
            builder: Builder::default(),
            skins: Vec::new(),
            warnings: Vec::new(),
            copied_accessors: FxHashMap::default(),
            copied_skins: FxHashMap::default(),
        }
    }

    pub fn warn(&mut self, warning: GltfWarning) {
        self.warnings.push(warning.into());
    }

    /// The JSON of the primitive that one of the rig's meshes was read from.
    pub fn source_primitive(&self, mesh: &Mesh) -> &'a Value {
        let source_mesh = as_index(&self.source["nodes"][mesh.node]["mesh"]).unwrap_or_default();
        &self.source["meshes"][source_mesh]["primitives"][mesh.primitive]
    }

    /// Adds a skin and returns its index.
    pub fn add_skin(&mut self, skin: Value) -> usize {
        self.skins.push(skin);
        self.skins.len() - 1
    }

    /// Points `reference` at a copy of the source accessor that it names, if it names one.
    pub fn copy_accessor(&mut self, reference: &mut Value, usage: Usage) -> Result<()> {
        let Some(source_index) = as_index(reference) else { return Ok(()) };
        let accessor_use = AccessorUse { source_index, usage };
        if let Some(&new_index) = self.copied_accessors.get(&accessor_use) {
            *reference = new_index.into();
            return Ok(());
        }

        let elements = self.source_accessors.elements(source_index)?;
        let new_index = self.builder.add_elements(&elements, usage);
        self.copied_accessors.insert(accessor_use, new_index);
        *reference = new_index.into();
        Ok(())
    }

    /// The index of a whole copy of one of the source's skins.
    pub fn copy_skin(&mut self, source_index: usize) -> Result<usize> {
        if let Some(&new_index) = self.copied_skins.get(&source_index) {
            return Ok(new_index);
        }

        let mut skin = item(list(&self.source["skins"]), source_index, "skin")?.clone();
        if let Some(matrices) = skin.get_mut("inverseBindMatrices") {
            self.copy_accessor(matrices, Usage::Other)?;
        }
        let new_index = self.add_skin(skin);
        self.copied_skins.insert(source_index, new_index);
        Ok(new_index)
    }

    /// A whole copy of a primitive, with its data uncompressed.
    pub fn copy_primitive(&mut self, source: &Value) -> Result<Value> {
        let mut primitive = without_draco(source);
        for (name, accessor) in members_mut(&mut primitive, "/attributes") {
            self.copy_accessor(accessor, Usage::of_attribute(name))?;
        }
        for target in list_mut(&mut primitive, "/targets") {
            for (name, accessor) in members_mut(target, "") {
                self.copy_accessor(accessor, Usage::of_attribute(name))?;
            }
        }
        if let Some(indices) = primitive.get_mut("indices") {
            self.copy_accessor(indices, Usage::Indices)?;
        }

        if let Some(positions) = as_index(&source["attributes"]["POSITION"]) {
            let own_indices = (0..self.source_accessors.count(positions)?).map(|vertex| [vertex as f32]);
            primitive["attributes"][SOURCE_VERTEX] = self.builder.add_vectors(own_indices, Usage::Attribute).into();
        }
        Ok(primitive)
    }
}

/// A primitive's JSON without its Draco extension. It still names the source's accessors.
pub(super) fn without_draco(source: &Value) -> Value {
    let mut primitive = source.clone();
    if let Some(extensions) = primitive.get_mut("extensions") {
        remove_member(extensions, "KHR_draco_mesh_compression");
        if extensions.as_object().is_some_and(Map::is_empty) {
            remove_member(&mut primitive, "extensions");
        }
    }
    primitive
}
