//! The limits that a skin's sections must keep to.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::problem::SectionsProblem;

/// The limits of the target GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SectionSettings {
    /// The most bones in one section.
    pub palette: usize,
    /// The most influences on one vertex, from 1 to 8. The heaviest are kept and renormalised.
    /// `None` keeps them all.
    pub influences: Option<usize>,
}

impl Default for SectionSettings {
    fn default() -> Self {
        Self { palette: 32, influences: None }
    }
}

impl SectionSettings {
    /// The palette sizes allowed. glTF stores a joint index in at most 16 bits.
    const PALETTES: RangeInclusive<usize> = 1..=u16::MAX as usize;
    /// The influence limits allowed: up to two of glTF's sets of four weights.
    pub(crate) const INFLUENCES: RangeInclusive<usize> = 1..=8;

    /// Fails if a setting is out of range.
    pub(crate) fn check(&self) -> Result<()> {
        Self::check_palette(self.palette)?;
        Self::check_influence_limit(self.influences)
    }

    pub(super) fn check_palette(palette: usize) -> Result<()> {
        if !Self::PALETTES.contains(&palette) {
            return Err(SectionsProblem::PaletteOutOfRange { palette }.into());
        }
        Ok(())
    }

    pub(super) fn check_influence_limit(limit: Option<usize>) -> Result<()> {
        if let Some(limit) = limit
            && !Self::INFLUENCES.contains(&limit)
        {
            return Err(SectionsProblem::InfluenceLimitOutOfRange { limit }.into());
        }
        Ok(())
    }
}
