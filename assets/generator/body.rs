//! The body: the bones' shapes melted into one surface, meshed by surface nets and simplified.

use std::collections::HashMap;

use glam::{IVec3, Vec3, vec3};
use rayon::prelude::*;

use crate::Part;
use crate::skeleton::{Shape, Skeleton};

/// Fine enough to keep the fingers apart.
const CELL: f32 = 0.004;
const TRIANGLES: usize = 20_000;

fn distance(shape: &Shape, point: Vec3) -> f32 {
    let round = vec3(1.0, 1.0, 1.0 / shape.depth);
    let (axis, offset) = ((shape.ends[1] - shape.ends[0]) * round, (point - shape.ends[0]) * round);
    let taper = (shape.radii[1] - shape.radii[0]) / axis.length();
    // The nearest sphere of a tapered capsule lies a little toward its thick end.
    let along = ((offset.dot(axis) / axis.length()
        + offset.reject_from(axis).length() * taper / (1.0 - taper * taper).sqrt())
        / axis.length())
    .clamp(0.0, 1.0);
    offset.distance(axis * along) - (shape.radii[0] + along * (shape.radii[1] - shape.radii[0]))
}

fn thinnest(shape: &Shape) -> f32 {
    shape.radii[0].min(shape.radii[1])
}

fn field(shapes: &[Shape], point: Vec3) -> f32 {
    shapes.iter().fold(1.0, |melted: f32, shape| {
        let (own, reach) = (distance(shape, point), 0.42 * thinnest(shape));
        let overlap = (1.0 - (melted - own).abs() / reach).max(0.0);
        melted.min(own) - overlap.powi(3) * reach / 6.0
    })
}

fn normal(shapes: &[Shape], point: Vec3) -> Vec3 {
    Vec3::from(Vec3::AXES.map(|axis| field(shapes, point + axis * 0.001) - field(shapes, point - axis * 0.001)))
        .normalize()
}

/// One vertex in each cell that the surface crosses, and a quad across each crossed edge.
fn surface_net(shapes: &[Shape]) -> (Vec<Vec3>, Vec<u32>) {
    let inside = |corner: IVec3| field(shapes, corner.as_vec3() * CELL) < 0.0;
    let crossings_in_layer = |y: i32| {
        let corners = (-190..190).flat_map(move |x| (-40..40).map(move |z| IVec3::new(x, y, z)));
        let near = corners.filter(|corner| field(shapes, corner.as_vec3() * CELL).abs() < 3.0 * CELL);
        near.flat_map(|corner| (0..3).map(move |axis| (corner, axis)))
            .filter(|&(corner, axis)| inside(corner) != inside(corner + IVec3::AXES[axis]))
            .collect::<Vec<_>>()
    };
    let (mut positions, mut indices, mut vertex_of) = (Vec::new(), Vec::new(), HashMap::new());
    for (corner, axis) in (0..470).into_par_iter().flat_map(crossings_in_layer).collect::<Vec<_>>() {
        let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
        let [a, b, c, d] = [corner - u - v, corner - v, corner, corner - u].map(|cell| {
            *vertex_of.entry(cell).or_insert_with(|| {
                positions.push((0..3).fold((cell.as_vec3() + 0.5) * CELL, |point, _| {
                    point - normal(shapes, point) * field(shapes, point)
                }));
                positions.len() as u32 - 1
            })
        });
        indices.extend(if inside(corner) { [a, b, c, a, c, d] } else { [a, c, b, a, d, c] });
    }
    (positions, indices)
}

/// Each bone's weight falls off with how much farther its flesh is than the nearest.
fn weights(skeleton: &Skeleton, point: Vec3) -> Vec<(usize, f32)> {
    let nearest = |shapes: &[Shape]| {
        shapes.iter().map(|shape| (distance(shape, point), thinnest(shape))).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let distances: Vec<(usize, (f32, f32))> =
        skeleton.bones.iter().enumerate().filter_map(|(index, bone)| Some((index, nearest(&bone.shapes)?))).collect();
    let (least, radius) = distances.iter().map(|entry| entry.1).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    distances
        .iter()
        .map(|&(bone, (own, own_radius))| (bone, (-(own - least) / (0.07 * (radius + own_radius))).exp()))
        .collect()
}

pub fn body(skeleton: &Skeleton) -> Result<Part, meshopt::Error> {
    let shapes: Vec<Shape> = skeleton.bones.iter().flat_map(|bone| bone.shapes.iter().copied()).collect();
    let (dense, indices) = surface_net(&shapes);
    let dense: Vec<[f32; 3]> = dense.iter().map(Vec3::to_array).collect();
    let adapter = meshopt::VertexDataAdapter::new(meshopt::typed_to_bytes(&dense), size_of::<[f32; 3]>(), 0)?;
    let mut indices =
        meshopt::simplify(&indices, &adapter, 3 * TRIANGLES, 1.0, meshopt::SimplifyOptions::RegularizeLight, None);
    let positions: Vec<Vec3> =
        meshopt::optimize_vertex_fetch(&mut indices, &dense).into_iter().map(Vec3::from).collect();
    Ok(Part {
        normals: positions.iter().map(|&point| normal(&shapes, point)).collect(),
        weights: positions.iter().map(|&point| weights(skeleton, point)).collect(),
        uvs: Vec::new(),
        positions,
        indices,
    })
}
