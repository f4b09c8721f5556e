//! Normals and tangents of a triangle mesh.

use glam::{Vec2, Vec3, Vec4};

/// Twice the triangle's area, along its normal.
pub(crate) fn area_vector(positions: &[Vec3], triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
    (b - a).cross(c - a)
}

/// Area-weighted unit normals; zero where a vertex has no face with an area.
pub(crate) fn area_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for &triangle in triangles {
        let area = area_vector(positions, triangle);
        triangle.iter().for_each(|&vertex| normals[vertex as usize] += area);
    }
    normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    normals
}

/// The angle between two vectors in degrees, accurate near zero where an arc cosine is not.
pub(crate) fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// A unit vector at right angles to the unit `normal`, level wherever it can be.
pub(crate) fn steady_tangent(normal: Vec3) -> Vec3 {
    let reference = if normal.y.abs() < 0.99 { Vec3::Y } else { Vec3::NEG_Z };
    reference.cross(normal).normalize_or(Vec3::X)
}

/// MikkTSpace tangents with their handedness in `w`, for UVs whose `v` runs down as in glTF.
/// A vertex takes the tangent of its first corner; one with no usable UVs gets a steady tangent.
pub(crate) fn uv_tangents(
    positions: &[Vec3],
    normals: &[Vec3],
    triangles: &[[u32; 3]],
    corner_uv: &dyn Fn(usize, usize) -> Vec2,
) -> Vec<Vec4> {
    let mut mesh = TangentInput { positions, normals, triangles, corner_uv, tangents: vec![None; positions.len()] };
    if triangles.is_empty() || bevy_mikktspace::generate_tangents(&mut mesh).is_err() {
        mesh.tangents.fill(None);
    }
    mesh.tangents
        .iter()
        .zip(normals)
        .map(|(tangent, &normal)| tangent.unwrap_or_else(|| steady_tangent(normal).extend(1.0)))
        .collect()
}

struct TangentInput<'a> {
    positions: &'a [Vec3],
    normals: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    corner_uv: &'a dyn Fn(usize, usize) -> Vec2,
    tangents: Vec<Option<Vec4>>,
}

impl bevy_mikktspace::Geometry for TangentInput<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.positions[self.triangles[face][corner] as usize].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[self.triangles[face][corner] as usize].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = (self.corner_uv)(face, corner);
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        let slot = &mut self.tangents[self.triangles[face][corner] as usize];
        *slot = slot.or(space
            .map(|space| Vec4::from(space.tangent_encoded()))
            .filter(|tangent| tangent.truncate().is_normalized()));
    }
}
