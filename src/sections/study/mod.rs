//! What a palette size and an influence limit do to a rig, as plain data.
//!
//! [`SectionStudy`] is the whole result. A caller that must answer quickly takes it in parts: a
//! [`Split`] first, and then the slower [`InfluenceCost`] and [`PaletteCurve`].

mod colouring;
mod comparison;
mod influence_cost;
mod palette_curve;
mod seams;
mod section_study;
mod split;

pub(crate) use colouring::Colouring;
pub(crate) use comparison::Comparison;
pub use influence_cost::{FrameCost, InfluenceCost};
pub(crate) use palette_curve::PaletteCurve;
pub(crate) use seams::Seams;
pub use section_study::SectionStudy;
pub(crate) use split::{Sectioned, Split};

pub(crate) use super::bake::PaletteTooSmall;
