//! GPU copies of shared buffers, each kept for as long as its source lives.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use three_d::{Context, Interpolation, Texture2D, Wrapping};

use crate::rig::Influences;

pub(super) struct GpuCache<Source, Uploaded>(FxHashMap<usize, (Weak<Source>, Rc<Uploaded>)>);

impl<Source, Uploaded> Default for GpuCache<Source, Uploaded> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Source, Uploaded> GpuCache<Source, Uploaded> {
    /// The weak reference holds the source's address, so no other buffer can come to share its key.
    pub fn get(&mut self, source: &Arc<Source>, upload: impl FnOnce(&Source) -> Uploaded) -> Rc<Uploaded> {
        Rc::clone(
            &self
                .0
                .entry(Arc::as_ptr(source).addr())
                .or_insert_with(|| (Arc::downgrade(source), Rc::new(upload(source))))
                .1,
        )
    }

    pub fn drop_unused(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}

/// A power of two, so that a shader finds a texel by masking and shifting.
const ROW_TEXELS: usize = 2048;

/// Reads a list that [`list_texture`] uploaded. three-d stores a texture's rows bottom first.
pub(super) fn list_reader_glsl() -> String {
    let (mask, shift) = (ROW_TEXELS - 1, ROW_TEXELS.ilog2());
    format!(
        "vec4 item(sampler2D list, int i) {{ return texelFetch(list, ivec2(i & {mask}, textureSize(list, 0).y - 1 - (i >> {shift})), 0); }}\n"
    )
}

/// A list of any length for a shader to index. Uniform arrays are too short for a large skin.
pub(super) fn list_texture(context: &Context, mut texels: Vec<[f32; 4]>) -> Texture2D {
    let (width, rows) = (texels.len().clamp(1, ROW_TEXELS), texels.len().div_ceil(ROW_TEXELS).max(1));
    texels.resize(width * rows, [0.0; 4]);
    let (nearest, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
    let texture =
        Texture2D::new_empty::<[f32; 4]>(context, width as u32, rows as u32, nearest, nearest, None, clamp, clamp);
    texture.fill(&texels);
    texture
}

/// The texture, and how many of its texels each vertex has.
pub(super) fn upload_influences(context: &Context, influences: &Influences) -> (Texture2D, usize) {
    let texels_per_vertex = influences.most_per_vertex().div_ceil(2);
    let texels = influences.iter().flat_map(|own| {
        (0..texels_per_vertex).map(|texel| {
            let [a, b] = [0, 1].map(|half| own.get(2 * texel + half).copied().unwrap_or_default());
            [a.joint as f32, a.weight, b.joint as f32, b.weight]
        })
    });
    (list_texture(context, texels.collect()), texels_per_vertex)
}

pub(super) fn upload_image(context: &Context, image: &image::RgbaImage) -> Texture2D {
    let (linear, repeat) = (Interpolation::Linear, Wrapping::Repeat);
    let texture = Texture2D::new_empty::<[u8; 4]>(
        context,
        image.width(),
        image.height(),
        linear,
        linear,
        Some(three_d::Mipmap::default()),
        repeat,
        repeat,
    );
    texture.fill(image.as_raw().as_chunks::<4>().0);
    texture
}
