//! Finds the hips, the spine and the head between a humanoid's limbs.

use glam::Vec3;

use super::by_name::is_called_helper;
use super::role::{Part, Roles};
use super::{Limb, Search};
use crate::rig::names::side_in_name;

const HIPS_WORDS: &[&str] = &["hips", "hip", "pelvis"];
const NECK_WORDS: &[&str] = &["neck", "首"];
const HEAD_WORDS: &[&str] = &["head", "頭"];

impl Search<'_> {
    /// The bone from which both the legs and the upper body hang. Where no bone near the hip joints holds them all, as
    /// among deform bones that hang from controls, it is the one called hips, or else the lowest one called spine.
    pub(super) fn find_hips(&self, legs: [Limb; 2], upper_body: Option<usize>) -> Option<usize> {
        let between_hips = self.position(legs[0].top).midpoint(self.position(legs[1].top));
        let thigh_length = self.position(legs[0].top).distance(self.position(legs[0].middle));
        let is_near = |&node: &usize| self.position(node).distance(between_hips) < thigh_length;

        // A root may have a few stray weights, but not a body part.
        const LEAST_SKIN_SHARE: f32 = 0.03;
        let is_in_body = |node: &usize| is_near(node) || self.skin.own_share(*node) > LEAST_SKIN_SHARE;

        let mut fork = self.skeleton.common_ancestor(legs[0].top, legs[1].top).filter(is_in_body);
        if let (Some(of_legs), Some(upper_body)) = (fork, upper_body) {
            fork = self.skeleton.common_ancestor(of_legs, upper_body).filter(is_in_body).or(fork);
        }
        if let Some(fork) = fork.filter(|&fork| !is_called_helper(&self.skeleton.nodes[fork].name)) {
            // A Biped's thighs hang from its first spine bone, just under the pelvis.
            let distance_of = |node: usize| self.position(node).distance(between_hips);
            let is_the_pelvis =
                |&parent: &usize| self.is_called(parent, HIPS_WORDS) || distance_of(parent) < 0.5 * distance_of(fork);
            if self.is_called(fork, HIPS_WORDS) {
                return Some(fork);
            }
            let pelvis = self.skeleton.parent(fork).filter(is_near).filter(is_the_pelvis);
            return Some(pelvis.unwrap_or(fork));
        }

        let mut candidates = self.central_bones();
        candidates.retain(is_near);
        self.best_called(&candidates, &[HIPS_WORDS, &["spine"]], None)
            .or_else(|| self.skeleton.common_ancestor(legs[0].top, legs[1].top))
    }

    pub(super) fn named_head(&self) -> Option<usize> {
        let mut candidates = self.central_bones();
        candidates.retain(|&bone| self.skin.is_moved_by(bone));
        let under_a_neck = |&bone: &usize| self.skeleton.lineage(bone).any(|node| self.is_called(node, NECK_WORDS));
        let on_necks: Vec<usize> = candidates.iter().copied().filter(under_a_neck).collect();
        self.best_called(&on_necks, &[HEAD_WORDS], None).or_else(|| self.best_called(&candidates, &[HEAD_WORDS], None))
    }

    /// Adds the spine, the neck and the head. `roles` has the limbs already.
    pub(super) fn add_trunk(&self, roles: &mut Roles, hips: usize, arms: Option<[Limb; 2]>) {
        let head = self.named_head();
        let arm_fork = arms.and_then(|[left, right]| self.skeleton.common_ancestor(left.top, right.top));
        let arm_fork = arm_fork.filter(|&fork| fork != hips && self.skeleton.contains(hips, fork));

        let mut trunk = match head.filter(|&head| self.skeleton.contains(hips, head)) {
            Some(head) => self.chain(hips, head),
            None => self.climb_from(hips, arm_fork, roles),
        };
        let head = head.or_else(|| trunk.last().copied().filter(|&top| arms.is_some() && Some(top) != arm_fork));
        trunk.retain(|&bone| Some(bone) != head);

        let is_above_shoulders =
            |bone: usize| arms.is_some_and(|[left, _]| self.position(bone).y > self.position(left.top).y);
        let named_neck = trunk.iter().position(|&bone| self.is_called(bone, NECK_WORDS));
        let above_the_fork = trunk.iter().position(|&bone| Some(bone) == arm_fork).map(|fork| {
            // A Biped's arms hang from its neck.
            let is_the_neck = fork >= Part::SPINE.len() && fork + 1 == trunk.len() && is_above_shoulders(trunk[fork]);
            if is_the_neck { fork } else { fork + 1 }
        });
        let above_the_shoulders = trunk.iter().position(|&bone| is_above_shoulders(bone));
        let spine_count = named_neck.or(above_the_fork).or(above_the_shoulders).unwrap_or(trunk.len());

        let (spine, neck) = trunk.split_at(spine_count);
        let chosen = if spine.len() > 3 { &[spine[0], spine[spine.len() / 2], spine[spine.len() - 1]] } else { spine };
        for (part, &bone) in Part::SPINE.into_iter().zip(chosen) {
            roles.offer(part.centre(), Some(bone));
        }
        let leaves_the_spine =
            |&bone: &usize| spine.last().is_none_or(|&top| self.position(top) != self.position(bone));
        roles.offer(Part::Neck.centre(), neck.iter().copied().find(leaves_the_spine));
        roles.offer(Part::Head.centre(), head);
    }

    /// The bones up the middle of the body, from above the hips to the head.
    fn climb_from(&self, hips: usize, arm_fork: Option<usize>, roles: &Roles) -> Vec<usize> {
        /// The trunk rises by at least this share of each step.
        const LEAST_RISE: f32 = 0.5;
        /// A head has eyes, a jaw or hair.
        const FEWEST_CHILDREN_OF_A_HEAD: usize = 3;

        let mut trunk = arm_fork.map_or_else(Vec::new, |fork| self.chain(hips, fork));
        let length_to_fork = trunk.len();
        loop {
            let top = trunk.last().copied().unwrap_or(hips);
            let mut children = self.children(top);
            if arm_fork.is_some() && trunk.len() > length_to_fork && children.len() >= FEWEST_CHILDREN_OF_A_HEAD {
                return trunk;
            }

            let rise = |child: usize| (self.position(child) - self.position(top)).normalize_or(Vec3::Y).y;
            children.retain(|&child| self.skin.is_moved_by(child) && rise(child) > LEAST_RISE);
            children.retain(|&child| !roles.iter().any(|(_, limb)| self.skeleton.contains(child, limb)));
            match children.into_iter().max_by(|&a, &b| rise(a).total_cmp(&rise(b))) {
                Some(child) => trunk.push(child),
                None => break,
            }
        }

        // Above the shoulders, the head has the most skin.
        let skin_of = |&index: &usize| self.skin.own_share(trunk[index]);
        let fullest = (length_to_fork..trunk.len()).max_by(|a, b| skin_of(a).total_cmp(&skin_of(b)));
        if let Some(head) = fullest.filter(|_| arm_fork.is_some()) {
            trunk.truncate(head + 1);
        }

        // With no skin to tell, a third bone above the shoulders marks the top of the head, unless a clip moves it.
        if self.skin.is_empty() && arm_fork.is_some() && trunk.len() > length_to_fork + 2 {
            trunk.pop_if(|&mut top| !self.is_moved[top]);
        }
        trunk
    }

    /// The bones with no side in their names, other than helpers.
    fn central_bones(&self) -> Vec<usize> {
        let is_central = |name: &str| side_in_name(name).is_none() && !is_called_helper(name);
        self.bones.iter().copied().filter(|&bone| is_central(&self.skeleton.nodes[bone].name)).collect()
    }
}
