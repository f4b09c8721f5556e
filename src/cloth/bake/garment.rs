//! A garment of a rig: its render mesh, its simulated mesh, and the map between them.

use std::sync::Arc;

use glam::Vec3;

use super::anchors::{Anchor, morphs_at, nearest_anchors};
pub(crate) use super::proxy::DEFAULT_PROXY_VERTICES;
use super::proxy::Sheet;
use super::render_mesh::RenderMesh;
use super::sheet::{single_sided, without_back_faces};
use crate::cloth::runtime::ClothMap;
use crate::geometry::Weld;
use crate::rig::{Influences, Mesh, Pose, Rig};
use crate::warning::ClothWarning;
use crate::{Progress, Result, Warning};

/// Where the simulated mesh comes from.
pub(crate) enum SimSource {
    /// Made from the render mesh, with this many vertices or the default.
    Proxy { vertex_count: Option<usize> },
    /// A mesh of the same rig, which keeps its own skin.
    SameRig(Box<Mesh>),
    /// A mesh from elsewhere, in world space, which takes the render mesh's skin.
    Unskinned { positions: Vec<Vec3>, triangles: Vec<[u32; 3]> },
}

/// A render mesh bound to a simulated mesh, with a skin on each mesh so that the rig can pose both.
pub(crate) struct Garment {
    pub rig: Arc<Rig>,
    /// The render mesh in its own space, with its normals and tangents filled in.
    pub render: Mesh,
    /// The render mesh in the rest pose, in world space.
    pub at_rest: RenderMesh,
    /// The render vertices that are both drawn and bound. Errors are measured on these alone.
    pub measured_vertices: Vec<u32>,
    /// The simulated mesh, in its own space.
    pub sim: Mesh,
    pub map: ClothMap,
    pub warnings: Vec<Warning>,
}

impl Garment {
    /// Makes or repairs the simulated mesh, and binds `render`, a mesh of `rig`, to it in the rest pose.
    pub fn new(rig: &Arc<Rig>, render: Mesh, source: SimSource, progress: &Progress) -> Result<Self> {
        let rest = rig.rest_pose();
        let render = with_normals_and_tangents(render);
        let at_rest = in_world_space(&render, &rest)?;
        progress.check()?;

        let mut warnings = Vec::new();
        let sim = match source {
            SimSource::Proxy { vertex_count } => {
                let proxy = make_proxy(&at_rest, vertex_count, &mut warnings, progress)?;
                with_render_skin(proxy.positions, proxy.triangles, &render, &at_rest, &rest)
            }
            SimSource::Unskinned { positions, triangles } => {
                let repaired = repair(&positions, &triangles, &mut warnings);
                with_render_skin(repaired.weld.pick(&positions), repaired.triangles, &render, &at_rest, &rest)
            }
            SimSource::SameRig(mesh) => with_own_skin(&mesh, &rest, &mut warnings),
        };

        let mut map = ClothMap::bind(&at_rest, &sim.rest_positions, &sim.mesh.triangles, progress)?;
        // Posing rounded the positions that were bound, so the error is measured again against the true ones.
        let exact_error = map.exact_position_error(&rig.exact_rest_positions(&render));
        map.rest_error.position = map.rest_error.position.max(exact_error);
        if map.rest_error.unbound > 0 {
            warnings.push(ClothWarning::Unbound { vertex_count: map.rest_error.unbound }.into());
        }

        let measured_vertices = render
            .drawn_vertices()
            .filter(|&vertex| map.entries[vertex].is_bound())
            .map(|vertex| vertex as u32)
            .collect();
        Ok(Self { rig: Arc::clone(rig), render, at_rest, measured_vertices, sim: sim.mesh, map, warnings })
    }
}

/// Computes the normals and tangents that the file does not give, so that they need not be computed for every pose.
fn with_normals_and_tangents(mesh: Mesh) -> Mesh {
    let normals = mesh.normals_or_computed().into_owned();
    let tangents = mesh.tangents_or_computed(&normals).into_owned();
    Mesh { normals: Some(normals), tangents: Some(tangents), ..mesh }
}

/// The render mesh as it is drawn in a pose.
fn in_world_space(render: &Mesh, pose: &Pose) -> Result<RenderMesh> {
    let frames = render.world_frames(pose);
    RenderMesh::new(render.posed_positions(pose), render.triangles.clone())?
        .with_frames(&frames.normals, &frames.tangents)
}

/// Makes a proxy of the render mesh, with `vertex_count` vertices or the default. Warns if it cannot be made that
/// small.
fn make_proxy(
    at_rest: &RenderMesh,
    vertex_count: Option<usize>,
    warnings: &mut Vec<Warning>,
    progress: &Progress,
) -> Result<Sheet> {
    let full_size = Sheet::of_garment(&at_rest.positions, &at_rest.triangles);
    progress.check()?;

    let default_count = full_size.positions.len().min(DEFAULT_PROXY_VERTICES);
    let wanted_count = vertex_count.unwrap_or(default_count);
    let proxy = full_size.resized(wanted_count, progress)?;
    if proxy.positions.len() > wanted_count {
        warnings.push(ClothWarning::ProxyLargerThanAsked { vertex_count: proxy.positions.len() }.into());
    }
    Ok(proxy)
}

/// A given simulated mesh, welded and single-sided.
struct Repaired {
    weld: Weld,
    /// Their corners index the welded vertices.
    triangles: Vec<[u32; 3]>,
}

/// Welds a given simulated mesh and makes it single-sided, and warns if that changed it.
fn repair(positions: &[Vec3], triangles: &[[u32; 3]], warnings: &mut Vec<Warning>) -> Repaired {
    let weld = Weld::new(positions);
    let welded_positions = weld.pick(positions);
    if welded_positions.len() < positions.len() {
        warnings.push(ClothWarning::SimMeshWelded { before: positions.len(), after: welded_positions.len() }.into());
    }

    let welded_triangles = weld.triangles(triangles);
    let front_faces = without_back_faces(&welded_positions, welded_triangles.clone());
    let repaired_triangles = single_sided(front_faces);
    let some_collapsed = welded_triangles.len() < triangles.len();
    if some_collapsed || repaired_triangles != welded_triangles {
        warnings.push(ClothWarning::SimTrianglesRepaired.into());
    }

    Repaired { weld, triangles: repaired_triangles }
}

/// A simulated mesh that the rig can pose.
struct SkinnedSim {
    mesh: Mesh,
    /// In world space. The map is bound to these exact positions, which posing `mesh` gives only to rounding.
    rest_positions: Vec<Vec3>,
}

/// Makes a simulated mesh by repairing one of the rig's meshes, which keeps its skin and morphs. A welded vertex
/// takes those of the first vertex that was welded into it.
fn with_own_skin(source: &Mesh, rest: &Pose, warnings: &mut Vec<Warning>) -> SkinnedSim {
    let world_positions = source.posed_positions(rest);
    let Repaired { weld, triangles } = repair(&world_positions, &source.triangles, warnings);

    let mut influences = Influences::default();
    let mut anchors = Vec::with_capacity(weld.first_of.len());
    for &vertex in &weld.first_of {
        influences.push_exact(source.influences.of(vertex as usize).iter().copied());
        anchors.push(Anchor::at_vertex(vertex));
    }

    let mesh = Mesh {
        node: source.node,
        positions: weld.pick(&source.positions),
        triangles,
        influences,
        skin: Arc::clone(&source.skin),
        morphs: morphs_at(&anchors, source),
        ..Mesh::default()
    };
    SkinnedSim { mesh, rest_positions: weld.pick(&world_positions) }
}

/// Makes a simulated mesh whose rest pose is `rest_positions`, in world space. Each vertex takes the influences and
/// the morph offsets of the nearest point on the render mesh.
fn with_render_skin(
    rest_positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    render: &Mesh,
    at_rest: &RenderMesh,
    rest: &Pose,
) -> SkinnedSim {
    let anchors = nearest_anchors(&rest_positions, &at_rest.positions, &at_rest.triangles);
    let palette = render.skin.palette(rest);

    let mut mesh = Mesh { node: render.node, triangles, skin: Arc::clone(&render.skin), ..Mesh::default() };
    for (vertex, anchor) in anchors.iter().enumerate() {
        let fallback_joint = 0; // For a vertex whose influences have no weight.
        mesh.influences.push(anchor.influences(render), fallback_joint);

        // Undo the skinning to get a position in mesh space. Where the matrix has no inverse, a nearby render vertex
        // stands in.
        let world_from_mesh = mesh.influences.blend(vertex, &palette);
        let unskinned = world_from_mesh.inverse().transform_point3(rest_positions[vertex]);
        let nearby = render.positions[anchor.corners[0] as usize];
        mesh.positions.push(if unskinned.is_finite() { unskinned } else { nearby });
    }
    mesh.morphs = morphs_at(&anchors, render);

    SkinnedSim { mesh, rest_positions }
}
