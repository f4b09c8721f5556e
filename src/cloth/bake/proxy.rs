//! Makes a simulated mesh from a render mesh.

use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::sheet::{one_wall, single_sided, without_back_faces};
use crate::geometry::surface::area_normals;
use crate::geometry::topology::{Weld, compact, edges_of, unique_edges};
use crate::{Error, Result};

/// The size of a proxy when none is asked for. A garment with fewer vertices is used as it is.
pub(crate) const DEFAULT_PROXY_VERTICES: usize = 300;

/// Positions and triangles alone.
#[derive(Clone)]
pub(crate) struct Sheet {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Sheet {
    /// Welded, single-sided and one wall thick.
    pub fn of_garment(positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let weld = Weld::new(positions);
        let positions = weld.pick(positions);
        let triangles = one_wall(&positions, single_sided(without_back_faces(&positions, weld.triangles(triangles))));
        Self::of_used(&positions, triangles)
    }

    fn of_used(positions: &[Vec3], mut triangles: Vec<[u32; 3]>) -> Self {
        Self {
            positions: compact(&mut triangles, positions.len())
                .iter()
                .map(|&vertex| positions[vertex as usize])
                .collect(),
            triangles,
        }
    }

    /// Simplified to at most `vertex_count` where the topology allows, or refined up to it.
    pub fn resized(&self, vertex_count: usize) -> Result<Self> {
        if self.triangles.is_empty() {
            return Err(Error::setting(
                "the render mesh has no triangle with an area, so no proxy can be made",
                "Pick another mesh.",
            ));
        }
        if vertex_count >= self.positions.len() {
            Ok(self.clone().refined(vertex_count))
        } else {
            self.simplified(vertex_count)
        }
    }

    /// Flattens folds that are finer than a mesh of `vertex_count` can follow, so that the proxy runs
    /// through the middle of pleats and does not zigzag across them. Vertices move along their normals only.
    fn ironed(&self, vertex_count: usize) -> Vec<Vec3> {
        let edges = unique_edges(&self.triangles);
        let mut positions = self.positions.clone();
        for _ in 0..(self.positions.len() / vertex_count).clamp(1, 50) - 1 {
            let normals = area_normals(&positions, &self.triangles);
            let mut pulls = vec![(Vec3::ZERO, 0.0_f32); positions.len()];
            for [a, b] in
                edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).map(|edge| edge.map(|vertex| vertex as usize))
            {
                let (toward, weight) =
                    (positions[b] - positions[a], positions[a].distance(positions[b]).max(f32::MIN_POSITIVE).recip());
                pulls[a] = (pulls[a].0 + toward * weight, pulls[a].1 + weight);
            }
            positions.iter_mut().zip(pulls).zip(normals).for_each(|((position, (pull, weight)), normal)| {
                *position += normal * (0.6 * pull.dot(normal) / weight)
            });
        }
        positions
    }

    fn simplified(&self, vertex_count: usize) -> Result<Self> {
        /// Ironing takes a pass for each multiple of the wanted size, so a denser mesh is thinned first.
        const MOST_IRONED: usize = 24;
        if self.positions.len() <= MOST_IRONED * vertex_count {
            return self.collapsed(&self.ironed(vertex_count), vertex_count);
        }
        let thinned = self.collapsed(&self.positions, MOST_IRONED * vertex_count)?;
        thinned.collapsed(&thinned.ironed(vertex_count), vertex_count)
    }

    fn collapsed(&self, positions: &[Vec3], vertex_count: usize) -> Result<Self> {
        let coordinates: Vec<[f32; 3]> = positions.iter().map(Vec3::to_array).collect();
        let vertices = meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&coordinates), size_of::<[f32; 3]>(), 0)
            .map_err(|error| {
                Error::setting(format!("the render mesh cannot be simplified ({error})"), "Give a simulated mesh.")
            })?;
        // The simplifier counts triangles, so the count is corrected until the vertices fit.
        let (mut triangle_count, mut best) = (2 * vertex_count, self.clone());
        for _ in 0..8 {
            let indices = meshopt::simplify(
                self.triangles.as_flattened(),
                &vertices,
                3 * triangle_count,
                0.5,
                meshopt::SimplifyOptions::Regularize,
                None,
            );
            let sheet = Self::of_used(positions, single_sided(indices.as_chunks().0.to_vec()));
            let reached = sheet.positions.len();
            best = if sheet.triangles.is_empty() { break } else { sheet };
            if reached <= vertex_count {
                break;
            }
            triangle_count = (triangle_count * vertex_count / reached).clamp(1, triangle_count.max(2) - 1);
        }
        Ok(best)
    }

    /// Splits the longest edge until there are enough vertices.
    fn refined(mut self, vertex_count: usize) -> Self {
        let key = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
        let (mut users, mut longest) = (FxHashMap::<[u32; 2], Vec<usize>>::default(), BinaryHeap::new());
        let mut changed: Vec<usize> = (0..self.triangles.len()).collect();
        while self.positions.len() < vertex_count {
            for (triangle, edge) in changed
                .drain(..)
                .flat_map(|triangle| edges_of(self.triangles[triangle]).map(|edge| (triangle, key(edge))))
            {
                users.entry(edge).or_default().push(triangle);
                longest.push((
                    self.positions[edge[0] as usize].distance(self.positions[edge[1] as usize]).to_bits(),
                    edge,
                ));
            }
            let Some((_, edge)) = longest.pop() else { break };
            let Some(triangles) = users.remove(&edge) else { continue };
            let middle = self.positions.len() as u32;
            self.positions.push(self.positions[edge[0] as usize].midpoint(self.positions[edge[1] as usize]));
            for triangle in triangles {
                let corners = self.triangles[triangle];
                if edge.iter().all(|end| corners.contains(end)) {
                    let [first, second] =
                        edge.map(|end| corners.map(|corner| if corner == end { middle } else { corner }));
                    self.triangles[triangle] = first;
                    changed.extend([triangle, self.triangles.len()]);
                    self.triangles.push(second);
                }
            }
        }
        self
    }
}
