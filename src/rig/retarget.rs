//! Moves clips from another file onto a rig with the same bones.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{Channel, Clip, Interpolation, Property, Rig, Skeleton, Transform};

/// Clips for the target rig.
pub(crate) struct Retargeted {
    pub clips: Vec<Clip>,
    /// The animated nodes of the source that have no one namesake in the target.
    pub unmatched: Vec<String>,
    pub matched_count: usize,
}

/// Matches nodes by name, then by name without its namespace. Units and axes above the matched
/// bones may differ between the files; the bones' own axes must agree.
pub(crate) fn retarget(source: &Rig, target: &Rig) -> Retargeted {
    let target_of = match_nodes(&source.skeleton, &target.skeleton);
    let (source_rest, target_rest) = (source.rest_pose(), target.rest_pose());
    let conversion = |from: usize, to: usize| {
        let (source_parent, target_parent) = (source.skeleton.parent(from), target.skeleton.parent(to));
        let world_from_source = source_parent.map_or(Mat4::IDENTITY, |parent| source_rest.world_from_node[parent]);
        let world_from_target = target_parent.map_or(Mat4::IDENTITY, |parent| target_rest.world_from_node[parent]);
        let target_from_source = Some(world_from_target.inverse() * world_from_source)
            .filter(|matrix| matrix.is_finite())
            .unwrap_or(Mat4::IDENTITY);
        let parents_match =
            source_parent.is_some_and(|parent| source.skeleton.nodes[parent].is_bone && target_of[parent].is_some());
        if parents_match {
            Mat4::from_scale(Vec3::splat(target_from_source.determinant().abs().cbrt()))
        } else {
            target_from_source
        }
    };

    let (mut unmatched, mut matched) = (BTreeSet::new(), BTreeSet::new());
    let mut move_clip = |clip: &Clip| {
        // A bone with no keys holds the source file's own rotation, which need not be the target's.
        let keyed: BTreeSet<usize> = clip
            .channels
            .iter()
            .filter(|channel| channel.property == Property::Rotation)
            .map(|channel| channel.node)
            .collect();
        let held = source.skeleton.bones().filter(|&bone| target_of[bone].is_some() && !keyed.contains(&bone));
        let held = held.map(|bone| {
            Channel::linear(
                bone,
                Property::Rotation,
                vec![clip.start_seconds()],
                source.skeleton.nodes[bone].rest.rotation.to_array().into(),
            )
        });
        let mut channels = Vec::new();
        for mut channel in clip.channels.iter().cloned().chain(held) {
            let fits = |&node: &usize| {
                channel.property != Property::MorphWeights
                    || target.meshes.iter().any(|mesh| mesh.node == node && mesh.morphs.len() == channel.width())
            };
            let Some(node) = target_of[channel.node].filter(fits) else {
                unmatched.insert(channel.node);
                continue;
            };
            matched.insert(node);
            let target_from_source = conversion(channel.node, node);
            convert_keys(&mut channel, target_from_source);
            channels.push(Channel { node, ..channel });
        }
        Clip::new(clip.name.clone(), channels)
    };
    let clips = source.clips.iter().map(&mut move_clip).collect();
    Retargeted {
        clips,
        unmatched: unmatched.into_iter().map(|node| source.skeleton.label(node)).collect(),
        matched_count: matched.len(),
    }
}

fn convert_keys(channel: &mut Channel, target_from_source: Mat4) {
    match channel.property {
        Property::Translation => {
            for (index, value) in channel.values.chunks_mut(3).enumerate() {
                let is_tangent = channel.interpolation == Interpolation::CubicSpline && index % 3 != 1;
                (target_from_source * Vec3::from_slice(value).extend(if is_tangent { 0.0 } else { 1.0 }))
                    .truncate()
                    .write_to_slice(value);
            }
        }
        Property::Rotation => {
            let turn = Transform::from_matrix(target_from_source).rotation;
            channel.values.chunks_mut(4).for_each(|value| (turn * Quat::from_slice(value)).write_to_slice(value));
        }
        Property::Scale | Property::MorphWeights => {}
    }
}

fn match_nodes(source: &Skeleton, target: &Skeleton) -> Vec<Option<usize>> {
    let bare = |name: &str| name.rsplit([':', '|']).next().unwrap_or(name).to_owned();
    let mut by_bare_name = FxHashMap::<String, Vec<usize>>::default();
    target
        .nodes
        .iter()
        .enumerate()
        .for_each(|(index, node)| by_bare_name.entry(bare(&node.name)).or_default().push(index));
    let find = |node: usize| {
        let name = &source.nodes[node].name;
        let mut candidates = by_bare_name.get(&bare(name)).filter(|_| !name.is_empty())?.clone();
        let parent_name =
            |skeleton: &Skeleton, node: usize| skeleton.parent(node).map(|parent| bare(&skeleton.nodes[parent].name));
        let preferences: [&dyn Fn(usize) -> bool; 3] = [
            &|other| target.nodes[other].name == *name,
            &|other| target.nodes[other].is_bone == source.nodes[node].is_bone,
            &|other| parent_name(target, other) == parent_name(source, node),
        ];
        for prefer in preferences {
            if candidates.iter().any(|&other| prefer(other)) {
                candidates.retain(|&other| prefer(other));
            }
        }
        (candidates.len() == 1).then(|| candidates[0])
    };
    (0..source.nodes.len()).map(find).collect()
}
