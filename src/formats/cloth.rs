//! Cloth files: the map as JSON or as 48-byte entries, and the simulated mesh as OBJ.
//!
//! An **entry** binds one render vertex. It holds three `(u, v, h)` **triples** and three simulated vertices; see
//! [`MapEntry`].

use glam::Vec3;
use serde::Serialize;

use super::obj::ObjWriter;
use crate::cloth::{ClothStudy, MapEntry};
use crate::geometry::surface::area_normals;
use crate::xyz;

const FORMAT_NAME: &str = "rigscope.cloth";
const FORMAT_VERSION: u32 = 1;
const ENTRY_SIZE_IN_BYTES: usize = 48;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClothJson<'a> {
    format: &'a str,
    version: u32,
    sim: SimMeshJson<'a>,
    map: &'a [MapEntry],
    /// 1 or -1 for each entry. It is stored apart because the triples give only the tangent's direction.
    tangent_handedness: Vec<i8>,
    error: RestErrorJson,
}

#[derive(Serialize)]
struct SimMeshJson<'a> {
    #[serde(with = "xyz::list")]
    positions: &'a [Vec3],
    #[serde(with = "xyz::list")]
    normals: Vec<Vec3>,
    indices: &'a [u32],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RestErrorJson {
    rest_mm: f32,
    normal_degrees: f32,
    tangent_degrees: f32,
    unbound: usize,
}

/// The JSON file: the map, the simulated mesh at rest, and the errors at rest.
pub(crate) fn map_json(study: &ClothStudy) -> Vec<u8> {
    let sim = SimMeshJson {
        positions: study.sim_positions(),
        normals: area_normals(study.sim_positions(), study.sim_triangles()),
        indices: study.sim_triangles().as_flattened(),
    };

    let rest_errors = study.rest_errors();
    let error = RestErrorJson {
        rest_mm: rest_errors.position_mm,
        normal_degrees: rest_errors.normal_degrees,
        tangent_degrees: rest_errors.tangent_degrees,
        unbound: study.unbound_count(),
    };

    let tangents = &study.garment().at_rest.tangents;
    let file = ClothJson {
        format: FORMAT_NAME,
        version: FORMAT_VERSION,
        sim,
        map: study.map().entries(),
        tangent_handedness: tangents.iter().map(|tangent| tangent.w as i8).collect(),
        error,
    };

    // Not indented: a map has tens of thousands of entries.
    serde_json::to_vec(&file).unwrap_or_default()
}

/// The binary file: the entries alone, little-endian, with no header.
pub(crate) fn map_binary(study: &ClothStudy) -> Vec<u8> {
    let entries = study.map().entries();

    let mut bytes = Vec::with_capacity(ENTRY_SIZE_IN_BYTES * entries.len());
    for entry in entries {
        write_row(&mut bytes, entry.position_bary, entry.vertex_index0);
        write_row(&mut bytes, entry.normal_bary, entry.vertex_index1);
        write_row(&mut bytes, entry.tangent_bary, entry.vertex_index2);
    }
    bytes
}

/// Appends a third of an entry: three `f32` and a `u32`.
fn write_row(bytes: &mut Vec<u8>, triple: Vec3, sim_vertex: u32) {
    for number in triple.to_array() {
        bytes.extend(number.to_le_bytes());
    }
    bytes.extend(sim_vertex.to_le_bytes());
}

/// An OBJ file of the simulated mesh at rest, with its vertices in the order that the map indexes them.
pub(crate) fn sim_obj(study: &ClothStudy) -> Vec<u8> {
    let name = format!("{} simulated", study.garment().render.label);

    let mut writer = ObjWriter::default();
    writer.add(&name, study.sim_positions(), study.sim_triangles());
    writer.into_bytes()
}
