//! Animations.

use gltf::json::animation::Interpolation as Stored;
use gltf::json::validation::Checked;

use super::accessor::Accessors;
use super::schema::{self, Animation, item};
use crate::formats::limits::{Budget, CLIP_SECONDS, KEY_SECONDS, KEYS};
use crate::formats::reading::Reading;
use crate::rig::{Channel, Clip, Interpolation, Property};
use crate::{Error, Result};

pub(super) fn read_clips(accessors: &Accessors, reading: &mut Reading) -> Result<Vec<Clip>> {
    let (keys, seconds) = (Budget::new(KEYS), Budget::new(CLIP_SECONDS));
    let mut clips = Vec::new();
    for (index, animation) in accessors.document.root.animations.iter().enumerate() {
        let name = animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("#{index}"));
        let mut channels = Vec::with_capacity(animation.channels.len());
        for (index, channel) in animation.channels.iter().enumerate() {
            channels.extend(
                read_channel(accessors, animation, channel, &keys)
                    .map_err(|error| error.within(format_args!("clip \"{name}\", channel {index}")))?,
            );
        }
        if channels.len() < animation.channels.len() {
            reading.warn(format!("clip \"{name}\" has channels that move no node or morph target; they are ignored"));
        }
        let clip = Clip::new(name, channels);
        seconds
            .spend((clip.end_seconds() - clip.start_seconds()) as usize)
            .map_err(|error| error.within(format_args!("clip \"{}\"", clip.name)))?;
        clips.push(clip);
    }
    Ok(clips)
}

/// `None` for a channel that moves nothing that a rig has.
fn read_channel(
    accessors: &Accessors,
    animation: &Animation,
    channel: &schema::Channel,
    keys: &Budget,
) -> Result<Option<Channel>> {
    let root = &accessors.document.root;
    let Some(node) = channel.target.node else { return Ok(None) };
    let mesh = item(&root.nodes, node, "node")?.mesh.and_then(|mesh| root.meshes.get(mesh.value()));
    let morph_count =
        || mesh.and_then(|mesh| mesh.primitives.iter().map(|primitive| primitive.targets.len()).max()).unwrap_or(0);
    let (property, stored_width, width) = match channel.target.path.as_str() {
        "translation" => (Property::Translation, 3, 3),
        "rotation" => (Property::Rotation, 4, 4),
        "scale" => (Property::Scale, 3, 3),
        "weights" if morph_count() > 0 => (Property::MorphWeights, 1, morph_count()),
        _ => return Ok(None),
    };
    let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
    let interpolation = match sampler.interpolation {
        Checked::Valid(Stored::Linear) => Interpolation::Linear,
        Checked::Valid(Stored::Step) => Interpolation::Step,
        Checked::Valid(Stored::CubicSpline) => Interpolation::CubicSpline,
        Checked::Invalid => return Err(Error::broken("its interpolation is not one that glTF defines")),
    };
    keys.spend(accessors.count(sampler.input.value())?)?;
    let (seconds, values) =
        (accessors.floats(sampler.input.value(), 1)?, accessors.floats(sampler.output.value(), stored_width)?);
    let Some(&last) = seconds.last() else { return Ok(None) };
    if !seconds.is_sorted() {
        return Err(Error::broken("its key times go backwards"));
    }
    KEY_SECONDS.check(last.max(-seconds[0]) as usize)?;
    let needed = seconds.len() * interpolation.values_per_key() * width;
    if values.len() != needed {
        return Err(Error::broken(format!(
            "its {} keys need {needed} numbers, and accessor {} has {}",
            seconds.len(),
            sampler.output.value(),
            values.len()
        )));
    }
    Ok(Some(Channel { node, property, interpolation, seconds, values }))
}
