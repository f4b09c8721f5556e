//! Skinned bones that no driven bone would move, and the leaders that they follow.
//!
//! A twin is a bone at the joint of one of the body's, as in a second copy of the skeleton that carries clothes. A
//! stray is any other, such as a deform bone that hangs from a control.

use glam::Vec3;

use super::actor::Actor;
use super::placer::Placer;
use super::plan::{Follower, Plan};
use super::turns::scale_in_axes;
use crate::geometry::Bounds;
use crate::geometry::segment::distance_to_segment;
use crate::rig::names::without_namespace;

/// These are shares of the body's size. A twin that has its leader's name may be this far from it.
const NAMED_TWIN_DISTANCE: f32 = 0.05;
/// Any other twin is within this.
const SAME_JOINT_DISTANCE: f32 = 0.001;
/// A stray that is farther from every bone is not part of the body.
const STRAY_DISTANCE: f32 = 0.1;

/// Whether strays follow the body. In a copy of the source's skeleton they are left, as the source leaves them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strays {
    Left,
    Joined,
}

/// The followers, parents first. `is_driven` gives the body's driven bones, without its roots.
pub(super) fn find_followers(actor: &Actor, is_driven: impl Fn(usize) -> bool, strays: Strays) -> Vec<Follower> {
    let skeleton = actor.skeleton;
    let driven: Vec<usize> = skeleton.bones().filter(|&bone| is_driven(bone)).collect();
    let size = Bounds::of(driven.iter().map(|&bone| actor.rest.position(bone))).size().max_element();

    let mut is_in_body = vec![false; skeleton.nodes.len()];
    for &node in skeleton.parents_first() {
        is_in_body[node] = is_driven(node) || skeleton.parent(node).is_some_and(|parent| is_in_body[parent]);
    }
    let body: Vec<usize> = skeleton.bones().filter(|&bone| is_in_body[bone]).collect();

    let mut followers = Vec::new();
    let mut is_carried = vec![false; skeleton.nodes.len()];
    for bone in skeleton.bones() {
        is_carried[bone] = skeleton.parent(bone).is_some_and(|parent| is_carried[parent]);
        let holds_the_body = || driven.iter().any(|&other| skeleton.contains(bone, other));
        if is_in_body[bone] || actor.skin.is_empty() || !actor.skin.is_moved_by(bone) || holds_the_body() {
            continue;
        }

        let mut leader = twin_of(actor, bone, &body, size);
        if leader.is_none() && strays == Strays::Joined && !is_carried[bone] {
            leader = nearest_bone(actor, bone, &driven, size);
        }
        if let Some(leader) = leader {
            followers.push(Follower { node: bone, leader, is_rigid: true });
            is_carried[bone] = true;
        }
    }
    followers
}

/// Brings each follower to its leader.
pub(super) fn move_followers(plan: &Plan, target: &mut Placer) {
    let rest = &plan.target.rest;
    for &Follower { node, leader, is_rigid } in &plan.followers {
        let now_from_rest = target.frame.pose.world_from_node[leader] * rest.pose.world_from_node[leader].inverse();
        target.move_to(node, now_from_rest.transform_point3(rest.position(node)));
        if is_rigid {
            let nodes = &target.skeleton.nodes;
            let leader_from_node = rest.axes[leader].transpose() * rest.axes[node];
            let leader_scale = target.locals[leader].scale / nodes[leader].rest.scale;
            target.locals[node].scale = nodes[node].rest.scale * scale_in_axes(leader_scale, leader_from_node);
            target.aim(node, target.frame.axes[leader] * leader_from_node);
        }
        target.place_subtree(node);
    }
}

fn twin_of(actor: &Actor, bone: usize, body: &[usize], size: f32) -> Option<usize> {
    let name_of = |node: usize| without_namespace(&actor.skeleton.nodes[node].name);
    let distance_to = |other: usize| actor.rest.offset(bone, other).length();
    let is_namesake = |&other: &usize| !name_of(bone).is_empty() && name_of(other) == name_of(bone);

    let namesake =
        body.iter().copied().filter(is_namesake).find(|&other| distance_to(other) < NAMED_TWIN_DISTANCE * size);
    namesake.or_else(|| body.iter().copied().find(|&other| distance_to(other) < SAME_JOINT_DISTANCE * size))
}

/// The driven bone that is nearest to this bone's skin. A bone is taken to run from its joint through its own skin.
fn nearest_bone(actor: &Actor, bone: usize, driven: &[usize], size: f32) -> Option<usize> {
    let point = actor.skin.centre(bone, &actor.rest.pose)?;
    let distance_to = |other: usize| {
        let start = actor.rest.position(other);
        let along = actor.skin.centre(other, &actor.rest.pose).map_or(Vec3::ZERO, |centre| 2.0 * (centre - start));
        distance_to_segment(point, [start, start + along])
    };
    let nearest = driven.iter().copied().min_by(|&a, &b| distance_to(a).total_cmp(&distance_to(b)))?;
    (distance_to(nearest) < STRAY_DISTANCE * size).then_some(nearest)
}
