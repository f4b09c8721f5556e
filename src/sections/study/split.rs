//! The quick part of a study: the sections, or why there are none.

use super::comparison::Comparison;
use crate::rig::Rig;
use crate::sections::bake::{Baker, PaletteTooSmall};
use crate::sections::runtime::SectionedSkin;
use crate::sections::settings::SectionSettings;
use crate::{Progress, Result};

/// The automatic palette aims for the most bones of any mesh divided by this, which gives a handful of sections.
const AUTOMATIC_PALETTE_DIVISOR: usize = 4;
/// The automatic palette aims no lower than this many bones, the smallest limit of a real target: OpenGL ES 1.1.
const LEAST_AUTOMATIC_PALETTE: usize = 9;

/// One attempt to split a rig. A palette that is too small is an outcome to show, and not an error.
pub(crate) struct Split {
    /// The settings used, with the automatic palette filled in.
    pub settings: SectionSettings,
    pub outcome: std::result::Result<Sectioned, PaletteTooSmall>,
}

/// A sectioned skin, and how it compares with first fit, the usual method.
pub(crate) struct Sectioned {
    pub skin: SectionedSkin,
    pub comparison: Comparison,
}

impl Split {
    /// Splits the rig and compares the result with first fit. If `palette` is `None`, a size is picked that is
    /// small enough to really split the rig.
    pub fn run(rig: &Rig, palette: Option<usize>, influences: Option<usize>, progress: &Progress) -> Result<Self> {
        if let Some(palette) = palette {
            SectionSettings::check_palette(palette)?;
        }
        SectionSettings::check_influence_limit(influences)?;

        let baker = Baker::new(rig, influences);
        let palette = palette.unwrap_or_else(|| automatic_palette(&baker));
        let settings = SectionSettings { palette, influences };
        if let Some(too_small) = baker.why_too_small(palette) {
            return Ok(Self { settings, outcome: Err(too_small) });
        }

        let skin = baker.bake(palette, progress)?;
        let comparison = Comparison::of_skin(&baker, palette, &skin);
        Ok(Self { settings, outcome: Ok(Sectioned { skin, comparison }) })
    }
}

/// A palette that holds every triangle and, if any such palette does, splits some mesh.
fn automatic_palette(baker: &Baker) -> usize {
    let most_bones = baker.most_bones();
    let preferred = (most_bones / AUTOMATIC_PALETTE_DIVISOR).max(LEAST_AUTOMATIC_PALETTE);
    let largest_that_splits = most_bones - 1;
    preferred.min(largest_that_splits).max(baker.smallest_palette())
}
