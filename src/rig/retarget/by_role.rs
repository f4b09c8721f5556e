//! Plans the move of clips from one humanoid to another.

use glam::{Mat3, Vec3};

use super::contact::Contact;
use super::followers::find_followers;
use super::likeness::Likeness;
use super::plan::{Drive, Follower, Placement, Plan, Travel, World, matching_rests};
use super::stance::{Stance, between_hips};
use super::t_pose::t_pose_axes;
use super::underfoot::Underfoot;
use crate::rig::humanoid::Part;

/// `kinship` is given if the two skeletons have the same names, as characters of one tool do. `None` if nothing drives
/// the hips.
pub(super) fn plan(
    source: &Stance,
    target: &Stance,
    source_of: &[Option<usize>],
    kinship: Option<&Likeness>,
) -> Option<Plan> {
    let turn = target.to_forward.transpose() * source.to_forward;
    let drives = drives_of(source, target, source_of, kinship, turn);
    let source_hips = drives[target.body.hips]?.source;

    let is_of_the_body = |node: usize| drives[node].is_some() && !is_above_hips(target, node);
    let joins_strays = true;
    let mut followers = detached_roles(target);
    followers.extend(find_followers(target.actor, is_of_the_body, joins_strays));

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

    Some(Plan {
        source: World { up_axis: source.up_axis, rest: source.rest.clone() },
        target: World { up_axis: target.up_axis, rest: target.rest.clone() },
        placement,
        drives,
        followers,
        source_hips,
        places_a_still_body: kinship.is_none() || !source.rests_in_neutral,
        contact: Some(Contact {
            source_body: source.body,
            target_body: target.body,
            source_feet,
            target_feet,
            leg_length: target.leg_length,
        }),
    })
}

fn drives_of(
    source: &Stance,
    target: &Stance,
    source_of: &[Option<usize>],
    kinship: Option<&Likeness>,
    turn: Mat3,
) -> Vec<Option<Drive>> {
    let source_axes = t_pose_axes(source);
    let target_axes = t_pose_axes(target);
    // The T-pose of a source that does not rest in a neutral pose is an estimate, which shared axes make needless.
    let shares_axes =
        !source.rests_in_neutral && kinship.is_some_and(|likeness| has_same_limb_axes(target, likeness, source));

    let mut drives = vec![None; source_of.len()];
    for node in target.actor.skeleton.bones() {
        let Some(source_node) = source_of[node] else { continue };
        let is_a_limb = target.roles.role_of(node).is_some_and(|role| role.side.is_some());
        let mut drive = Drive {
            source: source_node,
            source_from_target: source_axes[source_node].transpose() * target_axes[node],
            travel: if kinship.is_some() && !is_a_limb { Travel::InParent } else { Travel::Kept },
            carries_scale: kinship.is_some(),
        };
        if is_above_hips(target, node) {
            drive.source_from_target = matching_rests(source.rest.axes[source_node], turn, target.rest.axes[node]);
            drive.travel = Travel::InWorld;
        } else if shares_axes {
            drive.source_from_target = Mat3::IDENTITY;
        }
        drives[node] = Some(drive);
    }
    drives
}

fn is_above_hips(stance: &Stance, node: usize) -> bool {
    node != stance.body.hips && stance.actor.skeleton.contains(node, stance.body.hips)
}

/// Whether the bones' axes agree, and agree closely along the limbs.
fn has_same_limb_axes(target: &Stance, likeness: &Likeness, source: &Stance) -> bool {
    const MOST_DEGREES: f32 = 1.0;

    let long_parts = [Part::UpperLeg, Part::LowerLeg, Part::UpperArm, Part::LowerArm];
    let is_long = |node: usize| target.roles.role_of(node).is_some_and(|role| long_parts.contains(&role.part));
    let mut limb_links = likeness.links.iter().filter(|link| is_long(link.target_parent));
    likeness.has_same_axes()
        && limb_links.all(|link| {
            let in_source = source.actor.rest.axes[link.source_parent].transpose() * link.in_source;
            let in_target = target.actor.rest.axes[link.target_parent].transpose() * link.in_target;
            in_source.normalize_or_zero().distance(in_target.normalize_or_zero()) < MOST_DEGREES.to_radians()
        })
}

/// The roles that do not hang from their own part of the body, such as a foot under the root, or a Biped's thighs
/// under its spine. Their joints are held to that part.
fn detached_roles(stance: &Stance) -> Vec<Follower> {
    let mut detached = Vec::new();
    for (role, node) in stance.roles.iter() {
        let Some(leader) = stance.roles.present_parent(role).and_then(|parent| stance.roles.get(parent)) else {
            continue;
        };
        let mut ancestors = stance.actor.skeleton.lineage(node).skip(1);
        let nearest_role = ancestors.find(|&ancestor| stance.roles.role_of(ancestor).is_some());
        if nearest_role != Some(leader) && !stance.actor.skeleton.contains(node, leader) {
            detached.push(Follower { node, leader, is_rigid: false });
        }
    }
    detached
}
