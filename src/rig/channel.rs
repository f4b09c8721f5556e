//! One animated property of one node, and its interpolation as the glTF specification defines it.

use glam::{Quat, Vec4};

/// What a channel animates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

/// How a channel gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

impl Interpolation {
    /// How many values are stored for each key. A spline stores an in-tangent, the key's own value and an
    /// out-tangent.
    pub fn values_per_key(self) -> usize {
        match self {
            Self::Step | Self::Linear => 1,
            Self::CubicSpline => 3,
        }
    }
}

/// One property of one node through time.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// The time of each key. Not empty, and never decreasing.
    pub seconds: Vec<f32>,
    /// The stored values end to end, each of [`Self::width`] numbers.
    pub values: Vec<f32>,
}

impl Channel {
    pub fn linear(node: usize, property: Property, seconds: Vec<f32>, values: Vec<f32>) -> Self {
        Self { node, property, interpolation: Interpolation::Linear, seconds, values }
    }

    /// How many numbers make one value: 3 for a vector, 4 for a rotation, or one for each morph target.
    pub fn width(&self) -> usize {
        self.values.len() / (self.seconds.len() * self.interpolation.values_per_key())
    }

    /// Whether the channel has one value throughout.
    pub fn is_constant(&self) -> bool {
        let mut values = self.values.chunks(self.width());
        let first = values.next();
        self.interpolation != Interpolation::CubicSpline && values.all(|value| Some(value) == first)
    }

    /// Whether the channel's values differ by more than an exporter's rounding.
    pub fn moves(&self) -> bool {
        /// As a share of the first value's largest number, or of 1.
        const ROUNDING: f32 = 1e-4;

        let width = self.width();
        let first = self.key_value(0, width);
        let noise = ROUNDING * first.iter().fold(1.0, |largest, number| number.abs().max(largest));
        let differs = |key: usize| self.key_value(key, width).iter().zip(first).any(|(a, b)| (a - b).abs() > noise);
        (1..self.seconds.len()).any(differs)
    }

    /// Writes the value at `seconds` to `out`, which is [`Self::width`] long. Before the first key and after the
    /// last, that key's value is held.
    pub fn sample(&self, seconds: f32, out: &mut [f32]) {
        debug_assert_eq!(out.len(), self.width());
        let width = out.len();

        let next_key = self.seconds.partition_point(|&key_seconds| key_seconds <= seconds);
        let previous_key = next_key.saturating_sub(1);
        let is_outside_the_keys = next_key == 0 || next_key == self.seconds.len();
        if is_outside_the_keys || self.interpolation == Interpolation::Step {
            out.copy_from_slice(self.key_value(previous_key, width));
            return;
        }

        let span_seconds = self.seconds[next_key] - self.seconds[previous_key];
        let fraction = (seconds - self.seconds[previous_key]) / span_seconds;
        let from = self.key_value(previous_key, width);
        let to = self.key_value(next_key, width);

        if self.interpolation == Interpolation::CubicSpline {
            // Hermite's spline: an ease between the values, plus the pull of the two tangents.
            let out_tangent = self.stored_value(3 * previous_key + 2, width);
            let in_tangent = self.stored_value(3 * next_key, width);
            let ease = fraction * fraction * (3.0 - 2.0 * fraction);
            let tangent_weight = span_seconds * fraction * (1.0 - fraction);
            for i in 0..width {
                let eased = from[i] + ease * (to[i] - from[i]);
                let tangent = (1.0 - fraction) * out_tangent[i] - fraction * in_tangent[i];
                out[i] = eased + tangent_weight * tangent;
            }
        } else if self.property == Property::Rotation {
            let rotation = slerp(Vec4::from_slice(from), Vec4::from_slice(to), fraction);
            rotation.write_to_slice(out);
        } else {
            for i in 0..width {
                out[i] = from[i] + fraction * (to[i] - from[i]);
            }
        }
    }

    /// A key's own value, which in a spline lies between its two tangents.
    fn key_value(&self, key: usize, width: usize) -> &[f32] {
        let per_key = self.interpolation.values_per_key();
        self.stored_value(key * per_key + per_key / 2, width)
    }

    fn stored_value(&self, index: usize, width: usize) -> &[f32] {
        &self.values[index * width..(index + 1) * width]
    }
}

/// Spherical interpolation between two quaternions, the short way round. As in the glTF specification, the keys are
/// not normalised first, though quantised keys are not of unit length.
fn slerp(from: Vec4, to: Vec4, fraction: f32) -> Vec4 {
    /// Above this the angle's sine is too small to divide by.
    const NEARLY_PARALLEL_COSINE: f32 = 0.999_99;

    let cosine = from.dot(to);
    let nearer_to = if cosine < 0.0 { -to } else { to };
    if cosine.abs() > NEARLY_PARALLEL_COSINE {
        return from.lerp(nearer_to, fraction);
    }

    let angle = cosine.abs().acos();
    let from_weight = ((1.0 - fraction) * angle).sin();
    let to_weight = (fraction * angle).sin();
    (from * from_weight + nearer_to * to_weight) / angle.sin()
}

/// Normalises a quaternion. One that is all zeros gives the identity.
pub(crate) fn unit_rotation(xyzw: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(xyzw).normalize_or(Vec4::W))
}
