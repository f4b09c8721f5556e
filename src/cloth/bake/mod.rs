//! Makes a proxy, and binds a render mesh to a simulated one.
//!
//! - A proxy: `sheet` and `walls` reduce a garment to one surface, and `proxy` resizes that surface.
//! - A cloth map: `layers` finds where on the `sim_mesh` each vertex belongs, and `bind` chooses a triangle
//!   near there, on which `solve` finds the vertex's `(u, v, h)` coordinates.
//! - `garment` does both for a mesh of a rig, and `candidates` guesses which mesh that should be. `wearing` puts a
//!   mesh from another file on the rig.

mod anchors;
mod bind;
pub(crate) mod candidates;
mod exact_error;
pub(crate) mod garment;
mod layers;
mod proxy;
pub(super) mod render_mesh;
mod sheet;
mod sim_mesh;
mod solve;
mod walls;
pub(crate) mod wearing;
