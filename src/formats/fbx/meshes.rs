//! FBX polygons, skin clusters and blend shapes.

use glam::{Mat3, Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::{matrix, vector};
use crate::formats::gltf::{Builder, Usage};
use crate::formats::limits::{INFLUENCES, VERTICES};
use crate::formats::reading::Reading;
use crate::rig::Influence;
use crate::text::counted;
use crate::{Error, Result};

/// Every blend channel of a mesh. Each of a channel's shapes is one morph target, in this order.
pub(super) fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// A glTF mesh and its skin, or `None` where there are no triangles.
pub(super) fn convert(
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    builder: &mut Builder,
    reading: &mut Reading,
) -> Result<Option<(Value, Option<Value>)>> {
    VERTICES.check(mesh.num_vertices)?;
    if mesh.num_triangles == 0 {
        reading.warn(format!("mesh \"{}\" has no triangles, and is not drawn", node.element.name));
        return Ok(None);
    }
    let skin = convert_skin(node, mesh, reading)?;
    // A cluster's matrix holds the geometry transform already; a rigid mesh needs it applied.
    let node_from_geometry = if skin.is_some() { Mat4::IDENTITY } else { matrix(&node.geometry_to_node) };
    let shapes: Vec<&ufbx::BlendKeyframe> = blend_channels(mesh).flat_map(|channel| channel.keyframes.iter()).collect();
    let mut primitives = Vec::new();
    for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let (corners, mut indices) = triangulate(mesh, part);
        if node_from_geometry.determinant() < 0.0 {
            indices.chunks_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        let points: Vec<usize> = corners.iter().map(|&corner| mesh.vertex_indices[corner] as usize).collect();
        let mut attributes = attributes(mesh, &corners, node_from_geometry, builder);
        if let Some(skin) = &skin {
            builder.influences(
                &points.iter().map(|&point| skin.influences[point].as_slice()).collect::<Vec<_>>(),
                &mut attributes,
            );
        }
        let mut primitive = json!({ "attributes": attributes, "indices": builder.indices(&indices) });
        if let Some(material) = node.materials.get(part.index as usize) {
            primitive["material"] = material.element.typed_id.into();
        }
        if !shapes.is_empty() {
            primitive["targets"] = shapes
                .iter()
                .map(|key| morph_target(&key.shape, mesh.num_vertices, &points, node_from_geometry, builder))
                .collect();
        }
        primitives.push(primitive);
    }
    let mut converted = json!({ "name": &*node.element.name, "primitives": primitives });
    if !shapes.is_empty() {
        converted["weights"] = shapes.iter().map(|key| key.effective_weight).collect();
        converted["extras"] =
            json!({ "targetNames": shapes.iter().map(|key| &*key.shape.element.name).collect::<Vec<_>>() });
    }
    Ok(Some((
        converted,
        skin.map(
            |skin| json!({ "joints": skin.joints, "inverseBindMatrices": builder.matrices(skin.joint_from_mesh) }),
        ),
    )))
}

/// One polygon corner for each distinct vertex, and the triangles' indices into those.
fn triangulate(mesh: &ufbx::Mesh, part: &ufbx::MeshPart) -> (Vec<usize>, Vec<u32>) {
    let (mut corners, mut indices, mut vertex_of) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut of_face = vec![0; 3 * mesh.max_face_triangles];
    for &face in &part.face_indices {
        let triangle_count = ufbx::triangulate_face(&mut of_face, mesh, mesh.faces[face as usize]) as usize;
        for corner in of_face[..3 * triangle_count].iter().map(|&corner| corner as usize) {
            let normal =
                mesh.vertex_normal.exists.then(|| vector(mesh.vertex_normal[corner]).to_array().map(f32::to_bits));
            let uvs: Vec<_> = mesh
                .uv_sets
                .iter()
                .filter(|set| set.vertex_uv.exists)
                .map(|set| uv(set, corner).map(f32::to_bits))
                .collect();
            let key = (
                mesh.vertex_indices[corner],
                normal,
                uvs,
                mesh.vertex_color.exists.then(|| colour(mesh, corner).map(f32::to_bits)),
            );
            indices.push(*vertex_of.entry(key).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            }));
        }
    }
    (corners, indices)
}

/// FBX's `v` runs up, and glTF's down.
fn uv(set: &ufbx::UvSet, corner: usize) -> [f32; 2] {
    [set.vertex_uv[corner].x as f32, 1.0 - set.vertex_uv[corner].y as f32]
}

fn colour(mesh: &ufbx::Mesh, corner: usize) -> [f32; 4] {
    let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[corner];
    [x, y, z, w].map(|channel| channel.clamp(0.0, 1.0) as f32)
}

fn attributes(
    mesh: &ufbx::Mesh,
    corners: &[usize],
    node_from_geometry: Mat4,
    builder: &mut Builder,
) -> Map<String, Value> {
    let corners = || corners.iter().copied();
    let for_normals = Mat3::from_mat4(node_from_geometry).inverse().transpose();
    let normal = |corner: usize| (for_normals * vector(mesh.vertex_normal[corner])).normalize_or(Vec3::Y);
    let along = |values: &ufbx::VertexVec3, corner: usize| node_from_geometry.transform_vector3(vector(values[corner]));
    let mut attributes = Map::new();
    let positions =
        corners().map(|corner| node_from_geometry.transform_point3(vector(mesh.vertex_position[corner])).to_array());
    attributes.insert("POSITION".into(), builder.vectors(positions, Usage::Positions).into());
    if mesh.vertex_normal.exists {
        attributes.insert(
            "NORMAL".into(),
            builder.vectors(corners().map(|corner| normal(corner).to_array()), Usage::Attribute).into(),
        );
    }
    if mesh.vertex_normal.exists && mesh.vertex_tangent.exists && mesh.vertex_bitangent.exists {
        let tangents = corners().map(|corner| {
            let tangent = along(&mesh.vertex_tangent, corner).normalize_or(Vec3::X);
            tangent
                .extend(if normal(corner).cross(tangent).dot(along(&mesh.vertex_bitangent, corner)) < 0.0 {
                    -1.0
                } else {
                    1.0
                })
                .to_array()
        });
        attributes.insert("TANGENT".into(), builder.vectors(tangents, Usage::Attribute).into());
    }
    for (number, set) in mesh.uv_sets.iter().filter(|set| set.vertex_uv.exists).enumerate() {
        attributes.insert(
            format!("TEXCOORD_{number}"),
            builder.vectors(corners().map(|corner| uv(set, corner)), Usage::Attribute).into(),
        );
    }
    if mesh.vertex_color.exists {
        attributes.insert(
            "COLOR_0".into(),
            builder.vectors(corners().map(|corner| colour(mesh, corner)), Usage::Attribute).into(),
        );
    }
    attributes
}

fn morph_target(
    shape: &ufbx::BlendShape,
    point_count: usize,
    points: &[usize],
    node_from_geometry: Mat4,
    builder: &mut Builder,
) -> Value {
    let mut offsets = vec![[0.0; 3]; point_count];
    for (index, (&point, &offset)) in shape.offset_vertices.iter().zip(shape.position_offsets.iter()).enumerate() {
        if let Some(slot) = offsets.get_mut(point as usize) {
            *slot = node_from_geometry
                .transform_vector3(
                    vector(offset) * shape.offset_weights.get(index).map_or(1.0, |&weight| weight as f32),
                )
                .into();
        }
    }
    json!({ "POSITION": builder.morph_offsets(&points.iter().map(|&point| offsets[point]).collect::<Vec<_>>(), Usage::Positions) })
}

#[derive(Default)]
struct ConvertedSkin {
    joints: Vec<u32>,
    joint_from_mesh: Vec<Mat4>,
    /// By control point.
    influences: Vec<Vec<Influence>>,
}

impl ConvertedSkin {
    fn joint(&mut self, node: &ufbx::Node, joint_from_mesh: &ufbx::Matrix) -> u32 {
        let known = self.joints.iter().position(|&joint| joint == node.element.typed_id);
        known.unwrap_or_else(|| {
            self.joints.push(node.element.typed_id);
            self.joint_from_mesh.push(matrix(joint_from_mesh));
            self.joints.len() - 1
        }) as u32
    }
}

fn convert_skin(node: &ufbx::Node, mesh: &ufbx::Mesh, reading: &mut Reading) -> Result<Option<ConvertedSkin>> {
    let name = &node.element.name;
    let Some(deformer) = mesh.skin_deformers.iter().find(|deformer| !deformer.clusters.is_empty()) else {
        return Ok(None);
    };
    if mesh.skin_deformers.len() > 1 {
        reading.warn(format!("mesh \"{name}\" has {} skins, and only the first is applied", mesh.skin_deformers.len()));
    }
    if deformer.vertices.iter().any(|vertex| vertex.dq_weight > 0.0) {
        reading.warn(format!(
            "mesh \"{name}\" uses dual-quaternion skinning; it is shown and measured with linear blending"
        ));
    }
    let mut skin = ConvertedSkin { influences: vec![Vec::new(); mesh.num_vertices], ..ConvertedSkin::default() };
    for cluster in &deformer.clusters {
        let Some(bone) = &cluster.bone_node else { continue };
        let joint = skin.joint(bone, &cluster.geometry_to_bone);
        for (&point, &weight) in
            cluster.vertices.iter().zip(cluster.weights.iter()).filter(|&(_, &weight)| weight != 0.0)
        {
            let own = skin.influences.get_mut(point as usize).ok_or_else(|| {
                Error::broken(format!(
                    "the cluster of \"{}\" names vertex {point}, which is out of range",
                    bone.element.name
                ))
            })?;
            INFLUENCES.check(own.len() + 1)?;
            own.push(Influence { joint, weight: weight as f32 });
        }
    }
    let unweighted = skin.influences.iter().filter(|own| own.is_empty()).count();
    if unweighted > 0 {
        reading.warn(format!(
            "mesh \"{name}\" has {} with no weight; they follow the mesh's node",
            counted(unweighted, "vertex")
        ));
        let joint = skin.joint(node, &node.geometry_to_node);
        skin.influences
            .iter_mut()
            .filter(|own| own.is_empty())
            .for_each(|own| own.push(Influence { joint, weight: 1.0 }));
    }
    if skin.joints.len() > usize::from(u16::MAX) {
        return Err(Error::broken("its skin has more than 65,535 joints"));
    }
    Ok(Some(skin))
}
