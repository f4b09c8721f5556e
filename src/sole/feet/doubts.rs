//! Judges the limb ends that only their geometry gave away. A pair that reaches lowest may be fins, or a robe's hem.
//!
//! A limb is the nodes above a foot that have no other foot under them.

use glam::Vec3Swizzles;

use super::body::{Body, HIGHEST_ANKLE};
use crate::rig::Rig;
use crate::rig::names::{is_called_ankle, is_called_foot, is_called_limb, is_called_shin, is_called_thigh};
use crate::warning::FootDoubt;

/// Lengths below are fractions of the character's height. A character that stands has its lowest point this near zero.
const FLOOR_MARGIN: f32 = 0.05;

/// A skin that runs from one limb to another below this height is a hem.
const HIGHEST_HEM: f32 = 0.05;

/// A swimmer is over this many times as long as it is tall.
const SWIMMER_LENGTH_IN_HEIGHTS: f32 = 2.0;

/// It is also over this many times as long as its fins reach down.
const SWIMMER_LENGTH_IN_FINS: f32 = 5.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Foot,
    Unsure(FootDoubt),
    NotAFoot(FootDoubt),
}

/// Judges `root`, which is one of `feet`.
pub(super) fn judge(rig: &Rig, body: &Body, root: usize, feet: &[usize]) -> Verdict {
    let skeleton = body.skeleton;
    let holds_another_foot = |node: usize| feet.iter().any(|&foot| foot != root && skeleton.contains(node, foot));
    let limb: Vec<usize> = skeleton.lineage(root).take_while(|&node| !holds_another_foot(node)).collect();
    let limb_top = limb.last().copied().unwrap_or(root);
    let is_named_as_limb = limb.iter().any(|&node| is_called_limb(body.name(node)));

    let is_above_ankle = is_named_above_ankle(body, root);
    let is_high = body.fraction_of_height(body.position(root).y - body.lowest_y(root)) > HIGHEST_ANKLE;
    let is_a_whole_named_leg = is_named_as_limb && limb.len() == 1;
    if has_hem(body, root, limb_top) && (is_above_ankle || (is_high && !is_a_whole_named_leg)) {
        return Verdict::NotAFoot(FootDoubt::AboveAnkle);
    }
    let is_like_a_knee = is_high && limb.len() == 2 && body.is_bone(root) && feet.len() == 2;
    if is_above_ankle || is_like_a_knee {
        return Verdict::Unsure(FootDoubt::AboveAnkle);
    }
    if is_named_as_limb {
        return Verdict::Foot;
    }

    match count_signs_of_a_fin(rig, body, root, limb_top, feet.len()) {
        0 => Verdict::Foot,
        1 => Verdict::Unsure(FootDoubt::LikeAFin),
        _ => Verdict::NotAFoot(FootDoubt::LikeAFin),
    }
}

/// Whether a node is called a knee or a shin, hangs from a thigh, or has a bone under it that is called a foot.
fn is_named_above_ankle(body: &Body, root: usize) -> bool {
    let is_foot_bone = |&node: &usize| is_called_foot(body.name(node)) || is_called_ankle(body.name(node));
    let hangs_from_a_thigh = body.skeleton.parent(root).is_some_and(|parent| is_called_thigh(body.name(parent)));
    is_called_shin(body.name(root)) || hangs_from_a_thigh || body.skeleton.subtree(root)[1..].iter().any(is_foot_bone)
}

/// Whether the skin runs, down at the floor, from a foot's vertices to vertices outside its limb.
fn has_hem(body: &Body, root: usize, limb_top: usize) -> bool {
    body.lowest_joins.iter().any(|(join, &join_y)| {
        let leaves_limb = body.skeleton.contains(root, join.from) && !body.skeleton.contains(limb_top, join.to);
        leaves_limb && body.fraction_of_height(join_y - body.lowest_y(root)) < HIGHEST_HEM
    })
}

fn count_signs_of_a_fin(rig: &Rig, body: &Body, root: usize, limb_top: usize, foot_count: usize) -> usize {
    let floats = body.fraction_of_height(body.lowest_y(root)).abs() > FLOOR_MARGIN;
    let has_clip = |word: &str| rig.clips.iter().any(|clip| clip.name.to_lowercase().contains(word));
    let only_swims = has_clip("swim") && !has_clip("walk") && !has_clip("run");

    // Spiders and lizards sprawl on short legs too, but on more than two, and with more joints.
    const FEWEST_JOINTS_OF_A_LEG: usize = 3;
    let is_jointed = body.skeleton.subtree(limb_top).len() >= FEWEST_JOINTS_OF_A_LEG;
    let most_signs_by_shape = if foot_count > 2 { usize::from(!is_jointed) } else { 2 };
    let signs_by_shape = count_signs_by_shape(body, root, limb_top).min(most_signs_by_shape);
    usize::from(floats) + usize::from(only_swims) + signs_by_shape
}

/// One sign for a limb that reaches farther out than down, and one for a limb that is short on a long body.
fn count_signs_by_shape(body: &Body, root: usize, limb_top: usize) -> usize {
    // A foot that hangs from the rig's root has no limb to judge.
    let Some(trunk) = body.skeleton.parent(limb_top).filter(|&trunk| !body.carried_bounds[trunk].is_empty()) else {
        return 0;
    };
    let base = body.position(limb_top);
    let bounds = body.subtree_bounds[root];
    let drop = base.y.max(body.position(trunk).y) - bounds.min.y;
    let reach = (bounds.max - base).abs().max((bounds.min - base).abs()).xz().length();

    let size = body.character_bounds.size();
    let length = size.xz().max_element();
    let is_stubby = length > SWIMMER_LENGTH_IN_HEIGHTS * size.y && length > SWIMMER_LENGTH_IN_FINS * drop;
    usize::from(reach > drop) + usize::from(is_stubby)
}
