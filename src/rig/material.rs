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
    pub texture_from_uv: Affine2,
    /// Texels with less alpha than this are not drawn.
    pub alpha_cutoff: f32,
}

/// An image as the file stores it. It is empty where it could not be read.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub name: String,
    pub encoded: Arc<[u8]>,
}
