//! What a game links: a baked sole, bound to a skeleton, and the placing of feet with it.

pub(super) mod bind;
pub(super) mod data;
pub(super) mod path;
pub(super) mod place;
