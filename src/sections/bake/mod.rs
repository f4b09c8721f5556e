//! Splits skinned meshes into sections. The steps, in order:
//!
//! 1. `patches` groups connected triangles that need the same set of bones.
//! 2. `lower_bound` proves how many sections those sets need.
//! 3. `palettes` packs the sets into as few palettes as it can.
//! 4. `assign` gives each patch a palette, and `anneal` moves patches to shorten the seams.
//! 5. `layout` writes out the vertices and indices, section by section.
//!
//! `partition` runs steps 2 to 4 on one mesh, and `baker` runs them all on a rig.

mod anneal;
mod assign;
mod baker;
mod bone_sets;
mod layout;
mod lower_bound;
mod palettes;
mod partition;
mod patches;
mod prepared_mesh;

pub(crate) use baker::{Baker, PaletteTooSmall};
pub(super) use bone_sets::{BoneSet, sort_and_dedup, union_size};
pub(super) use partition::partition;
pub(super) use patches::Patches;
