//! Finds each render vertex's own layer of the simulated mesh, by connectivity as well as distance.
//!
//! Each connected piece of the render mesh votes for a simulated piece. Within a piece, which may
//! wrap over itself, the choice then spreads from the largest patch that agrees with itself.

use std::collections::VecDeque;

use glam::Vec3;
use rayon::prelude::*;

use super::sim_mesh::SimMesh;
use crate::geometry::nearest::TriangleIndex;
use crate::geometry::topology::{Groups, Lists, edges_of, pieces};

/// How many of a render piece's vertices vote.
const VOTERS: usize = 96;

/// A simulated triangle, and a vertex's distance from it.
type Place = (usize, f32);

/// The triangle to start binding from, for each welded render vertex.
pub(crate) fn home_triangles(sim: &SimMesh, positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<usize> {
    let whole = TriangleIndex::new(sim.positions, sim.triangles, sim.usable.iter().copied());
    // Neighbours in the list are usually neighbours in space, so the last answer narrows the search.
    let nearest_in_run = |run: &[Vec3]| {
        let mut last = sim.usable[0];
        let nearest = run.iter().map(|&point| {
            let known = (last, sim.distance(point, last));
            let place = whole.nearest(point, known.1).unwrap_or(known);
            last = place.0;
            place
        });
        nearest.collect::<Vec<Place>>()
    };
    let mut places: Vec<Place> = positions.par_chunks(2048).flat_map_iter(nearest_in_run).collect();
    vote(sim, positions, triangles, &mut places);
    spread(sim, positions, triangles, &mut places);
    places.into_iter().map(|(triangle, _)| triangle).collect()
}

/// Whether the point lies beside the triangle, past the edge of the cloth, and not over it.
fn is_beside(sim: &SimMesh, point: Vec3, (triangle, distance): Place) -> bool {
    let [a, b, c] = sim.corners(triangle);
    let height = (point - a).dot((b - a).cross(c - a).normalize());
    distance * distance - height * height > (0.25 * sim.mean_edge).max(height.abs()).powi(2)
}

fn vote(sim: &SimMesh, positions: &[Vec3], triangles: &[[u32; 3]], places: &mut [Place]) {
    let (piece_of_vertex, piece_count) = pieces(sim.positions.len(), sim.triangles);
    if piece_count == 1 {
        return;
    }
    let piece_of = |triangle: usize| piece_of_vertex[sim.triangles[triangle][0] as usize] as usize;
    let members =
        Lists::gather(piece_count, sim.usable.iter().map(|&triangle| (piece_of(triangle) as u32, triangle as u32)));
    let indices: Vec<TriangleIndex> = members
        .iter()
        .map(|own| TriangleIndex::new(sim.positions, sim.triangles, own.iter().map(|&t| t as usize)))
        .collect();
    let (render_piece_of, render_piece_count) = pieces(positions.len(), triangles);
    let render_pieces = Lists::by_label(render_piece_count, &render_piece_of);

    let winner = |vertices: &[u32]| {
        let mut random = fastrand::Rng::with_seed(1);
        let voters: Vec<usize> =
            (0..VOTERS.min(vertices.len())).map(|_| vertices[random.usize(..vertices.len())] as usize).collect();
        let mut standing: Vec<usize> = voters.iter().map(|&voter| piece_of(places[voter].0)).collect();
        standing.sort_unstable();
        standing.dedup();
        let misfit = |piece: usize| {
            voters
                .iter()
                .map(|&voter| {
                    indices[piece].nearest(positions[voter], f32::MAX).map_or(f32::MAX, |place| place.1.powi(2))
                })
                .sum::<f32>()
        };
        standing
            .into_iter()
            .map(|piece| (piece, misfit(piece)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |(piece, _)| piece)
    };
    let winners: Vec<usize> = render_pieces.iter().map(winner).collect();
    places.par_iter_mut().zip(positions).zip(&render_piece_of).for_each(|((place, &point), &render_piece)| {
        let winner = winners[render_piece as usize];
        if piece_of(place.0) != winner {
            // One render piece may cover several simulated panels; past its winner's edge it keeps the nearest.
            let own = indices[winner].nearest(point, f32::MAX).filter(|&own| {
                !is_beside(sim, point, own) || (winners.contains(&piece_of(place.0)) && own.1 < place.1 + sim.mean_edge)
            });
            *place = own.unwrap_or(*place);
        }
    });
}

fn spread(sim: &SimMesh, positions: &[Vec3], triangles: &[[u32; 3]], places: &mut [Place]) {
    let edges = || triangles.iter().flat_map(|&triangle| edges_of(triangle));
    let agree = |places: &[Place], a: u32, b: u32| sim.touch(places[a as usize].0, places[b as usize].0);
    if edges().all(|[a, b]| agree(places, a, b)) {
        return;
    }
    let mut groups = Groups::new(positions.len());
    edges().filter(|&[a, b]| agree(places, a, b)).for_each(|[a, b]| groups.join(a, b));
    let (patch_of, patch_count) = groups.labels();
    let patches = Lists::by_label(patch_count, &patch_of);
    let mut largest_first: Vec<&[u32]> = patches.iter().collect();
    largest_first.sort_by_key(|patch| std::cmp::Reverse(patch.len()));

    let neighbours = Lists::gather(positions.len(), edges().flat_map(|[a, b]| [(a, b), (b, a)]));
    let mut settled = vec![false; positions.len()];
    for patch in largest_first {
        let mut frontier: VecDeque<u32> =
            patch.iter().copied().filter(|&vertex| !std::mem::replace(&mut settled[vertex as usize], true)).collect();
        while let Some(vertex) = frontier.pop_front() {
            for &next in neighbours.get(vertex as usize) {
                if std::mem::replace(&mut settled[next as usize], true) {
                    continue;
                }
                if !agree(places, vertex, next) {
                    let (point, nearest) = (positions[next as usize], places[next as usize]);
                    let walked = sim.walk(point, places[vertex as usize].0);
                    if walked.1 < nearest.1 + 0.75 * sim.mean_edge && !is_beside(sim, point, walked) {
                        places[next as usize] = walked;
                    }
                }
                frontier.push_back(next);
            }
        }
    }
}
