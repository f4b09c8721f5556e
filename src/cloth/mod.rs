//! Cloth maps: a coarse simulated mesh drives a detailed render mesh.
//!
//! ```
//! use rigscope::cloth::{ClothMap, Rebuilt, RenderMesh};
//! use rigscope::glam::Vec3;
//!
//! let sim = [Vec3::ZERO, Vec3::X, Vec3::Y];
//! let render = RenderMesh::new(vec![Vec3::new(0.1, 0.1, 0.01), Vec3::new(0.6, 0.1, 0.02), Vec3::new(0.1, 0.6, 0.0)], vec![[0, 1, 2]])?;
//! let map = ClothMap::bind(&render, &sim, &[[0, 1, 2]], &Default::default())?;
//!
//! let mut rebuilt = Rebuilt::default();
//! map.rebuild(&sim.map(|point| point + Vec3::Z), 1.0, &mut rebuilt)?;
//! assert!(rebuilt.positions[1].abs_diff_eq(Vec3::new(0.6, 0.1, 1.02), 1e-6));
//! # Ok::<(), rigscope::Error>(())
//! ```

pub(crate) mod bake;
mod runtime;
pub(crate) mod study;

pub use bake::render_mesh::RenderMesh;
pub use runtime::{ClothMap, MapEntry, Rebuilt, RestError};
