//! Normals of a triangle mesh.

use glam::Vec3;

/// A vector along the triangle's normal, whose length is twice the triangle's area.
pub(crate) fn area_vector(positions: &[Vec3], triangle: [u32; 3]) -> Vec3 {
    area_vector_of_corners(triangle.map(|vertex| positions[vertex as usize]))
}

pub(crate) fn area_vector_of_corners([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Area-weighted unit normals; zero where a vertex has no face with an area.
pub(crate) fn area_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    write_area_normals(positions, triangles, &mut normals);
    normals
}

/// The same as [`area_normals`], into a slice as long as `positions`.
pub(crate) fn write_area_normals(positions: &[Vec3], triangles: &[[u32; 3]], normals: &mut [Vec3]) {
    normals.fill(Vec3::ZERO);
    for &triangle in triangles {
        let area = area_vector(positions, triangle);
        for vertex in triangle {
            normals[vertex as usize] += area;
        }
    }

    for normal in normals {
        *normal = normal.normalize_or_zero();
    }
}
