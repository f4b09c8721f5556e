//! As much of a material as an inspector draws.

use std::sync::Arc;

use glam::{Affine2, Vec4};

/// A base colour, and the texture that it is multiplied by.
#[derive(Clone, Debug)]
pub(crate) struct Material {
    pub name: String,
    /// Linear RGBA.
    pub base_colour: Vec4,
    /// An index into the rig's images.
    pub image: Option<usize>,
    /// The `n` of the `TEXCOORD_n` attribute that places the texture.
    pub uv_set: usize,
    pub texture_from_uv: Affine2,
    pub wraps: Wraps,
    /// Texels with less alpha than this are not drawn.
    pub alpha_cutoff: f32,
}

/// What a texture shows beyond its edges, along one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Wraps {
    pub u: Wrap,
    pub v: Wrap,
}

/// An image as the file stores it. It is empty where it could not be read.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub name: String,
    pub encoded: Arc<[u8]>,
}
