//! How the garment is drawn. Unlike the view's choices, this is not remembered.

use crate::cloth::study::frame::Scales;
use crate::cloth::study::heat::HeatMap;

#[derive(Clone, Copy)]
pub(super) struct Display {
    /// With none, the render mesh has one colour.
    pub heat_map: Option<HeatMap>,
    pub shows_normals: bool,
    pub shows_tangents: bool,
    /// Whether the true directions are drawn beside the rebuilt ones.
    pub shows_truth: bool,
    pub shows_capsules: bool,
    pub arrow_count: usize,
    /// Of the garment's arrow scale.
    pub arrow_length_per_cent: f32,
    pub actor_scale: f32,
    /// Whether the formula is given the actor's scale, as it should be.
    pub scales_heights: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            heat_map: None,
            shows_normals: true,
            shows_tangents: true,
            shows_truth: false,
            shows_capsules: false,
            arrow_count: 200,
            arrow_length_per_cent: 2.0,
            actor_scale: 1.0,
            scales_heights: true,
        }
    }
}

impl Display {
    pub fn scales(&self) -> Scales {
        let heights = if self.scales_heights { self.actor_scale } else { 1.0 };
        Scales { actor: self.actor_scale, heights }
    }
}
