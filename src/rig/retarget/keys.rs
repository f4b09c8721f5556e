//! Turns the solved frames of a clip into channels.

use glam::Vec4;

use super::plan::Plan;
use super::solver::Solver;
use crate::problem::{FileProblem, Quantity};
use crate::rig::resampling::shared_key_seconds;
use crate::rig::{Channel, Clip, Property, Transform};
use crate::{Progress, Result};

/// The most nodes that are posed for one clip, over all its frames: an hour at 60 frames a second of 460 nodes.
const MOST_POSED_NODES: usize = 100_000_000;

/// Numbers that differ by less than this, at a size of 1, differ by rounding.
const ROUNDING: f32 = 3e-6;

/// The target's channels for one clip of the source. There is at least one, and none for a property that stays at rest.
pub(super) fn solve_channels(plan: &Plan, clip: &Clip, progress: &Progress) -> Result<Vec<Channel>> {
    let target = plan.target.skeleton;
    let key_seconds = key_seconds(clip);
    let amount = key_seconds.len().saturating_mul(plan.source.skeleton.nodes.len() + target.nodes.len());
    if amount > MOST_POSED_NODES {
        return Err(FileProblem::OverLimit { quantity: Quantity::PosedNodes, amount, most: MOST_POSED_NODES }.into());
    }

    let mut nodes: Vec<usize> = (0..plan.drives.len()).filter(|&node| plan.drives[node].is_some()).collect();
    nodes.extend(plan.followers.iter().map(|follower| follower.node));
    if let Some(contact) = &plan.contact {
        nodes.push(contact.target_body.hips);
        for leg in contact.target_body.legs {
            nodes.extend([leg.hip, leg.knee, leg.ankle]);
            nodes.extend(leg.toes);
        }
    }
    nodes.sort_unstable();
    nodes.dedup();

    let mut solver = Solver::new(plan, clip, &key_seconds);
    let mut tracks = vec![Vec::with_capacity(key_seconds.len()); nodes.len()];
    for &seconds in &key_seconds {
        progress.check()?;
        let locals = solver.solve(seconds);
        for (track, &node) in tracks.iter_mut().zip(&nodes) {
            track.push(locals[node]);
        }
    }

    let mut channels = Vec::new();
    for (track, &node) in tracks.iter().zip(&nodes) {
        for property in [Property::Translation, Property::Rotation, Property::Scale] {
            let at_rest = value_of(target.nodes[node].rest, property);
            let values = continuous_values(track, property, at_rest);
            if !values.iter().all(|&value| is_near(value, at_rest)) {
                channels.push(channel_of(node, property, &key_seconds, &values));
            }
        }
    }

    // A clip that holds the rest pose still needs keys, to have a length in a file.
    if channels.is_empty()
        && let Some(&node) = nodes.first()
    {
        let at_rest = value_of(target.nodes[node].rest, Property::Rotation);
        channels.push(channel_of(node, Property::Rotation, &key_seconds, &[at_rest]));
    }
    Ok(channels)
}

/// The clip's start and end, and times between that follow all its motion.
fn key_seconds(clip: &Clip) -> Vec<f32> {
    let is_moving = |channel: &&Channel| channel.property != Property::MorphWeights && !channel.is_constant();
    let moving: Vec<&Channel> = clip.channels.iter().filter(is_moving).collect();
    let mut times = if moving.is_empty() { Vec::new() } else { shared_key_seconds(&moving) };
    times.extend([clip.start_seconds(), clip.end_seconds()]);
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// A vector has a `w` of zero.
fn value_of(transform: Transform, property: Property) -> Vec4 {
    match property {
        Property::Translation => transform.translation.extend(0.0),
        Property::Rotation => transform.rotation.into(),
        Property::Scale => transform.scale.extend(0.0),
        Property::MorphWeights => Vec4::ZERO,
    }
}

/// One property through a track. Each rotation has the sign that is nearer to the one before, and a value that is no
/// number is that one again.
fn continuous_values(track: &[Transform], property: Property, at_rest: Vec4) -> Vec<Vec4> {
    let mut values = Vec::with_capacity(track.len());
    let mut previous = at_rest;
    for &transform in track {
        let value = value_of(transform, property);
        if value.is_finite() {
            let has_flipped = property == Property::Rotation && value.dot(previous) < 0.0;
            previous = if has_flipped { -value } else { value };
        }
        values.push(previous);
    }
    values
}

fn is_near(value: Vec4, other: Vec4) -> bool {
    value.abs_diff_eq(other, ROUNDING * other.length().max(1.0))
}

/// A channel with a key at each time, or only at the ends if it holds one value.
fn channel_of(node: usize, property: Property, key_seconds: &[f32], values: &[Vec4]) -> Channel {
    let width = if property == Property::Rotation { 4 } else { 3 };
    let numbers_of = |value: &Vec4| value.to_array().into_iter().take(width);

    if values.iter().all(|&value| is_near(value, values[0])) {
        let mut ends = vec![key_seconds[0], key_seconds[key_seconds.len() - 1]];
        ends.dedup();
        let numbers = ends.iter().flat_map(|_| numbers_of(&values[0])).collect();
        return Channel::linear(node, property, ends, numbers);
    }
    Channel::linear(node, property, key_seconds.to_vec(), values.iter().flat_map(numbers_of).collect())
}
