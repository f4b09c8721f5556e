//! The only reader of accessors, which checks every index and length.
//!
//! An element is one scalar, vector or matrix, and its width is the number of its components. An accessor's elements
//! are in a buffer view, or came out of Draco, or are all zero; a sparse accessor then replaces some of them.

use glam::Vec3;
use gltf::json::Accessor;
use gltf::json::accessor::Type;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::validation::Checked;

use super::document::Document;
use super::elements::{Elements, Layout};
use super::schema::item;
use crate::formats::limits::{Budget, DECODED_BYTES};
use crate::problem::GltfProblem;
use crate::rig::VertexOffset;
use crate::{Error, Result};

/// A component takes this much once it is decoded, as an `f32` or a `u32`.
const DECODED_COMPONENT_BYTES: usize = 4;

/// Reads a document's accessors by index, keeping the total decoded under the limit. Errors name the accessor.
pub(super) struct Accessors<'a> {
    pub document: &'a Document,
    pub byte_budget: Budget,
}

/// The elements that a sparse accessor replaces: one value for each index, and every index in range.
struct Replacements {
    indices: Vec<u32>,
    values: Elements,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, byte_budget: Budget::new(DECODED_BYTES) }
    }

    /// The number of elements that the accessor claims, without reading them.
    pub fn count(&self, index: usize) -> Result<usize> {
        let accessor = self.accessor(index)?;
        match self.document.draco_accessors.get(&index) {
            Some(elements) => Ok(elements.count),
            None => Ok(saturating_usize(accessor.count.0)),
        }
    }

    pub fn layout(&self, index: usize) -> Result<Layout> {
        Layout::of(self.accessor(index)?).map_err(|error| in_accessor(error, index))
    }

    /// The elements in their stored type, with sparse values in place.
    pub fn elements(&self, index: usize) -> Result<Elements> {
        let accessor = self.accessor(index)?;
        match self.document.draco_accessors.get(&index) {
            Some(elements) => Ok(elements.clone()),
            None => self.read_elements(accessor).map_err(|error| in_accessor(error, index)),
        }
    }

    /// The accessor's components as floats. Fails unless they are finite and each element has `width` of them.
    pub fn floats(&self, index: usize, width: usize) -> Result<Vec<f32>> {
        let elements = self.elements_to_decode(index, width)?;
        elements.floats().map_err(|error| in_accessor(error, index))
    }

    /// The same as [`Self::floats`], but they may be infinite or not numbers.
    pub fn unchecked_floats(&self, index: usize, width: usize) -> Result<Vec<f32>> {
        Ok(self.elements_to_decode(index, width)?.unchecked_floats())
    }

    /// The accessor's components as indices. Fails unless they are whole and not negative, and each element has
    /// `width` of them.
    pub fn integers(&self, index: usize, width: usize) -> Result<Vec<u32>> {
        let elements = self.elements_to_decode(index, width)?;
        elements.integers().map_err(|error| in_accessor(error, index))
    }

    /// The accessor's elements as vectors. Fails unless they are finite and `WIDTH` wide.
    pub fn vectors<const WIDTH: usize, V: From<[f32; WIDTH]>>(&self, index: usize) -> Result<Vec<V>> {
        let components = self.floats(index, WIDTH)?;
        let (vectors, _) = components.as_chunks::<WIDTH>();
        Ok(vectors.iter().map(|&vector| V::from(vector)).collect())
    }

    /// A morph target's offsets that are not zero, in order of vertex. A sparse target with no buffer view is never
    /// expanded to all the vertices, since a character's face may have hundreds of such targets.
    pub fn morph_offsets(&self, index: usize) -> Result<Vec<VertexOffset>> {
        let accessor = self.accessor(index)?;
        let layout = self.layout(index)?;
        let is_zero_unless_listed =
            accessor.buffer_view.is_none() && !self.document.draco_accessors.contains_key(&index);

        let mut offsets = match &accessor.sparse {
            Some(sparse) if is_zero_unless_listed && layout.width() == 3 => {
                let count = saturating_usize(accessor.count.0);
                self.sparse_offsets(sparse, layout, count).map_err(|error| in_accessor(error, index))?
            }
            _ => {
                let vectors = self.vectors::<3, Vec3>(index)?;
                vectors.into_iter().zip(0..).map(|(offset, vertex)| VertexOffset { vertex, offset }).collect()
            }
        };

        offsets.retain(|moved| moved.offset != Vec3::ZERO);
        offsets.sort_by_key(|moved| moved.vertex);
        Ok(offsets)
    }

    fn accessor(&self, index: usize) -> Result<&'a Accessor> {
        item(&self.document.root.accessors, index, "accessor")
    }

    /// The accessor's elements. Checks that they are `width` wide, and charges their decoded size to the budget.
    fn elements_to_decode(&self, index: usize, width: usize) -> Result<Elements> {
        let elements = self.elements(index)?;
        if elements.layout.width() != width {
            let problem = GltfProblem::WrongWidth { width: elements.layout.width(), needed_width: width };
            return Err(in_accessor(problem.into(), index));
        }

        let decoded_bytes = elements.count.saturating_mul(width * DECODED_COMPONENT_BYTES);
        self.byte_budget.spend(decoded_bytes).map_err(|error| in_accessor(error, index))?;
        Ok(elements)
    }

    /// The elements of an accessor that is not in Draco: those of its view, or zeros, and then its sparse values.
    fn read_elements(&self, accessor: &Accessor) -> Result<Elements> {
        let layout = Layout::of(accessor)?;
        let count = saturating_usize(accessor.count.0);
        let byte_count = count.saturating_mul(layout.size_bytes());

        let mut bytes = if let Some(view) = accessor.buffer_view {
            let offset_bytes = accessor.byte_offset.map_or(0, |offset| offset.0);
            let stored = self.read_view(layout, count, view.value(), offset_bytes)?;
            if accessor.sparse.is_none() {
                return Ok(stored);
            }
            self.byte_budget.spend(byte_count)?;
            stored.packed_bytes()
        } else {
            self.byte_budget.spend(byte_count)?;
            vec![0; byte_count]
        };

        if let Some(sparse) = &accessor.sparse {
            let replacements = self.read_replacements(sparse, layout, count)?;
            for (&index, value) in replacements.indices.iter().zip(replacements.values.iter()) {
                let start = index as usize * value.len();
                bytes[start..start + value.len()].copy_from_slice(value);
            }
        }
        Ok(Elements::packed(layout, bytes))
    }

    fn read_view(&self, layout: Layout, count: usize, view: usize, offset_bytes: u64) -> Result<Elements> {
        let bytes = item(&self.document.views, view, "buffer view")?;
        let stride_bytes = self.document.root.buffer_views[view].byte_stride;
        Elements::in_view(layout, count, bytes, saturating_usize(offset_bytes), stride_bytes)
    }

    /// The sparse part of an accessor that has `count` elements of this layout.
    fn read_replacements(&self, sparse: &Sparse, layout: Layout, count: usize) -> Result<Replacements> {
        let Checked::Valid(index_type) = &sparse.indices.component_type else {
            return Err(GltfProblem::UntypedSparseIndices.into());
        };
        let replaced_count = saturating_usize(sparse.count.0);

        let value_view = sparse.values.buffer_view.value();
        let values = self.read_view(layout, replaced_count, value_view, sparse.values.byte_offset.0)?;
        let bytes_per_replacement = size_of::<u32>() + layout.width() * DECODED_COMPONENT_BYTES;
        self.byte_budget.spend(replaced_count.saturating_mul(bytes_per_replacement))?;

        let index_layout = Layout::plain(index_type.0, Type::Scalar);
        let index_view = sparse.indices.buffer_view.value();
        let stored_indices = self.read_view(index_layout, replaced_count, index_view, sparse.indices.byte_offset.0)?;
        let indices = stored_indices.integers()?;
        if let Some(&index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(GltfProblem::SparseIndexOutOfRange { index, count }.into());
        }
        Ok(Replacements { indices, values })
    }

    /// Only the offsets that the sparse part lists.
    fn sparse_offsets(&self, sparse: &Sparse, layout: Layout, count: usize) -> Result<Vec<VertexOffset>> {
        debug_assert_eq!(layout.width(), 3);
        let replacements = self.read_replacements(sparse, layout, count)?;
        let components = replacements.values.floats()?;
        let vectors = components.chunks(3).map(Vec3::from_slice);
        Ok(vectors.zip(replacements.indices).map(|(offset, vertex)| VertexOffset { vertex, offset }).collect())
    }
}

fn in_accessor(error: Error, index: usize) -> Error {
    error.within(format_args!("accessor {index}"))
}

/// Converts a count or an offset that the file states. A value too large for `usize` becomes `usize::MAX`, which the
/// later size checks refuse.
fn saturating_usize(stated: u64) -> usize {
    usize::try_from(stated).unwrap_or(usize::MAX)
}
