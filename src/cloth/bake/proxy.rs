//! Makes a proxy: a simulated mesh of a given size, from a render mesh.
//!
//! 1. Reduce the garment to a [`Sheet`]: welded, single-sided, and with one wall of any part that has thickness.
//! 2. If the sheet has too many vertices, **smooth** away the folds that the proxy could not follow, and
//!    **collapse** edges with meshoptimizer's simplifier.
//! 3. If it has too few, **subdivide** its longest edges.

use std::collections::BinaryHeap;

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rustc_hash::FxHashMap;

use super::sheet::{single_sided, without_back_faces};
use super::walls::one_wall;
use crate::geometry::Weld;
use crate::geometry::surface::area_normals;
use crate::geometry::topology::{compact, edges_of, undirected, unique_edges};
use crate::problem::ClothProblem;
use crate::{Progress, Result};

/// The size of a proxy when none is asked for. A garment with fewer vertices is used as it is.
pub(crate) const DEFAULT_PROXY_VERTICES: usize = 300;

/// A mesh of positions and triangles alone, in which every vertex is used.
#[derive(Clone)]
pub(crate) struct Sheet {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Sheet {
    /// Welds a garment's mesh, makes it single-sided, and keeps one wall of any part that has thickness.
    pub fn of_garment(positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let weld = Weld::new(positions);
        let positions = weld.pick(positions);

        let triangles = weld.triangles(triangles);
        let triangles = without_back_faces(&positions, triangles);
        let triangles = single_sided(triangles);
        let triangles = one_wall(&positions, &triangles);
        Self::of_used_vertices(&positions, triangles)
    }

    /// A sheet of these triangles, renumbered to leave out the vertices that they do not use.
    fn of_used_vertices(positions: &[Vec3], mut triangles: Vec<[u32; 3]>) -> Self {
        let used = compact(&mut triangles, positions.len());
        let positions = used.iter().map(|&vertex| positions[vertex as usize]).collect();
        Self { positions, triangles }
    }

    /// This sheet simplified to at most `vertex_count` vertices, as far as its topology allows, or subdivided up to
    /// that count. Fails if it has no triangles.
    pub fn resized(&self, vertex_count: usize, progress: &Progress) -> Result<Self> {
        if self.triangles.is_empty() {
            return Err(ClothProblem::RenderMeshHasNoArea.into());
        }

        if vertex_count >= self.positions.len() {
            Ok(self.subdivided(vertex_count))
        } else {
            self.simplified(vertex_count, progress)
        }
    }

    /// Smooths the sheet, and then collapses it to `vertex_count` vertices.
    fn simplified(&self, vertex_count: usize, progress: &Progress) -> Result<Self> {
        /// Smoothing takes one pass for each multiple of the wanted size. A sheet of more than this multiple is first
        /// collapsed to it.
        const MOST_SMOOTHED_MULTIPLE: usize = 24;

        let most_smoothed = MOST_SMOOTHED_MULTIPLE * vertex_count;
        if self.positions.len() <= most_smoothed {
            return self.collapsed(&self.smoothed_positions(vertex_count), vertex_count, progress);
        }
        let thinned = self.collapsed(&self.positions, most_smoothed, progress)?;
        thinned.collapsed(&thinned.smoothed_positions(vertex_count), vertex_count, progress)
    }

    /// Flattens folds that are finer than a mesh of `vertex_count` can follow, so that the proxy runs
    /// through the middle of pleats and does not zigzag across them.
    fn smoothed_positions(&self, vertex_count: usize) -> Vec<Vec3> {
        /// Limits the passes on a mesh whose borders and separate parts kept it from being collapsed first.
        const MOST_MULTIPLE: usize = 50;

        let multiple = (self.positions.len() / vertex_count).clamp(1, MOST_MULTIPLE);
        let pass_count = multiple - 1;

        let edges = unique_edges(&self.triangles);
        let mut positions = self.positions.clone();
        for _ in 0..pass_count {
            smooth_along_normals(&mut positions, &self.triangles, &edges);
        }
        positions
    }

    /// This sheet's triangles over `positions`, with edges collapsed until at most `vertex_count` vertices are left,
    /// or as near to that as the simplifier comes. If its first attempt leaves no triangles, this sheet is returned.
    fn collapsed(&self, positions: &[Vec3], vertex_count: usize, progress: &Progress) -> Result<Self> {
        const MOST_ATTEMPTS: usize = 8;
        /// The simplifier's error limit, as a share of the mesh's size. It is loose, so that the count is what stops
        /// it.
        const MOST_ERROR: f32 = 0.5;
        debug_assert_eq!(positions.len(), self.positions.len());

        let coordinates: Vec<[f32; 3]> = positions.iter().map(Vec3::to_array).collect();
        let vertices = VertexDataAdapter::new(bytemuck::cast_slice(&coordinates), size_of::<[f32; 3]>(), 0)
            .map_err(|error| ClothProblem::CannotSimplify { reason: error.to_string() })?;
        let indices = self.triangles.as_flattened();

        // The simplifier's target is in triangles, so the target is lowered until the vertices fit. It starts at two
        // triangles to a vertex, which a closed mesh has; an open mesh has fewer. The simplifier asserts that the
        // target is no more than it is given.
        let mut triangle_count = (2 * vertex_count).min(self.triangles.len());
        let mut best = self.clone();
        for _ in 0..MOST_ATTEMPTS {
            progress.check()?;
            let remaining = meshopt::simplify(
                indices,
                &vertices,
                3 * triangle_count,
                MOST_ERROR,
                SimplifyOptions::Regularize,
                None,
            );
            let (triangles, _) = remaining.as_chunks::<3>();
            if triangles.is_empty() {
                break;
            }

            best = Self::of_used_vertices(positions, single_sided(triangles.to_vec()));
            if best.positions.len() <= vertex_count {
                break;
            }

            // Lower the target in proportion to the excess, and by at least one triangle, but never to zero.
            let in_proportion = triangle_count * vertex_count / best.positions.len();
            let one_fewer = triangle_count.max(2) - 1;
            triangle_count = in_proportion.clamp(1, one_fewer);
        }
        Ok(best)
    }

    /// Splits the longest edge until there are `vertex_count` vertices.
    fn subdivided(&self, vertex_count: usize) -> Self {
        let mut subdivision = Subdivision::new(self.clone());
        while subdivision.sheet.positions.len() < vertex_count {
            let Some(longest) = subdivision.queue.pop() else { break };
            subdivision.split(longest.ends);
        }
        subdivision.sheet
    }
}

/// One pass of smoothing: moves each vertex along its normal toward the mean of its neighbours, each weighted by the
/// inverse of its distance.
fn smooth_along_normals(positions: &mut [Vec3], triangles: &[[u32; 3]], edges: &[[u32; 2]]) {
    /// The share of the way that a vertex goes in one pass. A full step would invert a zigzag and not flatten it.
    const STEP_SHARE: f32 = 0.6;

    let mut pulls = vec![Vec3::ZERO; positions.len()];
    let mut total_weights = vec![0.0_f32; positions.len()];
    for edge in edges {
        let [a, b] = edge.map(|vertex| vertex as usize);
        let weight = positions[a].distance(positions[b]).max(f32::MIN_POSITIVE).recip();
        pulls[a] += (positions[b] - positions[a]) * weight;
        pulls[b] += (positions[a] - positions[b]) * weight;
        total_weights[a] += weight;
        total_weights[b] += weight;
    }

    let normals = area_normals(positions, triangles);
    for (vertex, normal) in normals.into_iter().enumerate() {
        let step = STEP_SHARE * pulls[vertex].dot(normal) / total_weights[vertex];
        positions[vertex] += normal * step;
    }
}

/// An edge that waits to be split. Edges are ordered by their length, and then by their ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedEdge {
    /// The length as `f32::to_bits`, because a float is not `Ord`. Lengths are not negative, so their bits sort
    /// alike.
    length_bits: u32,
    /// Its vertices, the lower index first.
    ends: [u32; 2],
}

/// A sheet whose edges are being split. Nothing is taken out of the queue or the lists when a triangle
/// changes: [`Self::split`] skips the entries that are out of date.
struct Subdivision {
    sheet: Sheet,
    /// The longest first. An edge may be in it more than once.
    queue: BinaryHeap<QueuedEdge>,
    /// For each edge that is not split yet, the triangles that have used it.
    triangles_at_edge: FxHashMap<[u32; 2], Vec<usize>>,
}

impl Subdivision {
    fn new(sheet: Sheet) -> Self {
        let mut subdivision = Self { sheet, queue: BinaryHeap::new(), triangles_at_edge: FxHashMap::default() };
        for triangle in 0..subdivision.sheet.triangles.len() {
            subdivision.queue_edges_of(triangle);
        }
        subdivision
    }

    /// Queues a triangle's three edges, and records that the triangle uses them.
    fn queue_edges_of(&mut self, triangle: usize) {
        for ends in edges_of(self.sheet.triangles[triangle]).map(undirected) {
            let [start, end] = ends.map(|vertex| self.sheet.positions[vertex as usize]);
            self.queue.push(QueuedEdge { length_bits: start.distance(end).to_bits(), ends });
            self.triangles_at_edge.entry(ends).or_default().push(triangle);
        }
    }

    /// Adds a vertex in the middle of an edge, unless it is split already, and halves each triangle along it.
    fn split(&mut self, [a, b]: [u32; 2]) {
        let Some(triangles) = self.triangles_at_edge.remove(&[a, b]) else { return };

        let middle = self.sheet.positions.len() as u32;
        let midpoint = self.sheet.positions[a as usize].midpoint(self.sheet.positions[b as usize]);
        self.sheet.positions.push(midpoint);

        for triangle in triangles {
            let corners = self.sheet.triangles[triangle];
            let still_uses_edge = corners.contains(&a) && corners.contains(&b);
            if !still_uses_edge {
                continue;
            }

            let half_without = |end: u32| corners.map(|corner| if corner == end { middle } else { corner });
            let new_triangle = self.sheet.triangles.len();
            self.sheet.triangles[triangle] = half_without(a);
            self.sheet.triangles.push(half_without(b));
            self.queue_edges_of(triangle);
            self.queue_edges_of(new_triangle);
        }
    }
}
