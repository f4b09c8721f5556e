//! The one checked reader of accessors: strided, sparse, viewless and decompressed.

use glam::Vec3;
use gltf::json::accessor::Type;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::validation::Checked;

use super::document::Document;
use super::elements::{Elements, Layout};
use super::schema::item;
use crate::formats::limits::{Budget, DECODED_BYTES};
use crate::{Error, Result};

/// Reads a document's accessors, keeping the total decoded under the limit.
pub(super) struct Accessors<'a> {
    pub document: &'a Document,
    pub budget: Budget,
}

fn size(stated: u64) -> usize {
    usize::try_from(stated).unwrap_or(usize::MAX)
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, budget: Budget::new(DECODED_BYTES) }
    }

    /// Runs `read`, naming the accessor in any error.
    fn named<T>(&self, index: usize, read: impl FnOnce(&gltf::json::Accessor) -> Result<T>) -> Result<T> {
        read(item(&self.document.root.accessors, index, "accessor")?)
            .map_err(|error| error.within(format_args!("accessor {index}")))
    }

    /// The number of elements that the accessor claims, without reading them.
    pub fn count(&self, index: usize) -> Result<usize> {
        self.named(index, |accessor| {
            Ok(self.document.decompressed.get(&index).map_or(size(accessor.count.0), |elements| elements.count))
        })
    }

    pub fn layout(&self, index: usize) -> Result<Layout> {
        self.named(index, Layout::of)
    }

    /// The elements in their stored type, with sparse values in place.
    pub fn elements(&self, index: usize) -> Result<Elements> {
        self.named(index, |accessor| {
            if let Some(elements) = self.document.decompressed.get(&index) {
                return Ok(elements.clone());
            }
            let (layout, count) = (Layout::of(accessor)?, size(accessor.count.0));
            let stored = accessor
                .buffer_view
                .map(|view| {
                    self.in_view(layout, count, view.value(), accessor.byte_offset.map_or(0, |offset| offset.0))
                })
                .transpose()?;
            if let (Some(stored), None) = (&stored, &accessor.sparse) {
                return Ok(stored.clone());
            }
            self.budget.spend(count.saturating_mul(layout.bytes()))?;
            let mut bytes = stored
                .map_or_else(|| vec![0; count * layout.bytes()], |stored| stored.iter().flatten().copied().collect());
            if let Some(sparse) = &accessor.sparse {
                let (rows, values) = self.sparse(sparse, layout, count)?;
                rows.iter().zip(values.iter()).for_each(|(&row, value)| {
                    bytes[row as usize * value.len()..][..value.len()].copy_from_slice(value)
                });
            }
            Ok(Elements::packed(layout, bytes))
        })
    }

    fn in_view(&self, layout: Layout, count: usize, view: usize, offset: u64) -> Result<Elements> {
        let bytes = item(&self.document.views, view, "buffer view")?;
        Elements::new(layout, count, bytes, size(offset), self.document.root.buffer_views[view].byte_stride)
    }

    fn sparse(&self, sparse: &Sparse, layout: Layout, count: usize) -> Result<(Vec<u32>, Elements)> {
        let Checked::Valid(row_type) = &sparse.indices.component_type else {
            return Err(Error::broken("its sparse indices have no valid type"));
        };
        let changed = size(sparse.count.0);
        let values = self.in_view(layout, changed, sparse.values.buffer_view.value(), sparse.values.byte_offset.0)?;
        self.budget.spend(changed * (4 + 4 * layout.width()))?;
        let rows = self
            .in_view(
                Layout::plain(row_type.0, Type::Scalar),
                changed,
                sparse.indices.buffer_view.value(),
                sparse.indices.byte_offset.0,
            )?
            .integers()?;
        match rows.iter().find(|&&row| row as usize >= count) {
            Some(row) => {
                Err(Error::broken(format!("its sparse index {row} is out of range: there are {count} elements")))
            }
            None => Ok((rows, values)),
        }
    }

    fn decode<T>(&self, index: usize, width: usize, convert: impl FnOnce(&Elements) -> Result<T>) -> Result<T> {
        let elements = self.elements(index)?;
        self.named(index, |_| {
            if elements.layout.width() != width {
                return Err(Error::broken(format!(
                    "it has {} numbers to an element, where {width} are needed",
                    elements.layout.width()
                )));
            }
            self.budget.spend(elements.count * width * 4)?;
            convert(&elements)
        })
    }

    /// Finite numbers, `width` to an element.
    pub fn floats(&self, index: usize, width: usize) -> Result<Vec<f32>> {
        self.decode(index, width, Elements::floats)
    }

    pub fn integers(&self, index: usize, width: usize) -> Result<Vec<u32>> {
        self.decode(index, width, Elements::integers)
    }

    pub fn vectors<const WIDTH: usize, V: From<[f32; WIDTH]>>(&self, index: usize) -> Result<Vec<V>> {
        Ok(self.floats(index, WIDTH)?.as_chunks::<WIDTH>().0.iter().map(|&vector| vector.into()).collect())
    }

    /// The vectors that are not zero, in order. A face with hundreds of sparse morph targets is never made dense.
    pub fn nonzero_vectors(&self, index: usize) -> Result<Vec<(u32, Vec3)>> {
        let listed =
            self.named(index, |accessor| match (&accessor.sparse, accessor.buffer_view, Layout::of(accessor)?) {
                (Some(sparse), None, layout) if layout.width() == 3 => {
                    let (rows, values) = self.sparse(sparse, layout, size(accessor.count.0))?;
                    Ok(Some(rows.into_iter().zip(values.floats()?.chunks(3).map(Vec3::from_slice)).collect::<Vec<_>>()))
                }
                _ => Ok(None),
            })?;
        let mut vectors = match listed {
            Some(listed) => listed,
            None => (0..).zip(self.vectors::<3, Vec3>(index)?).collect(),
        };
        vectors.retain(|(_, vector)| *vector != Vec3::ZERO);
        vectors.sort_by_key(|&(row, _)| row);
        Ok(vectors)
    }
}
