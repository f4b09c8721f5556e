//! FBX blend shapes as morph targets.
//!
//! A blend channel is one slider, and its amount is how far the slider is set. It has one shape, or several that are
//! called in-betweens; each shape is fully on at its own amount. Each shape becomes one morph target. A control point
//! is an FBX vertex, and a take is an FBX clip.

use glam::Mat4;

use super::maths::vector;
use crate::rig::{Channel, Property};

/// A slider's amount at one time. The amount is 1 at 100%.
#[derive(Clone, Copy)]
pub(super) struct SliderKey {
    pub seconds: f64,
    pub amount: f64,
}

fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// Every shape of a mesh, in the order of its morph targets.
pub(super) fn shapes(mesh: &ufbx::Mesh) -> Vec<&ufbx::BlendKeyframe> {
    blend_channels(mesh).flat_map(|channel| channel.keyframes.iter()).collect()
}

/// How far a shape moves each of a mesh's control points, in the node's space.
pub(super) fn point_offsets(shape: &ufbx::BlendShape, point_count: usize, node_from_geometry: Mat4) -> Vec<[f32; 3]> {
    let mut offsets = vec![[0.0; 3]; point_count];
    let moved_points = shape.offset_vertices.iter().zip(shape.position_offsets.iter());
    for (index, (&point, &offset)) in moved_points.enumerate() {
        if (point as usize) < point_count {
            let weight = shape.offset_weights.get(index).map_or(1.0, |&weight| weight as f32);
            offsets[point as usize] = node_from_geometry.transform_vector3(vector(offset) * weight).to_array();
        }
    }
    offsets
}

/// One channel for the weights of all of a node's morph targets, with a key wherever any weight's slope changes.
/// `keys_of` gives a slider's keys in one take. `None` if it gives none for any of the node's sliders.
pub(super) fn morph_channel(
    node: &ufbx::Node,
    keys_of: impl Fn(&ufbx::BlendChannel) -> Vec<SliderKey>,
) -> Option<Channel> {
    let mesh = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0)?;
    let sliders: Vec<Slider> = blend_channels(mesh).map(|channel| Slider::new(channel, keys_of(channel))).collect();

    let mut key_seconds: Vec<f64> = sliders.iter().flat_map(Slider::slope_change_seconds).collect();
    key_seconds.sort_by(f64::total_cmp);
    key_seconds.dedup_by_key(|seconds| *seconds as f32);

    let mut weights = Vec::new();
    for &seconds in &key_seconds {
        for slider in &sliders {
            weights.extend(shape_weights(&slider.full_amounts, slider.amount_at(seconds)));
        }
    }
    if weights.is_empty() {
        return None;
    }

    let key_seconds = key_seconds.iter().map(|&seconds| seconds as f32).collect();
    Some(Channel::linear(node.element.typed_id as usize, Property::MorphWeights, key_seconds, weights))
}

/// A blend channel in one take.
struct Slider {
    /// The amount at which each shape is fully on.
    full_amounts: Vec<f64>,
    /// The amount when there are no keys.
    default_amount: f64,
    keys: Vec<SliderKey>,
}

impl Slider {
    fn new(channel: &ufbx::BlendChannel, keys: Vec<SliderKey>) -> Self {
        let full_amounts = channel.keyframes.iter().map(|shape| shape.target_weight).collect();
        Self { full_amounts, default_amount: channel.weight, keys }
    }

    /// The amount, which is linear between the keys and held beyond them.
    fn amount_at(&self, seconds: f64) -> f64 {
        let (earlier, later) = self.keys.split_at(self.keys.partition_point(|key| key.seconds <= seconds));
        match (earlier.last(), later.first()) {
            (Some(from), Some(to)) => {
                let fraction = (seconds - from.seconds) / (to.seconds - from.seconds);
                from.amount + fraction * (to.amount - from.amount)
            }
            (Some(held), None) | (None, Some(held)) => held.amount,
            (None, None) => self.default_amount,
        }
    }

    /// The times of the keys, and those between keys at which one in-between takes over from another.
    fn slope_change_seconds(&self) -> Vec<f64> {
        let mut seconds: Vec<f64> = self.keys.iter().map(|key| key.seconds).collect();
        for [from, to] in self.keys.array_windows() {
            for full_amount in &self.full_amounts {
                let fraction = (full_amount - from.amount) / (to.amount - from.amount);
                if fraction > 0.0 && fraction < 1.0 {
                    seconds.push(from.seconds + fraction * (to.seconds - from.seconds));
                }
            }
        }
        seconds
    }
}

/// An amount at which one shape is fully on. The stop at zero has no shape.
#[derive(Clone, Copy)]
struct Stop {
    amount: f64,
    shape: Option<usize>,
}

/// The weight of each shape when its slider is at `amount`. Each shape is fully on at its own amount in
/// `full_amounts`, and all are off at zero. Weights are linear between those stops, and extrapolated beyond them.
fn shape_weights(full_amounts: &[f64], amount: f64) -> Vec<f32> {
    let mut weights = vec![0.0; full_amounts.len()];
    if full_amounts.is_empty() {
        return weights;
    }

    let mut stops = Vec::new();
    for (shape, &full_amount) in full_amounts.iter().enumerate() {
        stops.push(Stop { amount: full_amount, shape: Some(shape) });
    }
    stops.push(Stop { amount: 0.0, shape: None });
    stops.sort_by(|a, b| a.amount.total_cmp(&b.amount));

    // The two stops on either side of `amount`, or the nearest two if it is beyond the ends.
    let last_index = stops.len() - 1;
    let upper_index = (1..last_index).find(|&index| amount <= stops[index].amount).unwrap_or(last_index);
    let lower = stops[upper_index - 1];
    let upper = stops[upper_index];

    if upper.amount > lower.amount {
        let fraction = (amount - lower.amount) / (upper.amount - lower.amount);
        if let Some(shape) = lower.shape {
            weights[shape] = (1.0 - fraction) as f32;
        }
        if let Some(shape) = upper.shape {
            weights[shape] = fraction as f32;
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
        // 0.875 is three quarters of the way from 0.5 to 1.
        assert_eq!(shape_weights(&[0.5, 1.0], 0.875), [0.25, 0.75]);
    }

    #[test]
    fn amounts_beyond_the_ends_extend_the_nearest_span() {
        // 1.25 is 1.5 of the way from 0.5 to 1, and -0.25 is -0.5 of the way from 0 to 0.5.
        assert_eq!(shape_weights(&[0.5, 1.0], 1.25), [-0.5, 1.5]);
        assert_eq!(shape_weights(&[0.5, 1.0], -0.25), [-0.5, 0.0]);
    }
}
