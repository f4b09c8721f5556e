//! Lists of any length for a vertex shader to index, stored as textures.
//! Uniform arrays are too short for a large skin.

use three_d::{Context, Interpolation, Texture2D, Wrapping};

/// One item of a list, which the shader reads as a `vec4`.
pub(super) type Texel = [f32; 4];

/// A power of two, so that a shader finds a texel by masking and shifting.
const TEXELS_PER_ROW: usize = 2048;

/// Stores a list in a new texture, row by row, padded with zeros.
pub(super) fn upload_list(context: &Context, mut texels: Vec<Texel>) -> Texture2D {
    // A texture cannot be empty, and its last row must be full.
    let width = texels.len().clamp(1, TEXELS_PER_ROW);
    let height = texels.len().div_ceil(TEXELS_PER_ROW).max(1);
    texels.resize(width * height, [0.0; 4]);

    let filter = Interpolation::Nearest;
    let mipmap = None;
    let wrapping = Wrapping::ClampToEdge;
    let texture =
        Texture2D::new_empty::<Texel>(context, width as u32, height as u32, filter, filter, mipmap, wrapping, wrapping);
    texture.fill(&texels);
    texture
}

/// The GLSL function `item(list, index)`, which reads what [`upload_list`] stored.
pub(super) fn list_reader_glsl() -> String {
    let column_mask = TEXELS_PER_ROW - 1;
    let row_shift = TEXELS_PER_ROW.ilog2();
    // three-d stores a texture's rows bottom first.
    format!(
        "vec4 item(sampler2D list, int index) {{
            int column = index & {column_mask};
            int row = textureSize(list, 0).y - 1 - (index >> {row_shift});
            return texelFetch(list, ivec2(column, row), 0);
        }}\n"
    )
}
