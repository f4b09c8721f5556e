//! Wavefront OBJ. The reader keeps one vertex for each `v` line, in order, since a cloth map is
//! indexed by them; general readers split vertices by corner.

use std::fmt::Write;

use glam::{Vec2, Vec3};
use serde_json::json;

use super::gltf::{Builder, Usage};
use super::limits::VERTICES;
use super::reading::Reading;
use super::unicode::{decode_text, with_line_feeds};
use crate::geometry::surface::{area_normals, uv_tangents};
use crate::geometry::topology::compact;
use crate::rig::{Pose, Rig};
use crate::text::printable;
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
struct Corner {
    position: u32,
    uv: Option<u32>,
    normal: Option<u32>,
}

#[derive(Default)]
struct Parsed {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// Each polygon, with the line that it is on.
    polygons: Vec<(usize, std::ops::Range<usize>)>,
    corners: Vec<Corner>,
}

fn fault(cause: String) -> Error {
    Error::new(ErrorKind::Broken, cause, "Correct that line, or export the mesh again.")
}

/// `N` numbers, of which the first `needed` must be there.
fn numbers<'a, const N: usize>(mut words: impl Iterator<Item = &'a str>, needed: usize) -> Result<[f32; N]> {
    let mut numbers = [0.0; N];
    for (index, number) in numbers.iter_mut().enumerate() {
        match words.next() {
            Some(word) => {
                *number = word
                    .parse()
                    .ok()
                    .filter(|n: &f32| n.is_finite())
                    .ok_or_else(|| fault(format!("\"{word}\" is not a finite number with a decimal point")))?
            }
            None if index < needed => {
                return Err(fault(format!("it has {index} of its {needed} numbers, and may be cut short")));
            }
            None => break,
        }
    }
    Ok(numbers)
}

impl Parsed {
    fn read_line(&mut self, line: &str, line_number: usize) -> Result<()> {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        match words.next() {
            Some("v") => self.positions.push(numbers(words, 3)?.into()),
            Some("vn") => self.normals.push(numbers(words, 3)?.into()),
            Some("vt") => self.uvs.push(numbers(words, 1).map(|[u, v]| Vec2::new(u, 1.0 - v))?),
            Some("f") => {
                let start = self.corners.len();
                for word in words {
                    self.corners.push(self.corner(word)?);
                }
                if self.corners.len() - start < 3 {
                    return Err(fault("a face has fewer than three corners, and may be cut short".into()));
                }
                self.polygons.push((line_number, start..self.corners.len()));
            }
            // Passing over a misspelt vertex would renumber all those after it.
            Some(word) if word.starts_with(['v', 'V', 'F']) && word != "vp" => {
                return Err(fault(format!("\"{word}\" is not an OBJ statement")));
            }
            _ => {}
        }
        VERTICES.check(self.positions.len().max(self.corners.len() / 6))
    }

    fn corner(&self, word: &str) -> Result<Corner> {
        let mut parts = word.split('/');
        let mut index = |count: usize| {
            let Some(part) = parts.next().filter(|part| !part.is_empty()) else { return Ok(None) };
            let resolved = part
                .parse::<i32>()
                .ok()
                .map(|index| if index < 0 { count as i64 + i64::from(index) } else { i64::from(index) - 1 });
            resolved
                .and_then(|index| u32::try_from(index).ok())
                .map(Some)
                .ok_or_else(|| fault(format!("the index in \"{word}\" is out of range")))
        };
        let position = index(self.positions.len())?.ok_or_else(|| fault(format!("\"{word}\" names no vertex")))?;
        Ok(Corner { position, uv: index(self.uvs.len())?, normal: index(self.normals.len())? })
    }

    fn triangles(&self) -> Result<Vec<[Corner; 3]>> {
        let mut triangles = Vec::new();
        for (line, range) in &self.polygons {
            let corners = &self.corners[range.clone()];
            let beyond = |index: Option<u32>, count: usize| index.is_some_and(|index| index as usize >= count);
            if corners.iter().any(|c| {
                beyond(Some(c.position), self.positions.len())
                    || beyond(c.uv, self.uvs.len())
                    || beyond(c.normal, self.normals.len())
            }) {
                return Err(fault(format!(
                    "line {line}: an index is out of range; there are {} vertices, {} UVs and {} normals",
                    self.positions.len(),
                    self.uvs.len(),
                    self.normals.len()
                )));
            }
            let outline: Vec<Vec3> = corners.iter().map(|corner| self.positions[corner.position as usize]).collect();
            triangles.extend(triangulate(&outline).into_iter().map(|triangle| triangle.map(|corner| corners[corner])));
        }
        Ok(triangles)
    }
}

/// Clips ears, so a concave polygon keeps its outline. A convex one becomes a fan from its first corner.
fn triangulate(outline: &[Vec3]) -> Vec<[usize; 3]> {
    /// Ear clipping is cubic at worst; larger polygons are fanned.
    const MOST_CLIPPED_CORNERS: usize = 64;
    let normal: Vec3 = (2..outline.len()).map(|i| (outline[i - 1] - outline[0]).cross(outline[i] - outline[0])).sum();
    let turns_left =
        |a: usize, b: usize, c: usize| (outline[b] - outline[a]).cross(outline[c] - outline[a]).dot(normal) > 0.0;
    let (mut ring, mut triangles): (Vec<usize>, _) = ((0..outline.len()).collect(), Vec::new());
    while (4..=MOST_CLIPPED_CORNERS).contains(&ring.len()) {
        let ear_at = |i: usize| [ring[i - 1], ring[i % ring.len()], ring[(i + 1) % ring.len()]];
        let is_ear = |[a, b, c]: [usize; 3]| {
            turns_left(a, b, c)
                && !ring
                    .iter()
                    .any(|&p| turns_left(a, b, p) && turns_left(b, c, p) && !turns_left(a, c, p) && p != a && p != c)
        };
        let Some(tip) = (1..=ring.len()).find(|&i| is_ear(ear_at(i))) else { break };
        triangles.push(ear_at(tip));
        ring.remove(tip % ring.len());
    }
    triangles.extend((2..ring.len()).map(|i| [ring[0], ring[i - 1], ring[i]]));
    triangles
}

/// The whole file as one mesh, whatever its groups.
pub(super) fn to_glb(bytes: &[u8], name: &str, reading: &mut Reading) -> Result<Vec<u8>> {
    let text = with_line_feeds(decode_text(bytes));
    let (mut parsed, mut statement) = (Parsed::default(), String::new());
    for (line, number) in text.lines().chain([""]).zip(1..) {
        let continued = line.trim_end().strip_suffix('\\').filter(|_| !line.contains('#'));
        statement.extend([continued.unwrap_or(line), " "]);
        if continued.is_none() {
            parsed.read_line(&statement, number).map_err(|error| error.within(format_args!("line {number}")))?;
            statement.clear();
        }
    }
    let corners = parsed.triangles()?;
    if corners.is_empty() {
        return Err(Error::broken("the OBJ file has no faces, and may be cut short"));
    }
    let triangles: Vec<[u32; 3]> = corners.iter().map(|triangle| triangle.map(|corner| corner.position)).collect();
    let mut authored = vec![Vec3::ZERO; parsed.positions.len()];
    for corner in &parsed.corners {
        authored[corner.position as usize] +=
            corner.normal.map_or(Vec3::ZERO, |normal| parsed.normals[normal as usize].normalize_or_zero());
    }
    let computed = area_normals(&parsed.positions, &triangles);
    let normals: Vec<Vec3> = authored
        .iter()
        .zip(computed)
        .map(|(authored, computed)| authored.normalize_or(computed.normalize_or(Vec3::Y)))
        .collect();

    let mut builder = Builder::default();
    let mut attributes = json!({
        "POSITION": builder.vectors(parsed.positions.iter().map(Vec3::to_array), Usage::Positions),
        "NORMAL": builder.vectors(normals.iter().map(Vec3::to_array), Usage::Attribute),
    });
    if parsed.corners.iter().all(|corner| corner.uv.is_some()) {
        let corner_uv = |face: usize, corner: usize| parsed.uvs[corners[face][corner].uv.unwrap_or(0) as usize];
        let tangents = uv_tangents(&parsed.positions, &normals, &triangles, &corner_uv);
        attributes["TANGENT"] = builder.vectors(tangents.iter().map(glam::Vec4::to_array), Usage::Attribute).into();
    } else if parsed.corners.iter().any(|corner| corner.uv.is_some()) {
        reading.warn("only some faces have UVs, so none are used for tangents".to_owned());
    }
    let primitive = json!({ "attributes": attributes, "indices": builder.indices(triangles.as_flattened()) });
    builder.into_glb(json!({ "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": name, "mesh": 0 }], "meshes": [{ "primitives": [primitive] }] }))
}

/// Writes named meshes.
#[derive(Default)]
pub(crate) struct ObjWriter {
    text: String,
    vertices_written: u32,
}

impl ObjWriter {
    pub fn add(&mut self, name: &str, positions: &[Vec3], triangles: &[[u32; 3]]) {
        // A backslash would join the next line on, and a hash start a comment.
        let name = printable(name).replace(['\\', '#'], "_");
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "o {name}");
        for Vec3 { x, y, z } in positions {
            let _ = writeln!(self.text, "v {x} {y} {z}");
        }
        for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|vertex| vertex + self.vertices_written + 1)) {
            let _ = writeln!(self.text, "f {a} {b} {c}");
        }
        self.vertices_written += positions.len() as u32;
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.text.into_bytes()
    }
}

/// Every drawn triangle in world space, in metres, facing outward under a mirror too.
pub(crate) fn posed_obj(rig: &Rig, pose: &Pose) -> Result<Vec<u8>> {
    let mut writer = ObjWriter::default();
    for mesh in &rig.meshes {
        let (posed, mut triangles) = (mesh.posed_positions(pose), mesh.triangles.clone());
        let positions: Vec<Vec3> = compact(&mut triangles, posed.len())
            .iter()
            .map(|&vertex| posed[vertex as usize] * rig.metres_per_unit)
            .collect();
        if !positions.iter().all(|position| position.is_finite()) {
            return Err(Error::broken(format!(
                "mesh \"{}\" has positions that are not finite in this pose",
                mesh.label
            )));
        }
        if mesh.influences.blend(0, &mesh.skin.palette(pose)).determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        writer.add(&mesh.label, &positions, &triangles);
    }
    Ok(writer.into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_keeps_its_area() {
        let dart = [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 3.0]].map(|[x, y]| Vec3::new(x, y, 0.0));
        let area = |[a, b, c]: [usize; 3]| (dart[b] - dart[a]).cross(dart[c] - dart[a]).length() / 2.0;
        assert_eq!(triangulate(&dart).into_iter().map(area).sum::<f32>(), 6.0 - 2.0);
    }
}
