//! Feet that are called feet, and have the flesh to match.

use super::body::Body;
use crate::sole::Side;
use crate::text::words;

const FOOT_WORDS: [&str; 19] = [
    "foot",
    "feet",
    "paw",
    "hoof",
    "forefoot",
    "hindfoot",
    "forepaw",
    "hindpaw",
    "pied",
    "pie",
    "piede",
    "pé",
    "fuss",
    "fuß",
    "voet",
    "stopa",
    "стопа",
    "ступня",
    "발",
];
const ANKLE_WORDS: [&str; 5] = ["ankle", "cheville", "tobillo", "knöchel", "발목"];

/// Japanese and Chinese names have no spaces. In MikuMikuDance 足 alone is the thigh.
const FOOT_SIGNS: [&str; 5] = ["足首", "脚踝", "腳踝", "脚掌", "腳掌"];

/// The word, and the word without a side run on to it, as in `leftfoot` or `lfoot`.
fn stems(word: &str) -> impl Iterator<Item = (Option<Side>, &str)> {
    let marks = [("left", Side::Left), ("right", Side::Right), ("l", Side::Left), ("r", Side::Right)];
    let stripped = marks.into_iter().flat_map(move |(mark, side)| {
        [word.strip_prefix(mark), word.strip_suffix(mark)].into_iter().flatten().map(move |stem| (Some(side), stem))
    });
    stripped.chain([(None, word)])
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name)
        .iter()
        .any(|word| stems(word).any(|(side, stem)| wanted.contains(&stem) && (side.is_none() || stem.len() > 3)))
}

fn is_called_foot(name: &str) -> bool {
    has_word(name, &FOOT_WORDS) || FOOT_SIGNS.iter().any(|sign| name.contains(sign))
}

/// The side that a name gives, read from its end, since a namespace may hold any letters.
pub(super) fn side_in_name(name: &str) -> Option<Side> {
    let own_name = name.rsplit([':', '|']).next().unwrap_or(name);
    words(own_name).iter().rev().find_map(|word| match word.as_str() {
        "l" | "left" | "lt" | "lf" | "lft" | "fl" | "bl" | "hl" | "lb" | "lh" | "rl" | "gauche" | "links" => {
            Some(Side::Left)
        }
        "r" | "right" | "rt" | "rf" | "rgt" | "fr" | "br" | "hr" | "rb" | "rh" | "rr" | "droit" | "rechts" => {
            Some(Side::Right)
        }
        word if word.contains('左') || word.starts_with("left") => Some(Side::Left),
        word if word.contains('右') || word.starts_with("right") => Some(Side::Right),
        word => stems(word).find_map(|(side, stem)| side.filter(|_| stem == "foot" || stem == "ankle")),
    })
}

pub(super) fn named_feet(body: &Body) -> Vec<usize> {
    let skeleton = &body.rig.skeleton;
    // A node with no vertices under it is an IK target or a control, whatever it is called.
    let is_plausible = |&node: &usize| {
        let (name, flesh) = (body.name(node), body.all[node]);
        let looks_like_a_foot = body.share(flesh.size().y) < 0.5 && body.altitude(flesh.min.y) < 0.35;
        let is_limb_end =
            skeleton.nodes[node].is_bone && (side_in_name(name).is_some() || skeleton.subtree(node).len() <= 3);
        body.count[node] > 0
            && (is_called_foot(name) || has_word(name, &ANKLE_WORDS))
            && (looks_like_a_foot || is_limb_end)
    };
    let named: Vec<usize> = skeleton.parents_first().iter().copied().filter(is_plausible).collect();
    let under =
        |node: usize| named.iter().copied().filter(move |&other| other != node && skeleton.contains(node, other));
    let holds_both_sides = |node: usize| {
        [Side::Left, Side::Right]
            .iter()
            .all(|&side| under(node).any(|other| side_in_name(body.name(other)) == Some(side)))
    };
    // An "ankle" far above a "foot" is a hock.
    let is_hock = |node: usize| {
        !is_called_foot(body.name(node))
            && body.share(body.rest.position(node).y - body.all[node].min.y) > 0.15
            && under(node).any(|other| is_called_foot(body.name(other)))
    };
    let eligible: Vec<usize> =
        named.iter().copied().filter(|&node| !holds_both_sides(node) && !is_hock(node)).collect();
    let mut topmost: Vec<usize> = eligible
        .iter()
        .copied()
        .filter(|&node| !eligible.iter().any(|&other| other != node && skeleton.contains(other, node)))
        .collect();

    // A weightless control that only carries the foot gives way to it.
    for node in &mut topmost {
        let carried = |&other: &usize| {
            skeleton.nodes[other].is_bone && body.count[other] == body.count[*node] && !body.own[other].is_empty()
        };
        if has_word(body.name(*node), &["ik", "ctrl", "control", "target", "roll", "mch", "org", "offset", "grp"]) {
            *node = under(*node).find(carried).unwrap_or(*node);
        }
    }
    // Twist and corrective bones beside a foot share its name and its spot.
    topmost.sort_by_key(|&node| (!is_called_foot(body.name(node)), std::cmp::Reverse(body.count[node])));
    let mut feet: Vec<usize> = Vec::new();
    for node in topmost {
        let is_helper_of = |&foot: &usize| {
            let is_sibling = skeleton.parent(node) == skeleton.parent(foot)
                && side_in_name(body.name(node)) == side_in_name(body.name(foot));
            body.share_a_spot(foot, node)
                || (is_sibling
                    && body.rest.position(node).distance(body.rest.position(foot)) < 0.3 * body.footprint(foot))
        };
        if !feet.iter().any(is_helper_of) {
            feet.push(node);
        }
    }
    feet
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
            assert_eq!((is_called_foot(name), side_in_name(name)), (true, Some(Side::Left)), "{name}");
        }
        for name in ["Bip01 Footsteps", "football", "左足", "pier", "pawn"] {
            assert!(!is_called_foot(name), "{name}");
        }
    }
}
