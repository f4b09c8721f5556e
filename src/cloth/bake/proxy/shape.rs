//! What makes a proxy unfit to simulate: slivers, folds and tangled connections.
//!
//! Each has a **penalty**, counted in the misfit that a usual edit adds. They are not forbidden outright, because real
//! garments come with all three, and a proxy has to reach its size anyway.

use glam::Vec3;

use super::fit::{Edit, Fit};
use crate::geometry::normals::area_vector_of_corners;
use crate::geometry::surface::sharpest_corner_sine;

/// A face whose sharpest corner has this sine, about 24 degrees, has a penalty of 1.
const FAIR_SINE: f32 = 0.41;
/// The penalty doubles each time that the sine falls by this, which is about 1.5 degrees.
const SINE_PER_DOUBLING: f32 = 0.026;
/// It stops rising at this sine, about 8 degrees.
const WORST_SINE: f32 = 0.14;

/// For a face that turns against the surface round it.
const FOLD_PENALTY: f32 = 100.0;
/// For an edge with three faces, two faces on the same corners, or borders that are pinched together.
pub(super) const TANGLE_PENALTY: f32 = 300.0;

/// What an edit would change.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub misfit_rise: f32,
    pub penalty_rise: f32,
    /// The misfit of the faces that it replaces.
    pub local_misfit: f32,
}

impl Price {
    /// `None` for an edit that cannot be made.
    pub fn of(fit: &Fit, edit: &Edit) -> Option<Self> {
        Some(Self {
            misfit_rise: fit.misfit_rise(edit)?,
            penalty_rise: penalty_rise(fit, edit),
            local_misfit: fit.misfit_of(&edit.removed),
        })
    }

    /// Both parts as one number, where a penalty of 1 is worth `usual_misfit`.
    pub fn total(self, usual_misfit: f32) -> f32 {
        /// Where no proxy fits well, a fold could turn the face's normal to advantage. So there a new penalty is worth
        /// at least this share of the misfit.
        const LOCAL_SHARE: f32 = 0.03;

        let least_worth = if self.penalty_rise > 0.0 { LOCAL_SHARE * self.local_misfit } else { 0.0 };
        let worth = usual_misfit.max(least_worth);
        self.misfit_rise + worth * self.penalty_rise
    }
}

/// How much an edit adds to the penalties for slivers and folds.
pub(super) fn penalty_rise(fit: &Fit, edit: &Edit) -> f32 {
    let removed = edit.removed.iter().map(|&face| fit.rest_corners(fit.face(face).corners));
    let added = edit.added.iter().map(|&corners| fit.rest_corners(corners));
    let surface_normal = removed.clone().map(area_vector_of_corners).sum::<Vec3>().normalize_or_zero();

    let penalty = |corners: [Vec3; 3]| sliver_penalty(corners) + fold_penalty(corners, surface_normal);
    added.map(penalty).sum::<f32>() - removed.map(penalty).sum::<f32>()
}

fn sliver_penalty(corners: [Vec3; 3]) -> f32 {
    let sine = sharpest_corner_sine(corners).max(WORST_SINE);
    ((FAIR_SINE - sine) / SINE_PER_DOUBLING).exp2()
}

fn fold_penalty(corners: [Vec3; 3], surface_normal: Vec3) -> f32 {
    /// The penalty starts at 78 degrees from the surface's normal, and is full at 102.
    const START_COSINE: f32 = 0.2;

    let cosine = area_vector_of_corners(corners).normalize_or_zero().dot(surface_normal);
    FOLD_PENALTY * ((START_COSINE - cosine) / (2.0 * START_COSINE)).clamp(0.0, 1.0)
}
