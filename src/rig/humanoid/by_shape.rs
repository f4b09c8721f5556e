//! Finds a standing humanoid's limbs by where its bones are.
//!
//! A chain is the bones from where a limb leaves the trunk, down to its tip.

use glam::{Vec3, Vec3Swizzles};

use super::{Limb, Search};

/// A step between two joints is steep if it drops by this share of its length.
const STEEP_SHARE: f32 = 0.75;

/// Only this many of the lowest bones are tried as the tips of legs.
const MOST_TIPS_TRIED: usize = 64;

impl Search<'_> {
    /// The left leg and the right one: the two chains that reach lowest from a fork that is well above them.
    pub(super) fn shaped_legs(&self) -> Option<[Limb; 2]> {
        /// These are shares of the skeleton's height. Long arms reach low too, but not to the bottom.
        const LOWEST_FORK: f32 = 0.2;
        const HIGHEST_STANDING_TIP: f32 = 0.08;

        let mut tips = self.limb_bones();
        tips.sort_by(|&a, &b| self.position(a).y.total_cmp(&self.position(b).y));
        let height = self.position(*tips.last()?).y - self.position(tips[0]).y;
        tips.truncate(MOST_TIPS_TRIED);

        let is_at_bottom =
            |&&tip: &&usize| self.position(tip).y - self.position(tips[0]).y < HIGHEST_STANDING_TIP * height;
        for (index, &second_tip) in tips.iter().enumerate() {
            for &first_tip in tips[..index].iter().filter(is_at_bottom) {
                let Some(fork) = self.skeleton.common_ancestor(first_tip, second_tip) else { continue };
                let is_high = self.position(fork).y - self.position(second_tip).y > LOWEST_FORK * height;
                if is_high
                    && let Some(first) = self.leg_in(&self.chain(fork, first_tip))
                    && let Some(second) = self.leg_in(&self.chain(fork, second_tip))
                    && self.are_alike(first, second)
                {
                    return Some(self.left_first(first, second));
                }
            }
        }
        None
    }

    /// The left arm and the right one: the chains that reach farthest to each side, from a fork above the hips.
    pub(super) fn shaped_arms(&self, legs: [Limb; 2]) -> Option<[Limb; 2]> {
        let [left_hip, right_hip] = legs.map(|leg| self.position(leg.top));
        let leftward = (left_hip - right_hip).try_normalize()?;
        let hips = self.skeleton.common_ancestor(legs[0].top, legs[1].top)?;

        // Legs, skirts and tails leave the trunk at the hips. An arm comes down from well above them.
        let thigh_length = left_hip.distance(self.position(legs[0].middle));
        let is_high = |node: usize| self.position(node).y > left_hip.y + 0.4 * thigh_length;
        let mut tips = self.limb_bones();
        tips.retain(|&bone| self.skeleton.lineage(bone).take_while(|&node| node != hips).any(is_high));

        let by_reach = |&a: &usize, &b: &usize| leftward.dot(self.position(a) - self.position(b)).total_cmp(&0.0);
        let left_tip = tips.iter().copied().max_by(by_reach)?;
        let right_tip = tips.iter().copied().min_by(by_reach)?;
        let fork = self.skeleton.common_ancestor(left_tip, right_tip).filter(|&fork| fork != hips)?;

        let left = self.arm_in(&self.chain(fork, left_tip), fork, leftward)?;
        let right = self.arm_in(&self.chain(fork, right_tip), fork, leftward)?;
        self.are_alike(left, right).then_some([left, right])
    }

    /// The bones that move skin, and the bare ones that mark their ends.
    fn limb_bones(&self) -> Vec<usize> {
        let ends_a_limb = |bone: usize| {
            let parent = self.skeleton.parent(bone);
            parent.is_some_and(|parent| self.skin.own_share(parent) > 0.0 && self.children(parent).len() == 1)
        };
        self.bones.iter().copied().filter(|&bone| self.skin.is_moved_by(bone) || ends_a_limb(bone)).collect()
    }

    fn leg_in(&self, chain: &[usize]) -> Option<Limb> {
        /// An ankle is no higher over the tip than this share of the chain's drop, unless the next step is not steep.
        const HIGHEST_ANKLE: f32 = 0.2;
        /// A thigh's first step is at least this share of the drop.
        const SHORTEST_THIGH: f32 = 0.12;

        let y = |index: usize| self.position(chain[index]).y;
        let last = chain.len().checked_sub(1)?;
        let drop = y(0) - y(last);
        let is_steep = |index: usize| {
            y(index) - y(index + 1)
                > STEEP_SHARE * self.position(chain[index]).distance(self.position(chain[index + 1]))
        };

        let hip = (0..last).find(|&index| is_steep(index) && y(index) - y(index + 1) > SHORTEST_THIGH * drop)?;
        let mut ankle = (hip..=last).find(|&index| y(index) - y(last) <= HIGHEST_ANKLE * drop)?;
        while ankle > hip + 2 && !is_steep(ankle - 1) {
            ankle -= 1;
        }
        self.limb_between(&chain[hip..=ankle])
    }

    fn arm_in(&self, chain: &[usize], fork: usize, leftward: Vec3) -> Option<Limb> {
        /// A shoulder is out from the trunk by at least this share of the arm's length. A collar bone starts nearer.
        const LEAST_SHOULDER_OFFSET: f32 = 0.16;
        /// In an arm with no fingers, the elbow and then the wrist are each at least this share of it farther on.
        const SHORTEST_ARM_BONE: f32 = 0.25;

        let tip = self.position(*chain.last()?);
        let shoulder = chain.iter().position(|&bone| {
            let offset = leftward.dot(self.position(bone) - self.position(fork)).abs();
            offset >= LEAST_SHOULDER_OFFSET * self.position(bone).distance(tip)
        })?;
        let arm = &chain[shoulder..];

        let has_fingers = |&bone: &usize| {
            self.children(bone).into_iter().filter(|&child| !self.children(child).is_empty()).count() >= 2
        };
        if let Some(wrist) = arm.iter().position(has_fingers).filter(|&wrist| wrist >= 2) {
            return self.limb_between(&arm[..=wrist]);
        }

        let least_length = SHORTEST_ARM_BONE * self.position(arm[0]).distance(tip);
        let next_joint = |from: usize| {
            let mut beyond = arm.iter().copied().skip_while(|&bone| bone != from);
            beyond.find(|&bone| self.position(bone).distance(self.position(from)) > least_length)
        };
        let middle = next_joint(arm[0])?;
        Some(Limb { top: arm[0], middle, end: next_joint(middle) })
    }

    /// The limb from the first of these bones to the last. Its middle joint is the one most nearly halfway.
    fn limb_between(&self, bones: &[usize]) -> Option<Limb> {
        let [top, between @ .., end] = bones else { return None };
        let unevenness = |&bone: &usize| {
            let position = self.position(bone);
            (position.distance(self.position(*top)) - position.distance(self.position(*end))).abs()
        };
        let middle = between.iter().copied().min_by(|a, b| unevenness(a).total_cmp(&unevenness(b)))?;
        Some(Limb { top: *top, middle, end: Some(*end) })
    }

    /// Whether two limbs could be a left and a right one.
    fn are_alike(&self, first: Limb, second: Limb) -> bool {
        const MOST_LENGTH_DIFFERENCE: f32 = 0.15;

        let length = |limb: Limb| self.position(limb.top).distance(self.position(limb.middle));
        let is_as_long = (length(first) - length(second)).abs() < MOST_LENGTH_DIFFERENCE * length(first);
        let apart = self.position(first.top) - self.position(second.top);
        is_as_long && apart.xz().length() > apart.y.abs()
    }

    /// Orders two legs by the way that their feet point. Feet that point nowhere are taken to point along +Z.
    fn left_first(&self, first: Limb, second: Limb) -> [Limb; 2] {
        let forward: Vec3 = [first.end, second.end].into_iter().flatten().map(|ankle| self.along_foot(ankle)).sum();
        let leftward = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        let is_first_left = leftward.dot(self.position(first.top) - self.position(second.top)) > 0.0;
        if is_first_left { [first, second] } else { [second, first] }
    }
}
