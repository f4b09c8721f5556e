//! Takes vertices out of a proxy, the cheapest first.
//!
//! A **collapse** moves a vertex onto a neighbour. They are made in **passes**: all are priced in parallel, and the
//! cheapest are then made in order, each priced again since those before it may have changed its faces.

use glam::Vec3;
use rayon::prelude::*;

use super::fit::{Edit, Fit};
use super::refine;
use super::shape::{Price, TANGLE_PENALTY};
use crate::geometry::part_way_up;
use crate::{Progress, Result};

/// A pass takes out no more than this share of the vertices.
const SHARE_PER_PASS: f32 = 0.15;
/// From this many times the wanted size down, edges are flipped after each pass.
const FLIPPING_MULTIPLE: usize = 4;

/// The points are shared out afresh each time that the vertices have fallen to this share.
const SHARE_BETWEEN_SHARINGS: f32 = 0.6;

#[derive(Clone, Copy)]
struct Collapse {
    from: u32,
    onto: u32,
    price: Price,
}

/// Collapses until the proxy has no more than `vertex_count` vertices, or is a single triangle.
pub(super) fn to_count(fit: &mut Fit, vertex_count: usize, progress: &Progress) -> Result<()> {
    let mut count_at_sharing = fit.vertex_count();
    while fit.vertex_count() > vertex_count {
        progress.check()?;
        let count_before = fit.vertex_count();
        let most_removed = (SHARE_PER_PASS * count_before as f32).ceil() as usize;
        run_pass(fit, vertex_count.max(count_before - most_removed));

        if fit.vertex_count() == count_before {
            break;
        }
        if fit.vertex_count() < FLIPPING_MULTIPLE * vertex_count {
            refine::flip_edges(fit);
        }
        if (fit.vertex_count() as f32) < SHARE_BETWEEN_SHARINGS * count_at_sharing as f32 {
            fit.share_out_points();
            count_at_sharing = fit.vertex_count();
        }
    }
    Ok(())
}

/// Makes the cheapest collapses, and stops at `least_count` vertices.
fn run_pass(fit: &mut Fit, least_count: usize) {
    /// Collapses spoil their neighbours', so this many are tried for each that is wanted.
    const TRIED_PER_WANTED: usize = 2;

    let usual_area = fit.area_of(fit.faces()) / fit.vertex_count() as f32;
    let by_vertex: Vec<Vec<Collapse>> =
        fit.vertices().par_iter().map(|&vertex| collapses_of(fit, vertex, usual_area)).collect();
    let tried_count = TRIED_PER_WANTED * (fit.vertex_count() - least_count);
    let usual_misfit = usual_misfit(&by_vertex);
    let total = |collapse: &Collapse| collapse.price.total(usual_misfit);
    let cheapest_first = |a: &Collapse, b: &Collapse| total(a).total_cmp(&total(b));

    let mut cheapest: Vec<Collapse> =
        by_vertex.into_iter().filter_map(|collapses| collapses.into_iter().min_by(cheapest_first)).collect();
    cheapest.sort_by(cheapest_first);
    cheapest.truncate(tried_count);
    let Some(dearest_total) = cheapest.last().map(total) else { return };

    for Collapse { from, onto, .. } in cheapest {
        if fit.vertex_count() <= least_count {
            break;
        }
        if let Some((edit, price)) = priced_edit(fit, from, onto, usual_area)
            && price.total(usual_misfit) <= dearest_total
        {
            fit.apply(&edit);
        }
    }
}

/// The misfit that a collapse adds, among the cheaper ones.
fn usual_misfit(by_vertex: &[Vec<Collapse>]) -> f32 {
    /// On a flat sheet most collapses add nothing, and the penalties must still count.
    const LEAST: f32 = 1e-12;

    let least_rise = |collapses: &Vec<Collapse>| collapses.iter().map(|one| one.price.misfit_rise).reduce(f32::min);
    part_way_up(by_vertex.iter().filter_map(least_rise).collect(), 0.1).map_or(LEAST, |rise| rise.max(LEAST))
}

fn collapses_of(fit: &Fit, from: u32, usual_area: f32) -> Vec<Collapse> {
    let mut collapses = Vec::new();
    for onto in fit.neighbours(from) {
        if let Some((_, price)) = priced_edit(fit, from, onto, usual_area) {
            collapses.push(Collapse { from, onto, price });
        }
    }
    collapses
}

/// The edit that collapses one vertex onto another. `usual_area` is the mean area for a vertex. `None` if they share no
/// edge, or no face would be left.
fn priced_edit(fit: &Fit, from: u32, onto: u32, usual_area: f32) -> Option<(Edit, Price)> {
    let shared_face_count = fit.faces_between(from, onto).count();
    if shared_face_count == 0 {
        return None;
    }

    let mut edit = Edit { removed: fit.faces_at(from).to_vec(), added: Vec::with_capacity(8) };
    let mut is_tangled = shared_face_count > 1 && is_on_border(fit, from);
    for &face in &edit.removed {
        let corners = fit.face(face).corners;
        if corners.contains(&onto) {
            continue;
        }
        let moved = corners.map(|corner| if corner == from { onto } else { corner });
        if has_face(fit, moved) {
            is_tangled = true;
        } else {
            edit.added.push(moved);
        }
    }
    is_tangled |= crowds_an_edge(fit, from, onto);
    let loses_a_pin = fit.point(from).is_pin && !fit.point(onto).is_pin;

    if edit.added.is_empty() {
        keep_in_edit(fit, &mut edit, heirs(fit, from, onto));
    }

    let mut price = Price::of(fit, &edit)?;
    if is_tangled {
        price.penalty_rise += TANGLE_PENALTY;
    }
    // Teeth, fingers and buckles cannot vanish without some ugly steps, and would hoard vertices.
    let size_share = fit.area_of(edit.removed.iter().copied()) / usual_area;
    if price.penalty_rise > 0.0 && size_share < 1.0 {
        price.penalty_rise *= size_share.powi(4);
    }
    if loses_a_pin {
        price.penalty_rise += TANGLE_PENALTY;
    }
    Some((edit, price))
}

fn is_on_border(fit: &Fit, vertex: u32) -> bool {
    // Round an inner vertex, there are as many neighbours as faces.
    fit.neighbours(vertex).len() > fit.faces_at(vertex).len()
}

/// Whether some face has these corners already, in any order.
fn has_face(fit: &Fit, [a, b, c]: [u32; 3]) -> bool {
    fit.faces_between(a, b).any(|face| fit.face(face).corners.contains(&c))
}

/// Whether the collapse would join two edges into one with more than two faces.
fn crowds_an_edge(fit: &Fit, from: u32, onto: u32) -> bool {
    let lasts = |face: u32| !(fit.face(face).corners.contains(&from) && fit.face(face).corners.contains(&onto));
    let lasting_faces = |a: u32, b: u32| fit.faces_between(a, b).filter(|&face| lasts(face)).count();

    fit.neighbours(from).into_iter().filter(|&other| other != onto).any(|other| {
        let staying = lasting_faces(onto, other);
        staying > 0 && staying + lasting_faces(from, other) > 2
    })
}

/// The faces that take the points when all the faces of `from` vanish: those that are left round `onto`. If there are
/// none, a whole piece may be going, and the nearest faces take them.
fn heirs(fit: &Fit, from: u32, onto: u32) -> Vec<u32> {
    const NEAREST_COUNT: usize = 8;

    let lasts = |face: &u32| !fit.faces_at(from).contains(face);
    let mut heirs: Vec<u32> = fit.faces_at(onto).iter().copied().filter(lasts).collect();
    if !heirs.is_empty() {
        return heirs;
    }

    let distance_squared = |face: u32| {
        let middle = fit.rest_corners(fit.face(face).corners).into_iter().sum::<Vec3>() / 3.0;
        middle.distance_squared(fit.point(from).rest)
    };
    heirs.extend(fit.faces().filter(lasts));
    if heirs.len() > NEAREST_COUNT {
        heirs.select_nth_unstable_by(NEAREST_COUNT, |&a, &b| distance_squared(a).total_cmp(&distance_squared(b)));
        heirs.truncate(NEAREST_COUNT);
    }
    heirs
}

/// Has the edit remove these faces and add them again, so that they can take points.
fn keep_in_edit(fit: &Fit, edit: &mut Edit, faces: Vec<u32>) {
    for face in faces {
        edit.removed.push(face);
        edit.added.push(fit.face(face).corners);
    }
}
