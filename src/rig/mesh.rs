//! Drawn meshes, and skinning.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4};

use super::{Influence, Influences, Pose};
use crate::geometry::Bounds;
use crate::geometry::surface::{area_normals, steady_tangent, uv_tangents};
use crate::text::matches_glob;

/// The nodes that move a mesh. It is never empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    /// The node of each joint.
    pub joints: Vec<usize>,
    /// The inverse bind matrices.
    pub joint_from_mesh: Vec<Mat4>,
}

impl Skin {
    /// The skin of an unskinned mesh: one joint, which is the mesh's own node.
    pub fn rigid(node: usize) -> Self {
        Self { joints: vec![node], joint_from_mesh: vec![Mat4::IDENTITY] }
    }

    /// The first joint that is this node.
    pub fn joint_of(&self, node: usize) -> Option<u32> {
        self.joints.iter().position(|&known| known == node).map(|joint| joint as u32)
    }

    /// Adds a joint, and returns it. The matrix's last row is made exact, as glTF wants it.
    pub fn push(&mut self, node: usize, joint_from_mesh: Mat4) -> u32 {
        self.joints.push(node);
        self.joint_from_mesh.push(Affine3A::from_mat4(joint_from_mesh).into());
        self.joints.len() as u32 - 1
    }

    /// `world_from_mesh` for each joint.
    pub fn palette(&self, pose: &Pose) -> Vec<Mat4> {
        debug_assert_eq!(self.joints.len(), self.joint_from_mesh.len());
        self.joints
            .iter()
            .zip(&self.joint_from_mesh)
            .map(|(&node, &joint_from_mesh)| pose.world_from_node[node] * joint_from_mesh)
            .collect()
    }
}

/// What a morph target at full weight adds to one vertex's position or normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VertexOffset {
    pub vertex: u32,
    pub offset: Vec3,
}

/// One morph target. Only the vertices that it changes are listed, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Morph {
    /// The name that the file gives it, or else its mesh's name, `#` and its index.
    pub label: String,
    pub default_weight: f32,
    /// Whether a person has set that weight, and so said that it does not change.
    pub is_held: bool,
    pub position_offsets: Arc<[VertexOffset]>,
    pub normal_offsets: Arc<[VertexOffset]>,
}

/// The vertices whose weights were repaired on loading.
#[derive(Clone, Debug, Default)]
pub(crate) struct WeightFaults {
    pub not_summing_to_one: Vec<u32>,
    pub unweighted: Vec<u32>,
    pub not_numbers: Vec<u32>,
}

/// What a file says of how a primitive is drawn, apart from its material. One draw call has one state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct DrawState {
    /// Without normals it is shaded flat.
    pub has_normals: bool,
    /// The materials that variants give it, as the file writes them.
    pub material_variants: String,
    /// The nearest node above it that can be switched off, or that draws many copies.
    pub switch_node: Option<usize>,
    /// From which of a VRM's cameras it is seen.
    pub first_person: String,
}

/// A unit normal and a unit tangent for each vertex, in world space.
pub(crate) struct Directions {
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}

/// The same as [`Directions`], with each tangent's handedness in its `w`.
pub(crate) struct Frames {
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
}

/// One primitive, as drawn by one node.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// The name of the node that draws it, which all that node's primitives share.
    pub(crate) name: String,
    /// The name of the file's mesh, which several nodes may draw.
    pub(crate) asset_name: String,
    /// A name that is unique among the rig's meshes.
    pub(crate) label: String,
    pub(crate) node: usize,
    /// The primitive's index in the file's mesh.
    pub(crate) primitive: usize,
    pub(crate) material: Option<usize>,
    pub(crate) draw_state: DrawState,
    pub(crate) is_hidden_in_file: bool,
    /// Whether the file hides it only as a level of detail, so that it is drawn at that level.
    pub(crate) is_a_hidden_level: bool,
    /// The levels of detail at which it is drawn. `None` if it belongs to no level, and is drawn at all.
    pub(crate) levels_of_detail: Option<Range<usize>>,
    /// In mesh space, with the default morph weights applied; so are the normals.
    pub(crate) positions: Vec<Vec3>,
    /// What rounding to `f32` took off each position of a text file. Empty for other files.
    pub(crate) position_remainders: Vec<Vec3>,
    /// For an FBX file, the control point that each vertex came from. Empty for other files.
    pub(crate) control_points: Arc<[u32]>,
    pub(crate) normals: Option<Vec<Vec3>>,
    pub(crate) tangents: Option<Vec<Vec4>>,
    pub(crate) uvs: Option<Vec<Vec2>>,
    /// Linear RGBA.
    pub(crate) colours: Option<Vec<Vec4>>,
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) skinned: bool,
    pub(crate) skin: Arc<Skin>,
    pub(crate) influences: Influences,
    pub(crate) morphs: Vec<Morph>,
    pub(crate) weight_faults: WeightFaults,
}

impl Mesh {
    /// A name that is unique among the rig's meshes.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// How many vertices the mesh stores.
    pub fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Every vertex in world space: morphed, then skinned with all its weights.
    ///
    /// # Panics
    /// If `pose` is of a rig with too few nodes for this mesh's skin.
    pub fn posed_positions(&self, pose: &Pose) -> Vec<Vec3> {
        let palette = self.skin.palette(pose);
        let positions = self.morphed_positions(pose);
        let vertices = positions.iter().zip(self.influences.iter());
        vertices.map(|(&position, influences)| skin_point(position, influences, &palette)).collect()
    }

    /// Whether a wildcard pattern matches the name of this primitive, of its node or of the file's mesh.
    pub(crate) fn matches(&self, pattern: &str) -> bool {
        matches_glob(pattern, &self.label)
            || matches_glob(pattern, &self.name)
            || matches_glob(pattern, &self.asset_name)
    }

    pub(crate) fn matches_any(&self, patterns: &[String]) -> bool {
        patterns.iter().any(|pattern| self.matches(pattern))
    }

    pub(crate) fn is_at_level(&self, level_of_detail: usize) -> bool {
        self.levels_of_detail.as_ref().is_none_or(|levels| levels.contains(&level_of_detail))
    }

    /// The node that an influence on this mesh names.
    pub(crate) fn node_of(&self, influence: &Influence) -> usize {
        self.skin.joints[influence.joint as usize]
    }

    /// The node with the most weight on the vertex.
    pub(crate) fn dominant_node(&self, vertex: usize) -> usize {
        self.node_of(&self.influences.of(vertex)[0])
    }

    /// The vertices that some triangle uses, in order.
    pub(crate) fn drawn_vertices(&self) -> impl Iterator<Item = usize> + use<> {
        let mut is_drawn = vec![false; self.positions.len()];
        for &vertex in self.triangles.as_flattened() {
            is_drawn[vertex as usize] = true;
        }
        (0..is_drawn.len()).filter(move |&vertex| is_drawn[vertex])
    }

    /// Mesh-space positions at the pose's morph weights; borrowed when those are the defaults.
    pub(crate) fn morphed_positions(&self, pose: &Pose) -> Cow<'_, [Vec3]> {
        self.morphed(&self.positions, pose, |morph| &morph.position_offsets)
    }

    /// `at_default_weights`, moved by each morph target whose weight the pose changes.
    fn morphed<'a>(
        &self,
        at_default_weights: &'a [Vec3],
        pose: &Pose,
        offsets_of: impl Fn(&Morph) -> &[VertexOffset],
    ) -> Cow<'a, [Vec3]> {
        let mut values = Cow::Borrowed(at_default_weights);
        let weights = pose.morph_weights_of(self.node).unwrap_or_default();
        for (morph, weight) in self.morphs.iter().zip(weights) {
            let weight_change = weight - morph.default_weight;
            if weight_change == 0.0 {
                continue;
            }
            for &VertexOffset { vertex, offset } in offsets_of(morph) {
                values.to_mut()[vertex as usize] += offset * weight_change;
            }
        }
        values
    }

    /// The authored normals, or area-weighted ones.
    pub(crate) fn normals_or_computed(&self) -> Cow<'_, [Vec3]> {
        match &self.normals {
            Some(authored) => Cow::Borrowed(authored),
            None => Cow::Owned(area_normals(&self.positions, &self.triangles)),
        }
    }

    /// The authored tangents, or else MikkTSpace tangents from the UVs, or with no UVs a [`steady_tangent`] at right
    /// angles to each normal.
    pub(crate) fn tangents_or_computed(&self, normals: &[Vec3]) -> Cow<'_, [Vec4]> {
        if let Some(authored) = &self.tangents {
            return Cow::Borrowed(authored);
        }
        if let Some(uvs) = &self.uvs {
            let uv_at = |triangle: usize, corner: usize| uvs[self.triangles[triangle][corner] as usize];
            return Cow::Owned(uv_tangents(&self.positions, normals, &self.triangles, &uv_at));
        }
        normals.iter().map(|&normal| steady_tangent(normal).extend(1.0)).collect()
    }

    /// The normals and tangents in a pose. Tangents follow the blended matrix and normals its inverse
    /// transpose, so they stay at right angles.
    pub(crate) fn skinned_directions(&self, pose: &Pose) -> Directions {
        let palette = self.skin.palette(pose);
        let unmorphed_normals = self.normals_or_computed();
        let mesh_tangents = self.tangents_or_computed(&unmorphed_normals);
        let mesh_normals = self.morphed(&unmorphed_normals, pose, |morph| &morph.normal_offsets);

        let mut normals = Vec::with_capacity(self.positions.len());
        let mut tangents = Vec::with_capacity(self.positions.len());
        for vertex in 0..self.positions.len() {
            let world_from_mesh = Mat3A::from_mat4(self.influences.blend(vertex, &palette));
            let normal = transform_normal(world_from_mesh, mesh_normals[vertex].into());
            let tangent = world_from_mesh * Vec3A::from_vec4(mesh_tangents[vertex]);
            normals.push(normal.normalize_or_zero().into());
            tangents.push(tangent.normalize_or_zero().into());
        }
        Directions { normals, tangents }
    }

    /// The [`Self::skinned_directions`], with the handedness that each vertex has in that pose.
    pub(crate) fn world_frames(&self, pose: &Pose) -> Frames {
        let palette = self.skin.palette(pose);
        let mesh_tangents = self.tangents_or_computed(&self.normals_or_computed());
        let directions = self.skinned_directions(pose);

        let mut tangents = Vec::with_capacity(directions.tangents.len());
        for (vertex, direction) in directions.tangents.iter().enumerate() {
            // A mirroring transform flips the handedness.
            let world_from_mesh = self.influences.blend(vertex, &palette);
            tangents.push(direction.extend(mesh_tangents[vertex].w * world_from_mesh.determinant().signum()));
        }
        Frames { normals: directions.normals, tangents }
    }
}

/// Applies the matrix's inverse transpose, up to a positive scale. The cofactors give that with no
/// division, so a flattened matrix is harmless.
pub(crate) fn transform_normal(matrix: Mat3A, normal: Vec3A) -> Vec3A {
    let cofactors = Mat3A::from_cols(
        matrix.y_axis.cross(matrix.z_axis),
        matrix.z_axis.cross(matrix.x_axis),
        matrix.x_axis.cross(matrix.y_axis),
    );
    cofactors * normal * matrix.determinant().signum()
}

/// The box round what these meshes draw in a pose.
pub(crate) fn drawn_bounds<'a>(meshes: impl IntoIterator<Item = &'a Mesh>, pose: &Pose) -> Bounds {
    let mut bounds = Bounds::default();
    for mesh in meshes {
        let positions = mesh.posed_positions(pose);
        let drawn_positions = mesh.drawn_vertices().map(|vertex| positions[vertex]);
        bounds = bounds.union(Bounds::of(drawn_positions));
    }
    bounds
}

/// Linear blend skinning of one point.
pub(crate) fn skin_point(position: Vec3, influences: &[Influence], palette: &[Mat4]) -> Vec3 {
    let position = Vec3A::from(position);
    let mut skinned = Vec3A::ZERO;
    for influence in influences {
        let world_from_mesh = &palette[influence.joint as usize];
        skinned += world_from_mesh.transform_point3a(position) * influence.weight;
    }
    skinned.into()
}
