//! The study of soles.

pub(crate) mod inspect;
pub(crate) mod slope;
pub(crate) mod stance;
