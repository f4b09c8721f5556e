//! Animations.

use gltf::json::animation::{Interpolation as StoredInterpolation, Sampler};
use gltf::json::validation::Checked;

use crate::Result;
use crate::formats::gltf::accessor::Accessors;
use crate::formats::gltf::schema::{self, Animation, Root, item};
use crate::formats::limits::{Budget, CLIP_SECONDS, KEY_SECONDS, KEYS};
use crate::formats::reading::Reading;
use crate::problem::GltfProblem;
use crate::rig::{Channel, Clip, Interpolation, Property};
use crate::warning::GltfWarning;

/// What a channel moves, and the shape of its values.
struct Target {
    node: usize,
    property: Property,
    /// The numbers in one value of the property.
    value_width: usize,
    /// The numbers in one element of the values' accessor. It differs for morph weights, which are stored singly.
    element_width: usize,
}

/// Every animation of the document, at the same index.
pub(super) fn read_clips(accessors: &Accessors, reading: &mut Reading) -> Result<Vec<Clip>> {
    let key_budget = Budget::new(KEYS);
    let seconds_budget = Budget::new(CLIP_SECONDS);

    let mut clips = Vec::new();
    for (index, animation) in accessors.document.root.animations.iter().enumerate() {
        let name = match &animation.name {
            Some(name) if !name.is_empty() => name.clone(),
            _ => format!("#{index}"),
        };
        let channels = read_channels(accessors, animation, &name, &key_budget)?;
        if channels.len() < animation.channels.len() {
            reading.warn(GltfWarning::ChannelsIgnored { clip: name.clone() });
        }

        let clip = Clip::new(name, channels);
        let whole_seconds = (clip.end_seconds() - clip.start_seconds()) as usize;
        seconds_budget.spend(whole_seconds).map_err(|error| error.within(format_args!("clip \"{}\"", clip.name)))?;
        clips.push(clip);
    }
    Ok(clips)
}

/// The animation's channels, less those that [`read_channel`] ignores.
fn read_channels(
    accessors: &Accessors,
    animation: &Animation,
    clip_name: &str,
    key_budget: &Budget,
) -> Result<Vec<Channel>> {
    let mut channels = Vec::with_capacity(animation.channels.len());
    for (index, source) in animation.channels.iter().enumerate() {
        let channel = read_channel(accessors, animation, source, key_budget)
            .map_err(|error| error.within(format_args!("clip \"{clip_name}\", channel {index}")))?;
        if let Some(channel) = channel {
            channels.push(channel);
        }
    }
    Ok(channels)
}

/// Reads and checks one channel. `None` if it has no keys, or [`read_target`] ignores its target.
fn read_channel(
    accessors: &Accessors,
    animation: &Animation,
    source: &schema::Channel,
    key_budget: &Budget,
) -> Result<Option<Channel>> {
    let Some(target) = read_target(&accessors.document.root, &source.target)? else { return Ok(None) };
    let sampler = item(&animation.samplers, source.sampler, "sampler")?;
    let interpolation = read_interpolation(sampler)?;

    let time_accessor = sampler.input.value();
    let value_accessor = sampler.output.value();
    key_budget.spend(accessors.count(time_accessor)?)?;
    let seconds = accessors.floats(time_accessor, 1)?;
    let values = accessors.floats(value_accessor, target.element_width)?;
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

/// What a channel moves. `None` if it names no node, an unknown property, or the morph weights of a node that has no
/// morph targets.
fn read_target(root: &Root, source: &schema::Target) -> Result<Option<Target>> {
    let Some(node) = source.node else { return Ok(None) };
    let source_node = item(&root.nodes, node, "node")?;

    let target = match source.path.as_str() {
        "translation" => Target { node, property: Property::Translation, value_width: 3, element_width: 3 },
        "rotation" => Target { node, property: Property::Rotation, value_width: 4, element_width: 4 },
        "scale" => Target { node, property: Property::Scale, value_width: 3, element_width: 3 },
        "weights" => {
            let morph_count = morph_target_count(root, source_node);
            if morph_count == 0 {
                return Ok(None);
            }
            Target { node, property: Property::MorphWeights, value_width: morph_count, element_width: 1 }
        }
        _ => return Ok(None),
    };
    Ok(Some(target))
}

/// The most morph targets that a primitive of the node's mesh has.
fn morph_target_count(root: &Root, node: &gltf::json::Node) -> usize {
    let Some(mesh) = node.mesh.and_then(|mesh| root.meshes.get(mesh.value())) else { return 0 };
    mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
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
