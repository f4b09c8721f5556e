//! The soft shadow on the floor.
//!
//! The surfaces are pressed flat along the light into a small image, each darker the nearer it is to the floor, and the
//! image is blurred. So a foot that touches has a sharp, dark rim, and one that hovers has none.

use glam::{Mat4, Vec2, Vec3};
use three_d::{ClearState, Context, Interpolation, Texture2D, Viewport};

use super::pass::Pass;
use super::picture::{Floor, SHADOW_REACH};
use super::programs::GlResult;
use super::square::{SquareRenderer, empty_image};
use super::surfaces::{Palettes, SurfaceRenderer};

/// In texels.
const SIDE: u32 = 192;
const TAP_SPACING: f32 = 1.4;
/// How far a shadow falls to the camera's right and away from it, for each unit of height.
const SLANT: Vec2 = Vec2::new(0.42, 0.22);

pub(super) struct Shadow {
    pub image: Texture2D,
    half_blurred: Texture2D,
}

impl Shadow {
    pub fn new(context: &Context) -> Self {
        let image = || empty_image(context, Viewport::new_at_origo(SIDE, SIDE), Interpolation::Linear);
        Self { image: image(), half_blurred: image() }
    }

    /// Draws the sharp shadow of the pass's surfaces into [`Self::image`].
    pub fn cast(
        &mut self,
        pass: &Pass,
        floor: &Floor,
        palettes: &Palettes,
        surfaces: &mut SurfaceRenderer,
    ) -> GlResult<()> {
        let pressed_from_floor = Mat4 { z_axis: SLANT.extend(1.0).extend(0.0), ..Mat4::IDENTITY };
        let image_from_pressed = Mat4::from_scale(Vec3::splat(1.0 / SHADOW_REACH));
        let along_light = Pass {
            viewport: Viewport::new_at_origo(SIDE, SIDE),
            clip_from_world: image_from_pressed * pressed_from_floor * floor.world_from_floor.inverse(),
            ..*pass
        };

        let whole_image = None;
        let sharp = self.image.as_color_target(whole_image);
        sharp.clear(ClearState::color(0.0, 0.0, 0.0, 0.0));
        sharp.write(|| surfaces.draw_shadows(&along_light, palettes))?;
        Ok(())
    }

    pub fn blur(&mut self, pass: &Pass, squares: &mut SquareRenderer) -> GlResult<()> {
        let whole_image = None;
        let across = self.half_blurred.as_color_target(whole_image);
        across.write(|| squares.blur(pass.context, &self.image, TAP_SPACING * Vec2::X))?;
        let down = self.image.as_color_target(whole_image);
        down.write(|| squares.blur(pass.context, &self.half_blurred, TAP_SPACING * Vec2::Y))?;
        Ok(())
    }
}
