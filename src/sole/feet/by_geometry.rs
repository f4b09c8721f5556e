//! Feet with no telling name: limb ends that stand on the ground in left and right pairs.
//!
//! Every threshold is a share of the character's height.

use glam::Vec3;

use super::body::Body;
use crate::text::words;

/// Flesh this low stands on the ground.
const STANDING: f32 = 0.035;
/// An ankle is no higher than this.
const HIGHEST_ANKLE: f32 = 0.15;

/// Things that reach the ground and are not feet.
const NOT_FEET: [&str; 16] = [
    "skirt", "dress", "cape", "cloak", "coat", "robe", "cloth", "tail", "hair", "wing", "weapon", "sword", "staff",
    "shield", "prop", "wheel",
];

/// The feet that `named` lacks: all of them, or a quadruped's other pair.
pub(super) fn standing_feet(body: &Body, named: &[usize]) -> Vec<usize> {
    let skeleton = &body.rig.skeleton;
    let related = |a: usize, b: usize| skeleton.contains(a, b) || skeleton.contains(b, a);
    let is_accessory = |node: usize| words(body.name(node)).iter().any(|word| NOT_FEET.contains(&word.as_str()));
    // A staff or a tail may hang below the feet.
    let floor_of =
        |nodes: &mut dyn Iterator<Item = usize>| nodes.map(|node| body.own[node].min.y).fold(f32::INFINITY, f32::min);
    let floor = match named {
        [] => floor_of(
            &mut (0..body.own.len()).filter(|&node| !is_accessory(node) && body.own[node].min.y >= body.whole.min.y),
        ),
        _ => floor_of(&mut named.iter().flat_map(|&foot| skeleton.subtree(foot)).copied()),
    };
    let stands = |&node: &usize| body.share(body.own[node].min.y - floor) < STANDING && !is_accessory(node);
    let mut roots: Vec<usize> =
        (0..body.own.len()).filter(stands).map(|node| climb_to_ankle(body, node, floor)).collect();
    roots.sort_by(|&a, &b| body.all[a].min.y.total_cmp(&body.all[b].min.y).then(a.cmp(&b)));
    roots.dedup();

    let mut candidates: Vec<usize> = Vec::new();
    for &root in roots.iter().filter(|&&root| body.share(body.all[root].size().y) < 0.7) {
        // A shin that reaches the ground is not a second foot.
        let holds_another = roots.iter().any(|&other| other != root && skeleton.contains(root, other));
        if !holds_another
            && !candidates.iter().chain(named).any(|&other| related(root, other) || body.share_a_spot(root, other))
        {
            candidates.push(root);
        }
    }
    if named.len() >= 2 {
        let forward = body.facing(named);
        let is_another_leg = |root: usize, foot: usize| {
            let apart = (body.all[root].centre() - body.all[foot].centre()).dot(forward).abs();
            apart > 1.2 * body.footprint(foot) && (0.4..2.5).contains(&(body.footprint(root) / body.footprint(foot)))
        };
        candidates.retain(|&root| named.iter().all(|&foot| is_another_leg(root, foot)));
    }

    let mut feet = Vec::new();
    for &root in &candidates {
        if candidates.iter().chain(named).any(|&other| other != root && are_twins(body, root, other, 0.5)) {
            feet.push(root);
        } else if named.is_empty() {
            // In a mid-stride rest pose the other foot is off the ground.
            let is_lifted_twin = |&other: &usize| {
                let same_bones = skeleton.subtree(other).len() == skeleton.subtree(root).len();
                same_bones
                    && are_twins(body, root, other, 0.1)
                    && body.altitude(body.all[other].min.y) < 0.35
                    && !feet.iter().chain(&candidates).any(|&foot| related(foot, other))
            };
            let twin = (0..body.own.len()).find(is_lifted_twin);
            feet.extend(twin.into_iter().flat_map(|twin| [root, twin]));
        }
    }
    feet
}

/// From a node that stands on the ground, such as a toe, up to the root of its foot.
fn climb_to_ankle(body: &Body, start: usize, floor: f32) -> usize {
    let skeleton = &body.rig.skeleton;
    let above_floor = |y: f32| body.share(y - floor);
    let in_leg = skeleton.lineage(start).take_while(|&node| body.share(body.all[node].size().y) < 0.7);
    let hip_height = in_leg.map(|node| body.rest.position(node).y - floor).fold(0.0, f32::max);
    let mut root = start;
    while let Some(parent) = skeleton.parent(root) {
        let to_child = body.rest.position(root) - body.rest.position(parent);
        let is_shin = -to_child.y > 0.22 * hip_height && -to_child.y > 2.0 * to_child.with_y(0.0).length();
        let flesh = if skeleton.nodes[root].is_bone { body.carried[parent] } else { body.own[parent] };
        let is_low =
            above_floor(body.rest.position(parent).y) < HIGHEST_ANKLE && above_floor(flesh.min.y) < 1.5 * STANDING;
        let only_holds_mesh = !skeleton.nodes[root].is_bone
            && body.share(body.all[parent].size().y) < 0.35
            && body.footprint(parent) < 1.5 * body.footprint(root);
        if !(only_holds_mesh || (is_low && !is_shin && body.share(body.all[parent].size().y) < 0.3)) {
            break;
        }
        root = parent;
    }
    root
}

/// Whether two subtrees are alike, to within `slack` in vertex count, and on opposite sides of the
/// joint that they both hang from.
fn are_twins(body: &Body, a: usize, b: usize, slack: f32) -> bool {
    let skeleton = &body.rig.skeleton;
    let (few, many) = (body.count[a].min(body.count[b]) as f32, body.count[a].max(body.count[b]) as f32);
    if skeleton.depth(a) != skeleton.depth(b) || few < (1.0 - slack) * many {
        return false;
    }
    let fork = skeleton
        .lineage(a)
        .find(|&ancestor| skeleton.contains(ancestor, b))
        .filter(|&fork| skeleton.nodes[fork].is_bone);
    let middle = fork.map_or(body.whole.centre(), |fork| body.rest.position(fork));
    [Vec3::X, Vec3::Z].into_iter().any(|across| {
        let [a_out, b_out] = [a, b].map(|node| body.share((body.all[node].centre() - middle).dot(across)));
        a_out * b_out < 0.0 && a_out.abs().min(b_out.abs()) > 0.005_f32.max(0.25 * a_out.abs().max(b_out.abs()))
    })
}
