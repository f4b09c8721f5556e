//! Feet that their names do not give away: limb ends that stand on the ground in left and right pairs.
//!
//! - `named` is the feet that were already found by name.
//! - A root is the top node of a possible foot: its ankle.
//! - A footprint is the diagonal of a subtree's box, seen from above.
//! - Twins are the left and right feet of a pair.
//!
//! The heights in the constants are fractions of the character's height.

use std::ops::Range;

use glam::Vec3;

use super::body::{Body, HIGHEST_ANKLE, MIDLINE_MARGIN};
use crate::rig::names::is_called_accessory;

/// Vertices this low stand on the floor.
const STANDING: f32 = 0.035;
/// The bones between a toe and its ankle may be arched a little higher.
const NEARLY_STANDING: f32 = 1.5 * STANDING;
/// A foot lifted in mid-stride is lower than this.
const HIGHEST_LIFTED_FOOT: f32 = 0.35;
/// A foot is shorter than this.
const TALLEST_FOOT: f32 = 0.3;
/// A foot that is a rigid mesh, such as a boot, is shorter than this.
const TALLEST_RIGID_FOOT: f32 = 0.35;
/// A leg is shorter than this.
const TALLEST_LEG: f32 = 0.7;

/// A bone that drops by over this fraction of the hip's height, and steeply, is a shin.
const SHORTEST_SHIN: f32 = 0.22;

/// A quadruped's other pair stands over this many footprints ahead or behind.
const LEAST_PAIR_DISTANCE: f32 = 1.2;
/// A knee is less than this many footprints ahead of its ankle, or behind it.
const MOST_KNEE_DISTANCE: f32 = 0.75;
/// The other pair's footprints are between these multiples of the first pair's.
const PAIR_FOOTPRINT_RATIO: Range<f32> = 0.4..2.5;

/// The fraction by which the vertex counts of a left and a right foot may differ, when both stand.
const STANDING_TWIN_SLACK: f32 = 0.5;
/// The fraction by which they may differ when one foot is lifted. It is tighter, since likeness is then the only sign.
const LIFTED_TWIN_SLACK: f32 = 0.1;
/// One twin is at least this fraction as far from the midline as the other.
const LEAST_TWIN_SYMMETRY: f32 = 0.25;

/// The roots of the feet that `named` lacks. With two or more named feet, only another pair is looked for, such
/// as a quadruped's front feet.
pub(super) fn standing_feet(body: &Body, named: &[usize]) -> Vec<usize> {
    let floor_y = floor_y(body, named);
    let roots = standing_roots(body, floor_y);

    let mut candidates = distinct_limb_ends(body, &roots, named);
    if named.len() >= 2 {
        let forward = body.facing(named);
        candidates.retain(|&root| named.iter().all(|&foot| is_of_another_pair(body, root, foot, forward)));
        candidates.retain(|&root| !is_on_a_named_leg(body, root, named, forward));
    }

    let mut feet = Vec::new();
    for &root in &candidates {
        let mut others = candidates.iter().chain(named).filter(|&&other| other != root);
        let has_a_standing_twin = others.any(|&other| are_twins(body, root, other, STANDING_TWIN_SLACK));
        if has_a_standing_twin {
            feet.push(root);
        } else if named.is_empty()
            && let Some(twin) = lifted_twin(body, root, &candidates, &feet)
        {
            feet.push(root);
            feet.push(twin);
        }
    }
    feet
}

/// The world height of the floor. A staff, a tail or scenery may reach below the feet, so the floor is at the
/// lowest named foot. With no named feet it is at the lowest node that is not an accessory or under the
/// character.
fn floor_y(body: &Body, named: &[usize]) -> f32 {
    let mut floor_y = f32::INFINITY;
    if named.is_empty() {
        for node in body.nodes() {
            let lowest_y = body.own_bounds[node].min.y;
            if lowest_y >= body.character_bounds.min.y && !is_called_accessory(body.name(node)) {
                floor_y = floor_y.min(lowest_y);
            }
        }
    } else {
        for &foot in named {
            floor_y = floor_y.min(body.lowest_y(foot));
        }
    }
    floor_y
}

/// The ankle above each node that stands on the floor, each once and the lowest first.
fn standing_roots(body: &Body, floor_y: f32) -> Vec<usize> {
    let mut roots = Vec::new();
    for node in body.nodes() {
        let clearance = body.fraction_of_height(body.own_bounds[node].min.y - floor_y);
        if clearance < STANDING && !is_called_accessory(body.name(node)) {
            roots.push(climb_to_ankle(body, node, floor_y));
        }
    }
    roots.sort_by(|&a, &b| body.lowest_y(a).total_cmp(&body.lowest_y(b)).then(a.cmp(&b)));
    roots.dedup();
    roots
}

/// The roots that end a limb, leaving out any that overlaps an earlier root or a named foot, in the tree or on
/// the floor.
fn distinct_limb_ends(body: &Body, roots: &[usize], named: &[usize]) -> Vec<usize> {
    let mut ends: Vec<usize> = Vec::new();
    for &root in roots {
        let is_in_a_leg = body.relative_height(root) < TALLEST_LEG;
        // A shin that reaches the ground is not a second foot.
        let holds_another = roots.iter().any(|&other| other != root && body.skeleton.contains(root, other));
        if !is_in_a_leg || holds_another {
            continue;
        }

        let mut earlier = ends.iter().chain(named);
        if !earlier.any(|&other| one_holds_the_other(body, root, other) || body.stand_on_one_spot(root, other)) {
            ends.push(root);
        }
    }
    ends
}

fn one_holds_the_other(body: &Body, first: usize, second: usize) -> bool {
    body.skeleton.contains(first, second) || body.skeleton.contains(second, first)
}

/// Whether `root` is about the size of `foot`, and well ahead of it or behind it.
fn is_of_another_pair(body: &Body, root: usize, foot: usize, forward: Vec3) -> bool {
    let distance = (body.centre(root) - body.centre(foot)).dot(forward).abs();
    let footprint_ratio = body.footprint(root) / body.footprint(foot);
    distance > LEAST_PAIR_DISTANCE * body.footprint(foot) && PAIR_FOOTPRINT_RATIO.contains(&footprint_ratio)
}

/// Whether `root` hangs from a leg that ends in a named foot, or has its origin over such a foot. A knee that carries a
/// robe does, though the robe may reach the floor well away from the foot.
fn is_on_a_named_leg(body: &Body, root: usize, named: &[usize], forward: Vec3) -> bool {
    let named_count_under = |node: usize| named.iter().filter(|&&foot| body.skeleton.contains(node, foot)).count();
    let mut counts_up_the_tree = body.skeleton.lineage(root).map(named_count_under);
    let shares_a_leg = counts_up_the_tree.find(|&count| count > 0) == Some(1);

    let is_over = |&foot: &usize| {
        (body.position(root) - body.position(foot)).dot(forward).abs() < MOST_KNEE_DISTANCE * body.footprint(foot)
    };
    shares_a_leg || named.iter().any(is_over)
}

/// A twin of `root` that is off the ground, as in a mid-stride rest pose. It must not hold, or be under, any of
/// `candidates` and `feet`.
fn lifted_twin(body: &Body, root: usize, candidates: &[usize], feet: &[usize]) -> Option<usize> {
    let node_count = body.skeleton.subtree(root).len();
    body.nodes().find(|&other| {
        body.skeleton.subtree(other).len() == node_count
            && are_twins(body, root, other, LIFTED_TWIN_SLACK)
            && body.relative_altitude(other) < HIGHEST_LIFTED_FOOT
            && !feet.iter().chain(candidates).any(|&taken| one_holds_the_other(body, taken, other))
    })
}

/// Climbs from a node that stands on the floor, such as a toe, and returns the root of its foot.
fn climb_to_ankle(body: &Body, start: usize, floor_y: f32) -> usize {
    let leg = body.skeleton.lineage(start).take_while(|&node| body.relative_height(node) < TALLEST_LEG);
    let hip_height = leg.map(|node| body.position(node).y - floor_y).fold(0.0, f32::max);

    let mut root = start;
    while let Some(parent) = body.skeleton.parent(root) {
        let is_foot_bone = is_low(body, parent, root, floor_y)
            && !is_shin(body, parent, root, hip_height)
            && body.relative_height(parent) < TALLEST_FOOT;
        if !is_foot_bone && !only_holds_mesh(body, parent, root) {
            break;
        }
        root = parent;
    }
    root
}

/// Whether `parent` is no higher than an ankle, and has vertices of its own near the floor.
fn is_low(body: &Body, parent: usize, child: usize, floor_y: f32) -> bool {
    // `carried_bounds` includes a child that is a rigid mesh, whose low vertices would make any parent seem low.
    let bounds = if body.is_bone(child) { body.carried_bounds[parent] } else { body.own_bounds[parent] };
    let origin_height = body.fraction_of_height(body.position(parent).y - floor_y);
    let vertex_height = body.fraction_of_height(bounds.min.y - floor_y);
    origin_height < HIGHEST_ANKLE && vertex_height < NEARLY_STANDING
}

/// Whether the bone from `parent` to `child` is long, and drops over twice as far as it runs level.
fn is_shin(body: &Body, parent: usize, child: usize, hip_height: f32) -> bool {
    let bone = body.position(child) - body.position(parent);
    let drop = -bone.y;
    let level_run = bone.with_y(0.0).length();
    drop > SHORTEST_SHIN * hip_height && drop > 2.0 * level_run
}

/// Whether `child` is a rigid mesh, and `parent` holds little else.
fn only_holds_mesh(body: &Body, parent: usize, child: usize) -> bool {
    /// The parent's footprint is under this multiple of the mesh's.
    const MOST_FOOTPRINT_RATIO: f32 = 1.5;

    !body.is_bone(child)
        && body.relative_height(parent) < TALLEST_RIGID_FOOT
        && body.footprint(parent) < MOST_FOOTPRINT_RATIO * body.footprint(child)
}

/// Whether two subtrees are a left and right pair: at the same depth in the tree, alike in vertex count to within
/// the fraction `slack`, and on opposite sides of the node that they both hang from.
fn are_twins(body: &Body, first: usize, second: usize, slack: f32) -> bool {
    let skeleton = body.skeleton;
    let first_count = body.subtree_vertex_count[first] as f32;
    let second_count = body.subtree_vertex_count[second] as f32;
    let counts_differ = first_count.min(second_count) < (1.0 - slack) * first_count.max(second_count);
    if counts_differ || skeleton.depth(first) != skeleton.depth(second) {
        return false;
    }

    let fork = skeleton.lineage(first).find(|&ancestor| skeleton.contains(ancestor, second));
    let midline = body.midline_at(fork);
    let first_offset = body.centre(first) - midline;
    let second_offset = body.centre(second) - midline;

    // The facing is not known yet, so either level axis may run from side to side.
    are_mirrored(body, first_offset.x, second_offset.x) || are_mirrored(body, first_offset.z, second_offset.z)
}

/// Whether two signed distances from the midline are on opposite sides, and of a like size.
fn are_mirrored(body: &Body, first_distance: f32, second_distance: f32) -> bool {
    let first = body.fraction_of_height(first_distance);
    let second = body.fraction_of_height(second_distance);
    let nearer = first.abs().min(second.abs());
    let farther = first.abs().max(second.abs());
    first * second < 0.0 && nearer > MIDLINE_MARGIN.max(LEAST_TWIN_SYMMETRY * farther)
}
