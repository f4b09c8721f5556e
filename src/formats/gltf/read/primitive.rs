//! Reads one primitive's data into a mesh.

use std::sync::Arc;

use super::morphs::MorphReader;
use super::shading::read_shading;
use super::skins::SkinReader;
use super::triangles::{draws_points_or_lines, read_triangles};
use super::weights::read_influences;
use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::misfits::check_length;
use crate::formats::gltf::schema::{Primitive, item};
use crate::formats::limits::{Budget, VERTICES};
use crate::formats::reading::Reading;
use crate::rig::{Influence, Influences, Material, Mesh, Skin};
use crate::warning::GltfWarning;

/// What [`Influences`] stores for a vertex that has one influence: that influence, and where the vertex's list ends.
const RIGID_VERTEX_BYTES: usize = size_of::<Influence>() + size_of::<u32>();

/// Reads a document's primitives, keeping their vertices under the limit and sharing what they have in common.
pub(super) struct PrimitiveReader<'a> {
    accessors: &'a Accessors<'a>,
    materials: &'a [Material],
    vertex_budget: Budget,
    skins: SkinReader<'a>,
    morphs: MorphReader<'a>,
}

impl<'a> PrimitiveReader<'a> {
    pub fn new(accessors: &'a Accessors<'a>, materials: &'a [Material]) -> Self {
        Self {
            accessors,
            materials,
            vertex_budget: Budget::new(VERTICES),
            skins: SkinReader::new(accessors),
            morphs: MorphReader::new(accessors),
        }
    }

    /// Fills in `mesh`, which has its node and its label. It stays empty if the primitive draws no surface.
    pub fn read_into(
        &mut self,
        mesh: &mut Mesh,
        primitive: &Primitive,
        default_morph_weights: &[f32],
        reading: &mut Reading,
    ) -> Result<()> {
        let Some(&position_accessor) = primitive.attributes.get("POSITION") else { return Ok(()) };
        if draws_points_or_lines(primitive) {
            return Ok(());
        }

        let vertex_count = self.accessors.count(position_accessor)?;
        self.vertex_budget
            .spend(vertex_count)
            .map_err(|error| error.within(format_args!("accessor {position_accessor}")))?;
        self.check_attribute_counts(primitive, vertex_count)?;
        let uv_set = match primitive.material {
            Some(material) => item(self.materials, material, "material")?.uv_set,
            None => 0,
        };

        mesh.material = primitive.material;
        mesh.positions = self.accessors.vectors(position_accessor).map_err(|error| error.within("POSITION"))?;
        mesh.triangles = read_triangles(self.accessors, primitive, vertex_count)?;
        read_shading(self.accessors, mesh, primitive, uv_set, reading);
        self.morphs.read_into(mesh, primitive, default_morph_weights, reading)?;
        self.read_skinning(mesh, primitive, reading)
    }

    /// Fails unless every attribute, of the primitive and of its morph targets, has one element for each vertex.
    fn check_attribute_counts(&self, primitive: &Primitive, vertex_count: usize) -> Result<()> {
        let morph_attributes = primitive.targets.iter().flatten();
        for (name, &accessor) in primitive.attributes.iter().chain(morph_attributes) {
            check_length(self.accessors, name, accessor, vertex_count)?;
        }
        Ok(())
    }

    /// Gives the mesh its skin and its influences. If its node has no skin, or the primitive no joints, the mesh
    /// follows its own node.
    fn read_skinning(&mut self, mesh: &mut Mesh, primitive: &Primitive, reading: &mut Reading) -> Result<()> {
        let Some(skin) = self.accessors.document.root.nodes[mesh.node].skin else {
            return self.weight_to_own_node(mesh);
        };
        if !primitive.attributes.contains_key("JOINTS_0") {
            reading.warn(GltfWarning::SkinWithoutWeights { mesh: mesh.label.clone() });
            return self.weight_to_own_node(mesh);
        }

        let skin = skin.value();
        mesh.skinned = true;
        mesh.skin = self.skins.read(skin).map_err(|error| error.within(format_args!("skin {skin}")))?;
        read_influences(self.accessors, mesh, primitive)
    }

    fn weight_to_own_node(&self, mesh: &mut Mesh) -> Result<()> {
        let vertex_count = mesh.positions.len();
        self.accessors.byte_budget.spend(vertex_count * RIGID_VERTEX_BYTES)?;
        mesh.skin = Arc::new(Skin::rigid(mesh.node));
        mesh.influences = Influences::rigid(vertex_count);
        Ok(())
    }
}
