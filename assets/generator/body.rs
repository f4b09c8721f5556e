//! The body: the bones' capsules melted into one surface, meshed by surface nets and simplified.
//!
//! The surface is where a signed distance to the capsules is zero. *Surface nets* mesh it on a grid of cubic cells.
//! Lengths are in metres.

use std::collections::HashMap;
use std::ops::Range;

use glam::{IVec3, Vec3, vec3};
use rayon::prelude::*;

use crate::mesh::{Influence, Mesh};
use crate::skeleton::{Capsule, Skeleton};

/// Fine enough to keep the fingers apart.
const CELL_METRES: f32 = 0.004;

// The grid of cells that holds the whole body.
const GRID_X: Range<i32> = -190..190;
const GRID_Y: Range<i32> = 0..470;
const GRID_Z: Range<i32> = -40..40;

const TRIANGLE_COUNT: usize = 20_000;

/// A capsule melts into its neighbours over this share of its least radius.
const MELT_SHARE: f32 = 0.42;

/// A bone's weight falls by a factor of e over this share of two capsules' radii.
const WEIGHT_FALLOFF_SHARE: f32 = 0.07;

/// Makes the body's skinned mesh, of about [`TRIANGLE_COUNT`] triangles.
pub fn body(skeleton: &Skeleton) -> Result<Mesh, meshopt::Error> {
    let capsules: Vec<Capsule> = skeleton.bones.iter().flat_map(|bone| bone.capsules.iter().copied()).collect();
    let dense = surface_net(&capsules);

    let dense_positions: Vec<[f32; 3]> = dense.positions.iter().map(Vec3::to_array).collect();
    let position_bytes = meshopt::typed_to_bytes(&dense_positions);
    let adapter = meshopt::VertexDataAdapter::new(position_bytes, size_of::<[f32; 3]>(), 0)?;
    let options = meshopt::SimplifyOptions::RegularizeLight;
    // The error limit of 1.0 is the mesh's whole size, so only the triangle count stops the simplifier.
    let mut indices = meshopt::simplify(&dense.indices, &adapter, 3 * TRIANGLE_COUNT, 1.0, options, None);
    let used_positions = meshopt::optimize_vertex_fetch(&mut indices, &dense_positions);

    let positions: Vec<Vec3> = used_positions.into_iter().map(Vec3::from).collect();
    let normals = positions.iter().map(|&point| body_normal(&capsules, point)).collect();
    let influences = positions.iter().map(|&point| influences_at(skeleton, point)).collect();
    Ok(Mesh { positions, normals, uvs: Vec::new(), influences, indices })
}

/// The distance to a capsule's surface; negative inside.
fn capsule_distance(capsule: &Capsule, point: Vec3) -> f32 {
    // Scaling z makes the capsule round.
    let scale = vec3(1.0, 1.0, 1.0 / capsule.depth);
    let axis = (capsule.end - capsule.start) * scale;
    let offset = (point - capsule.start) * scale;
    let length = axis.length();
    let radius_change = capsule.end_radius - capsule.start_radius;

    // The nearest sphere of a tapered capsule lies a little toward its thick end.
    let taper = radius_change / length;
    let along = offset.dot(axis) / length;
    let toward_thick_end = offset.reject_from(axis).length() * taper / (1.0 - taper * taper).sqrt();
    let fraction = ((along + toward_thick_end) / length).clamp(0.0, 1.0);

    offset.distance(axis * fraction) - (capsule.start_radius + fraction * radius_change)
}

/// The approximate signed distance to the body's surface, capped at a metre: a smooth minimum over the capsules.
fn body_distance(capsules: &[Capsule], point: Vec3) -> f32 {
    let mut melted = 1.0_f32;
    for capsule in capsules {
        let distance = capsule_distance(capsule, point);
        let melt_width = MELT_SHARE * capsule.least_radius();
        // The cubic smooth minimum: it dips under the plain minimum where two distances are within `melt_width`.
        let overlap = (1.0 - (melted - distance).abs() / melt_width).max(0.0);
        melted = melted.min(distance) - overlap.powi(3) * melt_width / 6.0;
    }
    melted
}

/// The body's outward unit normal near `point`: the gradient of its distance, by central differences.
fn body_normal(capsules: &[Capsule], point: Vec3) -> Vec3 {
    const STEP_METRES: f32 = 0.001;

    let change_along = |axis: Vec3| {
        body_distance(capsules, point + axis * STEP_METRES) - body_distance(capsules, point - axis * STEP_METRES)
    };
    vec3(change_along(Vec3::X), change_along(Vec3::Y), change_along(Vec3::Z)).normalize()
}

/// An edge of the grid that the surface crosses.
struct Crossing {
    /// The edge's lower end.
    corner: IVec3,
    /// The axis that the edge runs along: 0, 1 or 2 for x, y or z.
    axis: usize,
    /// Whether `corner` is inside the body.
    starts_inside: bool,
}

/// Meshes the body's surface, with one vertex in each cell that the surface crosses and a quad across each crossed
/// edge. Only the positions and the indices are filled in.
fn surface_net(capsules: &[Capsule]) -> Mesh {
    let crossings: Vec<Crossing> = GRID_Y.into_par_iter().flat_map(|y| crossings_in_layer(capsules, y)).collect();

    let mut net = Mesh::default();
    let mut vertex_by_cell = HashMap::new();
    for Crossing { corner, axis, starts_inside } in crossings {
        let u = IVec3::AXES[(axis + 1) % 3];
        let v = IVec3::AXES[(axis + 2) % 3];
        let cells_round_the_edge = [corner - u - v, corner - v, corner, corner - u];

        for cell in cells_round_the_edge {
            let new_vertex = net.positions.len() as u32;
            if *vertex_by_cell.entry(cell).or_insert(new_vertex) == new_vertex {
                net.positions.push(surface_point_in(capsules, cell));
            }
        }

        // The winding makes the quad face out of the body.
        let [a, b, c, d] = cells_round_the_edge.map(|cell| vertex_by_cell[&cell]);
        if starts_inside {
            net.indices.extend([a, b, c, a, c, d]);
        } else {
            net.indices.extend([a, c, b, a, d, c]);
        }
    }
    net
}

/// The crossed edges whose lower ends are in the grid's level layer `y`.
fn crossings_in_layer(capsules: &[Capsule], y: i32) -> Vec<Crossing> {
    /// No edge from a corner this far from the surface reaches it.
    const FAR_METRES: f32 = 3.0 * CELL_METRES;

    let distance_at = |corner: IVec3| body_distance(capsules, corner.as_vec3() * CELL_METRES);
    let mut crossings = Vec::new();
    for x in GRID_X {
        for z in GRID_Z {
            let corner = IVec3::new(x, y, z);
            let distance = distance_at(corner);
            if distance.abs() >= FAR_METRES {
                continue;
            }
            for axis in 0..3 {
                let starts_inside = distance < 0.0;
                let ends_inside = distance_at(corner + IVec3::AXES[axis]) < 0.0;
                if starts_inside != ends_inside {
                    crossings.push(Crossing { corner, axis, starts_inside });
                }
            }
        }
    }
    crossings
}

/// The cell's centre, stepped along the normal onto the surface.
fn surface_point_in(capsules: &[Capsule], cell: IVec3) -> Vec3 {
    const STEPS: usize = 3;

    let mut point = (cell.as_vec3() + 0.5) * CELL_METRES;
    for _ in 0..STEPS {
        point -= body_normal(capsules, point) * body_distance(capsules, point);
    }
    point
}

/// How near a point is to the nearest capsule of one bone.
#[derive(Clone, Copy)]
struct BoneDistance {
    bone: usize,
    distance: f32,
    /// That capsule's least radius.
    radius: f32,
}

/// A weight for every bone that has a capsule, not normalised. The nearest bone has 1, and another bone's weight falls
/// off with how much farther away it is.
fn influences_at(skeleton: &Skeleton, point: Vec3) -> Vec<Influence> {
    let by_distance = |a: &BoneDistance, b: &BoneDistance| a.distance.total_cmp(&b.distance);

    let mut bone_distances = Vec::new();
    for (index, bone) in skeleton.bones.iter().enumerate() {
        let to_capsules = bone.capsules.iter().map(|capsule| BoneDistance {
            bone: index,
            distance: capsule_distance(capsule, point),
            radius: capsule.least_radius(),
        });
        if let Some(nearest) = to_capsules.min_by(by_distance) {
            bone_distances.push(nearest);
        }
    }
    let nearest = bone_distances.iter().copied().min_by(by_distance).expect("some bone has a capsule");

    let mut influences = Vec::new();
    for BoneDistance { bone, distance, radius } in bone_distances {
        let falloff_metres = WEIGHT_FALLOFF_SHARE * (nearest.radius + radius);
        let weight = (-(distance - nearest.distance) / falloff_metres).exp();
        influences.push(Influence { bone, weight });
    }
    influences
}
