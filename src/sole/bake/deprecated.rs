//! Old names, kept until their callers have moved.
#![allow(deprecated, dead_code)]

use glam::Vec3;

use super::foot_mesh::FootPose;
use super::{Baker, FootBake, FootMesh, Kept, SoleBake};
use crate::sole::{Sole, SoleSettings};
use crate::warning::worded;
use crate::{Progress, Result};

pub(crate) mod study {
    #[deprecated(note = "use sole::bake::TrackedFoot")]
    pub(crate) type FootStudy = crate::sole::bake::TrackedFoot;
}

#[deprecated(note = "use SoleBake, from Baker::bake_feet: it has typed warnings and weights_error_mm")]
pub(crate) struct Bake {
    pub sole: Sole,
    pub feet: Vec<Option<FootBake>>,
    pub warnings: Vec<String>,
    pub weights_advice: Option<String>,
}

impl Baker {
    #[deprecated(note = "use bake_feet, whose SoleBake has typed warnings and weights_error_mm")]
    pub(crate) fn bake_in_full(&self, settings: &SoleSettings, progress: &Progress) -> Result<Bake> {
        let SoleBake { sole, feet, warnings, weights_error_mm } = self.bake_feet(settings, progress)?;
        let weights_advice = weights_error_mm.map(|mm| {
            format!("The weights cause most of the error: with every rigid point kept it would still be {mm:.2} mm.")
        });
        Ok(Bake { sole, feet, warnings: worded(&warnings), weights_advice })
    }
}

impl Kept {
    #[deprecated(note = "use Kept::blended or Kept::rigid")]
    pub fn new(vertices: Vec<u32>, blended: bool) -> Self {
        if blended { Self::blended(vertices) } else { Self::rigid(vertices) }
    }
}

impl FootMesh {
    #[deprecated(note = "use rigid_position, blended_position, kept_position or kept_positions")]
    pub fn baked_position(&self, vertex: u32, blended: bool, pose: &FootPose) -> Vec3 {
        if blended { self.blended_position(vertex, pose) } else { self.rigid_position(vertex, pose) }
    }
}
