//! Converts FBX takes, which are its animations, to clips with linear keys.

use std::collections::BTreeSet;

use super::blend_shapes::{SliderKey, morph_channel};
use super::load::{explain, limited_allocator};
use super::maths::{quaternion, vector};
use super::takes::{TakeSpan, samples_per_second};
use crate::Result;
use crate::formats::limits::{Budget, KEYS};
use crate::formats::reading::Reading;
use crate::rig::{Channel, Clip, Property};
use crate::warning::FileWarning;

/// A blend channel's keys are in per cent.
const PERCENT: f64 = 100.0;

/// A clip for each take that animates something. It has keys from the take's start to its stop, and no others.
pub(super) fn convert(scene: &ufbx::Scene, reading: &mut Reading) -> Result<Vec<Clip>> {
    let key_budget = Budget::new(KEYS);
    let mut clips = Vec::new();
    for take in &scene.anim_stacks {
        reading.progress.check()?;
        let name = take.element.name.to_string();
        let span = TakeSpan::stated_by(scene, take, reading);

        let channels = TakeBaker::new(scene, take, span, &key_budget)
            .and_then(|baker| baker.channels())
            .map_err(|error| error.within(format_args!("take \"{name}\"")))?;
        if !channels.is_empty() {
            clips.push(cut_to_span(Clip::new(name, channels), span, reading));
        }
    }
    Ok(clips)
}

/// Turns one take's curves into channels. ufbx bakes a curve only between its keys, so an element that moves beyond
/// them is sampled here, over the take's whole span.
struct TakeBaker<'a> {
    scene: &'a ufbx::Scene,
    take: &'a ufbx::AnimStack,
    baked: ufbx::BakedAnimRoot,
    /// The ids of the elements to sample.
    sampled_elements: BTreeSet<u32>,
    sample_seconds: Vec<f64>,
}

impl<'a> TakeBaker<'a> {
    fn new(
        scene: &'a ufbx::Scene,
        take: &'a ufbx::AnimStack,
        span: Option<TakeSpan>,
        key_budget: &Budget,
    ) -> Result<Self> {
        let options = ufbx::BakeOpts {
            temp_allocator: limited_allocator(),
            result_allocator: limited_allocator(),
            resample_rate: samples_per_second(scene),
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(explain)?;

        let mut baker = Self { scene, take, baked, sampled_elements: BTreeSet::new(), sample_seconds: Vec::new() };
        if let Some(span) = span {
            baker.sampled_elements = span.elements_moved_beyond_keys(take);
            if !baker.sampled_elements.is_empty() {
                baker.sample_seconds = span.sample_seconds(samples_per_second(scene));
            }
        }
        key_budget.spend(baker.sampled_elements.len().saturating_mul(baker.sample_seconds.len()))?;
        Ok(baker)
    }

    /// The take's channels, each with at least one key.
    fn channels(&self) -> Result<Vec<Channel>> {
        let mut channels = Vec::new();
        for baked_node in &self.baked.nodes {
            let node = baked_node.typed_id as usize;
            if self.sampled_elements.contains(&baked_node.element_id) {
                channels.extend(self.sampled_channels(node));
            } else {
                channels.push(vector_channel(node, Property::Translation, &baked_node.translation_keys));
                channels.push(rotation_channel(node, &baked_node.rotation_keys));
                channels.push(vector_channel(node, Property::Scale, &baked_node.scale_keys));
            }
        }
        for node in &self.scene.nodes {
            channels.extend(morph_channel(node, |slider| self.slider_keys(slider)));
        }
        channels.retain(|channel| !channel.seconds.is_empty());
        Ok(channels)
    }

    fn sampled_channels(&self, node: usize) -> [Channel; 3] {
        let mut translations = Vec::new();
        let mut rotations = Vec::new();
        let mut scales = Vec::new();
        for &seconds in &self.sample_seconds {
            let transform = ufbx::evaluate_transform(&self.take.anim, &self.scene.nodes[node], seconds);
            translations.extend(vector(transform.translation).to_array());
            rotations.extend(quaternion(transform.rotation).to_array());
            scales.extend(vector(transform.scale).to_array());
        }

        let seconds: Vec<f32> = self.sample_seconds.iter().map(|&seconds| seconds as f32).collect();
        [
            Channel::linear(node, Property::Translation, seconds.clone(), translations),
            Channel::linear(node, Property::Rotation, seconds.clone(), rotations),
            Channel::linear(node, Property::Scale, seconds, scales),
        ]
    }

    /// The keys of a blend channel. There are none if the take leaves it alone.
    fn slider_keys(&self, slider: &ufbx::BlendChannel) -> Vec<SliderKey> {
        let id = slider.element.element_id;
        if self.sampled_elements.contains(&id) {
            let key_at = |&seconds: &f64| SliderKey {
                seconds,
                amount: ufbx::evaluate_blend_weight(&self.take.anim, slider, seconds),
            };
            return self.sample_seconds.iter().map(key_at).collect();
        }

        let element = self.baked.elements.iter().find(|element| element.element_id == id);
        let property = element.and_then(|element| element.props.iter().find(|prop| prop.name == "DeformPercent"));
        let Some(property) = property else { return Vec::new() };
        property.keys.iter().map(|key| SliderKey { seconds: key.time, amount: key.value.x / PERCENT }).collect()
    }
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

/// Cuts a clip to its take's span, or with no span leaves it whole. A clip that then starts before zero is moved
/// later, with a warning, since glTF has no earlier times.
fn cut_to_span(whole: Clip, span: Option<TakeSpan>, reading: &mut Reading) -> Clip {
    let mut start_seconds = whole.start_seconds();
    let Clip { name, mut channels, .. } = whole;

    if let Some(span) = span {
        start_seconds = span.start_seconds as f32;
        let stop_seconds = span.stop_seconds as f32;
        if misses_all_motion(&channels, start_seconds, stop_seconds) {
            reading.warn(FileWarning::FbxTakeMissesKeys { take: name.clone() });
        }
        for channel in &mut channels {
            cut(channel, start_seconds, stop_seconds);
        }
    }

    let delay_seconds = (-start_seconds).max(0.0);
    if delay_seconds > 0.0 {
        reading.warn(FileWarning::FbxTakeMoved { take: name.clone(), seconds: delay_seconds });
        for seconds in channels.iter_mut().flat_map(|channel| &mut channel.seconds) {
            *seconds += delay_seconds;
        }
    }
    Clip::new(name, channels).starting_at(start_seconds + delay_seconds)
}

/// Whether some channels move, and each of those has all its keys before the start or after the stop.
fn misses_all_motion(channels: &[Channel], start_seconds: f32, stop_seconds: f32) -> bool {
    let moving: Vec<&Channel> = channels.iter().filter(|channel| !channel.is_constant()).collect();
    let is_outside = |channel: &&Channel| {
        channel.seconds[0] > stop_seconds || channel.seconds[channel.seconds.len() - 1] < start_seconds
    };
    !moving.is_empty() && moving.iter().all(is_outside)
}

/// Gives a linear channel a key at each of the two times, with the value that it has there, and none outside them.
fn cut(channel: &mut Channel, start_seconds: f32, stop_seconds: f32) {
    let width = channel.width();
    let mut first_value = vec![0.0; width];
    let mut last_value = vec![0.0; width];
    channel.sample(start_seconds, &mut first_value);
    channel.sample(stop_seconds, &mut last_value);

    let first_inside = channel.seconds.partition_point(|&seconds| seconds <= start_seconds);
    let first_after = channel.seconds.partition_point(|&seconds| seconds < stop_seconds).max(first_inside);
    let inner_values = &channel.values[first_inside * width..first_after * width];
    channel.values = [&first_value, inner_values, &last_value].concat();
    channel.seconds = [&[start_seconds], &channel.seconds[first_inside..first_after], &[stop_seconds]].concat();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_channel_has_its_own_values_at_both_ends() {
        let mut channel = Channel::linear(0, Property::MorphWeights, vec![-1.0, 3.0, 4.0], vec![0.0, 8.0, 2.0]);

        cut(&mut channel, 0.0, 3.5);

        // Zero is a quarter of the way from -1 s to 3 s, and 3.5 s half of the way from there to 4 s.
        assert_eq!(channel.seconds, [0.0, 3.0, 3.5]);
        assert_eq!(channel.values, [2.0, 8.0, 5.0]);
    }
}
