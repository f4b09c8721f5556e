//! What a node's name says: which part of a body it is, and on which side.

use crate::text::words;

/// The character's own side, as a name gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum NamedSide {
    Left,
    Right,
}

impl NamedSide {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

#[rustfmt::skip]
const FOOT_WORDS: &[&str] = &[
    "foot", "feet", "paw", "hoof", "forefoot", "hindfoot", "forepaw", "hindpaw",
    "pied", "pie", "piede", "pé", "fuss", "fuß", "voet", "stopa", "стопа", "ступня", "발",
];

/// Japanese and Chinese names have no spaces, so these are looked for anywhere in a name. In
/// MikuMikuDance 足 alone is the thigh.
const FOOT_CHARACTERS: &[&str] = &["足首", "脚踝", "腳踝", "脚掌", "腳掌"];

const ANKLE_WORDS: &[&str] = &["ankle", "cheville", "tobillo", "knöchel", "발목"];

/// The parts of a foot.
const TOE_WORDS: &[&str] = &["toe", "toes", "ball", "heel"];

const HIP_WORDS: &[&str] = &["hip", "hips", "pelvis", "thigh", "upleg", "upperleg"];

const THIGH_WORDS: &[&str] = &["thigh", "upleg", "upperleg"];

/// The parts of a leg above its ankle.
const SHIN_WORDS: &[&str] = &["knee", "shin", "calf", "thigh", "lowerleg"];

/// Any part of a limb that a creature may walk on.
const LIMB_WORDS: &[&str] = &["leg", "legs", "hand", "finger", "forearm", "claw", "shoe", "boot"];

/// Words for the nodes that an animator moves, which deform nothing themselves.
const CONTROL_WORDS: &[&str] = &["ik", "ctrl", "control", "target", "roll", "mch", "org", "offset", "grp"];

/// Things that reach the ground and are not feet.
const ACCESSORY_WORDS: &[&str] = &[
    "skirt", "dress", "cape", "cloak", "coat", "robe", "cloth", "tail", "hair", "wing", "weapon", "sword", "staff",
    "shield", "prop", "wheel", "fin", "fins", "fluke", "gown", "hem", "pectoral",
];

/// Words for the left side, with those for the right below. In `fl`, `bl`, `hl`, `rl` and the like, the other
/// letter stands for front, back, hind or rear.
const LEFT_WORDS: &[&str] = &["l", "left", "lt", "lf", "lft", "fl", "bl", "hl", "lb", "lh", "rl", "gauche", "links"];
const RIGHT_WORDS: &[&str] = &["r", "right", "rt", "rf", "rgt", "fr", "br", "hr", "rb", "rh", "rr", "droit", "rechts"];

/// A stem is what is left of a word without its side, as `foot` is of `lfoot`. A stem shorter than this is not
/// matched, or `pier` would be read as `pie` on the right.
const SHORTEST_SIDED_STEM_BYTES: usize = 4;

pub(crate) fn is_called_foot(name: &str) -> bool {
    has_word(name, FOOT_WORDS) || FOOT_CHARACTERS.iter().any(|characters| name.contains(characters))
}

pub(crate) fn is_called_ankle(name: &str) -> bool {
    has_word(name, ANKLE_WORDS)
}

pub(crate) fn is_called_toe(name: &str) -> bool {
    has_word(name, TOE_WORDS) || name.contains("つま先")
}

pub(crate) fn is_called_hip(name: &str) -> bool {
    has_word(name, HIP_WORDS)
}

pub(crate) fn is_called_thigh(name: &str) -> bool {
    has_word(name, THIGH_WORDS)
}

pub(crate) fn is_called_shin(name: &str) -> bool {
    has_word(name, SHIN_WORDS)
}

pub(crate) fn is_called_limb(name: &str) -> bool {
    has_word(name, LIMB_WORDS) || is_called_shin(name) || is_called_toe(name)
}

pub(crate) fn is_called_control(name: &str) -> bool {
    has_word(name, CONTROL_WORDS)
}

pub(crate) fn is_called_accessory(name: &str) -> bool {
    words(name).iter().any(|word| ACCESSORY_WORDS.contains(&word.as_str()))
}

/// The side given by the last word in a name that gives one. A namespace, up to a `:` or `|`, is ignored, since
/// it may hold any letters.
pub(crate) fn side_in_name(name: &str) -> Option<NamedSide> {
    words(without_namespace(name)).iter().rev().find_map(|word| side_in_word(word))
}

/// What follows the last `:` or `|`.
pub(crate) fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// The side that one word gives: by being a side word, by starting with `left` or `right`, by holding 左 or 右, or
/// by joining a side to `foot` or `ankle`.
fn side_in_word(word: &str) -> Option<NamedSide> {
    if LEFT_WORDS.contains(&word) || word.contains('左') || word.starts_with("left") {
        return Some(NamedSide::Left);
    }
    if RIGHT_WORDS.contains(&word) || word.contains('右') || word.starts_with("right") {
        return Some(NamedSide::Right);
    }
    let sided_foot = sided_stems(word).into_iter().find(|sided| sided.stem == "foot" || sided.stem == "ankle")?;
    Some(sided_foot.side)
}

/// Whether any word of the name is in `wanted`, either as it is or without a side that is joined to it, as in `lfoot`.
/// Two words in a row also count as one, as in `LowerLeg`.
pub(super) fn has_word(name: &str, wanted: &[&str]) -> bool {
    let words = words(name);
    if words.windows(2).any(|pair| wanted.contains(&pair.concat().as_str())) {
        return true;
    }
    for word in words {
        if wanted.contains(&word.as_str()) {
            return true;
        }
        for SidedStem { stem, .. } in sided_stems(&word) {
            if stem.len() >= SHORTEST_SIDED_STEM_BYTES && wanted.contains(&stem) {
                return true;
            }
        }
    }
    false
}

/// A word such as `leftfoot` or `lfoot`, taken apart.
struct SidedStem<'a> {
    side: NamedSide,
    stem: &'a str,
}

/// Every way to read a word as a stem with a side before or after it.
fn sided_stems(word: &str) -> Vec<SidedStem<'_>> {
    let mut stems = Vec::new();
    for (mark, side) in
        [("left", NamedSide::Left), ("right", NamedSide::Right), ("l", NamedSide::Left), ("r", NamedSide::Right)]
    {
        if let Some(stem) = word.strip_prefix(mark) {
            stems.push(SidedStem { side, stem });
        }
        if let Some(stem) = word.strip_suffix(mark) {
            stems.push(SidedStem { side, stem });
        }
    }
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn feet_and_sides_are_read_from_the_usual_conventions() {
        for name in [
            "mixamorig:LeftFoot",
            "Bip01 L Foot",
            "DEF-footL",
            "foot_l",
            "lfoot",
            "leftfoot",
            "左足首",
            "Paw_FL",
            "J_Bip_L_Foot",
        ] {
            assert!(is_called_foot(name), "{name}");
            assert_eq!(side_in_name(name), Some(NamedSide::Left), "{name}");
        }
    }

    #[test]
    fn names_that_only_hold_a_foot_word_are_not_feet() {
        for name in ["Bip01 Footsteps", "football", "左足", "pier", "pawn"] {
            assert!(!is_called_foot(name), "{name}");
        }
    }
}
