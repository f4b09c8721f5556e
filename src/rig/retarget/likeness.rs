//! How alike two skeletons are, once their nodes are paired: in their lengths, their rest poses and their bones' axes.
//!
//! A link is a paired bone with its nearest paired ancestor, where both skeletons agree which that is.

use glam::{Mat3, Vec3};
use rustc_hash::FxHashMap;

use super::actor::Actor;
use super::turns::quarter_turns;
use crate::geometry::part_way_up;

/// A node that moves less than this share of the skin itself has no body part of its own.
const LIGHT_SHARE: f32 = 0.02;

/// Where a node of the target is in its tree.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tier {
    /// An armature or a root bone, above the body.
    Root,
    /// The top of a body, such as its hips.
    Hub,
    /// A child of a hub that has no skin. It may be a limb, or a foot that is moved on its own.
    Branch,
    Inner,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub source_parent: usize,
    pub target_parent: usize,
    /// The way from the ancestor to the bone at rest, in the source's world.
    pub in_source: Vec3,
    pub in_target: Vec3,
}

pub(super) struct Likeness {
    /// By node of the target.
    pub tiers: Vec<Tier>,
    pub links: Vec<Link>,
    /// Whether most paired bones have a link. Names such as `Bone.001` match between any two skeletons, but their
    /// parents then do not.
    pub has_same_tree: bool,
    /// The target's size over the source's.
    pub size_ratio: f32,
    /// Whether the links are equally long, to that ratio.
    pub has_same_lengths: bool,
    /// The quarter turn that brings the source's rest pose nearest to the target's.
    pub turn: Mat3,
    /// The mean angle between the links in the world, after that turn.
    pub rest_degrees: f32,
    /// The mean angle between the links in their own bones' axes.
    pub axes_degrees: f32,
}

impl Likeness {
    /// `source_of` has the source's node for each node of the target.
    pub fn of(source: &Actor, target: &Actor, source_of: &[Option<usize>]) -> Self {
        /// As a share of all the links' length.
        const MOST_LENGTH_DIFFERENCE: f32 = 0.01;
        const LEAST_LINKED_SHARE: f32 = 0.6;

        let tiers = tiers_of(target);
        let mut is_paired = vec![false; source.skeleton.nodes.len()];
        for &node in source_of.iter().flatten() {
            is_paired[node] = true;
        }

        let mut links = Vec::new();
        let mut inner_count = 0;
        for bone in target.skeleton.bones().filter(|&bone| tiers[bone] == Tier::Inner) {
            let Some(source_bone) = source_of[bone] else { continue };
            let mut ancestors = target.skeleton.lineage(bone).skip(1);
            let Some(target_parent) = ancestors.find(|&node| source_of[node].is_some()) else { continue };
            if !target.skin.is_moved_by(bone) && target.skin.own_share(target_parent) == 0.0 {
                continue;
            }

            inner_count += 1;
            if let Some(source_parent) = source.skeleton.lineage(source_bone).skip(1).find(|&node| is_paired[node])
                && source_of[target_parent] == Some(source_parent)
            {
                let in_source = source.rest.offset(source_parent, source_bone);
                let in_target = target.rest.offset(target_parent, bone);
                links.push(Link { source_parent, target_parent, in_source, in_target });
            }
        }
        let has_same_tree = links.len() as f32 >= LEAST_LINKED_SHARE * inner_count as f32;

        let size_ratio = median_length_ratio(&links);
        let difference_of = |link: &Link| (link.in_target.length() - size_ratio * link.in_source.length()).abs();
        let difference: f32 = links.iter().map(difference_of).sum();
        let length: f32 = links.iter().map(|link| link.in_target.length()).sum();

        let turn = nearest_quarter_turn(&links);
        let rest_degrees = mean_degrees(&links, |_| turn);
        let by_axes =
            |link: &Link| target.rest.axes[link.target_parent] * source.rest.axes[link.source_parent].transpose();
        let axes_degrees =
            mean_degrees(&links, by_axes).max(FORK_SHARE * mean_degrees(&links_of_forks(&links), by_axes));
        let has_same_lengths = difference <= MOST_LENGTH_DIFFERENCE * length;
        Self { tiers, links, has_same_tree, size_ratio, has_same_lengths, turn, rest_degrees, axes_degrees }
    }

    /// Whether the two are one skeleton, if perhaps in other units, axes and poses.
    pub fn is_copy(&self) -> bool {
        self.has_same_tree && self.has_same_lengths
    }

    pub fn has_same_rest(&self) -> bool {
        self.rest_degrees < if self.has_same_lengths { 0.1 } else { LOOSE_DEGREES }
    }

    /// Whether the axes agree as well as they can between other proportions.
    pub fn has_like_axes(&self) -> bool {
        self.axes_degrees < LOOSE_DEGREES
    }

    pub fn has_same_axes(&self) -> bool {
        self.axes_degrees < if self.has_same_lengths { 1.0 } else { LOOSE_DEGREES }
    }
}

/// Between skeletons of other proportions, links differ by up to this much in the same pose.
const LOOSE_DEGREES: f32 = 10.0;

/// Only where a skeleton forks do links show the bones' rolls. Those differ more between proportions, so this share of
/// their angle counts.
const FORK_SHARE: f32 = 0.4;

fn links_of_forks(links: &[Link]) -> Vec<Link> {
    let mut link_counts = FxHashMap::<usize, usize>::default();
    for link in links {
        *link_counts.entry(link.target_parent).or_default() += 1;
    }
    links.iter().copied().filter(|link| link_counts[&link.target_parent] > 1).collect()
}

fn tiers_of(actor: &Actor) -> Vec<Tier> {
    let skeleton = actor.skeleton;
    let mut skinned_branch_counts = vec![0; skeleton.nodes.len()];
    for bone in skeleton.bones().filter(|&bone| actor.skin.is_moved_by(bone)) {
        if let Some(parent) = skeleton.parent(bone) {
            skinned_branch_counts[parent] += 1;
        }
    }

    let hips = actor.roles.lower_body().map(|body| body.hips);
    let is_light = |node: usize| actor.skin.own_share(node) < LIGHT_SHARE && Some(node) != hips;
    let mut tiers = vec![Tier::Inner; skeleton.nodes.len()];
    for &node in skeleton.parents_first() {
        let leads_to_one_body = !actor.is_bone(node) || skinned_branch_counts[node] == 1;
        tiers[node] = match skeleton.parent(node).filter(|&parent| tiers[parent] != Tier::Root) {
            None if is_light(node) && leads_to_one_body => Tier::Root,
            None => Tier::Hub,
            Some(_) if Some(node) == hips => Tier::Hub,
            Some(parent) if tiers[parent] == Tier::Hub && is_light(parent) => Tier::Branch,
            Some(_) => Tier::Inner,
        };
    }
    tiers
}

/// 1 if no link has a length in both skeletons.
fn median_length_ratio(links: &[Link]) -> f32 {
    let ratios = links.iter().map(|link| link.in_target.length() / link.in_source.length());
    part_way_up(ratios.filter(|ratio| ratio.is_normal()).collect(), 0.5).unwrap_or(1.0)
}

/// Of turns that do equally well, the earliest is taken.
fn nearest_quarter_turn(links: &[Link]) -> Mat3 {
    const LEAST_GAIN_DEGREES: f32 = 1.0;

    let mut nearest = Mat3::IDENTITY;
    let mut least_degrees = f32::INFINITY;
    for turn in quarter_turns() {
        let degrees = mean_degrees(links, |_| turn);
        if degrees < least_degrees - LEAST_GAIN_DEGREES {
            nearest = turn;
            least_degrees = degrees;
        }
    }
    nearest
}

/// The mean angle between each link in the target and in the source, turned. Longer links count for more.
fn mean_degrees(links: &[Link], turn_of: impl Fn(&Link) -> Mat3) -> f32 {
    let mut sum = 0.0;
    let mut length = 0.0;
    for link in links {
        let turned = turn_of(link) * link.in_source;
        let radians = turned.cross(link.in_target).length().atan2(turned.dot(link.in_target));
        sum += radians.to_degrees() * link.in_target.length();
        length += link.in_target.length();
    }
    if length > 0.0 { sum / length } else { 0.0 }
}
