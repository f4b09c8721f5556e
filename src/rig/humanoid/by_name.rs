//! Finds a humanoid's limbs and fingers by what their bones are called.

use super::role::{Finger, Part, Roles};
use super::{Limb, Search};
use crate::rig::Skeleton;
use crate::rig::names::{NamedSide, has_word, side_in_name, without_namespace};
use crate::rig::skeleton::prefer;
use crate::text::words_and_numbers;

/// The words for one joint of a limb. A later list counts only if no bone has a word of an earlier one.
type JointWords = &'static [&'static [&'static str]];

pub(super) struct LimbWords {
    top: JointWords,
    middle: JointWords,
    end: JointWords,
}

pub(super) const LEG_WORDS: LimbWords = LimbWords {
    top: &[&["thigh", "upleg", "upperleg", "legupper", "femur"], &["leg", "左足", "右足"], &["hip"]],
    middle: &[&["shin", "calf", "lowerleg", "leglower", "lowleg", "tibia"], &["knee", "左ひざ", "右ひざ"], &["leg"]],
    end: &[&["foot", "ankle", "左足首", "右足首"]],
};

pub(super) const ARM_WORDS: LimbWords = LimbWords {
    top: &[&["upperarm", "uparm", "armupper", "humerus", "shldr"], &["arm", "bicep", "左腕", "右腕"], &["shoulder"]],
    middle: &[&["forearm", "lowerarm", "armlower", "lowarm", "radius"], &["elbow", "左ひじ", "右ひじ"]],
    end: &[&["hand", "wrist", "左手首", "右手首"]],
};

/// Words for the bones beside a limb's own: controls, twist bones and end markers.
#[rustfmt::skip]
const HELPER_WORDS: &[&str] = &[
    "ik", "fk", "ctrl", "control", "target", "pole", "mch", "org", "vis", "tweak", "parent", "offset", "grp",
    "twist", "roll", "share", "helper", "corrective", "sec", "adj", "aim", "end", "nub", "leaf", "slot", "heel",
];

const PALM_WORDS: &[&str] = &["metacarpal", "carpal", "palm"];

pub(super) fn is_called_helper(name: &str) -> bool {
    has_word(without_namespace(name), HELPER_WORDS)
}

/// Keeps only the `DEF-` bones, if the legs are among them. Rigify's controls have the plainer names.
pub(super) fn leave_out_rigify_controls(skeleton: &Skeleton, bones: &mut Vec<usize>) {
    let has = |bone: usize, words: &[&str]| has_word(&skeleton.nodes[bone].name, words);
    if bones.iter().any(|&bone| has(bone, &["def"]) && has(bone, &["shin"])) {
        bones.retain(|&bone| has(bone, &["def"]));
    }
}

impl Search<'_> {
    pub(super) fn is_called(&self, node: usize, words: &[&str]) -> bool {
        has_word(without_namespace(&self.skeleton.nodes[node].name), words)
    }

    /// The limb on this side, if names give its top and middle joints.
    pub(super) fn named_limb(&self, words: &LimbWords, side: NamedSide) -> Option<Limb> {
        let mut candidates = self.named_bones_on(side);
        let end = self.best_called(&candidates, words.end, None);

        candidates.retain(|&bone| end.is_none_or(|end| !self.skeleton.contains(end, bone)));
        let mut middles = candidates.clone();
        middles.retain(|&bone| !self.is_called(bone, words.top[0]));
        let middle = self.best_called(&middles, words.middle, end)?;

        candidates.retain(|&bone| !self.skeleton.contains(middle, bone));
        let top = self.best_called(&candidates, words.top, Some(middle))?;
        Some(Limb { top, middle, end })
    }

    /// The bones whose names give this side, other than helpers.
    pub(super) fn named_bones_on(&self, side: NamedSide) -> Vec<usize> {
        let is_wanted = |name: &str| side_in_name(name) == Some(side) && !is_called_helper(name);
        self.bones.iter().copied().filter(|&bone| is_wanted(&self.skeleton.nodes[bone].name)).collect()
    }

    /// The candidate that has the earliest words. One above `below` is preferred, then one that moves skin, and then
    /// the highest in the tree.
    pub(super) fn best_called(&self, candidates: &[usize], words: JointWords, below: Option<usize>) -> Option<usize> {
        let mut called = candidates.to_vec();
        called.retain(|&bone| words.iter().any(|list| self.is_called(bone, list)));
        prefer(&mut called, |bone| below.is_some_and(|below| self.skeleton.contains(bone, below)));
        prefer(&mut called, |bone| self.skin.is_moved_by(bone));

        let earliest = words.iter().find(|list| called.iter().any(|&bone| self.is_called(bone, list)))?;
        called.retain(|&bone| self.is_called(bone, earliest));
        called.into_iter().min_by_key(|&bone| self.skeleton.depth(bone))
    }

    /// Adds the fingers of one side. Each starts at its highest bone, and runs on through that bone's children.
    pub(super) fn add_fingers(&self, roles: &mut Roles, side: NamedSide) {
        let Some(forearm) = roles.get(Part::LowerArm.on(side)) else { return };
        let mut bones = self.named_bones_on(side);
        bones.retain(|&bone| !self.is_called(bone, &["foot", "toe"]));
        prefer(&mut bones, |bone| self.skeleton.contains(forearm, bone) && self.finger_of(bone).is_some());

        for finger in Finger::ALL {
            let mut own = bones.clone();
            own.retain(|&bone| self.finger_of(bone) == Some(finger));
            own.retain(|&bone| finger == Finger::Thumb || !self.is_called(bone, PALM_WORDS));

            let mut next = own.iter().copied().min_by_key(|&bone| self.skeleton.depth(bone));
            for segment in 0..Finger::SEGMENT_COUNT {
                let Some(bone) = next else { break };
                roles.offer(Part::Finger(finger, segment).on(side), next);
                next = own.iter().copied().find(|&child| self.skeleton.parent(child) == Some(bone));
            }
        }
    }

    fn finger_of(&self, bone: usize) -> Option<Finger> {
        const FINGER_WORDS: [(Finger, &[&str]); 5] = [
            (Finger::Thumb, &["thumb"]),
            (Finger::Index, &["index"]),
            (Finger::Little, &["pinky", "pinkie", "little"]),
            (Finger::Ring, &["ring"]),
            (Finger::Middle, &["middle", "mid"]),
        ];
        if let Some((finger, _)) = FINGER_WORDS.iter().find(|(_, words)| self.is_called(bone, words)) {
            return Some(*finger);
        }

        // 3ds Max's Biped counts from the thumb: `Finger0`, `Finger01`, `Finger02`, `Finger1` and so on.
        let pieces = words_and_numbers(&self.skeleton.nodes[bone].name);
        let number = &pieces.windows(2).find(|pair| pair[0] == "finger")?[1];
        let first_digit = number.chars().next()?.to_digit(10)?;
        Finger::ALL.get(first_digit as usize).copied()
    }
}
