//! Geometry that knows nothing of rigs: hulls, extreme points, nearest triangles and surface frames.

mod bounds;
pub(crate) mod hull;
pub(crate) mod hull_distance;
pub(crate) mod nearest;
pub(crate) mod support;
pub(crate) mod surface;
pub(crate) mod topology;

pub(crate) use bounds::Bounds;
