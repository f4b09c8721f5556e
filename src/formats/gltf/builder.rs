//! Builds the binary half of a GLB: its buffer views and accessors.

use glam::Mat4;
use gltf::json::accessor::{ComponentType, Type};
use serde_json::{Map, Value, json};

use super::container::join_glb;
use super::elements::{Elements, Layout};
use crate::Result;
use crate::rig::{Clip, Influence, Interpolation, Property};

/// What an accessor is for, which decides its alignment and whether it states its bounds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::formats) enum Usage {
    Positions,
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

#[derive(Default)]
pub(in crate::formats) struct Builder {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Builder {
    /// Adds a buffer view and returns its index.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.views.push(json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() }));
        self.binary.extend(bytes);
        self.views.len() - 1
    }

    /// Adds an accessor and returns its index, as do the methods below.
    pub(super) fn elements(&mut self, elements: &Elements, usage: Usage) -> usize {
        let layout = elements.layout;
        let is_vertex_data = matches!(usage, Usage::Positions | Usage::Attribute);
        let stride = if is_vertex_data { layout.bytes().next_multiple_of(4) } else { layout.bytes() };
        let mut bytes = vec![0; elements.count * stride];
        bytes
            .chunks_mut(stride)
            .zip(elements.iter())
            .for_each(|(slot, element)| slot[..element.len()].copy_from_slice(element));
        let view = self.view(&bytes);
        if is_vertex_data {
            self.views[view]["byteStride"] = stride.into();
            self.views[view]["target"] = gltf::json::buffer::ARRAY_BUFFER.into();
        } else if usage == Usage::Indices {
            self.views[view]["target"] = gltf::json::buffer::ELEMENT_ARRAY_BUFFER.into();
        }
        self.accessor(elements, usage, json!({ "bufferView": view }))
    }

    /// A morph target's offsets, stored sparsely where most are zero.
    pub(super) fn offsets(&mut self, elements: &Elements, usage: Usage) -> usize {
        let mut rows: Vec<u32> = elements
            .iter()
            .zip(0..)
            .filter(|(element, _)| element.iter().any(|&byte| byte != 0))
            .map(|(_, row)| row)
            .collect();
        if rows.len() * 2 > elements.count {
            return self.elements(elements, usage);
        }
        if rows.is_empty() {
            rows.push(0);
        }
        let indices = self.view(&rows.iter().flat_map(|row| row.to_le_bytes()).collect::<Vec<_>>());
        let values = self.view(&elements.select(&rows).iter().flatten().copied().collect::<Vec<_>>());
        let sparse = json!({ "count": rows.len(), "indices": { "bufferView": indices, "componentType": ComponentType::U32.as_gl_enum() }, "values": { "bufferView": values } });
        self.accessor(elements, usage, json!({ "sparse": sparse }))
    }

    fn accessor(&mut self, elements: &Elements, usage: Usage, mut accessor: Value) -> usize {
        let layout = elements.layout;
        accessor["componentType"] = layout.component.as_gl_enum().into();
        accessor["count"] = elements.count.into();
        accessor["type"] = json!(layout.shape);
        if layout.normalized {
            accessor["normalized"] = true.into();
        }
        if matches!(usage, Usage::Positions | Usage::KeyTimes) {
            let values = elements.stored_floats();
            let bound = |pick: fn(f32, f32) -> f32| -> Value {
                let per_axis = (0..layout.width())
                    .map(|axis| values.iter().copied().skip(axis).step_by(layout.width()).reduce(pick).unwrap_or(0.0));
                per_axis
                    .map(
                        |bound| if layout.component == ComponentType::F32 { json!(bound) } else { json!(bound as i64) },
                    )
                    .collect()
            };
            (accessor["min"], accessor["max"]) = (bound(f32::min), bound(f32::max));
        }
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn float_elements(values: &[f32], width: usize) -> Elements {
        let shape = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4].get(width - 1).copied().unwrap_or(Type::Mat4);
        Elements::packed(
            Layout::plain(ComponentType::F32, shape),
            values.iter().flat_map(|value| value.to_le_bytes()).collect(),
        )
    }

    pub fn vectors<const WIDTH: usize>(
        &mut self,
        vectors: impl IntoIterator<Item = [f32; WIDTH]>,
        usage: Usage,
    ) -> usize {
        self.elements(&Self::float_elements(&vectors.into_iter().flatten().collect::<Vec<_>>(), WIDTH), usage)
    }

    pub fn morph_offsets(&mut self, offsets: &[[f32; 3]], usage: Usage) -> usize {
        self.offsets(&Self::float_elements(offsets.as_flattened(), 3), usage)
    }

    pub fn matrices(&mut self, matrices: impl IntoIterator<Item = Mat4>) -> usize {
        self.vectors(matrices.into_iter().map(|matrix| matrix.to_cols_array()), Usage::Other)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        // The largest value of a type is reserved for primitive restart.
        let (component, bytes) = if indices.iter().all(|&index| index < u32::from(u16::MAX)) {
            (ComponentType::U16, indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect())
        } else {
            (ComponentType::U32, indices.iter().flat_map(|index| index.to_le_bytes()).collect())
        };
        self.elements(&Elements::packed(Layout::plain(component, Type::Scalar), bytes), Usage::Indices)
    }

    /// Adds as many `JOINTS_n` and `WEIGHTS_n` attributes as the vertices need.
    pub fn influences(&mut self, vertices: &[&[Influence]], attributes: &mut Map<String, Value>) {
        for set in 0..vertices.iter().map(|own| own.len().div_ceil(4)).max().unwrap_or(0) {
            let slots = || {
                vertices.iter().map(|own| [0, 1, 2, 3].map(|slot| own.get(4 * set + slot).copied().unwrap_or_default()))
            };
            let joints = slots().flatten().flat_map(|influence| (influence.joint as u16).to_le_bytes()).collect();
            let joints = self
                .elements(&Elements::packed(Layout::plain(ComponentType::U16, Type::Vec4), joints), Usage::Attribute);
            attributes.insert(format!("JOINTS_{set}"), joints.into());
            attributes.insert(
                format!("WEIGHTS_{set}"),
                self.vectors(slots().map(|four| four.map(|influence| influence.weight)), Usage::Attribute).into(),
            );
        }
    }

    /// Adds a clip's keys and returns its animation.
    pub fn animation(&mut self, clip: &Clip) -> Value {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for channel in &clip.channels {
            let (path, width) = match channel.property {
                Property::Translation => ("translation", 3),
                Property::Rotation => ("rotation", 4),
                Property::Scale => ("scale", 3),
                Property::MorphWeights => ("weights", 1),
            };
            let interpolation = match channel.interpolation {
                Interpolation::Step => "STEP",
                Interpolation::Linear => "LINEAR",
                Interpolation::CubicSpline => "CUBICSPLINE",
            };
            // Times must rise strictly, and two keys of a step can round to one.
            let rising = channel.seconds.iter().scan(f32::NEG_INFINITY, |last, &seconds| {
                *last = seconds.max(last.next_up());
                Some([*last])
            });
            let (input, output) = (
                self.vectors(rising, Usage::KeyTimes),
                self.elements(&Self::float_elements(&channel.values, width), Usage::Other),
            );
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": channel.node, "path": path } }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        json!({ "name": clip.name, "channels": channels, "samplers": samplers })
    }

    /// Completes `root` and packs it. Its empty lists are removed, since glTF forbids them.
    pub fn into_glb(self, mut root: Value) -> Result<Vec<u8>> {
        root["buffers"] = if self.binary.is_empty() { json!([]) } else { json!([{ "byteLength": self.binary.len() }]) };
        (root["bufferViews"], root["accessors"]) = (self.views.into(), self.accessors.into());
        if root["asset"].is_null() {
            root["asset"] = json!({ "version": "2.0", "generator": "rigscope" });
        }
        if let Some(root) = root.as_object_mut() {
            root.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
        }
        join_glb(root.to_string().as_bytes(), &self.binary)
    }
}
