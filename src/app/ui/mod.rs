//! The widgets, charts and theme. They know nothing of rigs.

pub(super) mod charts;
pub(super) mod theme;
pub(super) mod widgets;
