//! Primitives, skins and morph targets.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::accessor::Accessors;
use super::schema::{Primitive, item};
use crate::formats::limits::{Budget, INFLUENCES, PRIMITIVES, VERTICES};
use crate::formats::reading::Reading;
use crate::rig::{Influence, Influences, Mesh, Morph, Skin};
use crate::text::number_namesakes;
use crate::{Error, Result};

/// Weights stored as bytes can be this far from summing to 1 by rounding alone.
const WEIGHT_SUM_NOISE: f32 = 0.01;

struct MeshReader<'a> {
    accessors: &'a Accessors<'a>,
    vertices: Budget,
    /// Primitives often share their skins and morph targets, so each is read once.
    skins: FxHashMap<usize, Arc<Skin>>,
    offsets: FxHashMap<usize, Arc<[(u32, Vec3)]>>,
}

pub(super) fn read_meshes(accessors: &Accessors, drawn_nodes: &[usize], reading: &mut Reading) -> Result<Vec<Mesh>> {
    let root = &accessors.document.root;
    let mut holders = Vec::new();
    for (index, node) in drawn_nodes.iter().map(|&index| (index, &root.nodes[index])) {
        let Some(source) = node.mesh else { continue };
        let source =
            item(&root.meshes, source.value(), "mesh").map_err(|error| error.within(format_args!("node {index}")))?;
        let name = [&node.name, &source.name].into_iter().flatten().find(|name| !name.is_empty());
        holders.push((index, source, name.cloned().unwrap_or_else(|| format!("#{index}"))));
    }
    PRIMITIVES.check(holders.iter().map(|(_, source, _)| source.primitives.len()).sum())?;
    number_namesakes(holders.iter_mut().map(|(_, _, name)| name));

    let node_names: rustc_hash::FxHashSet<String> = holders.iter().map(|(_, _, name)| name.clone()).collect();
    let mut reader = MeshReader {
        accessors,
        vertices: Budget::new(VERTICES),
        skins: FxHashMap::default(),
        offsets: FxHashMap::default(),
    };
    let mut meshes = Vec::new();
    for (node, source, name) in holders {
        for (index, primitive) in source.primitives.iter().enumerate() {
            let label = if source.primitives.len() == 1 { name.clone() } else { format!("{name}/{index}") };
            // A mesh's name must not also select the primitives of another node that has that name.
            let asset_name =
                source.name.clone().filter(|asset| !node_names.contains(asset)).unwrap_or_else(|| name.clone());
            let mut mesh = Mesh {
                name: name.clone(),
                asset_name,
                label,
                node,
                primitive: index,
                material: primitive.material,
                ..Mesh::default()
            };
            let default_weights = root.nodes[node].weights.as_ref().unwrap_or(&source.weights);
            reader
                .read(&mut mesh, primitive, default_weights, reading)
                .map_err(|error| error.within(format_args!("mesh \"{}\"", mesh.label)))?;
            if mesh.triangles.is_empty() {
                reading.warn(format!("mesh \"{}\" has no triangles, and is not drawn", mesh.label));
            } else {
                meshes.push(mesh);
            }
        }
    }
    number_namesakes(meshes.iter_mut().map(|mesh| &mut mesh.label));
    Ok(meshes)
}

impl MeshReader<'_> {
    fn read(
        &mut self,
        mesh: &mut Mesh,
        primitive: &Primitive,
        default_weights: &[f32],
        reading: &mut Reading,
    ) -> Result<()> {
        let root = &self.accessors.document.root;
        let (Some(&positions), 4..) = (primitive.attributes.get("POSITION"), primitive.mode.unwrap_or(4)) else {
            return Ok(());
        };
        let count = self.accessors.count(positions)?;
        self.vertices.spend(count).map_err(|error| error.within(format_args!("accessor {positions}")))?;
        for (name, &accessor) in primitive.attributes.iter().chain(primitive.targets.iter().flatten()) {
            let own = self.accessors.count(accessor)?;
            if own != count {
                return Err(Error::broken(format!(
                    "accessor {accessor} ({name}) has {own} elements for {count} vertices"
                )));
            }
        }
        primitive.material.map(|material| item(&root.materials, material, "material")).transpose()?;
        mesh.positions = self.accessors.vectors(positions).map_err(|error| error.within("POSITION"))?;
        mesh.triangles = self.triangles(primitive, count)?;
        self.read_looks(mesh, primitive, reading);
        self.read_morphs(mesh, primitive, default_weights)?;
        match root.nodes[mesh.node].skin {
            Some(skin) if primitive.attributes.contains_key("JOINTS_0") => {
                (mesh.skinned, mesh.skin) = (
                    true,
                    self.skin(skin.value()).map_err(|error| error.within(format_args!("skin {}", skin.value())))?,
                );
                self.read_influences(mesh, primitive)?;
            }
            skin => {
                if skin.is_some() {
                    reading.warn(format!(
                        "mesh \"{}\" has a skin but no joints or weights, so it follows its node",
                        mesh.label
                    ));
                }
                self.accessors.budget.spend(count * 12)?;
                (mesh.skin, mesh.influences) = (Arc::new(Skin::rigid(mesh.node)), Influences::rigid(count));
            }
        }
        Ok(())
    }

    fn triangles(&self, primitive: &Primitive, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        let indices = match primitive.indices {
            Some(accessor) => self.accessors.integers(accessor, 1)?,
            None => (0..vertex_count as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
            return Err(Error::broken(format!(
                "vertex index {index} is out of range: there are {vertex_count} vertices"
            )));
        }
        // A Draco stream holds a list, whatever the mode says.
        let mode = if primitive.extensions.draco.is_some() { 4 } else { primitive.mode.unwrap_or(4) };
        self.accessors.budget.spend(if mode == 4 { 0 } else { indices.len() * 12 })?;
        let steps = 0..indices.len().saturating_sub(2);
        match mode {
            4 if indices.len().is_multiple_of(3) => Ok(indices.as_chunks().0.to_vec()),
            4 => Err(Error::broken(format!("its {} indices are not a whole number of triangles", indices.len()))),
            5 => Ok(steps.map(|i| [indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]]).collect()),
            6 => Ok(steps.map(|i| [indices[i + 1], indices[i + 2], indices[0]]).collect()),
            _ => Err(Error::broken(format!("its mode {mode} is not one that glTF defines"))),
        }
    }

    /// Attributes that do not move a vertex. A damaged one is left out with a warning.
    fn read_looks(&self, mesh: &mut Mesh, primitive: &Primitive, reading: &mut Reading) {
        fn optional<T>(
            primitive: &Primitive,
            name: &str,
            faults: &mut Vec<Error>,
            read: impl FnOnce(usize) -> Result<T>,
        ) -> Option<T> {
            read(*primitive.attributes.get(name)?).map_err(|error| faults.push(error.within(name))).ok()
        }
        let (accessors, mut faults) = (self.accessors, Vec::new());
        let material = primitive.material.map(|material| &accessors.document.root.materials[material]);
        let uv_set = material
            .and_then(|material| material["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"].as_u64())
            .unwrap_or(0);
        mesh.normals = optional(primitive, "NORMAL", &mut faults, |accessor| accessors.vectors(accessor));
        mesh.tangents = optional(primitive, "TANGENT", &mut faults, |accessor| accessors.vectors(accessor));
        mesh.uvs =
            optional(primitive, &format!("TEXCOORD_{uv_set}"), &mut faults, |accessor| accessors.vectors(accessor));
        mesh.colours =
            optional(primitive, "COLOR_0", &mut faults, |accessor| match accessors.layout(accessor)?.width() {
                3 => Ok(accessors.vectors::<3, Vec3>(accessor)?.into_iter().map(|rgb| rgb.extend(1.0)).collect()),
                _ => accessors.vectors::<4, Vec4>(accessor),
            });
        faults.iter().for_each(|fault| {
            reading.warn(format!("mesh \"{}\": {}; that attribute is ignored", mesh.label, fault.cause()))
        });
    }

    fn read_morphs(&mut self, mesh: &mut Mesh, primitive: &Primitive, default_weights: &[f32]) -> Result<()> {
        self.accessors.budget.spend(primitive.targets.len() * size_of::<Morph>())?;
        for (index, target) in primitive.targets.iter().enumerate() {
            let default_weight = default_weights.get(index).copied().unwrap_or(0.0);
            if !default_weight.is_finite() {
                return Err(Error::broken(format!("morph weight {index} is not finite")));
            }
            let morph = Morph {
                default_weight,
                position_offsets: self.offsets(target.get("POSITION"))?,
                normal_offsets: self.offsets(target.get("NORMAL"))?,
            };
            if default_weight != 0.0 {
                self.accessors.budget.spend(morph.position_offsets.len() + morph.normal_offsets.len())?;
                for (values, offsets) in [
                    (Some(&mut mesh.positions), &morph.position_offsets),
                    (mesh.normals.as_mut(), &morph.normal_offsets),
                ] {
                    values.into_iter().for_each(|values| {
                        offsets.iter().for_each(|&(vertex, offset)| values[vertex as usize] += offset * default_weight)
                    });
                }
            }
            mesh.morphs.push(morph);
        }
        Ok(())
    }

    fn offsets(&mut self, accessor: Option<&usize>) -> Result<Arc<[(u32, Vec3)]>> {
        let Some(&accessor) = accessor else { return Ok(Arc::default()) };
        if !self.offsets.contains_key(&accessor) {
            self.offsets.insert(accessor, self.accessors.nonzero_vectors(accessor)?.into());
        }
        Ok(Arc::clone(&self.offsets[&accessor]))
    }

    fn skin(&mut self, index: usize) -> Result<Arc<Skin>> {
        if let Some(skin) = self.skins.get(&index) {
            return Ok(Arc::clone(skin));
        }
        let source = item(&self.accessors.document.root.skins, index, "skin")?;
        let joints: Vec<usize> = source.joints.iter().map(|joint| joint.value()).collect();
        let mut joint_from_mesh: Vec<Mat4> = match source.inverse_bind_matrices {
            Some(accessor) => {
                self.accessors.floats(accessor.value(), 16)?.chunks(16).map(Mat4::from_cols_slice).collect()
            }
            None => vec![Mat4::IDENTITY; joints.len()],
        };
        if joints.is_empty() || joint_from_mesh.len() < joints.len() {
            return Err(Error::broken(format!(
                "it has {} joints and {} inverse bind matrices",
                joints.len(),
                joint_from_mesh.len()
            )));
        }
        joint_from_mesh.truncate(joints.len());
        let skin = Arc::new(Skin { joints, joint_from_mesh });
        self.skins.insert(index, Arc::clone(&skin));
        Ok(skin)
    }

    fn read_influences(&self, mesh: &mut Mesh, primitive: &Primitive) -> Result<()> {
        let mut sets = Vec::new();
        while let Some(&joints) = primitive.attributes.get(&format!("JOINTS_{}", sets.len())) {
            INFLUENCES.check(4 * (sets.len() + 1))?;
            let weights = primitive
                .attributes
                .get(&format!("WEIGHTS_{}", sets.len()))
                .ok_or_else(|| Error::broken(format!("JOINTS_{} has no weights", sets.len())))?;
            sets.push((
                self.accessors.integers(joints, 4).map_err(|error| error.within("joints"))?,
                self.accessors.floats(*weights, 4).map_err(|error| error.within("weights"))?,
            ));
        }
        let joint_count = mesh.skin.joints.len() as u32;
        let (mut sums, mut listed) = (Vec::with_capacity(mesh.positions.len()), Vec::new());
        for vertex in 0..mesh.positions.len() {
            listed.clear();
            for (joints, weights) in &sets {
                listed.extend((4 * vertex..4 * vertex + 4).map(|i| Influence { joint: joints[i], weight: weights[i] }));
            }
            if let Some(stray) =
                listed.iter().find(|influence| influence.weight > 0.0 && influence.joint >= joint_count)
            {
                return Err(Error::broken(format!(
                    "vertex {vertex} names joint {}, which is out of range: the skin has {joint_count}",
                    stray.joint
                )));
            }
            let sum = mesh
                .influences
                .push(listed.iter().copied(), if listed[0].joint < joint_count { listed[0].joint } else { 0 });
            if !sum.is_finite() {
                return Err(Error::broken(format!("the weights of vertex {vertex} have a sum that is not finite")));
            }
            let has_negative = listed.iter().any(|influence| influence.weight < -WEIGHT_SUM_NOISE);
            sums.push(if has_negative && sum > 0.0 { f32::INFINITY } else { sum });
        }
        for vertex in mesh.drawn_vertices().filter(|&vertex| (sums[vertex] - 1.0).abs() > WEIGHT_SUM_NOISE) {
            let faults = &mut mesh.weight_faults;
            if sums[vertex] == 0.0 { &mut faults.unweighted } else { &mut faults.not_summing_to_one }
                .push(vertex as u32);
        }
        Ok(())
    }
}
