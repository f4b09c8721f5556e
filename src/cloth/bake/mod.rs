//! Makes a proxy, and binds a render mesh to a simulated one.

mod bind;
pub(crate) mod candidates;
pub(crate) mod garment;
mod layers;
mod proxy;
pub(super) mod render_mesh;
mod sheet;
pub(super) mod sim_mesh;
mod solve;
