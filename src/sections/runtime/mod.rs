//! A sectioned skin as a renderer uses it: plain data, palette matrices, and reattaching.

mod mesh;
mod section;
mod skin;

pub use mesh::SectionedMesh;
pub use section::{Section, SectionBone};
pub use skin::SectionedSkin;
