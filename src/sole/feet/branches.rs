//! The parts of a foot that are not under its root: a toe whose deform bone hangs from a control, or a shoe on a second
//! copy of the skeleton.
//!
//! A branch is such a part's top bone, with everything under it.

use glam::Vec3Swizzles;

use super::FootRoot;
use super::body::Body;
use crate::rig::names::{is_called_accessory, is_called_toe, side_in_name, without_namespace};

/// A branch's origin is within this fraction of the foot's footprint from the foot's box.
const NEAR_FRACTION: f32 = 0.25;

/// Two bones are at one joint if they are nearer than this fraction of the foot's footprint.
const SAME_JOINT_FRACTION: f32 = 0.05;

/// A branch that only its shape gives away is at most this many times as long as the foot.
const MOST_FOOTPRINT_RATIO: f32 = 1.5;

/// Such a branch reaches down to within this fraction of the ankle's height from the foot's lowest vertex.
const LOW_FRACTION: f32 = 0.25;

/// A toe's joint is at most this fraction of the ankle's height above the foot's lowest vertex.
const HIGHEST_TOE_FRACTION: f32 = 0.8;

/// A toe's top is at most this many times as high above that vertex as the ankle, or as the foot's own top.
const TALLEST_TOE_RATIO: f32 = 1.25;

/// Gives each foot its branches. A bone that could be part of several feet goes to the nearest.
pub(super) fn add_branches(body: &Body, feet: &mut [FootRoot]) {
    let skeleton = body.skeleton;
    for bone in skeleton.bones().filter(|&bone| !body.carried_bounds[bone].is_empty()) {
        if feet.iter().any(|foot| foot.contains(skeleton, bone) || skeleton.contains(bone, foot.node)) {
            continue;
        }

        let distance_to = |foot: &FootRoot| body.centre(foot.node).distance(body.centre(bone));
        let nearest = feet.iter_mut().min_by(|a, b| distance_to(a).total_cmp(&distance_to(b)));
        if let Some(foot) = nearest
            && is_branch_of(body, bone, foot.node)
        {
            foot.branches.push(bone);
        }
    }
}

/// Whether a bone, which is neither above nor under `root`, is part of the foot that has that root.
pub(super) fn is_branch_of(body: &Body, bone: usize, root: usize) -> bool {
    if body.subtree_vertex_count[root] == 0 || !body.is_bone(bone) {
        return false;
    }
    let name = body.name(bone);
    let has_the_other_side = match (side_in_name(name), side_in_name(body.name(root))) {
        (Some(side), Some(side_of_root)) => side != side_of_root,
        _ => false,
    };
    let is_near = body.subtree_bounds[root].distance_to(body.position(bone)) < NEAR_FRACTION * body.footprint(root);
    let is_at_ankle = body.position(bone).distance(body.position(root)) < SAME_JOINT_FRACTION * body.footprint(root);
    if has_the_other_side || !(is_near || is_at_ankle) {
        return false;
    }

    let is_a_copy = is_at_ankle && !name.is_empty() && without_namespace(name) == without_namespace(body.name(root));
    if !is_at_ankle && is_taller_than_a_toe(body, bone, root) {
        return false;
    }
    is_a_copy || is_called_toe(name) || is_shaped_like_a_branch(body, bone, root, is_at_ankle)
}

/// Whether a bone carries something that rises well above the foot, as a football or a skirt's panel does.
fn is_taller_than_a_toe(body: &Body, bone: usize, root: usize) -> bool {
    let sole_y = body.lowest_y(root);
    let foot_top_y = body.subtree_bounds[root].max.y.max(body.position(root).y);
    body.subtree_bounds[bone].max.y - sole_y > TALLEST_TOE_RATIO * (foot_top_y - sole_y)
}

/// Whether a bone near a foot carries something of the foot's size, down at its sole, from the ankle or from below it.
fn is_shaped_like_a_branch(body: &Body, bone: usize, root: usize, is_at_ankle: bool) -> bool {
    let sole_y = body.lowest_y(root);
    let ankle_height = body.position(root).y - sole_y;
    let is_low = body.lowest_y(bone) - sole_y < LOW_FRACTION * ankle_height;
    let is_small = body.footprint(bone) < MOST_FOOTPRINT_RATIO * body.footprint(root);
    if !is_low || !is_small || is_called_accessory(body.name(bone)) {
        return false;
    }
    if is_at_ankle {
        return true;
    }

    // The last bone of a long skirt is low and near too, but its parent carries more of the skirt.
    let parent = body.skeleton.parent(bone);
    let continues_a_chain =
        parent.is_some_and(|parent| !body.own_bounds[parent].is_empty() && !body.skeleton.contains(parent, root));
    let is_below_ankle = body.position(bone).y - sole_y < HIGHEST_TOE_FRACTION * ankle_height;

    // The other foot may stand as close, but beside this one and not in line with it.
    let along_foot = (body.centre(root) - body.position(root)).xz().normalize_or_zero();
    let toward_bone = (body.centre(bone) - body.position(root)).xz().normalize_or_zero();
    let is_in_line = along_foot.dot(toward_bone).abs() > along_foot.perp_dot(toward_bone).abs();

    is_below_ankle && is_in_line && !continues_a_chain
}
