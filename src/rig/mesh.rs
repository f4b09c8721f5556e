//! Drawn meshes, and skinning.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4};

use super::{Influence, Influences, Pose};
use crate::geometry::Bounds;
use crate::geometry::surface::{area_normals, steady_tangent, uv_tangents};
use crate::text::matches_glob;

/// The nodes that move a mesh. It is never empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    pub joints: Vec<usize>,
    /// The inverse bind matrices.
    pub joint_from_mesh: Vec<Mat4>,
}

impl Skin {
    /// An unskinned mesh counts as weighted wholly to its own node.
    pub fn rigid(node: usize) -> Self {
        Self { joints: vec![node], joint_from_mesh: vec![Mat4::IDENTITY] }
    }

    /// `world_from_mesh` for each joint.
    pub fn palette(&self, pose: &Pose) -> Vec<Mat4> {
        self.joints
            .iter()
            .zip(&self.joint_from_mesh)
            .map(|(&joint, &joint_from_mesh)| pose.world_from_node[joint] * joint_from_mesh)
            .collect()
    }
}

/// One morph target. Only the vertices that it changes are listed, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Morph {
    pub default_weight: f32,
    pub position_offsets: Arc<[(u32, Vec3)]>,
    pub normal_offsets: Arc<[(u32, Vec3)]>,
}

/// The vertices whose weights were repaired on loading.
#[derive(Clone, Debug, Default)]
pub(crate) struct WeightFaults {
    pub not_summing_to_one: Vec<u32>,
    pub unweighted: Vec<u32>,
}

/// One primitive, as drawn by one node.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Shared by the primitives of a node.
    pub(crate) name: String,
    /// The name of the file's mesh, which several nodes may draw.
    pub(crate) asset_name: String,
    /// Unique in the rig.
    pub(crate) label: String,
    pub(crate) node: usize,
    /// The primitive's index in the file's mesh.
    pub(crate) primitive: usize,
    pub(crate) material: Option<usize>,
    /// In mesh space, with the default morph weights applied; so are the normals.
    pub(crate) positions: Vec<Vec3>,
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
    /// If `pose` is of a smaller rig.
    pub fn posed_positions(&self, pose: &Pose) -> Vec<Vec3> {
        let palette = self.skin.palette(pose);
        self.morphed_positions(pose)
            .iter()
            .zip(self.influences.iter())
            .map(|(&position, own)| skin_point(position, own, &palette))
            .collect()
    }

    /// Whether a person's pattern names this primitive, its node or its mesh.
    pub(crate) fn matches(&self, pattern: &str) -> bool {
        [&self.label, &self.name, &self.asset_name].iter().any(|name| matches_glob(pattern, name))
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
        let mut drawn = vec![false; self.positions.len()];
        self.triangles.as_flattened().iter().for_each(|&vertex| drawn[vertex as usize] = true);
        drawn.into_iter().enumerate().filter_map(|(vertex, drawn)| drawn.then_some(vertex))
    }

    /// Mesh-space positions at the pose's morph weights; borrowed when those are the defaults.
    pub(crate) fn morphed_positions(&self, pose: &Pose) -> Cow<'_, [Vec3]> {
        self.morphed(&self.positions, pose, |morph| &morph.position_offsets)
    }

    fn morphed<'a>(
        &self,
        base: &'a [Vec3],
        pose: &Pose,
        offsets: impl Fn(&Morph) -> &[(u32, Vec3)],
    ) -> Cow<'a, [Vec3]> {
        let mut values = Cow::Borrowed(base);
        for (morph, weight) in self.morphs.iter().zip(pose.morph_weights_of(self.node).unwrap_or_default()) {
            let change = weight - morph.default_weight;
            if change != 0.0 {
                offsets(morph).iter().for_each(|&(vertex, offset)| values.to_mut()[vertex as usize] += offset * change);
            }
        }
        values
    }

    /// The authored normals, or area-weighted ones.
    pub(crate) fn normals_or_computed(&self) -> Cow<'_, [Vec3]> {
        self.normals
            .as_deref()
            .map_or_else(|| Cow::Owned(area_normals(&self.positions, &self.triangles)), Cow::Borrowed)
    }

    /// The authored tangents, or MikkTSpace ones from the UVs, or any steady ones.
    pub(crate) fn tangents_or_computed(&self, normals: &[Vec3]) -> Cow<'_, [Vec4]> {
        match (&self.tangents, &self.uvs) {
            (Some(authored), _) => Cow::Borrowed(authored),
            (None, Some(uvs)) => Cow::Owned(uv_tangents(&self.positions, normals, &self.triangles, &|face, corner| {
                uvs[self.triangles[face][corner] as usize]
            })),
            (None, None) => normals.iter().map(|&normal| steady_tangent(normal).extend(1.0)).collect(),
        }
    }

    /// Unit world normals and tangents. Tangents follow the blended matrix and normals its inverse
    /// transpose, so they stay at right angles.
    pub(crate) fn posed_directions(&self, pose: &Pose) -> (Vec<Vec3>, Vec<Vec3>) {
        let (palette, normals) = (self.skin.palette(pose), self.normals_or_computed());
        let tangents = self.tangents_or_computed(&normals);
        let normals = self.morphed(&normals, pose, |morph| &morph.normal_offsets);
        let turned = (0..self.positions.len()).map(|vertex| {
            let m = Mat3A::from_mat4(self.influences.blend(vertex, &palette));
            let cofactors =
                Mat3A::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis));
            let normal = cofactors * Vec3A::from(normals[vertex]) * m.determinant().signum();
            (
                Vec3::from(normal.normalize_or_zero()),
                Vec3::from((m * Vec3A::from_vec4(tangents[vertex])).normalize_or_zero()),
            )
        });
        turned.unzip()
    }
}

/// The box round what these meshes draw in a pose.
pub(crate) fn drawn_bounds<'a>(meshes: impl IntoIterator<Item = &'a Mesh>, pose: &Pose) -> Bounds {
    meshes.into_iter().fold(Bounds::default(), |all, mesh| {
        let posed = mesh.posed_positions(pose);
        all.union(Bounds::of(mesh.drawn_vertices().map(|vertex| posed[vertex])))
    })
}

/// Linear blend skinning of one point.
pub(crate) fn skin_point(position: Vec3, influences: &[Influence], palette: &[Mat4]) -> Vec3 {
    let position = Vec3A::from(position);
    influences
        .iter()
        .map(|influence| palette[influence.joint as usize].transform_point3a(position) * influence.weight)
        .sum::<Vec3A>()
        .into()
}
