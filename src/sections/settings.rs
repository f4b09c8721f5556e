//! The limits to section for.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The limits of the target GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SectionSettings {
    /// The most bones in one section.
    pub palette: usize,
    /// The most influences on one vertex, from 1 to 8. The heaviest are kept and renormalised.
    pub influences: Option<usize>,
}

impl Default for SectionSettings {
    fn default() -> Self {
        Self { palette: 32, influences: None }
    }
}

impl SectionSettings {
    pub(crate) const INFLUENCES: RangeInclusive<usize> = 1..=8;

    pub(crate) fn check(&self) -> Result<()> {
        if !(1..=usize::from(u16::MAX)).contains(&self.palette) {
            return Err(Error::setting("the palette size is out of range", "Give a value from 1 to 65535."));
        }
        if self.influences.is_some_and(|limit| !Self::INFLUENCES.contains(&limit)) {
            return Err(Error::setting("the influence limit is out of range", "Give a value from 1 to 8."));
        }
        Ok(())
    }
}
