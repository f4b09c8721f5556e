//! Builds the binary half of a GLB: its buffer views and accessors.

use glam::Mat4;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Map, Value, json};

use super::container::join_glb;
use super::elements::{Elements, Layout};
use super::notes::{ClipNotes, write_notes};
use super::schema::INFLUENCES_PER_SET;
use crate::Result;
use crate::rig::{Channel, Clip, Influence, Interpolation, Property};

/// glTF starts each buffer view, and each element of a vertex attribute, at a multiple of this.
const ALIGNMENT_BYTES: usize = 4;

/// What an accessor is for, which decides its alignment and whether it states its bounds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::formats) enum Usage {
    Positions,
    /// Any vertex attribute but the positions.
    Attribute,
    Indices,
    KeyTimes,
    Other,
}

impl Usage {
    pub fn of_attribute(name: &str) -> Self {
        if name == "POSITION" { Self::Positions } else { Self::Attribute }
    }
}

/// A GLB's one buffer, with its views and accessors. A method that adds one item returns its index.
#[derive(Default)]
pub(in crate::formats) struct Builder {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Builder {
    /// Adds a buffer view.
    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len().next_multiple_of(ALIGNMENT_BYTES);
        self.binary.resize(offset, 0);
        self.binary.extend(bytes);

        self.views.push(json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }));
        self.views.len() - 1
    }

    /// Adds an accessor with a view of its own.
    pub(super) fn add_elements(&mut self, elements: &Elements, usage: Usage) -> usize {
        let is_vertex_data = matches!(usage, Usage::Positions | Usage::Attribute);
        let element_bytes = elements.layout.size_bytes();
        let stride = if is_vertex_data { element_bytes.next_multiple_of(ALIGNMENT_BYTES) } else { element_bytes };

        let mut bytes = vec![0; elements.count * stride];
        for (slot, element) in bytes.chunks_mut(stride).zip(elements.iter()) {
            slot[..element_bytes].copy_from_slice(element);
        }

        let view = self.add_view(&bytes);
        if is_vertex_data {
            self.views[view]["byteStride"] = stride.into();
            self.views[view]["target"] = ARRAY_BUFFER.into();
        } else if usage == Usage::Indices {
            self.views[view]["target"] = ELEMENT_ARRAY_BUFFER.into();
        }
        self.add_accessor(json!({ "bufferView": view }), elements, usage)
    }

    /// Adds an accessor for a morph target's offsets. It is sparse where at least half of them are zero.
    pub(super) fn add_morph_elements(&mut self, offsets: &Elements, usage: Usage) -> usize {
        let mut nonzero_indices = Vec::new();
        for (index, offset) in offsets.iter().enumerate() {
            if offset.iter().any(|&byte| byte != 0) {
                nonzero_indices.push(index as u32);
            }
        }
        if nonzero_indices.len() * 2 > offsets.count {
            return self.add_elements(offsets, usage);
        }
        // glTF forbids a sparse accessor that lists nothing.
        if nonzero_indices.is_empty() {
            nonzero_indices.push(0);
        }

        let index_bytes: Vec<u8> = nonzero_indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let index_view = self.add_view(&index_bytes);
        let value_view = self.add_view(&offsets.select(&nonzero_indices).packed_bytes());
        let sparse = json!({
            "count": nonzero_indices.len(),
            "indices": { "bufferView": index_view, "componentType": ComponentType::U32.as_gl_enum() },
            "values": { "bufferView": value_view },
        });
        self.add_accessor(json!({ "sparse": sparse }), offsets, usage)
    }

    /// Adds `accessor`, which says only where the elements are, with their type, count and bounds filled in.
    fn add_accessor(&mut self, mut accessor: Value, elements: &Elements, usage: Usage) -> usize {
        let layout = elements.layout;
        accessor["componentType"] = layout.component.as_gl_enum().into();
        accessor["count"] = elements.count.into();
        accessor["type"] = json!(layout.shape);
        if layout.normalized {
            accessor["normalized"] = true.into();
        }
        if matches!(usage, Usage::Positions | Usage::KeyTimes) {
            let components = elements.stored_floats();
            accessor["min"] = bound_per_axis(&components, layout, f32::min);
            accessor["max"] = bound_per_axis(&components, layout, f32::max);
        }

        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// Adds an accessor of floats, `WIDTH` to an element.
    pub fn add_vectors<const WIDTH: usize>(
        &mut self,
        vectors: impl IntoIterator<Item = [f32; WIDTH]>,
        usage: Usage,
    ) -> usize {
        let components: Vec<f32> = vectors.into_iter().flatten().collect();
        self.add_elements(&float_elements(&components, WIDTH), usage)
    }

    /// Adds an accessor for a morph target's offsets, one for every vertex.
    pub fn add_morph_offsets(&mut self, offsets: &[[f32; 3]], usage: Usage) -> usize {
        self.add_morph_elements(&float_elements(offsets.as_flattened(), 3), usage)
    }

    /// Adds an accessor of matrices.
    pub fn add_matrices(&mut self, matrices: impl IntoIterator<Item = Mat4>) -> usize {
        self.add_vectors(matrices.into_iter().map(|matrix| matrix.to_cols_array()), Usage::Other)
    }

    /// Adds an accessor of vertex indices, in 16 bits if they fit.
    pub fn add_indices(&mut self, indices: &[u32]) -> usize {
        // The largest value of a type is reserved for primitive restart.
        let fit_16_bits = indices.iter().all(|&index| index < u32::from(u16::MAX));
        let elements = if fit_16_bits {
            let bytes = indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect();
            Elements::packed(Layout::plain(ComponentType::U16, Type::Scalar), bytes)
        } else {
            let bytes = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
            Elements::packed(Layout::plain(ComponentType::U32, Type::Scalar), bytes)
        };
        self.add_elements(&elements, Usage::Indices)
    }

    /// Adds as many `JOINTS_n` and `WEIGHTS_n` accessors as the vertices need, and names them in `attributes`.
    pub fn add_influences(&mut self, influences_by_vertex: &[&[Influence]], attributes: &mut Map<String, Value>) {
        let most_per_vertex = influences_by_vertex.iter().map(|influences| influences.len()).max().unwrap_or(0);
        for set in 0..most_per_vertex.div_ceil(INFLUENCES_PER_SET) {
            let mut joint_bytes = Vec::with_capacity(influences_by_vertex.len() * size_of::<[u16; 4]>());
            let mut weights = Vec::with_capacity(influences_by_vertex.len() * INFLUENCES_PER_SET);
            for influences in influences_by_vertex {
                for slot in 0..INFLUENCES_PER_SET {
                    // A slot that the vertex does not need has joint 0 and no weight.
                    let influence = influences.get(set * INFLUENCES_PER_SET + slot).copied().unwrap_or_default();
                    joint_bytes.extend((influence.joint as u16).to_le_bytes());
                    weights.push(influence.weight);
                }
            }

            let joints = Elements::packed(Layout::plain(ComponentType::U16, Type::Vec4), joint_bytes);
            let joint_accessor = self.add_elements(&joints, Usage::Attribute);
            let weight_accessor = self.add_elements(&float_elements(&weights, INFLUENCES_PER_SET), Usage::Attribute);
            attributes.insert(format!("JOINTS_{set}"), joint_accessor.into());
            attributes.insert(format!("WEIGHTS_{set}"), weight_accessor.into());
        }
    }

    /// Adds the accessors of a clip's keys, and returns the JSON of its animation.
    pub fn add_animation(&mut self, clip: &Clip) -> Value {
        let mut channels = Vec::new();
        let mut samplers = Vec::new();
        for channel in &clip.channels {
            let target = json!({ "node": channel.node, "path": target_path(channel.property) });
            channels.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(self.add_sampler(channel));
        }
        let mut animation = json!({ "name": clip.name, "channels": channels, "samplers": samplers });
        let notes = ClipNotes { start_seconds: clip.stated_start_seconds(), retargeted: clip.is_retargeted };
        write_notes(&mut animation, &notes);
        animation
    }

    /// Adds the accessors of a channel's keys, and returns the JSON of its sampler.
    fn add_sampler(&mut self, channel: &Channel) -> Value {
        let value_width = match channel.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphWeights => 1,
        };
        let interpolation = match channel.interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::CubicSpline => "CUBICSPLINE",
        };

        let key_seconds = strictly_rising(&channel.seconds);
        let input = self.add_elements(&float_elements(&key_seconds, 1), Usage::KeyTimes);
        let output = self.add_elements(&float_elements(&channel.values, value_width), Usage::Other);
        json!({ "input": input, "output": output, "interpolation": interpolation })
    }

    /// Completes `root` with the buffer, its views and the accessors, and packs it all as a GLB.
    pub fn into_glb(self, mut root: Value) -> Result<Vec<u8>> {
        root["buffers"] = if self.binary.is_empty() { json!([]) } else { json!([{ "byteLength": self.binary.len() }]) };
        root["bufferViews"] = self.views.into();
        root["accessors"] = self.accessors.into();
        if root["asset"].is_null() {
            root["asset"] = json!({ "version": "2.0", "generator": "rigscope" });
        }

        // glTF forbids nulls and empty lists.
        if let Some(members) = root.as_object_mut() {
            members.retain(|_, value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty));
        }
        join_glb(root.to_string().as_bytes(), &self.binary)
    }
}

/// Floats as scalars, vectors or matrices, `width` to an element.
fn float_elements(components: &[f32], width: usize) -> Elements {
    let shape = match width {
        1 => Type::Scalar,
        2 => Type::Vec2,
        3 => Type::Vec3,
        4 => Type::Vec4,
        _ => Type::Mat4,
    };
    debug_assert_eq!(shape.multiplicity(), width);

    let bytes = components.iter().flat_map(|component| component.to_le_bytes()).collect();
    Elements::packed(Layout::plain(ComponentType::F32, shape), bytes)
}

/// An accessor's `min` or `max`, as `pick` is `f32::min` or `f32::max`: the bound on each axis, in the stored type.
fn bound_per_axis(components: &[f32], layout: Layout, pick: fn(f32, f32) -> f32) -> Value {
    let mut bounds = Vec::new();
    for axis in 0..layout.width() {
        let along_axis = components.iter().copied().skip(axis).step_by(layout.width());
        let bound = along_axis.reduce(pick).unwrap_or(0.0);
        bounds.push(if layout.component == ComponentType::F32 { json!(bound) } else { json!(bound as i64) });
    }
    bounds.into()
}

/// The name by which a glTF channel targets the property.
fn target_path(property: Property) -> &'static str {
    match property {
        Property::Translation => "translation",
        Property::Rotation => "rotation",
        Property::Scale => "scale",
        Property::MorphWeights => "weights",
    }
}

/// The key times, each nudged if need be to be later than the one before. glTF requires that, and the two keys of a
/// sudden jump can round to the same `f32`.
fn strictly_rising(key_seconds: &[f32]) -> Vec<f32> {
    let mut rising = Vec::with_capacity(key_seconds.len());
    let mut latest = f32::NEG_INFINITY;
    for &seconds in key_seconds {
        latest = seconds.max(latest.next_up());
        rising.push(latest);
    }
    rising
}
