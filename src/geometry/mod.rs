//! Geometry that knows nothing of rigs: boxes, hulls, extreme points, nearest triangles, connectivity,
//! normals and tangents.

pub(crate) mod normals;

#[cfg(feature = "tools")]
mod bounds;
#[cfg(feature = "tools")]
pub(crate) mod geodesic;
#[cfg(feature = "tools")]
pub(crate) mod hull;
#[cfg(feature = "tools")]
pub(crate) mod hull_distance;
#[cfg(feature = "tools")]
mod lists;
#[cfg(feature = "tools")]
mod morton;
#[cfg(feature = "tools")]
pub(crate) mod nearest;
#[cfg(feature = "tools")]
mod ranks;
#[cfg(feature = "tools")]
pub(crate) mod segment;
#[cfg(feature = "tools")]
pub(crate) mod support;
#[cfg(feature = "tools")]
pub(crate) mod surface;
#[cfg(feature = "tools")]
pub(crate) mod topology;
#[cfg(feature = "tools")]
mod union_find;
#[cfg(feature = "tools")]
mod weld;

#[cfg(feature = "tools")]
pub(crate) use bounds::Bounds;
#[cfg(feature = "tools")]
pub(crate) use lists::Lists;
#[cfg(feature = "tools")]
pub(crate) use morton::morton_order;
#[cfg(feature = "tools")]
pub(crate) use ranks::part_way_up;
#[cfg(feature = "tools")]
pub(crate) use union_find::{Labels, UnionFind};
#[cfg(feature = "tools")]
pub(crate) use weld::Weld;
