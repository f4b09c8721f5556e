//! Binds a render mesh: chooses a simulated triangle for each vertex, and solves the vertex on it.
//!
//! 1. Weld the render mesh. Vertices at one position are bound to one triangle, so that a seam never opens.
//! 2. Find each position's **home**: the nearest triangle on its own layer of the cloth (see `layers`).
//! 3. Solve the position on the home and on the triangles round it, and give each such candidate a cost.
//! 4. Take the cheapest candidate whose entries, once rounded to `f32`, still rebuild the vertices.
//!
//! A **triple** `(u, v, h)` names a point by two barycentric coordinates on a simulated triangle, and a **height**
//! along the normal that is blended there. A triangle's **ring** is the triangles that share a vertex with it. A
//! **helper point** lies a short way along a vertex's normal or tangent, and stores that direction.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::layers::home_triangles;
use super::render_mesh::{RenderMesh, check_mesh};
use super::sim_mesh::SimMesh;
use super::solve::Solver;
use crate::cloth::runtime::{ClothMap, MapEntry, Prism, RestError, extrapolation};
use crate::geometry::nearest::TriangleHit;
use crate::geometry::surface::degrees_between;
use crate::geometry::{Bounds, Lists, Weld};
use crate::problem::{ClothProblem, MeshRole};
use crate::{Progress, Result};

/// How many positions a thread binds between checks of whether the work is cancelled.
const POSITIONS_PER_CHUNK: usize = 1024;

/// The actor scale while binding: the meshes' own size.
const REST_SCALE: f32 = 1.0;

/// The helper points lie this share of the mean simulated edge from the vertex.
const HELPER_STEP: f32 = 0.1;
/// How far outside its triangle a vertex may lie, in triangle widths. Farther out, a small movement of the triangle
/// would throw the vertex out as a spike.
const MOST_EXTRAPOLATION: f32 = 12.0;
/// After rounding to `f32`, a position must be within this share of the largest coordinate.
const POSITION_TOLERANCE: f32 = 2e-6;
/// After rounding, a unit normal or tangent must be within this distance of the true one: about half a degree.
const DIRECTION_TOLERANCE: f32 = 0.009;

/// A candidate whose cost is under this ends the search.
const IDEAL_COST: f32 = 1e-4;
/// A candidate whose cost is under this is taken without looking at the second ring of triangles.
const GOOD_COST: f32 = 0.5;

impl ClothMap {
    /// Solves each vertex's position, normal and tangent exactly against the simulated mesh's
    /// interpolated normals. Degenerate triangles are passed over, and a vertex that no triangle
    /// holds is left [`MapEntry::UNBOUND`] and counted.
    pub fn bind(
        render: &RenderMesh,
        sim_positions: &[Vec3],
        sim_triangles: &[[u32; 3]],
        progress: &Progress,
    ) -> Result<Self> {
        check_mesh(MeshRole::Simulated, sim_positions, sim_triangles)?;
        let sim = SimMesh::new(sim_positions, sim_triangles);
        if sim.usable_triangles.is_empty() {
            return Err(ClothProblem::SimMeshHasNoArea.into());
        }

        let weld = Weld::new(&render.positions);
        let homes = home_triangles(&sim, &weld.pick(&render.positions), &weld.triangles(&render.triangles));
        // Finding the homes counts as half of the work.
        progress.report(1, 2)?;

        let binder = Binder::new(render, sim);
        let bound_chunks = binder.bind_all(&weld, &homes, progress)?;

        let mut entries = vec![MapEntry::UNBOUND; render.positions.len()];
        let mut triangle_of_entry = vec![Self::NO_TRIANGLE; render.positions.len()];
        for bound in bound_chunks.into_iter().flatten() {
            entries[bound.vertex as usize] = bound.entry;
            triangle_of_entry[bound.vertex as usize] = bound.triangle;
        }

        let rest_error = binder.rest_error(&entries, &triangle_of_entry);
        let mut map = Self {
            entries,
            triangle_of_entry,
            sim_positions: sim_positions.to_vec(),
            sim_triangles: sim_triangles.to_vec(),
            rest_error,
        };

        let true_positions: Vec<DVec3> = render.positions.iter().copied().map(Vec3::as_dvec3).collect();
        map.rest_error.position = rest_error.position.max(map.exact_position_error(&true_positions));
        Ok(map)
    }
}

/// A triangle that a position can be bound to.
#[derive(Clone, Copy)]
struct Candidate {
    triangle: usize,
    /// The position's triple on it.
    triple: DVec3,
    cost: f32,
}

struct BoundVertex {
    vertex: u32,
    triangle: u32,
    entry: MapEntry,
}

/// Render vertices that share a position.
struct CoincidentVertices<'a> {
    vertices: &'a [u32],
    position: Vec3,
    home: TriangleHit,
}

/// The two meshes, with what is prepared once for binding all the vertices.
struct Binder<'a> {
    render: &'a RenderMesh,
    sim: SimMesh<'a>,
    /// One for each simulated triangle.
    solvers: Vec<Solver>,
    /// One for each simulated triangle.
    prisms: Vec<Prism>,
    /// In the meshes' units.
    position_tolerance: f32,
    /// A vertex farther than this from its triangle is not part of this cloth.
    most_height: f32,
}

impl<'a> Binder<'a> {
    fn new(render: &'a RenderMesh, sim: SimMesh<'a>) -> Self {
        let sim_bounds = Bounds::of(sim.positions.iter().copied());
        let render_bounds = Bounds::of(render.positions.iter().copied());
        let both = sim_bounds.union(render_bounds);
        let largest_coordinate = both.min.abs().max(both.max.abs()).max_element();

        Self {
            render,
            solvers: (0..sim.triangles.len()).map(|triangle| Solver::new(&sim, triangle)).collect(),
            prisms: sim.triangles.iter().map(|&corners| Prism::new(corners, sim.positions, &sim.normals)).collect(),
            position_tolerance: POSITION_TOLERANCE * largest_coordinate,
            most_height: sim_bounds.size().length(),
            sim,
        }
    }

    /// Binds the vertices in parallel, and returns one list of bound vertices for each chunk. A vertex that cannot be
    /// bound is in no list. `homes` has a triangle for each welded vertex.
    fn bind_all(&self, weld: &Weld, homes: &[usize], progress: &Progress) -> Result<Vec<Vec<BoundVertex>>> {
        debug_assert_eq!(homes.len(), weld.first_of.len());
        let vertices_of_welded = Lists::by_label(homes.len(), &weld.welded_of);

        let bind_chunk = |(chunk, chunk_homes): (usize, &[usize])| {
            let mut candidates = Vec::new();
            let mut bound = Vec::with_capacity(chunk_homes.len());
            for (offset, &home) in chunk_homes.iter().enumerate() {
                let vertices = vertices_of_welded.get(chunk * POSITIONS_PER_CHUNK + offset);
                let position = self.render.positions[vertices[0] as usize];
                let group = CoincidentVertices { vertices, position, home: self.sim.project_on(position, home) };
                self.bind_together(&group, &mut candidates, &mut bound);
            }
            progress.check()?;
            Ok(bound)
        };
        homes.par_chunks(POSITIONS_PER_CHUNK).enumerate().map(bind_chunk).collect()
    }

    /// Finds one triangle that can rebuild all of the group's vertices, and adds the vertices to `bound`. Adds
    /// nothing if there is no such triangle. `candidates` is scratch space, reused to save allocations.
    fn bind_together(&self, group: &CoincidentVertices, candidates: &mut Vec<Candidate>, bound: &mut Vec<BoundVertex>) {
        let home = group.home.triangle;
        let cheapest_first = |a: &Candidate, b: &Candidate| a.cost.total_cmp(&b.cost);
        candidates.clear();

        // Most positions lie over their home or its ring. The first ideal candidate is taken at once.
        let home_and_ring = std::iter::once(home).chain(self.sim.ring(home));
        for triangle in home_and_ring {
            let Some(candidate) = self.candidate(group, triangle) else { continue };
            if candidate.cost < IDEAL_COST && self.try_bind(group, candidate, bound) {
                return;
            }
            candidates.push(candidate);
        }

        // Otherwise try the good candidates, the cheapest first.
        candidates.sort_by(cheapest_first);
        for &candidate in candidates.iter().take_while(|candidate| candidate.cost < GOOD_COST) {
            if self.try_bind(group, candidate, bound) {
                return;
            }
        }

        // Failing that, look a ring farther out, and take the cheapest at any cost.
        candidates.extend(self.second_ring(home).into_iter().filter_map(|triangle| self.candidate(group, triangle)));
        candidates.sort_by(cheapest_first);
        for &candidate in candidates.iter() {
            if self.try_bind(group, candidate, bound) {
                return;
            }
        }
    }

    /// The triangles that touch the ring round `home`, but not `home` itself.
    fn second_ring(&self, home: usize) -> Vec<usize> {
        let round_ring = self.sim.ring(home).flat_map(|neighbour| self.sim.ring(neighbour));
        let mut triangles: Vec<usize> = round_ring.filter(|&triangle| !self.sim.are_touching(home, triangle)).collect();
        triangles.sort_unstable();
        triangles.dedup();
        triangles
    }

    /// Solves the group's position on a triangle. None if it has no triple there, or lies too far off.
    fn candidate(&self, group: &CoincidentVertices, triangle: usize) -> Option<Candidate> {
        let solution = self.solvers[triangle].solve_position(group.position)?;
        let rounded_triple = solution.triple.as_vec3();
        let height = rounded_triple.z.abs();
        let is_within_reach = extrapolation(rounded_triple) <= MOST_EXTRAPOLATION && height <= self.most_height;
        if !is_within_reach {
            return None;
        }

        let cost = extrapolation_cost(self.sim.corners(triangle), rounded_triple, self.sim.mean_edge)
            + detour_cost(height, group.home.distance, self.sim.mean_edge)
            + crossing_cost(solution.volume_ratio as f32);
        Some(Candidate { triangle, triple: solution.triple, cost })
    }

    /// Adds all of the group's vertices to `bound` on the candidate's triangle, and returns true. If any vertex fails
    /// to rebuild there, adds none and returns false.
    fn try_bind(&self, group: &CoincidentVertices, candidate: Candidate, bound: &mut Vec<BoundVertex>) -> bool {
        let count_before = bound.len();
        for &vertex in group.vertices {
            let Some(entry) = self.verified_entry(vertex as usize, group.position, candidate) else {
                bound.truncate(count_before);
                return false;
            };
            bound.push(BoundVertex { vertex, triangle: candidate.triangle as u32, entry });
        }
        true
    }

    /// The vertex's entry on the candidate's triangle. `None` if a helper point cannot be solved, or if the entry,
    /// rounded to `f32`, does not rebuild the vertex within the tolerances.
    fn verified_entry(&self, vertex: usize, position: Vec3, candidate: Candidate) -> Option<MapEntry> {
        let normal = self.render.normals[vertex];
        let tangent = self.render.tangents[vertex].truncate();
        let [vertex_index0, vertex_index1, vertex_index2] = self.sim.triangles[candidate.triangle];
        let entry = MapEntry {
            position_bary: candidate.triple.as_vec3(),
            normal_bary: self.helper_triple(position, candidate, normal)?,
            tangent_bary: self.helper_triple(position, candidate, tangent)?,
            vertex_index0,
            vertex_index1,
            vertex_index2,
        };

        let rebuilt = self.prisms[candidate.triangle].rebuild(&entry, REST_SCALE);
        let position_error = rebuilt.position.distance(position);
        let direction_error = rebuilt.normal.distance(normal).max(rebuilt.tangent.distance(tangent));
        let holds = position_error <= self.position_tolerance && direction_error <= DIRECTION_TOLERANCE;
        holds.then_some(entry)
    }

    /// The triple of the helper point a short way from `position` along a unit `direction`. If the usual step cannot
    /// be solved, or lands too far sideways, a shorter step is tried.
    fn helper_triple(&self, position: Vec3, candidate: Candidate, direction: Vec3) -> Option<Vec3> {
        /// A step that moves `(u, v)` by this many triangle widths has reached where the normals cross.
        const MOST_SIDEWAYS: f32 = 2.0;
        /// The shorter step, as a share of the usual one.
        const SHORT_STEP: f32 = 0.1;

        let solver = &self.solvers[candidate.triangle];
        let solve_at = |step: f32| solver.solve_helper(position, candidate.triple, direction, step);

        if let Some(triple) = solve_at(HELPER_STEP * self.sim.mean_edge) {
            let sideways = (triple - candidate.triple.as_vec3()).truncate().length();
            if sideways < MOST_SIDEWAYS {
                return Some(triple);
            }
        }
        solve_at(SHORT_STEP * HELPER_STEP * self.sim.mean_edge)
    }

    /// The worst errors of rebuilding every entry at rest, and the count of unbound entries.
    fn rest_error(&self, entries: &[MapEntry], triangle_of_entry: &[u32]) -> RestError {
        (0..entries.len())
            .into_par_iter()
            .map(|vertex| self.rest_error_of(vertex, &entries[vertex], triangle_of_entry[vertex]))
            .reduce(RestError::default, combined)
    }

    /// The rest error of one vertex. An unbound vertex has no error, and counts as one unbound.
    fn rest_error_of(&self, vertex: usize, entry: &MapEntry, triangle: u32) -> RestError {
        if triangle == ClothMap::NO_TRIANGLE {
            return RestError { unbound: 1, ..RestError::default() };
        }

        let rebuilt = self.prisms[triangle as usize].rebuild(entry, REST_SCALE);
        RestError {
            position: rebuilt.position.distance(self.render.positions[vertex]),
            normal_degrees: degrees_between(rebuilt.normal, self.render.normals[vertex]),
            tangent_degrees: degrees_between(rebuilt.tangent, self.render.tangents[vertex].truncate()),
            unbound: 0,
        }
    }
}

/// The rest error of two sets of vertices together.
fn combined(a: RestError, b: RestError) -> RestError {
    RestError {
        position: a.position.max(b.position),
        normal_degrees: a.normal_degrees.max(b.normal_degrees),
        tangent_degrees: a.tangent_degrees.max(b.tangent_degrees),
        unbound: a.unbound + b.unbound,
    }
}

/// The cost of lying outside the triangle; zero over it. A corner with a negative barycentric weight magnifies the
/// cloth's bending, so each such corner costs the size of its weight times the square of its distance from the point,
/// in mean edges.
fn extrapolation_cost(corners: [Vec3; 3], triple: Vec3, mean_edge: f32) -> f32 {
    let Vec3 { x: u, y: v, .. } = triple;
    let weights = [u, v, 1.0 - u - v];
    let in_plane: Vec3 = (0..3).map(|corner| corners[corner] * weights[corner]).sum();

    let leverage_of = |corner: usize| (-weights[corner]).max(0.0) * corners[corner].distance_squared(in_plane);
    let leverage: f32 = (0..3).map(leverage_of).sum();
    leverage / mean_edge.powi(2)
}

/// The cost of a `height` that is much greater than the distance to the home triangle, which means that the vertex is
/// reached along a slanting normal or from a farther surface.
fn detour_cost(height: f32, home_distance: f32, mean_edge: f32) -> f32 {
    /// A height costs nothing up to this many times the home's distance, plus `FREE_EDGES` mean edges.
    const FREE_RATIO: f32 = 1.5;
    const FREE_EDGES: f32 = 0.02;
    /// The cost of each mean edge of height beyond the free height.
    const COST_PER_EDGE: f32 = 2.0;

    let excess_in_edges = (height - FREE_RATIO * home_distance) / mean_edge - FREE_EDGES;
    COST_PER_EDGE * excess_in_edges.max(0.0)
}

/// The cost, from 0 to 1, of lying near or past the height where the triangle's normals cross. `volume_ratio` is
/// about 1 on the triangle, 0 at the crossing, and negative past it.
fn crossing_cost(volume_ratio: f32) -> f32 {
    /// The cost starts to rise at this ratio, and is full at its negative.
    const SAFE_RATIO: f32 = 0.25;
    const RAMP_WIDTH: f32 = 2.0 * SAFE_RATIO;

    (SAFE_RATIO - volume_ratio).clamp(0.0, RAMP_WIDTH) / RAMP_WIDTH
}
