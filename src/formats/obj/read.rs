//! Converts an OBJ file to glTF.

use glam::{Vec3, Vec4};
use serde_json::json;

use super::parse::{Corner, ObjMesh};
use super::triangulate::triangulate;
use crate::Result;
use crate::formats::gltf::{Builder, Usage};
use crate::formats::reading::Reading;
use crate::geometry::surface::{area_normals, uv_tangents};
use crate::problem::ObjProblem;
use crate::text::with_line_feeds;
use crate::warning::FileWarning;

pub(in crate::formats) struct ConvertedObj {
    pub glb: Vec<u8>,
    /// What the GLB's `f32` positions lack of the file's decimal ones.
    pub position_remainders: Vec<Vec3>,
}

/// The whole file as a GLB with one node, called `name`, that draws one mesh.
pub(in crate::formats) fn to_glb(bytes: &[u8], name: &str, reading: &mut Reading) -> Result<ConvertedObj> {
    let mesh = ObjMesh::parse(&with_line_feeds(reading.text(bytes)))?;
    if mesh.faces.is_empty() {
        return Err(ObjProblem::NoFaces.into());
    }

    let triangle_corners = triangulate_faces(&mesh);
    let triangles: Vec<[u32; 3]> =
        triangle_corners.iter().map(|corners| corners.map(|corner| corner.position)).collect();
    let normals = vertex_normals(&mesh, &triangles);

    let mut builder = Builder::default();
    let mut attributes = json!({
        "POSITION": builder.add_vectors(mesh.positions.iter().map(Vec3::to_array), Usage::Positions),
        "NORMAL": builder.add_vectors(normals.iter().map(Vec3::to_array), Usage::Attribute),
    });

    // UVs belong to corners and vertices are never split, so the UVs only serve to compute tangents.
    if mesh.corners.iter().all(|corner| corner.uv.is_some()) {
        let uv_at =
            |triangle: usize, corner: usize| mesh.uvs[triangle_corners[triangle][corner].uv.unwrap_or(0) as usize];
        let tangents = uv_tangents(&mesh.positions, &normals, &triangles, &uv_at);
        attributes["TANGENT"] = builder.add_vectors(tangents.iter().map(Vec4::to_array), Usage::Attribute).into();
    } else if mesh.corners.iter().any(|corner| corner.uv.is_some()) {
        reading.warn(FileWarning::ObjPartlyMapped);
    }

    let primitive = json!({ "attributes": attributes, "indices": builder.add_indices(triangles.as_flattened()) });
    let glb = builder.into_glb(json!({
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": name, "mesh": 0 }],
        "meshes": [{ "primitives": [primitive] }],
    }))?;
    Ok(ConvertedObj { glb, position_remainders: mesh.position_remainders })
}

fn triangulate_faces(mesh: &ObjMesh) -> Vec<[Corner; 3]> {
    let mut triangles = Vec::new();
    for face in &mesh.faces {
        let corners = &mesh.corners[face.corners.clone()];
        let outline: Vec<Vec3> = corners.iter().map(|corner| mesh.positions[corner.position as usize]).collect();
        for triangle in triangulate(&outline) {
            triangles.push(triangle.map(|corner| corners[corner]));
        }
    }
    triangles
}

/// One unit normal for each position: the mean of its corners' authored normals, or else an area-weighted normal.
fn vertex_normals(mesh: &ObjMesh, triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut authored_sums = vec![Vec3::ZERO; mesh.positions.len()];
    for corner in &mesh.corners {
        if let Some(normal) = corner.normal {
            authored_sums[corner.position as usize] += mesh.normals[normal as usize].normalize_or_zero();
        }
    }

    let mut normals = area_normals(&mesh.positions, triangles);
    for (normal, authored_sum) in normals.iter_mut().zip(authored_sums) {
        *normal = authored_sum.normalize_or(normal.normalize_or(Vec3::Y));
    }
    normals
}
