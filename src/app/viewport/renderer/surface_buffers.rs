//! Uploads what a surface is drawn from: its vertices, indices, influences and texture.

use std::rc::Rc;

use egui::Color32;
use glam::{Vec2, Vec3};
use three_d::{Context, ElementBuffer, Interpolation, Mipmap, Texture2D, VertexBuffer, Wrapping};

use super::gpu_cache::GpuCache;
use super::list_texture::upload_list;
use crate::app::scene::{Draw, Finish, Texture, TextureImage};
use crate::geometry::topology::{edges_of, unique_edges};
use crate::rig::{Influences, Wrap};

/// One draw's buffers on the GPU.
pub(super) struct SurfaceBuffers {
    pub positions: Rc<VertexBuffer<[f32; 3]>>,
    pub normals: Rc<VertexBuffer<[f32; 3]>>,
    /// Pairs for lines if the draw shows edges, and otherwise triples for triangles.
    pub indices: Rc<ElementBuffer<u32>>,
    pub influences: Option<Rc<InfluenceList>>,
    pub vertex_colours: Option<Rc<VertexBuffer<[u8; 4]>>>,
    pub texture: Option<TextureBuffers>,
}

/// Every vertex's influences, two to a texel, padded with zero weights to one length.
pub(super) struct InfluenceList {
    pub texture: Texture2D,
    pub texels_per_vertex: usize,
}

pub(super) struct TextureBuffers {
    pub image: Rc<Texture2D>,
    pub uvs: Rc<VertexBuffer<[f32; 2]>>,
    pub alpha_cutoff: f32,
}

/// The buffers of every surface that is still in use.
#[derive(Default)]
pub(super) struct SurfaceCache {
    /// Positions and normals.
    vectors: GpuCache<Vec<Vec3>, VertexBuffer<[f32; 3]>>,
    uvs: GpuCache<Vec<Vec2>, VertexBuffer<[f32; 2]>>,
    vertex_colours: GpuCache<Vec<Color32>, VertexBuffer<[u8; 4]>>,
    triangles: GpuCache<Vec<[u32; 3]>, ElementBuffer<u32>>,
    edges: GpuCache<Vec<[u32; 3]>, ElementBuffer<u32>>,
    influences: GpuCache<Influences, InfluenceList>,
    images: GpuCache<TextureImage, Texture2D>,
}

impl SurfaceCache {
    /// The draw's buffers on the GPU. Any that are not there yet are uploaded.
    pub fn buffers(&mut self, context: &Context, draw: &Draw) -> SurfaceBuffers {
        let surface = &draw.surface;
        let mut buffers = SurfaceBuffers {
            positions: self.vectors.get(&surface.positions, |positions| upload_vectors(context, positions)),
            normals: self.vectors.get(&surface.normals, |normals| upload_vectors(context, normals)),
            indices: self.indices(context, draw),
            influences: None,
            vertex_colours: None,
            texture: None,
        };

        if let Some(influences) = &surface.influences {
            buffers.influences = Some(self.influences.get(influences, |all| upload_influences(context, all)));
        }
        if let Some(colours) = &draw.vertex_colours {
            buffers.vertex_colours = Some(self.vertex_colours.get(colours, |all| upload_colours(context, all)));
        }
        if let Some(texture) = &draw.texture {
            buffers.texture = Some(self.texture(context, texture));
        }
        buffers
    }

    /// The draw's index buffer. Edges are cached by the list of triangles alone, so the first draw of a list decides
    /// which form of [`edges`] every later draw of it gets.
    fn indices(&mut self, context: &Context, draw: &Draw) -> Rc<ElementBuffer<u32>> {
        let triangles = &draw.surface.triangles;
        if draw.finish == Finish::Edges {
            self.edges.get(triangles, |_| ElementBuffer::new_with_data(context, edges(draw).as_flattened()))
        } else {
            self.triangles.get(triangles, |_| ElementBuffer::new_with_data(context, triangles.as_flattened()))
        }
    }

    fn texture(&mut self, context: &Context, texture: &Texture) -> TextureBuffers {
        TextureBuffers {
            image: self.images.get(&texture.image, |image| upload_image(context, image)),
            uvs: self.uvs.get(&texture.uvs, |uvs| upload_uvs(context, uvs)),
            alpha_cutoff: texture.alpha_cutoff,
        }
    }

    /// Frees the buffers whose sources are gone.
    pub fn drop_unused(&mut self) {
        self.vectors.drop_unused();
        self.uvs.drop_unused();
        self.vertex_colours.drop_unused();
        self.triangles.drop_unused();
        self.edges.drop_unused();
        self.influences.drop_unused();
        self.images.drop_unused();
    }
}

/// The edges of the draw's surface, as pairs of vertices. A draw of the whole surface gets each edge once. A draw of a
/// part gets three edges for every triangle, so that a range of triangles is also a range of edges.
fn edges(draw: &Draw) -> Vec<[u32; 2]> {
    let triangles = &draw.surface.triangles;
    let is_whole = draw.triangle_range.len() == triangles.len();
    if is_whole { unique_edges(triangles) } else { triangles.iter().flat_map(|&corners| edges_of(corners)).collect() }
}

fn upload_vectors(context: &Context, vectors: &[Vec3]) -> VertexBuffer<[f32; 3]> {
    let arrays: Vec<[f32; 3]> = vectors.iter().map(Vec3::to_array).collect();
    VertexBuffer::new_with_data(context, &arrays)
}

fn upload_uvs(context: &Context, uvs: &[Vec2]) -> VertexBuffer<[f32; 2]> {
    let arrays: Vec<[f32; 2]> = uvs.iter().map(Vec2::to_array).collect();
    VertexBuffer::new_with_data(context, &arrays)
}

fn upload_colours(context: &Context, colours: &[Color32]) -> VertexBuffer<[u8; 4]> {
    let arrays: Vec<[u8; 4]> = colours.iter().map(Color32::to_array).collect();
    VertexBuffer::new_with_data(context, &arrays)
}

fn upload_influences(context: &Context, influences: &Influences) -> InfluenceList {
    let texels_per_vertex = influences.most_per_vertex().div_ceil(2);

    let mut texels = Vec::new();
    for of_vertex in influences.iter() {
        for texel in 0..texels_per_vertex {
            let first = of_vertex.get(2 * texel).copied().unwrap_or_default();
            let second = of_vertex.get(2 * texel + 1).copied().unwrap_or_default();
            texels.push([first.joint as f32, first.weight, second.joint as f32, second.weight]);
        }
    }
    InfluenceList { texture: upload_list(context, texels), texels_per_vertex }
}

fn upload_image(context: &Context, image: &TextureImage) -> Texture2D {
    let (width, height) = image.pixels.dimensions();
    let filter = Interpolation::Linear;
    let mipmap = Some(Mipmap::default());
    let [wrap_u, wrap_v] = [image.wraps.u, image.wraps.v].map(|wrap| match wrap {
        Wrap::Repeat => Wrapping::Repeat,
        Wrap::Mirror => Wrapping::MirroredRepeat,
        Wrap::Clamp => Wrapping::ClampToEdge,
    });
    let texture = Texture2D::new_empty::<[u8; 4]>(context, width, height, filter, filter, mipmap, wrap_u, wrap_v);

    let (pixels, _) = image.pixels.as_raw().as_chunks::<4>();
    texture.fill(pixels);
    texture
}
