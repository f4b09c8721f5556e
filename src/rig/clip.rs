//! Clips, and their interpolation as the glTF specification defines it.

use glam::{Quat, Vec4};

/// Errors over a clip are measured at this rate.
pub(crate) const FRAMES_PER_SECOND: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

impl Interpolation {
    /// A spline stores an in-tangent, a value and an out-tangent for each key.
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

/// One property of one node through time.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Not empty, and never decreasing.
    pub seconds: Vec<f32>,
    /// [`Self::width`] numbers to a value.
    pub values: Vec<f32>,
}

impl Channel {
    pub fn linear(node: usize, property: Property, seconds: Vec<f32>, values: Vec<f32>) -> Self {
        Self { node, property, interpolation: Interpolation::Linear, seconds, values }
    }

    pub fn width(&self) -> usize {
        self.values.len() / (self.seconds.len() * self.interpolation.values_per_key())
    }

    /// Writes the value at `seconds`, held at the ends, to `out`, which is [`Self::width`] long.
    pub fn sample(&self, seconds: f32, out: &mut [f32]) {
        let (width, per_key) = (out.len(), self.interpolation.values_per_key());
        let stored = |index: usize| &self.values[index * width..(index + 1) * width];
        let value = |key: usize| stored(key * per_key + per_key / 2);
        let next = self.seconds.partition_point(|&time| time <= seconds);
        if next == 0 || next == self.seconds.len() || self.interpolation == Interpolation::Step {
            return out.copy_from_slice(value(next.saturating_sub(1)));
        }
        let span = self.seconds[next] - self.seconds[next - 1];
        let u = (seconds - self.seconds[next - 1]) / span;
        let (from, to) = (value(next - 1), value(next));
        if self.interpolation == Interpolation::CubicSpline {
            let (leaving, arriving) = (stored(3 * next - 1), stored(3 * next));
            let ease = u * u * (3.0 - 2.0 * u);
            for i in 0..width {
                out[i] = from[i]
                    + ease * (to[i] - from[i])
                    + span * u * (1.0 - u) * ((1.0 - u) * leaving[i] - u * arriving[i]);
            }
        } else if self.property == Property::Rotation {
            slerp(Vec4::from_slice(from), Vec4::from_slice(to), u).write_to_slice(out);
        } else {
            (0..width).for_each(|i| out[i] = from[i] + u * (to[i] - from[i]));
        }
    }
}

/// The specification's formula, on the keys as they are stored: quantised ones are not of unit length.
fn slerp(from: Vec4, to: Vec4, u: f32) -> Vec4 {
    let cosine = from.dot(to);
    let to = if cosine < 0.0 { -to } else { to };
    if cosine.abs() > 0.999_99 {
        return from.lerp(to, u);
    }
    let angle = cosine.abs().acos();
    (from * ((1.0 - u) * angle).sin() + to * (u * angle).sin()) / angle.sin()
}

/// Four numbers as a rotation; all zeros are no rotation.
pub(crate) fn unit_rotation(xyzw: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(xyzw).normalize_or(Vec4::W))
}

/// A named animation of a rig's nodes.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(crate) name: String,
    pub(crate) channels: Vec<Channel>,
    first_key_seconds: f32,
    end_seconds: f32,
}

impl Clip {
    pub(crate) fn new(name: String, channels: Vec<Channel>) -> Self {
        let times =
            || channels.iter().flat_map(|channel| [channel.seconds.first(), channel.seconds.last()]).flatten().copied();
        let end_seconds = times().fold(0.0, f32::max);
        Self { first_key_seconds: times().fold(end_seconds, f32::min), end_seconds, name, channels }
    }

    /// The clip's name, or `#` and its index where the file gives none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the last key.
    pub fn end_seconds(&self) -> f32 {
        self.end_seconds
    }

    /// Zero, unless the keys start late, as a take cut from a long recording does. Earlier frames
    /// only repeat this one.
    pub(crate) fn start_seconds(&self) -> f32 {
        self.first_frame() as f32 / FRAMES_PER_SECOND
    }

    fn first_frame(&self) -> usize {
        if self.first_key_seconds < 0.5 {
            0
        } else {
            (f64::from(self.first_key_seconds) * f64::from(FRAMES_PER_SECOND)) as usize
        }
    }

    /// The time of each frame at which errors are measured.
    pub(crate) fn frame_seconds(&self) -> impl Iterator<Item = f32> + use<> {
        // A last key at 0.7 s is stored a little under it, and is still frame 21.
        let last_frame = (f64::from(self.end_seconds) * f64::from(FRAMES_PER_SECOND) + 1e-4) as usize;
        (self.first_frame()..=last_frame).map(|frame| frame as f32 / FRAMES_PER_SECOND)
    }
}

/// The time of each of a clip's frames; the rest pose is one frame at zero.
pub(crate) fn measured_seconds(clip: Option<&Clip>) -> Vec<f32> {
    clip.map_or(vec![0.0], |clip| clip.frame_seconds().collect())
}
