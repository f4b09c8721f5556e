//! A garment of a rig: its render mesh, its simulated mesh, and the map between them.

use std::sync::Arc;

use glam::{Mat4, Vec3};

pub(crate) use super::proxy::DEFAULT_PROXY_VERTICES;
use super::proxy::Sheet;
use super::sheet::{single_sided, without_back_faces};
use crate::cloth::{ClothMap, RenderMesh};
use crate::geometry::nearest::{TriangleIndex, project_on_triangle};
use crate::geometry::topology::Weld;
use crate::rig::{Influence, Influences, Mesh, Morph, Rig};
use crate::text::counted;
use crate::{Progress, Result};

/// Where the simulated mesh comes from.
pub(crate) enum SimSource {
    /// Made from the render mesh, with this many vertices or the default.
    Proxy(Option<usize>),
    /// A mesh of the same rig, which keeps its own skin.
    Skinned(Box<Mesh>),
    /// World-space positions and triangles, which take the render mesh's skin.
    Loose(Vec<Vec3>, Vec<[u32; 3]>),
}

pub(crate) struct Garment {
    pub rig: Arc<Rig>,
    /// With its normals and tangents filled in.
    pub render: Mesh,
    /// The render mesh in the rest pose, in world space.
    pub at_rest: RenderMesh,
    /// The render vertices that are both drawn and bound: those that errors are measured on.
    pub measured_vertices: Vec<u32>,
    pub sim: Mesh,
    pub map: ClothMap,
    pub warnings: Vec<String>,
}

impl Garment {
    pub fn new(rig: &Arc<Rig>, mut render: Mesh, source: SimSource, progress: &Progress) -> Result<Self> {
        let rest = rig.rest_pose();
        let normals = render.normals_or_computed().into_owned();
        render.tangents = Some(render.tangents_or_computed(&normals).into_owned());
        render.normals = Some(normals);
        let ((normals, tangents), palette) = (render.posed_directions(&rest), render.skin.palette(&rest));
        // A mirror turns the handedness over.
        let handed = tangents.iter().zip(render.tangents.iter().flatten()).enumerate();
        let tangents: Vec<_> = handed
            .map(|(vertex, (tangent, own))| {
                tangent.extend(own.w * render.influences.blend(vertex, &palette).determinant().signum())
            })
            .collect();
        let at_rest = RenderMesh::new(render.posed_positions(&rest), render.triangles.clone())?
            .with_frames(&normals, &tangents)?;
        progress.check()?;

        let mut warnings = Vec::new();
        let (sim, sim_positions) = match source {
            SimSource::Proxy(wanted) => {
                let whole = Sheet::of_garment(&at_rest.positions, &at_rest.triangles);
                progress.check()?;
                let wanted = wanted.unwrap_or(whole.positions.len().min(DEFAULT_PROXY_VERTICES));
                let Sheet { positions, triangles } = whole.resized(wanted)?;
                if positions.len() > wanted {
                    warnings.push(format!(
                        "the proxy has {}: the mesh's borders and pieces allow no fewer",
                        counted(positions.len(), "vertex")
                    ));
                }
                (carry_skin(&render, &at_rest, &palette, &positions, triangles), positions)
            }
            SimSource::Loose(positions, triangles) => {
                let (weld, triangles) = tidy(&positions, &triangles, &mut warnings);
                (carry_skin(&render, &at_rest, &palette, &weld.pick(&positions), triangles), weld.pick(&positions))
            }
            SimSource::Skinned(mesh) => {
                let positions = mesh.posed_positions(&rest);
                let (weld, triangles) = tidy(&positions, &mesh.triangles, &mut warnings);
                let mut influences = Influences::default();
                weld.first_of
                    .iter()
                    .for_each(|&vertex| influences.push_exact(mesh.influences.of(vertex as usize).iter().copied()));
                let own_vertices: Vec<Anchor> = weld.first_of.iter().map(|&vertex| ([vertex; 3], Vec3::X)).collect();
                let morphs = carry_morphs(&mesh, &own_vertices);
                (
                    Mesh {
                        node: mesh.node,
                        positions: weld.pick(&mesh.positions),
                        triangles,
                        influences,
                        skin: mesh.skin,
                        morphs,
                        ..Mesh::default()
                    },
                    weld.pick(&positions),
                )
            }
        };
        let map = ClothMap::bind(&at_rest, &sim_positions, &sim.triangles, progress)?;
        if map.rest_error.unbound > 0 {
            warnings.push(format!("{} could not be bound, and will follow their bones; check that the two meshes lie together, in the same units", counted(map.rest_error.unbound, "vertex")));
        }
        let measured_vertices = render
            .drawn_vertices()
            .filter(|&vertex| map.entries[vertex].is_bound())
            .map(|vertex| vertex as u32)
            .collect();
        Ok(Self { rig: Arc::clone(rig), render, at_rest, measured_vertices, sim, map, warnings })
    }
}

/// Welds a given simulated mesh and makes it single-sided, and says so if that changed it.
fn tidy(positions: &[Vec3], triangles: &[[u32; 3]], warnings: &mut Vec<String>) -> (Weld, Vec<[u32; 3]>) {
    let weld = Weld::new(positions);
    let welded = weld.triangles(triangles);
    let tidied = single_sided(without_back_faces(&weld.pick(positions), welded.clone()));
    if weld.first_of.len() < positions.len() {
        warnings.push(format!(
            "the simulated mesh was welded from {} to {}",
            positions.len(),
            counted(weld.first_of.len(), "vertex")
        ));
    }
    if tidied != welded || welded.len() < triangles.len() {
        warnings.push(
            "the simulated mesh had collapsed, doubled or reversed triangles, which were dropped or turned".into(),
        );
    }
    (weld, tidied)
}

/// A mesh whose rest pose is `world_positions`, skinned and morphed as the nearest place on the render mesh is.
fn carry_skin(
    render: &Mesh,
    at_rest: &RenderMesh,
    rest_palette: &[Mat4],
    world_positions: &[Vec3],
    triangles: Vec<[u32; 3]>,
) -> Mesh {
    let index = TriangleIndex::new(&at_rest.positions, &at_rest.triangles, 0..at_rest.triangles.len());
    let mut anchors = Vec::with_capacity(world_positions.len());
    let mut sim = Mesh { node: render.node, triangles, skin: Arc::clone(&render.skin), ..Mesh::default() };
    for (vertex, &point) in world_positions.iter().enumerate() {
        let corners = at_rest.triangles[index.nearest(point, f32::MAX).map_or(0, |(triangle, _)| triangle)]
            .map(|corner| corner as usize);
        let (shares, _) = project_on_triangle(point, corners.map(|corner| at_rest.positions[corner]));
        anchors.push((corners.map(|corner| corner as u32), shares));
        let shared = (0..3).flat_map(|k| {
            render.influences.of(corners[k]).iter().map(move |own| Influence { weight: own.weight * shares[k], ..*own })
        });
        sim.influences.push(shared, 0);
        let in_mesh_space = sim.influences.blend(vertex, rest_palette).inverse().transform_point3(point);
        sim.positions.push(if in_mesh_space.is_finite() { in_mesh_space } else { render.positions[corners[0]] });
    }
    Mesh { morphs: carry_morphs(render, &anchors), ..sim }
}

/// Three vertices of a mesh, and the share of each in a place between them.
type Anchor = ([u32; 3], Vec3);

/// The source's morph targets, for a mesh with one vertex at each anchor.
fn carry_morphs(source: &Mesh, anchors: &[Anchor]) -> Vec<Morph> {
    let carry = |morph: &Morph| {
        let offsets = &morph.position_offsets;
        let offset_of = |vertex: u32| {
            offsets.binary_search_by_key(&vertex, |&(moved, _)| moved).map_or(Vec3::ZERO, |found| offsets[found].1)
        };
        let blended =
            anchors.iter().map(|(corners, shares)| (0..3).map(|k| offset_of(corners[k]) * shares[k]).sum::<Vec3>());
        Morph {
            default_weight: morph.default_weight,
            position_offsets: (0..).zip(blended).filter(|&(_, offset)| offset != Vec3::ZERO).collect(),
            ..Morph::default()
        }
    };
    source.morphs.iter().map(carry).collect()
}
