//! Plans the move of clips from one humanoid to another.

use glam::{Mat3, Vec3};

use super::contact::Contact;
use super::followers::{Strays, find_followers};
use super::plan::{Drive, Follower, Placement, Plan, StillBody, Travel, World, matching_rests};
use super::stance::{Stance, between_hips};
use super::t_pose::t_pose_axes;
use super::underfoot::Underfoot;

/// How much two humanoids' skeletons have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kinship {
    None,
    /// As characters of one tool have.
    SameNames,
    SameNamesAndAxes,
}

pub(super) fn plan<'a>(
    source: &Stance<'a>,
    target: &Stance<'a>,
    source_of: &[Option<usize>],
    kinship: Kinship,
) -> Plan<'a> {
    let turn = target.to_forward.transpose() * source.to_forward;
    let is_kin = kinship != Kinship::None;
    let target_axes = t_pose_axes(target, |_| None);
    let drives = drives_of(source, target, &target_axes, source_of, kinship, turn);
    let source_hips = source.body.hips;

    let is_of_the_body = |node: usize| drives[node].is_some() && !is_above_hips(target, node);
    let mut followers = detached_roles(target);
    followers.extend(find_followers(target.actor, is_of_the_body, Strays::Joined));

    let source_feet = Underfoot::of(source, &[]).with_floor_of_clips(source);
    let target_feet = Underfoot::of(target, &followers);
    // A source that rests in a frame of its clip may have walked anywhere by then.
    let under_source = if source.rests_in_neutral { between_hips(&source.rest, source.body) } else { Vec3::ZERO };
    let placement = Placement {
        turn,
        size_ratio: target.leg_length / source.leg_length,
        source_origin: under_source.with_y(source_feet.floor_y),
        target_origin: between_hips(&target.rest, target.body).with_y(target_feet.floor_y),
    };

    Plan {
        source: World { skeleton: source.actor.skeleton, up_axis: source.up_axis, rest: source.rest.clone() },
        target: World { skeleton: target.actor.skeleton, up_axis: target.up_axis, rest: target.rest.clone() },
        placement,
        drives,
        followers,
        source_hips,
        still_body: if is_kin && source.rests_in_neutral { StillBody::Left } else { StillBody::Placed },
        contact: Some(Contact {
            source_body: source.body,
            target_body: target.body,
            source_feet,
            target_feet,
            leg_length: target.leg_length,
            standing_ups: target_axes.iter().map(|axes| axes.row(1)).collect(),
        }),
    }
}

fn drives_of(
    source: &Stance,
    target: &Stance,
    target_axes: &[Mat3],
    source_of: &[Option<usize>],
    kinship: Kinship,
    turn: Mat3,
) -> Vec<Option<Drive>> {
    let source_axes = t_pose_axes(source, |source_node| {
        if kinship != Kinship::SameNamesAndAxes {
            return None;
        }
        let node = source_of.iter().position(|&paired| paired == Some(source_node))?;
        Some(target_axes[node])
    });

    let mut drives = vec![None; source_of.len()];
    for node in target.actor.skeleton.bones() {
        let Some(source_node) = source_of[node] else { continue };
        // The body keeps its own lengths. What only hangs from it, such as a face or a tail, may move and stretch.
        let holds_a_role = target.roles.iter().any(|(_, other)| target.actor.skeleton.contains(node, other));
        let is_free = kinship != Kinship::None && !holds_a_role;
        let mut drive = Drive {
            source: source_node,
            source_from_target: source_axes[source_node].transpose() * target_axes[node],
            travel: if is_free { Travel::InParent } else { Travel::Kept },
            carries_scale: is_free,
        };
        if is_above_hips(target, node) {
            drive.source_from_target = matching_rests(source.rest.axes[source_node], turn, target.rest.axes[node]);
            drive.travel = Travel::InWorld;
        }
        drives[node] = Some(drive);
    }
    drives
}

fn is_above_hips(stance: &Stance, node: usize) -> bool {
    node != stance.body.hips && stance.actor.skeleton.contains(node, stance.body.hips)
}

/// The roles that do not hang from their own part of the body, such as a foot under the root, or a Biped's thighs
/// under its spine. Their joints are held to that part.
fn detached_roles(stance: &Stance) -> Vec<Follower> {
    let mut detached = Vec::new();
    for (role, node) in stance.roles.iter() {
        let Some(leader) = stance.roles.node_above(role) else { continue };
        let mut ancestors = stance.actor.skeleton.lineage(node).skip(1);
        let nearest_role = ancestors.find(|&ancestor| stance.roles.role_of(ancestor).is_some());
        if nearest_role != Some(leader) && !stance.actor.skeleton.contains(node, leader) {
            detached.push(Follower { node, leader, is_rigid: false });
        }
    }
    detached
}
