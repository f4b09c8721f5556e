//! An OBJ file's statements as lists of positions, UVs, normals and faces.

use std::ops::Range;
use std::str::SplitWhitespace;

use glam::{Vec2, Vec3};

use crate::formats::limits::VERTICES;
use crate::problem::ObjProblem;
use crate::{Error, Result};

/// A mesh of triangles has about this many corners to a vertex, so the vertex limit bounds them too.
const CORNERS_PER_VERTEX: usize = 6;

/// One corner of a face, as indices from zero.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

pub(super) struct Face {
    line_number: usize,
    /// Its run of [`ObjMesh::corners`].
    pub corners: Range<usize>,
}

/// The whole file as one mesh, whatever its groups.
#[derive(Default)]
pub(super) struct ObjMesh {
    pub positions: Vec<Vec3>,
    /// What rounding to `f32` took off each position.
    pub position_remainders: Vec<Vec3>,
    /// With `v` running down, as in glTF.
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub faces: Vec<Face>,
    pub corners: Vec<Corner>,
}

impl ObjMesh {
    /// Reads text whose lines end in LF. Every index in the result is in range.
    pub fn parse(text: &str) -> Result<Self> {
        let mut mesh = Self::default();
        let mut statement = String::new();

        // The added empty line ends the last statement if the file ends in a backslash.
        for (index, line) in text.lines().chain([""]).enumerate() {
            let line_number = index + 1;
            if let Some(start) = continued_part(line) {
                statement += start;
                statement += " ";
                continue;
            }
            statement += line;
            mesh.add_statement(&statement, line_number).map_err(|error| on_line(error, line_number))?;
            statement.clear();
        }

        // A face may come before the vertices that it names, so this waits for the whole file.
        for face in &mesh.faces {
            mesh.check_indices(face).map_err(|error| on_line(error, face.line_number))?;
        }
        Ok(mesh)
    }

    /// Adds a position, normal, UV or face, and ignores other statements. Fails if the mesh is then over the limit.
    fn add_statement(&mut self, statement: &str, line_number: usize) -> Result<()> {
        let before_comment = statement.split('#').next().unwrap_or_default();
        let mut words = before_comment.split_whitespace();
        match words.next() {
            Some("v") => self.add_position(words)?,
            Some("vn") => self.normals.push(parse_vector(words)?),
            Some("vt") => self.uvs.push(parse_uv(words)?),
            Some("f") => self.add_face(words, line_number)?,
            // Ignoring a misspelt vertex would renumber all later vertices, and ignoring an `F` would lose a face.
            // `vp` is a real statement, for curves.
            Some(word) if word.starts_with(['v', 'V', 'F']) && word != "vp" => {
                return Err(ObjProblem::UnknownStatement { word: word.to_owned() }.into());
            }
            _ => {}
        }
        VERTICES.check(self.positions.len().max(self.corners.len() / CORNERS_PER_VERTEX))
    }

    fn add_position(&mut self, words: SplitWhitespace) -> Result<()> {
        let position = parse_vector(words.clone())?;

        let mut remainder = Vec3::ZERO;
        for (axis, written) in words.take(3).map_while(|word| word.parse::<f64>().ok()).enumerate() {
            remainder[axis] = (written - f64::from(position[axis])) as f32;
        }
        self.positions.push(position);
        self.position_remainders.push(remainder);
        Ok(())
    }

    fn add_face(&mut self, words: SplitWhitespace, line_number: usize) -> Result<()> {
        let start = self.corners.len();
        for word in words {
            self.corners.push(self.parse_corner(word)?);
        }

        let corners = start..self.corners.len();
        if corners.len() < 3 {
            return Err(ObjProblem::TooFewCorners.into());
        }
        self.faces.push(Face { line_number, corners });
        Ok(())
    }

    /// Reads `position/uv/normal`, of which the last two may be empty or missing.
    fn parse_corner(&self, word: &str) -> Result<Corner> {
        let mut parts = word.split('/');
        let Some(position) = parse_index(parts.next(), self.positions.len(), word)? else {
            return Err(ObjProblem::CornerHasNoVertex { word: word.to_owned() }.into());
        };
        let uv = parse_index(parts.next(), self.uvs.len(), word)?;
        let normal = parse_index(parts.next(), self.normals.len(), word)?;
        Ok(Corner { position, uv, normal })
    }

    fn check_indices(&self, face: &Face) -> Result<()> {
        let position_count = self.positions.len();
        let uv_count = self.uvs.len();
        let normal_count = self.normals.len();
        for corner in &self.corners[face.corners.clone()] {
            let is_past_an_end = corner.position as usize >= position_count
                || corner.uv.is_some_and(|uv| uv as usize >= uv_count)
                || corner.normal.is_some_and(|normal| normal as usize >= normal_count);
            if is_past_an_end {
                return Err(ObjProblem::IndexPastEnd { position_count, uv_count, normal_count }.into());
            }
        }
        Ok(())
    }
}

fn on_line(error: Error, line_number: usize) -> Error {
    error.within(format_args!("line {line_number}"))
}

/// The line without its last backslash, if that continues it on the next line. A line with a comment never continues.
fn continued_part(line: &str) -> Option<&str> {
    if line.contains('#') {
        return None;
    }
    line.trim_end().strip_suffix('\\')
}

/// Reads one part of the corner `word` as an index from zero; `None` if the part is empty or missing. OBJ counts from
/// 1, and a negative number counts back from the end of the `count_so_far` items read until now.
fn parse_index(part: Option<&str>, count_so_far: usize, word: &str) -> Result<Option<u32>> {
    let Some(part) = part.filter(|part| !part.is_empty()) else {
        return Ok(None);
    };
    let bad_index = || ObjProblem::BadIndex { word: word.to_owned() };

    let written = i64::from(part.parse::<i32>().map_err(|_| bad_index())?);
    let from_zero = if written < 0 { count_so_far as i64 + written } else { written - 1 };
    let index = u32::try_from(from_zero).map_err(|_| bad_index())?;
    Ok(Some(index))
}

/// The first three numbers. Any more, such as a colour, are passed over.
fn parse_vector(mut words: SplitWhitespace) -> Result<Vec3> {
    let mut vector = Vec3::ZERO;
    for axis in 0..3 {
        let word = words.next().ok_or(ObjProblem::TooFewNumbers { found: axis, needed: 3 })?;
        vector[axis] = parse_number(word)?;
    }
    Ok(vector)
}

/// Reads `u` and an optional `v`. It flips `v`, which runs up in OBJ and down in glTF.
fn parse_uv(mut words: SplitWhitespace) -> Result<Vec2> {
    let first_word = words.next().ok_or(ObjProblem::TooFewNumbers { found: 0, needed: 1 })?;
    let u = parse_number(first_word)?;
    let v = parse_number(words.next().unwrap_or("0"))?;
    Ok(Vec2::new(u, 1.0 - v))
}

fn parse_number(word: &str) -> Result<f32> {
    match word.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(ObjProblem::NotANumber { word: word.to_owned() }.into()),
    }
}
