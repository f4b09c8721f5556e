//! Animations.

use std::collections::BTreeMap;

use gltf::json::animation::{Interpolation as StoredInterpolation, Sampler};
use gltf::json::validation::Checked;

use super::targets::{Target, default_morph_weights, pointer_of, read_targets};
use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::notes::{ClipNotes, read_notes};
use crate::formats::gltf::schema::{Animation, item};
use crate::formats::limits::{Budget, CLIP_SECONDS, KEY_SECONDS, KEYS};
use crate::formats::reading::Reading;
use crate::problem::GltfProblem;
use crate::rig::resampling::shared_key_seconds;
use crate::rig::{Channel, Clip, Interpolation, Property};
use crate::warning::GltfWarning;

/// A channel that keys the weight of one morph target alone.
struct LoneWeight {
    morph: usize,
    channel: Channel,
}

/// An animation's channels, by what becomes of them.
#[derive(Default)]
struct ReadChannels {
    whole: Vec<Channel>,
    lone_weights_by_node: BTreeMap<usize, Vec<LoneWeight>>,
    /// What the channels that are not played would move.
    ignored_pointers: Vec<String>,
}

/// Every animation of the document, at the same index.
pub(super) fn read_clips(accessors: &Accessors, reading: &mut Reading) -> Result<Vec<Clip>> {
    let reader = ClipReader { accessors, key_budget: Budget::new(KEYS) };
    let seconds_budget = Budget::new(CLIP_SECONDS);

    let mut clips = Vec::new();
    for (index, animation) in accessors.document.root.animations.iter().enumerate() {
        reading.progress.check()?;
        let name = match &animation.name {
            Some(name) if !name.is_empty() => name.clone(),
            _ => format!("#{index}"),
        };
        let clip = reader.read_clip(animation, name, reading)?;

        let whole_seconds = clip.length_seconds() as usize;
        seconds_budget.spend(whole_seconds).map_err(|error| error.within(format_args!("clip \"{}\"", clip.name)))?;
        clips.push(clip);
    }
    Ok(clips)
}

struct ClipReader<'a> {
    accessors: &'a Accessors<'a>,
    key_budget: Budget,
}

impl ClipReader<'_> {
    fn read_clip(&self, animation: &Animation, name: String, reading: &mut Reading) -> Result<Clip> {
        let mut read = ReadChannels::default();
        for index in 0..animation.channels.len() {
            self.read_channel(animation, index, &mut read)
                .map_err(|error| error.within(format_args!("clip \"{name}\", channel {index}")))?;
        }
        if !read.ignored_pointers.is_empty() {
            reading.warn(GltfWarning::ChannelsIgnored { clip: name.clone(), targets: read.ignored_pointers });
        }

        let mut channels = read.whole;
        for (&node, lone_weights) in &read.lone_weights_by_node {
            channels.push(self.join_weights(node, lone_weights)?);
        }

        let mut clip = Clip::new(name, channels);
        if clip.start_seconds() < 0.0 {
            reading.warn(GltfWarning::KeysBeforeZero { clip: clip.name.clone(), seconds: clip.start_seconds() });
        }
        let notes: ClipNotes = read_notes(&animation.extras);
        clip.is_retargeted = notes.retargeted;
        if let Some(start_seconds) = notes.start_seconds {
            clip = clip.starting_at(start_seconds);
        }
        Ok(clip)
    }

    /// Adds the animation's channel at `index` to `read`.
    fn read_channel(&self, animation: &Animation, index: usize, read: &mut ReadChannels) -> Result<()> {
        let source = &animation.channels[index];
        let pointer = pointer_of(&source.target);

        let mut is_played = false;
        for target in read_targets(&self.accessors.document.root, &pointer)? {
            let sampler = item(&animation.samplers, source.sampler, "sampler")?;
            let Some(channel) = self.read_keys(sampler, target)? else { continue };
            match target.lone_morph {
                Some(morph) => {
                    read.lone_weights_by_node.entry(target.node).or_default().push(LoneWeight { morph, channel })
                }
                None => read.whole.push(channel),
            }
            is_played = true;
        }
        if !is_played {
            read.ignored_pointers.push(pointer);
        }
        Ok(())
    }

    /// Reads and checks a sampler's keys. `None` if it has none.
    fn read_keys(&self, sampler: &Sampler, target: Target) -> Result<Option<Channel>> {
        let interpolation = read_interpolation(sampler)?;
        let time_accessor = sampler.input.value();
        let value_accessor = sampler.output.value();

        self.key_budget.spend(self.accessors.count(time_accessor)?)?;
        let seconds = self.accessors.floats(time_accessor, 1)?;
        let values = self.accessors.floats(value_accessor, target.element_width())?;
        if seconds.is_empty() {
            return Ok(None);
        }
        check_key_times(&seconds)?;

        let key_count = seconds.len();
        let needed_numbers = key_count.saturating_mul(interpolation.values_per_key() * target.value_width);
        let stored_numbers = values.len();
        if stored_numbers != needed_numbers {
            let problem =
                GltfProblem::WrongKeyValueCount { key_count, needed_numbers, accessor: value_accessor, stored_numbers };
            return Err(problem.into());
        }
        Ok(Some(Channel { node: target.node, property: target.property, interpolation, seconds, values }))
    }

    /// One linear channel for all of a node's morph weights. Those that are not keyed keep their defaults.
    fn join_weights(&self, node: usize, lone_weights: &[LoneWeight]) -> Result<Channel> {
        let channels: Vec<&Channel> = lone_weights.iter().map(|lone| &lone.channel).collect();
        let key_seconds = shared_key_seconds(&channels);
        let mut weights = default_morph_weights(&self.accessors.document.root, node);
        self.key_budget.spend(key_seconds.len().saturating_mul(weights.len().max(channels.len())))?;

        let mut values = Vec::new();
        for &seconds in &key_seconds {
            for LoneWeight { morph, channel } in lone_weights {
                channel.sample(seconds, std::slice::from_mut(&mut weights[*morph]));
            }
            values.extend(&weights);
        }
        Ok(Channel::linear(node, Property::MorphWeights, key_seconds, values))
    }
}

fn read_interpolation(sampler: &Sampler) -> Result<Interpolation> {
    match sampler.interpolation {
        Checked::Valid(StoredInterpolation::Linear) => Ok(Interpolation::Linear),
        Checked::Valid(StoredInterpolation::Step) => Ok(Interpolation::Step),
        Checked::Valid(StoredInterpolation::CubicSpline) => Ok(Interpolation::CubicSpline),
        Checked::Invalid => Err(GltfProblem::UndefinedValue { property: "interpolation", value: None }.into()),
    }
}

/// Fails if the times go backwards, or lie too far from zero on either side.
fn check_key_times(seconds: &[f32]) -> Result<()> {
    debug_assert!(!seconds.is_empty());
    if !seconds.is_sorted() {
        return Err(GltfProblem::KeysOutOfOrder.into());
    }

    let first = seconds[0];
    let last = seconds[seconds.len() - 1];
    let farthest_from_zero = last.max(-first);
    KEY_SECONDS.check(farthest_from_zero as usize)
}
