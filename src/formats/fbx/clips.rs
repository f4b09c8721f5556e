//! Converts FBX takes, which are its animations, to clips with linear keys.

use std::ops::RangeInclusive;

use super::blend_shapes::morph_channel;
use super::load::{explain, limited_allocator};
use super::maths::{quaternion, vector};
use crate::Result;
use crate::formats::reading::Reading;
use crate::rig::{Channel, Clip, Property};
use crate::warning::FileWarning;

/// Curves between keys are sampled at least this often, on a multiple of the file's frame rate.
const LEAST_SAMPLES_PER_SECOND: f64 = 60.0;

const PLAUSIBLE_FRAMES_PER_SECOND: RangeInclusive<f64> = 1.0..=1000.0;

/// For a file whose own rate is not plausible.
const DEFAULT_FRAMES_PER_SECOND: f64 = 30.0;

/// A clip for each take that animates something.
pub(super) fn convert(scene: &ufbx::Scene, reading: &mut Reading) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for take in &scene.anim_stacks {
        let mut channels = bake_take(scene, take)?;
        if !channels.is_empty() {
            remove_keys_before_zero(&mut channels, take, reading);
            clips.push(Clip::new(take.element.name.to_string(), channels));
        }
    }
    Ok(clips)
}

/// The take's channels, each with at least one key.
fn bake_take(scene: &ufbx::Scene, take: &ufbx::AnimStack) -> Result<Vec<Channel>> {
    let options = ufbx::BakeOpts {
        temp_allocator: limited_allocator(),
        result_allocator: limited_allocator(),
        resample_rate: samples_per_second(scene),
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &take.anim, options)
        .map_err(|error| explain(error).within(format_args!("take \"{}\"", take.element.name)))?;

    let mut channels = Vec::new();
    for baked_node in &baked.nodes {
        let node = baked_node.typed_id as usize;
        channels.push(vector_channel(node, Property::Translation, &baked_node.translation_keys));
        channels.push(rotation_channel(node, &baked_node.rotation_keys));
        channels.push(vector_channel(node, Property::Scale, &baked_node.scale_keys));
    }
    for node in &scene.nodes {
        if let Some(channel) = morph_channel(node, &baked) {
            channels.push(channel);
        }
    }
    channels.retain(|channel| !channel.seconds.is_empty());
    Ok(channels)
}

/// The smallest multiple of the file's frame rate that reaches [`LEAST_SAMPLES_PER_SECOND`].
fn samples_per_second(scene: &ufbx::Scene) -> f64 {
    let mut frames_per_second = scene.settings.frames_per_second;
    if !PLAUSIBLE_FRAMES_PER_SECOND.contains(&frames_per_second) {
        frames_per_second = DEFAULT_FRAMES_PER_SECOND;
    }
    let samples_per_frame = (LEAST_SAMPLES_PER_SECOND / frames_per_second).ceil();
    frames_per_second * samples_per_frame
}

fn vector_channel(node: usize, property: Property, keys: &[ufbx::BakedVec3]) -> Channel {
    let seconds = keys.iter().map(|key| key.time as f32).collect();
    let values = keys.iter().flat_map(|key| vector(key.value).to_array()).collect();
    Channel::linear(node, property, seconds, values)
}

fn rotation_channel(node: usize, keys: &[ufbx::BakedQuat]) -> Channel {
    let seconds = keys.iter().map(|key| key.time as f32).collect();
    let values = keys.iter().flat_map(|key| quaternion(key.value).to_array()).collect();
    Channel::linear(node, Property::Rotation, seconds, values)
}

/// Makes every key time zero or later, as glTF needs. A take whose stated start is before zero is moved later, with a
/// warning. Keys that are still before zero are outside the part that plays, and are cut.
fn remove_keys_before_zero(channels: &mut [Channel], take: &ufbx::AnimStack, reading: &mut Reading) {
    let earliest_seconds = channels.iter().map(|channel| channel.seconds[0]).fold(0.0, f32::min);
    if earliest_seconds >= 0.0 {
        return;
    }

    let start_seconds = (take.time_begin as f32).clamp(earliest_seconds, 0.0);
    let delay_seconds = -start_seconds;
    if delay_seconds > 0.0 {
        reading.warn(FileWarning::FbxTakeMoved { take: take.element.name.to_string(), seconds: delay_seconds });
    }

    for channel in channels {
        for seconds in &mut channel.seconds {
            *seconds += delay_seconds;
        }
        cut_at_zero(channel);
    }
}

/// Replaces the keys before zero with one key at zero, which has the channel's value there.
fn cut_at_zero(channel: &mut Channel) {
    if channel.seconds[0] < 0.0 {
        let width = channel.width();
        let mut value_at_zero = vec![0.0; width];
        channel.sample(0.0, &mut value_at_zero);

        let early_key_count = channel.seconds.partition_point(|&seconds| seconds <= 0.0);
        channel.values.splice(..early_key_count * width, value_at_zero);
        channel.seconds.splice(..early_key_count, [0.0]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_before_zero_become_one_key_at_zero() {
        let mut channel = Channel::linear(0, Property::MorphWeights, vec![-1.0, 3.0], vec![0.0, 8.0]);

        cut_at_zero(&mut channel);

        // Zero is a quarter of the way from -1 s to 3 s, so its value is 8 / 4.
        assert_eq!(channel.seconds, [0.0, 3.0]);
        assert_eq!(channel.values, [2.0, 8.0]);
    }
}
