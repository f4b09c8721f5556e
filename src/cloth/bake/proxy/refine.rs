//! Improves a proxy that has its size. Collapsing is greedy, and leaves edges and vertices where they happened to be.
//!
//! A **flip** turns the edge between two faces into their other diagonal. A **move** puts a vertex on another point
//! nearby. A **split** makes a new vertex of a point that fits badly.

use rayon::prelude::*;

use super::fit::{Edit, Fit};
use super::shape::{Price, penalty_rise};
use super::{ProxyTask, collapse};
use crate::cloth::bake::bind::by_motion::trial_errors;
use crate::cloth::bake::sheet::single_sided;
use crate::geometry::part_way_up;
use crate::geometry::topology::edges_of;
use crate::{Progress, Result};

/// How many times vertices are traded.
const ROUND_COUNT: usize = 5;
/// The share of the vertices that one round adds, and then takes out elsewhere.
const TRADED_SHARE: f32 = 0.05;
/// How many places a vertex tries in one sweep of moves.
const MOVES_TRIED: usize = 6;

/// Refines in rounds, and binds to the proxy on trial after each. Returns the one that carried the points best, as
/// triangles over no more than `vertex_count` render vertices.
pub(super) fn at_count(
    fit: &mut Fit,
    task: &ProxyTask,
    vertex_count: usize,
    progress: &Progress,
) -> Result<Vec<[u32; 3]>> {
    let mut random = fastrand::Rng::with_seed(1);
    let traded_count = (TRADED_SHARE * vertex_count as f32).ceil() as usize;

    fit.share_out_points();
    let mut best = Vec::new();
    let mut least_misfit = f32::INFINITY;
    for round in 0..=ROUND_COUNT {
        progress.report(round, ROUND_COUNT + 2)?;
        if round > 0 {
            split_worst_faces(fit, vertex_count + traded_count);
            settle(fit, &mut random);
            collapse::to_count(fit, vertex_count, progress)?;
        }
        settle(fit, &mut random);
        settle(fit, &mut random);

        let triangles = single_sided(fit.render_triangles());
        let vertices: Vec<u32> = fit.points.iter().map(|point| point.render_vertex).collect();
        let true_misfit = fit.learn_from(&trial_errors(task.at_rest, task.render, &triangles, &vertices)?);
        if best.is_empty() || true_misfit < least_misfit {
            least_misfit = true_misfit;
            best = triangles;
        }
    }
    Ok(best)
}

fn settle(fit: &mut Fit, random: &mut fastrand::Rng) {
    move_vertices(fit, random.u64(..));
    flip_edges(fit);
}

/// The misfit that a penalty of 1 is worth: that of a face on the worse side of usual. The mean would be ruled by the
/// worst face, and let penalties outweigh everything else.
fn usual_misfit(fit: &Fit) -> f32 {
    let misfits = fit.faces().map(|face| fit.face(face).misfit).collect();
    part_way_up(misfits, 0.75).unwrap_or(0.0) / 2.0
}

/// What the edit would add to the misfit and the penalties together, if that is less than `to_beat`.
fn total_under(fit: &Fit, edit: &Edit, usual_misfit: f32, to_beat: f32) -> Option<f32> {
    // The penalties are quick to find, and often outweigh all the misfit that the edit could save.
    let penalty_rise = penalty_rise(fit, edit);
    let most_saved = fit.misfit_of(&edit.removed);
    if usual_misfit * penalty_rise - most_saved >= to_beat {
        return None;
    }

    let total =
        Price { misfit_rise: fit.misfit_rise(edit)?, penalty_rise, local_misfit: most_saved }.total(usual_misfit);
    (total < to_beat).then_some(total)
}

/// Makes each flip that lowers the misfit and the penalties together.
pub(super) fn flip_edges(fit: &mut Fit) {
    let usual_misfit = usual_misfit(fit);
    let gainful_flip =
        |fit: &Fit, edge: [u32; 2]| flip(fit, edge).filter(|edit| total_under(fit, edit, usual_misfit, 0.0).is_some());

    let edges: Vec<[u32; 2]> =
        fit.faces().flat_map(|face| edges_of(fit.face(face).corners)).filter(|[a, b]| a < b).collect();
    let promising: Vec<[u32; 2]> = edges.into_par_iter().filter(|&edge| gainful_flip(fit, edge).is_some()).collect();
    for edge in promising {
        if let Some(edit) = gainful_flip(fit, edge) {
            fit.apply(&edit);
        }
    }
}

/// `None` unless the edge has two faces, and their other diagonal is not an edge already.
fn flip(fit: &Fit, [a, b]: [u32; 2]) -> Option<Edit> {
    let removed: Vec<u32> = fit.faces_between(a, b).collect();
    let [first, second] = removed[..] else { return None };
    let opposite = |face: u32| fit.face(face).corners.into_iter().find(|&corner| corner != a && corner != b);
    let first_opposite = opposite(first)?;
    let second_opposite = opposite(second)?;
    if first_opposite == second_opposite || fit.faces_between(first_opposite, second_opposite).next().is_some() {
        return None;
    }

    let added = vec![replaced(fit, first, a, second_opposite), replaced(fit, first, b, second_opposite)];
    Some(Edit { removed, added })
}

/// A face's corners, with one of them replaced.
fn replaced(fit: &Fit, face: u32, old: u32, new: u32) -> [u32; 3] {
    fit.face(face).corners.map(|corner| if corner == old { new } else { corner })
}

#[derive(Clone, Copy)]
struct Move {
    vertex: u32,
    to: u32,
}

/// Moves each vertex to the best of a few points near it, if that is better than where it is.
fn move_vertices(fit: &mut Fit, seed: u64) {
    let usual_misfit = usual_misfit(fit);
    let best_move = |&vertex: &u32| {
        let mut best = None;
        let mut best_total = 0.0;
        for to in places_to_try(fit, vertex, seed) {
            let step = Move { vertex, to };
            if let Some(total) = total_under(fit, &move_edit(fit, step), usual_misfit, best_total) {
                best = Some(step);
                best_total = total;
            }
        }
        best
    };

    let promising: Vec<Move> = fit.vertices().par_iter().filter_map(best_move).collect();
    for step in promising {
        let edit = move_edit(fit, step);
        if !fit.is_vertex(step.to) && total_under(fit, &edit, usual_misfit, 0.0).is_some() {
            fit.apply(&edit);
        }
    }
}

/// A random few of the points that lie on a vertex's faces, from among the nearer ones.
fn places_to_try(fit: &Fit, vertex: u32, seed: u64) -> Vec<u32> {
    let own = fit.point(vertex);
    let mut places: Vec<u32> = fit.faces_at(vertex).iter().flat_map(|&face| &fit.face(face).points).copied().collect();
    places.retain(|&point| can_become_vertex(fit, point) && (fit.point(point).is_pin || !own.is_pin));

    let distance = |point: u32| fit.point(point).rest.distance_squared(own.rest);
    places.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    places.truncate((places.len() / 3).max(MOVES_TRIED));

    fastrand::Rng::with_seed(seed ^ u64::from(vertex)).shuffle(&mut places);
    places.truncate(MOVES_TRIED);
    places
}

fn can_become_vertex(fit: &Fit, point: u32) -> bool {
    fit.point(point).is_on_sheet && !fit.is_vertex(point)
}

fn move_edit(fit: &Fit, Move { vertex, to }: Move) -> Edit {
    let removed = fit.faces_at(vertex).to_vec();
    let added = removed.iter().map(|&face| replaced(fit, face, vertex, to)).collect();
    Edit { removed, added }
}

/// Splits an edge of each of the worst faces, until the proxy has `vertex_count` vertices.
fn split_worst_faces(fit: &mut Fit, vertex_count: usize) {
    let usual_misfit = usual_misfit(fit);
    let mut worst_first: Vec<u32> = fit.faces().collect();
    worst_first.sort_by(|&a, &b| fit.face(b).misfit.total_cmp(&fit.face(a).misfit));
    let worst_first: Vec<[u32; 3]> = worst_first.into_iter().map(|face| fit.face(face).corners).collect();

    for corners in worst_first {
        if fit.vertex_count() >= vertex_count {
            break;
        }

        let mut best = None;
        let mut best_total = 0.0;
        for edit in edges_of(corners).into_iter().flat_map(|edge| splits(fit, edge)) {
            if let Some(total) = total_under(fit, &edit, usual_misfit, best_total) {
                best = Some(edit);
                best_total = total;
            }
        }
        if let Some(edit) = best {
            fit.apply(&edit);
        }
    }
}

/// The ways to split an edge: at each of the few points on its faces that are nearest to its middle.
fn splits(fit: &Fit, [a, b]: [u32; 2]) -> Vec<Edit> {
    const POINTS_TRIED: usize = 3;

    let removed: Vec<u32> = fit.faces_between(a, b).collect();
    let mut points: Vec<u32> = removed.iter().flat_map(|&face| &fit.face(face).points).copied().collect();
    points.retain(|&point| can_become_vertex(fit, point));
    let middle = fit.point(a).rest.midpoint(fit.point(b).rest);
    let distance = |point: u32| fit.point(point).rest.distance_squared(middle);
    points.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    points.truncate(POINTS_TRIED);

    let split_at = |point: u32| {
        let halves = |&face: &u32| [replaced(fit, face, a, point), replaced(fit, face, b, point)];
        Edit { removed: removed.clone(), added: removed.iter().flat_map(halves).collect() }
    };
    points.into_iter().map(split_at).collect()
}
