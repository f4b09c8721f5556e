//! Finds which of a skeleton's bones is which part of a humanoid: from a VRM map, then by names, then by shape.
//!
//! A humanoid has hips and two legs of three bones each, under an upright trunk. Every other role may be missing.

mod by_name;
mod by_shape;
mod role;
mod trunk;

use glam::Vec3;

pub(crate) use self::role::{Finger, Leg, LowerBody, Part, Role, Roles};
use super::carried_skin::CarriedSkin;
use super::names::NamedSide;
use super::skeleton::prefer;
use super::{Pose, Rig, Skeleton, apparent_up_axis};

/// The roles of a humanoid, or none at all for any other rig.
pub(super) fn find_roles(rig: &Rig, skin: &CarriedSkin) -> Roles {
    let search = Search::new(rig, skin);
    let mut roles = if rig.mapped_roles.lower_body().is_some() {
        rig.mapped_roles.clone()
    } else {
        search.find().filter(|roles| !search.is_a_beast(roles)).unwrap_or_default()
    };
    if let Some(body) = roles.lower_body() {
        roles.offer(Part::Root.centre(), search.find_root(body));
    }
    roles
}

/// A leg or an arm: the bones that start at its three joints.
#[derive(Clone, Copy)]
struct Limb {
    top: usize,
    middle: usize,
    /// An arm may have no hand.
    end: Option<usize>,
}

struct Search<'a> {
    skeleton: &'a Skeleton,
    skin: &'a CarriedSkin,
    /// The rest pose, turned upright.
    rest: Pose,
    /// The nodes that may have a role, parents first.
    bones: Vec<usize>,
    children_by_node: Vec<Vec<usize>>,
    /// By node: whether a clip moves it.
    is_moved: Vec<bool>,
}

impl<'a> Search<'a> {
    fn new(rig: &'a Rig, skin: &'a CarriedSkin) -> Self {
        let skeleton = &rig.skeleton;
        let mut rest = rig.rest_pose();
        if let Some(up_axis) = apparent_up_axis(rig) {
            rest.transform(up_axis.world_from_file() * skeleton.up_axis.world_from_file().transpose());
        }

        let mut bones: Vec<usize> = skeleton.bones().filter(|&bone| !skin.is_spare(bone)).collect();
        by_name::leave_out_rigify_controls(skeleton, &mut bones);

        let mut is_moved = vec![false; skeleton.nodes.len()];
        for channel in rig.clips.iter().flat_map(|clip| &clip.channels) {
            is_moved[channel.node] = is_moved[channel.node] || channel.moves();
        }

        let mut children_by_node = vec![Vec::new(); skeleton.nodes.len()];
        for &bone in &bones {
            if let Some(parent) = skeleton.parent(bone) {
                children_by_node[parent].push(bone);
            }
        }
        Self { skeleton, skin, rest, bones, children_by_node, is_moved }
    }

    fn position(&self, node: usize) -> Vec3 {
        self.rest.position(node)
    }

    fn children(&self, node: usize) -> Vec<usize> {
        self.children_by_node[node].clone()
    }

    /// The nodes under `above`, down to `last`.
    fn chain(&self, above: usize, last: usize) -> Vec<usize> {
        let mut chain: Vec<usize> = self.skeleton.lineage(last).take_while(|&node| node != above).collect();
        chain.reverse();
        chain
    }

    fn find(&self) -> Option<Roles> {
        let named_legs = self.named_pair(&by_name::LEG_WORDS).filter(|legs| legs.iter().all(|leg| leg.end.is_some()));
        let legs = named_legs.or_else(|| self.shaped_legs())?;
        let arms = self.named_pair(&by_name::ARM_WORDS).or_else(|| self.shaped_arms(legs));

        let mut roles = Roles::default();
        for (index, side) in NamedSide::BOTH.into_iter().enumerate() {
            add_limb(&mut roles, Part::LEG, side, legs[index]);
            roles.offer(Part::Toes.on(side), self.find_toes(legs[index], side));
            if let Some(arms) = arms {
                add_limb(&mut roles, Part::ARM, side, arms[index]);
                roles.offer(Part::Shoulder.on(side), self.find_collar(arms[index], arms[1 - index], side));
                self.add_fingers(&mut roles, side);
            }
        }

        let hips = self.find_hips(legs, arms.map(|[left, _]| left.top).or_else(|| self.named_head()))?;
        self.add_trunk(&mut roles, hips, arms);
        roles.offer(Part::Hips.centre(), Some(hips));
        roles.lower_body()?;
        Some(if self.has_mirrored_names(legs) { roles.mirrored() } else { roles })
    }

    /// Whether both feet stand, and clearly point backward. Then the sides were named as seen from the front.
    fn has_mirrored_names(&self, legs: [Limb; 2]) -> bool {
        const LEAST_COSINE: f32 = 0.4;
        const LEAST_UPRIGHT_COSINE: f32 = 0.95;

        let backward = Vec3::Y.cross(self.position(legs[0].top) - self.position(legs[1].top)).normalize_or_zero();
        legs.iter().all(|leg| {
            let Some(ankle) = leg.end else { return false };
            let shin = (self.position(leg.middle) - self.position(ankle)).normalize_or_zero();
            shin.y > LEAST_UPRIGHT_COSINE && self.along_foot(ankle).normalize_or_zero().dot(backward) > LEAST_COSINE
        })
    }

    /// The way from an ankle to the skin and the joints under it, summed.
    fn along_foot(&self, ankle: usize) -> Vec3 {
        let place_of = |node: usize| self.skin.centre(node, &self.rest).unwrap_or(self.position(node));
        self.skeleton.subtree(ankle).iter().map(|&node| place_of(node) - self.position(ankle)).sum()
    }

    /// The left limb and the right one, if names give both and their first bones have a length.
    fn named_pair(&self, words: &by_name::LimbWords) -> Option<[Limb; 2]> {
        let [left, right] = NamedSide::BOTH.map(|side| self.named_limb(words, side));
        let has_length = |limb: &Limb| self.position(limb.top) != self.position(limb.middle);
        Some([left.filter(has_length)?, right.filter(has_length)?])
    }

    /// The bone that is called a toe, or else the child of the foot that reaches farthest out.
    fn find_toes(&self, leg: Limb, side: NamedSide) -> Option<usize> {
        let foot = leg.end?;
        let mut named = self.named_bones_on(side);
        named.retain(|&bone| bone != foot && self.skin.is_moved_by(bone));
        prefer(&mut named, |bone| self.skeleton.contains(foot, bone));

        let mut children = self.children(foot);
        children.retain(|&child| !by_name::is_called_helper(&self.skeleton.nodes[child].name));
        let reach = |&child: &usize| (self.position(child) - self.position(foot)).with_y(0.0).length();
        let farthest_child = children.into_iter().max_by(|a, b| reach(a).total_cmp(&reach(b)));
        self.best_called(&named, &[&["toe", "toes", "toebase", "ball"]], None).or(farthest_child)
    }

    /// The bone that is called a collar bone, or else the upper arm's parent if that is not the trunk.
    fn find_collar(&self, arm: Limb, other_arm: Limb, side: NamedSide) -> Option<usize> {
        let mut named = self.named_bones_on(side);
        named.retain(|&bone| !self.skeleton.contains(arm.top, bone));
        let called = self.best_called(&named, &[&["clavicle", "collar"], &["shoulder", "左肩", "右肩"]], Some(arm.top));
        called.or(self.skeleton.parent(arm.top).filter(|&parent| !self.skeleton.contains(parent, other_arm.top)))
    }

    /// The nearest bone above the hips that is down at the feet.
    fn find_root(&self, body: LowerBody) -> Option<usize> {
        let knee_y = self.position(body.legs[0].knee).y.min(self.position(body.legs[1].knee).y);
        let mut ancestors = self.skeleton.lineage(body.hips).skip(1);
        ancestors.find(|&node| self.skeleton.nodes[node].is_bone && self.position(node).y < knee_y)
    }

    /// Whether the trunk lies across the legs, as a horse's or a hen's does. A file with no skin may rest in a frame
    /// of its clip, such as a crawl, so there the trunk must be level, with a tail or with the feet side by side.
    fn is_a_beast(&self, roles: &Roles) -> bool {
        /// A hunched humanoid leans less than this.
        const MOST_LEAN_DEGREES: f32 = 55.0;
        /// As a share of the legs' length.
        const SIDE_BY_SIDE: f32 = 0.02;

        let Some(LowerBody { hips, legs: [left, right] }) = roles.lower_body() else { return true };
        let upper_parts = [Part::Neck, Part::UpperChest, Part::Chest, Part::Head];
        let top = upper_parts.into_iter().find_map(|part| roles.get(part.centre()));
        let is_of_the_trunk = |&&bone: &&usize| {
            let is_in_a_leg = self.skeleton.contains(left.hip, bone) || self.skeleton.contains(right.hip, bone);
            self.skeleton.contains(hips, bone) && self.skin.is_moved_by(bone) && !is_in_a_leg
        };
        let trunk: Vec3 = match top {
            Some(top) => self.position(top) - self.position(hips),
            None => {
                self.bones.iter().filter(is_of_the_trunk).map(|&bone| self.position(bone) - self.position(hips)).sum()
            }
        };
        if trunk == Vec3::ZERO {
            return false;
        }

        let [left_leg, right_leg] = [left, right].map(|leg| self.position(leg.hip) - self.position(leg.ankle));
        let is_across = |up: Vec3| trunk.angle_between(up).to_degrees() > MOST_LEAN_DEGREES;
        if !self.skin.is_empty() {
            return is_across(left_leg + right_leg);
        }

        let has_tail = self.bones.iter().any(|&bone| self.is_called(bone, &["tail"]));
        let is_still = (left_leg - right_leg).dot(trunk.normalize_or_zero()).abs() < SIDE_BY_SIDE * left_leg.length();
        is_across(left_leg + right_leg) && is_across(Vec3::Y) && (has_tail || is_still)
    }
}

fn add_limb(roles: &mut Roles, [top, middle, end]: [Part; 3], side: NamedSide, limb: Limb) {
    roles.offer(top.on(side), Some(limb.top));
    roles.offer(middle.on(side), Some(limb.middle));
    roles.offer(end.on(side), limb.end);
}
