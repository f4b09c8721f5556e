//! Finds the hip and the knee above a foot.

use crate::rig::Pose;
use crate::sole::Leg;
use crate::sole::bake::Baker;

/// A hip must be more than this share of the rig's height above the ankle, or the chain is no leg.
const LEAST_LEG_SHARE: f32 = 0.05;

/// Finds the leg above an ankle. The hip is the highest of [`own_bones_above`], and the knee is the bone below it that
/// is nearest to halfway between hip and ankle. `None` if there are fewer than two such bones, or the hip is too low.
pub(super) fn find_leg(baker: &Baker, ankle: usize, rest_pose: &Pose) -> Option<Leg> {
    let bones = own_bones_above(baker, ankle);
    let (&hip, below_hip) = bones.split_last()?;
    let hip_position = rest_pose.position(hip);
    let ankle_position = rest_pose.position(ankle);

    let halfway = hip_position.midpoint(ankle_position);
    let from_halfway = |bone: usize| rest_pose.position(bone).distance(halfway);
    let knee = below_hip.iter().copied().min_by(|&a, &b| from_halfway(a).total_cmp(&from_halfway(b)))?;

    let is_tall_enough = hip_position.y - ankle_position.y > LEAST_LEG_SHARE * baker.rig.height();
    if !is_tall_enough {
        return None;
    }
    Leg::new(baker.rig.skeleton.names_and_parents(), hip, knee, ankle)
}

/// The ankle's ancestors from the lowest up, stopping before the first that is not a bone or that has another foot
/// under it. If the rig has only one foot, at most the lowest two are returned.
fn own_bones_above(baker: &Baker, ankle: usize) -> Vec<usize> {
    let skeleton = &baker.rig.skeleton;
    let carries_another_foot =
        |node: usize| baker.feet.iter().any(|foot| foot.root.node != ankle && skeleton.contains(node, foot.root.node));

    let ancestors = skeleton.lineage(ankle).skip(1);
    let mut bones: Vec<usize> =
        ancestors.take_while(|&node| skeleton.nodes[node].is_bone && !carries_another_foot(node)).collect();

    // With no other foot to mark where the leg ends, the leg is taken to be just a shin and a thigh.
    if baker.feet.len() == 1 {
        bones.truncate(2);
    }
    bones
}
