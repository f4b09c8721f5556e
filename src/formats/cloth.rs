//! Cloth files: the meshes that go in, and the map that comes out as JSON or as 48-byte entries.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::obj::ObjWriter;
use super::{LoadSettings, RigFile};
use crate::cloth::MapEntry;
use crate::cloth::bake::candidates::likeliest_first;
use crate::cloth::bake::garment::{Garment, SimSource};
use crate::geometry::surface::area_normals;
use crate::rig::{Mesh, Rig, merge_meshes};
use crate::text::listed;
use crate::{Error, Progress, Result, xyz};

/// Which meshes make the garment. Each is a mesh or primitive of the rig, or else a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct ClothSettings {
    pub render: String,
    /// `None` makes a proxy.
    pub sim: Option<String>,
    pub proxy_vertices: Option<usize>,
}

impl ClothSettings {
    pub const PROXY_VERTICES: std::ops::RangeInclusive<usize> = 3..=100_000;
}

/// The rig's meshes that a person means: an exact name if there is one, or else a pattern.
pub(crate) fn meshes_named(rig: &Rig, name: &str) -> Vec<usize> {
    let matching = |test: &dyn Fn(&Mesh) -> bool| {
        (0..rig.meshes.len()).filter(|&mesh| test(&rig.meshes[mesh])).collect::<Vec<_>>()
    };
    Some(matching(&|mesh| mesh.label == name || mesh.name == name))
        .filter(|exact| !exact.is_empty())
        .unwrap_or_else(|| matching(&|mesh| mesh.matches(name)))
}

/// A garment, and the files other than the rig's that it was read from.
pub(crate) fn open_garment(
    rig_file: Option<&RigFile>,
    settings: &ClothSettings,
    progress: &Progress,
) -> Result<(Garment, Vec<PathBuf>)> {
    if settings.proxy_vertices.is_some_and(|count| !ClothSettings::PROXY_VERTICES.contains(&count)) {
        return Err(Error::setting("the proxy's vertex count is out of range", "Give a value from 3 to 100000."));
    }
    let (mut sources, mut warnings) = (Vec::new(), Vec::new());
    let mut find = |name: &str| -> Result<(Arc<Rig>, Mesh)> {
        if let Some(rig) = rig_file.map(RigFile::rig) {
            if let Some(mesh) =
                merge_meshes(&meshes_named(rig, name).iter().map(|&mesh| &rig.meshes[mesh]).collect::<Vec<_>>())
            {
                return Ok((Arc::clone(rig), mesh));
            }
            if !Path::new(name).exists() {
                let meshes = likeliest_first(rig);
                return Err(Error::setting(
                    format!("\"{name}\" is neither a mesh of the rig nor a file"),
                    format!("The meshes are: {}.", listed(meshes.iter().map(|mesh| &mesh.label))),
                ));
            }
        }
        let size = rig_file.map_or_else(Default::default, |file| super::Size::Scale(file.rig().metres_per_unit));
        let file = RigFile::open(name, &LoadSettings { size, ..LoadSettings::default() })?;
        sources.extend_from_slice(file.sources());
        warnings.extend(file.warnings().iter().map(|warning| format!("{name}: {warning}")));
        let mesh = merge_meshes(&file.rig().meshes.iter().collect::<Vec<_>>());
        Ok((
            Arc::clone(file.rig()),
            mesh.ok_or_else(|| Error::setting("the file has no mesh", "Pick one that has.").in_file(Path::new(name)))?,
        ))
    };
    let (rig, render) = find(&settings.render)?;
    let source = match settings.sim.as_deref().map(find).transpose()? {
        None => SimSource::Proxy(settings.proxy_vertices),
        Some((sim_rig, mesh)) if Arc::ptr_eq(&sim_rig, &rig) => SimSource::Skinned(Box::new(mesh)),
        Some((sim_rig, mesh)) => SimSource::Loose(mesh.posed_positions(&sim_rig.rest_pose()), mesh.triangles),
    };
    let mut garment = Garment::new(&rig, render, source, progress)?;
    garment.warnings.extend(warnings);
    Ok((garment, sources))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClothFile<'a> {
    format: &'a str,
    version: u32,
    sim: Sim<'a>,
    map: &'a [MapEntry],
    /// 1 or -1 for each entry, since a triple cannot hold it.
    tangent_handedness: Vec<i8>,
    error: RestError,
}

#[derive(Serialize)]
struct Sim<'a> {
    #[serde(with = "xyz::list")]
    positions: &'a [Vec3],
    #[serde(with = "xyz::list")]
    normals: Vec<Vec3>,
    indices: &'a [u32],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RestError {
    rest_mm: f32,
    normal_degrees: f32,
    tangent_degrees: f32,
    unbound: usize,
}

pub(crate) fn map_json(garment: &Garment) -> Vec<u8> {
    let (map, error) = (&garment.map, garment.map.rest_error);
    let file = ClothFile {
        format: "rigscope.cloth",
        version: 1,
        sim: Sim {
            positions: &map.sim_positions,
            normals: area_normals(&map.sim_positions, &map.sim_triangles),
            indices: map.sim_triangles.as_flattened(),
        },
        map: &map.entries,
        tangent_handedness: garment.at_rest.tangents.iter().map(|tangent| tangent.w as i8).collect(),
        error: RestError {
            rest_mm: error.position * garment.rig.mm_per_unit(),
            normal_degrees: error.normal_degrees,
            tangent_degrees: error.tangent_degrees,
            unbound: error.unbound,
        },
    };
    // Not indented: a map has tens of thousands of entries.
    serde_json::to_vec(&file).unwrap_or_default()
}

/// The entries alone, little-endian, 48 bytes each.
pub(crate) fn map_binary(garment: &Garment) -> Vec<u8> {
    let words = |entry: &MapEntry| {
        let row = |bary: Vec3, index: u32| [bary.x.to_bits(), bary.y.to_bits(), bary.z.to_bits(), index];
        [
            row(entry.position_bary, entry.vertex_index0),
            row(entry.normal_bary, entry.vertex_index1),
            row(entry.tangent_bary, entry.vertex_index2),
        ]
    };
    garment.map.entries.iter().flat_map(words).flatten().flat_map(u32::to_le_bytes).collect()
}

/// The simulated mesh at rest, in the order that the map indexes it.
pub(crate) fn sim_obj(garment: &Garment) -> Vec<u8> {
    let mut writer = ObjWriter::default();
    writer.add(&format!("{} simulated", garment.render.label), &garment.map.sim_positions, &garment.map.sim_triangles);
    writer.into_bytes()
}
