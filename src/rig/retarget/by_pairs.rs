//! Plans the move of clips between skeletons whose nodes are paired one to one, whatever the creature.
//!
//! Two files of one skeleton may differ in their bones' axes, as after a trip through Blender. They may also differ in
//! their rest poses, since a file of clips often rests in its first frame. Whichever agrees tells the other.

use glam::{Mat3, Vec3};

use super::actor::Actor;
use super::followers::{Strays, find_followers};
use super::likeness::{Likeness, Link, Tier};
use super::placer::Placer;
use super::plan::{Drive, Placement, Plan, StillBody, Travel, World, matching_rests};
use super::turns::{swung, twisted};

/// `None` if no node of a body is paired.
pub(super) fn plan<'a>(
    source: &Actor<'a>,
    target: &Actor<'a>,
    source_of: &[Option<usize>],
    likeness: &Likeness,
) -> Option<Plan<'a>> {
    let is_driven =
        |node: usize| source_of[node].is_some() && (target.is_bone(node) || likeness.tiers[node] != Tier::Root);
    let mut body = target.skeleton.parents_first().iter().copied();
    let hub = body
        .clone()
        .find(|&node| is_driven(node) && likeness.tiers[node] != Tier::Root && target.skin.is_moved_by(node))
        .or_else(|| body.find(|&node| is_driven(node)))?;
    let source_hips = source_of[hub]?;

    let rest_turn = if likeness.has_same_rest() { likeness.turn } else { Mat3::IDENTITY };
    let rest_turns = rest_turns(source, target, source_of, likeness);
    let mut drives = vec![None; source_of.len()];
    for node in (0..source_of.len()).filter(|&node| is_driven(node)) {
        let Some(source_node) = source_of[node] else { continue };
        let is_of_the_body = target.is_bone(node) && likeness.tiers[node] != Tier::Root;
        let turn = if is_of_the_body { rest_turns[node] } else { rest_turn };
        drives[node] = Some(Drive {
            source: source_node,
            source_from_target: matching_rests(source.rest.axes[source_node], turn, target.rest.axes[node]),
            travel: travel_of(source, target, source_of, likeness, node),
            carries_scale: true,
        });
    }

    let placement = placement_of(source, target, likeness, hub, drives[hub]?);
    let is_of_the_body = |node: usize| drives[node].is_some() && likeness.tiers[node] != Tier::Root;
    let rests_in_a_frame = likeness.has_same_lengths && !likeness.has_same_rest();
    Some(Plan {
        source: World { skeleton: source.skeleton, up_axis: source.skeleton.up_axis, rest: source.rest.clone() },
        target: World { skeleton: target.skeleton, up_axis: target.skeleton.up_axis, rest: target.rest.clone() },
        placement,
        followers: find_followers(target, is_of_the_body, Strays::Left),
        drives,
        source_hips,
        still_body: if rests_in_a_frame { StillBody::PlacedIfKeyed } else { StillBody::Left },
        contact: None,
    })
}

fn travel_of(source: &Actor, target: &Actor, source_of: &[Option<usize>], likeness: &Likeness, node: usize) -> Travel {
    let source_parent = source_of[node].and_then(|source_node| source.skeleton.parent(source_node));
    let has_same_parent = target.skeleton.parent(node).and_then(|parent| source_of[parent]) == source_parent;
    match likeness.tiers[node] {
        Tier::Root => Travel::InWorld,
        Tier::Hub if target.is_bone(node) => Travel::Placed,
        Tier::Hub => Travel::InWorld,
        Tier::Branch if likeness.has_same_lengths => Travel::Placed,
        Tier::Inner if likeness.has_same_lengths && !has_same_parent => Travel::Placed,
        Tier::Branch | Tier::Inner => Travel::InParent,
    }
}

/// For each node of the target, the rotation that takes the source's node from its rest to the target's rest.
fn rest_turns(source: &Actor, target: &Actor, source_of: &[Option<usize>], likeness: &Likeness) -> Vec<Mat3> {
    let by_axes = |node: usize| match source_of[node] {
        Some(source_node) => target.rest.axes[node] * source.rest.axes[source_node].transpose(),
        None => Mat3::IDENTITY,
    };

    // Bones that differ only in their roll have the same links in their own axes. Their rest poses tell them apart.
    let has_other_rolls =
        likeness.links.iter().any(|link| !by_axes(link.target_parent).abs_diff_eq(likeness.turn, 1e-2));
    let trusts_rest = likeness.has_same_rest() && (!likeness.has_same_axes() || has_other_rolls);
    if trusts_rest && (likeness.has_same_lengths || likeness.rest_degrees <= likeness.axes_degrees) {
        vec![likeness.turn; source_of.len()]
    } else if likeness.has_same_axes() {
        (0..source_of.len()).map(by_axes).collect()
    } else {
        fitted_turns(target, likeness)
    }
}

/// Swings each bone so that its longest link points as the target's does, and twists it to suit the next.
fn fitted_turns(target: &Actor, likeness: &Likeness) -> Vec<Mat3> {
    /// A link nearer than this to the longest one's line says nothing of the twist.
    const LEAST_SINE: f32 = 0.2;

    let mut links_by_node: Vec<Vec<&Link>> = vec![Vec::new(); likeness.tiers.len()];
    for link in &likeness.links {
        links_by_node[link.target_parent].push(link);
    }

    let mut turns = vec![Mat3::IDENTITY; likeness.tiers.len()];
    for &node in target.skeleton.parents_first() {
        let mut turn = target.skeleton.parent(node).map_or(Mat3::IDENTITY, |parent| turns[parent]);
        let links = &mut links_by_node[node];
        links.sort_by(|a, b| b.in_target.length().total_cmp(&a.in_target.length()));
        if let Some(longest) = links.first() {
            turn = swung(turn, longest.in_source, longest.in_target);
            let axis = longest.in_target.normalize_or_zero();
            if let Some(other) =
                links.iter().find(|link| link.in_target.normalize_or_zero().cross(axis).length() > LEAST_SINE)
            {
                turn = twisted(turn, axis, other.in_source, other.in_target);
            }
        }
        turns[node] = turn;
    }
    turns
}

/// Puts the source's rest pose on the target's, if they are alike and the clips start from there. Otherwise the two
/// worlds are one, since a keyed armature may stand a body up that rests on its back, or away from the floor.
fn placement_of(source: &Actor, target: &Actor, likeness: &Likeness, hub: usize, drive: Drive) -> Placement {
    let size_ratio = likeness.size_ratio;
    let shared = Placement { turn: Mat3::IDENTITY, size_ratio, source_origin: Vec3::ZERO, target_origin: Vec3::ZERO };
    let Some(clip) = source.rig.clips.first() else { return shared };
    if !likeness.has_same_rest() || likeness.links.is_empty() {
        return shared;
    }
    let mut placer = Placer::new(source.skeleton, source.skeleton.up_axis);
    let first = placer.play(clip, clip.start_seconds());

    let body_up = first.axes[drive.source] * drive.source_from_target * target.rest.axes[hub].transpose() * Vec3::Y;
    let is_upright_as_it_is = body_up.y > (likeness.turn * body_up).y + f32::EPSILON.sqrt();
    let turned = Placement { turn: if is_upright_as_it_is { Mat3::IDENTITY } else { likeness.turn }, ..shared };

    let target_origin = target.rest.position(hub);
    let on_rest = Placement { source_origin: source.rest.position(drive.source), target_origin, ..turned };
    let distance_from_rest =
        |placement: Placement| placement.point(first.position(drive.source)).distance(target_origin);
    if distance_from_rest(on_rest) < distance_from_rest(turned) { on_rest } else { turned }
}
