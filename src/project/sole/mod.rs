//! Soles as files: planning a batch of rigs, baking each rig's file, and checking a stored sole.

mod bake;
mod plan;
mod stored;

pub(crate) use bake::{BakeOutcome, BatchSettings, bake_rig_file};
pub use plan::{BakeTask, BatchPlan};
pub(crate) use stored::StoredSole;
