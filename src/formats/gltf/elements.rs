//! An accessor's data in its stored type. An element is one scalar, vector or matrix, and a component one number.

use gltf::json::Accessor;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked;

use super::bytes::Bytes;
use crate::Result;
use crate::problem::GltfProblem;

/// How one element is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub component: ComponentType,
    pub shape: Type,
    /// Whether an integer stands for a fraction of its type's largest value.
    pub normalized: bool,
}

impl Layout {
    /// A layout that is not normalised.
    pub fn plain(component: ComponentType, shape: Type) -> Self {
        Self { component, shape, normalized: false }
    }

    pub fn of(accessor: &Accessor) -> Result<Self> {
        match (&accessor.component_type, accessor.type_) {
            (Checked::Valid(component), Checked::Valid(shape)) => {
                Ok(Self { component: component.0, shape, normalized: accessor.normalized })
            }
            _ => Err(GltfProblem::UndefinedValue { property: "type or component type", value: None }.into()),
        }
    }

    /// The number of components in an element.
    pub fn width(self) -> usize {
        self.shape.multiplicity()
    }

    /// The size of an element.
    pub fn size_bytes(self) -> usize {
        self.width() * self.component.size()
    }

    /// The stored integer that stands for 1, if the components are normalised integers.
    fn full_scale(self) -> Option<f32> {
        if !self.normalized {
            return None;
        }
        match self.component {
            ComponentType::I8 => Some(f32::from(i8::MAX)),
            ComponentType::U8 => Some(f32::from(u8::MAX)),
            ComponentType::I16 => Some(f32::from(i16::MAX)),
            ComponentType::U16 => Some(f32::from(u16::MAX)),
            ComponentType::U32 => Some(u32::MAX as f32),
            ComponentType::F32 => None,
        }
    }
}

/// `count` elements, `stride_bytes` apart. `bytes` runs from the start of the first to the end of the last.
#[derive(Clone)]
pub(super) struct Elements {
    pub layout: Layout,
    pub count: usize,
    stride_bytes: usize,
    bytes: Bytes,
}

impl Elements {
    /// The `count` elements at `offset_bytes` in a buffer view. Fails if the view is too short or the stride too
    /// small. With no stride, or zero, the elements lie end to end.
    pub fn in_view(
        layout: Layout,
        count: usize,
        view: &Bytes,
        offset_bytes: usize,
        stride_bytes: Option<usize>,
    ) -> Result<Self> {
        let element_bytes = layout.size_bytes();
        let stride_bytes = match stride_bytes {
            None | Some(0) => element_bytes,
            Some(stated) => stated,
        };
        if stride_bytes < element_bytes {
            return Err(GltfProblem::StrideTooSmall { stride_bytes, element_bytes }.into());
        }

        // The last element needs only its own size, not a whole stride.
        let needed_bytes = match count {
            0 => 0,
            _ => (count - 1).saturating_mul(stride_bytes).saturating_add(element_bytes),
        };
        let Some(bytes) = view.part(offset_bytes, needed_bytes) else {
            let view_bytes = view.len();
            return Err(GltfProblem::AccessorPastView { count, needed_bytes, offset_bytes, view_bytes }.into());
        };
        Ok(Self { layout, count, stride_bytes, bytes })
    }

    /// The elements that lie end to end in `bytes`, which must hold a whole number of them.
    pub fn packed(layout: Layout, bytes: Vec<u8>) -> Self {
        let element_bytes = layout.size_bytes();
        debug_assert!(bytes.len().is_multiple_of(element_bytes));
        Self { layout, count: bytes.len() / element_bytes, stride_bytes: element_bytes, bytes: bytes.into() }
    }

    /// The bytes of each element.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let element_bytes = self.layout.size_bytes();
        self.bytes.chunks(self.stride_bytes).map(move |stride| &stride[..element_bytes])
    }

    /// The elements end to end, with no gaps.
    pub fn packed_bytes(&self) -> Vec<u8> {
        self.iter().flatten().copied().collect()
    }

    /// The elements at these indices, which must be in range.
    pub fn select(&self, indices: &[u32]) -> Self {
        debug_assert!(indices.iter().all(|&index| (index as usize) < self.count));
        let all_bytes: &[u8] = &self.bytes;
        let element_bytes = self.layout.size_bytes();

        let mut selected = Vec::with_capacity(indices.len() * element_bytes);
        for &index in indices {
            let start = index as usize * self.stride_bytes;
            selected.extend_from_slice(&all_bytes[start..start + element_bytes]);
        }
        Self::packed(self.layout, selected)
    }

    /// Every component as it is stored, with no normalising.
    pub fn stored_floats(&self) -> Vec<f32> {
        match self.layout.component {
            ComponentType::F32 => self.components(f32::from_le_bytes),
            ComponentType::I8 => self.components(|bytes| f32::from(i8::from_le_bytes(bytes))),
            ComponentType::U8 => self.components(|[byte]| f32::from(byte)),
            ComponentType::I16 => self.components(|bytes| f32::from(i16::from_le_bytes(bytes))),
            ComponentType::U16 => self.components(|bytes| f32::from(u16::from_le_bytes(bytes))),
            ComponentType::U32 => self.components(|bytes| u32::from_le_bytes(bytes) as f32),
        }
    }

    /// Every component as a float, with normalised integers scaled to fractions. Fails if any is not finite.
    pub fn floats(&self) -> Result<Vec<f32>> {
        let values = self.unchecked_floats();
        if let Some(component) = values.iter().position(|value| !value.is_finite()) {
            let element = component / self.layout.width();
            return Err(GltfProblem::NumberNotFinite { element, value: values[component].to_string() }.into());
        }
        Ok(values)
    }

    /// The same as [`Self::floats`], but they may be infinite or not numbers.
    pub fn unchecked_floats(&self) -> Vec<f32> {
        let mut values = self.stored_floats();
        if let Some(full_scale) = self.layout.full_scale() {
            for value in &mut values {
                // A signed type's least value is one past the full scale, and also stands for -1.
                *value = (*value / full_scale).max(-1.0);
            }
        }
        values
    }

    /// Every component as an index. Some exporters store joints as floats, so floats and signed integers are accepted
    /// if they are whole and not negative.
    pub fn integers(&self) -> Result<Vec<u32>> {
        match self.layout.component {
            ComponentType::U8 => Ok(self.components(|[byte]| u32::from(byte))),
            ComponentType::U16 => Ok(self.components(|bytes| u32::from(u16::from_le_bytes(bytes)))),
            ComponentType::U32 => Ok(self.components(u32::from_le_bytes)),
            ComponentType::I8 | ComponentType::I16 | ComponentType::F32 => {
                self.stored_floats().into_iter().map(float_to_index).collect()
            }
        }
    }

    /// Every component, converted from its `SIZE` bytes.
    fn components<const SIZE: usize, T>(&self, convert: impl Fn([u8; SIZE]) -> T) -> Vec<T> {
        debug_assert_eq!(SIZE, self.layout.component.size());

        // Most data has no gaps, and converts faster in one run.
        if self.stride_bytes == self.layout.size_bytes() {
            let (components, _) = self.bytes.as_chunks::<SIZE>();
            return components.iter().map(|&component| convert(component)).collect();
        }

        let mut values = Vec::with_capacity(self.count * self.layout.width());
        for element in self.iter() {
            let (components, _) = element.as_chunks::<SIZE>();
            values.extend(components.iter().map(|&component| convert(component)));
        }
        values
    }
}

fn float_to_index(value: f32) -> Result<u32> {
    if value >= 0.0 && value.fract() == 0.0 {
        Ok(value as u32)
    } else {
        Err(GltfProblem::NotAnIndex { value: value.to_string() }.into())
    }
}
