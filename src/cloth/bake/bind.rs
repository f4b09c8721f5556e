//! Binds a render mesh: for each vertex, the triangle near its home that needs least extrapolation.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::layers::home_triangles;
use super::render_mesh::{RenderMesh, check_mesh};
use super::sim_mesh::SimMesh;
use super::solve::Solver;
use crate::cloth::runtime::{ClothMap, MapEntry, Prism, RestError, extrapolation};
use crate::geometry::Bounds;
use crate::geometry::surface::degrees_between;
use crate::geometry::topology::{Lists, Weld};
use crate::{Error, Progress, Result};

/// The helper points lie this share of the mean simulated edge from the vertex.
const HELPER_STEP: f32 = 0.1;
/// Past this many triangle widths, a small movement of the triangle would throw the vertex as a spike.
const MOST_EXTRAPOLATION: f32 = 12.0;
/// After rounding to `f32`, a position must be within this share of the largest coordinate.
const POSITION_TOLERANCE: f32 = 2e-6;
/// After rounding, the sine of a normal's or tangent's error must be under this: half a degree.
const DIRECTION_TOLERANCE: f32 = 0.009;
/// A triangle whose cost is under this ends the search.
const IDEAL_COST: f32 = 1e-4;

struct Binder<'a> {
    render: &'a RenderMesh,
    sim: SimMesh<'a>,
    solvers: Vec<Solver>,
    prisms: Vec<Prism>,
    position_tolerance: f32,
    /// A vertex farther than this from its triangle is not part of this cloth.
    most_height: f32,
}

#[derive(Clone, Copy)]
struct Candidate {
    triangle: usize,
    bary: DVec3,
    cost: f32,
}

impl Binder<'_> {
    /// The cost is extrapolation, plus penalties for a far longer way than the nearest and for crossing normals.
    fn candidate(&self, point: Vec3, triangle: usize, home_distance: f32) -> Option<Candidate> {
        let solution = self.solvers[triangle].solve(point.as_dvec3(), None)?;
        let (outside, height) = (extrapolation(solution.bary.as_vec3()), solution.bary.z.abs() as f32);
        let detour = ((height - 1.5 * home_distance) / self.sim.mean_edge - 0.02).max(0.0);
        // A corner with a negative weight magnifies the cloth's bending by the square of its distance.
        let (corners, Vec3 { x: u, y: v, .. }) = (self.sim.corners(triangle), solution.bary.as_vec3());
        let weights = [u, v, 1.0 - u - v];
        let foot: Vec3 = (0..3).map(|k| corners[k] * weights[k]).sum();
        let leverage = (0..3).map(|k| (-weights[k]).max(0.0) * corners[k].distance_squared(foot)).sum::<f32>()
            / self.sim.mean_edge.powi(2);
        let crossing = 2.0 * (0.25 - solution.spread as f32).clamp(0.0, 0.5);
        (outside <= MOST_EXTRAPOLATION && height <= self.most_height).then_some(Candidate {
            triangle,
            bary: solution.bary,
            cost: leverage + 2.0 * detour + crossing,
        })
    }

    /// The vertex's entry, if it rebuilds the vertex after rounding.
    fn entry(&self, vertex: usize, point: Vec3, candidate: Candidate) -> Option<MapEntry> {
        let (normal, tangent) = (self.render.normals[vertex], self.render.tangents[vertex].truncate());
        let helper = |direction: Vec3| {
            let at_step = |share: f32| {
                self.solvers[candidate.triangle].helper(
                    point,
                    candidate.bary,
                    direction,
                    share * HELPER_STEP * self.sim.mean_edge,
                )
            };
            // A full step can reach where the normals cross.
            at_step(1.0)
                .filter(|bary| (*bary - candidate.bary.as_vec3()).truncate().length() < 2.0)
                .or_else(|| at_step(0.1))
        };
        let [vertex_index0, vertex_index1, vertex_index2] = self.sim.triangles[candidate.triangle];
        let entry = MapEntry {
            position_bary: candidate.bary.as_vec3(),
            normal_bary: helper(normal)?,
            tangent_bary: helper(tangent)?,
            vertex_index0,
            vertex_index1,
            vertex_index2,
        };
        let [position, rebuilt_normal, rebuilt_tangent] = self.prisms[candidate.triangle].rebuild(&entry, 1.0);
        let holds = position.distance(point) <= self.position_tolerance
            && rebuilt_normal.distance(normal).max(rebuilt_tangent.distance(tangent)) <= DIRECTION_TOLERANCE;
        holds.then_some(entry)
    }

    /// Binds vertices that share a position to one triangle, so that a seam never opens.
    fn bind_together(
        &self,
        vertices: &[u32],
        home: usize,
        candidates: &mut Vec<Candidate>,
        out: &mut Vec<(u32, u32, MapEntry)>,
    ) {
        let point = self.render.positions[vertices[0] as usize];
        let home_distance = self.sim.distance(point, home);
        let ring = |triangle: usize| self.sim.rings.get(triangle).iter().map(|&other| other as usize);
        let mut accept = |candidate: Candidate| {
            let start = out.len();
            out.extend(vertices.iter().map_while(|&vertex| {
                Some((vertex, candidate.triangle as u32, self.entry(vertex as usize, point, candidate)?))
            }));
            let all_hold = out.len() - start == vertices.len();
            out.truncate(if all_hold { out.len() } else { start });
            all_hold
        };
        candidates.clear();
        for candidate in
            [home].into_iter().chain(ring(home)).filter_map(|triangle| self.candidate(point, triangle, home_distance))
        {
            if candidate.cost < IDEAL_COST && accept(candidate) {
                return;
            }
            candidates.push(candidate);
        }
        for widened in [false, true] {
            if widened {
                let mut outer: Vec<usize> =
                    ring(home).flat_map(ring).filter(|&triangle| !self.sim.touch(home, triangle)).collect();
                outer.sort_unstable();
                outer.dedup();
                candidates
                    .extend(outer.into_iter().filter_map(|triangle| self.candidate(point, triangle, home_distance)));
            }
            candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            if candidates
                .iter()
                .take_while(|candidate| widened || candidate.cost < 0.5)
                .any(|&candidate| accept(candidate))
            {
                return;
            }
        }
    }

    fn rest_error(&self, entries: &[MapEntry], triangle_of_entry: &[u32]) -> RestError {
        let of_vertex = |vertex: usize| match self
            .prisms
            .get(triangle_of_entry[vertex] as usize)
            .map(|prism| prism.rebuild(&entries[vertex], 1.0))
        {
            Some([position, normal, tangent]) => RestError {
                position: position.distance(self.render.positions[vertex]),
                normal_degrees: degrees_between(normal, self.render.normals[vertex]),
                tangent_degrees: degrees_between(tangent, self.render.tangents[vertex].truncate()),
                unbound: 0,
            },
            None => RestError { unbound: 1, ..RestError::default() },
        };
        (0..entries.len()).into_par_iter().map(of_vertex).reduce(RestError::default, |a, b| RestError {
            position: a.position.max(b.position),
            normal_degrees: a.normal_degrees.max(b.normal_degrees),
            tangent_degrees: a.tangent_degrees.max(b.tangent_degrees),
            unbound: a.unbound + b.unbound,
        })
    }
}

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
        check_mesh("simulated", sim_positions, sim_triangles)?;
        let sim = SimMesh::new(sim_positions, sim_triangles);
        if sim.usable.is_empty() {
            return Err(Error::setting(
                "the simulated mesh has no triangle with an area and normals",
                "Use a single-sided mesh with real faces.",
            ));
        }
        let weld = Weld::new(&render.positions);
        let homes = home_triangles(&sim, &weld.pick(&render.positions), &weld.triangles(&render.triangles));
        progress.report(1, 2)?;
        let (sim_bounds, render_bounds) =
            (Bounds::of(sim_positions.iter().copied()), Bounds::of(render.positions.iter().copied()));
        let both = sim_bounds.union(render_bounds);
        let binder = Binder {
            render,
            solvers: (0..sim_triangles.len()).map(|triangle| Solver::new(&sim, triangle)).collect(),
            prisms: sim_triangles.iter().map(|&corners| Prism::new(corners, sim_positions, &sim.normals)).collect(),
            position_tolerance: POSITION_TOLERANCE * both.min.abs().max(both.max.abs()).max_element(),
            most_height: sim_bounds.size().length(),
            sim,
        };
        let twins = Lists::by_label(homes.len(), &weld.welded_of);
        let bind_run = |(run, homes): (usize, &[usize])| {
            let (mut candidates, mut bound) = (Vec::new(), Vec::with_capacity(homes.len()));
            homes
                .iter()
                .zip(run * 1024..)
                .for_each(|(&home, welded)| binder.bind_together(twins.get(welded), home, &mut candidates, &mut bound));
            progress.check().map(|()| bound)
        };
        let (mut entries, mut triangle_of_entry) =
            (vec![MapEntry::UNBOUND; render.positions.len()], vec![u32::MAX; render.positions.len()]);
        for (vertex, triangle, entry) in
            homes.par_chunks(1024).enumerate().map(bind_run).collect::<Result<Vec<_>>>()?.into_iter().flatten()
        {
            (entries[vertex as usize], triangle_of_entry[vertex as usize]) = (entry, triangle);
        }
        let rest_error = binder.rest_error(&entries, &triangle_of_entry);
        Ok(Self {
            entries,
            triangle_of_entry,
            sim_positions: sim_positions.to_vec(),
            sim_triangles: sim_triangles.to_vec(),
            rest_error,
        })
    }
}
