//! How the garment is drawn. Unlike the view's choices, this is not remembered.

use crate::cloth::study::frame::ActorScaling;
use crate::cloth::study::heat::HeatMap;

#[derive(Clone, Copy)]
pub(super) struct Display {
    /// What the render mesh is coloured by. `None` draws it in one colour.
    pub heat_map: Option<HeatMap>,
    pub shows_normals: bool,
    pub shows_tangents: bool,
    /// Whether the true directions are drawn beside the rebuilt ones.
    pub shows_truth: bool,
    pub shows_capsules: bool,
    pub arrow_count: usize,
    /// The arrows' length, in per cent of the rig's height, or of twice the diagonal of a small garment.
    pub arrow_length_per_cent: f32,
    /// The uniform scale of the whole character.
    pub actor_scale: f32,
    /// Whether the cloth map's heights are multiplied by `actor_scale`, as they should be.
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
    pub fn actor_scaling(&self) -> ActorScaling {
        let of_heights = if self.scales_heights { self.actor_scale } else { 1.0 };
        ActorScaling { of_pose: self.actor_scale, of_heights }
    }
}
