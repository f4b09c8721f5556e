//! The values of a heat map on the render mesh.

use super::frame::ClothFrame;
use super::measure::{Measure, Mode, VertexValues};
use crate::cloth::bake::garment::Garment;
use crate::rig::Rig;

/// What a heat map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeatMap {
    /// One of the frame's own measures.
    Measure(Measure),
    /// How far a simulation may take each vertex from its skinned place, in millimetres.
    MaxDistance,
    /// How much of each vertex is rebuilt and not skinned, from 0 to 1.
    ClothWeight,
    /// How far each vertex stands off its triangle, in millimetres.
    Height,
    /// How far each vertex lies outside its triangle, in triangle widths.
    Extrapolation,
}

impl HeatMap {
    /// The counterpart of this heat map in `mode`. Only a measure changes; see [`Measure::in_mode`].
    pub fn in_mode(self, mode: Mode) -> Self {
        match self {
            Self::Measure(measure) => Self::Measure(measure.in_mode(mode)),
            Self::MaxDistance | Self::ClothWeight | Self::Height | Self::Extrapolation => self,
        }
    }
}

/// A heat map's values in one frame.
pub(crate) struct Heat {
    /// The greatest value, or the least that a ramp of colours should reach.
    pub top: f32,
    /// By render vertex.
    pub values: Vec<f32>,
}

impl Heat {
    /// Computes `heat_map` for a frame. `None` for a measure that the frame's mode does not have.
    pub fn new(garment: &Garment, frame: &ClothFrame, heat_map: HeatMap) -> Option<Self> {
        let entries = garment.map.entries();
        let VertexValues { values, summary } = match heat_map {
            HeatMap::Measure(measure) => frame.measures.get(measure)?.clone(),
            HeatMap::MaxDistance => {
                return Some(Self::of_max_distances(garment.rig(), &garment.prepared.looseness.max_distances));
            }
            HeatMap::ClothWeight => VertexValues::new(garment, |vertex| garment.cloth_weights()[vertex]),
            HeatMap::Height => VertexValues::new(garment, |vertex| {
                let height = entries[vertex].position_bary.z.abs() * frame.actor_scaling.of_heights;
                height * garment.rig().mm_per_unit()
            }),
            HeatMap::Extrapolation => VertexValues::new(garment, |vertex| entries[vertex].extrapolation()),
        };

        Some(Self { top: summary.worst, values })
    }

    /// The heat of max distances in world units. Its ramp stays as it is while usual values are painted.
    pub fn of_max_distances(rig: &Rig, max_distances: &[f32]) -> Self {
        const LEAST_TOP_SHARE_OF_HEIGHT: f32 = 0.2;

        let values: Vec<f32> = max_distances.iter().map(|distance| distance * rig.mm_per_unit()).collect();
        let least_top = LEAST_TOP_SHARE_OF_HEIGHT * rig.height() * rig.mm_per_unit();
        Self { top: values.iter().copied().fold(least_top, f32::max), values }
    }
}
