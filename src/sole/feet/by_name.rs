//! Finds the nodes that are named as feet, and whose vertices bear that out.
//!
//! `named` is always the nodes that pass [`could_be_a_foot`]. A hock is the high ankle of an animal's hind leg, a
//! control is a node that an animator moves, and a helper is a twist or corrective bone.

use std::cmp::Reverse;

use super::body::{Body, HIGHEST_ANKLE};
use crate::rig::names::{NamedSide, is_called_ankle, is_called_control, is_called_foot, side_in_name};

/// A foot is shorter than this fraction of the character's height.
const TALLEST_FOOT: f32 = 0.5;

/// A foot reaches lower than this fraction of the character's height.
const HIGHEST_FOOT: f32 = 0.35;

/// A foot, a toe and a tip: a subtree this small ends a limb.
const MOST_NODES_IN_LIMB_END: usize = 3;

/// A sibling of a foot is its helper if it is nearer than this fraction of the foot's diagonal, seen from above.
const HELPER_DISTANCE: f32 = 0.3;

/// The root of each foot that can be told by its name.
pub(super) fn named_feet(body: &Body) -> Vec<usize> {
    let nodes = body.skeleton.parents_first().iter().copied();
    let named: Vec<usize> = nodes.filter(|&node| could_be_a_foot(body, node)).collect();

    let mut eligible = named.clone();
    eligible.retain(|&node| !holds_both_sides(body, node, &named) && !is_hock(body, node, &named));

    let mut roots = Vec::new();
    for &node in &eligible {
        let is_topmost = !eligible.iter().any(|&other| is_under(body, node, other));
        if is_topmost {
            roots.push(skip_control(body, node, &named));
        }
    }
    without_helpers(body, roots)
}

/// Whether a node is called a foot or an ankle, and is shaped or placed like one.
fn could_be_a_foot(body: &Body, node: usize) -> bool {
    // A node with no vertices under it is an IK target or a control, whatever it is called.
    if body.subtree_vertex_count[node] == 0 {
        return false;
    }
    let name = body.name(node);
    if !is_called_foot(name) && !is_called_ankle(name) {
        return false;
    }

    let is_small_and_low = body.relative_height(node) < TALLEST_FOOT && body.relative_altitude(node) < HIGHEST_FOOT;
    let has_few_nodes = body.skeleton.subtree(node).len() <= MOST_NODES_IN_LIMB_END;
    let is_limb_end = body.is_bone(node) && (side_in_name(name).is_some() || has_few_nodes);
    is_small_and_low || is_limb_end
}

fn is_under(body: &Body, node: usize, ancestor: usize) -> bool {
    node != ancestor && body.skeleton.contains(ancestor, node)
}

/// Those of `named` that lie under `root`.
fn named_under(body: &Body, root: usize, named: &[usize]) -> Vec<usize> {
    named.iter().copied().filter(|&node| is_under(body, node, root)).collect()
}

/// Whether a node, such as one called "Feet", only groups a left foot and a right one.
fn holds_both_sides(body: &Body, node: usize, named: &[usize]) -> bool {
    let below = named_under(body, node, named);
    let sides: Vec<NamedSide> = below.into_iter().filter_map(|node| side_in_name(body.name(node))).collect();
    sides.contains(&NamedSide::Left) && sides.contains(&NamedSide::Right)
}

/// Whether a node is an "ankle" far above a "foot", as in an animal's hind leg.
fn is_hock(body: &Body, node: usize, named: &[usize]) -> bool {
    let height_over_lowest_vertex = body.fraction_of_height(body.position(node).y - body.lowest_y(node));
    let has_a_foot_below = named_under(body, node, named).into_iter().any(|node| is_called_foot(body.name(node)));
    !is_called_foot(body.name(node)) && height_over_lowest_vertex > HIGHEST_ANKLE && has_a_foot_below
}

/// If `node` is a control with no vertices of its own, the named bone under it that has all its vertices.
/// Otherwise `node` itself.
fn skip_control(body: &Body, node: usize, named: &[usize]) -> usize {
    if !is_called_control(body.name(node)) {
        return node;
    }
    for below in named_under(body, node, named) {
        let has_all_the_vertices = body.subtree_vertex_count[below] == body.subtree_vertex_count[node];
        if body.is_bone(below) && has_all_the_vertices && !body.own_bounds[below].is_empty() {
            return below;
        }
    }
    node
}

/// Drops the roots that are helpers of another root. Of roots that are helpers of each other, a node called a
/// foot is kept before an ankle, and then the node with most vertices.
fn without_helpers(body: &Body, mut roots: Vec<usize>) -> Vec<usize> {
    roots.sort_by_key(|&node| Reverse((is_called_foot(body.name(node)), body.subtree_vertex_count[node])));

    let mut feet = Vec::new();
    for node in roots {
        if !feet.iter().any(|&foot| is_helper_of(body, node, foot)) {
            feet.push(node);
        }
    }
    feet
}

/// Whether `node` stands on the same spot as `foot`, or is a nearby sibling whose name gives the same side.
fn is_helper_of(body: &Body, node: usize, foot: usize) -> bool {
    if body.stand_on_one_spot(foot, node) {
        return true;
    }
    let is_sibling = body.skeleton.parent(node) == body.skeleton.parent(foot);
    let is_on_the_same_side = side_in_name(body.name(node)) == side_in_name(body.name(foot));
    let is_near = body.position(node).distance(body.position(foot)) < HELPER_DISTANCE * body.footprint(foot);
    is_sibling && is_on_the_same_side && is_near
}
