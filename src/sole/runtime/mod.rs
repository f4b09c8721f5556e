//! What a game links: a baked sole, bound to a skeleton, and the placing of feet with it.

pub(super) mod bind;
mod bound;
pub(super) mod data;
mod leg;
pub(super) mod path;
pub(super) mod place;
mod rigid_points;

pub use bound::{BindProblem, BoundSole};
pub use data::{BlendedPoint, BonePoint, ClipContacts, Foot, FootError, Interval, Side, Sole, SoleBone, WeightedPoint};
pub use leg::Leg;
pub use place::{Ground, LegSolve};
