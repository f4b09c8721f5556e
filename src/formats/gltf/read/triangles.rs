//! A primitive's triangles, from a list, a strip or a fan.

use gltf::json::mesh::{TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};

use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::schema::Primitive;
use crate::problem::GltfProblem;

type Triangle = [u32; 3];

pub(super) fn draws_points_or_lines(primitive: &Primitive) -> bool {
    // glTF numbers the modes of points and lines first.
    primitive.mode.is_some_and(|mode| mode < TRIANGLES)
}

/// The triangles as a list, with every corner under `vertex_count`.
pub(super) fn read_triangles(
    accessors: &Accessors,
    primitive: &Primitive,
    vertex_count: usize,
) -> Result<Vec<Triangle>> {
    let indices = match primitive.indices {
        Some(accessor) => accessors.integers(accessor, 1)?,
        None => (0..vertex_count as u32).collect(),
    };
    if let Some(&vertex) = indices.iter().find(|&&vertex| vertex as usize >= vertex_count) {
        return Err(GltfProblem::VertexOutOfRange { vertex, vertex_count }.into());
    }

    // A Draco stream holds a list, whatever the mode says.
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    if mode == TRIANGLES || primitive.extensions.draco.is_some() {
        return list_triangles(&indices);
    }

    // A strip or a fan grows to a whole triangle for each index.
    accessors.byte_budget.spend(indices.len().saturating_mul(size_of::<Triangle>()))?;
    match mode {
        TRIANGLE_STRIP => Ok(strip_triangles(&indices)),
        TRIANGLE_FAN => Ok(fan_triangles(&indices)),
        _ => Err(GltfProblem::UndefinedValue { property: "mode", value: Some(mode) }.into()),
    }
}

fn list_triangles(indices: &[u32]) -> Result<Vec<Triangle>> {
    let (triangles, left_over) = indices.as_chunks();
    if !left_over.is_empty() {
        return Err(GltfProblem::PartialTriangle { index_count: indices.len() }.into());
    }
    Ok(triangles.to_vec())
}

fn strip_triangles(indices: &[u32]) -> Vec<Triangle> {
    let mut triangles = Vec::with_capacity(indices.len().saturating_sub(2));
    for (step, corners) in indices.windows(3).enumerate() {
        // Every second triangle is turned over, so that all face the same way.
        if step.is_multiple_of(2) {
            triangles.push([corners[0], corners[1], corners[2]]);
        } else {
            triangles.push([corners[0], corners[2], corners[1]]);
        }
    }
    triangles
}

fn fan_triangles(indices: &[u32]) -> Vec<Triangle> {
    let Some((&hub, rim)) = indices.split_first() else { return Vec::new() };
    rim.windows(2).map(|edge| [edge[0], edge[1], hub]).collect()
}
