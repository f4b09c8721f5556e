//! FBX takes, baked to linear keys.

use super::meshes::blend_channels;
use super::{allocator, explain, quaternion, vector};
use crate::Result;
use crate::formats::reading::Reading;
use crate::rig::{Channel, Clip, Property};

/// Curves between keys are sampled at least this often, on a multiple of the file's frame rate.
const LEAST_SAMPLES_PER_SECOND: f64 = 60.0;

pub(super) fn convert(scene: &ufbx::Scene, reading: &mut Reading) -> Result<Vec<Clip>> {
    let frame_rate =
        Some(scene.settings.frames_per_second).filter(|rate| (1.0..=1000.0).contains(rate)).unwrap_or(30.0);
    let resample_rate = frame_rate * (LEAST_SAMPLES_PER_SECOND / frame_rate).ceil();
    let mut clips = Vec::new();
    for take in &scene.anim_stacks {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            resample_rate,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options)
            .map_err(|error| explain(error).within(format_args!("take \"{}\"", take.element.name)))?;
        let mut channels: Vec<Channel> = baked.nodes.iter().flat_map(node_channels).collect();
        channels.extend(scene.nodes.iter().filter_map(|node| morph_channel(node, &baked)));
        channels.retain(|channel| !channel.seconds.is_empty());
        let earliest = channels.iter().map(|channel| channel.seconds[0]).fold(0.0, f32::min);
        if earliest < 0.0 {
            // A take that plays from zero may still have keys before it; those only lead in.
            let shift = -(take.time_begin as f32).clamp(earliest, 0.0);
            if shift > 0.0 {
                reading
                    .warn(format!("take \"{}\" starts before zero, and is moved {shift} s later", take.element.name));
            }
            channels.iter_mut().for_each(|channel| start_at_zero(channel, shift));
        }
        if !channels.is_empty() {
            clips.push(Clip::new(take.element.name.to_string(), channels));
        }
    }
    Ok(clips)
}

/// Moves the keys `shift` seconds later, and replaces those still before zero with one at zero.
fn start_at_zero(channel: &mut Channel, shift: f32) {
    channel.seconds.iter_mut().for_each(|seconds| *seconds += shift);
    if channel.seconds[0] < 0.0 {
        let mut at_zero = vec![0.0; channel.width()];
        channel.sample(0.0, &mut at_zero);
        let early = channel.seconds.partition_point(|&seconds| seconds <= 0.0);
        channel.values.splice(..early * at_zero.len(), at_zero);
        channel.seconds.splice(..early, [0.0]);
    }
}

fn node_channels(baked: &ufbx::BakedNode) -> [Channel; 3] {
    let node = baked.typed_id as usize;
    let of_vectors = |property, keys: &[ufbx::BakedVec3]| {
        Channel::linear(
            node,
            property,
            keys.iter().map(|key| key.time as f32).collect(),
            keys.iter().flat_map(|key| vector(key.value).to_array()).collect(),
        )
    };
    let turns = &baked.rotation_keys;
    let rotation = Channel::linear(
        node,
        Property::Rotation,
        turns.iter().map(|key| key.time as f32).collect(),
        turns.iter().flat_map(|key| quaternion(key.value).to_array()).collect(),
    );
    [
        of_vectors(Property::Translation, &baked.translation_keys),
        rotation,
        of_vectors(Property::Scale, &baked.scale_keys),
    ]
}

/// The weights of all of a node's morph targets, keyed wherever one of them changes course.
fn morph_channel(node: &ufbx::Node, baked: &ufbx::BakedAnim) -> Option<Channel> {
    let keys_of = |channel: &ufbx::BlendChannel| {
        let element = baked.elements.iter().find(|element| element.element_id == channel.element.element_id)?;
        Some(&element.props.iter().find(|prop| prop.name == "DeformPercent")?.keys).filter(|keys| !keys.is_empty())
    };
    let channels: Vec<_> = blend_channels(node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0)?)
        .map(|channel| (channel, keys_of(channel)))
        .collect();
    let mut seconds = Vec::new();
    for (channel, keys) in channels.iter().filter_map(|(channel, keys)| Some((channel, keys.as_ref()?))) {
        seconds.extend(keys.iter().map(|key| key.time));
        // In-between shapes take over from each other between keys.
        for (pair, shape) in keys.windows(2).flat_map(|pair| channel.keyframes.iter().map(move |shape| (pair, shape))) {
            let share = (100.0 * shape.target_weight - pair[0].value.x) / (pair[1].value.x - pair[0].value.x);
            seconds.extend((share > 0.0 && share < 1.0).then(|| pair[0].time + share * (pair[1].time - pair[0].time)));
        }
    }
    seconds.sort_by(f64::total_cmp);
    seconds.dedup_by_key(|seconds| *seconds as f32);
    let mut weights = Vec::new();
    for &time in &seconds {
        for (channel, keys) in &channels {
            let amount = keys.as_ref().map_or(channel.weight, |keys| ufbx::evaluate_baked_vec3(keys, time).x / 100.0);
            weights.extend(shape_weights(
                &channel.keyframes.iter().map(|shape| shape.target_weight).collect::<Vec<_>>(),
                amount,
            ));
        }
    }
    (!weights.is_empty()).then(|| {
        Channel::linear(
            node.element.typed_id as usize,
            Property::MorphWeights,
            seconds.iter().map(|&time| time as f32).collect(),
            weights,
        )
    })
}

/// The weight of each shape when its channel is at `amount`. Each shape is whole at its own
/// amount in `full_at`, none shows at zero, and the ends are extended.
fn shape_weights(full_at: &[f64], amount: f64) -> Vec<f32> {
    let mut stops: Vec<(f64, Option<usize>)> =
        full_at.iter().copied().zip((0..).map(Some)).chain([(0.0, None)]).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut weights = vec![0.0; full_at.len()];
    if let Some(span) = stops
        .windows(2)
        .find(|span| amount <= span[1].0)
        .or(stops.windows(2).last())
        .filter(|span| span[1].0 > span[0].0)
    {
        let share = (amount - span[0].0) / (span[1].0 - span[0].0);
        for (shape, weight) in [(span[0].1, 1.0 - share), (span[1].1, share)] {
            shape.into_iter().for_each(|shape| weights[shape] = weight as f32);
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_between_shapes_hand_over_linearly() {
        assert_eq!(shape_weights(&[1.0], 0.25), [0.25]);
        assert_eq!(shape_weights(&[0.5, 1.0], 0.25), [0.5, 0.0]);
        assert_eq!(shape_weights(&[0.5, 1.0], 0.875), [0.25, 0.75]);
    }

    #[test]
    fn keys_before_zero_become_one_key_at_zero() {
        let mut channel = Channel::linear(0, Property::MorphWeights, vec![-1.0, 3.0], vec![0.0, 8.0]);
        start_at_zero(&mut channel, 0.0);
        assert_eq!((channel.seconds, channel.values), (vec![0.0, 3.0], vec![2.0, 8.0]));
    }
}
