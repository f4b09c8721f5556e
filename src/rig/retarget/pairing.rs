//! Pairs the nodes of two rigs, and chooses how clips move between them.

use rustc_hash::FxHashSet;

use super::actor::Actor;
use super::bone_map::Correction;
use super::by_role::Kinship;
use super::likeness::Likeness;
use super::plan::Plan;
use super::stance::Stance;
use super::{ClipMatch, by_pairs, by_role};
use crate::rig::humanoid::{Finger, Part, Role, Roles};
use crate::rig::node_matching::match_nodes;

/// For each node of the target, the source's node.
type Pairs = Vec<Option<usize>>;

pub(super) struct Pairing<'a> {
    pub plan: Plan<'a>,
    pub kind: ClipMatch,
}

impl<'a> Pairing<'a> {
    fn exact(source: &Actor<'a>, target: &Actor<'a>, pairs: &Pairs, likeness: &Likeness) -> Option<Self> {
        Some(Self { plan: by_pairs::plan(source, target, pairs, likeness)?, kind: ClipMatch::SameSkeleton })
    }
}

pub(super) fn pairs_by_name(source: &Actor, target: &Actor) -> Pairs {
    let matches = match_nodes(source.skeleton, target.skeleton, |node| !target.skin.is_spare(node));
    let mut source_of = vec![None; target.skeleton.nodes.len()];
    for (source_node, target_node) in matches.into_iter().enumerate() {
        if let Some(target_node) = target_node {
            source_of[target_node] = Some(source_node);
        }
    }
    source_of
}

/// `None` if the two are neither one skeleton nor both humanoids.
pub(super) fn pair<'a>(
    source: &'a Actor,
    target: &'a Actor,
    by_name: &Pairs,
    corrections: &[Correction],
) -> Option<Pairing<'a>> {
    let [source_roles, target_roles] = corrected_roles(source, target, corrections);
    let stances = Stance::of(source, source_roles).zip(Stance::of(target, target_roles));
    let Some((source_stance, target_stance)) = stances else {
        let named = corrected(by_name.clone(), corrections);
        return pair_creatures(source, target, &named, is_by_hand(corrections));
    };

    let by_role = pairs_by_role(&source_stance, &target_stance);
    let is_kin = has_limbs_by_name(&target_stance.roles, &by_role, by_name);

    // One skeleton is known by its names, whatever roles were found in each file, or else by its roles.
    let has_legs_by_name = target_stance.body.legs.iter().all(|leg| by_name[leg.knee].is_some());
    if has_legs_by_name {
        let pairs = corrected(filled_from(by_name, &by_role), corrections);
        let likeness = Likeness::of(source, target, &pairs);
        if likeness.is_copy() && (likeness.has_same_rest() || likeness.has_same_axes()) {
            return Pairing::exact(source, target, &pairs, &likeness);
        }
    }

    let pairs = corrected(if is_kin { filled_from(&by_role, by_name) } else { by_role }, corrections);
    let likeness = Likeness::of(source, target, &pairs);
    if likeness.is_copy() && likeness.has_same_rest() {
        return Pairing::exact(source, target, &pairs, &likeness);
    }

    let kinship = if is_kin && likeness.has_like_axes() {
        Kinship::SameNamesAndAxes
    } else if is_kin {
        Kinship::SameNames
    } else {
        Kinship::None
    };
    let plan = by_role::plan(&source_stance, &target_stance, &pairs, kinship);
    Some(Pairing { plan, kind: ClipMatch::Retargeted })
}

/// The pairs, and those of `others` whose two nodes are both still free.
fn filled_from(pairs: &Pairs, others: &Pairs) -> Pairs {
    let taken: FxHashSet<usize> = pairs.iter().flatten().copied().collect();
    let filled = pairs.iter().zip(others).map(|(own, other)| own.or(other.filter(|node| !taken.contains(node))));
    filled.collect()
}

fn pair_creatures<'a>(source: &Actor<'a>, target: &Actor<'a>, pairs: &Pairs, is_by_hand: bool) -> Option<Pairing<'a>> {
    let paired_bone_count = target.skeleton.bones().filter(|&bone| pairs[bone].is_some()).count();
    let skinned_bones = || target.skeleton.bones().filter(|&bone| target.skin.is_moved_by(bone));
    let covers_source = 2 * paired_bone_count >= source.skeleton.bones().count();
    let covers_target = 2 * skinned_bones().filter(|&bone| pairs[bone].is_some()).count() >= skinned_bones().count();

    let likeness = Likeness::of(source, target, pairs);
    let is_one_skeleton = (covers_source || covers_target) && likeness.has_same_tree;
    // The same bones, flattened or hung from other parents, still rest in the same places.
    let is_rearranged = covers_target && rest_in_same_places(source, target, pairs);
    if !(is_one_skeleton || is_rearranged || is_by_hand) {
        return None;
    }

    let is_exact = likeness.has_same_lengths && (likeness.has_same_rest() || likeness.has_same_axes());
    let kind = if is_exact { ClipMatch::SameSkeleton } else { ClipMatch::Retargeted };
    Some(Pairing { plan: by_pairs::plan(source, target, pairs, &likeness)?, kind })
}

/// Whether a bone map pairs enough bones to stand for a skeleton, and not only to correct one.
fn is_by_hand(corrections: &[Correction]) -> bool {
    const FEWEST_PAIRS: usize = 3;
    corrections.iter().filter(|correction| correction.source.is_some()).count() >= FEWEST_PAIRS
}

fn rest_in_same_places(source: &Actor, target: &Actor, pairs: &Pairs) -> bool {
    /// As a share of the rig's height.
    const MOST_DISTANCE: f32 = 0.01;

    let distance_of = |bone: usize| Some(source.rest.position(pairs[bone]?).distance(target.rest.position(bone)));
    target.skeleton.bones().filter_map(distance_of).all(|distance| distance <= MOST_DISTANCE * target.rig.height())
}

/// The source's roles and the target's. Where a correction pairs a bone that has a role with one that has none, the
/// role goes to that one too.
fn corrected_roles(source: &Actor, target: &Actor, corrections: &[Correction]) -> [Roles; 2] {
    let mut source_roles = source.roles.clone();
    let mut target_roles = target.roles.clone();
    // Two spines of different lengths are paired across their roles, so those say nothing.
    let is_telling = |role: &Role| role.side.is_some() || role.part == Part::Hips;
    for correction in corrections {
        let Some(source_node) = correction.source else { continue };
        if let Some(role) = source.roles.role_of(source_node).filter(is_telling) {
            target_roles.offer(role, Some(correction.target));
        }
        if let Some(role) = target.roles.role_of(correction.target).filter(is_telling) {
            source_roles.offer(role, Some(source_node));
        }
    }
    [source_roles, target_roles]
}

fn corrected(mut pairs: Pairs, corrections: &[Correction]) -> Pairs {
    for correction in corrections {
        pairs[correction.target] = correction.source;
    }
    pairs
}

fn pairs_by_role(source: &Stance, target: &Stance) -> Pairs {
    let mut pairs = vec![None; target.actor.skeleton.nodes.len()];
    for (role, node) in target.roles.iter().filter(|(role, _)| !Part::SPINE.contains(&role.part)) {
        pairs[node] = source.roles.get(role).or_else(|| nearest_finger(&source.roles, role));
    }

    // The top of one spine goes to the top of the other, since the arms hang from there. A lone bone of the source
    // bends the whole trunk, so it goes to the bottom.
    let spine_of = |roles: &Roles| Part::SPINE.iter().filter_map(|part| roles.get(part.centre())).collect::<Vec<_>>();
    let source_spine = spine_of(&source.roles);
    let target_spine = spine_of(&target.roles);
    let shared_count = source_spine.len().min(target_spine.len());
    for index in 0..shared_count {
        let is_top = index + 1 == shared_count && source_spine.len() > 1;
        let index_in = |spine: &[usize]| if is_top { spine[spine.len() - 1] } else { spine[index] };
        pairs[index_in(&target_spine)] = Some(index_in(&source_spine));
    }
    pairs
}

/// For a finger that the source lacks, the same segment of the nearest finger toward its index.
fn nearest_finger(source_roles: &Roles, role: Role) -> Option<usize> {
    let Part::Finger(missing, segment) = role.part else { return None };
    let mut nearer = Finger::ALL.into_iter().rev().filter(|&finger| finger < missing && finger != Finger::Thumb);
    nearer.find_map(|finger| source_roles.get(Role { part: Part::Finger(finger, segment), ..role }))
}

/// Whether names pair the arms and legs just as roles do.
fn has_limbs_by_name(target_roles: &Roles, by_role: &Pairs, by_name: &Pairs) -> bool {
    let mut limbs =
        target_roles.iter().filter(|(role, _)| Part::LEG.contains(&role.part) || Part::ARM.contains(&role.part));
    limbs.all(|(_, node)| by_role[node].is_none() || by_role[node] == by_name[node])
}
