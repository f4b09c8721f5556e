//! Writes meshes as OBJ.

use std::fmt::Write;

use glam::Vec3;

use crate::Result;
use crate::geometry::topology::compact;
use crate::problem::ObjProblem;
use crate::rig::{Pose, Rig};
use crate::text::printable;

/// Writes named meshes.
#[derive(Default)]
pub(crate) struct ObjWriter {
    text: String,
    vertices_written: u32,
}

impl ObjWriter {
    /// Adds one object. Its triangles index its own positions, from zero.
    pub fn add(&mut self, name: &str, positions: &[Vec3], triangles: &[[u32; 3]]) {
        // A backslash would join the next line on, and a hash start a comment.
        let name = printable(name).replace(['\\', '#'], "_");

        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "o {name}");
        for Vec3 { x, y, z } in positions {
            let _ = writeln!(self.text, "v {x} {y} {z}");
        }

        // OBJ numbers the vertices of the whole file, from 1.
        let first_number = self.vertices_written + 1;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|vertex| first_number + vertex);
            let _ = writeln!(self.text, "f {a} {b} {c}");
        }
        self.vertices_written += positions.len() as u32;
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.text.into_bytes()
    }
}

/// An OBJ file of the rig in a pose, in world space and in metres. A mirrored mesh has its winding reversed, so that
/// it still faces outward.
pub(crate) fn posed_obj(rig: &Rig, pose: &Pose) -> Result<Vec<u8>> {
    let mut writer = ObjWriter::default();
    for mesh in &rig.meshes {
        let posed = mesh.posed_positions(pose);
        let mut triangles = mesh.triangles.clone();
        let drawn_vertices = compact(&mut triangles, posed.len());

        let metres: Vec<Vec3> =
            drawn_vertices.iter().map(|&vertex| posed[vertex as usize] * rig.metres_per_unit).collect();
        if !metres.iter().all(|position| position.is_finite()) {
            return Err(ObjProblem::PoseNotFinite { mesh: mesh.label.clone() }.into());
        }

        // Whether the mesh is mirrored is judged by its first vertex alone.
        let world_from_mesh = mesh.influences.blend(0, &mesh.skin.palette(pose));
        let is_mirrored = world_from_mesh.determinant() < 0.0;
        if is_mirrored {
            for triangle in &mut triangles {
                triangle.swap(1, 2);
            }
        }
        writer.add(&mesh.label, &metres, &triangles);
    }
    Ok(writer.into_bytes())
}
