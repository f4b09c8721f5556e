//! The limits that a skin's sections must keep to, and the edits that help it to.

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
    pub(crate) const PALETTES: RangeInclusive<usize> = 1..=u16::MAX as usize;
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

/// Changes to a skin that save draw calls. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SkinEdits {
    /// Whether primitives that share a material are joined, rigid props included.
    pub merge: bool,
    /// Meshes that are left out of the draws and the export, such as spare props: names or patterns. One that has morph
    /// targets stays, with a warning.
    pub dropped_meshes: Vec<String>,
    /// Bones give their weights to their parents, cheapest first, while that moves no vertex more than this many
    /// millimetres. From 0 to 100,000.
    pub fold_mm: Option<f32>,
    /// Bones that are folded whatever it costs: names, patterns with `*` and `?`, or `#` and a node's index.
    pub folded_bones: Vec<String>,
    /// Bones that are never folded, named in the same way.
    pub kept_bones: Vec<String>,
    /// The clips that costs are measured in: names, patterns or indices. `None` is all of them.
    pub only_clips: Option<Vec<String>>,
}

impl SkinEdits {
    pub(crate) const FOLD_MM: RangeInclusive<f32> = 0.0..=100_000.0;

    /// Fails if a setting is out of range.
    pub(crate) fn check(&self) -> Result<()> {
        if self.fold_mm.is_some_and(|mm| !Self::FOLD_MM.contains(&mm)) {
            return Err(SectionsProblem::FoldDistanceOutOfRange.into());
        }
        Ok(())
    }
}
