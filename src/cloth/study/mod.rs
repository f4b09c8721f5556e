//! The study of a garment.

pub(crate) mod capsules;
pub(crate) mod frame;
pub(crate) mod simulate;
