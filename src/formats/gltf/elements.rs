//! An accessor's data in its stored type.

use gltf::json::Accessor;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked;

use super::container::Bytes;
use crate::{Error, Result};

/// How one element is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub component: ComponentType,
    pub shape: Type,
    pub normalized: bool,
}

impl Layout {
    pub fn plain(component: ComponentType, shape: Type) -> Self {
        Self { component, shape, normalized: false }
    }

    pub fn of(accessor: &Accessor) -> Result<Self> {
        match (&accessor.component_type, accessor.type_) {
            (Checked::Valid(component), Checked::Valid(shape)) => {
                Ok(Self { component: component.0, shape, normalized: accessor.normalized })
            }
            _ => Err(Error::broken("its type or component type is not one that glTF defines")),
        }
    }

    pub fn width(self) -> usize {
        self.shape.multiplicity()
    }

    pub fn bytes(self) -> usize {
        self.width() * self.component.size()
    }
}

/// `count` elements, `stride` bytes apart, all within `bytes`.
#[derive(Clone)]
pub(super) struct Elements {
    pub layout: Layout,
    pub count: usize,
    stride: usize,
    bytes: Bytes,
}

impl Elements {
    /// Fails if the data cannot hold them.
    pub fn new(layout: Layout, count: usize, bytes: &Bytes, offset: usize, stride: Option<usize>) -> Result<Self> {
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(layout.bytes());
        if stride < layout.bytes() {
            return Err(Error::broken(format!(
                "its stride of {stride} bytes is less than an element's {}",
                layout.bytes()
            )));
        }
        let length = count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(layout.bytes()));
        let held = bytes.part(offset, length).ok_or_else(|| {
            Error::broken(format!(
                "its count of {count} needs {length} bytes from byte {offset}, and the data holds {}",
                bytes.len()
            ))
        })?;
        Ok(Self { layout, count, stride, bytes: held })
    }

    /// Whole elements, end to end.
    pub fn packed(layout: Layout, bytes: Vec<u8>) -> Self {
        Self { layout, count: bytes.len() / layout.bytes(), stride: layout.bytes(), bytes: bytes.into() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let size = self.layout.bytes();
        self.bytes.chunks(self.stride).map(move |element| &element[..size])
    }

    /// The elements end to end, with no gaps.
    pub fn packed_bytes(&self) -> Vec<u8> {
        self.iter().flatten().copied().collect()
    }

    /// The elements at these indices, which must be in range.
    pub fn select(&self, indices: &[u32]) -> Self {
        let (all, size): (&[u8], usize) = (&self.bytes, self.layout.bytes());
        let mut bytes = Vec::with_capacity(indices.len() * size);
        indices.iter().for_each(|&index| bytes.extend_from_slice(&all[index as usize * self.stride..][..size]));
        Self::packed(self.layout, bytes)
    }

    fn components<const SIZE: usize, T>(&self, convert: impl Fn([u8; SIZE]) -> T) -> Vec<T> {
        if self.stride == self.layout.bytes() {
            return self.bytes.as_chunks::<SIZE>().0.iter().map(|&bytes| convert(bytes)).collect();
        }
        let mut values = Vec::with_capacity(self.count * self.layout.width());
        self.iter()
            .for_each(|element| values.extend(element.as_chunks::<SIZE>().0.iter().map(|&bytes| convert(bytes))));
        values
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

    /// Every component's value. Fails if one is not finite.
    pub fn floats(&self) -> Result<Vec<f32>> {
        let mut values = self.stored_floats();
        let full_scale = match self.layout.component {
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32_767.0,
            ComponentType::U16 => 65_535.0,
            ComponentType::U32 => u32::MAX as f32,
            ComponentType::F32 => 1.0,
        };
        if self.layout.normalized && full_scale > 1.0 {
            values.iter_mut().for_each(|value| *value = (*value / full_scale).max(-1.0));
        }
        match values.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(Error::broken(format!(
                "element {} holds {}, which is not a finite number",
                at / self.layout.width(),
                values[at]
            ))),
            None => Ok(values),
        }
    }

    /// Every component as an index. Some exporters store joints as floats; whole ones are accepted.
    pub fn integers(&self) -> Result<Vec<u32>> {
        match self.layout.component {
            ComponentType::U8 => Ok(self.components(|[byte]| u32::from(byte))),
            ComponentType::U16 => Ok(self.components(|bytes| u32::from(u16::from_le_bytes(bytes)))),
            ComponentType::U32 => Ok(self.components(u32::from_le_bytes)),
            _ => {
                let whole = |value: f32| {
                    if value >= 0.0 && value.fract() == 0.0 {
                        Ok(value as u32)
                    } else {
                        Err(Error::broken(format!("{value} cannot be an index")))
                    }
                };
                self.stored_floats().into_iter().map(whole).collect()
            }
        }
    }
}
