//! What a game links: a baked sole, bound to a skeleton, and the placing of feet with it.

mod bind;
mod bound;
mod data;
mod leg;
pub(super) mod path;
mod place;
mod rigid_points;

pub use bound::BoundSole;
pub use data::{BlendedPoint, BonePoint, ClipContacts, Foot, FootError, Interval, Side, Sole, SoleBone, WeightedPoint};
pub use leg::Leg;
pub use place::{Ground, LegSolve};
